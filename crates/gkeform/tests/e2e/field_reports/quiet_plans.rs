//! After an apply the next plan is empty, real drift shows, and the plan says what happens to nodes.

use super::*;
use gkeform_emulator::{FaultKind, MergedPoolUpdates};
use serde_json::json;

#[test]
fn an_unechoed_field_another_order_and_a_blank_block_are_no_drift() -> Result<()> {
    let site = Site::new()?;
    let monitoring =
        "monitoring_config { enable_components = [\"POD\", \"SYSTEM_COMPONENTS\", \"HPA\"] }";
    let placement = "node_locations = [\"us-central1-a\"]\nplacement_policy {\ntype = \"COMPACT\"\npolicy_name = \"near\"\n}";
    let nodes = "node_config {\nmachine_type = \"c2-standard-4\"\ntags = [\"b\", \"a\"]\n}";
    site.apply(
        &(cluster(&format!("{NO_DEFAULT_POOL}{monitoring}"))
            + &pool("web", &format!("{placement}\n{nodes}"))),
    )?;
    let components = |list: &[&str]| json!({"monitoringConfig": {"componentConfig": {"enableComponents": list}}});
    site.edit("prod", components(&["HPA", "POD", "SYSTEM_COMPONENTS"]))?;
    let blanks = json!({"tags": ["a", "b"], "gvnic": {}, "kubeletConfig": {"evictionSoft": {}}, "linuxNodeConfig": {}});
    site.edit("prod/web", json!({"placementPolicy": {"type": null}, "config": blanks}))?;
    site.workspace.assert_empty_plan()?;

    site.edit("prod", components(&["POD", "SYSTEM_COMPONENTS"]))?;
    assert_eq!(site.workspace.plan()?.changes(), [format!("update {CLUSTER}")]);
    Ok(())
}

#[test]
fn other_tools_labels_and_taints_stay_and_removed_entries_go() -> Result<()> {
    let site = Site::new()?;
    let config = |labels: &str, taint: &str| {
        cluster(&format!("{NO_DEFAULT_POOL}resource_labels = {labels}"))
            + &pool("web", &format!("node_config {{\nlabels = {labels}\n{taint}\n}}"))
    };
    site.apply(&config(
        "{ a = \"1\", b = \"2\" }",
        "taint {\nkey = \"ours\"\nvalue = \"1\"\neffect = \"NO_SCHEDULE\"\n}",
    ))?;
    let theirs = json!({"key": "theirs", "value": "1", "effect": "NO_EXECUTE"});
    let taints = json!([theirs, site.pool("web")["config"]["taints"][0]]);
    site.edit("prod", json!({"resourceLabels": {"theirs": "1"}}))?;
    site.edit("prod/web", json!({"config": {"labels": {"theirs": "1"}, "taints": taints}}))?;
    site.workspace.assert_empty_plan()?;

    site.apply(&config("{ a = \"1\" }", ""))?;
    assert_eq!(
        site.cluster()["resourceLabels"],
        json!({"a": "1", "theirs": "1", "goog-terraform-provisioned": "true"})
    );
    assert_eq!(site.pool("web")["config"]["labels"], json!({"a": "1", "theirs": "1"}));
    assert_eq!(site.pool("web")["config"]["taints"], json!([theirs]));
    Ok(())
}

#[test]
fn a_new_machine_type_shows_no_unrelated_attribute() -> Result<()> {
    let site = Site::new()?;
    let config = |machine| {
        cluster("remove_default_node_pool = true")
            + &pool("web", &format!("node_config {{ machine_type = {machine:?} }}"))
    };
    site.apply(&config("e2-standard-4"))?;
    let text = site.plan(&config("e2-standard-8"))?.output.text();
    assert!(text.contains("-> \"e2-standard-8\"") && !text.contains("service_account"), "{text}");
    Ok(())
}

#[test]
fn an_added_authorized_network_shows_and_is_removed() -> Result<()> {
    let site = Site::new()?;
    let config = cluster(&format!("{NO_DEFAULT_POOL}master_authorized_networks_config {{}}"));
    site.apply(&config)?;
    let networks = json!({"authorizedNetworksConfig": {"enabled": true, "cidrBlocks": [{"cidrBlock": "0.0.0.0/0"}]}});
    let update =
        json!({"update": {"desiredControlPlaneEndpointsConfig": {"ipEndpointsConfig": networks}}});
    assert_eq!(site.emulator.call("PUT", &format!("/v1/{CLUSTER_ID}"), update).status, 200);
    assert_says(&site.apply(&config)?.output.text(), &["0.0.0.0/0"]);
    assert!(site.cluster().list_at("masterAuthorizedNetworksConfig.cidrBlocks").is_empty());
    Ok(())
}

#[test]
fn an_upgrade_goes_before_an_exclusion_and_a_failure_records_exactly_what_succeeded() -> Result<()>
{
    let site = Site::new()?;
    let config = |minor: &str, policy: &str| {
        cluster(&format!(
            "{NO_DEFAULT_POOL}release_channel {{ channel = \"REGULAR\" }}\nmin_master_version = \"{minor}\"\n{policy}"
        ))
    };
    let exclusion = "maintenance_policy {\nmaintenance_exclusion {\nexclusion_name = \"hold\"\nstart_time = \"2026-01-01T00:00:00Z\"\n\
        exclusion_options {\nscope = \"NO_MINOR_UPGRADES\"\nend_time_behavior = \"UNTIL_END_OF_SUPPORT\"\n}\n}\n}";
    site.apply(&config("1.34", ""))?;
    let recorded = || -> Result<_> {
        let state = site.workspace.resource(CLUSTER)?;
        Ok((
            state.str_at("min_master_version").to_owned(),
            state.list_at("maintenance_policy").len(),
        ))
    };
    site.fault(Fault::new(FaultKind::OperationFails))?;
    assert_says(
        &site.failed_apply(&config("1.35", exclusion))?,
        &["The request was for `min_master_version`"],
    );
    assert_eq!(recorded()?, ("1.34".into(), 0));
    site.fault(Fault::new(FaultKind::OperationFails).after(1))?;
    site.failed_apply(&config("1.35", exclusion))?;
    assert_eq!(recorded()?, ("1.35".into(), 0));
    site.apply(&config("1.35", exclusion))?;
    assert_eq!(site.calls(), ["clusters.setMaintenancePolicy"]);
    Ok(())
}

#[test]
fn endpoint_and_certificate_stay_known_through_an_update() -> Result<()> {
    let site = Site::new()?;
    let config = |time: &str, private: bool| {
        cluster(&format!(
            "{NO_DEFAULT_POOL}maintenance_policy {{\ndaily_maintenance_window {{ start_time = \"{time}\" }}\n}}\n\
             master_authorized_networks_config {{}}\n\
             private_cluster_config {{\nenable_private_nodes = true\nenable_private_endpoint = {private}\n}}"
        ))
    };
    site.apply(&config("03:00", false))?;
    for (time, private) in [("04:00", false), ("04:00", true)] {
        let after = site.apply(&config(time, private))?.change(CLUSTER)["after"].clone();
        assert_eq!(after["endpoint"], site.cluster()["endpoint"]);
        assert_eq!(
            after["master_auth"][0]["cluster_ca_certificate"],
            site.cluster()["masterAuth"]["clusterCaCertificate"]
        );
    }
    Ok(())
}

#[test]
fn a_pools_changes_share_one_request_and_all_take_however_gke_treats_that() -> Result<()> {
    let changed = "node_count = 2\nnode_config {\nmachine_type = \"e2-standard-4\"\nlabels = { a = \"b\" }\ntags = [\"web\"]\n\
        taint {\nkey = \"k\"\nvalue = \"v\"\neffect = \"NO_SCHEDULE\"\n}\nkubelet_config { cpu_manager_policy = \"static\" }\n}";
    for (behaviour, operations) in [
        (MergedPoolUpdates::Accepted, 1),
        (MergedPoolUpdates::Refused, 5),
        (MergedPoolUpdates::Partial, 5),
    ] {
        let site = Site::new()?;
        site.control(Command::MergedPoolUpdates(behaviour))?;
        site.apply(&with_web("node_count = 2"))?;
        let plan = site.apply(&with_web(changed))?;
        assert_says(
            &plan.output.text(),
            &["`web`: 6 nodes will be recreated", "`node_config.machine_type`"],
        );
        assert_eq!(site.calls().len(), operations, "{behaviour:?}");
        assert!(operations > 1 || site.emulator.journal().nodes_recreated() == 6);
    }
    Ok(())
}

#[test]
fn new_zones_name_the_pools_that_move_and_a_pool_keeps_zones_of_its_own() -> Result<()> {
    let site = Site::new()?;
    let config = |zones: &str| {
        cluster(&format!("{NO_DEFAULT_POOL}node_locations = {zones}"))
            + &pool("web", "node_count = 2")
            + &pool("gpu", "node_count = 1\nnode_locations = [\"us-central1-a\"]")
    };
    site.apply(&config("[\"us-central1-a\", \"us-central1-b\"]"))?;
    let plan = site.apply(&config("[\"us-central1-a\", \"us-central1-c\"]"))?;
    assert_says(
        &plan.output.text(),
        &["every pool moves to the new zones", "`web` (4 nodes)", "deletes 2 nodes"],
    );
    assert_eq!(site.pool("gpu")["locations"], json!(["us-central1-a"]));
    Ok(())
}

#[test]
fn a_zonal_upgrade_says_that_the_control_plane_is_away() -> Result<()> {
    let site = Site::new()?;
    let config = |minor: &str| {
        let arguments = format!(
            "{NO_DEFAULT_POOL}release_channel {{ channel = \"REGULAR\" }}\nmin_master_version = \"{minor}\""
        );
        cluster(&arguments).replace("us-central1", "us-central1-a")
    };
    site.apply(&config("1.34"))?;
    assert_says(
        &site.plan(&config("1.35"))?.output.text(),
        &["control plane will be briefly unreachable"],
    );
    Ok(())
}
