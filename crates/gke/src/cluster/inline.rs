//! The plan for a cluster's `node_pool` list.

use super::{
    default_pool::{default_pool, removes_default},
    matching::match_blocks,
    ownership::Ownership,
};
use crate::{
    common::{DEFAULT_POOL, is_creation, name_of},
    notes::{Notes, Origin},
    pool::{
        self,
        names::name_or_prefix,
        plan::{History, may_recreate_nodes},
        state::size_in_state,
    },
    rows::POOL,
};
use gkeform_mapping::{Diff, Forced, Inputs, Purpose, forced_replacements};
use gkeform_value::{Diagnostic, Path, Value};
use std::collections::{BTreeSet, HashMap, HashSet};

/// What happens to the pool of one block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BlockAction {
    /// It is created.
    Create,
    /// It changes in place, if it needs any change.
    Update,
    /// A new pool takes its place, for these reasons.
    Replace(Vec<Forced>),
}

/// One `node_pool` block that declares a pool.
pub struct Block<'a> {
    pub path: Path,
    pub config: &'a Value,
    /// The pool that it stands for in prior state, or null.
    pub held: &'a Value,
    pub action: BlockAction,
    pub planned: Value,
    /// Its position in the planned list, if that is known.
    pub position: Option<usize>,
}

/// What becomes of each pool that a cluster's state lists or its configuration declares.
#[derive(Default)]
pub struct PoolList<'a> {
    /// The blocks that declare a pool.
    pub blocks: Vec<Block<'a>>,
    /// The pools that go for good.
    pub deleted: Vec<&'a Value>,
    /// The cluster's own pools whose fate values that are not known yet decide.
    pub at_risk: Vec<&'a Value>,
    /// Other pools, which a block whose name is not known yet may take over.
    pub may_be_taken_over: Vec<&'a Value>,
    /// The planned `node_pool`.
    pub list: Value,
    /// The planned `declared_node_pools`.
    pub declared: Value,
    /// What is wrong with the blocks.
    pub problems: Vec<Diagnostic>,
}

/// One entry of the configuration's list, before it is planned.
struct Written<'a> {
    index: usize,
    config: &'a Value,
}

impl<'a> PoolList<'a> {
    /// Plans the list from a configuration. Whenever a block changes anything, the declared pools
    /// come first and in the configuration's order, because `ignore_changes` and references go by
    /// index.
    pub fn plan(inputs: &Inputs<'a>, notes: &Notes, purpose: Purpose) -> Self {
        let Inputs { config, prior, site } = *inputs;
        let held = prior.get("node_pool").items();
        let ownership = Ownership::new(config, prior, notes);
        let written = written_blocks(config);
        let plan_block = |config: &Value, prior: &Value| {
            let history = History::of_inline_pool(notes, prior);
            pool::plan::plan(Inputs { config, prior, site }, history, purpose)
        };
        let configs: Vec<&Value> = written.iter().map(|block| block.config).collect();
        let matches = match_blocks(&configs, held, &ownership, plan_block);

        let mut pools = Self::default();
        // Each block's entry, and the index in prior state of the entry that it takes the place of.
        let mut entries: Vec<(Value, Option<usize>)> = Vec::new();
        let mut declared = Vec::new();
        let mut is_changed = false;
        for (&Written { index, config: block }, &found) in written.iter().zip(&matches) {
            let path = Path::from("node_pool").index(index);
            let old = found.map_or(&Value::Null, |found| &held[found]);
            if is_copied_from_state(block) {
                if found.is_some() {
                    declared
                        .extend(ownership.is_ours(name_of(old)).then(|| old.get("name").clone()));
                    entries.push((old.clone(), found));
                }
                continue;
            }
            let (mut action, mut planned) = (BlockAction::Create, Value::Null);
            if found.is_some() {
                let mut diff = plan_block(block, old);
                let is_in_line = written.len() == config.get("node_pool").items().len();
                let at_index = held.get(index).filter(|_| is_in_line && found != Some(index));
                // A pool that is not healthy may be a successor, which an apply has to see through.
                let can_wait = !notes.statuses.contains_key(name_of(old));
                if can_wait && at_index.is_some_and(|other| may_be_copied_from(other, block, &diff))
                {
                    pools.problems.push(postponed(old, &path));
                    declared.push(old.get("name").clone());
                    entries.push((old.clone(), found));
                    is_changed = true;
                    continue;
                }
                let inputs = Inputs { config: block, prior: old, site };
                let applied = notes.inline.get(name_of(old));
                pools.problems.extend(pool::plan::check_unrecorded_size(&inputs, applied, &path));
                diff.forced.extend(ownership.forced_by_status(old));
                let is_unchanged = diff.differences.is_empty() && purpose == Purpose::Plan;
                planned = if is_unchanged { old.clone() } else { diff.planned };
                action = if diff.forced.is_empty() {
                    BlockAction::Update
                } else {
                    BlockAction::Replace(diff.forced)
                };
            }
            if action != BlockAction::Update {
                pools.problems.extend(pool::plan::check_new(block, &path));
                let inputs = Inputs { config: block, prior: &Value::Null, site };
                planned = pool::plan::plan(inputs, History::default(), Purpose::Plan).planned;
            }
            is_changed |= planned != *old;
            declared.push(planned.get("name").clone());
            // While its name is unknown, a block may yet turn out to stand for a pool that exists.
            if prior.is_null() || name_or_prefix(block).is_some() {
                let position = Some(entries.len());
                let planned = planned.clone();
                pools.blocks.push(Block {
                    path,
                    config: block,
                    held: old,
                    action,
                    planned,
                    position,
                });
            }
            entries.push((planned, found));
        }
        pools.problems.extend(repeated_names(&written));

        let others = pools.sort_unmatched(inputs, &written, &matches, &ownership, notes);
        is_changed |= !pools.deleted.is_empty();
        pools.declared = sorted_names(declared);
        let keeps_order = entries.iter().zip(0..).all(|((_, found), index)| *found == Some(index));
        let is_undecided = has_unknown_names(inputs)
            || !pools.at_risk.is_empty()
            || !config.get("abandoned_node_pools").is_wholly_known();
        if is_undecided {
            pools.declared = Value::Unknown;
        }
        // Whether the list is put in order depends on whether anything turns out to change.
        let may_be_unchanged = !config.get("node_pool").is_wholly_known()
            && pools.deleted.is_empty()
            && entries.iter().all(|(_, found)| found.is_some());
        if is_undecided || (!keeps_order && may_be_unchanged) {
            pools.list = Value::Unknown;
            pools.blocks.iter_mut().for_each(|block| block.position = None);
        } else if is_changed {
            let list: Vec<Value> =
                entries.into_iter().map(|(entry, _)| entry).chain(others).collect();
            pools.list = if list.is_empty() { Value::Null } else { list.into() };
        } else {
            pools.list = prior.get("node_pool").clone();
            for block in &mut pools.blocks {
                block.position = block.position.and_then(|position| entries[position].1);
            }
        }
        pools
    }

    /// Decides the fate of the pools that no block stands for. Returns those that stay listed.
    fn sort_unmatched(
        &mut self,
        inputs: &Inputs<'a>,
        written: &[Written],
        matches: &[Option<usize>],
        ownership: &Ownership,
        notes: &Notes,
    ) -> Vec<Value> {
        let Inputs { config, prior, .. } = *inputs;
        let matched: HashSet<usize> = matches.iter().flatten().copied().collect();
        let has_inherited_block =
            self.blocks.iter().any(|it| ownership.is_inherited(name_of(it.held)));
        let has_unknown_names = has_unknown_names(inputs);
        let mut staying = Vec::new();
        for (index, pool) in prior.get("node_pool").items().iter().enumerate() {
            if matched.contains(&index) {
                continue;
            }
            let name = name_of(pool);
            let is_ours = ownership.is_ours(name)
                || (ownership.is_inherited(name) && (has_inherited_block || has_unknown_names));
            let is_removed =
                name == DEFAULT_POOL && turns_on_removal(inputs) && !ownership.is_abandoned(name);
            if is_removed && keeps_imported_default_pool(prior, notes) {
                self.problems.push(default_pool_stays());
                staying.push(pool.clone());
            } else if (is_ours && has_unknown_names) || (is_removed && !removes_default(config)) {
                self.at_risk.push(pool);
            } else if is_ours || is_removed {
                self.deleted.push(pool);
            } else {
                self.may_be_taken_over.extend(has_unknown_names.then_some(pool));
                staying.push(pool.clone());
            }
        }
        if written.iter().any(|block| is_copied_from_state(block.config)) {
            let uncertain = self.deleted.iter().filter(|pool| ownership.is_ours(name_of(pool)));
            self.problems.extend(uncertain.map(|pool| cannot_tell_what_goes(pool)));
        }
        staying
    }

    /// Reads the same from a plan that is made already, of which we see no configuration.
    pub fn between(inputs: &Inputs<'a>, after: &Value) -> Self {
        let Inputs { config, prior, site } = *inputs;
        let held = prior.get("node_pool").items();
        let mut pools = Self::default();
        if after.get("node_pool").is_unknown() {
            pools.at_risk = held.iter().collect();
            return pools;
        }
        let mut unmatched: HashMap<&str, &Value> =
            held.iter().map(|it| (name_of(it), it)).collect();
        for (index, block) in config.get("node_pool").items().iter().enumerate() {
            let planned = after.get("node_pool").items()[index].clone();
            let old = unmatched.remove(name_of(block)).unwrap_or(&Value::Null);
            if planned == *old {
                continue;
            }
            let forced = forced_replacements(&POOL, &Inputs { config: block, prior: old, site });
            let action = if old.is_null() {
                BlockAction::Create
            } else if forced.is_empty() {
                BlockAction::Update
            } else {
                BlockAction::Replace(forced)
            };
            let (path, position) = (Path::from("node_pool").index(index), Some(index));
            pools.blocks.push(Block { path, config: block, held: old, action, planned, position });
        }
        if !crate::common::skips_pools(after) {
            pools.deleted = held.iter().filter(|it| unmatched.contains_key(name_of(it))).collect();
        }
        pools
    }

    /// The pools that blocks declare, as far as their names are known.
    pub fn declared_names(&self) -> Vec<String> {
        let names = self.blocks.iter().map(|block| name_of(&block.planned));
        names.filter(|name| !name.is_empty()).map(Into::into).collect()
    }

    /// The pools that an apply deletes or replaces under another name, or may.
    pub fn names_that_may_go(&self) -> Vec<String> {
        let renamed = self.blocks.iter().filter(|it| name_of(it.held) != name_of(&it.planned));
        let going = renamed
            .map(|block| block.held)
            .chain(self.deleted.iter().chain(&self.at_risk).copied());
        going.filter(|pool| !pool.is_null()).map(|pool| name_of(pool).into()).collect()
    }
}

/// The blocks of the configuration. One for a default pool that is removed only shapes the
/// throwaway pool, and declares nothing.
fn written_blocks(config: &Value) -> Vec<Written<'_>> {
    let mut blocks = Vec::new();
    for (index, block) in config.get("node_pool").items().iter().enumerate() {
        if !(removes_default(config) && name_of(block) == DEFAULT_POOL) {
            blocks.push(Written { index, config: block });
        }
    }
    blocks
}

/// Whether we cannot tell yet which pools the blocks stand for.
fn has_unknown_names(inputs: &Inputs) -> bool {
    let blocks = inputs.config.get("node_pool");
    let is_unnamed = blocks.items().iter().any(|block| name_or_prefix(block).is_none());
    blocks.is_unknown() || (is_unnamed && !inputs.prior.is_null())
}

/// `ignore_changes` on a whole block hands us its entry in state, outputs too.
fn is_copied_from_state(block: &Value) -> bool {
    !block.get("instance_group_urls").is_null() && !block.is_unknown()
}

/// `ignore_changes` on an argument of `node_pool[1]` copies it from the second entry in state. If
/// that is another pool, the block seems to ask for a change that nobody wrote.
fn may_be_copied_from(other: &Value, block: &Value, diff: &Diff) -> bool {
    diff.differences.iter().any(|difference| {
        let argument = difference.argument;
        let touches_nodes = ["node_count", "node_locations"].contains(&argument.path.as_str())
            || may_recreate_nodes(argument)
            || !POOL.can_update(argument);
        let written = block.get_nested(&argument.path);
        touches_nodes && !written.is_null() && written == other.get_nested(&argument.path)
    })
}

/// The flag acts when it is turned on. Later, a pool of that name is another resource's.
pub fn turns_on_removal(inputs: &Inputs) -> bool {
    let flag = inputs.config.get("remove_default_node_pool");
    (flag.is_true() || flag.is_unknown())
        && !removes_default(inputs.prior)
        && !is_creation(inputs.prior)
}

/// An import cannot know whether the flag was on already, and a pool of that name came later. So a
/// pool that may be in use stays, unless it is all that a create which was cut short left behind.
pub fn keeps_imported_default_pool(prior: &Value, notes: &Notes) -> bool {
    if notes.origin != Origin::Imported {
        return false;
    }
    let Some(pool) = default_pool(prior) else { return true };
    let size = size_in_state(pool, prior, notes);
    let is_as_created = prior.get("node_pool").items().len() == 1
        && size.per_zone().is_some_and(|nodes| *prior.get("initial_node_count") == nodes.into());
    !pool.get("autoscaling").is_null() || !(size.total().is_zero() || is_as_created)
}

fn sorted_names(names: Vec<Value>) -> Value {
    let known: Option<BTreeSet<&str>> = names.iter().map(Value::as_str).collect();
    known.map_or(Value::Unknown, |names| names.into_iter().collect())
}

fn repeated_names(written: &[Written]) -> Vec<Diagnostic> {
    let mut seen = HashSet::new();
    let mut problems = Vec::new();
    for Written { index, config } in written {
        if !name_of(config).is_empty() && !seen.insert(name_of(config)) {
            let summary = format!("Node pool `{}` is declared twice", name_of(config));
            let detail = "Two `node_pool` blocks have this name. Give each its own. If \
                          `ignore_changes` names a whole block, take that out for this apply.";
            problems.push(
                Diagnostic::error(summary).detail(detail).at(Path::from("node_pool").index(*index)),
            );
        }
    }
    problems
}

fn postponed(pool: &Value, path: &Path) -> Diagnostic {
    let summary = format!("The changes to node pool `{}` wait for the next apply", name_of(pool));
    let detail = "State lists another pool at this block's index, and the block asks for one of that \
                  pool's values. `ignore_changes` may have copied it from there. This apply puts the \
                  list in order, and the next plan shows the changes that you wrote.";
    Diagnostic::warning(summary).detail(detail).at(path.clone())
}

fn cannot_tell_what_goes(pool: &Value) -> Diagnostic {
    let summary = format!("Cannot tell whether node pool `{}` is still wanted", name_of(pool));
    let detail = "No block names it, but `ignore_changes` hides a whole `node_pool` block, which may \
                  be its own. Take that block out of `ignore_changes` for this apply.";
    Diagnostic::error(summary).detail(detail).at("node_pool")
}

fn default_pool_stays() -> Diagnostic {
    let detail = "The imported cluster has a pool named `default-pool` that is in use, and another \
                  resource may manage it. To delete it, apply once with \
                  `remove_default_node_pool = false`, then turn that on.";
    Diagnostic::warning("The default pool stays").detail(detail).at("remove_default_node_pool")
}
