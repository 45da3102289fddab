//! The pool methods other than create, update and delete.

use super::call::Call;
use crate::{
    edit::JsonEdit,
    operations::Proposal,
    reply::{Failure, Result},
    state::{Operation, OperationKind, PoolChange, World},
};
use gkeform_model::{ClusterName, json::JsonPath};
use serde_json::{Map, Value};

impl World {
    fn replace_in_pool(
        &self,
        name: &ClusterName,
        pool: &str,
        kind: OperationKind,
        path: &str,
        value: Value,
    ) -> Result<Proposal> {
        self.change_pool(name, pool, kind, |pool| {
            pool.put(path, value);
            Ok(())
        })
    }

    /// GKE also writes the new size over `initialNodeCount`.
    pub(super) fn set_size(&self, call: &Call) -> Result<Proposal> {
        let size = u64::try_from(call.body.int_at("nodeCount").unwrap_or(0))
            .map_err(|_| Failure::invalid("Node_count must not be negative."))?;
        let kind = OperationKind::SetNodePoolSize;
        let mut proposal =
            self.replace_in_pool(&call.name, call.item, kind, "initialNodeCount", size.into())?;
        let zones = self.cluster(&call.name)?.pool(call.item)?.sizes.keys();
        proposal.effect.pools[0].sizes = Some(zones.map(|zone| (zone.clone(), size)).collect());
        Ok(proposal)
    }

    pub(super) fn set_management(&self, call: &Call) -> Result<Proposal> {
        let mut management = call.body["management"].clone();
        management.fill("", Map::new());
        self.replace_in_pool(
            &call.name,
            call.item,
            OperationKind::SetNodePoolManagement,
            "management",
            management,
        )
    }

    pub(super) fn set_autoscaling(
        &self,
        name: &ClusterName,
        pool: &str,
        autoscaling: &Value,
    ) -> Result<Proposal> {
        self.replace_in_pool(
            name,
            pool,
            OperationKind::UpdateCluster,
            "autoscaling",
            autoscaling.clone(),
        )
    }

    fn last_upgrade(&self, name: &ClusterName, pool: &str) -> Option<&Operation> {
        self.operations.since(0).rfind(|operation| {
            let record = &operation.record;
            operation.kind == OperationKind::UpgradeNodes
                && record.cluster == *name
                && record.pool.as_deref() == Some(pool)
        })
    }

    /// Recreates the nodes that a cancelled upgrade had reached. After any other it does nothing.
    pub(super) fn roll_back(&self, name: &ClusterName, pool: &str) -> Result<Proposal> {
        self.cluster(name)?.pool(pool)?;
        let cancelled = self.last_upgrade(name, pool).filter(|upgrade| upgrade.was_cancelled());
        let recreated = cancelled.map_or(0, |upgrade| upgrade.record.nodes_recreated());
        let change = PoolChange { pool: pool.into(), recreated, ..PoolChange::default() };
        Ok(Proposal::new(OperationKind::UpgradeNodes, name, change.into()).on_pool(pool))
    }

    /// Cuts the soak of a blue-green upgrade short.
    pub(super) fn complete_pool_upgrade(&mut self, name: &ClusterName, pool: &str) -> Result<()> {
        let blue_green =
            self.cluster(name)?.pool(pool)?.body.at("upgradeSettings.strategy") == "BLUE_GREEN";
        let running =
            self.last_upgrade(name, pool).filter(|upgrade| blue_green && !upgrade.record.done);
        let none = || Failure::precondition("The node pool has no blue-green upgrade in progress.");
        let upgrade = running.ok_or_else(none)?.record.name.clone();
        self.end_operation_now(&upgrade);
        Ok(())
    }
}
