//! The impact of a change, in words. The engines have no place for it but a plan's warnings.

use crate::{
    change_set::{Action, ChangeSet},
    impact::{Event, EventKind, Fate, PoolImpact, Reason},
    rows::disruptions::Effect,
    size::Count,
};
use gkeform_mapping::Forced;
use gkeform_model::{Target, is_zone};
use gkeform_value::Diagnostic;

/// The most pools that one message lists.
const LISTED: usize = 20;

/// One warning for each thing that the change weakens or disturbs.
pub fn warnings(changes: &ChangeSet) -> Vec<Diagnostic> {
    let pools = &changes.impact.pools;
    let mut warnings = changes.weakenings.clone();
    if let Target::Cluster(name) = &changes.target {
        if let Action::Replace(_) | Action::Delete = changes.action {
            warnings.extend(of_cluster_loss(&name.cluster, &changes.action, pools));
            return warnings;
        }
        let of_cluster = [
            of_control_plane(&changes.impact.control_plane, &name.location),
            of_workloads(&changes.impact.workloads),
            of_cluster_recreation(pools, EventKind::Recreated),
            of_cluster_recreation(pools, EventKind::RecreatedLater),
            of_new_zones(pools),
            of_pools_that_may_be_taken_over(pools),
        ];
        for (what, detail) in of_cluster.into_iter().flatten() {
            warnings.push(
                Diagnostic::warning(format!("Cluster `{}`: {what}", name.cluster)).detail(detail),
            );
        }
    }
    if let Target::Pool(name) = &changes.target
        && let Some((what, detail)) =
            of_control_plane(&changes.impact.control_plane, &name.cluster.location)
    {
        let summary = format!("Cluster `{}`: {what}", name.cluster.cluster);
        warnings.push(Diagnostic::warning(summary).detail(detail));
    }
    let is_resource = matches!(changes.target, Target::Pool(_));
    for pool in pools {
        warnings.extend(of_pool(pool, is_resource).into_iter().map(|it| it.at(pool.path.clone())));
    }
    warnings
}

/// What happens, to follow the name of the cluster or the pool, and the details.
type Words = (String, String);

fn of_cluster_loss(name: &str, action: &Action, pools: &[PoolImpact]) -> Option<Diagnostic> {
    let lost: Vec<&PoolImpact> = pools.iter().filter(|pool| pool.may_be_lost()).collect();
    let loss = if lost.iter().all(|pool| pool.name.is_empty()) {
        "Everything that runs in it is lost.".into()
    } else {
        format!("Everything that runs in it is lost, and these pools go with it: {}.", list(&lost))
    };
    let Action::Replace(forced) = action else {
        let warning = Diagnostic::warning(format!("Cluster `{name}` will be destroyed"));
        return (!lost.is_empty()).then(|| warning.detail(loss));
    };
    let detail = format!(
        "{}\n\n{loss} A `google_container_node_pool` that refers to the cluster by `name` comes back \
         only at the next apply. One that refers to its `id` is replaced in this one.",
        reasons_of(forced)
    );
    let path = forced.first().map(|forced| forced.path.clone()).unwrap_or_default();
    Some(Diagnostic::warning(format!("Cluster `{name}` will be replaced")).detail(detail).at(path))
}

fn of_control_plane(reasons: &[Reason], location: &str) -> Option<Words> {
    let is_certain = reasons.iter().any(Reason::is_certain);
    let (verb, restarts) = (will(is_certain), if is_certain { "restarts" } else { "may restart" });
    let (what, outcome) = if is_zone(location) {
        ("be briefly unreachable", "Workloads keep running, but kubectl gets no answer meanwhile.")
    } else {
        ("restart", "Its replicas restart one at a time, so it stays reachable.")
    };
    let detail = format!("GKE {restarts} it to change {}. {outcome}", arguments(reasons.iter())?);
    Some((format!("the control plane {verb} {what}"), detail))
}

fn of_workloads(reasons: &[Reason]) -> Option<Words> {
    let mut detail = format!("The cause is the change to {}.", arguments(reasons.iter())?);
    for reason in reasons {
        if let Effect::DisturbsWorkloads(how) = reason.effect
            && !detail.contains(how)
        {
            detail += &format!(" {how}");
        }
    }
    Some(("workloads may be disturbed".into(), detail))
}

fn of_cluster_recreation(pools: &[PoolImpact], kind: EventKind) -> Option<Words> {
    let (mut reached, mut events, mut nodes) = (Vec::new(), Vec::new(), Count::ZERO);
    for pool in pools {
        let of_pool: Vec<&Event> = pool.events_of(kind).filter(|it| it.is_cluster_wide).collect();
        let most = of_pool.iter().map(|event| event.nodes).fold(Count::ZERO, Count::max);
        if !of_pool.is_empty() && (pool.is_autoscaled || !most.is_zero()) {
            reached.push(pool);
            events.extend(of_pool);
            nodes = nodes + most;
        }
    }
    let causes = arguments(events.iter().flat_map(|event| &event.reasons))?;
    let verb = will(events.iter().any(|event| event.is_certain));
    let (when, mut detail) = if kind == EventKind::RecreatedLater {
        let detail = format!(
            "GKE drains and replaces them by a surge upgrade, to change {causes}. It begins when \
             the maintenance policy next allows, or at once if the cluster has no such policy."
        );
        (" in a maintenance window", detail)
    } else {
        ("", format!("GKE drains and replaces them now by a surge upgrade, to change {causes}."))
    };
    if reached.iter().any(|pool| !pool.name.is_empty()) {
        detail += &format!(" The pools are {}.", list(&reached));
    }
    Some((format!("{} {verb} be recreated{when}", nodes_or_any(nodes)), detail))
}

fn of_new_zones(pools: &[PoolImpact]) -> Option<Words> {
    let is_move = |event: &Event| {
        event.is_cluster_wide && matches!(event.kind, EventKind::Booted | EventKind::Deleted)
    };
    let moved: Vec<&PoolImpact> =
        pools.iter().filter(|pool| pool.events.iter().any(is_move)).collect();
    if moved.is_empty() {
        return None;
    }
    let drained: Count = moved.iter().map(|pool| pool.in_zones_left).sum();
    let loss = if drained.is_zero() {
        String::new()
    } else {
        format!(", which drains and deletes {drained} that they run now")
    };
    let detail = format!(
        "GKE gives the new zones to {}{loss}. A pool that sets its own `node_locations` is then \
         moved back to those zones.",
        list(&moved)
    );
    Some(("every pool moves to the new zones".into(), detail))
}

fn of_pools_that_may_be_taken_over(pools: &[PoolImpact]) -> Option<Words> {
    let others: Vec<&PoolImpact> =
        pools.iter().filter(|it| it.fate == Fate::MayBeTakenOver).collect();
    let detail = format!(
        "Its `node_pool` blocks are not wholly known until apply. A block that turns out to name \
         one of these pools takes it over, and may change or replace it: {}.",
        list(&others)
    );
    (!others.is_empty()).then(|| ("a block may take over another pool".into(), detail))
}

/// The warnings for what happens to this pool alone.
fn of_pool(pool: &PoolImpact, is_resource: bool) -> Vec<Diagnostic> {
    let (name, nodes) = (&pool.name, pool.size.total());
    let (what, detail) = match &pool.fate {
        Fate::Stays => {
            let words = [of_shrinking(pool), of_recreation(pool), of_workloads(&pool.workloads)];
            let warn = |(what, detail): Words| {
                Diagnostic::warning(format!("Node pool `{name}`: {what}")).detail(detail)
            };
            return words.into_iter().flatten().map(warn).collect();
        }
        Fate::Created(None) | Fate::MayBeTakenOver => return Vec::new(),
        Fate::Created(Some(old)) => {
            if is_resource {
                return Vec::new();
            }
            let summary = format!(
                "The pool that replaces node pool `{old}` starts with {}",
                pool.size_after.total()
            );
            let subject = if name.is_empty() { "It".into() } else { format!("`{name}`") };
            let detail = format!(
                "{subject} takes over the old pool's size, as far as its own limits allow."
            );
            return vec![Diagnostic::warning(summary).detail(detail)];
        }
        Fate::Throwaway => return of_throwaway(pool).into_iter().collect(),
        Fate::Replaced { forced, keeps_name, hands_on_size } => {
            let detail = explain_replacement(pool, forced, *keeps_name, is_resource);
            let size = if *hands_on_size { explain_successors_size(nodes) } else { "" };
            (" will be replaced".into(), detail + size)
        }
        // The engine's own plan says enough of an empty pool that is a resource.
        Fate::Deleted if nodes.is_zero() && is_resource && !pool.is_autoscaled => {
            return Vec::new();
        }
        Fate::Deleted if nodes.is_zero() => {
            (" will be deleted".into(), "It runs no nodes now.".into())
        }
        Fate::Deleted => (
            format!(": {nodes} will be drained and deleted"),
            "Its pods move to other pools, if there is room.".into(),
        ),
        Fate::AtRisk => (
            format!(": {} may be drained and deleted", nodes_or_any(nodes)),
            "Values that are not known until apply decide whether this pool is changed, replaced \
             or deleted. To find out which, first apply the resources that those values depend \
             on, with `-target`."
                .into(),
        ),
    };
    vec![Diagnostic::warning(format!("Node pool `{name}`{what}")).detail(detail)]
}

fn explain_replacement(
    pool: &PoolImpact,
    forced: &[Forced],
    keeps_name: bool,
    is_resource: bool,
) -> String {
    let order = match (keeps_name, is_resource) {
        (true, true) => {
            "The new pool has the same name, so the old one is deleted first. To create the new \
             pool first, use `name_prefix` and `create_before_destroy`."
        }
        (true, false) => {
            "The new pool has the same name, so the old one is deleted first. To create the new \
             pool first, give the block a new name or a `name_prefix`. The cluster and its other \
             pools stay."
        }
        (false, true) => {
            "The old pool is deleted first, unless the resource has `create_before_destroy`."
        }
        (false, false) => {
            "The old pool is deleted once the new one is healthy. The cluster and its other pools \
             stay."
        }
    };
    let loss = match pool.size.total() {
        nodes if nodes.is_zero() => "The old pool runs no nodes now.".into(),
        nodes => format!("GKE drains and deletes the old pool, with {nodes}."),
    };
    format!("{}\n\n{loss} {order}", reasons_of(forced))
}

fn explain_successors_size(old: Count) -> &'static str {
    if old.is_zero() {
        ""
    } else if old.least == 0 {
        " The old pool's size is not known, so the new pool starts at its configured size, which \
         may be smaller."
    } else {
        " The new pool starts as large as the old one, within its own limits. To choose the size, \
         set `node_count` and no `autoscaling`."
    }
}

fn of_throwaway(pool: &PoolImpact) -> Option<Diagnostic> {
    let nodes = pool.nodes(EventKind::Booted);
    let summary = format!("The default pool boots {nodes}, only to be deleted");
    let detail = "gkeform sends `initial_node_count` to GKE as you wrote it, because the official \
                  provider would replace the cluster over a different count if you went back to \
                  it. Leave the argument out, and the cluster boots no node.";
    (!nodes.is_zero()).then(|| Diagnostic::warning(summary).detail(detail))
}

fn of_shrinking(pool: &PoolImpact) -> Option<Words> {
    let events: Vec<&Event> =
        pool.events_of(EventKind::Deleted).filter(|event| !event.is_cluster_wide).collect();
    let nodes: Count = events.iter().map(|event| event.nodes).sum();
    let verb = will(events.iter().any(|event| event.is_certain));
    let mut detail = match (pool.size.per_zone(), pool.size_after.per_zone()) {
        (Some(old), Some(new)) if old != new => {
            format!("It goes from {old} to {new} nodes per zone.")
        }
        _ => "Its size or its zones change.".into(),
    };
    detail +=
        &format!(" It runs {} now, and {} afterwards.", pool.size.total(), pool.size_after.total());
    let what = if nodes.is_zero() {
        "nodes that the autoscaler adds before the apply may be drained and deleted".into()
    } else {
        format!("{nodes} {verb} be drained and deleted")
    };
    (!events.is_empty()).then_some((what, detail))
}

fn of_recreation(pool: &PoolImpact) -> Option<Words> {
    let events: Vec<&Event> =
        pool.events_of(EventKind::Recreated).filter(|event| !event.is_cluster_wide).collect();
    let nodes = events.iter().map(|event| event.nodes).fold(Count::ZERO, Count::max);
    if nodes.is_zero() && !pool.is_autoscaled {
        return None;
    }
    let reasons = || events.iter().flat_map(|event| &event.reasons);
    let mut detail = format!(
        "GKE drains and replaces them, at the pace of `upgrade_settings`, to change {}.",
        arguments(reasons())?
    );
    if pool.is_blue_green && reasons().any(|reason| matches!(reason.effect, Effect::SurgesNodes(_)))
    {
        detail += " For this it uses a surge upgrade, although the pool is set to blue-green.";
    } else if pool.is_blue_green
        && reasons().any(|reason| matches!(reason.effect, Effect::SurgesOrUpgradesNodes(_)))
    {
        detail += " For this it may use a surge upgrade, although the pool is set to blue-green.";
    }
    if events.len() > 1 {
        detail += &format!(" It does so {} times.", events.len());
    }
    if pool.rounds_if_unmerged > events.len() {
        let rounds = pool.rounds_if_unmerged;
        detail += &format!(
            " If GKE does not accept the changes in one request, it does so {rounds} times."
        );
    }
    let verb = will(events.iter().any(|event| event.is_certain));
    Some((format!("{} {verb} be recreated", nodes_or_any(nodes)), detail))
}

fn will(is_certain: bool) -> &'static str {
    if is_certain { "will" } else { "may" }
}

/// A pool that is empty now may have nodes by the time of the apply.
fn nodes_or_any(nodes: Count) -> String {
    if nodes.is_zero() { "any nodes that run by then".into() } else { nodes.to_string() }
}

fn reasons_of(forced: &[Forced]) -> String {
    forced.iter().map(|forced| forced.reason.as_str()).collect::<Vec<_>>().join("\n")
}

/// "`a`, `b`", or `None` if there is no reason.
fn arguments<'a>(reasons: impl Iterator<Item = &'a Reason>) -> Option<String> {
    let mut names = Vec::new();
    for reason in reasons {
        let name = format!("`{}`", reason.argument);
        if !names.contains(&name) {
            names.push(name);
        }
    }
    (!names.is_empty()).then(|| names.join(", "))
}

/// "`web` (6 nodes), `batch` (1 node)".
fn list(pools: &[&PoolImpact]) -> String {
    let mut parts = Vec::new();
    for pool in pools.iter().take(LISTED) {
        let name =
            if pool.name.is_empty() { "its pools".into() } else { format!("`{}`", pool.name) };
        parts.push(format!("{name} ({})", pool.size.total()));
    }
    if pools.len() > LISTED {
        parts.push(format!("and {} more", pools.len() - LISTED));
    }
    parts.join(", ")
}
