//! An old pool goes only when its successor is healthy and as large.

use super::*;
use crate::module::day_two;
use gkeform_testkit::wait_until;

const CREATE_FIRST: &str = "lifecycle { create_before_destroy = true }\n";

/// The two ways in which a create ends badly: with no error from its operation, and with one.
const BAD_ENDS: [FaultKind; 2] = [FaultKind::Unhealthy, FaultKind::StockOut];

/// A cluster whose only pool is a resource, which `naming` gives a name or a prefix.
fn resource(naming: &str, arguments: &str) -> String {
    with_web(arguments).replace("name = \"web\"", naming)
}

/// A pool that is created first, under a new name, whenever `spot` changes.
fn prefixed(spot: bool) -> String {
    let arguments = format!("node_count = 1\nnode_config {{ spot = {spot} }}\n{CREATE_FIRST}");
    resource("name_prefix = \"web-\"", &arguments)
}

impl Site {
    /// Applies `text` while every new pool ends as `fault` says. It must fail, and keep `old`.
    fn assert_keeps(&self, old: &str, text: &str, fault: FaultKind) -> Result<()> {
        self.fault(Fault::new(fault).matching("nodePools.create").times(100))?;
        let output = self.try_apply(text)?;
        assert_eq!(self.pool(old)["status"], "RUNNING", "{fault:?}: {:?}", self.operations());
        output.failure()?;
        self.control(Command::ClearFaults)
    }

    /// Applies `text`, which must leave one healthy pool and delete `old` only after creating it.
    fn assert_succeeds(&self, old: &str, text: &str) -> Result<()> {
        self.apply(text)?;
        let (names, operations) = (self.pool_names(), self.operations());
        let [new] = &names[..] else { panic!("the pools are {names:?}") };
        assert_eq!(self.pool(new)["status"], "RUNNING");
        let place = |line: String| operations.iter().position(|it| *it == line);
        let created = place(format!("nodePools.create {new}"));
        let deleted = place(format!("nodePools.delete {old}"));
        assert!(created.is_some() && created < deleted, "{operations:?}");
        Ok(())
    }

    /// Lets the autoscaler grow the only pool to 24 nodes and applies `text`, which must replace
    /// that pool. Gives the nodes of the successor.
    fn successor_of_24_nodes(&self, text: &str) -> Result<i64> {
        self.autoscale(&self.pool_names()[0], 24)?;
        self.apply(text)?;
        assert_eq!((self.nodes_deleted(), self.pool_names().len()), (24, 1), "{text}");
        Ok(self.nodes())
    }
}

#[test]
fn a_resource_whose_successor_is_unhealthy_stays() -> Result<()> {
    let named =
        |name| resource(&format!("name = \"{name}\""), &format!("node_count = 1\n{CREATE_FIRST}"));
    for fault in BAD_ENDS {
        let site = Site::with(&named("blue"))?;
        site.assert_keeps("blue", &named("green"), fault)?;
        // Trying again must not take the old pool for a leftover either.
        site.assert_keeps("blue", &named("green"), fault)?;
    }
    Ok(())
}

#[test]
fn a_resource_goes_once_a_later_successor_is_healthy() -> Result<()> {
    let site = Site::with(&prefixed(false))?;
    let old = site.pool_names().remove(0);
    site.assert_keeps(&old, &prefixed(true), FaultKind::Unhealthy)?;
    site.assert_succeeds(&old, &prefixed(true))
}

#[test]
fn a_resource_stays_when_its_successor_breaks_after_ctrl_c() -> Result<()> {
    for fault in BAD_ENDS {
        let site = Site::with(&prefixed(false))?;
        let old = site.pool_names().remove(0);
        site.fault(Fault::new(fault))?;
        site.interrupt_apply(&prefixed(true), Interruption::CtrlC)?;
        site.let_gke_finish()?;
        site.assert_keeps(&old, &prefixed(true), fault)?;
        site.assert_succeeds(&old, &prefixed(true))?;
    }
    Ok(())
}

#[test]
fn an_inline_pool_whose_successor_is_unhealthy_stays_until_that_is_replaced() -> Result<()> {
    let new = cluster(&blocks(&["new"]));
    for fault in BAD_ENDS {
        let site = Site::with(&cluster(&blocks(&["old"])))?;
        site.assert_keeps("old", &new, fault)?;
        site.assert_succeeds("old", &new)?;
    }
    Ok(())
}

#[test]
fn an_inline_pool_stays_when_its_successor_breaks_after_an_interruption() -> Result<()> {
    let new = cluster(&blocks(&["new"]));
    for (interruption, fault) in [
        (Interruption::CtrlC, FaultKind::StockOut),
        (Interruption::CtrlC, FaultKind::Unhealthy),
        (Interruption::ProviderKilled, FaultKind::Unhealthy),
        (Interruption::EngineKilled, FaultKind::StockOut),
    ] {
        let site = Site::with(&cluster(&blocks(&["old"])))?;
        site.fault(Fault::new(fault))?;
        site.interrupt_apply(&new, interruption)?;
        site.let_gke_finish()?;
        assert_ne!(site.pool("new")["status"], "RUNNING");
        site.assert_succeeds("old", &new)?;
    }
    Ok(())
}

#[test]
fn after_ctrl_c_an_inline_pool_stays_while_its_successor_is_still_starting() -> Result<()> {
    let site = Site::with(&cluster(&blocks(&["old"])))?;
    let new = cluster(&blocks(&["new"]));
    site.interrupt_apply(&new, Interruption::CtrlC)?;
    assert_eq!(site.pool("new")["status"], "PROVISIONING");

    let mut second = site.start_apply(&new)?;
    let early = site.calls();
    site.let_gke_finish()?;
    wait_until("the apply ends", || Ok(second.try_wait()?.is_some()))?;
    assert_eq!(early, NOTHING, "the new pool was not ready yet");
    assert!(second.wait()?.success());
    assert_eq!(site.operations(), ["nodePools.delete old"]);
    Ok(())
}

#[test]
fn a_new_cluster_that_is_degraded_is_an_error_and_stays_in_state() -> Result<()> {
    let site = Site::new()?;
    site.fault(Fault::new(FaultKind::Unhealthy))?;
    let output = site.try_apply(&cluster("initial_node_count = 1"))?;
    assert_eq!(site.cluster()["status"], "DEGRADED");
    assert_says(&output.failure()?, &["DEGRADED"]);
    assert_eq!(site.workspace.resource(CLUSTER)?["id"], CLUSTER_ID);
    Ok(())
}

#[test]
fn a_replacement_that_keeps_its_name_says_that_the_old_pool_goes_first() -> Result<()> {
    let config =
        |spot| cluster(&block("web", &format!("node_count = 1\nnode_config {{ spot = {spot} }}")));
    let site = Site::with(&config(false))?;
    let warnings = site.warnings(&config(true))?;
    site.apply(&config(true))?;
    assert_eq!(site.operations(), ["nodePools.delete web", "nodePools.create web"]);
    assert_says(&warnings, &["Node pool `web` will be replaced", "first"]);
    Ok(())
}

#[test]
fn a_successor_in_the_module_has_the_old_pools_nodes() -> Result<()> {
    let config = |pods| {
        let pool = format!("autoscaling = {{ min = 1, max = 30 }}, max_pods_per_node = {pods}");
        day_two::call(day_two::MODULE, &format!("node_pools = {{ web = {{ {pool} }} }}"))
    };
    assert_eq!(Site::with(&config(64))?.successor_of_24_nodes(&config(32))?, 24);
    Ok(())
}

#[test]
fn a_resources_successor_has_the_old_pools_nodes_however_it_is_named() -> Result<()> {
    let (web, other, prefix) = ("name = \"web\"", "name = \"other\"", "name_prefix = \"web-\"");
    for (old, new, lifecycle) in [
        (web, web, ""),
        (web, other, ""),
        (web, other, CREATE_FIRST),
        (prefix, prefix, ""),
        (prefix, prefix, CREATE_FIRST),
    ] {
        let config = |naming, pods| {
            let size = format!("initial_node_count = 1\n{}", autoscaling(1, 10));
            resource(naming, &format!("{size}max_pods_per_node = {pods}\n{lifecycle}"))
        };
        let nodes = Site::with(&config(old, 64))?.successor_of_24_nodes(&config(new, 32))?;
        assert_eq!(nodes, 24, "from {old} to {new} {lifecycle}");
    }
    Ok(())
}

#[test]
fn an_inline_successor_has_the_old_pools_nodes_whether_replaced_or_renamed() -> Result<()> {
    let config = |name, pods| {
        let size = format!("node_count = 1\n{}", autoscaling(1, 10));
        cluster(&block(name, &format!("{size}max_pods_per_node = {pods}")))
    };
    for new in [config("web", 32), config("other", 64)] {
        assert_eq!(Site::with(&config("web", 64))?.successor_of_24_nodes(&new)?, 24, "{new}");
    }
    Ok(())
}

#[test]
fn a_successor_keeps_to_its_own_limits_or_its_fixed_count() -> Result<()> {
    let config = |name: &str, size: &str| {
        resource(&format!("name = \"{name}\""), &format!("{size}\n{CREATE_FIRST}"))
    };
    for (size, nodes) in
        [(autoscaling(1, 5), 15), (total_autoscaling(1, 12), 12), ("node_count = 2".into(), 6)]
    {
        let site = Site::with(&config("blue", &autoscaling(1, 10)))?;
        assert_eq!(site.successor_of_24_nodes(&config("green", &size))?, nodes, "{size}");
    }
    Ok(())
}
