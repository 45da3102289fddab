//! A rehearsal says what a plain apply then does, with either provider.

use anyhow::Result;
use gkeform_emulator::Command;
use gkeform_testkit::{Emulator, Engine, Options, Output, Provider, Run, Workspace, binary};
use serde_json::{Value, json};

const CONFIGURATION: &str = r#"
    variable "minor" { default = 1 }
    variable "machine_type" { default = "e2-standard-2" }
    variable "max_pods" { default = 64 }
    variable "zone" { default = "us-central1-b" }

    data "google_container_engine_versions" "all" { location = "us-central1" }
    locals {
      minors = distinct([for v in data.google_container_engine_versions.all.valid_master_versions : regex("^1.\\d+", v)])
    }
    resource "google_container_cluster" "main" {
      name                     = "main"
      location                 = "us-central1"
      node_locations           = ["us-central1-a", "us-central1-c", var.zone]
      min_master_version       = local.minors[var.minor]
      remove_default_node_pool = true
      initial_node_count       = 1
      release_channel { channel = "UNSPECIFIED" }
    }
    resource "google_container_node_pool" "web" {
      name              = "web"
      cluster           = google_container_cluster.main.id
      node_count        = 2
      max_pods_per_node = var.max_pods
      node_config { machine_type = var.machine_type }
    }
"#;

fn rehearse(folder: &Workspace, flags: &[&str]) -> Result<Output> {
    folder.sandbox(&["rehearse", "--state", "terraform.tfstate"])?.args(flags).capture()
}

fn four_changes(engine: Engine, provider: Provider) -> Result<()> {
    let production = Emulator::start(Options::default())?;
    let folder = Workspace::new(engine, provider, &production)?;
    folder.configure(CONFIGURATION)?;
    folder.run(&["apply", "-auto-approve"])?.success()?;

    let mut variables = json!({});
    let mut change = |name: &str, value: Value, fail_on: &str| -> Result<(Option<i32>, Value)> {
        variables[name] = value;
        folder.set_variables(&variables)?;
        production.control(Command::ClearJournal)?;
        let output = rehearse(&folder, &["--format=json", "--fail-on", fail_on])?;
        let report = output.json()?;
        assert_eq!(production.journal().request_count(), 0);

        let applied = folder.run(&["apply", "-auto-approve"])?;
        assert_eq!(report["succeeded"], applied.code == Some(0), "{report:#}");
        let made = production
            .journal()
            .operations
            .into_iter()
            .map(|it| json!([it.operation_type, it.pool, it.changed]));
        let reported = report["operations"].as_array().into_iter().flatten();
        let reported = reported.map(|it| json!([it["type"], it["pool"], it["changed"]]));
        assert_eq!(reported.collect::<Value>(), made.collect::<Value>());
        Ok((output.code, report))
    };

    let (code, report) = change("minor", json!(0), "replacement,recreation")?;
    assert_eq!(
        (code, &report["operations"][0]["type"]),
        (Some(0), &json!("UPGRADE_MASTER")),
        "{report:#}"
    );
    assert_eq!((&report["next_plan"], &report["pools"]), (&json!([]), &json!([])));

    let (code, report) = change("machine_type", json!("e2-standard-4"), "recreation")?;
    assert_eq!((code, &report["pools"][0]["recreated"]), (Some(3), &json!(6)), "{report:#}");

    let (code, report) = change("max_pods", json!(32), "replacement")?;
    assert_eq!((code, &report["pools"][0]["deleted"]), (Some(3), &json!(6)), "{report:#}");
    assert_eq!(report["changes"][0]["action"], "replace");
    assert_eq!(report["changes"][0]["forced_by"], json!(["max_pods_per_node"]));

    let (code, report) = change("zone", json!("europe-west1-b"), "replacement")?;
    assert_eq!((code, &report["next_plan"]), (Some(1), &Value::Null));
    assert!(report["errors"].to_string().contains("europe-west1-b"), "{report:#}");
    // Ours finds the mistake at plan time, and never asks.
    assert_eq!(report["refused_by_gke"] == json!([]), provider == Provider::Ours, "{report:#}");
    Ok(())
}

#[test]
fn an_upgrade_a_new_machine_type_a_replacement_and_a_mistake_with_our_provider() -> Result<()> {
    Engine::BOTH.into_iter().try_for_each(|engine| four_changes(engine, Provider::Ours))
}

#[test]
fn the_same_with_the_official_provider() -> Result<()> {
    four_changes(Engine::Tofu, Provider::Official)
}

/// A root module that reads another state, and calls a module with things that are not emulated.
fn write_platform(folder: &Workspace, machine_type: &str) -> Result<()> {
    let pool = json!({
        "name": "${var.name}",
        "cluster": "${var.cluster}",
        "node_count": 1,
        "depends_on": ["terraform_data.hook"],
        "node_config": {
            "machine_type": machine_type,
            "labels": {"team": "${lower(\"\")}${data.terraform_remote_state.team.outputs.name}"},
            "metadata": {"note": "${file(\"${path.module}/note.txt\")}", "disable-legacy-endpoints": "true"},
        },
    });
    let team = json!({"backend": "local", "config": {"path": "${var.name}.json"}});
    let hook = json!({"provisioner": {"local-exec": {"command": format!("touch {}/ran", folder.dir().display())}}});
    let module = json!({
        "terraform": {"required_providers": {"google": {"source": gkeform::providers::SOURCE}}},
        "variable": {"name": {}, "cluster": {}, "api_key": {}},
        "data": {"terraform_remote_state": {"team": team}},
        "resource": {"google_container_node_pool": {"this": pool}, "terraform_data": {"hook": hook}},
    });
    folder.write("pool/main.tf.json", &module.to_string())?;
    folder.write("pool/note.txt", "hello")?;
    for name in ["web", "jobs"] {
        let outputs = json!({"name": {"value": format!("{name}-team"), "type": "string"}});
        folder.write(
            &format!("{name}.json"),
            &json!({"version": 4, "outputs": outputs}).to_string(),
        )?;
    }
    folder.configure(
        r#"
        variable "api_key" {}
        provider "kubernetes" { host = var.api_key }
        resource "random_password" "database" {
          length  = 20
          special = false
        }
        resource "google_container_cluster" "main" {
          name                     = "main"
          location                 = "us-central1-a"
          remove_default_node_pool = true
          initial_node_count       = 1
        }
        module "pool" {
          source   = "./pool"
          for_each = toset(["web", "jobs"])
          name     = each.key
          cluster  = google_container_cluster.main.id
          api_key  = var.api_key
        }
        output "password" {
          value     = random_password.database.result
          sensitive = true
        }
        "#,
    )
}

#[test]
fn what_is_not_emulated_is_stood_in_for_and_no_secret_is_printed() -> Result<()> {
    for engine in Engine::BOTH {
        let production = Emulator::start(Options::default())?;
        let folder = Workspace::new(engine, Provider::Ours, &production)?;
        write_platform(&folder, "e2-small")?;
        folder.run(&["apply", "-auto-approve", "-var=api_key=k"])?.success()?;
        write_platform(&folder, "e2-medium")?;
        for name in ["ran", "web.json", "jobs.json"] {
            std::fs::remove_file(folder.dir().join(name))?;
        }
        folder.write(
            "new.tf",
            "resource \"kubernetes_namespace_v1\" \"new\" {\nmetadata { name = \"new\" }\n}",
        )?;
        folder.set_variables(&json!({"api_key": "k"}))?;

        let text = rehearse(&folder, &[])?.success()?.stdout;
        for part in [
            "The change applies in 2 operations, and the next plan is empty.",
            "pool web: 1 node recreated",
            "UPGRADE_NODES on pool jobs of cluster main in us-central1-a (config.machineType, about",
            "Modelled duration, not measured on GKE",
            "Types whose answers the sandbox made up:\n  data.terraform_remote_state\n  kubernetes_namespace_v1\n",
            "Provisioners skipped:\n  module.pool.terraform_data.hook\n",
        ] {
            assert!(text.contains(part), "no {part:?} in:\n{text}");
        }
        assert!(!folder.dir().join("ran").exists() && !text.contains("incomplete"), "{text}");

        let leak =
            "resource_labels = { a = tonumber(nonsensitive(random_password.database.result)) }";
        folder.write(
            "leak_override.tf",
            &format!("resource \"google_container_cluster\" \"main\" {{\n{leak}\n}}"),
        )?;
        let markdown = rehearse(&folder, &["--format", "markdown"])?.failure()?;
        assert!(
            markdown.contains("### The rehearsal failed.") && markdown.contains("(sensitive)"),
            "{markdown}"
        );
        assert!(!markdown.contains(folder.output("password")?.as_str().unwrap()));
    }
    Ok(())
}

/// Each secret reaches a label that GKE would refuse, so the plan fails and quotes it.
const LABELS_FROM_SECRETS: &str = r#"
    variable "join" {
      sensitive = true
      default   = "before"
    }
    variable "nested" {
      sensitive = true
      type      = map(list(string))
      default   = { team = ["before"] }
    }
    variable "plain" { default = "before" }
    variable "public" { default = "before" }
    module "child" {
      source = "./child"
      hidden = var.plain
    }
    resource "google_container_cluster" "main" {
      name               = "main"
      location           = "us-central1-a"
      initial_node_count = 1
      # The provider quotes the key of a label, and leaves it to the rehearsal to hide.
      resource_labels = merge(
        { (var.join) = "a" },
        { (var.nested.team[0]) = "b" },
        { (module.child.label) = "c" },
        { (var.public) = "d" },
      )
    }
"#;

const CHILD_WITH_SECRET: &str = r#"
    variable "hidden" { sensitive = true }
    output "label" { value = var.hidden }
"#;

#[test]
fn a_sensitive_variable_is_hidden_even_when_there_is_no_plan() -> Result<()> {
    for engine in Engine::BOTH {
        let production = Emulator::start(Options::default())?;
        let mut folder = Workspace::new(engine, Provider::Ours, &production)?;
        folder.write("child/main.tf", CHILD_WITH_SECRET)?;
        folder.configure(LABELS_FROM_SECRETS)?;
        folder.run(&["apply", "-auto-approve"])?.success()?;

        folder.set_env("TF_LOG", "trace");
        folder.set_env("TF_VAR_join", "Hunter2 \"in\" <the>\tenvironment");
        folder.write("new.auto.tfvars", r#"nested = { team = ["Hunter2/file"] }"#)?;
        let flags = ["--format=json", "-var=plain=Hunter2/flag", "-var=public=Not/Secret"];
        let output = rehearse(&folder, &flags)?;
        let errors = output.json()?["errors"].to_string();
        assert_eq!((output.code, errors.matches("(sensitive)").count()), (Some(1), 3), "{errors}");
        assert!(errors.contains("Not/Secret"), "{errors}");
        assert!(!output.text().contains("Hunter2"), "{}", output.text());

        for flags in [
            &["-var", "join=Hunter2/flag", "-mistyped"][..],
            &["-var", "Hunter2/flag"],
            &["-var-file", "join=Hunter2/flag"],
            &["-var", "nested={ team = Hunter2 }"],
        ] {
            let text = rehearse(&folder, flags)?.failure()?;
            assert!(!text.contains("Hunter2") && !text.contains("[TRACE]"), "{text}");
        }

        // A new module makes the sandbox run `init`, which shows the lines that it cannot use.
        folder.write("more.tf", "module \"more\" {\n source = \"./child\"\n hidden = 1\n}")?;
        folder.write("new.auto.tfvars", r#"join = "Hunter2/unclosed"#)?;
        let text = rehearse(&folder, &[])?.failure()?;
        assert!(text.contains("new.auto.tfvars") && !text.contains("Hunter2"), "{text}");
    }
    Ok(())
}

#[test]
fn what_the_plan_marks_is_hidden_and_the_gate_still_holds() -> Result<()> {
    let production = Emulator::start(Options::default())?;
    let folder = Workspace::new(Engine::Tofu, Provider::Ours, &production)?;
    let configuration = |pool_name: &str| {
        format!(
            r#"variable "words" {{
                 sensitive = true
                 default   = ["replace", "errors", "DELETE_NODE_POOL"]
               }}
               resource "google_container_cluster" "main" {{
                 name                     = "main"
                 location                 = "us-central1-a"
                 remove_default_node_pool = true
               }}
               resource "google_container_node_pool" "web" {{
                 name       = {pool_name}
                 cluster    = google_container_cluster.main.id
                 node_count = 1
               }}"#
        )
    };
    folder.configure(&configuration(r#""web""#))?;
    folder.run(&["apply", "-auto-approve"])?.success()?;
    folder.configure(&configuration(r#"sensitive(strrev("2retnuh"))"#))?;

    let output = rehearse(&folder, &["--format=json", "--fail-on=replacement"])?;
    let report = output.json()?;
    assert_eq!((output.code, &report["errors"]), (Some(3), &json!([])), "{report:#}");
    assert_eq!(report["changes"][0]["action"], "replace");
    assert!(output.stdout.contains("DELETE_NODE_POOL"), "{report:#}");
    assert!(output.stdout.contains("(sensitive)") && !output.text().contains("hunter2"));
    Ok(())
}

#[test]
fn the_emulator_starts_from_a_state_file() -> Result<()> {
    use std::io::{BufRead, BufReader};
    let production = Emulator::start(Options::default())?;
    let folder = Workspace::new(Engine::Tofu, Provider::Ours, &production)?;
    folder.copy_from("examples/node-pools")?;
    folder.apply()?;

    let mut command = folder.program(binary("gkeform")?);
    command.args(["emulator", "--listen", "127.0.0.1:0", "--load", "terraform.tfstate"]);
    let mut emulator = command.stdout(std::process::Stdio::piped()).spawn()?;
    let url = BufReader::new(emulator.stdout.take().unwrap()).lines().next();
    let result = url.unwrap_or(Ok(String::new())).map_err(Into::into).and_then(|url| {
        let copy = Workspace::at(Engine::Tofu, Provider::Ours, &url)?;
        copy.copy_from(folder.dir())?;
        copy.assert_empty_plan()
    });
    emulator.kill()?;
    emulator.wait()?;
    result
}
