//! Changes that we make in place, or need not make, and after which the official provider would
//! replace the resource. Where the two providers take turns on one state, they are recorded
//! in it, refused, or made as the official provider would make them.

use crate::common::name_of;
use gkeform_mapping::{Forced, zero::is_zero};
use gkeform_value::{Diagnostic, Path, Value};

const COUNT: &str = "initial_node_count";

/// A pool's arguments that GKE does not report, so that the official provider goes by the state.
const ONLY_IN_STATE: [&str; 3] = ["cluster", "name_prefix", MAKES_RANGE];

const MAKES_RANGE: &str = "network_config.create_pod_range";

/// Makes the plan of a pool that stays hold those arguments as they are written. Tells whether that
/// changed it.
pub fn record_as_written(config: &Value, planned: &mut Value) -> bool {
    let mut has_changed = false;
    for path in ONLY_IN_STATE {
        if let Some(written) = written_otherwise(config, planned, path) {
            planned.set_nested(path, written);
            has_changed = true;
        }
    }
    has_changed
}

/// What `config` says at `path`, if the official provider would take that for a change to `pool`.
fn written_otherwise(config: &Value, pool: &Value, path: &str) -> Option<Value> {
    let (mut written, held) = (config.get_nested(path).clone(), pool.get_nested(path));
    // A block that is left out keeps all its values, and one that is written does not keep this one.
    if path == MAKES_RANGE && written.is_null() && !config.get("network_config").is_null() {
        written = false.into();
    }
    let is_written = !written.is_null() && written.is_wholly_known();
    (is_written && written != *held && !(is_zero(&written) && is_zero(held))).then_some(written)
}

/// The same values in a block whose pool stays. `root` is the place of that block.
pub(crate) fn of_unrecorded(config: &Value, prior: &Value, root: &Path) -> Option<Diagnostic> {
    let path =
        ONLY_IN_STATE.iter().find(|path| written_otherwise(config, prior, path).is_some())?;
    let fix = if *path == MAKES_RANGE {
        format!("Write {}", prior.get_nested(path).is_true())
    } else {
        format!("Write `name = {:?}`", name_of(prior))
    };
    let error = Diagnostic::error(format!("`{path}` differs from the value in state"));
    Some(error.at(root.clone()).detail(format!(
        "The argument matters only at creation, but the next plan without `gkeform run` would \
         replace the whole cluster because of the difference.\n\n{fix}, or list the argument in \
         the cluster's `ignore_changes`."
    )))
}

/// The warning for an autoscaled pool that is replaced, and cannot hand on its size.
pub(crate) fn of_small_successor(config: &Value, root: &Path) -> Option<Diagnostic> {
    let count = config.get(COUNT).as_i64().filter(|_| !config.get("autoscaling").is_null())?;
    let summary = format!("The new pool starts at its `{COUNT}` of {count} in each zone");
    Some(Diagnostic::warning(summary).at(root.attr(COUNT)).detail(
        "It does not take over the old pool's size, because the next plan without `gkeform run` \
         would then see a different count and replace the pool again. Leave the argument out, and \
         the new pool starts as large as the old one.",
    ))
}

/// The official provider wants a block for every pool, if there is any block.
pub(crate) fn of_pool_without_block(name: &str) -> Diagnostic {
    let error = Diagnostic::error(format!("Node pool `{name}` would stay, and have no block"));
    error.at("node_pool").detail(
        "The official provider expects a `node_pool` block for every pool, so the next plan \
         without `gkeform run` would replace the whole cluster.\n\nWrite a block for the pool, \
         before those of new pools. To delete the pool, apply with that block first, and then \
         remove the block.",
    )
}

/// The same for a pool resource. It is no error, since a new cluster does not show `ignore_changes`.
pub fn of_pool_beside_blocks() -> Diagnostic {
    Diagnostic::warning("A plan without `gkeform run` will replace this pool's cluster").detail(
        "The cluster has `node_pool` blocks, and the official provider then wants a block for every \
         pool.\n\nWrite this pool as a block too, or list `node_pool` in the cluster's `ignore_changes`.",
    )
}

/// `forced` is why the cluster's `node_config` would replace a default pool, if there were one.
pub(crate) fn of_unused_node_config(forced: &Forced) -> Diagnostic {
    let warning = Diagnostic::warning("A plan without `gkeform run` replaces this cluster");
    warning.at("node_config").detail(format!(
        "There is no default pool, so the cluster's `node_config` changes nothing in GKE. But the \
         official provider compares it with the `node_config` of the first pool, where `{}` \
         differs.\n\nList `node_config` in the cluster's `ignore_changes`.",
        forced.path
    ))
}

/// Plans a change to a cluster's count as the replacement that the official provider would make.
/// Refusing it would leave no way to write another count, and the cluster's protection still holds.
pub fn replace_for_count(config: &Value, prior: &Value, planned: &mut Value) -> Option<Forced> {
    let (written, held) = (config.get(COUNT), prior.get(COUNT));
    if written == held || (is_zero(written) && is_zero(held)) {
        return None;
    }
    planned.set(COUNT, written.clone());
    let reason = format!(
        "`{COUNT}` differs from GKE's {}. The argument matters only at creation, but a plan \
         without `gkeform run` replaces the cluster because of the difference. To keep the \
         cluster, list the argument in `ignore_changes`.",
        held.as_i64().unwrap_or(0)
    );
    Some(Forced { path: COUNT.into(), reason })
}

/// GKE takes no count beside a list of pools. To the official provider, leaving it out means 0.
pub(crate) fn of_new_cluster(config: &Value, planned: &Value) -> Option<Diagnostic> {
    let count = config.get(COUNT);
    let written = if count.is_null() { 0 } else { count.as_i64()? };
    of_count(written, planned, &Path::root())
}

/// A resize moves a pool's count, which is no reason to lose its nodes.
/// `root` is the place of the pool's block, or the root of its resource.
pub(crate) fn of_pool(config: &Value, prior: &Value, root: &Path) -> Option<Diagnostic> {
    of_count(config.get(COUNT).as_i64()?, prior, root)
}

fn of_count(written: i64, resource: &Value, root: &Path) -> Option<Diagnostic> {
    let held = resource.get(COUNT).as_i64().unwrap_or(0);
    if resource.is_null() || resource.get(COUNT).is_unknown() || written == held {
        return None;
    }
    let error = Diagnostic::error(format!("`{COUNT}` differs from GKE's")).at(root.attr(COUNT));
    Some(error.detail(format!(
        "It is {written} here, and {held} in GKE. The argument matters only at creation, but the \
         next plan without `gkeform run` would replace this resource because of the \
         difference.\n\nWrite {held}, or list the argument in the resource's `ignore_changes`."
    )))
}

/// `early` is a block whose pool GKE would list after that of the next block.
pub(crate) fn of_order(early: &Path) -> Diagnostic {
    Diagnostic::error("The `node_pool` blocks are not in GKE's order").at(early.clone()).detail(
        "GKE lists pools in the order of their creation. If the blocks have another order, the \
         next plan without `gkeform run` replaces the whole cluster.\n\n\
         Write the blocks of the pools that stay first, in their old order. Then write those of \
         new pools, and last those of pools that are replaced under the same name.",
    )
}
