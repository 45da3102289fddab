//! In a rehearsal, a configuration means what it means to the engine.

use super::{APPLY, folder, gated};
use anyhow::Result;
use gkeform_testkit::{Engine, Provider};
use serde_json::{Value, json};

const CLUSTER: &str = r#"
    resource "google_container_cluster" "c" {
      provider                 = gke
      name                     = "prod"
      location                 = "us-central1-a"
      remove_default_node_pool = true
      deletion_protection      = false
    }
"#;

fn with_pool(more: &str, arguments: &str) -> String {
    format!(
        r#"{CLUSTER}{more}
        resource "google_container_node_pool" "p" {{
          provider   = gke
          cluster    = resource.google_container_cluster.c.id
          node_count = 2
          {arguments}
        }}"#
    )
}

fn actions(report: &Value) -> Vec<String> {
    let changes = report["changes"].as_array().into_iter().flatten();
    changes.map(|it| format!("{} {}", it["action"], it["address"]).replace('"', "")).collect()
}

#[test]
fn a_trigger_replaces_a_pool_beside_one_that_is_stood_in_for() -> Result<()> {
    let more = r#"
        variable "revision" { default = 1 }
        variable "network" { default = "net" }
        resource "terraform_data" "revision" { input = var.revision }
        resource "google_compute_network" "n" { name = var.network }"#;
    let lifecycle =
        "lifecycle { replace_triggered_by = [terraform_data.revision, google_compute_network.n] }";
    let configuration = with_pool(more, &format!("name = \"web\"\n{lifecycle}"));
    let (folder, _production) = folder(Engine::Terraform, Provider::Official, &configuration)?;
    folder.run(&APPLY)?.success()?;
    assert_eq!(gated(&folder, &[])?.0, 0);
    for change in ["-var=revision=2", "-var=network=other"] {
        let (code, report) = gated(&folder, &[change])?;
        assert_eq!(code, 3, "{report:#}");
        assert!(actions(&report).contains(&"replace google_container_node_pool.p".into()));
    }
    Ok(())
}

#[test]
fn variables_and_the_workspace_come_from_every_source() -> Result<()> {
    let more = "variable \"machine\" { type = map(string) }";
    let arguments =
        "name = \"web\"\nnode_config { machine_type = var.machine[terraform.workspace] }";
    let machine = |name| format!("{{ prod = \"{name}\" }}");
    for engine in Engine::BOTH {
        let (mut folder, _production) =
            folder(engine, Provider::Ours, &with_pool(more, arguments))?;
        folder.set_env("TF_VAR_machine", machine("e2-small"));
        folder.run(&["workspace", "new", "prod"])?.success()?;
        folder.run(&APPLY)?.success()?;
        folder.write("terraform.tfstate", &folder.run(&["state", "pull"])?.success()?.stdout)?;
        folder.write("new.tfvars", &format!("machine = {}", machine("e2-medium")))?;
        assert_eq!(gated(&folder, &["-detailed-exitcode"])?.0, 0);
        assert_eq!(gated(&folder, &["-var-file=new.tfvars"])?.0, 3);

        // A pipe can be read only once, and the rehearsal runs the engine three times.
        let mut piped = folder.rehearse(&["--fail-on=recreation", "-var-file=/dev/stdin"])?;
        let (reader, mut writer) = std::io::pipe()?;
        std::io::Write::write_all(&mut writer, &std::fs::read(folder.dir().join("new.tfvars"))?)?;
        drop(writer);
        let text = String::from_utf8(piped.stdin(reader).output()?.stdout)?;
        assert!(text.contains("applies in 1 operation, and the next plan is empty"), "{text}");

        folder.run(&["workspace", "select", "default"])?.success()?;
        folder.set_env("TF_WORKSPACE", "prod");
        for name in ["TF_CLI_ARGS_apply", "TF_CLI_ARGS_plan"] {
            folder.set_env(name, "-lock=false -var-file=new.tfvars");
            let (code, report) = gated(&folder, &[])?;
            assert_eq!((code, &report["pools"][0]["recreated"]), (3, &json!(2)), "{report:#}");
            folder.remove_env(name);
        }
    }
    Ok(())
}

#[test]
fn a_new_key_and_a_pool_that_the_last_apply_deleted_both_apply() -> Result<()> {
    let more = r#"
        variable "pools" { type = set(string) }
        resource "random_pet" "label" { for_each = var.pools }"#;
    let arguments = "for_each = var.pools\nname = each.key\nnode_config { labels = { pet = random_pet.label[each.key].id } }";
    let (folder, _production) = folder(Engine::Tofu, Provider::Ours, &with_pool(more, arguments))?;
    for pools in [json!(["web", "old"]), json!(["web"])] {
        folder.set_variables(&json!({"pools": pools}))?;
        folder.run(&APPLY)?.success()?;
    }
    let (code, report) = gated(&folder, &[r#"-var=pools=["web","new"]"#])?;
    assert_eq!((code, &report["findings"].to_string().contains("gone")), (0, &false), "{report:#}");
    let (code, report) = gated(&folder, &[r#"-var=pools=["web","old"]"#])?;
    assert_eq!(
        (code, &report["operations"][0]["type"]),
        (0, &json!("CREATE_NODE_POOL")),
        "{report:#}"
    );
    assert!(
        report["findings"].to_string().contains("is assumed to have been deleted"),
        "{report:#}"
    );
    Ok(())
}

#[test]
fn a_move_is_no_change_and_a_provider_that_only_the_state_names_is_installed() -> Result<()> {
    let more = "resource \"local_file\" \"gone\" {\nfilename = \"kept\"\ncontent = \"\"\n}";
    for engine in Engine::BOTH {
        let (folder, _production) =
            folder(engine, Provider::Ours, &with_pool(more, "name = \"web\""))?;
        folder.run(&APPLY)?.success()?;
        let moved = "moved {\nfrom = google_container_node_pool.p\nto = google_container_node_pool.p[\"web\"]\n}";
        folder.configure(&with_pool(moved, "for_each = toset([\"web\"])\nname = each.key"))?;
        let (code, report) = gated(&folder, &[])?;
        assert_eq!(
            (code, actions(&report)),
            (0, vec!["delete local_file.gone".into()]),
            "{report:#}"
        );
        assert_eq!(
            (&report["state_changes"][0]["action"], &report["next_plan"]),
            (&json!("move"), &json!([]))
        );
        assert!(folder.dir().join("kept").exists());
    }
    Ok(())
}

#[test]
fn an_import_is_incomplete_until_its_cluster_is_described() -> Result<()> {
    let (folder, production) = folder(Engine::Tofu, Provider::Ours, CLUSTER)?;
    folder.run(&APPLY)?.success()?;
    let cluster = "/v1beta1/projects/test-project/locations/us-central1-a/clusters/prod";
    let pool = json!({"nodePool": {"name": "old", "initialNodeCount": 2}});
    production.call("POST", &format!("{cluster}/nodePools"), pool);
    folder.write("described.json", &production.get(cluster).body.to_string())?;

    for id in [
        r#""test-project/us-central1-a/prod/old""#,
        r#""${lower("TEST")}-project/us-central1-a/prod/old""#,
    ] {
        let import = format!("import {{\nto = google_container_node_pool.p\nid = {id}\n}}");
        folder.configure(&with_pool(&import, "name = \"old\"\nnode_config { spot = true }"))?;
        let (code, report) = gated(&folder, &[])?;
        assert_eq!(
            (code, &report["imports_left_out"]),
            (3, &json!(["google_container_node_pool.p"])),
            "{report:#}"
        );

        let (code, report) = gated(&folder, &["--clusters=described.json"])?;
        assert_eq!((code, &report["incomplete"]), (3, &json!([])), "{report:#}");
        assert_eq!(actions(&report), ["replace google_container_node_pool.p"]);
    }
    Ok(())
}

#[test]
fn a_subnetwork_that_a_cluster_uses_cannot_be_replaced() -> Result<()> {
    let network = r#"
        variable "range" { default = "10.0.0.0/20" }
        resource "google_compute_subnetwork" "s" {
          name          = "nodes"
          region        = "us-central1"
          network       = "default"
          ip_cidr_range = var.range
        }"#;
    let cluster =
        CLUSTER.replace("deletion_", "subnetwork = google_compute_subnetwork.s.name\ndeletion_");
    let (folder, _production) = folder(Engine::Tofu, Provider::Official, &(cluster + network))?;
    folder.run(&APPLY)?.success()?;
    let (code, report) = gated(&folder, &["-var=range=10.1.0.0/20"])?;
    assert!(code == 1 && report["errors"].to_string().contains("cannot be deleted"), "{report:#}");
    Ok(())
}

#[test]
fn a_secret_that_no_state_has_is_hidden_when_the_plan_fails() -> Result<()> {
    let (folder, _production) = folder(Engine::Tofu, Provider::Ours, CLUSTER)?;
    folder.run(&APPLY)?.success()?;
    folder.write("one.txt", "Hunter2/schema")?;
    folder.write("two.txt", "Hunter2/function\n")?;
    let more = "data \"local_sensitive_file\" \"s\" { filename = \"one.txt\" }";
    for secret in [
        "data.local_sensitive_file.s.content",
        "sensitive(trimspace(file(\"${path.module}/two.txt\")))",
    ] {
        folder.configure(&with_pool(
            more,
            &format!("name = \"web\"\nnode_config {{ machine_type = {secret} }}"),
        ))?;
        let (code, report) = gated(&folder, &[])?;
        let text = report.to_string();
        assert!(
            code == 1 && text.contains("(sensitive)") && !text.contains("Hunter2"),
            "{report:#}"
        );
    }
    Ok(())
}
