//! The one way in which a cluster or a pool changes: edit a copy, settle it, check it, diff it.

use super::{Cluster, Pool, Sizes, settle::Site};
use crate::{
    edit::Diff,
    operations::{Disruptions, Effect, Kind, PoolChange, Proposal, recreates_pool},
    reply::Result,
    world::World,
};
use gkeform_model::{ApiError, ClusterName, api, json::JsonPath};
use gkeform_rules::{Finding, Input, Refusal};
use serde_json::Value;

/// Refuses as GKE does: with its first complaint. Gives the error of an operation bound to fail.
pub fn judge(findings: &[Finding]) -> Result<Option<ApiError>> {
    let mut late = None;
    for refusal in findings.iter().filter_map(Finding::refusal) {
        match refusal {
            Refusal::AtOnce(error) => return Err(error.into()),
            Refusal::Late(error) => late = late.or(Some(error)),
        }
    }
    Ok(late)
}

impl World {
    pub(super) fn input<'a>(
        &self,
        name: &'a ClusterName,
        wanted: &'a Value,
        held: Option<&'a Value>,
    ) -> Input<'a> {
        Input { location: &name.location, wanted, held, now: self.now }
    }

    pub(super) fn change_cluster(
        &self,
        name: &ClusterName,
        kind: Kind,
        edit: impl FnOnce(&mut Value) -> Result<()>,
    ) -> Result<Proposal> {
        self.check_lock(name, None, kind)?;
        let (cluster, site) = (self.cluster(name)?, self.site(name));
        let mut body = cluster.body.clone();
        edit(&mut body)?;
        site.settle_cluster(&cluster.body, &mut body)?;
        let mut effect =
            Effect { cluster: Diff::between(&cluster.body, &body), ..Effect::default() };
        let (held, mut wanted) = (cluster.with_pools(&cluster.body), cluster.with_pools(&body));
        // The cluster's zones become those of every pool.
        if body["locations"] != cluster.body["locations"] {
            for (index, pool) in cluster.pools.iter().enumerate() {
                let moved = &mut wanted["nodePools"][index];
                moved["locations"] = body["locations"].clone();
                effect.pools.push(site.pool_change(cluster, pool, moved)?);
            }
        }
        let disruptions = Disruptions::between(&cluster.body, &body);
        effect.restarts_control_plane = disruptions.restart_control_plane();
        for pool in &cluster.pools {
            if disruptions.recreate_now(&pool.body) {
                effect.pools.push(PoolChange::recreating(pool));
            } else if disruptions.recreate_later(&pool.body) {
                effect.recreated_later.push(pool.name().into());
            }
        }
        let late = judge(&gkeform_rules::check_cluster(self.input(name, &wanted, Some(&held))))?;
        Ok(Proposal::new(kind, name, effect).failing(late))
    }

    pub(super) fn change_pool(
        &self,
        name: &ClusterName,
        pool: &str,
        kind: Kind,
        edit: impl FnOnce(&mut Value) -> Result<()>,
    ) -> Result<Proposal> {
        let cluster = self.cluster(name)?;
        let pool = cluster.pool(pool)?;
        self.check_lock(name, Some(pool.name()), kind)?;
        let mut body = pool.body.clone();
        edit(&mut body)?;
        let change = self.site(name).pool_change(cluster, pool, &mut body)?;
        let (input, whole) =
            (self.input(name, &body, Some(&pool.body)), cluster.with_pools(&cluster.body));
        let late = judge(&gkeform_rules::check_pool(input, Some(&whole)))?;
        Ok(Proposal::new(kind, name, change.into()).on_pool(pool.name()).failing(late))
    }
}

impl Site<'_> {
    /// Settles a pool's new `body`, and works out what it means for the nodes.
    pub(super) fn pool_change(
        &self,
        cluster: &Cluster,
        pool: &Pool,
        body: &mut Value,
    ) -> Result<PoolChange> {
        self.settle_pool(&cluster.body, &pool.body, body)?;
        let diff = Diff::between(&pool.body, body);
        let moved = body["locations"] != pool.body["locations"];
        // Changes sent along with `locations` reach only new nodes.
        let recreates = !moved && recreates_pool(&diff.paths(&api::NODE_POOL));
        Ok(PoolChange {
            pool: pool.name().into(),
            diff,
            sizes: moved.then(|| sizes_in(pool, body.strs_at("locations"))),
            recreated: if recreates { pool.nodes() } else { 0 },
        })
    }
}

/// A zone that the pool keeps stays as it is. A new one gets as many nodes as the others have.
fn sizes_in(pool: &Pool, zones: Vec<&str>) -> Sizes {
    let usual = pool.nodes().div_ceil(pool.sizes.len().max(1) as u64);
    zones.into_iter().map(|zone| (zone.into(), *pool.sizes.get(zone).unwrap_or(&usual))).collect()
}
