//! Reads clusters and pools, and holds the model, the mapping and the rules against them. Nothing
//! here applies a plan.

use super::{
    engine::{Process, as_error, changed_arguments, table_of},
    fields,
    report::{BrokenRule, Loss, LostValue, Report, Resource},
    write_back::lost_arguments,
};
use crate::{problem::problem, terminal::say};
use anyhow::{Context, Result};
use gkeform_client::Budget;
use gkeform_gke::{Facts, Kind, analyze, common::find_pool};
use gkeform_mapping::{Argument, Form};
use gkeform_model::{ClusterName, Target, json::JsonPath};
use gkeform_rules::{Input, Severity, check_cluster};
use gkeform_value::{Path, Segment};
use jiff::Timestamp;
use serde_json::Value as Json;
use std::{collections::BTreeSet, time::Duration};
use tokio_util::sync::CancellationToken;

/// These rules judge only a value that is being set, because GKE fills that value in, or leaves it
/// behind when another changes. A cluster that runs does not show who set it.
const RULES_FOR_NEW_VALUES: [&str; 4] =
    ["metadata_server", "nodes_newer", "private_endpoint_google_access", "queued_location_policy"];

fn read_budget() -> Budget {
    Budget::prompt(Duration::from_secs(5 * 60), CancellationToken::new())
}

/// The report on every cluster of a project.
pub async fn of_project(process: &Process, project: &str) -> Result<Report> {
    let client = process.client();
    let listed = client.inventory(project, &read_budget()).await.map_err(|error| {
        let hint = error.hint().unwrap_or("Check the project's id, and try again.");
        anyhow::Error::msg(error.to_string())
            .context(problem(format!("cannot list the clusters of {project}"), hint))
    })?;
    let mut report = Report::new(client.api_version(), listed.missing_locations);
    for cluster in &listed.clusters {
        let name = ClusterName::new(project, cluster.str_at("location"), cluster.str_at("name"));
        say(format_args!("Reading cluster {} in {}.", name.cluster, name.location));
        report.resources.extend(of_cluster(process, &name, cluster).await);
    }
    Ok(report)
}

/// The findings on a cluster, and then on each of its pools.
pub async fn of_cluster(process: &Process, name: &ClusterName, cluster: &Json) -> Vec<Resource> {
    let mut own = cluster.clone();
    own.remove_at("nodePools");
    let mut parts = vec![(Kind::Cluster, Target::Cluster(name.clone()), &own)];
    for pool in cluster.list_at("nodePools") {
        parts.push((Kind::Pool, Target::Pool(name.pool(pool.str_at("name"))), pool));
    }

    let mut resources = Vec::new();
    for (kind, target, api) in parts {
        let mut resource = Resource::new(&target);
        resource.unknown_fields = fields::unknown_in(table_of(kind).message, api);
        // No resource can manage a pool of Autopilot's, so there is nothing to map it to.
        let is_managed = kind == Kind::Cluster || !cluster.is_true("autopilot.enabled");
        if is_coming_or_going(cluster) || is_coming_or_going(api) {
            resource.not_checked = Some("it is being created or deleted");
        } else if is_managed {
            match round_trip(process, kind, &target).await {
                Ok(lost) => resource.lost_values = lost,
                Err(error) => {
                    say(format_args!("warning: {error:#}"));
                    resource.not_checked = Some("it could not be imported");
                }
            }
        }
        resources.push(resource);
    }
    add_broken_rules(name, cluster, &mut resources);
    resources
}

/// An import waits for a create to end, which may take many minutes.
fn is_coming_or_going(api: &Json) -> bool {
    matches!(api.str_at("status"), "PROVISIONING" | "STOPPING")
}

/// Imports the resource, plans the configuration that its state spells out, and writes that state
/// back to the API's JSON.
async fn round_trip(process: &Process, kind: Kind, target: &Target) -> Result<BTreeSet<LostValue>> {
    let stored = process.import(kind, target).await.map_err(as_error)?;
    // The client shares this reply with the import, so both have seen the same values.
    let cluster = process.client().cluster(target.cluster(), &read_budget()).await?;
    let held = match target.pool() {
        Some(pool) => cluster.as_deref().and_then(|cluster| find_pool(cluster, pool)),
        None => cluster.as_deref(),
    };
    let held = held.context("it no longer exists")?;

    let mut lost = BTreeSet::new();
    let mut add = |argument: String, how| lost.insert(LostValue { argument, how });
    let mut config = process.configuration(kind, stored.state.clone());
    if kind == Kind::Cluster {
        // These mirror the pools, which are checked as resources of their own.
        for name in ["node_config", "node_pool", "node_version"] {
            config.take(name);
        }
    }
    match process.plan(kind, &stored, &config).await {
        // A plan does without whatever it cannot read, so its error is never a denial or a timeout.
        Err(refusal) => _ = add(argument_at(&refusal.path), Loss::PlanFails),
        Ok(plan) if plan.requires_replace.is_empty() => {
            for argument in changed_arguments(kind, &stored, &plan) {
                add(argument, Loss::PlanChanges);
            }
        }
        Ok(plan) => {
            for path in &plan.requires_replace {
                add(argument_at(path), Loss::PlanReplaces);
            }
        }
    }
    // With no facts from GKE, an analysis works the API's object back from state alone.
    let written = analyze(&stored.state, &stored.state, &Facts::of(kind)).desired;
    for argument in lost_arguments(&table_of(kind).arguments, held, &written) {
        add(argument.into(), Loss::NotWrittenBack);
    }
    Ok(lost)
}

/// The names in a path, without indexes and without the keys of maps.
fn argument_at(path: &Path) -> String {
    let names = path.segments.iter().filter_map(|segment| match segment {
        Segment::Attr(name) => Some(name.as_str()),
        _ => None,
    });
    names.collect::<Vec<_>>().join(".")
}

/// Checks the cluster as if all of it were new, since rules pass over what does not change.
/// `resources` are the cluster and then its pools.
fn add_broken_rules(name: &ClusterName, cluster: &Json, resources: &mut [Resource]) {
    let mut wanted = cluster.clone();
    remove_gke_entries(&table_of(Kind::Cluster).arguments, &mut wanted);
    if let Some(Json::Array(pools)) = wanted.get_mut("nodePools") {
        for pool in pools {
            remove_gke_entries(&table_of(Kind::Pool).arguments, pool);
        }
    }
    let input =
        Input { location: &name.location, wanted: &wanted, held: None, now: Timestamp::now() };
    for finding in check_cluster(input) {
        if RULES_FOR_NEW_VALUES.contains(&finding.rule.id) {
            continue;
        }
        let in_pools = finding.path.strip_prefix("nodePools.").unwrap_or_default();
        let (index, in_pool) = in_pools.split_once('.').unwrap_or((in_pools, ""));
        let (place, kind, path) = match index.parse::<usize>() {
            Ok(index) if index + 1 < resources.len() => (index + 1, Kind::Pool, in_pool),
            _ => (0, Kind::Cluster, finding.path.as_str()),
        };
        // The finding's own message quotes values, so the report has the rule's summary.
        let broken = BrokenRule {
            rule: finding.rule.id,
            field: fields::without_values(table_of(kind).message, path),
            summary: finding.rule.summary,
        };
        match finding.severity() {
            Severity::Error => resources[place].refusing_rules.insert(broken),
            Severity::Warning => resources[place].warning_rules.insert(broken),
        };
    }
}

/// Takes out the labels, taints and other entries that GKE adds by itself. The rules would take
/// them for the user's, and GKE refuses some of them in a request.
fn remove_gke_entries(arguments: &[Argument], api: &mut Json) {
    for argument in arguments {
        let path = argument.scoped_api();
        if argument.form == Form::Block {
            remove_gke_entries(&argument.children, api);
        } else if argument.gke_owns.is_some() && api.has(path) {
            match api.slot(path) {
                Json::Object(entries) => entries.retain(|key, _| !argument.is_gke_entry(key)),
                Json::Array(items) => {
                    // An element that is plain text is its own key.
                    let key = argument.identity.first().copied().unwrap_or_default();
                    items.retain(|item| !argument.is_gke_entry(item.str_at(key)));
                }
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rules_that_are_left_out_exist() {
        for id in RULES_FOR_NEW_VALUES {
            assert!(gkeform_rules::rule(id).is_some(), "{id}");
        }
    }
}
