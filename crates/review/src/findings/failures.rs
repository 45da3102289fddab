//! What will fail for a reason other than a rule: protection, or a name in use.

use crate::{
    checks,
    clusters::{Cluster, may_be_same},
    outcome::Outcome,
    report::Finding,
    resource::Resource,
    words,
};
use gkeform_gke::{
    Fate,
    common::{name_of, protection},
};
use gkeform_value::{
    Path,
    plan::{Action, Plan},
};
use std::collections::HashMap;

pub fn of_cluster(outcome: &Outcome) -> Vec<Finding> {
    let cluster = outcome.cluster;
    let mut findings = Vec::new();
    if let Some(resource) = cluster.resource.filter(|_| cluster.is_deleted()) {
        let going_first: Vec<&str> = cluster
            .old_pools
            .iter()
            .filter(|pool| pool.is_deleted() && pool.action() != Action::CreateThenDelete)
            .map(|pool| name_of(&pool.before))
            .collect();
        let mut finding = protected(resource, words::cluster(&cluster.name));
        if let Some(finding) = &mut finding
            && !going_first.is_empty()
        {
            let pools = words::list(going_first);
            finding.details.insert(0, format!("The protection does not cover its pools. The apply deletes {pools} first, and only then stops."));
        }
        findings.extend(finding);
    }
    for pool in &cluster.old_pools {
        let subject = || words::pool(name_of(&pool.before));
        if pool.is_deleted() {
            findings.extend(protected(pool, subject()));
        } else if cluster.is_deleted() && pool.action() == Action::Update {
            let message =
                format!("the plan updates {}, but deletes its cluster before that", subject());
            let fix = "Refer to the cluster's `id` in the pool's `cluster`, so that the plan replaces the pool too.";
            findings.push(
                Finding::new(&checks::POOL_IS_GONE, message)
                    .at(pool.address(), &Path::root())
                    .detail(fix),
            );
        }
    }
    findings.extend(taken_pool_names(outcome));
    findings
}

fn protected(resource: &Resource, subject: String) -> Option<Finding> {
    let attribute = protection(&resource.before)?;
    let message = format!("{subject} is protected by `{attribute}`, and the plan destroys it");
    let fix = format!(
        "To keep it, undo the change. To destroy it, first apply a change to `{attribute}` alone, \
         because the provider goes by the value in state."
    );
    Some(
        Finding::new(&checks::PROTECTED, message)
            .at(resource.address(), &attribute.into())
            .detail(fix),
    )
}

fn taken_pool_names(outcome: &Outcome) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut created = HashMap::new();
    let cluster = outcome.cluster;
    // Without a whole name, the pools may be in several clusters.
    if cluster.resource.is_none()
        && (cluster.name.cluster.is_empty() || cluster.name.location.is_empty())
    {
        return findings;
    }
    for pool in outcome
        .new_pools
        .iter()
        .filter(|pool| !pool.name.is_empty() && *pool.fate() != Fate::Throwaway)
    {
        let Some(owner) = pool.owner else { continue };
        let twin = created.insert(&pool.name, owner);
        let Some(resource) = pool.resource() else { continue };
        let old = outcome.old_pools.get(&pool.name);
        let goes_last =
            resource.action() == Action::CreateThenDelete && name_of(&resource.before) == pool.name;
        let fix = match (twin, old) {
            (Some(twin), _) => format!("`{}` creates a pool of that name too. Rename one of them.", twin.address()),
            (_, Some(_)) if goes_last => "With `create_before_destroy` the old pool is still there. Use `name_prefix`, or a new `name`.".into(),
            (_, Some(old)) if !old.may_be_lost() => "The cluster has such a pool already. Import it, or choose another name.".into(),
            _ => continue,
        };
        let message = format!(
            "the name of {} is taken ({})",
            words::pool(&pool.name),
            words::cluster(&cluster.name)
        );
        findings.push(
            Finding::new(&checks::NAME_TAKEN, message)
                .at(resource.address(), &"name".into())
                .detail(fix),
        );
    }
    findings
}

pub fn of_plan(plan: &Plan, clusters: &[Cluster]) -> Vec<Finding> {
    let mut findings = Vec::new();
    if plan.errored {
        let finding = Finding::new(
            &checks::PLAN_FAILED,
            "planning failed, so this plan cannot be applied".into(),
        );
        findings.push(
            finding.detail(
                "It may lack changes. Fix the errors that the plan printed, and plan again.",
            ),
        );
    }
    let mut by_name = HashMap::<&str, Vec<&Cluster>>::new();
    let is_whole = |it: &&Cluster| {
        ![&it.name.project, &it.name.location, &it.name.cluster].iter().any(|part| part.is_empty())
    };
    // A replacement that names no project is made where its provider has made the old cluster.
    let stays_in_project = |it: &&Cluster| {
        let replaces = |it: &Resource| !it.before.is_null() && it.is_left_out(&"project".into());
        it.resource.is_some_and(replaces)
            && !it.name.location.is_empty()
            && !it.name.cluster.is_empty()
    };
    let (new, old): (Vec<&Cluster>, Vec<&Cluster>) =
        clusters.iter().filter(|it| is_whole(it) || stays_in_project(it)).partition(|it| it.is_new);
    for cluster in old.into_iter().filter(|cluster| !cluster.state.is_null()) {
        by_name.entry(&cluster.name.cluster).or_default().push(cluster);
    }
    for cluster in new {
        let Some(resource) = cluster.resource else { continue };
        let namesakes = by_name.entry(&cluster.name.cluster).or_default();
        let is_still_there = |other: &&&Cluster| {
            let goes_last =
                other.resource.is_some_and(|it| it.action() == Action::CreateThenDelete);
            let is_predecessor = other.resource.is_some_and(|it| std::ptr::eq(it, resource));
            may_be_same(&other.name, &cluster.name)
                && (is_predecessor || (is_whole(other) && is_whole(&cluster)))
                && (!other.is_deleted() || goes_last)
        };
        if let Some(other) = namesakes.iter().find(is_still_there) {
            let fix = if other.is_deleted() {
                "With `create_before_destroy` the old cluster is still there. A cluster inherits \
                 that setting from any pool that has it. Give the new cluster another name."
            } else {
                "Another cluster has that name there. Import it, or choose another name."
            };
            let message = format!("the name of {} is taken", words::cluster(&cluster.name));
            findings.push(
                Finding::new(&checks::NAME_TAKEN, message)
                    .at(resource.address(), &"name".into())
                    .detail(fix),
            );
        }
        namesakes.push(cluster);
    }
    findings
}
