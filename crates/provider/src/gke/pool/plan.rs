//! The plan for a pool's settings, whether it is a resource, an inline block or the default pool.

use crate::gke::{
    diff::Diff,
    mapping::{Dig, Stage},
    memory::{Filled, PoolNotes},
    table::{Effect, POOL, Setting, spelling},
};
use gkeform_model::VersionPrefix;
use gkeform_value::{Diagnostic, Path, Value};

/// What a generated name starts with if no `name_prefix` is given.
pub const DEFAULT_PREFIX: &str = "terraform-";
/// How many hex digits end a generated name.
pub const SUFFIX_LENGTH: usize = 8;
/// A pool's name has at most 39 characters.
const LONGEST_PREFIX: usize = 39 - SUFFIX_LENGTH;

/// Plans one pool. `notes` is `None` until we have applied its configuration once.
pub fn plan(setting: Setting, notes: Option<&PoolNotes>, stage: Stage) -> Diff {
    let config = without_automatic_drift(&setting, notes);
    let no_fills = Filled::new();
    let filled = notes.map_or(&no_fills, |notes| &notes.filled);
    let mut diff = Diff::new(&POOL, Setting { config: &config, ..setting }, stage, filled);
    let makes_new_groups = diff.changes.iter().any(|change| {
        let effect = POOL.route_of(change.argument).map(|route| route.effect);
        ["node_locations", "ignore_node_count_changes"].contains(&change.argument.path.as_str())
            || effect == Some(Effect::RecreatesNodes)
    });
    if makes_new_groups {
        forget_groups(&mut diff.planned);
    }
    diff
}

/// Plans a pool's instance groups as unknown.
pub fn forget_groups(planned: &mut Value) {
    planned.set("instance_group_urls", Value::Unknown);
    planned.set("managed_instance_group_urls", Value::Unknown);
}

/// The configuration, with state's value in place of each that GKE's automation has moved.
fn without_automatic_drift(setting: &Setting, notes: Option<&PoolNotes>) -> Value {
    let Setting { config, prior, .. } = *setting;
    let mut config = config.clone();
    if prior.is_null() {
        return config;
    }
    if is_floor(config.get("version"), prior, notes) {
        config.set("version", prior.get("version").clone());
    }
    if leaves_size_to_autoscaler(&config, prior, notes) {
        config.set("node_count", prior.get("node_count").clone());
    }
    if notes.is_some_and(|notes| notes.labels) && config.dig("node_config.labels").is_null() {
        config.bury("node_config.labels", Value::empty_object());
    }
    config
}

/// With auto-upgrade on, a pin that has not changed only says how old the nodes may be.
fn is_floor(pin: &Value, prior: &Value, notes: Option<&PoolNotes>) -> bool {
    let Some(pin) = pin.as_nonempty_str() else { return false };
    let unchanged = notes.is_none_or(|notes| notes.version.as_deref() == Some(pin));
    let held = prior.get("version").as_str().unwrap_or_default();
    let overtaken = prior.dig("management.auto_upgrade").is_true() && is_older(pin, held);
    unchanged && (overtaken || spelling::is_floating(pin))
}

/// Whether `version`, or every version that starts with it, is older than `other`.
pub fn is_older(version: &str, other: &str) -> bool {
    match (version.parse::<VersionPrefix>(), other.parse()) {
        (Ok(prefix), Ok(other)) => prefix.compare(&other).is_lt(),
        _ => false,
    }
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
    let is_set = |name| config.get(name).as_i64().is_some_and(|count| count != 0);
    if is_set("node_count") && is_set("initial_node_count") {
        let detail = "Both give the new pool's size. Keep `node_count` for a size that Terraform \
                      holds, or `initial_node_count` for one that only starts the pool.";
        let problem = Diagnostic::error("Both `initial_node_count` and `node_count` are set");
        problems.push(problem.detail(detail).at(root.attr("node_count")));
    }
    problems
}

/// Says so if a smaller `node_count` is left alone because nothing records the old one.
pub fn check_unrecorded_size(
    setting: &Setting,
    notes: Option<&PoolNotes>,
    root: &Path,
) -> Option<Diagnostic> {
    let count = setting.config.get("node_count").as_i64()?;
    let held = setting.prior.get("node_count").as_i64()?;
    let in_doubt = notes.is_none() && count < held && !was_last_manual_size(count, setting.prior);
    (in_doubt && leaves_size_to_autoscaler(setting.config, setting.prior, notes)).then(|| {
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

/// The name of a new pool: its own, or its prefix with a random end.
pub fn name_for(wanted: &Value) -> String {
    let text = |name| wanted.get(name).as_nonempty_str();
    text("name").map_or_else(
        || {
            format!(
                "{}{:0SUFFIX_LENGTH$x}",
                text("name_prefix").unwrap_or(DEFAULT_PREFIX),
                fastrand::u32(..)
            )
        },
        Into::into,
    )
}
