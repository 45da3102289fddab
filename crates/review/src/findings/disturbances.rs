//! What is disturbed: the nodes of pools that stay, control planes, and workloads.

use crate::{
    checks,
    outcome::{Outcome, Pool},
    report::Finding,
    resource::Resource,
    words,
};
use gkeform_gke::{CLUSTER, Effect, Event, EventKind, Reason, Sender};
use gkeform_mapping::api_value;
use gkeform_model::is_zone;
use gkeform_rules::maintenance::{Calendar, Work, days};
use gkeform_value::Path;
use jiff::Timestamp;
use std::cell::LazyCell;

/// How far ahead we look for a maintenance window.
const HORIZON_DAYS: i64 = 366;

pub fn find(outcome: &Outcome, now: Timestamp) -> Vec<Finding> {
    let window = LazyCell::new(|| next_window(outcome, now));
    let mut findings = Vec::new();
    for pool in outcome.old_pools.values().filter(|pool| !pool.may_be_lost()) {
        if let Some(mut finding) = of_nodes(outcome, pool) {
            if !pool.losses()[1].is_zero() {
                finding.details.push(window.clone());
            }
            findings.push(finding);
        }
        if let (Some(impact), Some(owner)) = (&pool.impact, pool.owner) {
            findings.extend(of_workloads(
                &words::pool(&pool.name),
                &impact.workloads,
                owner,
                &impact.path,
            ));
        }
    }
    findings.extend(of_control_plane(outcome));
    if let Some(resource) = outcome.cluster.resource {
        let subject = words::cluster(&outcome.cluster.name);
        findings.extend(of_workloads(&subject, &outcome.workloads, resource, &Path::root()));
    }
    findings
}

fn of_nodes(outcome: &Outcome, pool: &Pool) -> Option<Finding> {
    let (impact, losses) = (pool.impact.as_ref()?, pool.losses());
    if losses.iter().all(|nodes| nodes.is_zero()) {
        return None;
    }
    let rounds: Vec<&Event> = impact.events_of(EventKind::Recreated).collect();
    let times = match rounds.len() {
        ..=1 => String::new(),
        number if rounds.iter().all(|round| round.is_certain) => format!(" {number} times"),
        number => format!(" up to {number} times"),
    };
    let message = words::loss(&pool.name, &outcome.cluster.name, losses, [&times, "", ""]);
    let mut finding = Finding::new(&checks::NODES_DISTURBED, message);
    finding.pool = Some(pool.name.clone());
    let disturbing = || impact.events.iter().filter(|event| event.kind != EventKind::Booted);
    finding.is_certain = disturbing().any(|event| event.is_certain);

    for event in disturbing().filter(|event| event.recreates()) {
        let when = if event.kind == EventKind::Recreated { "during the apply" } else { "later" };
        let verb = if event.is_certain { "recreates" } else { "may recreate" };
        let whose = if event.is_cluster_wide { "the cluster's " } else { "" };
        finding.details.push(format!(
            "GKE {verb} them {when}, to change {whose}{}.",
            words::causes(&event.reasons)
        ));
    }
    let own_rounds = rounds.iter().filter(|round| !round.is_cluster_wide).count();
    if own_rounds > 1 && pool.owner.is_some_and(|owner| owner.sender == Sender::Official) {
        finding
            .details
            .push("The official provider sends each of these as an update of its own.".into());
    }
    if impact.rounds_if_unmerged > own_rounds {
        let rounds = impact.rounds_if_unmerged;
        finding.details.push(format!(
            "If GKE does not accept the changes in one request, it recreates the nodes {rounds} \
             times."
        ));
    }
    if !losses[2].is_zero() {
        let (before, after) =
            (pool.shown(impact.size.total()), pool.shown(impact.size_after.total()));
        finding.details.push(format!(
            "Its size or its zones change. It runs {before} now, and {after} afterwards."
        ));
    }

    let first = disturbing().next()?;
    let (resource, root) = if first.is_cluster_wide {
        (outcome.cluster.resource?, Path::root())
    } else {
        (pool.owner?, impact.path.clone())
    };
    let is_resized =
        pool.before.get("node_count") != pool.after.get("node_count") && !first.is_cluster_wide;
    let otherwise = if is_resized { "node_count" } else { "node_locations" };
    let argument = first.reasons.first().map_or(otherwise, |reason| &reason.argument);
    Some(finding.at(resource.address(), &words::path_of(argument, &root)))
}

fn of_control_plane(outcome: &Outcome) -> Option<Finding> {
    let (resource, first) = outcome.restarts.first()?;
    let name = &outcome.cluster.name;
    let is_certain = outcome.restarts.iter().any(|(_, reason)| reason.is_certain());
    let (what, consequence) = match (is_zone(&name.location), is_certain) {
        (true, true) => (
            "is down for some minutes",
            "Workloads keep running, but kubectl gets no answer meanwhile.",
        ),
        (true, false) => (
            "may be down for some minutes",
            "Workloads keep running, but kubectl gets no answer meanwhile.",
        ),
        (false, true) => ("restarts", "Its replicas restart one at a time, so it stays reachable."),
        (false, false) => {
            ("may restart", "Its replicas restart one at a time, so it stays reachable.")
        }
    };
    let causes = words::causes(outcome.restarts.iter().map(|(_, reason)| reason));
    let finding = Finding::new(
        &checks::CONTROL_PLANE_RESTARTS,
        format!("the control plane {what} ({})", words::cluster(name)),
    )
    .at(resource.address(), &words::path_of(&first.argument, &Path::root()))
    .detail(format!("The cause is the change to {causes}. {consequence}"));
    Some(Finding { is_certain, ..finding })
}

fn of_workloads(
    subject: &str,
    reasons: &[Reason],
    resource: &Resource,
    root: &Path,
) -> Option<Finding> {
    let first = reasons.first()?;
    let mut finding = Finding::new(
        &checks::WORKLOADS_DISTURBED,
        format!("{subject}: workloads may be disturbed"),
    )
    .at(resource.address(), &words::path_of(&first.argument, root))
    .detail(format!("The cause is the change to {}.", words::causes(reasons)));
    for reason in reasons {
        if let Effect::DisturbsWorkloads(how) = reason.effect
            && !finding.details.iter().any(|detail| detail == how)
        {
            finding.details.push(how.into());
        }
    }
    Some(Finding { is_certain: false, ..finding })
}

/// When GKE may begin to recreate nodes, by the policy that the apply leaves.
fn next_window(outcome: &Outcome, now: Timestamp) -> String {
    let policy = outcome.cluster.setting("maintenance_policy");
    let api =
        CLUSTER.argument("maintenance_policy").map(|it| api_value(it, policy)).unwrap_or_default();
    let (Ok(calendar), false) = (Calendar::from_policy(&api), policy.is_unknown()) else {
        return "The plan does not tell when the next maintenance window is.".into();
    };
    let horizon = now.checked_add(days(HORIZON_DAYS)).unwrap_or(Timestamp::MAX);
    let date = |time: Timestamp| time.strftime("%a %Y-%m-%d %H:%M UTC").to_string();
    let open = calendar.open(now, horizon, Work::NodeUpgrade);
    match open.iter().find(|period| period.end > now) {
        None => "Maintenance exclusions leave no time for that in the next year.".into(),
        Some(next) if next.start > now => {
            format!("The next maintenance window opens on {}.", date(next.start))
        }
        Some(next) if calendar.has_window() => {
            format!("A maintenance window is open now, until {}.", date(next.end))
        }
        Some(_) => "The cluster has no maintenance window, so GKE may begin at once.".into(),
    }
}
