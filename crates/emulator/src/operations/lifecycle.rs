//! Starting, ending and cancelling operations, and what they lock meanwhile.

use super::{proposal::Proposal, record::describe};
use crate::{
    clock, ids,
    journal::CANCELLED,
    operation_error::OperationError,
    reply::{Failure, RequestLabel, Result},
    state::{Operation, OperationKind, StoreKey, World},
};
use gkeform_model::{ApiError, ClusterName, Code};
use serde_json::json;
use std::time::Duration;

const MAX_RUNNING_PER_CLUSTER: usize = 100;
const TIME_TO_FAIL: Duration = Duration::from_secs(60);
const TIME_TO_ABORT: Duration = Duration::from_secs(30);

impl World {
    /// One cluster-level operation, or one per pool, runs at a time.
    pub fn check_lock(
        &self,
        cluster: &ClusterName,
        pool: Option<&str>,
        kind: OperationKind,
    ) -> Result<()> {
        let clashes = |other: &&Operation| {
            let same_target = match (pool, other.record.pool.as_deref()) {
                (Some(pool), Some(other_pool)) => pool == other_pool,
                // An operation on the cluster locks all its pools.
                _ => true,
            };
            same_target && !kind.overlaps(other.kind)
        };
        if let Some(other) = self.operations.running_on(cluster).find(clashes) {
            let text = format!("Cluster is running incompatible operation {}.", other.record.name);
            let info = json!({"reason": "CLUSTER_ALREADY_HAS_OPERATION", "domain": "container.googleapis.com"});
            return Err(Failure::precondition(text).with_info(info));
        }
        if self.operations.running_on(cluster).count() >= MAX_RUNNING_PER_CLUSTER {
            let text = format!(
                "Too many operations: cluster \"{}\" hits the concurrent operations quota \
                 {MAX_RUNNING_PER_CLUSTER}, please try again later.",
                cluster.cluster
            );
            return Err(Failure::new(Code::ResourceExhausted, text));
        }
        Ok(())
    }

    /// A cluster that is being made or deleted, or whose creation failed, takes no changes.
    pub fn require_changeable(&self, name: &ClusterName) -> Result<()> {
        let cluster = self.cluster(name)?;
        let whole = |operation: &&Operation| operation.record.pool.is_none();
        if let Some(operation) = self.operations.running_on(name).find(whole)
            && operation.kind.creates_or_deletes()
        {
            self.check_lock(name, None, operation.kind)?;
        }
        if cluster.body["status"] == "ERROR" {
            let text =
                "Cluster is in status ERROR and cannot be updated. Delete it and create it again.";
            return Err(Failure::precondition(text));
        }
        Ok(())
    }

    /// Starts an operation whose lock has been checked, for a request or on GKE's own account.
    pub fn start_operation(
        &mut self,
        proposal: Proposal,
        request: Option<&RequestLabel>,
    ) -> &Operation {
        let mut record = describe(&proposal, &self.clusters[&proposal.cluster], self.now);
        record.name = format!("operation-{:013}-{}", self.now.as_millisecond(), ids::uuid());
        record.method = request.map(|request| request.method.into());
        let needs_machines = record.nodes_booted() + record.nodes_recreated() > 0;
        let failure = match (proposal.failure, request) {
            (Some(failure), _) => Some(OperationError::from(failure)),
            (None, Some(request)) => self.faults.strike_operation(request, needs_machines),
            (None, None) => None,
        };
        if failure.is_some() && !proposal.fails_halfway {
            record.modelled_seconds = record.modelled_seconds.min(TIME_TO_FAIL.as_secs());
            record.pools.clear();
            record.restarts_control_plane = false;
        }
        let unhealthy = proposal.kind.creates()
            && failure.is_none()
            && request.is_some_and(|request| self.faults.strike_health(request));
        if unhealthy {
            record.pools.clear();
        }
        let lost = request.is_some_and(|request| self.faults.strike_record(request));
        let leaves_a_result = proposal.kind.creates() || !proposal.kind.creates_or_deletes();
        let overridden = request
            .filter(|_| leaves_a_result && failure.is_none())
            .and_then(|request| self.faults.strike_result(request, proposal.pool.as_deref()));
        let modelled = Duration::from_secs(record.modelled_seconds);
        let length = proposal.lasting.unwrap_or_else(|| self.clock.length_of(modelled));
        record.end = clock::after(self.now, length);

        if let Some(forgotten) = self.operations.make_room() {
            self.mark_unsaved(StoreKey::Operation(forgotten));
        }
        let serial = self.operations.next_serial();
        let operation = Operation {
            kind: proposal.kind,
            record,
            effect: Some(proposal.effect),
            failure,
            unhealthy,
            fails_halfway: proposal.fails_halfway,
            lost,
            overridden,
        };
        self.operations.insert(serial, operation);
        self.mark_unsaved(StoreKey::Operation(serial));
        &self.operations[serial]
    }

    /// Changes an operation, keeping the indexes in step.
    fn amend(&mut self, serial: u64, change: impl FnOnce(&mut Self, &mut Operation)) {
        if let Some(mut operation) = self.operations.remove(serial) {
            change(self, &mut operation);
            self.operations.insert(serial, operation);
            self.mark_unsaved(StoreKey::Operation(serial));
        }
    }

    pub fn finish_next_operation(&mut self) {
        if let Some(serial) = self.operations.next_to_end() {
            self.finish(serial);
        }
    }

    fn finish(&mut self, serial: u64) {
        self.amend(serial, |world, operation| {
            operation.record.done = true;
            let effect = operation.effect.take().unwrap_or_default();
            world.apply_outcome(operation, effect);
            if let Some(patches) = operation.overridden.take()
                && operation.failure.is_none()
                && let Err(failure) = world.apply_override(&operation.record.cluster, patches)
            {
                let text = format!("The fault's patch cannot be applied: {}", failure.message);
                operation.failure = Some(ApiError::new(failure.code, text).into());
            }
            operation.record.error = operation.failure.as_ref().map(|error| error.message.clone());
        });
    }

    /// Ends a running operation now, as if its time had come.
    pub fn end_operation_now(&mut self, name: &str) {
        let Some(serial) = self.operations.serial_of(name) else { return };
        self.amend(serial, |world, operation| operation.record.end = world.now);
        self.finish(serial);
    }

    /// Stops a node upgrade. The nodes that it has reached count as recreated.
    pub fn cancel_operation(&mut self, name: &str) -> Result<()> {
        let Some(serial) = self.operations.serial_of(name) else { return Ok(()) };
        let operation = &self.operations[serial];
        if operation.record.done {
            return Err(Failure::precondition(format!("Operation {name} is already done.")));
        }
        if operation.kind != OperationKind::UpgradeNodes {
            return Err(Failure::invalid("Only node upgrade operations can be cancelled."));
        }
        if operation.was_cancelled() {
            return Ok(());
        }
        self.amend(serial, |world, operation| {
            let share = operation.share_done(world.now);
            for pool in &mut operation.record.pools {
                pool.booted = 0;
                pool.deleted = 0;
                pool.recreated = (pool.recreated as f64 * share) as u64;
            }
            let aborted = clock::after(world.now, world.clock.length_of(TIME_TO_ABORT));
            operation.record.end = operation.record.end.min(aborted);
            operation.failure = Some(ApiError::new(Code::Cancelled, CANCELLED).into());
        });
        Ok(())
    }
}
