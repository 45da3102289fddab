//! The pools that a cluster resource declares itself: what happens to each, and in which order.

use super::{
    context::Context,
    forecast::{Forecast, zone_count},
    pool::{follow_update, update_work},
};
use crate::{
    change_set::{ChangeSet, Work},
    cluster::{
        blocks::BlockAction,
        default_pool::{
            as_default_pool, default_pool_state, describes_default_pool,
            keeps_imported_default_pool, removes_default, turns_on_removal,
        },
        inline::PoolList,
        ownership::Ownership,
    },
    common::{DEFAULT_POOL, is_unfinished, name_of, skips_pools},
    from_state::pool_from_state,
    impact::Fate,
    pool::{
        declared::{DeclaredPool, PoolChange, Role},
        succession::{distance, takes_the_same_pods},
    },
    size::{Count, Size},
};
use gkeform_mapping::{Order, Purpose, Request};
use gkeform_model::{Target, json::JsonPath};
use gkeform_value::{Path, Value};
use serde_json::{Value as Json, json};
use std::collections::HashMap;

/// One declared pool, with what the apply does to it.
struct OwnPool<'a> {
    declared: DeclaredPool,
    action: BlockAction,
    /// The pool that its block stood for until now, or null.
    held: &'a Value,
    requests: Vec<Request>,
}

impl OwnPool<'_> {
    /// GKE cannot hold two pools of one name, so the old one has to go first.
    fn is_replaced_under_its_name(&self) -> bool {
        matches!(self.action, BlockAction::Replace(_)) && name_of(self.held) == self.declared.name
    }
}

/// All of a cluster's own pools.
pub struct OwnPools<'a> {
    pools: Vec<OwnPool<'a>>,
    /// The pools that go for good.
    deleted: Vec<&'a Value>,
    at_risk: Vec<&'a Value>,
    may_be_taken_over: Vec<&'a Value>,
    /// The default pool goes, although state does not list it.
    deletes_unlisted_default: bool,
}

/// The cluster's pools as the rules are to see them.
#[derive(Default)]
pub struct Preview {
    pub held: Vec<Json>,
    pub desired: Vec<Json>,
    /// The block of each desired pool that changes.
    pub sources: Vec<Option<Path>>,
}

impl<'a> OwnPools<'a> {
    pub fn of(cx: &Context<'a>, cluster_changes_zones: bool) -> Self {
        let (inputs, around) = (cx.inputs(), cx.surroundings(cluster_changes_zones));
        let purpose = if around.is_resumed { Purpose::Resume } else { Purpose::Plan };
        let list = match cx.facts.config {
            Some(_) => PoolList::plan(&inputs, cx.notes, purpose),
            None => PoolList::between(&inputs, cx.after),
        };
        let mut pools = Vec::new();
        for block in list.active_blocks() {
            // The planned list has the last word: only it has the names that an apply has made.
            let entry = block.position.and_then(|at| cx.after.get("node_pool").items().get(at));
            let prior = if block.action == BlockAction::Update { block.held } else { &Value::Null };
            let (role, planned) = (Role::Block(block.position), entry.unwrap_or(&block.planned));
            let change =
                PoolChange { role, path: block.path.clone(), config: block.config, prior, planned };
            let declared = DeclaredPool::new(change, around);
            pools.push(OwnPool {
                declared,
                action: block.action.clone(),
                held: block.held,
                requests: Vec::new(),
            });
        }
        // A plan that is made already shows such a change in the pool's own entry too.
        let is_listed =
            cx.facts.config.is_none() && pools.iter().any(|it| it.declared.name == DEFAULT_POOL);
        if describes_default_pool(&inputs) && !is_listed {
            let (config, planned) = (&as_default_pool(cx.config), &as_default_pool(cx.after));
            let prior = &if cx.before.is_null() {
                Value::Null
            } else {
                default_pool_state(cx.before, cx.notes)
            };
            let change =
                PoolChange { role: Role::DefaultPool, path: Path::root(), config, prior, planned };
            let declared =
                DeclaredPool { name: DEFAULT_POOL.into(), ..DeclaredPool::new(change, around) };
            pools.push(OwnPool {
                declared,
                action: BlockAction::Update,
                held: &Value::Null,
                requests: Vec::new(),
            });
        }
        // Where state lists no pools, or the official provider plans, only the flag shows this.
        let is_named =
            list.deleted.iter().chain(&list.at_risk).any(|it| name_of(it) == DEFAULT_POOL);
        let deletes_unlisted_default = (skips_pools(cx.before) || cx.facts.config.is_none())
            && !is_named
            && turns_on_removal(&inputs)
            && !keeps_imported_default_pool(cx.before, cx.notes);
        let may_be_taken_over = list.may_be_taken_over().to_vec();
        let PoolList { deleted, at_risk, .. } = list;
        Self { pools, deleted, at_risk, may_be_taken_over, deletes_unlisted_default }
    }

    pub fn into_declared(self) -> Vec<DeclaredPool> {
        self.pools.into_iter().map(|pool| pool.declared).collect()
    }

    /// Whether this apply finishes a create whose default pool is yet to be removed.
    pub fn has_throwaway(&self, cx: &Context) -> bool {
        is_unfinished(cx.before)
            && removes_default(cx.config)
            && self.pools.is_empty()
            && self.deleted.is_empty()
    }

    /// Follows each pool through what the apply does to it, and adds the new ones to `forecasts`.
    /// `cluster` is the cluster as it is to be.
    pub fn follow(
        &mut self,
        cx: &Context,
        cluster: &Json,
        forecasts: &mut Vec<Forecast>,
        changes: &mut ChangeSet,
    ) -> Preview {
        let mut by_name: HashMap<String, usize> =
            forecasts.iter().map(|pool| pool.impact.name.clone()).zip(0..).collect();
        // State may list a pool that GKE did not report just now. It is named all the same.
        let held = self.pools.iter().map(|pool| pool.held).filter(|pool| !pool.is_null());
        for pool in held.chain(self.deleted.iter().chain(&self.at_risk).copied()) {
            by_name.entry(name_of(pool).into()).or_insert_with(|| {
                let api = pool_from_state(pool, cx.site);
                forecasts.push(Forecast::of(api, Size::Unknown));
                forecasts.len() - 1
            });
        }
        let sizes: Vec<Count> = forecasts.iter().map(|pool| pool.impact.size.total()).collect();
        let size_of =
            |pool: &Value| by_name.get(name_of(pool)).map_or(Count::ZERO, |at| sizes[*at]);
        let mut updated = HashMap::new();
        let mut created = Vec::new();
        let mut without_successor = self.deleted.clone();

        for pool in &mut self.pools {
            if pool.action == BlockAction::Update {
                let Some(&index) = by_name.get(&pool.declared.name) else { continue };
                if !pool.declared.goal.is_idle() {
                    let mut update = follow_update(cx, &pool.declared, &mut forecasts[index]);
                    pool.requests = std::mem::take(&mut update.requests);
                    changes.advise(std::mem::take(&mut update.advice));
                    updated.insert(index, (update, pool.declared.path.clone()));
                }
                continue;
            }
            // A block that is renamed shows as one pool that goes and one that comes.
            let renamed = take_predecessor(
                &mut without_successor,
                &pool.declared.goal.wanted,
                size_of(pool.held),
            );
            let old = renamed
                .filter(|old| size_of(old).least > size_of(pool.held).least)
                .unwrap_or(pool.held);
            let location = cx.site.location.as_deref();
            let zones = zone_count(&pool.declared.creation(), cluster, location);
            let starts_larger =
                zones.is_some_and(|zones| pool.declared.take_over(size_of(old), zones));
            let mut forecast = Forecast::of_new(pool.declared.creation(), cluster, location);
            forecast.impact.fate = Fate::Created(starts_larger.then(|| name_of(old).into()));
            forecast.impact.path = pool.declared.path.clone();
            created.push(forecast);
            if let BlockAction::Replace(forced) = &pool.action {
                let replaced = &mut forecasts[by_name[name_of(pool.held)]];
                replaced.impact.path = pool.declared.path.clone();
                let keeps_name = pool.is_replaced_under_its_name();
                replaced.lose(Fate::Replaced { forced: forced.clone(), keeps_name });
            }
        }

        let mut losses: Vec<(&str, Fate)> = Vec::new();
        losses.extend(self.deleted.iter().map(|pool| (name_of(pool), Fate::Deleted)));
        losses.extend(self.at_risk.iter().map(|pool| (name_of(pool), Fate::AtRisk)));
        losses.extend(
            self.may_be_taken_over.iter().map(|pool| (name_of(pool), Fate::MayBeTakenOver)),
        );
        if self.deletes_unlisted_default || self.has_throwaway(cx) {
            let is_certain = removes_default(cx.config);
            losses.push((DEFAULT_POOL, if is_certain { Fate::Deleted } else { Fate::AtRisk }));
            // Without a list of the pools, we cannot rule out that there is a default pool.
            if skips_pools(cx.before) && cx.facts.live.is_none() {
                let api = json!({"name": DEFAULT_POOL});
                forecasts.push(Forecast::of(api, Size::Unknown));
                by_name.insert(DEFAULT_POOL.into(), forecasts.len() - 1);
            }
        }
        for (name, fate) in losses {
            if let Some(&index) = by_name.get(name) {
                forecasts[index].lose(fate);
            }
        }

        let mut preview = Preview::default();
        for (index, pool) in forecasts.iter().enumerate() {
            if pool.api.is_null()
                || matches!(pool.impact.fate, Fate::Deleted | Fate::Replaced { .. })
            {
                continue;
            }
            let (mut held, desired, source) = match updated.remove(&index) {
                Some((update, path)) => (update.held, update.desired, Some(path)),
                None => (pool.api.clone(), pool.api.clone(), None),
            };
            // The forecast has moved the pool with the cluster's zones already.
            if let Some(live) = cx.facts.live.and_then(|live| live.list_at("nodePools").get(index))
            {
                held.set_at("locations", live["locations"].clone());
            }
            preview.held.push(held);
            preview.desired.push(desired);
            preview.sources.push(source);
        }
        for pool in &created {
            preview.desired.push(pool.api.clone());
            preview.sources.push(Some(pool.impact.path.clone()));
        }
        forecasts.extend(created);
        preview
    }

    /// Sends the pools' new upgrade settings ahead of a change to the cluster that they pace.
    pub fn add_pacing_steps(&mut self, changes: &mut ChangeSet) {
        let mut steps = Vec::new();
        for pool in &mut self.pools {
            let requests: Vec<Request> =
                pool.requests.extract_if(.., |request| request.order == Order::Pace).collect();
            if !requests.is_empty() {
                let (goal, orders) = (pool.declared.goal.clone(), Order::Pace..=Order::Pace);
                steps.push((
                    changes.pool_target(&pool.declared.name),
                    Work::Update { goal, orders, requests },
                ));
            }
        }
        changes.add_stage(steps);
    }

    /// Adds the pools' steps. New pools come first, and an old one goes only when they are healthy.
    pub fn add_steps(mut self, cx: &Context, changes: &mut ChangeSet) -> Vec<DeclaredPool> {
        let cluster = changes.target.cluster().clone();
        let target = |name: &str| Target::Pool(cluster.pool(name));
        let mut going: Vec<&str> = self.deleted.iter().map(|pool| name_of(pool)).collect();
        going.extend(self.deletes_unlisted_default.then_some(DEFAULT_POOL));
        for pool in &self.pools {
            if matches!(pool.action, BlockAction::Replace(_)) && !pool.is_replaced_under_its_name()
            {
                going.push(name_of(pool.held));
            }
        }
        let loses_a_pool =
            !going.is_empty() || self.pools.iter().any(OwnPool::is_replaced_under_its_name);

        let ownership = Ownership::new(cx.config, cx.before, cx.notes);
        let (mut arrivals, mut updates, mut default_pool) = (Vec::new(), Vec::new(), Vec::new());
        for pool in self.pools.iter_mut().filter(|pool| !pool.is_replaced_under_its_name()) {
            let (declared, name) = (&pool.declared, pool.declared.name.as_str());
            let is_starting = cx.notes.statuses.get(name).is_some_and(|it| it == "PROVISIONING");
            // An earlier apply may have been cut short while it created this pool.
            let may_be_unfinished = cx.notes.unfinished_pools.contains(name)
                || (loses_a_pool && (is_starting || !ownership.is_established(name)));
            if pool.action != BlockAction::Update {
                arrivals.push((target(name), Work::Create(declared.creation())));
            } else if may_be_unfinished && declared.role != Role::DefaultPool {
                arrivals.push((target(name), Work::AwaitHealthy));
            }
            if !declared.goal.is_idle() {
                let stage = if declared.role == Role::DefaultPool {
                    &mut default_pool
                } else {
                    &mut updates
                };
                stage.push((
                    target(name),
                    update_work(declared, std::mem::take(&mut pool.requests)),
                ));
            }
        }
        for stage in [arrivals, updates, default_pool] {
            changes.add_stage(stage);
        }
        // These go one at a time, so that a successor that fails costs the cluster only one pool.
        for pool in self.pools.iter().filter(|pool| pool.is_replaced_under_its_name()) {
            let declared = &pool.declared;
            for work in
                [Work::Delete, Work::Create(declared.creation()), update_work(declared, Vec::new())]
            {
                changes.add_stage([(target(&declared.name), work)]);
            }
        }
        changes.add_stage(going.into_iter().map(|name| (target(name), Work::Delete)));
        self.into_declared()
    }
}

/// Of the pools that go, takes out the one that is nearest to the new pool `wanted` and whose pods
/// it could run. A pool that replaces one with `own` nodes needs none, unless that one is empty.
fn take_predecessor<'a>(
    going: &mut Vec<&'a Value>,
    wanted: &Value,
    own: Count,
) -> Option<&'a Value> {
    if own.least > 0 {
        return None;
    }
    let alike = going.iter().enumerate().filter(|(_, old)| takes_the_same_pods(old, wanted));
    let (index, _) = alike.min_by_key(|(_, old)| distance(old, wanted))?;
    Some(going.remove(index))
}
