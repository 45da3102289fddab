//! GKE's operations: what they lock, how long they take and how they end.

mod disruptions;
mod effect;
mod kind;
mod view;

pub use disruptions::{Disruptions, recreates_pool};
pub use effect::{Effect, PoolChange};
pub use kind::Kind;

use crate::{
    clock,
    control::{OperationRecord, Subject},
    ids,
    reply::{Failure, Result},
    world::{Record, World},
};
use gkeform_model::{ApiError, ClusterName, Code};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    time::Duration,
};

const MAX_RUNNING_PER_CLUSTER: usize = 100;
/// Beyond this many, the oldest finished operation is forgotten.
const MAX_KEPT: usize = 100_000;
const TIME_TO_FAIL: Duration = Duration::from_secs(60);
const TIME_TO_ABORT: Duration = Duration::from_secs(30);

/// An accepted change, ready to become an operation.
pub struct Proposal {
    pub kind: Kind,
    pub cluster: ClusterName,
    /// The pool that it locks. Without one it locks the cluster.
    pub pool: Option<String>,
    pub effect: Effect,
    /// GKE accepts the request and then fails it with this.
    pub failure: Option<ApiError>,
    /// A length that holds at any speed.
    pub lasting: Option<Duration>,
}

impl Proposal {
    pub fn new(kind: Kind, cluster: &ClusterName, effect: Effect) -> Self {
        Self { kind, cluster: cluster.clone(), pool: None, effect, failure: None, lasting: None }
    }

    pub fn on_pool(self, pool: &str) -> Self {
        Self { pool: Some(pool.into()), ..self }
    }

    pub fn failing(self, failure: Option<ApiError>) -> Self {
        Self { failure, ..self }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct OperationError {
    /// The gRPC number.
    pub code: i64,
    /// GKE's older code, such as `GCE_STOCKOUT`.
    pub condition: Option<String>,
    pub message: String,
}

impl From<ApiError> for OperationError {
    fn from(error: ApiError) -> Self {
        Self { code: error.code as i64, condition: None, message: error.message }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Operation {
    pub kind: Kind,
    pub record: OperationRecord,
    /// Taken when the operation ends.
    effect: Option<Effect>,
    /// The error in which it ends, known from the start but shown only then.
    fate: Option<OperationError>,
    /// It ends with no error, and what it creates is unhealthy all the same.
    #[serde(default)]
    unhealthy: bool,
}

impl Operation {
    pub fn is_doomed(&self) -> bool {
        self.fate.is_some()
    }

    pub fn was_cancelled(&self) -> bool {
        self.fate.as_ref().is_some_and(|error| error.code == Code::Cancelled as i64)
    }
}

/// All operations, by a serial number that gives their order.
#[derive(Default)]
pub struct Operations {
    all: BTreeMap<u64, Operation>,
    serials: HashMap<String, u64>,
    by_end: BTreeSet<(Timestamp, u64)>,
    running: BTreeSet<(ClusterName, u64)>,
}

impl Operations {
    pub fn insert(&mut self, serial: u64, operation: Operation) {
        let record = &operation.record;
        self.serials.insert(record.name.clone(), serial);
        if !record.done {
            self.by_end.insert((record.end, serial));
            self.running.insert((record.cluster.clone(), serial));
        }
        self.all.insert(serial, operation);
    }

    fn remove(&mut self, serial: u64) -> Option<Operation> {
        let operation = self.all.remove(&serial)?;
        self.serials.remove(&operation.record.name);
        self.by_end.remove(&(operation.record.end, serial));
        self.running.remove(&(operation.record.cluster.clone(), serial));
        Some(operation)
    }

    pub fn get(&self, serial: u64) -> Option<&Operation> {
        self.all.get(&serial)
    }

    pub fn named(&self, name: &str) -> Option<&Operation> {
        self.get(*self.serials.get(name)?)
    }

    pub fn since(&self, serial: u64) -> impl DoubleEndedIterator<Item = &Operation> {
        self.all.range(serial..).map(|(_, operation)| operation)
    }

    pub fn running_on(&self, cluster: &ClusterName) -> impl Iterator<Item = &Operation> {
        let range = (cluster.clone(), 0)..=(cluster.clone(), u64::MAX);
        self.running.range(range).filter_map(|(_, serial)| self.get(*serial))
    }

    pub fn next_serial(&self) -> u64 {
        self.all.last_key_value().map_or(0, |(serial, _)| serial + 1)
    }

    pub fn next_end(&self) -> Option<Timestamp> {
        self.by_end.first().map(|(end, _)| *end)
    }
}

impl World {
    /// One cluster-level operation, or one per pool, runs at a time.
    pub fn check_lock(&self, cluster: &ClusterName, pool: Option<&str>, kind: Kind) -> Result<()> {
        let clashes = |other: &&Operation| {
            let same_target = pool.zip(other.record.pool.as_deref()).is_none_or(|(a, b)| a == b);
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

    /// Starts an operation whose lock has been checked, for a request or on GKE's own account.
    pub fn start_operation(&mut self, proposal: Proposal, request: Option<&Subject>) -> &Operation {
        let mut record = self.describe(&proposal);
        record.name = format!("operation-{:013}-{}", self.now.as_millisecond(), ids::uuid());
        record.method = request.map(|request| request.method.into());
        let needs_machines = record.nodes_booted() + record.nodes_recreated() > 0;
        let fate = proposal.failure.map(OperationError::from);
        let fate = fate.or_else(|| self.faults.strike_operation(request?, needs_machines));
        if fate.is_some() {
            record.modelled_seconds = record.modelled_seconds.min(TIME_TO_FAIL.as_secs());
            record.pools.clear();
            record.restarts_control_plane = false;
        }
        let creates = matches!(proposal.kind, Kind::CreateCluster | Kind::CreateNodePool);
        let unhealthy = creates
            && fate.is_none()
            && request.is_some_and(|request| self.faults.strike_health(request));
        if unhealthy {
            record.pools.clear();
        }
        let modelled = Duration::from_secs(record.modelled_seconds);
        let length = proposal.lasting.unwrap_or_else(|| self.clock.length_of(modelled));
        record.end = clock::after(self.now, length);

        self.forget_oldest();
        let serial = self.operations.next_serial();
        let operation = Operation {
            kind: proposal.kind,
            record,
            effect: Some(proposal.effect),
            fate,
            unhealthy,
        };
        self.operations.insert(serial, operation);
        self.touch(Record::Operation(serial));
        &self.operations.all[&serial]
    }

    fn forget_oldest(&mut self) {
        if self.operations.all.len() >= MAX_KEPT
            && let Some((&serial, _)) = self.operations.all.iter().find(|(_, old)| old.record.done)
        {
            self.operations.remove(serial);
            self.touch(Record::Operation(serial));
        }
    }

    /// Changes an operation, keeping the indexes in step.
    fn amend(&mut self, serial: u64, change: impl FnOnce(&mut Self, &mut Operation)) {
        if let Some(mut operation) = self.operations.remove(serial) {
            change(self, &mut operation);
            self.operations.insert(serial, operation);
            self.touch(Record::Operation(serial));
        }
    }

    pub fn finish_next_operation(&mut self) {
        let Some(&(_, serial)) = self.operations.by_end.first() else { return };
        self.amend(serial, |world, operation| {
            operation.record.done = true;
            operation.record.error = operation.fate.as_ref().map(|error| error.message.clone());
            let effect = operation.effect.take().unwrap_or_default();
            world.conclude(operation, effect);
        });
    }

    /// Ends a running operation now, as if its time had come.
    pub fn hasten_operation(&mut self, name: &str) {
        let Some(&serial) = self.operations.serials.get(name) else { return };
        self.amend(serial, |world, operation| operation.record.end = world.now);
    }

    /// Stops a node upgrade. The nodes that it has reached count as recreated.
    pub fn cancel_operation(&mut self, name: &str) -> Result<()> {
        let Some(&serial) = self.operations.serials.get(name) else { return Ok(()) };
        let operation = &self.operations.all[&serial];
        if operation.record.done {
            return Err(Failure::precondition(format!("Operation {name} is already done.")));
        }
        if operation.kind != Kind::UpgradeNodes {
            return Err(Failure::invalid("Only node upgrade operations can be cancelled."));
        }
        if operation.was_cancelled() {
            return Ok(());
        }
        self.amend(serial, |world, operation| {
            let share = operation.share_done(world.now);
            for pool in &mut operation.record.pools {
                (pool.booted, pool.deleted) = (0, 0);
                pool.recreated = (pool.recreated as f64 * share) as u64;
            }
            let aborted = clock::after(world.now, world.clock.length_of(TIME_TO_ABORT));
            operation.record.end = operation.record.end.min(aborted);
            operation.fate = Some(ApiError::new(Code::Cancelled, "Operation was aborted.").into());
        });
        Ok(())
    }
}
