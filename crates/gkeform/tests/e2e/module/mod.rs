//! `modules/gke`, and the examples in its pages.

pub mod day_two;
mod inputs;
mod likeness;
mod misspelling;
mod production;

use anyhow::{Result, ensure};
use gkeform_testkit::{
    Emulator, Engine, Options, Output, Provider, Run, Workspace, checkout, hcl_blocks,
    module_inputs, tools,
};
use serde_json::{Value, json};
use std::{fs, process::Command};

/// The files in a folder of the module, by their paths within the module.
fn files(folder: &str) -> Result<Vec<(String, String)>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(checkout().join("modules/gke").join(folder))? {
        let entry = entry?;
        if entry.path().extension().is_some_and(|extension| extension == "tf" || extension == "hcl")
        {
            files.push((
                format!("{folder}/{}", entry.file_name().display()),
                fs::read_to_string(entry.path())?,
            ));
        }
    }
    Ok(files)
}

/// The files of the module itself.
fn module_files() -> Result<Vec<(String, String)>> {
    Ok([files(".")?, files("types")?].concat())
}

fn text_of(files: Vec<(String, String)>) -> String {
    files.into_iter().map(|(_, text)| text).collect()
}

/// What a call of the module requires, but for its project.
fn required_inputs() -> Value {
    json!({"name": "main", "location": "us-central1", "network": "main", "subnetwork": "nodes", "node_service_account": "default"})
}

/// Sets the input at a dotted path.
fn set(inputs: &mut Value, path: &str, value: &Value) {
    let place = path.split('.').fold(inputs, |place, step| match step {
        "0" => &mut place[0],
        name => &mut place[name],
    });
    *place = value.clone();
}

/// Configures one call of the module for each entry of `inputs`.
fn call_for_each(workspace: &Workspace, inputs: &Value) -> Result<()> {
    let names = module_inputs()?.into_iter().map(|input| input.name);
    let arguments: String =
        names.map(|it| format!("{it} = try(each.value.{it}, null)\n")).collect();
    workspace.write("inputs.json", &inputs.to_string())?;
    workspace.configure(&format!(
        "module \"gke\" {{\nsource = {:?}\nfor_each = jsondecode(file(\"inputs.json\"))\n{arguments}}}\n",
        day_two::MODULE
    ))
}

/// The errors in the output of a command with `-json`.
fn errors_in(output: &Output) -> Vec<Value> {
    let events = output.stdout.lines().flat_map(serde_json::from_str::<Value>);
    events.map(|mut it| it["diagnostic"].take()).filter(|it| it["severity"] == "error").collect()
}

/// Runs the engine's `test` in the sandbox. The run called `replan` must plan no change.
fn engine_test(files: &[(String, String)], clusters: usize) -> Result<()> {
    let unused = Emulator::start(Options::default())?;
    for engine in Engine::BOTH {
        let workspace = Workspace::new(engine, Provider::Ours, &unused)?;
        files.iter().try_for_each(|(name, text)| workspace.write(name, text))?;
        let output = workspace
            .sandbox(&["--allow=hashicorp/kubernetes", "test", "-json", "-verbose"])?
            .capture()?;
        let events: Vec<Value> = output.stdout.lines().flat_map(serde_json::from_str).collect();
        let problems = Vec::from_iter(errors_in(&output).iter().map(Value::to_string));
        ensure!(output.code == Some(0), "{engine}: {}\n{}", output.stderr, problems.join("\n"));

        let replans = events.iter().filter(|event| event["@testrun"] == "replan");
        let changes: Vec<_> = replans
            .flat_map(|event| event["test_plan"]["resource_changes"].as_array())
            .flatten()
            .collect();
        assert_eq!(
            changes.iter().filter(|change| change["type"] == "google_container_cluster").count(),
            clusters
        );
        for change in changes {
            assert_eq!(change["change"]["actions"][0], "no-op", "{engine}: {change}");
        }
    }
    Ok(())
}

#[test]
fn every_kind_of_cluster_applies_and_replans_empty() -> Result<()> {
    engine_test(&[module_files()?, files("tests")?, files("tests/kinds")?].concat(), 12)
}

#[test]
fn the_examples_in_the_docs_apply_and_replan_empty() -> Result<()> {
    let examples = [hcl_blocks("docs/module.md")?, hcl_blocks("docs/maintenance.md")?].concat();
    let unprotected = examples
        .concat()
        .replace("modules/gke\"\n", "modules/gke\"\n  deletion_protection = false\n");
    let versions = fs::read_to_string(checkout().join("examples/regional/versions.tf"))?;
    let runs = "run \"apply\" {}\nrun \"replan\" { command = plan }\n";
    engine_test(
        &[
            ("main.tf".into(), unprotected),
            ("versions.tf".into(), versions),
            ("docs.tftest.hcl".into(), runs.into()),
        ],
        3,
    )
}

#[test]
fn the_module_is_short_and_each_validation_has_a_test() -> Result<()> {
    let module = text_of(module_files()?);
    assert!(module.lines().count() < 1700, "{} lines", module.lines().count());
    let tested = text_of(files("tests")?).matches("expect_failures").count();
    assert_eq!(module.matches("error_message").count(), tested);
    Ok(())
}

#[test]
fn trivy_finds_nothing_high_or_critical_in_the_defaults() -> Result<()> {
    let emulator = Emulator::start(Options::default())?;
    let workspace = Workspace::new(Engine::Tofu, Provider::Ours, &emulator)?;
    module_files()?
        .iter()
        .try_for_each(|(name, text)| workspace.write(&format!("gke/{name}"), text))?;
    let scan = |inputs: &str| -> Result<Command> {
        workspace.write("main.tf", &day_two::call("./gke", inputs))?;
        let mut trivy = workspace.program(tools::trivy()?);
        trivy.args([
            "config",
            ".",
            "--severity=HIGH,CRITICAL",
            "--exit-code=7",
            "--misconfig-scanners=terraform",
        ]);
        trivy.args(["--skip-check-update", "--skip-version-check", "--disable-telemetry"]);
        Ok(trivy)
    };
    scan("node_pools = { web = {} }")?.succeed()?;
    // The scan does see into the module.
    assert_eq!(scan("security = { shielded_nodes = false }")?.capture()?.code, Some(7));
    Ok(())
}
