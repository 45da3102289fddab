//! The plan for a cluster's `node_pool` list.

use super::{
    blocks::{Block, BlockAction, BlockPlanner},
    default_pool::{keeps_imported_default_pool, removes_default, turns_on_removal},
    ignored::cannot_tell_what_goes,
    ownership::{Ownership, is_auto_provisioned},
};
use crate::{
    common::{DEFAULT_POOL, cluster_name, name_of, skips_pools},
    facts::Sender,
    leftovers,
    notes::Notes,
    pool::names::{is_generated_from, name_or_prefix, prefix_of},
    rows::POOL,
    traps,
    wording::delete_command,
};
use gkeform_mapping::{Inputs, Purpose, forced_replacements, zero::is_zero};
use gkeform_model::PoolName;
use gkeform_value::{Diagnostic, Path, Value};
use std::collections::{BTreeSet, HashMap, HashSet};

/// What becomes of each pool that a cluster's state lists or its configuration declares.
#[derive(Default)]
pub struct PoolList<'a> {
    /// The blocks, in the configuration's order.
    blocks: Vec<Block<'a>>,
    /// The pools that have no block, and stay.
    others: Vec<&'a Value>,
    /// Those of them that are the cluster's own, and go at the next apply.
    postponed: Vec<&'a Value>,
    /// The pools that go for good.
    pub deleted: Vec<&'a Value>,
    /// The cluster's own pools whose fate depends on values that are not known yet.
    pub at_risk: Vec<&'a Value>,
    /// Other pools, which a block may take over once its values are known.
    pub may_be_taken_over: Vec<&'a Value>,
    /// We cannot tell yet which pools the blocks stand for.
    has_unknown_names: bool,
    order: ListOrder,
    /// What is wrong with the blocks.
    pub problems: Vec<Diagnostic>,
}

/// When a block's pool is created, from the earliest to the latest.
#[derive(PartialEq, PartialOrd)]
enum Turn {
    /// Before this apply. It has this position in prior state.
    Exists(Option<usize>),
    /// Before any old pool goes.
    New,
    /// After the old pool of its name has gone.
    MadeAgain,
}

/// The order of the planned list.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum ListOrder {
    /// No block changes anything, so the list stays as it is.
    #[default]
    AsInState,
    /// The declared pools come first and in the configuration's order, because `ignore_changes` and
    /// references go by index.
    AsConfigured,
    /// The list is not known until apply.
    Unknown,
}

impl<'a> PoolList<'a> {
    /// Plans the list from a configuration.
    pub fn plan(inputs: &Inputs<'a>, notes: &Notes, purpose: Purpose) -> Self {
        let Inputs { config, prior, .. } = *inputs;
        let ownership = Ownership::new(config, prior, notes);
        let written = config.get("node_pool");
        let has_unnamed_block = written.items().iter().any(|block| name_or_prefix(block).is_none());
        let has_unknown_names = written.is_unknown() || (has_unnamed_block && !prior.is_null());
        let mut list = Self { has_unknown_names, ..Self::default() };
        let planner = BlockPlanner { inputs: *inputs, notes, ownership: &ownership, purpose };
        list.blocks = planner.plan(&mut list.problems);
        list.sort_pools_without_a_block(inputs, &ownership, notes);

        list.find_open_matches();

        list.order = list.choose_order(config);
        for (index, block) in list.blocks.iter_mut().enumerate() {
            match list.order {
                ListOrder::AsInState => {}
                ListOrder::AsConfigured => block.position = Some(index),
                ListOrder::Unknown => block.position = None,
            }
        }
        list
    }

    /// Why the official provider would replace the cluster once its blocks are applied.
    pub fn traps(&self, cluster: &Inputs) -> Vec<Diagnostic> {
        let listed = cluster.prior.get("node_pool").items();
        let positions: HashMap<&str, usize> = listed.iter().map(name_of).zip(0..).collect();
        let mut found = Vec::new();
        // GKE lists pools in the order of their creation, so each block gets its pool's turn.
        let mut turns = Vec::new();
        for block in self.blocks.iter().filter(|block| block.action != BlockAction::Ignore) {
            let turn = match &block.action {
                BlockAction::Replace(_) if name_of(&block.planned) == name_of(block.prior) => {
                    Turn::MadeAgain
                }
                BlockAction::Create | BlockAction::Replace(_) => Turn::New,
                _ => {
                    found.extend(traps::of_pool(block.config, block.prior, &block.path));
                    found.extend(traps::of_unrecorded(block.config, block.prior, &block.path));
                    Turn::Exists(positions.get(name_of(block.prior)).copied())
                }
            };
            let mut prior = block.prior;
            if matches!(block.action, BlockAction::Replace(_)) {
                found.extend(traps::of_small_successor(block.config, &block.path));
                prior = &Value::Null;
            }
            let inputs = Inputs { config: block.config, prior, site: cluster.site };
            found.extend(leftovers::of_pool(&inputs, &block.planned, &block.path));
            turns.push((turn, &block.path));
        }
        let adds_a_pool = turns.iter().any(|(turn, _)| !matches!(turn, Turn::Exists(_)));
        if adds_a_pool || (!turns.is_empty() && !self.deleted.is_empty()) {
            let staying = self.others.iter().map(|pool| name_of(pool));
            let strays = staying.filter(|name| !is_auto_provisioned(name));
            found.extend(strays.map(traps::of_pool_without_block));
        }
        let misplaced = turns.windows(2).find(|pair| pair[0].0 > pair[1].0);
        found.extend(misplaced.map(|pair| traps::of_order(pair[0].1)));
        found
    }

    fn sort_pools_without_a_block(
        &mut self,
        inputs: &Inputs<'a>,
        ownership: &Ownership,
        notes: &Notes,
    ) {
        let matched: HashSet<usize> =
            self.blocks.iter().filter_map(|block| block.position).collect();
        let declaring = || self.blocks.iter().filter(|block| block.action != BlockAction::Ignore);
        let has_blocks = declaring().next().is_some();
        let keeps_a_block = self.has_unknown_names
            || declaring().any(|block| ownership.is_inherited(name_of(block.prior)));
        let had_blocks = keeps_a_block && was_created_from_blocks(inputs.prior);
        // A block whose growth has to wait may be meant to take the pods of a pool that goes.
        let has = |action| self.blocks.iter().any(|block| block.action == action);
        let must_wait = has(BlockAction::Postpone) && !has(BlockAction::Create);
        let may_be_abandoned = !inputs.config.get("abandoned_node_pools").is_wholly_known();
        let hides_a_block = self.blocks.iter().any(|block| block.action == BlockAction::Ignore);

        for (index, pool) in inputs.prior.get("node_pool").items().iter().enumerate() {
            let name = name_of(pool);
            if matched.contains(&index) {
                continue;
            }
            let is_ours = ownership.is_ours(name) || (had_blocks && ownership.is_inherited(name));
            let is_removed =
                name == DEFAULT_POOL && turns_on_removal(inputs) && !ownership.is_abandoned(name);
            if is_removed && keeps_imported_default_pool(inputs.prior, notes) {
                self.problems.push(default_pool_stays());
                self.others.push(pool);
            } else if (is_ours && (self.has_unknown_names || may_be_abandoned))
                || (is_removed && !removes_default(inputs.config))
            {
                self.at_risk.push(pool);
            } else if is_ours && must_wait && !is_removed {
                self.postponed.push(pool);
                self.others.push(pool);
            } else if is_ours || is_removed {
                self.problems
                    .extend((is_ours && hides_a_block).then(|| cannot_tell_what_goes(pool)));
                self.deleted.push(pool);
            } else {
                if has_blocks && ownership.may_have_had_a_block(name) {
                    self.problems.push(left_running(&cluster_name(inputs.prior).pool(name)));
                }
                self.others.push(pool);
            }
        }
    }

    /// Finds the pools that may turn out to belong to another block than they seem to.
    fn find_open_matches(&mut self) {
        let without_name = || self.blocks.iter().filter(|it| it.config.get("name").is_null());
        if self.has_unknown_names {
            self.may_be_taken_over = self.others.clone();
            // A prefix adopts a pool that no block names, and the unknown name may be that pool's.
            let adopting = without_name().filter(|block| {
                matches!(block.action, BlockAction::Update | BlockAction::Postpone)
                    && is_zero(block.prior.get("name_prefix"))
            });
            self.at_risk.extend(adopting.map(|block| block.prior));
            return;
        }
        // A pool that a killed apply left is adopted only if it fits, which unknown values leave open.
        let open = without_name()
            .filter(|block| block.action == BlockAction::Create && !block.config.is_wholly_known());
        let prefixes: Vec<&str> = open.map(|block| prefix_of(block.config)).collect();
        let may_fit =
            |pool: &&Value| prefixes.iter().any(|prefix| is_generated_from(name_of(pool), prefix));
        self.may_be_taken_over = self.others.iter().copied().filter(may_fit).collect();
    }

    fn choose_order(&self, config: &Value) -> ListOrder {
        let is_undecided = self.has_unknown_names
            || !self.at_risk.is_empty()
            || !self.may_be_taken_over.is_empty()
            || !config.get("abandoned_node_pools").is_wholly_known();
        let adds_or_deletes =
            !self.deleted.is_empty() || self.blocks.iter().any(|it| it.prior.is_null());
        let is_in_order =
            self.blocks.iter().zip(0..).all(|(block, index)| block.position == Some(index));
        // A value that is not known yet may turn out to change nothing, and then the order stays.
        let may_keep_its_order = !adds_or_deletes && !config.get("node_pool").is_wholly_known();
        let is_changed =
            |block: &Block| block.action == BlockAction::Postpone || block.planned != *block.prior;
        // Such a value may also spare a pool its replacement, or postpone a block that is out of order.
        let has_open_action = self.blocks.iter().enumerate().any(|(index, block)| {
            let is_moved = block.position.is_some_and(|position| position != index);
            let is_replaced = matches!(block.action, BlockAction::Replace(_));
            (is_moved || is_replaced) && !block.config.is_wholly_known()
        });
        if is_undecided || has_open_action || (may_keep_its_order && !is_in_order) {
            ListOrder::Unknown
        } else if adds_or_deletes || self.blocks.iter().any(is_changed) {
            ListOrder::AsConfigured
        } else {
            ListOrder::AsInState
        }
    }

    /// Reads the same from a plan that is made already, of which we see no configuration.
    pub fn between(inputs: &Inputs<'a>, after: &Value, sender: Sender) -> Self {
        let Inputs { config, prior, site } = *inputs;
        let listed = prior.get("node_pool").items();
        let mut pools = Self::default();
        if after.get("node_pool").is_unknown() {
            pools.at_risk = listed.iter().collect();
            return pools;
        }
        let mut unmatched: HashMap<&str, &Value> =
            listed.iter().map(|it| (name_of(it), it)).collect();
        for (index, block) in config.get("node_pool").items().iter().enumerate() {
            let planned = after.get("node_pool").items()[index].clone();
            let old = unmatched.remove(name_of(block)).unwrap_or(&Value::Null);
            if planned == *old {
                continue;
            }
            let forced = forced_replacements(&POOL, &Inputs { config: block, prior: old, site });
            // The official provider never replaces one block's pool, but the whole cluster. A plan of
            // `gkeform run` bears that provider's name, and shows such a pool with new groups.
            let may_replace =
                sender == Sender::Ours || planned.get("instance_group_urls").is_unknown();
            let action = if old.is_null() {
                BlockAction::Create
            } else if forced.is_empty() || !may_replace {
                BlockAction::Update
            } else {
                BlockAction::Replace(forced)
            };
            let (path, position) = (Path::from("node_pool").index(index), Some(index));
            pools.blocks.push(Block { path, config: block, prior: old, action, planned, position });
        }
        if !skips_pools(after) {
            pools.deleted =
                listed.iter().filter(|it| unmatched.contains_key(name_of(it))).collect();
        }
        pools
    }

    /// The planned `node_pool`, where `prior` is that of prior state.
    pub fn planned(&self, prior: &Value) -> Value {
        match self.order {
            ListOrder::Unknown => Value::Unknown,
            ListOrder::AsInState => prior.clone(),
            ListOrder::AsConfigured if self.blocks.is_empty() && self.others.is_empty() => {
                Value::Null
            }
            ListOrder::AsConfigured => {
                let declared = self.blocks.iter().map(|block| &block.planned);
                declared.chain(self.others.iter().copied()).cloned().collect()
            }
        }
    }

    /// The planned `declared_node_pools`.
    pub fn planned_ownership(&self, ownership: &Ownership) -> Value {
        if self.order == ListOrder::Unknown {
            return Value::Unknown;
        }
        let mut names: BTreeSet<&str> = self.postponed.iter().map(|pool| name_of(pool)).collect();
        for block in &self.blocks {
            let Some(name) = block.planned.get("name").as_str() else { return Value::Unknown };
            if block.action != BlockAction::Ignore || ownership.is_ours(name) {
                names.insert(name);
            }
        }
        names.into_iter().collect()
    }

    /// The blocks whose pools an apply creates, updates or replaces. While its name is unknown, a
    /// block may yet turn out to stand for any pool, so it is not among them.
    pub fn active_blocks(&self) -> impl Iterator<Item = &Block<'a>> {
        self.blocks.iter().filter(|block| {
            let is_unmatched = self.has_unknown_names && name_or_prefix(block.config).is_none();
            !is_unmatched && !matches!(block.action, BlockAction::Ignore | BlockAction::Postpone)
        })
    }

    /// The cluster's own pools that are left to the next apply.
    pub fn postponed_names(&self) -> Vec<String> {
        let blocks = self.blocks.iter().filter(|block| block.action == BlockAction::Postpone);
        let pools = blocks.map(|block| block.prior).chain(self.postponed.iter().copied());
        pools.map(|pool| name_of(pool).into()).collect()
    }

    /// The pools that blocks declare, as far as their names are known.
    pub fn declared_names(&self) -> Vec<String> {
        let declaring = self.blocks.iter().filter(|block| block.action != BlockAction::Ignore);
        let names = declaring.map(|block| name_of(&block.planned));
        names.filter(|name| !name.is_empty()).map(Into::into).collect()
    }

    /// The pools that an apply deletes, or replaces under another name, or may.
    pub fn names_that_may_go(&self) -> Vec<String> {
        let mut going = [self.deleted.as_slice(), &self.at_risk].concat();
        for block in self.blocks.iter().filter(|block| !block.prior.is_null()) {
            if name_of(block.prior) != name_of(&block.planned) {
                going.push(block.prior);
            }
        }
        going.into_iter().map(|pool| name_of(pool).into()).collect()
    }
}

/// A cluster is created either from blocks or with a default pool, and the latter takes a count. The
/// official provider's state has no other sign that its pools were blocks, and not resources.
fn was_created_from_blocks(prior: &Value) -> bool {
    is_zero(prior.get("initial_node_count")) && !removes_default(prior)
}

fn default_pool_stays() -> Diagnostic {
    let detail = "The imported cluster has a pool named `default-pool` that is in use, and \
                  another resource may manage it. To delete it, apply once with \
                  `remove_default_node_pool = false`, and then again with `true`.";
    Diagnostic::warning("The default pool stays").detail(detail).at("remove_default_node_pool")
}

fn left_running(name: &PoolName) -> Diagnostic {
    let detail = format!(
        "gkeform deletes a pool only if it knows that a `node_pool` block of this cluster \
         declared it. State that was imported, or that the official provider wrote, does not \
         record that. If a resource manages the pool, or you want to keep it, add it to \
         `abandoned_node_pools`. To delete it, run this when other pools can take its pods:{}",
        delete_command(name)
    );
    let summary = format!("Node pool `{}` has no block, and keeps running", name.pool);
    Diagnostic::warning(summary).detail(detail).at("node_pool")
}
