//! The plan names whatever restarts nodes, workloads or the control plane, and nothing else.

use super::*;

const STANDARD: &str = "initial_node_count = 3\n";
const NODE_DEFAULTS: &str = "node_pool_defaults.node_config_defaults";
const ALL_RECREATED: &str = "Cluster `prod`: 9 nodes will be recreated";
const SOME_RECREATED: &str = "Cluster `prod`: an unknown number of nodes will be recreated";
const RESTART: &str = "Cluster `prod`: the control plane will restart";

/// Changes a cluster of this `kind` in place. Gives the site and what the plan printed.
fn change(kind: &str, before: &str, after: &str) -> Result<(Site, String)> {
    let site = Site::with(&cluster(&format!("{kind}{before}")))?;
    let plan = site.apply(&cluster(&format!("{kind}{after}")))?;
    assert_eq!(plan.changes(), [format!("update {CLUSTER}")]);
    Ok((site, plan.output.text()))
}

impl Site {
    /// The nodes that GKE has recreated, or will in a maintenance window.
    fn nodes_recreated_now_or_later(&self) -> u64 {
        let operations = self.emulator.journal().operations;
        operations.iter().map(|it| it.nodes_recreated() + it.nodes_recreated_later()).sum()
    }

    fn control_plane_restarted(&self) -> bool {
        self.emulator.journal().operations.iter().any(|it| it.restarts_control_plane)
    }
}

#[test]
fn image_streaming_for_the_cluster_recreates_its_nodes() -> Result<()> {
    let streaming =
        |on| nested(&format!("{NODE_DEFAULTS}.gcfs_config"), &format!("enabled = {on}"));
    let (site, plan) = change(STANDARD, &streaming(false), &streaming(true))?;
    assert_eq!(site.nodes_recreated_now_or_later(), 9);
    assert_says(&plan, &[ALL_RECREATED]);
    Ok(())
}

#[test]
fn containerd_settings_for_the_cluster_recreate_its_nodes() -> Result<()> {
    let path = format!("{NODE_DEFAULTS}.containerd_config.writable_cgroups");
    let (site, plan) = change(STANDARD, "", &nested(&path, "enabled = true"))?;
    assert_eq!(site.nodes_recreated_now_or_later(), 9);
    assert_says(&plan, &[ALL_RECREATED]);
    Ok(())
}

#[test]
fn control_plane_logs_restart_the_control_plane() -> Result<()> {
    let logs =
        nested("logging_config", r#"enable_components = ["SYSTEM_COMPONENTS", "APISERVER"]"#);
    let (site, plan) = change(STANDARD, "", &logs)?;
    assert!(site.control_plane_restarted());
    assert_says(&plan, &[RESTART]);
    Ok(())
}

#[test]
fn shielded_nodes_restart_the_control_plane_and_recreate_the_nodes() -> Result<()> {
    let (site, plan) =
        change(STANDARD, "enable_shielded_nodes = false", "enable_shielded_nodes = true")?;
    assert_eq!((site.control_plane_restarted(), site.nodes_recreated_now_or_later()), (true, 9));
    assert_says(&plan, &[RESTART, ALL_RECREATED]);
    Ok(())
}

#[test]
fn another_dns_provider_disturbs_workloads() -> Result<()> {
    let site = Site::with(&cluster(STANDARD))?;
    let config = cluster(&format!("{STANDARD}dns_config {{ cluster_dns = \"CLOUD_DNS\" }}"));
    assert_says(&site.warnings(&config)?, &["Cluster `prod`", "workloads"]);
    Ok(())
}

#[test]
fn what_google_says_might_happen_is_named_with_may() -> Result<()> {
    let site = Site::with(&with_web("initial_node_count = 1"))?;
    let autoscaling = nested("autoscaling", "max_node_count = 3");
    let warnings = site.warnings(&with_web(&format!("initial_node_count = 1\n{autoscaling}")))?;
    assert_says(&warnings, &["Cluster `prod`: the control plane may restart"]);
    assert_never_says(&warnings, &[RESTART]);
    Ok(())
}

#[test]
fn the_kubelets_read_only_port_recreates_autopilot_nodes() -> Result<()> {
    let port = |open| {
        let argument = format!("insecure_kubelet_readonly_port_enabled = \"{open}\"");
        nested("node_pool_auto_config.node_kubelet_config", &argument)
    };
    assert_says(&change(AUTOPILOT, &port("TRUE"), &port("FALSE"))?.1, &[SOME_RECREATED]);
    Ok(())
}

#[test]
fn private_nodes_recreate_autopilot_nodes() -> Result<()> {
    let private = |on| nested("private_cluster_config", &format!("enable_private_nodes = {on}"));
    assert_says(&change(AUTOPILOT, &private(false), &private(true))?.1, &[SOME_RECREATED]);
    Ok(())
}

#[test]
fn the_cgroup_mode_recreates_autopilot_nodes() -> Result<()> {
    let mode =
        nested("node_pool_auto_config.linux_node_config", "cgroup_mode = \"CGROUP_MODE_V2\"");
    assert_says(&change(AUTOPILOT, "", &mode)?.1, &[SOME_RECREATED]);
    Ok(())
}

#[test]
fn a_blue_green_pool_is_told_which_changes_surge_all_the_same() -> Result<()> {
    let rollout = nested("blue_green_settings.standard_rollout_policy", "batch_node_count = 1");
    let settings = nested("upgrade_settings", &format!("strategy = \"BLUE_GREEN\"\n{rollout}"));
    let config = |nodes: &str| with_web(&format!("node_count = 1\n{settings}{nodes}"));
    let site = Site::with(&config(""))?;
    let recreated = "Node pool `web`: 3 nodes will be recreated";

    let kubelet = nested("node_config.kubelet_config", "cpu_manager_policy = \"static\"");
    assert_says(&site.warnings(&config(&kubelet))?, &[recreated, "surge"]);
    let warnings =
        site.warnings(&config(&nested("node_config", "image_type = \"UBUNTU_CONTAINERD\"")))?;
    assert_says(&warnings, &[recreated]);
    assert_never_says(&warnings, &["surge"]);

    // Google's pages disagree on a change of machine.
    let warnings = site.warnings(&config(&machine("e2-standard-8")))?;
    assert_says(&warnings, &[recreated, "may use a surge upgrade"]);
    Ok(())
}

#[test]
fn an_unknown_value_says_what_may_happen_and_not_what_will() -> Result<()> {
    let config =
        |nodes: &str| with_web(&format!("node_count = 1\n{}", nested("node_config", nodes)));
    let site = Site::with(&config("machine_type = \"e2-standard-2\""))?;
    let later = known_later(json!("e2-standard-2"));

    // GKE changes labels on running nodes, whatever their values turn out to be.
    let labels =
        config(&format!("machine_type = \"e2-standard-2\"\nlabels = {{ size = {LATER} }}"));
    assert_eq!(site.warnings(&(labels + &later))?, "");

    let unknown_machine = config(&format!("machine_type = {LATER}")) + &later;
    let warnings = site.warnings(&unknown_machine)?;
    site.apply(&unknown_machine)?;
    assert_eq!(site.operations(), NOTHING);
    assert_says(&warnings, &["Node pool `web`: up to 3 nodes may be recreated"]);
    assert_never_says(&warnings, &["will be recreated"]);
    Ok(())
}

#[test]
fn the_rehearsal_stops_at_a_recreation_that_the_plan_names() -> Result<()> {
    let before = format!("{STANDARD}datapath_provider = \"ADVANCED_DATAPATH\"\n");
    let site = Site::with(&cluster(&before))?;
    let encryption =
        "in_transit_encryption_config = \"IN_TRANSIT_ENCRYPTION_INTER_NODE_TRANSPARENT\"";
    let after = cluster(&(before + encryption));
    assert_says(&site.warnings(&after)?, &[ALL_RECREATED]);
    site.stopped_rehearsal(&after, "recreation").map(drop)
}

#[test]
fn new_upgrade_settings_hold_before_the_recreation_that_they_pace() -> Result<()> {
    let config = |surge, unavailable, machine_type| {
        let pace = format!("max_surge = {surge}\nmax_unavailable = {unavailable}");
        with_web(&format!(
            "node_count = 2\n{}{}",
            nested("upgrade_settings", &pace),
            machine(machine_type)
        ))
    };
    let site = Site::with(&config(0, 3, "e2-standard-2"))?;
    site.apply(&config(1, 0, "e2-standard-8"))?;
    let operations = site.emulator.journal().operations;
    let [pace, recreation] = &operations[..] else { panic!("{operations:#?}") };
    assert!(pace.changed.iter().all(|field| field.starts_with("upgradeSettings")), "{pace:#?}");
    assert_eq!((pace.nodes_recreated(), recreation.nodes_recreated()), (0, 6));
    Ok(())
}

#[test]
fn the_latest_version_is_one_upgrade_of_the_control_plane() -> Result<()> {
    let kind = format!("{NO_DEFAULT_POOL}release_channel {{ channel = \"REGULAR\" }}\n");
    let (site, plan) =
        change(&kind, "min_master_version = \"1.34\"", "min_master_version = \"latest\"")?;
    assert_eq!(site.calls().len(), 1, "{:?}", site.calls());
    assert_says(&plan, &[RESTART]);
    Ok(())
}

#[test]
fn the_latest_version_is_one_upgrade_of_a_pool() -> Result<()> {
    let config = |version| with_web(&format!("node_count = 1\nversion = \"{version}\""));
    let site = Site::with(&config(OLD_VERSION))?;
    site.apply(&config("latest"))?;
    assert_eq!(site.operations(), ["nodePools.update web"]);
    assert_eq!(site.emulator.journal().nodes_recreated(), 3);
    Ok(())
}

#[test]
fn a_resource_says_that_its_new_pace_comes_after_its_clusters_recreation() -> Result<()> {
    let config = |is_shielded, surge| {
        let pace = format!("upgrade_settings {{\nmax_surge = {surge}\nmax_unavailable = 0\n}}");
        cluster(&format!("{NO_DEFAULT_POOL}enable_shielded_nodes = {is_shielded}"))
            + &pool("web", &format!("node_count = 1\n{pace}"))
    };
    let site = Site::with(&config(false, 1))?;
    assert_says(&site.warnings(&config(true, 3))?, &["come after the recreation"]);
    assert_never_says(&site.warnings(&config(false, 3))?, &["come after the recreation"]);
    Ok(())
}
