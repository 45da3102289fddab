//! The steps of `docs/guides/migration.md`, there and back, with a refresh in every plan.

use crate::site::{CLUSTER_ID, QUICK_POLLS, Site, cluster, pool};
use anyhow::Result;
use gkeform::providers::SOURCE;
use gkeform_emulator::Command;
use gkeform_model::json::JsonPath;
use gkeform_testkit::{Engine, Provider};
use serde_json::{Value, json};

/// A production cluster, with `more` in each resource.
fn production(more: &str) -> String {
    let arguments = r#"
        remove_default_node_pool = true
        initial_node_count       = 1
        min_master_version       = "1.35"
        resource_labels          = { team = "platform" }
        release_channel { channel = "REGULAR" }
        workload_identity_config { workload_pool = "test-project.svc.id.goog" }
        private_cluster_config {
          enable_private_nodes   = true
          master_ipv4_cidr_block = "172.16.0.0/28"
        }
        master_authorized_networks_config {
          cidr_blocks { cidr_block = "203.0.113.0/24" }
        }
        maintenance_policy {
          daily_maintenance_window { start_time = "03:00" }
        }
        timeouts { create = "30m" }
    "#;
    let nodes = r#"
        initial_node_count = 1
        autoscaling { max_node_count = 5 }
        node_config {
          machine_type = "e2-standard-4"
          oauth_scopes = ["cloud-platform"]
          labels       = { role = "web" }
          taint {
            key    = "web"
            value  = "true"
            effect = "NO_SCHEDULE"
          }
        }
    "#;
    cluster(&format!("{arguments}{more}")) + &pool("web", &format!("{nodes}{more}")) + QUICK_POLLS
}

#[test]
fn the_whole_provider_is_swapped_there_and_back() -> Result<()> {
    for engine in Engine::BOTH {
        let mut site = Site::on(engine, Provider::Official)?;
        site.workspace.configure(&production(""))?;
        site.workspace.run(&["apply", "-auto-approve"])?.success()?;
        site.hand_over(Provider::Ours)?;
        site.apply(&production("").replace("role = \"web\"", "tier = \"web\""))?;
        assert_eq!(site.cluster()["nodePools"][0]["config"]["labels"], json!({"tier": "web"}));
        site.hand_over(Provider::Official)?;
    }
    Ok(())
}

#[test]
fn a_cluster_that_booted_no_default_node_goes_back_with_ignore_changes() -> Result<()> {
    let mut site = Site::on(Engine::Terraform, Provider::Ours)?;
    // With the count left out, GKE holds 0, and the official provider minds if one is written later.
    site.apply(&production("").replace("initial_node_count       = 1", ""))?;
    site.workspace.configure(&production(""))?;
    let error = site.hand_over(Provider::Official).unwrap_err();
    assert!(error.to_string().contains("initial_node_count: 0 -> 1"), "{error}");
    site.workspace.configure(&production("lifecycle { ignore_changes = [initial_node_count] }"))?;
    site.workspace.assert_empty_plan()
}

#[test]
fn single_resources_move_by_their_provider_argument_or_a_moved_block() -> Result<()> {
    for engine in Engine::BOTH {
        let site = Site::on(engine, Provider::Official)?;
        site.workspace.configure(&production(""))?;
        site.workspace.run(&["apply", "-auto-approve"])?.success()?;
        let moved = "moved {\nfrom = google_container_node_pool.web\nto = google_container_node_pool.main\n}\n";
        let renamed = production("provider = gke").replace("_pool\" \"web\"", "_pool\" \"main\"");
        assert_eq!(site.apply(&(renamed + moved))?.changes(), [""; 0]);
        let state = site.workspace.state()?;
        assert!(
            state
                .list_at("resources")
                .iter()
                .all(|resource| resource.str_at("provider").contains(SOURCE))
        );
    }
    Ok(())
}

#[test]
fn generated_configuration_applies_as_it_is() -> Result<()> {
    for (engine, config) in Engine::BOTH
        .into_iter()
        .zip([production(""), cluster("enable_autopilot = true")])
        .chain([(Engine::BOTH[1], production(""))])
    {
        let site = Site::on(engine, Provider::Ours)?;
        site.apply(&config)?;
        // A generated cluster has a block for every pool, so a pool's resource beside it would
        // declare that pool twice. Each is generated on its own.
        let imports = gkeform_testkit::import_blocks(&site.workspace.state()?)?;
        for import in imports.split_inclusive("}\n") {
            site.workspace.write("terraform.tfstate", "")?;
            site.workspace.configure(&import.replace("}", "provider = gke\n}"))?;
            site.workspace.run(&["plan", "-generate-config-out=generated.tf"])?.success()?;
            site.control(Command::ClearJournal)?;
            site.workspace.apply()?.assert_empty()?;
            let resources = site.workspace.resources()?;
            assert_eq!((site.calls().len(), resources.len()), (0, 1));
            assert!(resources.values().all(|it| it.str_at("id").starts_with(CLUSTER_ID)));
            site.workspace.assert_empty_plan()?;
            std::fs::remove_file(site.workspace.dir().join("generated.tf"))?;
        }
    }
    Ok(())
}

/// Gives a cluster's state the shape that an older or newer official provider wrote.
type Rewrite = fn(&mut Value);

#[test]
fn state_in_the_shapes_of_other_official_releases_plans_empty() -> Result<()> {
    let version_5: Rewrite = |instance| {
        let cluster = &mut instance["attributes"];
        for name in [
            "terraform_labels",
            "effective_labels",
            "deletion_policy",
            "control_plane_endpoints_config",
            "secret_manager_config",
            "enterprise_config",
            "rbac_binding_config",
        ] {
            cluster.remove_at(name);
        }
        cluster["monitoring_config"][0]["advanced_datapath_observability_config"][0]["relay_mode"] =
            json!("");
        cluster["enable_binary_authorization"] = json!(false);
        cluster["private_cluster_config"][0]["private_endpoint_subnetwork"] = json!("");
    };
    let version_8: Rewrite = |instance| {
        instance["attributes"]["skip_node_pool_refresh"] = Value::Null;
        instance["attributes"]["an_argument_of_a_later_release"] = json!([{"enabled": false}]);
    };
    let mut site = Site::on(Engine::Tofu, Provider::Official)?;
    site.workspace.configure(&production(""))?;
    site.workspace.run(&["apply", "-auto-approve"])?.success()?;
    site.hand_over(Provider::Ours)?;
    let written = site.workspace.state()?;
    for rewrite in [version_8, version_5] {
        let mut state = written.clone();
        rewrite(&mut state["resources"][0]["instances"][0]);
        if !state["resources"][0]["instances"][0].has("attributes.terraform_labels") {
            let patch = json!({"resourceLabels": {"goog-terraform-provisioned": null}});
            site.control(Command::Edit { target: "prod".into(), patch })?;
        }
        site.workspace.write("terraform.tfstate", &state.to_string())?;
        site.workspace.assert_empty_plan()?;
    }
    Ok(())
}
