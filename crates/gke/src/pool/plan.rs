//! The plan for a pool's settings, whether it is a resource, an inline block or the default pool.

use super::names::LONGEST_PREFIX;
use crate::{
    common::name_of,
    notes::{Notes, PoolNotes},
    rows::{
        POOL,
        disruptions::{Effect, OF_POOL, rows_for},
    },
};
use gkeform_mapping::{Argument, Choices, Diff, Inputs, Purpose, extra};
use gkeform_model::version;
use gkeform_value::{Diagnostic, Path, Value};

/// What our notes say of one pool's past.
#[derive(Clone, Copy, Default)]
pub struct History<'a> {
    /// What its configuration said at our last apply. `None` if we have never applied it.
    pub applied: Option<&'a PoolNotes>,
    /// The version that it had when we first saw it, if another tool made its state.
    pub first_version: Option<&'a str>,
    /// Its `taint` in state may hold taints that GKE added.
    pub lists_gke_taints: bool,
}

impl<'a> History<'a> {
    /// The history of a pool resource, or of the default pool that `node_config` describes.
    pub fn of_own_pool(notes: &'a Notes, name: &str) -> Self {
        let first_version = notes.first_versions.get(name).map(String::as_str);
        Self {
            applied: notes.pool.as_ref(),
            first_version,
            lists_gke_taints: notes.lists_gke_taints,
        }
    }

    /// The history of a pool that a `node_pool` block declares.
    pub fn of_inline_pool(notes: &'a Notes, pool: &Value) -> Self {
        Self { applied: notes.inline.get(name_of(pool)), ..Self::of_own_pool(notes, name_of(pool)) }
    }
}

/// Checks what needs neither state nor GKE, for the pool at `root`.
pub fn validate(config: &Value, root: &Path) -> Vec<Diagnostic> {
    let mut problems = gkeform_mapping::validate(&POOL.arguments, config, root);
    problems.extend(extra::validate(config, &POOL, root));
    problems
}

/// Plans one pool.
pub fn plan(inputs: Inputs, history: History, purpose: Purpose) -> Diff {
    let config = without_automatic_drift(&inputs, history);
    let choices = history.applied.map_or(Choices::NONE, PoolNotes::choices);
    let mut diff = Diff::new(&POOL, Inputs { config: &config, ..inputs }, purpose, choices);
    let makes_new_groups = diff.differences.iter().any(|difference| {
        let argument = difference.argument;
        ["node_locations", "ignore_node_count_changes"].contains(&argument.path.as_str())
            || may_recreate_nodes(argument)
    });
    if makes_new_groups {
        plan_groups_as_unknown(&mut diff.planned);
    }
    if diff.difference("node_locations").is_some() {
        plan_size_in_new_zones(&mut diff.planned, inputs.config);
    }
    // A pool that stops autoscaling may be resized although `node_count` stays, and a resize
    // overwrites the initial count.
    if stops_autoscaling(inputs.prior, &diff.planned) && !config.get("node_count").is_null() {
        diff.planned.set("initial_node_count", Value::Unknown);
    }
    diff
}

/// Whether a pool that autoscales is planned not to.
pub(crate) fn stops_autoscaling(prior: &Value, planned: &Value) -> bool {
    !prior.get("autoscaling").items().is_empty() && planned.get("autoscaling").items().is_empty()
}

/// `node_count` is an average over zones that may be uneven, so other zones may give another. Where
/// it is written, a resize sets that right, and overwrites the initial count.
pub(crate) fn plan_size_in_new_zones(planned: &mut Value, config: &Value) {
    if config.get("node_count").is_null() {
        planned.set("node_count", Value::Unknown);
    } else if planned.get("autoscaling").items().is_empty() {
        planned.set("initial_node_count", Value::Unknown);
    }
}

/// Whether a change to this argument of a pool may recreate its nodes.
pub(crate) fn may_recreate_nodes(argument: &Argument) -> bool {
    let rows = rows_for(OF_POOL, &argument.api);
    let mut effects = rows.iter().flat_map(|row| row.effects);
    effects.any(|effect| matches!(effect, Effect::SurgesNodes(_) | Effect::UpgradesNodes(_)))
}

/// Plans a pool's instance groups as unknown.
pub fn plan_groups_as_unknown(planned: &mut Value) {
    planned.set("instance_group_urls", Value::Unknown);
    planned.set("managed_instance_group_urls", Value::Unknown);
}

/// The configuration, with state's value in place of each that GKE's automation has moved.
fn without_automatic_drift(inputs: &Inputs, history: History) -> Value {
    let prior = inputs.prior;
    let mut config = inputs.config.clone();
    if prior.is_null() {
        return config;
    }
    if is_floor(config.get("version"), prior, history) {
        config.set("version", prior.get("version").clone());
    }
    if leaves_size_to_autoscaler(&config, prior, history.applied) {
        config.set("node_count", prior.get("node_count").clone());
    }
    let had_labels = history.applied.is_some_and(|notes| notes.labels);
    if had_labels && config.get_nested("node_config.labels").is_null() {
        config.set_nested("node_config.labels", Value::empty_object());
    }
    if history.lists_gke_taints && lacks_only_gke_taints(&config, prior) {
        config.set_nested("node_config.taint", prior.get_nested("node_config.taint").clone());
    }
    config
}

/// Whether the configuration has the taints that state has, apart from some of GKE's own.
fn lacks_only_gke_taints(config: &Value, prior: &Value) -> bool {
    let Some(argument) = POOL.argument("node_config.taint") else { return false };
    let (written, held) = (config.get_nested(&argument.path), prior.get_nested(&argument.path));
    let is_gke_taint =
        |taint: &Value| taint.get("key").as_str().is_some_and(|key| argument.is_gke_entry(key));
    !config.get("node_config").is_unknown()
        && written.is_wholly_known()
        && written.items().iter().all(|taint| held.items().contains(taint))
        && held.items().iter().all(|taint| written.items().contains(taint) || is_gke_taint(taint))
}

/// With auto-upgrade on, a pin that has not changed only says how old the nodes may be.
fn is_floor(pin: &Value, prior: &Value, history: History) -> bool {
    let Some(pin) = pin.as_nonempty_str() else { return false };
    let is_unchanged = match history.applied {
        Some(notes) => notes.version.as_deref() == Some(pin),
        None if version::is_floating(pin) => true,
        // Nothing records the old pin, but a pin that the pool met when we first saw it was that.
        None => history.first_version.is_some_and(|first| version::matches(pin, first)),
    };
    let held = prior.get("version").as_str().unwrap_or_default();
    let is_overtaken =
        prior.get_nested("management.auto_upgrade").is_true() && version::is_older(pin, held);
    is_unchanged && (is_overtaken || version::is_floating(pin))
}

/// An autoscaled pool is resized only when the user changes the number.
fn leaves_size_to_autoscaler(config: &Value, prior: &Value, notes: Option<&PoolNotes>) -> bool {
    let Some(count) = config.get("node_count").as_i64() else { return false };
    if prior.get("autoscaling").is_null() || config.get("autoscaling").is_null() {
        return false;
    }
    match notes {
        Some(notes) => notes.node_count == Some(count),
        // With no record of the old number, only growth past the last manual size is safe.
        None => {
            was_last_manual_size(count, prior) || Some(count) < prior.get("node_count").as_i64()
        }
    }
}

/// GKE overwrites a pool's initial count at each manual resize.
fn was_last_manual_size(count: i64, prior: &Value) -> bool {
    prior.get("initial_node_count").as_i64() == Some(count)
}

/// What the arguments of a new pool get wrong among themselves.
pub fn check_new(config: &Value, root: &Path) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    let prefix = config.get("name_prefix").as_nonempty_str();
    if prefix.is_some() && config.get("name").as_nonempty_str().is_some() {
        let detail = "A pool takes `name`, or `name_prefix` for a generated name. Remove one.";
        let problem = Diagnostic::error("Both `name` and `name_prefix` are set").detail(detail);
        problems.push(problem.at(root.attr("name_prefix")));
    }
    if prefix.is_some_and(|prefix| prefix.len() > LONGEST_PREFIX) {
        let detail =
            format!("Shorten it to {LONGEST_PREFIX} characters, to leave room for the suffix.");
        let problem = Diagnostic::error("`name_prefix` is too long").detail(detail);
        problems.push(problem.at(root.attr("name_prefix")));
    }
    // The rules see no name until the apply has made one, and by then an old pool may be gone.
    if let Some(prefix) = prefix.filter(|it| !gkeform_rules::is_pool_name(&format!("{it}0"))) {
        let detail = format!(
            "A pool's name cannot begin with {prefix:?}. Use lowercase letters, digits and \
             hyphens, with a letter first. In gkeform's module, the prefix is the pool's key."
        );
        let problem = Diagnostic::error("`name_prefix` gives a name that GKE refuses");
        problems.push(problem.detail(detail).at(root.attr("name_prefix")));
    }
    let is_set = |name| config.get(name).as_i64().is_some_and(|count| count != 0);
    if is_set("node_count") && is_set("initial_node_count") {
        let detail = "Both give the new pool's size. Keep `node_count` if every apply should \
                      restore that size, or `initial_node_count` if the pool should only start at \
                      it.";
        let problem = Diagnostic::error("Both `initial_node_count` and `node_count` are set");
        problems.push(problem.detail(detail).at(root.attr("node_count")));
    }
    problems
}

/// Says so if a smaller `node_count` is left alone because nothing records the old one.
pub fn check_unrecorded_size(
    inputs: &Inputs,
    notes: Option<&PoolNotes>,
    root: &Path,
) -> Option<Diagnostic> {
    let count = inputs.config.get("node_count").as_i64()?;
    let held = inputs.prior.get("node_count").as_i64()?;
    let in_doubt = notes.is_none() && count < held && !was_last_manual_size(count, inputs.prior);
    (in_doubt && leaves_size_to_autoscaler(inputs.config, inputs.prior, notes)).then(|| {
        let detail = format!(
            "The pool runs {held} nodes per zone and `node_count` is {count}. It was imported or \
             last applied by another provider, so the difference may be the autoscaler's work. \
             To shrink it, lower its autoscaling maximum."
        );
        Diagnostic::warning("An autoscaled pool keeps its size")
            .detail(detail)
            .at(root.attr("node_count"))
    })
}
