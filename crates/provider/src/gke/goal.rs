//! What an apply is to achieve for one cluster or pool, and how far GKE is from it.

use super::{
    diff::{left_out, real_changes},
    extra,
    mapping::{
        Change, Dig, Planner, Stage, api_value, asked_for, changes, is_zero, overlay,
        strip_outputs, with_entries_of, write,
    },
    memory::{Filled, Origin},
    steps::{self, Step},
    table::{Argument, Draft, Life, Place, Route, Setting, Table, spelling},
};
use gkeform_model::json::JsonPath;
use gkeform_value::Value;
use serde_json::Value as Json;

/// A cluster or a pool as GKE holds it.
pub struct Observed {
    /// The API's JSON.
    pub api: Json,
    /// The same as arguments, read with the goal's memory.
    pub state: Value,
}

/// The changes that a plan showed. Nothing else is touched, even if it has drifted since.
pub struct Goal<'a> {
    /// The resource's table.
    pub table: &'static Table,
    /// The arguments that are asked for.
    pub wanted: Value,
    /// The memory to read GKE's state with.
    pub remembered: Value,
    place: Place<'a>,
    asked: Vec<&'static Argument>,
    extra: Json,
    extra_resets: Json,
}

impl<'a> Goal<'a> {
    /// The goal of going from `prior`, which is null for a create, to `wanted`.
    pub fn new(
        table: &'static Table,
        place: Place<'a>,
        prior: &Value,
        wanted: Value,
        origin: Origin,
    ) -> Self {
        let mut asked = changes(&table.arguments, prior, &wanted);
        let all_extra = extra::of(&wanted);
        asked.retain(|change| {
            !is_first_floating(change) && !extra::covers(&all_extra, change.argument)
        });
        // Entries that an import found may be another tool's, so they are never removed.
        let remembered = match origin {
            Origin::Imported => wanted.clone(),
            _ => with_entries_of(&table.arguments, wanted.clone(), prior),
        };
        let changes_extra = asked.iter().any(|change| change.argument.name == extra::NAME);
        let extra_resets = extra::resets(&extra::of(prior), &all_extra);
        let extra = if changes_extra { all_extra } else { Json::Null };
        let asked = asked.into_iter().map(|change| change.argument).collect();
        Self { table, wanted, remembered, place, asked, extra, extra_resets }
    }

    /// Also brings the argument at `path` to its wanted value, which an earlier step may disturb.
    pub fn insist_on(&mut self, path: &str) {
        self.asked.extend(self.table.argument(path));
    }

    /// The arguments that change.
    pub fn asked(&self) -> impl Iterator<Item = &'static Argument> {
        self.asked.iter().copied()
    }

    /// Whether the argument at `path` is among the changes.
    pub fn asks_for(&self, path: &str) -> bool {
        self.asked.iter().any(|argument| argument.path == path)
    }

    /// Whether no request can be needed, whatever GKE holds.
    pub fn is_idle(&self) -> bool {
        let needs_nothing = |argument: &&Argument| {
            matches!(argument.life, Life::Local) && argument.name != extra::NAME
        };
        self.asked.iter().all(needs_nothing)
    }

    /// Also brings about everything else that is wanted, as after a create.
    pub fn insist_on_everything(&mut self) {
        self.extra = extra::of(&self.wanted);
        let all = changes(&self.table.arguments, &Value::Null, &self.wanted).into_iter();
        self.asked
            .extend(all.filter(|change| !is_first_floating(change)).map(|change| change.argument));
    }

    /// The API object for a create request.
    pub fn creation(&self) -> Json {
        let mut api = write(&self.table.arguments, &self.wanted, &self.place);
        extra::merge(&mut api, &self.extra);
        strip_outputs(self.table.message, &mut api);
        api
    }

    /// How `state` differs from what is wanted, whether the plan showed it or not.
    fn differences(&self, state: &Value) -> Vec<Change> {
        let setting = Setting { config: &self.wanted, prior: state, place: self.place };
        let planned = Planner { setting, stage: Stage::Check }.plan(&self.table.arguments);
        real_changes(self.table, state, &asked_for(&planned, &self.wanted))
    }

    fn was_asked(&self, change: &Change) -> bool {
        self.asked.iter().any(|argument| std::ptr::eq(*argument, change.argument))
    }

    /// The changes that are still to be made.
    pub fn pending(&self, state: &Value) -> Vec<Change> {
        let mut pending = self.differences(state);
        pending.retain(|change| {
            self.was_asked(change) && !matches!(change.argument.life, Life::Local)
        });
        pending
    }

    /// `planned` as the memory to store state with. Changes that were not made are left as they
    /// were in `prior`, so that the next plan shows them again.
    pub fn memory_after(&self, observed: &Observed, planned: &Value, prior: &Value) -> Value {
        let mut pending = self.pending(&observed.state);
        pending.retain(|change| !is_floating(change));
        if pending.is_empty() {
            return planned.clone();
        }
        let mut memory = with_entries_of(&self.table.arguments, planned.clone(), prior);
        for change in pending.iter().filter(|change| !change.argument.shared) {
            let argument = change.outermost();
            memory.bury(&argument.path, prior.dig(&argument.path).clone());
        }
        memory
    }

    /// The API paths of `extra_api_fields` that GKE does not hold yet.
    pub fn pending_extras(&self, held: &Json) -> Vec<String> {
        extra::unmet(&self.extra, held)
    }

    /// What GKE holds, with the pending changes laid over it.
    pub fn desired(&self, observed: &Observed) -> Json {
        let mut desired = observed.api.clone();
        for change in self.pending(&observed.state) {
            for path in &change.argument.displaces {
                if let Some(displaced) =
                    self.table.argument(path).filter(|_| self.wanted.dig(path).is_null())
                {
                    desired.remove_at(&displaced.api);
                }
            }
            overlay(&mut desired, &change, &self.place);
        }
        extra::merge(&mut desired, &self.extra_resets);
        extra::merge(&mut desired, &self.extra);
        desired
    }

    /// The requests that lead from `observed` to the goal, in order. With `merge`, a pool's
    /// changes share one request wherever GKE may allow that.
    pub fn steps(&self, observed: &Observed, merge: bool) -> Vec<Step> {
        let of_arguments = self.pending(&observed.state).into_iter().filter_map(|change| {
            Some((self.table.route_of(change.argument)?, change.argument.path.clone()))
        });
        let extras = self.pending_extras(&observed.api).into_iter();
        let extras = extras.chain(extra::unmet(&self.extra_resets, &observed.api));
        let of_extras =
            extras.filter_map(|path| Some((self.table.route(&path)?, extra::NAME.into())));
        let routes: Vec<(Route, String)> = of_arguments.chain(of_extras).collect();
        if routes.is_empty() {
            return Vec::new();
        }
        let desired = self.desired(observed);
        let draft = Draft { held: &observed.api, desired: &desired, wanted: &self.wanted };
        steps::arrange(self.table, routes, &draft, merge)
    }

    /// Compares the end of an apply with the goal. `filled` is what GKE had chosen before, or
    /// `None` after a create, when whatever it holds for an omitted argument is its own choice.
    pub fn outcome(&self, observed: &Observed, config: &Value, filled: Option<&Filled>) -> Verdict {
        let mut verdict = Verdict::default();
        for change in self.differences(&observed.state) {
            if matches!(change.argument.life, Life::Local) || is_floating(&change) {
                continue;
            }
            let asked = self.was_asked(&change);
            // GKE may answer a reset with a default of its own, but a switch has to move.
            let may_be_default = !asked || filled.is_none() || change.before.as_bool().is_none();
            match left_out(&change, config).filter(|_| may_be_default) {
                Some(argument) if asked || filled.is_none() => {
                    let held = api_value(argument, observed.state.dig(&argument.path));
                    verdict.filled.insert(argument.path.clone(), held);
                    if asked && filled.is_some() {
                        verdict.defaulted.push(change);
                    }
                }
                _ if asked => verdict.unmet.push(change),
                _ => {}
            }
        }
        let still_left_out = |(path, _): &(&String, &Json)| config.dig(path).is_null();
        for (path, held) in filled.into_iter().flatten().filter(still_left_out) {
            verdict.filled.entry(path.clone()).or_insert_with(|| held.clone());
        }
        verdict.unmet_extras = self.pending_extras(&observed.api);
        verdict
    }
}

/// A create has already resolved such a version, and asking again would upgrade.
fn is_first_floating(change: &Change) -> bool {
    is_floating(change) && is_zero(&change.before)
}

fn is_floating(change: &Change) -> bool {
    change.argument.name.ends_with("version")
        && change.after.as_str().is_some_and(spelling::is_floating)
}

/// How the end of an apply compares with its goal.
#[derive(Default)]
pub struct Verdict {
    /// What was asked for and did not take.
    pub unmet: Vec<Change>,
    /// The same for `extra_api_fields`, as API paths.
    pub unmet_extras: Vec<String>,
    /// Arguments that were reset, and for which GKE holds a value all the same.
    pub defaulted: Vec<Change>,
    /// Values that GKE chose for arguments that were left out.
    pub filled: Filled,
}
