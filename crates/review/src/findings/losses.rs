//! What is lost: clusters and pools that are deleted or replaced.

use crate::{
    checks,
    outcome::{Outcome, Pool},
    report::Finding,
    resource::Resource,
    words,
};
use gkeform_gke::{Count, Fate, Sender, common::DEFAULT_POOL};
use gkeform_value::{
    Path,
    plan::{Action, Written},
};
use std::collections::HashMap;

pub fn find(outcome: &Outcome) -> Vec<Finding> {
    let mut findings = Vec::from_iter(of_cluster(outcome));
    let successors: HashMap<&str, &Pool> = outcome
        .new_pools
        .iter()
        .filter_map(|pool| Some((pool.resource()?.address(), pool)))
        .collect();
    // The nodes that cannot be listed are in the cluster's own finding.
    for pool in
        outcome.old_pools.values().filter(|pool| pool.may_be_lost() && !pool.name.is_empty())
    {
        let successor = pool.resource().and_then(|it| successors.get(it.address())).copied();
        findings.push(of_pool(outcome, pool, successor));
    }
    findings
}

fn of_cluster(outcome: &Outcome) -> Option<Finding> {
    let cluster = outcome.cluster;
    let resource = cluster.resource.filter(|_| cluster.is_deleted())?;
    let (check, verb) = if resource.action().is_replacement() {
        (&checks::CLUSTER_REPLACED, "replaced")
    } else {
        (&checks::CLUSTER_DELETED, "deleted")
    };
    let nodes: Count = outcome.old_pools.values().map(|pool| pool.losses()[2]).sum();
    let message = format!(
        "{} is {verb}, with {nodes} and all that runs there",
        words::cluster(&cluster.name)
    );
    let mut finding = Finding::new(check, message).at(resource.address(), &first_forced(resource));
    finding.details.extend(why(resource));
    if resource.action().is_replacement() {
        finding = finding
            .detail("The new cluster starts empty, with a new endpoint and a new certificate.");
    }
    Some(finding)
}

fn of_pool(outcome: &Outcome, pool: &Pool, successor: Option<&Pool>) -> Finding {
    let own = pool.resource().filter(|resource| resource.is_deleted());
    let mut details = Vec::from_iter(own.and_then(why));
    let mut path = own.map_or_else(|| pool.path(), first_forced);
    let (check, how) = match (own, pool.fate()) {
        (Some(resource), _) if resource.action().is_replacement() => {
            // If the cluster is deleted first, `create_before_destroy` on the pool would not help.
            if outcome.cluster.resource.is_none_or(|it| it.action() != Action::DeleteThenCreate) {
                details.push(order_of(resource).into());
            }
            details.extend(successor.and_then(|new| smaller_start(pool, new)));
            (&checks::POOL_REPLACED, "as the pool is replaced")
        }
        (None, _) if outcome.cluster.is_deleted() => {
            details.extend(pool.resource().map(|_| unplanned_loss(outcome)));
            (&checks::POOL_DELETED, "as the pool's cluster is deleted")
        }
        (None, Fate::Replaced { forced, .. }) => {
            details.extend(forced.iter().map(|forced| forced.reason.clone()));
            (&checks::POOL_REPLACED, "as the pool is replaced")
        }
        (None, Fate::AtRisk | Fate::MayBeTakenOver) => {
            details.push(
                "Values that are not known until apply decide whether it is changed, replaced or \
                 deleted. To find out which, first apply the resources that those values depend \
                 on, with `-target`."
                    .into(),
            );
            (&checks::POOL_AT_RISK, "if the pool is replaced or deleted")
        }
        (None, _) => {
            let cluster = outcome.cluster;
            let removes = cluster.setting("remove_default_node_pool").is_true()
                && !cluster.state.get("remove_default_node_pool").is_true();
            if removes && pool.name == DEFAULT_POOL {
                details.push(
                    "Turning `remove_default_node_pool` on deletes the pool of this name.".into(),
                );
                path = "remove_default_node_pool".into();
            }
            (&checks::POOL_DELETED, "as the pool is deleted")
        }
        (Some(_), _) => (&checks::POOL_DELETED, "as the pool is deleted"),
    };
    let nodes = pool.losses()[2];
    let message = format!(
        "{}: {nodes} deleted, {how} ({})",
        words::pool(&pool.name),
        words::cluster(&outcome.cluster.name)
    );
    let finding = Finding {
        is_certain: check.id != checks::POOL_AT_RISK.id,
        details,
        pool: Some(pool.name.clone()),
        ..Finding::new(check, message)
    };
    // What the cluster does to a pool is the cluster's to change.
    let cause = if own.is_some() || outcome.cluster.is_deleted() {
        pool.owner
    } else {
        outcome.cluster.resource
    };
    match cause {
        Some(resource) => finding.at(resource.address(), &path),
        None => finding,
    }
}

fn first_forced(resource: &Resource) -> Path {
    resource.change.replace_paths().first().cloned().unwrap_or_default()
}

/// Why the engine destroys a resource.
fn why(resource: &Resource) -> Option<String> {
    let change = resource.change;
    if change.deposed_key.is_some() {
        return Some(
            "It is the old half of a replacement that an earlier apply did not finish.".into(),
        );
    }
    if !change.replace_paths().is_empty() {
        let forced = change.replace_paths().iter();
        let mut text = format!("Forced by {}.", words::list(forced.clone().map(words::argument)));
        let unknown: Vec<_> = forced
            .filter(|path| {
                resource.as_unknown(path) != Written::No && resource.after.at(path).is_unknown()
            })
            .collect();
        if !unknown.is_empty() {
            text += &format!(
                " The new value of {} is not known until apply, and that is enough to force a \
                 replacement.",
                words::list(unknown.into_iter().map(words::argument))
            );
        }
        return Some(text);
    }
    let reason = match change.action_reason.as_deref()? {
        "replace_because_tainted" => {
            "It is marked as tainted. If it is in working order, run `untaint` on it."
        }
        "replace_by_request" => "The plan was made with `-replace`.",
        "replace_by_triggers" => "Forced by `replace_triggered_by`.",
        "delete_because_no_resource_config" => "The configuration no longer has it.",
        "delete_because_no_module" => {
            "The configuration no longer has its module, or that instance of it."
        }
        "delete_because_count_index" => "Its index is now beyond `count`.",
        "delete_because_each_key" => "Its key is no longer in `for_each`.",
        "delete_because_wrong_repetition" => {
            "`count` or `for_each` has been added to its resource, or removed from it."
        }
        "delete_because_no_move_target" => {
            "A `moved` block leads to an address that the configuration lacks."
        }
        _ => return None,
    };
    Some(reason.into())
}

fn order_of(pool: &Resource) -> &'static str {
    if pool.action() == Action::DeleteThenCreate {
        "The old pool is deleted first, so its pods wait for the new one unless other pools have \
         room. To create the new pool first, use `name_prefix` and `create_before_destroy`."
    } else if pool.sender == Sender::Ours {
        "The old pool is deleted last, once the new one is healthy."
    } else {
        "The old pool is deleted last, as soon as the new one has been created."
    }
}

/// Says so if a successor starts with fewer nodes than the old pool has.
fn smaller_start(old: &Pool, new: &Pool) -> Option<String> {
    let (runs, starts) = (old.shown(old.size.total()), new.shown(new.final_nodes()));
    if starts.most? >= runs.least {
        return None;
    }
    let can_grow = !new.after.get("autoscaling").is_null();
    let then = if can_grow {
        "The autoscaler adds more only when pods are already waiting."
    } else {
        "It does not autoscale."
    };
    Some(format!("The old pool runs {runs}, and the new one starts with {starts}. {then}"))
}

/// For a pool resource that goes with its cluster.
fn unplanned_loss(outcome: &Outcome) -> String {
    let is_replaced = outcome.cluster.resource.is_some_and(|it| it.action().is_replacement());
    let mut text = String::from("The plan does not show that this pool is deleted.");
    if is_replaced {
        text += " It comes back only at the next apply. A pool that refers to its cluster's `id`, and not to \
                 its `name`, is replaced in the same apply.";
    }
    text
}
