//! State and emulator data that an earlier build wrote still open, and mean what they meant.
//!
//! The folder `61236a5` holds what the binaries of that commit left behind: `state.json` and
//! `emulator.sqlite` after OpenTofu had applied `main.tf`, and `operations.json`, which is the
//! journal as that emulator reported it. Never write them again with a later build. When a format
//! changes, add a folder.

use crate::site::{Site, assert_says};
use anyhow::Result;
use gkeform_emulator::{Command, Emulator, Options, Speed};
use gkeform_model::{json::JsonPath, last_segment};
use gkeform_testkit::{Engine, PROJECT, Provider, checkout};
use serde_json::{Value, json};
use std::{fs, path::PathBuf};
use tempfile::TempDir;

fn old_file(name: &str) -> PathBuf {
    checkout().join("crates/gkeform/tests/e2e/old_files/61236a5").join(name)
}

/// An emulator on a copy of the old data, which lasts as long as the folder is kept.
///
/// The data was saved with the clock stopped, and it stays so here. Today's date plays no part.
fn old_emulator() -> Result<(TempDir, Emulator)> {
    let folder = TempDir::new()?;
    fs::copy(old_file("emulator.sqlite"), folder.path().join("emulator.sqlite"))?;
    let data = Some(folder.path().to_owned());
    let emulator = Emulator::start(Options { data, speed: Speed::Stepped, ..Options::default() })?;
    Ok((folder, emulator))
}

/// The old configuration and state, in front of [`old_emulator`].
fn old_site(engine: Engine) -> Result<(TempDir, Site)> {
    let (folder, emulator) = old_emulator()?;
    let site = Site::around(emulator, engine, Provider::Ours)?;
    site.workspace.write("terraform.tfstate", &fs::read_to_string(old_file("state.json"))?)?;
    site.workspace.configure(&fs::read_to_string(old_file("main.tf"))?)?;
    Ok((folder, site))
}

/// Applies the old configuration with other variables, and gives the operations that this took.
fn apply_with(site: &Site, variables: Value) -> Result<Vec<String>> {
    for command in
        [Command::FinishOperations, Command::Speed(Speed::Instant), Command::ClearJournal]
    {
        site.control(command)?;
    }
    site.workspace.set_variables(&variables)?;
    site.workspace.apply()?;
    site.workspace.assert_empty_plan()?;
    let operations = site.emulator.journal().operations;
    let mut lines: Vec<_> =
        operations.iter().map(|it| format!("{} {}", it.operation_type, it.target())).collect();
    lines.sort();
    Ok(lines)
}

/// Each pool as `CLUSTER/POOL STATUS [NODES IN EACH ZONE]`.
fn pools(emulator: &Emulator) -> Vec<String> {
    let size = |url: &str| {
        let (zone, name) = (url.rsplit('/').nth(2).unwrap_or_default(), last_segment(url));
        let path =
            format!("/compute/v1/projects/{PROJECT}/zones/{zone}/instanceGroupManagers/{name}");
        emulator.get(&path).body["targetSize"].clone()
    };
    let mut lines = Vec::new();
    for cluster in emulator.clusters() {
        for pool in cluster.list_at("nodePools") {
            let sizes: Value = pool.strs_at("instanceGroupUrls").into_iter().map(size).collect();
            let (name, status) = (pool.str_at("name"), pool.str_at("status"));
            lines.push(format!("{}/{name} {status} {sizes}", cluster.str_at("name")));
        }
    }
    lines.sort();
    lines
}

/// Whether `new` has all that `old` has. Later builds may add fields.
fn includes(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (_, Value::Object(fields)) => fields.iter().all(|(key, old)| includes(&new[key], old)),
        (Value::Array(news), Value::Array(olds)) => {
            news.len() == olds.len() && news.iter().zip(olds).all(|(new, old)| includes(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn the_emulator_has_every_pool_and_operation_and_finishes_the_one_that_was_running() -> Result<()> {
    let (_folder, emulator) = old_emulator()?;
    assert_eq!(
        pools(&emulator),
        [
            "inline/batch-78738e1e RUNNING [1]",
            "inline/by-hand PROVISIONING [5]",
            "inline/db RUNNING [3]",
            "inline/web RUNNING [2]",
            "modular/apps-38f4c4d4 RUNNING [4]",
            "separate/imported RUNNING [2,2,2]",
            "separate/pinned RUNNING [1,1,1]",
            "separate/scaled RUNNING [5,5,4]",
            "simple/default-pool RUNNING [2]",
        ]
    );
    let written: Value = serde_json::from_slice(&fs::read(old_file("operations.json"))?)?;
    let read = serde_json::to_value(emulator.journal().operations)?;
    assert!(includes(&read, &written), "{read:#}");

    emulator.control(Command::FinishOperations)?;
    assert!(emulator.journal().operations.iter().all(|it| it.done && it.error.is_none()));
    assert_eq!(pools(&emulator)[1], "inline/by-hand RUNNING [5]");
    Ok(())
}

/// The autoscaler and auto-upgrade have both moved away from what the configuration pins.
#[test]
fn the_state_plans_no_change_before_and_after_it_is_written_again() -> Result<()> {
    for engine in Engine::BOTH {
        let (_folder, site) = old_site(engine)?;
        let addresses =
            || Ok::<Vec<_>, anyhow::Error>(site.workspace.resources()?.into_keys().collect());
        let before = addresses()?;
        assert_eq!(before.len(), 8);
        site.workspace.plan()?.assert_empty()?;
        assert_eq!(apply_with(&site, json!({}))?, [""; 0]);
        assert_eq!(addresses()?, before);
    }
    Ok(())
}

#[test]
fn a_removed_block_deletes_its_own_pool_and_no_other() -> Result<()> {
    let (web, batch) =
        (json!({"name": "web", "nodes": 2}), json!({"prefix": "batch-", "nodes": 1}));
    let db = json!({"name": "db", "nodes": 3});
    for (kept, deleted) in [([&batch, &db], "web"), ([&web, &db], "batch-78738e1e")] {
        let (_folder, site) = old_site(Engine::Tofu)?;
        let operations = apply_with(&site, json!({"inline_pools": kept}))?;
        assert_eq!(operations, [format!("DELETE_NODE_POOL inline/{deleted}")]);
    }
    Ok(())
}

#[test]
fn removed_labels_go_and_a_lower_pin_rolls_back_with_no_pool_resized() -> Result<()> {
    let (_folder, site) = old_site(Engine::Tofu)?;
    let sizes = |site: &Site| pools(&site.emulator).split_off(2);
    let before = sizes(&site);
    let operations =
        apply_with(&site, json!({"labels": null, "pinned_version": "1.35.6-gke.1250000"}))?;
    assert_eq!(
        operations,
        [
            "UPGRADE_NODES separate/pinned",
            "UPGRADE_NODES separate/scaled",
            "UPGRADE_NODES simple/default-pool"
        ]
    );
    for cluster in site.emulator.clusters() {
        assert!(cluster.list_at("nodePools").iter().all(|it| !it.has("config.labels.tier")));
    }
    assert_eq!(site.emulator.journal().nodes_recreated(), 3);
    assert_eq!(sizes(&site), before);
    Ok(())
}

#[test]
fn protection_still_refuses_a_destroy_and_a_replacement() -> Result<()> {
    let (_folder, site) = old_site(Engine::Tofu)?;
    for flag in ["-destroy", "-replace=google_container_cluster.inline"] {
        let error = site.workspace.run(&["plan", flag])?.failure()?;
        assert_says(&error, &["protects it", "with google_container_cluster.inline"]);
    }
    Ok(())
}
