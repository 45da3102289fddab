//! A protected cluster keeps its pools, and going back to the official provider keeps the cluster.

use super::*;

fn protected() -> String {
    protected_cluster(NO_DEFAULT_POOL) + &pool("web", "node_count = 1")
}

impl Site {
    /// Fails unless an apply of `text` asks nothing of GKE, because its plan is refused.
    fn assert_protects(&self, text: &str) -> Result<()> {
        self.control(Command::ClearJournal)?;
        self.try_apply(text)?;
        assert_eq!(self.operations(), NOTHING);
        assert_says(&self.refusal(text)?, &["protects it", "untaint"]);
        Ok(())
    }
}

#[test]
fn a_tainted_cluster_that_is_protected_fails_the_plan_and_keeps_its_pools() -> Result<()> {
    for engine in Engine::BOTH {
        let site = Site::on(engine, Provider::Ours)?;
        site.set_up(&protected())?;
        site.workspace.run(&["taint", CLUSTER])?.success()?;
        site.assert_protects(&protected())?;
        site.workspace.run(&["untaint", CLUSTER])?.success()?;
        site.workspace.assert_empty_plan()?;
    }
    Ok(())
}

#[test]
fn a_tainted_cluster_is_protected_when_the_same_plan_renames_it() -> Result<()> {
    let site = Site::with(&protected())?;
    site.workspace.run(&["taint", CLUSTER])?.success()?;
    site.assert_protects(&protected().replace("\"prod\"", "\"next\""))
}

#[test]
fn a_cluster_that_gke_has_repaired_after_a_failed_create_is_protected_again() -> Result<()> {
    let site = Site::new()?;
    let config = protected_cluster("initial_node_count = 1\ndeletion_protection = true");
    site.fault(Fault::new(FaultKind::StockOut))?;
    site.failed_apply(&config)?;
    for target in ["prod", "prod/default-pool"] {
        site.edit(target, json!({"status": "RUNNING", "statusMessage": null, "conditions": null}))?;
    }
    site.assert_protects(&config)
}

#[test]
fn a_cluster_whose_default_pool_was_removed_goes_back_with_no_edit() -> Result<()> {
    let config = cluster(&format!("{NO_DEFAULT_POOL}initial_node_count = 1"));
    let mut site = Site::with(&(config + &pool("web", "node_count = 1")))?;
    site.hand_over(Provider::Official)?;
    assert_eq!(site.cluster()["initialNodeCount"], 1);
    Ok(())
}

#[test]
fn a_written_initial_count_boots_nodes_of_the_clusters_node_config() -> Result<()> {
    let site = Site::new()?;
    let account = "nodes@test-project.iam.gserviceaccount.com";
    let nodes = nested("node_config", &format!("service_account = \"{account}\""));
    let config = cluster(&format!("{NO_DEFAULT_POOL}initial_node_count = 1\n{nodes}"));
    let warnings = site.warnings(&config)?;

    // The default pool can be seen only while the cluster is being created.
    let mut apply = site.start_apply(&config)?;
    let default_pool = site.pool("default-pool");
    site.let_gke_finish()?;
    assert!(apply.wait()?.success());
    assert_eq!(site.emulator.journal().nodes_booted(), 3);
    assert_eq!(default_pool["config"]["serviceAccount"], account);
    assert_eq!(site.pool_names(), NOTHING);
    assert_says(&warnings, &["initial_node_count", "no node"]);
    site.workspace.assert_empty_plan()
}
