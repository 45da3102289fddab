//! Whatever GKE has created is in state, and applying again finishes the job.

use super::*;
use gkeform_emulator::{FaultKind, Speed};

/// A create that needs two more steps after its own operation.
fn with_follow_ups(more: &str) -> String {
    let addon = "addons_config {\ngce_persistent_disk_csi_driver_config { enabled = false }\n}";
    protected_cluster(&format!("{NO_DEFAULT_POOL}{addon}\n{more}"))
}

impl Site {
    fn assert_finishes_without_a_rebuild(&self, text: &str) -> Result<()> {
        assert_eq!(self.apply(text)?.changes(), [format!("update {CLUSTER}")]);
        assert_eq!(self.calls().len(), 2, "{:?}", self.calls());
        assert!(!self.cluster().is_true("addonsConfig.gcePersistentDiskCsiDriverConfig.enabled"));
        assert_eq!(self.pool_names(), [""; 0]);
        assert_eq!(self.workspace.resource(CLUSTER)?["endpoint"], self.cluster()["endpoint"]);
        Ok(())
    }
}

#[test]
fn after_ctrl_c_the_next_apply_makes_the_remaining_steps() -> Result<()> {
    for engine in Engine::BOTH {
        let site = Site::on(engine, Provider::Ours)?;
        site.interrupt_apply(&with_follow_ups(""), Interruption::CtrlC)?;
        // A plan does not wait for the create.
        assert_eq!(site.workspace.plan()?.changes(), [format!("update {CLUSTER}")]);
        site.let_gke_finish()?;
        site.assert_finishes_without_a_rebuild(&with_follow_ups(""))?;
    }
    Ok(())
}

#[test]
fn after_a_timeout_the_error_prints_the_untaint_step() -> Result<()> {
    let site = Site::new()?;
    site.control(Command::Speed(Speed::Stepped))?;
    let error = site.failed_apply(&with_follow_ups("timeouts { create = \"3s\" }"))?;
    assert_says(
        &error,
        &[
            "waiting for CREATE_CLUSTER operation-",
            "terraform untaint ADDRESS",
            &format!("with {CLUSTER}"),
        ],
    );
    site.let_gke_finish()?;
    // Left tainted, it is still not rebuilt behind its protection.
    assert_says(&site.failed_apply(&with_follow_ups(""))?, &["protects it", "untaint"]);
    site.workspace.run(&["untaint", CLUSTER])?.success()?;
    site.assert_finishes_without_a_rebuild(&with_follow_ups(""))
}

#[test]
fn after_a_kill_the_error_prints_the_import_step() -> Result<()> {
    let site = Site::new()?;
    site.interrupt_apply(&with_follow_ups(""), Interruption::EngineKilled)?;
    site.let_gke_finish()?;
    let error = site.failed_apply(&with_follow_ups(""))?;
    assert_says(
        &error,
        &["Cluster `prod` already exists", &format!("terraform import ADDRESS {CLUSTER_ID}")],
    );
    site.workspace.import(CLUSTER, CLUSTER_ID)?;
    site.assert_finishes_without_a_rebuild(&with_follow_ups(""))
}

#[test]
fn a_pool_whose_generated_name_was_lost_is_pointed_out() -> Result<()> {
    let site = Site::new()?;
    let config = with_web("node_count = 1").replace("name = \"web\"", "name_prefix = \"web-\"");
    site.apply(&config)?;
    site.workspace.run(&["state", "rm", "google_container_node_pool.web"])?.success()?;
    let step = format!("terraform import ADDRESS {CLUSTER_ID}/nodePools/{}", site.pool_names()[0]);
    assert_says(&site.plan(&config)?.output.text(), &["has this prefix and these settings", &step]);
    Ok(())
}

#[test]
fn a_lost_reply_and_failed_follow_ups_neither_create_twice_nor_taint() -> Result<()> {
    let site = Site::new()?;
    site.fault(Fault::new(FaultKind::LostResponse).matching("clusters.create"))?;
    site.fault(Fault::new(FaultKind::Unavailable).matching("nodePools.delete").times(2))?;
    site.fault(Fault::new(FaultKind::OperationFails).matching("nodePools.delete"))?;
    site.apply(&with_follow_ups(""))?;
    assert_eq!(
        site.calls(),
        ["clusters.create", "clusters.update", "nodePools.delete", "nodePools.delete"]
    );
    Ok(())
}

#[test]
fn an_empty_default_pool_that_cannot_be_deleted_is_only_a_warning() -> Result<()> {
    let site = Site::new()?;
    site.fault(Fault::new(FaultKind::Unavailable).matching("nodePools.delete").times(1000))?;
    site.workspace
        .configure(&cluster(&format!("{NO_DEFAULT_POOL}timeouts {{ create = \"5s\" }}")))?;
    let output = site.workspace.run(&["apply", "-auto-approve"])?.success()?;
    assert_says(&output.text(), &["The default pool is still there"]);
    site.control(Command::ClearFaults)?;
    site.apply(&cluster(NO_DEFAULT_POOL))?;
    assert_eq!(site.calls(), ["nodePools.delete"]);
    Ok(())
}

#[test]
fn a_create_that_fails_stays_in_state_and_can_be_destroyed_or_tried_again() -> Result<()> {
    let site = Site::new()?;
    let config = protected_cluster("initial_node_count = 1");
    for retry in [false, true] {
        site.fault(Fault::new(FaultKind::StockOut))?;
        assert_says(&site.failed_apply(&config)?, &["does not have enough resources"]);
        assert_eq!(site.cluster()["status"], "ERROR");
        if retry {
            assert_eq!(site.apply(&config)?.changes(), [format!("replace {CLUSTER}")]);
        } else {
            site.workspace.destroy()?;
        }
        assert_eq!(site.cluster().str_at("status"), if retry { "RUNNING" } else { "" });
    }
    Ok(())
}

#[test]
fn only_a_definite_not_found_removes_a_cluster_from_state() -> Result<()> {
    let site = Site::new()?;
    let config = with_web("");
    site.apply(&config)?;
    site.fault(Fault::new(FaultKind::ApiDisabled).times(1000))?;
    site.failure(&config, &["apply", "-refresh-only", "-auto-approve"])?;
    assert_eq!(site.workspace.resources()?.len(), 2);
    site.control(Command::ClearFaults)?;
    site.emulator.call("DELETE", &format!("/v1/{CLUSTER_ID}"), Value::Null);
    assert_eq!(
        site.workspace.plan()?.changes(),
        [format!("create {CLUSTER}"), "create google_container_node_pool.web".into()]
    );
    Ok(())
}
