//! No pool or node is lost that the plan did not name. This holds each operation to that.

use super::{
    design::{DEFAULT_POOL, Design, Layout, Pool, job_of},
    notice::{Notice, PoolNotice, Sweep},
    tally::Tally,
};
use gkeform_emulator::{OperationRecord, PoolImpact};
use gkeform_model::json::JsonPath;
use serde_json::Value as Json;
use std::collections::{BTreeMap, BTreeSet};

/// The nodes of each pool, by its name.
pub type Sizes = BTreeMap<String, u64>;

/// Follows one apply, operation by operation.
pub struct Contract<'a> {
    /// What is left of the plan's notice. Each loss uses up its share.
    notice: Notice,
    /// What the configuration was, and what it is now.
    earlier: &'a Design,
    design: &'a Design,
    sizes: &'a mut Sizes,
    tally: &'a Tally,
    sizes_at_plan: Sizes,
    /// The nodes that a change of the cluster's zones has booted so far.
    booted_by_move: Sizes,
    created: BTreeSet<String>,
    has_created_cluster: bool,
}

impl<'a> Contract<'a> {
    pub fn new(
        notice: Notice,
        [earlier, design]: [&'a Design; 2],
        sizes: &'a mut Sizes,
        tally: &'a Tally,
    ) -> Self {
        let sizes_at_plan = sizes.clone();
        let (booted_by_move, created, has_created_cluster) = Default::default();
        Self {
            notice,
            earlier,
            design,
            sizes,
            tally,
            sizes_at_plan,
            booted_by_move,
            created,
            has_created_cluster,
        }
    }

    /// Checks the next operation. For a deletion, `cluster` is the cluster just before it.
    pub fn check(&mut self, operation: &OperationRecord, cluster: &Json) -> Result<(), String> {
        let pool = operation.pool.as_deref();
        match (operation.operation_type.as_str(), pool) {
            ("CREATE_CLUSTER", _) => self.has_created_cluster = true,
            ("CREATE_NODE_POOL", Some(pool)) => drop(self.created.insert(pool.into())),
            ("DELETE_CLUSTER", _) => self.check_cluster_deletion(cluster)?,
            ("DELETE_NODE_POOL", Some(pool)) => self.check_deletion(pool, cluster)?,
            (_, Some(_)) => operation.pools.iter().try_for_each(|it| self.check_update(it))?,
            (_, None) => self.check_cluster_update(&operation.pools)?,
        }
        for impact in &operation.pools {
            let size = self.sizes.entry(impact.pool.clone()).or_default();
            *size = *size + impact.booted - impact.deleted;
        }
        Ok(())
    }

    fn size(&self, pool: &str) -> u64 {
        *self.sizes.get(pool).unwrap_or(&0)
    }

    fn check_cluster_deletion(&self, cluster: &Json) -> Result<(), String> {
        self.tally.count("cluster deleted");
        if !self.notice.cluster_goes {
            return Err("the plan did not show that the cluster goes".into());
        }
        if self.design.is_protected && cluster.str_at("status") != "ERROR" {
            return Err("the cluster is protected".into());
        }
        Ok(())
    }

    fn check_deletion(&self, name: &str, cluster: &Json) -> Result<(), String> {
        let pools = cluster.list_at("nodePools");
        let is_running = pools.iter().any(|it| it["name"] == name && it["status"] == "RUNNING");
        let keeps_default = self.design.layout == Layout::KeepsDefaultPool;
        if name == DEFAULT_POOL && self.has_created_cluster && !keeps_default {
            self.tally.count("throwaway pool deleted");
            return Ok(());
        }
        if self.created.contains(name) && !is_running && self.size(name) == 0 {
            self.tally.count("new pool cleared away");
            return Ok(());
        }

        let notice = self.notice.pools.get(name).cloned().unwrap_or_default();
        let PoolNotice { is_replaced, is_deleted, lost, at_risk, .. } = notice;
        if !is_replaced && !is_deleted {
            return Err("the plan did not name the pool".into());
        }
        let (named, nodes) = (at_risk.or(lost), self.size_to_lose(name));
        if named.is_some_and(|named| named < nodes) {
            return Err(format!("the plan named only {named:?} nodes"));
        }
        self.tally.count("named deletion");
        let wanted = job_of(name).and_then(|job| self.design.pool(job));
        // An earlier apply may have got as far as the pool that replaces this one.
        let has_twin =
            pools.iter().any(|it| it["name"] != name && job_of(it.str_at("name")) == job_of(name));
        let is_declared = (wanted.is_some_and(|pool| pool.may_hold(name)) && !has_twin)
            || (name == DEFAULT_POOL && keeps_default);
        if is_declared && !is_replaced && !self.notice.cluster_goes && !self.notice.is_by_hand {
            return Err("the configuration still declares the pool".into());
        }
        match wanted {
            // A pool that never worked has nothing to hand over.
            Some(wanted) if is_running || nodes > 0 => self.check_successor(name, wanted, pools),
            _ => Ok(()),
        }
    }

    /// A change of the cluster's zones may boot nodes in a pool that is about to go. Warnings count
    /// the nodes that run when the plan is made.
    fn size_to_lose(&self, pool: &str) -> u64 {
        if self.booted_by_move.get(pool).is_some_and(|booted| *booted > 0) {
            return self.size(pool).min(self.size_at_plan(pool));
        }
        self.size(pool)
    }

    fn size_at_plan(&self, pool: &str) -> u64 {
        *self.sizes_at_plan.get(pool).unwrap_or(&0)
    }

    /// An old pool that is to go last goes only while its successor runs, and is as large.
    fn check_successor(&self, old: &str, wanted: &Pool, pools: &[Json]) -> Result<(), String> {
        let keeps_name = wanted.arguments()["name"] == old;
        let goes_last = if wanted.is_inline { !keeps_name } else { wanted.creates_first };
        if !goes_last || self.notice.cluster_goes || self.notice.is_by_hand {
            return Ok(());
        }
        // GKE lists pools in the order of their creation.
        let is_successor = |it: &&Json| it["name"] != old && wanted.naming.fits(it.str_at("name"));
        let successor = pools.iter().rfind(is_successor).ok_or("the pool has no successor")?;
        let (name, status) = (successor.str_at("name"), successor.str_at("status"));
        if status != "RUNNING" {
            return Err(format!("its successor {name} is {status}"));
        }
        self.tally.count(if wanted.is_inline { "block succeeded" } else { "resource succeeded" });
        if wanted.fixed_size().is_some() || !self.is_plainly_successor(old, wanted, pools) {
            return Ok(());
        }
        let zones = successor.list_at("locations").len() as u64;
        let limit = |field: &str| successor["autoscaling"][field].as_u64();
        // A resize gives every zone the same number of nodes.
        let per_zone = limit("maxNodeCount").or(limit("totalMaxNodeCount").map(|all| all / zones));
        let needed = self.size_to_lose(old).min(per_zone.map_or(u64::MAX, |most| most * zones));
        self.tally.count_if(needed > zones, "successor that has to be large");
        if self.size(name) < needed {
            return Err(format!("its successor {name} has {} of {needed} nodes", self.size(name)));
        }
        Ok(())
    }

    /// Nothing ties a renamed block to its old pool: a provider sees one block go and one come.
    /// That is a succession only if no other block comes or goes, and no new taint keeps pods out.
    /// Nor does the engine say which pool succeeds a renamed resource's, so there must be no other
    /// that is new, or else that is newer than the old one.
    fn is_plainly_successor(&self, old: &str, wanted: &Pool, pools: &[Json]) -> bool {
        if wanted.naming.fits(old) {
            return true;
        }
        if !wanted.is_inline {
            let is_own = |name: &str| job_of(name) == Some(wanted.job);
            let names = pools.iter().map(|pool| pool.str_at("name"));
            if self.created.is_empty() {
                return names.skip_while(|name| *name != old).all(is_own);
            }
            return self.created.iter().all(|name| is_own(name));
        }
        let other_blocks = |design: &Design| -> BTreeSet<String> {
            let others = design.pools.iter().filter(|it| it.is_inline && it.job != wanted.job);
            others.map(|pool| format!("{:?}", pool.naming)).collect()
        };
        let taints = |pool: &Pool| pool.arguments().list_at("node_config.taint").to_vec();
        let tolerated = self.earlier.pool(wanted.job).map(taints).unwrap_or_default();
        other_blocks(self.earlier) == other_blocks(self.design)
            && taints(wanted).iter().all(|taint| tolerated.contains(taint))
    }

    fn check_update(&mut self, impact: &PoolImpact) -> Result<(), String> {
        let at_plan = self.size_at_plan(&impact.pool);
        let notice = self.notice.pools.entry(impact.pool.clone()).or_default();
        let recreated = impact.recreated + impact.recreated_later;
        if notice.at_risk.is_some_and(|named| named >= at_plan) {
            self.tally.count_if(impact.deleted + recreated > 0, "loss that was named as a risk");
            return Ok(());
        }
        if impact.deleted > notice.drained || recreated > notice.recreated {
            return Err(format!("the plan allows only {notice:?}"));
        }
        notice.drained -= impact.deleted;
        if recreated > 0 {
            notice.rounds = notice.rounds.checked_sub(1).ok_or("the plan named fewer rounds")?;
        }
        self.tally.count_if(impact.deleted > 0, "named drain");
        self.tally.count_if(recreated > 0, "named recreation");
        Ok(())
    }

    fn check_cluster_update(&mut self, impacts: &[PoolImpact]) -> Result<(), String> {
        let now = impacts.iter().map(|it| (&it.pool, it.recreated));
        let later = impacts.iter().map(|it| (&it.pool, it.recreated_later));
        let recreated = within(&self.notice.recreation, now)?;
        let recreated_later = within(&self.notice.later_recreation, later)?;
        self.tally.count_if(recreated + recreated_later > 0, "named recreation of all pools");

        // A move may take two operations. The warning counts the nodes that ran before the first.
        let mut drained = Vec::new();
        for impact in impacts {
            let booted = self.booted_by_move.entry(impact.pool.clone()).or_default();
            let own = impact.deleted.min(*booted);
            *booted = *booted - own + impact.booted;
            drained.push((&impact.pool, impact.deleted - own));
        }
        let drained = within(&self.notice.move_of_zones, drained.into_iter())?;
        if let Some(sweep) = &mut self.notice.move_of_zones {
            sweep.nodes -= drained;
        }
        self.tally.count_if(drained > 0, "named move of all pools");
        Ok(())
    }
}

/// The sum of the nodes that each pool loses, if the sweep names that many, and those pools.
fn within<'a>(
    sweep: &Option<Sweep>,
    losses: impl Iterator<Item = (&'a String, u64)>,
) -> Result<u64, String> {
    let mut sum = 0;
    for (pool, nodes) in losses.filter(|(_, nodes)| *nodes > 0) {
        sum += nodes;
        // The pools of an Autopilot cluster are not listed.
        let is_named = |sweep: &Sweep| sweep.pools.is_empty() || sweep.pools.contains(pool);
        if !sweep.as_ref().is_some_and(|sweep| is_named(sweep) && sum <= sweep.nodes) {
            return Err(format!("{pool} loses {nodes} nodes, and the plan allows only {sweep:?}"));
        }
    }
    Ok(sum)
}
