//! A small change must not destroy a cluster or a pool.

use super::*;
use serde_json::json;

#[test]
fn protection_fails_the_plan_before_any_pool_goes() -> Result<()> {
    for engine in Engine::BOTH {
        let site = Site::on(engine, Provider::Ours)?;
        let config = |more: &str| {
            protected_cluster(&format!("{NO_DEFAULT_POOL}{more}")) + &pool("web", "node_count = 1")
        };
        site.apply(&config(""))?;
        let destroy = site.failure(&config(""), &["destroy", "-auto-approve"])?;
        assert_says(&destroy, &["Cannot destroy cluster `prod`", "deletion_protection = false"]);
        let edit = site.failed_apply(&config("description = \"new\""))?;
        assert_says(&edit, &["Cannot replace cluster `prod`", "`description` changes"]);
        let replace = site.failure(&config(""), &["plan", "-replace", CLUSTER])?;
        assert_says(&replace, &["`deletion_protection` protects it", "-replace"]);
        assert_eq!(site.pool_names(), ["web"]);
    }
    Ok(())
}

#[test]
fn a_replacement_names_its_cause_and_the_pools_that_it_takes() -> Result<()> {
    let site = Site::new()?;
    site.apply(&with_web("node_count = 2"))?;
    let plan = site.plan(
        &(cluster("remove_default_node_pool = true\ndescription = \"new\"")
            + &pool("web", "node_count = 2")),
    )?;
    assert_eq!(plan.change(CLUSTER)["replace_paths"], json!([["description"]]));
    assert_says(
        &plan.output.text(),
        &["Cluster `prod` will be replaced", "`description` changes", "`web` (6 nodes)"],
    );
    Ok(())
}

#[test]
fn a_resize_by_hand_is_no_replacement() -> Result<()> {
    let site = Site::new()?;
    site.apply(&with_web("initial_node_count = 1"))?;
    site.emulator.call(
        "POST",
        &format!("/v1/{CLUSTER_ID}/nodePools/web:setSize"),
        json!({"nodeCount": 3}),
    );
    assert_eq!(site.pool("web")["initialNodeCount"], 3);
    site.workspace.assert_empty_plan()?;
    site.plan(&with_web("initial_node_count = 5"))?.assert_empty()
}

#[test]
fn naming_the_default_confidential_type_replaces_only_where_it_turns_it_on() -> Result<()> {
    let site = Site::new()?;
    let config = |settings: &str| {
        with_web(&format!(
            "node_config {{\nmachine_type = \"n2d-standard-2\"\nconfidential_nodes {{\n{settings}\n}}\n}}"
        ))
    };
    let sev = "confidential_instance_type = \"SEV\"";
    site.apply(&config("enabled = true"))?;
    site.plan(&config(&format!("enabled = true\n{sev}")))?.assert_empty()?;
    let plan = site.plan(&config(&format!("enabled = false\n{sev}")))?;
    assert_eq!(plan.changes(), ["replace google_container_node_pool.web"]);
    Ok(())
}

#[test]
fn inline_pools_are_matched_by_name_and_only_declared_ones_are_deleted() -> Result<()> {
    let site = Site::new()?;
    let config = |pools: &[(&str, bool)]| {
        let block = |(name, spot): &(&str, bool)| {
            format!(
                "node_pool {{\nname = \"{name}\"\nnode_count = 1\nnode_config {{ spot = {spot} }}\n}}\n"
            )
        };
        cluster(&pools.iter().map(block).collect::<String>()) + &pool("apart", "node_count = 1")
    };
    site.apply(&config(&[("a", false)]))?;
    site.apply(&config(&[("b", false), ("a", false)]))?;
    assert_eq!(site.calls(), ["nodePools.create"]);
    let plan = site.apply(&config(&[("b", true)]))?;
    assert_eq!(plan.changes(), [format!("update {CLUSTER}")]);
    assert_says(
        &plan.output.text(),
        &["`b` will be replaced", "spot` changes", "`a`: 3 nodes will be drained"],
    );
    assert_eq!(site.pool_names(), ["apart", "b"]);

    // An import cannot know which pools were declared, so it owns none that the configuration lacks.
    site.workspace.configure(&config(&[]))?;
    site.workspace.import(CLUSTER, CLUSTER_ID)?;
    site.apply(&config(&[]))?;
    assert_eq!(site.pool_names(), ["apart", "b"]);
    Ok(())
}

#[test]
fn state_that_lacks_newer_arguments_plans_empty() -> Result<()> {
    let site = Site::new()?;
    site.apply(&cluster("initial_node_count = 1\nip_allocation_policy {}"))?;
    let mut state = site.workspace.state()?;
    let attributes = &mut state["resources"][0]["instances"][0]["attributes"];
    for name in ["stack_type", "pod_cidr_overprovision_config", "network_tier_config"] {
        attributes["ip_allocation_policy"][0].remove_at(name);
    }
    for name in [
        "enable_multi_networking",
        "secret_manager_config",
        "deletion_policy",
        "control_plane_egress",
    ] {
        attributes.remove_at(name);
    }
    site.workspace.write("terraform.tfstate", &state.to_string())?;
    site.edit("prod", json!({"ipAllocationPolicy": {"stackType": null}}))?;
    site.workspace.assert_empty_plan()
}

#[test]
fn an_import_adopts_arguments_that_matter_only_at_creation() -> Result<()> {
    let site = Site::new()?;
    let config = |count| {
        let arguments = "min_master_version = \"1.34\"\nresource_labels = { team = \"a\" }\ntimeouts { create = \"1h\" }";
        protected_cluster(&format!("{NO_DEFAULT_POOL}initial_node_count = {count}\n{arguments}"))
    };
    site.apply(&config(1))?;
    site.workspace.configure(&config(3))?;
    site.workspace.import(CLUSTER, "us-central1/prod")?;
    site.workspace.assert_empty_plan()
}

#[test]
fn a_removed_default_pool_with_no_count_boots_no_node_and_never_forces_a_replacement() -> Result<()>
{
    let site = Site::new()?;
    let config = |account: &str| {
        let node_config = format!(
            "node_config {{ service_account = \"{account}@test-project.iam.gserviceaccount.com\" }}"
        );
        cluster(&format!("{NO_DEFAULT_POOL}{node_config}"))
    };
    site.workspace.configure(&config("first"))?;
    site.fault(Fault::new(gkeform_emulator::FaultKind::StockOut))?;
    site.apply(&config("first"))?;
    assert_eq!(site.emulator.journal().nodes_booted(), 0);
    assert_eq!(site.calls(), ["clusters.create", "nodePools.delete"]);
    site.plan(&config("second"))?.assert_empty()
}

#[test]
fn a_pool_resource_may_be_called_default_pool() -> Result<()> {
    let site = Site::new()?;
    let config = |labels: &str| {
        cluster(&format!("{NO_DEFAULT_POOL}resource_labels = {labels}"))
            + &pool("default-pool", "node_count = 1")
    };
    site.apply(&config("{}"))?;
    site.apply(&config("{ team = \"a\" }"))?;
    assert_eq!(site.pool_names(), ["default-pool"]);
    Ok(())
}
