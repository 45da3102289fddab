//! The queue of times at which GKE looks whether a cluster is due an upgrade.

use crate::clock;
use gkeform_model::ClusterName;
use jiff::Timestamp;
use std::collections::{BTreeSet, HashSet};

/// When each cluster is next looked at.
#[derive(Default)]
pub struct UpgradeChecks {
    queue: BTreeSet<(Timestamp, ClusterName)>,
    queued: HashSet<ClusterName>,
}

impl UpgradeChecks {
    pub fn add(&mut self, at: Timestamp, name: ClusterName) {
        if self.queued.insert(name.clone()) {
            self.queue.insert((at, name));
        }
    }

    /// A new cluster is left alone for a day.
    pub fn add_new(&mut self, now: Timestamp, name: ClusterName) {
        self.add(clock::after(now, clock::DAY), name);
    }

    pub fn next(&self) -> Option<Timestamp> {
        self.queue.first().map(|(at, _)| *at)
    }

    pub fn pop(&mut self) -> Option<ClusterName> {
        let (_, name) = self.queue.pop_first()?;
        self.queued.take(&name)
    }
}
