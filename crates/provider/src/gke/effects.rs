//! What a plan will do to running nodes, in words.

use super::{
    cluster::inline::name_of,
    goal::{Goal, Observed},
    mapping::Dig,
    pool::{plan::is_older, state::node_total},
    steps::Step,
    table::Effect,
};
use gkeform_model::is_zone;
use gkeform_value::{Diagnostic, Path, Value};

/// The most pools that one message lists.
const LISTED: usize = 20;

fn nodes(count: i64) -> String {
    if count == 1 { "1 node".into() } else { format!("{count} nodes") }
}

/// "`web` (6 nodes), `batch` (1 node)".
fn list_pools(pools: &[Value]) -> String {
    let describe = |pool| format!("`{}` ({})", name_of(pool), nodes(node_total(pool)));
    let mut list: Vec<String> = pools.iter().take(LISTED).map(describe).collect();
    if pools.len() > LISTED {
        list.push(format!("and {} more", pools.len() - LISTED));
    }
    list.join(", ")
}

/// The arguments whose change has this effect, or `None` if none has.
fn causes(steps: &[Step], effect: Effect) -> Option<String> {
    let causes = steps.iter().flat_map(|step| &step.causes).filter(|(_, its)| *its == effect);
    let mut names: Vec<String> = causes.map(|(argument, _)| format!("`{argument}`")).collect();
    names.dedup();
    (!names.is_empty()).then(|| names.join(", "))
}

/// For a pool that is to be deleted. A replacement has a `cause`.
pub fn of_pool_deletion(pool: &Value, cause: &str) -> Option<Diagnostic> {
    let (name, count) = (name_of(pool), node_total(pool));
    let warning = match cause {
        "" => Diagnostic::warning(format!(
            "Node pool `{name}`: {} will be drained and deleted",
            nodes(count)
        ))
        .detail("Its pods move to other pools, if there is room."),
        _ => Diagnostic::warning(format!("Node pool `{name}` will be replaced"))
            .detail(format!("{cause}\n\nGKE drains and deletes the old pool's {}.", nodes(count))),
    };
    (count > 0 || !cause.is_empty()).then_some(warning)
}

/// For a cluster that is to be deleted. A replacement has a `cause`.
pub fn of_cluster_deletion(cluster: &Value, cause: &str) -> Option<Diagnostic> {
    let pools = cluster.get("node_pool").items();
    let loss = match pools {
        [] => "Everything that runs in it is lost.".into(),
        _ => format!(
            "Everything that runs in it is lost, and these pools go with it: {}.",
            list_pools(pools)
        ),
    };
    let warning = match cause {
        "" => Diagnostic::warning(format!("Cluster `{}` will be destroyed", name_of(cluster))).detail(loss),
        _ => Diagnostic::warning(format!("Cluster `{}` will be replaced", name_of(cluster))).detail(format!(
            "{cause}\n\n{loss} A `google_container_node_pool` that refers to the cluster by `name` \
             comes back only at the next apply. One that refers to its `id` is replaced in this one."
        )),
    };
    (!pools.is_empty() || !cause.is_empty()).then_some(warning)
}

/// For a pool that changes in place.
pub fn of_pool_update(goal: &Goal, observed: &Observed, root: &Path) -> Vec<Diagnostic> {
    let (held, wanted) = (&observed.state, &goal.wanted);
    let warn = |what: String| {
        Diagnostic::warning(format!("Node pool `{}`: {what}", name_of(held))).at(root.clone())
    };
    let pending = goal.pending(held);
    let changing = |path| {
        pending.iter().find(|change| change.argument.path == path).map(|change| &change.after)
    };
    let per_zone = held.get("node_count").as_i64().unwrap_or_default();
    let zones = held.get("node_locations").items();
    let kept_zones = match changing("node_locations").filter(|zones| zones.is_wholly_known()) {
        Some(after) => zones.iter().filter(|zone| after.items().contains(zone)).count(),
        None => zones.len(),
    };
    let size = changing("node_count").and_then(Value::as_i64).unwrap_or(per_zone);
    let mut warnings = Vec::new();

    let total = node_total(held);
    let drained = total - size.min(per_zone).saturating_mul(kept_zones as i64);
    if drained > 0 {
        let detail = format!(
            "It goes from {per_zone} to {size} nodes per zone, and keeps {kept_zones} of its {} zones.",
            zones.len()
        );
        warnings
            .push(warn(format!("{} will be drained and deleted", nodes(drained))).detail(detail));
    }
    // A pool shrinks before its nodes are recreated, and changes zones afterwards.
    let recreated = size.min(per_zone).saturating_mul(zones.len() as i64);
    if let Some(causes) =
        causes(&goal.steps(observed, true), Effect::RecreatesNodes).filter(|_| recreated > 0)
    {
        let detail = format!(
            "GKE drains and replaces them, at the pace of `upgrade_settings`, to change {causes}."
        );
        warnings.push(warn(format!("{} will be recreated", nodes(recreated))).detail(detail));
    }
    let running = held.get("version").as_str().unwrap_or_default();
    if let Some(version) =
        changing("version").and_then(Value::as_str).filter(|version| is_older(version, running))
    {
        let detail = format!("Its nodes run {running}. To keep that, set the version to it.");
        warnings.push(warn(format!("the nodes will go back to version {version}")).detail(detail));
    }
    for (limit, have, unit) in [
        ("autoscaling.min_node_count", size, " per zone"),
        ("autoscaling.total_min_node_count", size.saturating_mul(kept_zones as i64), ""),
    ] {
        if let Some(minimum) =
            changing(limit).and(wanted.dig(limit).as_i64()).filter(|minimum| have < *minimum)
        {
            let detail = format!(
                "It runs {}{unit} and `{limit}` will be {minimum}, but the autoscaler adds nodes only \
                 for waiting pods. To grow it now, also set `node_count` to the size per zone that you want.",
                nodes(have)
            );
            warnings.push(warn("it will be below its new minimum".into()).detail(detail));
        }
    }
    warnings
}

/// For a cluster that changes in place. `pools` are those that it has now.
pub fn of_cluster_update(
    goal: &Goal,
    observed: &Observed,
    location: &str,
    pools: &[Value],
) -> Vec<Diagnostic> {
    let name = goal.wanted.get("name").as_str().unwrap_or_default();
    let warn = |what: &str, detail| {
        Diagnostic::warning(format!("Cluster `{name}`: {what}")).detail(detail)
    };
    let steps = goal.steps(observed, true);
    let mut warnings = Vec::new();
    if let Some(causes) = causes(&steps, Effect::RestartsControlPlane) {
        let (what, outcome) = match is_zone(location) {
            true => (
                "the control plane will be briefly away",
                "Workloads keep running, but kubectl gets no answer meanwhile.",
            ),
            false => (
                "the control plane will restart",
                "Its replicas restart one at a time, so it stays reachable.",
            ),
        };
        warnings.push(warn(what, format!("GKE restarts it to change {causes}. {outcome}")));
    }
    if pools.is_empty() {
        return warnings;
    }
    let pools_listed = list_pools(pools);
    if let Some(causes) = causes(&steps, Effect::RecreatesNodesLater) {
        let total = nodes(pools.iter().map(node_total).sum());
        let detail = format!(
            "GKE does so when the maintenance policy next allows, to change {causes}. The pools are {pools_listed}."
        );
        warnings.push(warn(&format!("{total} will be recreated"), detail));
    }
    if causes(&steps, Effect::ResizesNodes).is_some() {
        let zones = goal.wanted.get("node_locations");
        let leaves = |zone: &&Value| {
            zone.as_str() != Some(location)
                && zones.is_wholly_known()
                && !zones.items().contains(zone)
        };
        let drained = |pool: &Value| {
            pool.get("node_locations").items().iter().filter(leaves).count() as i64
                * pool.get("node_count").as_i64().unwrap_or_default()
        };
        let detail = format!(
            "GKE gives the new zones to {pools_listed}, which drains and deletes {}. A \
             `google_container_node_pool` with `node_locations` of its own then gets them back.",
            nodes(pools.iter().map(drained).sum())
        );
        warnings.push(warn("every pool moves to the new zones", detail).at("node_locations"));
    }
    warnings
}
