//! Holds the impact that an analysis names against what the emulator's journal records.

use gkeform_emulator::OperationRecord;
use gkeform_gke::{Count, Doubt, Event, EventKind, Impact, PoolImpact, Reason};
use std::collections::BTreeSet;

const KINDS: [EventKind; 4] =
    [EventKind::Booted, EventKind::Recreated, EventKind::RecreatedLater, EventKind::Deleted];

/// Why an analysis may give a range or a "may". There is no other excuse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Excuse {
    /// Autopilot's nodes cannot be counted.
    AutopilotSize,
    /// Google does not say how large a new zone of an uneven pool is.
    NewZone,
    /// The configuration spells out a zero where GKE reported nothing, or the other way round.
    SpeltZero,
    /// Google says only that it might happen.
    GoogleSaysMight,
    /// The API does not show whether a pool follows the cluster's setting.
    PoolMayFollow,
}

/// One change, as the analyses of its resources name it and as the emulator made it.
pub struct Comparison<'a> {
    pub named: &'a [Impact],
    pub journal: &'a [OperationRecord],
    pub is_autopilot: bool,
    pub changes_zones: bool,
}

impl Comparison<'_> {
    /// Whether the emulator disturbed anything.
    pub fn has_impact(&self) -> bool {
        self.journal.iter().any(|it| it.restarts_control_plane || !it.pools.is_empty())
    }

    /// What the journal has and the analyses do not name.
    pub fn unnamed(&self) -> Vec<String> {
        let mut faults = Vec::new();
        if self.restarted() && self.restart_reasons().is_empty() {
            faults.push("the control plane restarted".into());
        }
        for pool in self.pools() {
            for kind in KINDS {
                let (named, nodes) = (self.nodes_named(pool, kind), self.nodes_seen(pool, kind));
                if named.most.is_some_and(|most| most < nodes) {
                    faults.push(format!("`{pool}`: {nodes} {kind:?}, and it names {named}"));
                }
            }
            let named = self.events(pool, EventKind::Recreated).len();
            let rounds = self.operations(pool, EventKind::Recreated).len();
            if named < rounds {
                faults.push(format!("`{pool}`: {rounds} rounds, and it names {named}"));
            }
        }
        faults
    }

    /// What the analyses are sure of and the journal does not have.
    pub fn overstated(&self) -> Vec<String> {
        let mut faults = Vec::new();
        if !self.restarted() && self.restart_reasons().iter().any(|it| it.is_certain()) {
            faults.push("the control plane did not restart".into());
        }
        for pool in self.pools() {
            for kind in KINDS {
                let (named, nodes) = (self.nodes_named(pool, kind), self.nodes_seen(pool, kind));
                // A count alone would let an unknown number of nodes pass for none.
                let certain = self.events(pool, kind).iter().filter(|it| it.is_certain).count();
                let operations = self.operations(pool, kind).len();
                let lacks_rounds = kind == EventKind::Recreated && operations < certain;
                let is_missing = self.is_autopilot && certain > 0 && operations == 0;
                if nodes < named.least || lacks_rounds || is_missing {
                    faults.push(format!(
                        "`{pool}`: {nodes} {kind:?} in {operations} rounds, and it names {named} in {certain}"
                    ));
                }
            }
        }
        faults
    }

    /// The excuse for each range and each "may". It is empty if the analyses are exact.
    pub fn excuses(&self) -> Result<BTreeSet<Excuse>, String> {
        let mut excuses = BTreeSet::new();
        let restarts = self.restart_reasons();
        if !restarts.iter().any(|reason| reason.is_certain()) {
            excuses.extend(restarts.into_iter().filter_map(excuse_for));
        }
        for pool in self.named.iter().flat_map(|impact| &impact.pools) {
            for event in pool.events.iter().filter(|event| !event.nodes.is_exact()) {
                let is_move = matches!(event.kind, EventKind::Booted | EventKind::Deleted);
                if !event.is_certain && !is_move {
                    excuses.extend(event.reasons.iter().filter_map(excuse_for));
                } else if self.is_autopilot {
                    excuses.insert(Excuse::AutopilotSize);
                } else if self.changes_zones && is_move && gains_a_zone_while_uneven(pool) {
                    excuses.insert(Excuse::NewZone);
                } else {
                    return Err(format!("`{}`: no excuse for {event:?}", pool.name));
                }
            }
        }
        Ok(excuses)
    }

    fn restarted(&self) -> bool {
        self.journal.iter().any(|operation| operation.restarts_control_plane)
    }

    fn restart_reasons(&self) -> Vec<&Reason> {
        self.named.iter().flat_map(|impact| &impact.control_plane).collect()
    }

    /// An analysis takes all of Autopilot's nodes for one pool with no name.
    fn as_named<'a>(&self, pool: &'a str) -> &'a str {
        if self.is_autopilot { "" } else { pool }
    }

    /// The pools that either side speaks of.
    fn pools(&self) -> BTreeSet<&str> {
        let named = self.named.iter().flat_map(|it| &it.pools).map(|pool| pool.name.as_str());
        let seen = self.journal.iter().flat_map(|it| &it.pools).map(|it| self.as_named(&it.pool));
        named.chain(seen).collect()
    }

    /// A pool that is replaced under its name has two entries.
    fn entries(&self, pool: &str) -> Vec<&PoolImpact> {
        self.named.iter().flat_map(|it| &it.pools).filter(|it| it.name == pool).collect()
    }

    fn events(&self, pool: &str, kind: EventKind) -> Vec<&Event> {
        self.entries(pool).into_iter().flat_map(|entry| entry.events_of(kind)).collect()
    }

    fn nodes_named(&self, pool: &str, kind: EventKind) -> Count {
        self.entries(pool).into_iter().map(|entry| entry.nodes(kind)).sum()
    }

    /// The nodes of each operation that did this to the pool.
    fn operations(&self, pool: &str, kind: EventKind) -> Vec<u64> {
        let mut counts = Vec::new();
        for operation in self.journal {
            let seen = operation.pools.iter().filter(|it| self.as_named(&it.pool) == pool);
            let nodes = seen.map(|it| match kind {
                EventKind::Booted => it.booted,
                EventKind::Recreated => it.recreated,
                EventKind::RecreatedLater => it.recreated_later,
                EventKind::Deleted => it.deleted,
            });
            counts.push(nodes.sum());
        }
        counts.retain(|nodes| *nodes > 0);
        counts
    }

    /// A node that is recreated twice counts once, as it does in an analysis.
    fn nodes_seen(&self, pool: &str, kind: EventKind) -> u64 {
        let counts = self.operations(pool, kind).into_iter();
        match kind {
            EventKind::Booted | EventKind::Deleted => counts.sum(),
            EventKind::Recreated | EventKind::RecreatedLater => counts.max().unwrap_or(0),
        }
    }
}

fn excuse_for(reason: &Reason) -> Option<Excuse> {
    Some(match reason.doubt? {
        // These configurations hold no unknown value, which is the other cause of this doubt.
        Doubt::Value => Excuse::SpeltZero,
        Doubt::Source => Excuse::GoogleSaysMight,
        Doubt::Reach => Excuse::PoolMayFollow,
    })
}

fn gains_a_zone_while_uneven(pool: &PoolImpact) -> bool {
    let is_uneven = pool.size.total().is_exact() && pool.size.per_zone().is_none();
    is_uneven && pool.events_of(EventKind::Booted).next().is_some()
}
