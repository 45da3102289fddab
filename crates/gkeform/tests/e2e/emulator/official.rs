//! The official provider, unmodified: apply, an empty plan, a change, and destroy.

use anyhow::Result;
use gkeform_emulator::Command;
use gkeform_testkit::{Emulator, Engine, Options, Provider, Workspace, checkout};
use serde_json::{Value, json};
use std::time::Duration;

/// Gives the cluster as it was after the change, which must be made in place.
fn live_through(emulator: &Emulator, configuration: &str, change: &Value) -> Result<Value> {
    let workspace = Workspace::new(Engine::Tofu, Provider::Official, emulator)?;
    workspace.write("provider.tf", r#"provider "google" { poll_interval = "10ms" }"#)?;
    workspace.configure(configuration)?;
    workspace.apply()?;
    workspace.assert_empty_plan()?;

    workspace.set_variables(change)?;
    let changes = workspace.apply()?.changes();
    assert!(
        !changes.is_empty() && changes.iter().all(|change| change.starts_with("update ")),
        "{changes:?}"
    );
    workspace.assert_empty_plan()?;
    let cluster = emulator.clusters().remove(0);

    workspace.destroy()?;
    assert!(emulator.clusters().is_empty());
    Ok(cluster)
}

/// The examples boot no throwaway node, but the official provider needs a count for that pool.
fn example(name: &str) -> Result<String> {
    let text = std::fs::read_to_string(checkout().join("examples").join(name).join("main.tf"))?;
    let flag = "  remove_default_node_pool";
    Ok(text.replace(flag, &format!("  initial_node_count = 1\n{flag}")))
}

fn after_change(name: &str, change: Value) -> Result<Value> {
    live_through(&Emulator::start(Options::default())?, &example(name)?, &change)
}

#[test]
fn a_regional_cluster_is_resized() -> Result<()> {
    assert_eq!(after_change("regional", json!({"nodes_per_zone": 2}))?["currentNodeCount"], 6);
    Ok(())
}

#[test]
fn zones_are_swapped() -> Result<()> {
    let zones =
        json!({"zones": ["us-central1-b", "us-central1-c"], "batch_zones": ["us-central1-f"]});
    let cluster = after_change("node-pools", zones)?;
    let batch =
        cluster["nodePools"].as_array().into_iter().flatten().find(|pool| pool["name"] == "batch");
    assert_eq!(batch.map(|pool| &pool["locations"]), Some(&json!(["us-central1-f"])));
    assert_eq!(cluster["currentNodeCount"], 4);
    Ok(())
}

#[test]
fn a_private_cluster_starts_with_the_api_off() -> Result<()> {
    let emulator = Emulator::start(Options::default())?;
    let service = "container.googleapis.com".into();
    emulator.control(Command::DisableApi { project: None, service, delay: Duration::ZERO })?;
    let change = json!({"authorized_networks": {"home": "198.51.100.0/24"}});
    let cluster = live_through(&emulator, &example("private")?, &change)?;
    assert_eq!(cluster["masterAuthorizedNetworksConfig"]["cidrBlocks"][0]["displayName"], "home");
    Ok(())
}

#[test]
fn a_recurring_window_becomes_a_daily_one() -> Result<()> {
    let window =
        &after_change("maintenance", json!({"window": null}))?["maintenancePolicy"]["window"];
    assert!(
        window["dailyMaintenanceWindow"]["startTime"] == "03:00"
            && window["recurringWindow"].is_null()
    );
    Ok(())
}

#[test]
fn autopilot_keeps_its_domain() -> Result<()> {
    let cluster = after_change("autopilot-dns", json!({"labels": {"team": "shop"}}))?;
    assert_eq!(cluster["networkConfig"]["dnsConfig"]["additiveVpcScopeDnsDomain"], "shop.internal");
    Ok(())
}

#[test]
fn a_whole_configuration_with_network_nat_and_iam() -> Result<()> {
    let emulator = Emulator::start(Options::default())?;
    let cluster =
        live_through(&emulator, include_str!("surroundings.tf"), &json!({"changed": true}))?;
    assert_eq!(cluster["clusterIpv4Cidr"], "10.4.0.0/16");
    assert_eq!(
        cluster["nodeConfig"]["serviceAccount"],
        "gke-nodes@test-project.iam.gserviceaccount.com"
    );
    assert_eq!(emulator.get("/compute/v1/projects/test-project/global/networks/vpc").status, 404);
    Ok(())
}
