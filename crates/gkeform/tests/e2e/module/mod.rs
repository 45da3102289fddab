//! `modules/gke`, and the examples in its pages.

pub mod day_two;
mod inputs;

use anyhow::{Result, ensure};
use gkeform_testkit::{
    Emulator, Engine, Options, Provider, Run, Workspace, checkout, hcl_blocks, tools,
};
use serde_json::Value;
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

fn text_of(folder: &str) -> Result<String> {
    Ok(files(folder)?.into_iter().map(|(_, text)| text).collect())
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
        let problems: Vec<_> = events
            .iter()
            .map(|event| &event["diagnostic"])
            .filter(|diagnostic| diagnostic["severity"] == "error")
            .map(Value::to_string)
            .collect();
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
    engine_test(&[files(".")?, files("tests")?, files("tests/kinds")?].concat(), 12)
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
    let module = text_of(".")?;
    assert!(module.lines().count() < 1500, "{} lines", module.lines().count());
    assert_eq!(
        module.matches("error_message").count(),
        text_of("tests")?.matches("expect_failures").count()
    );
    Ok(())
}

#[test]
fn trivy_finds_nothing_high_or_critical_in_the_defaults() -> Result<()> {
    let emulator = Emulator::start(Options::default())?;
    let workspace = Workspace::new(Engine::Tofu, Provider::Ours, &emulator)?;
    files(".")?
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
    let open = r#"control_plane = { public_endpoint = true, authorized_networks = { all = "0.0.0.0/0" } }"#;
    assert_eq!(scan(open)?.capture()?.code, Some(7));
    Ok(())
}
