//! A cluster's `node_pool` blocks.
//!
//! State lists every pool of the cluster, those of other resources too. Blocks are matched to
//! them by name, and a pool is deleted only if this resource's configuration declared it.

use super::{DEFAULT_POOL, state::as_default_pool};
use crate::gke::{
    diff::{Forced, forces_replacement},
    frame::is_unfinished,
    goal::Goal,
    mapping::{Stage, asked_for},
    memory::{Memory, Origin},
    pool::{self, plan::DEFAULT_PREFIX},
    table::{POOL, Setting},
};
use gkeform_value::{Diagnostic, Path, Value};
use std::collections::{HashMap, HashSet};

/// A pool's name, or `""` while it is unknown.
pub fn name_of(pool: &Value) -> &str {
    pool.get("name").as_str().unwrap_or_default()
}

/// The entries of a cluster's `node_pool` list.
pub fn pools_mut(cluster: &mut Value) -> &mut [Value] {
    cluster.get_mut("node_pool").map_or(&mut [], Value::items_mut)
}

/// Whether the configuration asks for no default pool.
pub fn removes_default(config: &Value) -> bool {
    config.get("remove_default_node_pool").is_true()
}

/// The `node_pool` blocks that stand for a pool, each with its place in the configuration.
fn declared(config: &Value) -> impl Iterator<Item = (Path, &Value)> {
    let blocks = config.get("node_pool").items().iter().enumerate();
    blocks
        .filter(move |(_, block)| !(removes_default(config) && name_of(block) == DEFAULT_POOL))
        .map(|(index, block)| (Path::from("node_pool").index(index), block))
}

/// For each block, the index of its pool in `pools`. A block with no name takes a pool that it
/// may have named, or one whose name is yet to be made.
fn match_blocks(blocks: &[(Path, &Value)], pools: &[Value], memory: &Memory) -> Vec<Option<usize>> {
    let by_name: HashMap<&str, usize> = pools.iter().map(name_of).zip(0..).collect();
    let named = |block: &Value| by_name.get(block.get("name").as_nonempty_str()?).copied();
    let mut taken: HashSet<usize> = blocks.iter().filter_map(|(_, block)| named(block)).collect();
    let find = |(_, block): &(Path, &Value)| {
        if block.get("name").as_nonempty_str().is_some() {
            return named(block);
        }
        let prefix = block.get("name_prefix").as_nonempty_str().unwrap_or(DEFAULT_PREFIX);
        let fits = |pool: &Value| {
            let is_new = pool.get("instance_group_urls").is_unknown()
                && pool.get("name_prefix").as_str().unwrap_or(DEFAULT_PREFIX) == prefix;
            let ours = is_new
                || memory.origin != Origin::Applied
                || memory.inline.contains_key(name_of(pool));
            pool.get("name").is_unknown() || ours && name_of(pool).starts_with(prefix)
        };
        let index =
            (0..pools.len()).find(|index| !taken.contains(index) && fits(&pools[*index]))?;
        taken.insert(index);
        Some(index)
    };
    blocks.iter().map(find).collect()
}

/// The plan for the list of pools.
pub struct PlannedPools {
    /// The planned `node_pool`.
    pub list: Value,
    /// What is wrong with the blocks, and which pools are replaced.
    pub diagnostics: Vec<Diagnostic>,
}

/// Plans the `node_pool` list: pools that stay keep their places, and new ones come last.
pub fn plan(setting: &Setting, memory: &Memory, stage: Stage) -> PlannedPools {
    let Setting { config, prior, place } = *setting;
    let held = prior.get("node_pool");
    let blocks: Vec<_> = declared(config).collect();
    let mut diagnostics = Vec::new();
    // `ignore_changes` hands us state as the configuration, outputs and other resources' pools too.
    if blocks.iter().any(|(_, block)| !block.get("instance_group_urls").is_null()) {
        return PlannedPools { list: held.clone(), diagnostics };
    }
    let is_unnamed_yet =
        |block: &Value| block.get("name").is_unknown() || block.get("name_prefix").is_unknown();
    let cannot_match = !prior.is_null() && blocks.iter().any(|(_, block)| is_unnamed_yet(block));
    if config.get("node_pool").is_unknown() || cannot_match {
        return PlannedPools { list: Value::Unknown, diagnostics };
    }

    let is_ours = |pool: &Value| memory.inline.contains_key(name_of(pool));
    let mut kept: Vec<Option<Value>> =
        held.items().iter().map(|pool| (!is_ours(pool)).then(|| pool.clone())).collect();
    let mut added = Vec::new();
    for ((root, block), index) in blocks.iter().zip(match_blocks(&blocks, held.items(), memory)) {
        if let Some(index) = index {
            let pool = &held.items()[index];
            let (setting, notes) =
                (Setting { config: block, prior: pool, place }, memory.inline.get(name_of(pool)));
            let diff = pool::plan::plan(setting, notes, stage);
            diagnostics.extend(pool::plan::check_unrecorded_size(&setting, notes, root));
            if diff.forced.is_empty() {
                let unchanged = diff.changes.is_empty() && stage == Stage::Plan;
                kept[index] = Some(if unchanged { pool.clone() } else { diff.planned });
                continue;
            }
            kept[index] = None;
            diagnostics.push(replacement_warning(pool, &diff.forced, root));
        }
        diagnostics.extend(pool::plan::check_new(block, root));
        let fresh = Setting { config: block, prior: &Value::Null, place };
        added.push(pool::plan::plan(fresh, None, Stage::Plan).planned);
    }
    let list: Vec<Value> = kept.into_iter().flatten().chain(added).collect();
    PlannedPools { list: if list.is_empty() { Value::Null } else { list.into() }, diagnostics }
}

fn replacement_warning(pool: &Value, forced: &[Forced], root: &Path) -> Diagnostic {
    let reasons: Vec<&str> = forced.iter().map(|forced| forced.reason.as_str()).collect();
    let detail = format!(
        "{} The pool is deleted and created again. The cluster and its other pools stay.",
        reasons.join(" ")
    );
    Diagnostic::warning(format!("Node pool `{}` will be replaced", name_of(pool)))
        .detail(detail)
        .at(root.clone())
}

/// What an apply does to one of the cluster's pools.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Creates it.
    Create,
    /// Changes it in place, if it needs any change.
    Update,
    /// Deletes it, then creates it again.
    Replace,
}

/// One pool that the configuration declares.
pub struct Task<'a> {
    /// The pool's name. Empty while it is yet to be made.
    pub name: String,
    /// What happens to it.
    pub action: Action,
    /// What it is to become.
    pub goal: Goal<'a>,
    /// Its arguments, as a pool resource would have them.
    pub config: Value,
    /// Its prior state, or null.
    pub prior: Value,
    /// Its planned state.
    pub planned: Value,
    /// Its block, or the cluster itself for the pool that `node_config` describes.
    pub root: Path,
    /// Its position in the planned list, or `None` for the pool that `node_config` describes.
    pub position: Option<usize>,
}

impl Task<'_> {
    /// The `NodePool` to create.
    pub fn creation(&self) -> serde_json::Value {
        pool::creation(&self.goal)
    }
}

/// The pools that `planned` and the configuration both have, and what is to happen to each.
pub fn tasks<'a>(setting: &Setting<'a>, planned: &Value, memory: &Memory) -> Vec<Task<'a>> {
    let Setting { config, prior, place } = *setting;
    let blocks: Vec<_> = declared(config).collect();
    let pools = planned.get("node_pool").items();
    let held: HashMap<&str, &Value> =
        prior.get("node_pool").items().iter().map(|pool| (name_of(pool), pool)).collect();
    let zones_change =
        !prior.is_null() && planned.get("node_locations") != prior.get("node_locations");
    let task = |((root, block), position): (&(Path, &Value), Option<usize>)| {
        let entry = &pools[position?];
        let wanted = asked_for(entry, block);
        let old = held.get(name_of(entry)).copied().unwrap_or(&Value::Null);
        let action = if old.is_null() {
            Action::Create
        } else if entry != old
            && forces_replacement(&POOL, &Setting { config: &wanted, prior: old, place })
        {
            Action::Replace
        } else {
            Action::Update
        };
        let from = if action == Action::Update { old } else { &Value::Null };
        let mut goal = Goal::new(&POOL, place, from, wanted, memory.origin);
        // A change of the cluster's zones moves every pool.
        if zones_change && !block.get("node_locations").items().is_empty() {
            goal.insist_on("node_locations");
        }
        if is_unfinished(prior) {
            goal.insist_on_everything();
        }
        let (config, planned, root) = ((*block).clone(), entry.clone(), root.clone());
        Some(Task {
            name: name_of(entry).into(),
            action,
            goal,
            config,
            prior: old.clone(),
            planned,
            root,
            position,
        })
    };
    let positions = match_blocks(&blocks, pools, memory);
    let mut tasks: Vec<Task> = blocks.iter().zip(positions).filter_map(task).collect();
    if describes_default_pool(setting) {
        let (config, planned) = (as_default_pool(config), as_default_pool(planned));
        let prior = if prior.is_null() { Value::Null } else { default_pool_state(prior, memory) };
        let goal = Goal::new(&POOL, place, &prior, asked_for(&planned, &config), memory.origin);
        let (name, action, root) = (DEFAULT_POOL.into(), Action::Update, Path::root());
        tasks.push(Task { name, action, goal, config, prior, planned, root, position: None });
    }
    tasks
}

/// The pools that an apply deletes for good.
pub fn deletions(prior: &Value, planned: &Value) -> Vec<String> {
    let listed = planned.get("node_pool");
    if listed.is_unknown() || super::state::skips_pools(planned) {
        return Vec::new();
    }
    let staying: HashSet<&str> = listed.items().iter().map(name_of).collect();
    let names = prior.get("node_pool").items().iter().map(name_of);
    names.filter(|name| !staying.contains(name)).map(Into::into).collect()
}

/// Whether `node_config` and `node_version` are set, and have a default pool to act on.
pub fn describes_default_pool(setting: &Setting) -> bool {
    let Setting { config, prior, .. } = *setting;
    let exists = match prior.is_null() || is_unfinished(prior) || super::state::skips_pools(prior) {
        true => config.get("node_pool").is_null(),
        false => default_pool(prior).is_some(),
    };
    let is_set = !config.get("node_config").is_null()
        || config.get("node_version").as_str() != Some("") && !config.get("node_version").is_null();
    is_set && exists && !removes_default(config) && !config.get("enable_autopilot").is_true()
}

/// The default pool's entry in a cluster's state.
pub fn default_pool(state: &Value) -> Option<&Value> {
    state.get("node_pool").items().iter().find(|pool| name_of(pool) == DEFAULT_POOL)
}

/// The default pool's prior state, as `node_config` and `node_version` see it.
pub fn default_pool_state(prior: &Value, memory: &Memory) -> Value {
    let mut state = as_default_pool(prior);
    if let Some(pool) = default_pool(prior) {
        state.set("management", pool.get("management").clone());
        // Unless it is pinned, `node_version` is that of the cluster's oldest pool.
        if memory.pool.as_ref().is_none_or(|notes| notes.version.is_none()) {
            state.set("version", pool.get("version").clone());
        }
    }
    state
}
