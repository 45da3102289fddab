//! What a plan has told its user, read from the engine's actions and the text of the warnings.

use crate::engine::{Action, CLUSTER, Run, address_of, is_deposed};
use std::collections::BTreeMap;

#[derive(Debug, Default)]
pub struct Notice {
    /// The engine shows the cluster as replaced or destroyed.
    pub cluster_goes: bool,
    /// The user has asked for these deletions, by a step that a message printed.
    pub is_by_hand: bool,
    pub pools: BTreeMap<String, PoolNotice>,
    /// Recreations of nodes by a change to the cluster: at once, and in a maintenance window.
    pub recreation: Option<Sweep>,
    pub later_recreation: Option<Sweep>,
    /// The nodes that go when the cluster's zones change.
    pub move_of_zones: Option<Sweep>,
}

#[derive(Clone, Debug, Default)]
pub struct PoolNotice {
    /// The pool is shown as replaced, or as one that may be.
    pub is_replaced: bool,
    /// The pool is shown as deleted.
    pub is_deleted: bool,
    /// The nodes that go with it, if a warning has a number.
    pub lost: Option<u64>,
    /// Unknown values decide what becomes of this many nodes.
    pub at_risk: Option<u64>,
    /// The nodes that go while the pool stays.
    pub drained: u64,
    /// The nodes that are recreated, and how often.
    pub recreated: u64,
    pub rounds: u64,
}

/// A change to the cluster that reaches several pools.
#[derive(Debug)]
pub struct Sweep {
    pub nodes: u64,
    pub pools: Vec<String>,
}

impl Notice {
    /// `plan` is a run that has not been applied yet.
    pub fn of(plan: &Run) -> Self {
        let mut notice = Self::default();
        for (key, (action, _)) in &plan.changes {
            if !matches!(action, Action::Replace | Action::Delete) {
                continue;
            }
            if address_of(key) == CLUSTER {
                notice.cluster_goes = true;
                continue;
            }
            let pool = notice.pool(plan.refreshed[key].state.get("name").as_str().unwrap());
            // A deposed object is what is left of a replacement.
            pool.is_replaced |= *action == Action::Replace || is_deposed(key);
            pool.is_deleted |= *action == Action::Delete;
        }
        for (_, warning) in &plan.diagnostics {
            let (summary, detail) = (&warning.summary, &warning.detail);
            if let Some(rest) = summary.strip_prefix("Node pool `") {
                let (name, what) = rest.split_once('`').unwrap();
                notice.pool(name).read(what, detail);
            } else if summary.starts_with("Cluster `") {
                notice.read_of_cluster(summary.split_once(": ").unwrap_or_default().1, detail);
            }
        }
        notice
    }

    fn pool(&mut self, name: &str) -> &mut PoolNotice {
        self.pools.entry(name.into()).or_default()
    }

    fn read_of_cluster(&mut self, what: &str, detail: &str) {
        let sweep = |count: &str| {
            let pools = listed_pools(detail).into_iter().map(|(name, _)| name.into()).collect();
            Some(Sweep { nodes: most_nodes(count), pools })
        };
        if what.ends_with("be recreated") {
            self.recreation = sweep(what);
        } else if what.ends_with("be recreated in a maintenance window") {
            self.later_recreation = sweep(what);
        } else if what == "every pool moves to the new zones" {
            self.move_of_zones = sweep(after(detail, "drains and deletes ").unwrap_or("no nodes"));
        } else if what == "a block may take over another pool" {
            for (name, nodes) in listed_pools(detail) {
                self.pool(name).put_at_risk(nodes);
            }
        }
    }
}

impl PoolNotice {
    fn read(&mut self, what: &str, detail: &str) {
        let what = what.trim_start_matches([':', ' ']);
        if what == "will be replaced" {
            self.is_replaced = true;
            self.lost = Some(after(detail, "the old pool, with ").map_or(0, most_nodes));
            // The value may turn out to be the old one, and then the pool is changed in place.
            if detail.contains("not known until apply") {
                self.at_risk = self.lost;
            }
        } else if what == "will be deleted" {
            (self.is_deleted, self.lost) = (true, Some(0));
        } else if what.ends_with("be drained and deleted") {
            if detail.contains("changed, replaced or deleted") {
                self.put_at_risk(most_nodes(what));
            } else if detail.contains("afterwards") {
                self.drained = self.drained.saturating_add(most_nodes(what));
            } else {
                (self.is_deleted, self.lost) = (true, Some(most_nodes(what)));
            }
        } else if what.ends_with("be recreated") {
            self.recreated = most_nodes(what);
            let counts = detail.split("does so ").skip(1);
            let rounds = counts.map(|rest| rest.split(' ').next().unwrap().parse().unwrap());
            self.rounds = rounds.max().unwrap_or(1);
        }
    }

    fn put_at_risk(&mut self, nodes: u64) {
        (self.is_replaced, self.is_deleted, self.at_risk) = (true, true, Some(nodes));
    }
}

fn after<'a>(text: &'a str, words: &str) -> Option<&'a str> {
    Some(text.split_once(words)?.1)
}

/// The most nodes that the words at the start of `text` allow.
fn most_nodes(text: &str) -> u64 {
    let words: Vec<&str> = text.split(' ').collect();
    match words[..] {
        ["an", "unknown", ..] | ["at", "least", ..] => u64::MAX,
        // The autoscaler stands still between our plan and its apply, so these two add nothing.
        ["no", ..] | ["any", "nodes", "that", "run", ..] | ["nodes", "that", "the", ..] => 0,
        [_, "to", most, ..] | [most, ..] => most.parse().unwrap_or_else(|_| panic!("{text}")),
        [] => unreachable!("a split gives at least one part"),
    }
}

/// The pools in a list such as "`web` (6 nodes), `batch` (1 node)".
fn listed_pools(text: &str) -> Vec<(&str, u64)> {
    let mut pools = Vec::new();
    for (end, opening) in text.match_indices("` (") {
        let name = text[..end].rsplit('`').next().unwrap();
        pools.push((name, most_nodes(&text[end + opening.len()..])));
    }
    pools
}
