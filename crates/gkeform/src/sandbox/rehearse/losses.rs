//! The nodes that a rehearsed change costs, and whether it passes the gates.
//!
//! The answer is the one that a plan's warnings give: the change set of each cluster and pool. The
//! emulator's journal adds what only the apply showed, such as a value that the plan did not know.

use anyhow::Result;
use gkeform_emulator::Journal;
use gkeform_gke::{ChangeSet, Count, EventKind, Facts, Fate, Kind, Notes, PoolImpact, analyze};
use gkeform_value::{
    Mode,
    plan::{Action, Plan},
    state::State,
};
use std::collections::{BTreeMap, HashMap, HashSet};

/// The nodes that one pool loses: those recreated now, those recreated later, and those deleted.
pub type Loss = [Count; 3];

const KINDS: [EventKind; 3] = [EventKind::Recreated, EventKind::RecreatedLater, EventKind::Deleted];

/// What the whole change costs.
#[derive(Default)]
pub struct Losses {
    /// By the cluster's full name and the pool's name. That is empty for all nodes of a cluster
    /// whose pools cannot be listed.
    pub pools: BTreeMap<(String, String), Loss>,
    /// A cluster or a pool is, or may be, replaced or deleted.
    pub replaces_or_deletes: bool,
    /// A node is, or may be, recreated: now, later, or by a replacement. Or it is drained from a
    /// pool that stays, because the pool shrinks or leaves a zone.
    pub recreates_or_drains: bool,
}

impl Losses {
    /// Analyses each change of `plan`. Our notes in `state` tell the real sizes of pools.
    pub fn add_plan(&mut self, plan: &Plan, state: &State) -> Result<()> {
        let mut all_notes = HashMap::new();
        for kind in [Kind::Cluster, Kind::Pool] {
            for instance in state.managed(kind.type_name()) {
                let attributes = instance.attributes.value()?;
                all_notes
                    .insert(kind.target(&attributes), Notes::load(&instance.private, &attributes));
            }
        }
        for change in plan.resource_changes.iter().filter(|change| change.mode == Mode::Managed) {
            let Some(kind) = Kind::of(&change.type_name) else { continue };
            if matches!(change.action(), Action::NoOp | Action::Forget) {
                continue;
            }
            let (before, after) = (change.before()?, change.after()?);
            let facts = Facts {
                notes: all_notes.get(&kind.target(&before)),
                replacement: change.action().is_replacement().then_some(&[]),
                ..Facts::of(kind)
            };
            self.add(&analyze(&before, &after, &facts));
        }
        Ok(())
    }

    fn add(&mut self, changes: &ChangeSet) {
        self.replaces_or_deletes |= changes.may_replace_or_delete();
        self.recreates_or_drains |= changes.may_recreate_nodes();
        if changes.action == gkeform_gke::Action::Create {
            return;
        }
        // The default pool of a cluster's replacement never runs anything.
        for pool in changes.impact.pools.iter().filter(|pool| pool.fate != Fate::Throwaway) {
            let loss = KINDS.map(|kind| nodes_at_stake(pool, kind));
            if loss.iter().all(|nodes| nodes.is_zero()) {
                continue;
            }
            self.recreates_or_drains |= pool.fate == Fate::Stays;
            // A pool that goes with its cluster is in the change set of both.
            let key = (changes.target.cluster().to_string(), pool.name.clone());
            let known = self.pools.entry(key).or_insert([Count::ZERO; 3]);
            for (known, nodes) in known.iter_mut().zip(loss) {
                *known = known.max(nodes);
            }
        }
    }

    /// Adds what the apply did beyond what its plan showed.
    pub fn add_journal(&mut self, journal: &Journal) {
        let mut counted = BTreeMap::<(String, String), [u64; 3]>::new();
        let mut new_clusters = HashSet::new();
        for record in journal.operations.iter().filter(|record| record.method.is_some()) {
            let cluster = record.cluster.to_string();
            if record.method.as_deref() == Some("clusters.create") {
                new_clusters.insert(cluster.clone());
            }
            // The default pool of a new cluster never ran anything.
            if new_clusters.contains(&cluster) {
                continue;
            }
            let is_deletion = record.operation_type.starts_with("DELETE");
            self.replaces_or_deletes |= is_deletion;
            for pool in &record.pools {
                let nodes = [pool.recreated, pool.recreated_later, pool.deleted];
                let sums = counted.entry((cluster.clone(), pool.pool.clone())).or_default();
                sums.iter_mut().zip(nodes).for_each(|(sum, nodes)| *sum += nodes);
                self.recreates_or_drains |= !is_deletion && nodes != [0; 3];
            }
        }
        for ((cluster, pool), sums) in counted {
            // The emulator's sizes for pools that cannot be listed are made up.
            if sums == [0; 3] || self.pools.contains_key(&(cluster.clone(), String::new())) {
                continue;
            }
            let known = self.pools.entry((cluster, pool)).or_insert([Count::ZERO; 3]);
            for (known, nodes) in known.iter_mut().zip(sums) {
                *known =
                    if known.allows(nodes) { *known } else { known.max(Count::exactly(nodes)) };
            }
        }
    }
}

/// The nodes of `pool` to which `kind` may happen. It is zero only if none can be there to suffer it,
/// so that the report names every pool whose nodes a gate stops for.
fn nodes_at_stake(pool: &PoolImpact, kind: EventKind) -> Count {
    let nodes = pool.nodes(kind);
    let may_go_whole = kind == EventKind::Deleted && pool.may_be_lost();
    if !nodes.is_zero() {
        nodes
    } else if may_go_whole && !pool.size.total().is_zero() {
        pool.size.total().or_fewer()
    } else if pool.is_autoscaled && (may_go_whole || pool.events_of(kind).next().is_some()) {
        // The autoscaler may have added nodes since the state was written.
        Count::UNKNOWN
    } else {
        Count::ZERO
    }
}
