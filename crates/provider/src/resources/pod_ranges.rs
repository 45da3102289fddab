//! Removing a cluster's pod range after the last pool on it.
//!
//! The engine changes a cluster before it deletes the old half of a `create_before_destroy` pool. So
//! the cluster's apply leaves a range that is in use, and the delete of its last pool removes it.

use super::{apply, facts};
use crate::{context::Context, run::LateRemoval};
use gkeform_gke::{
    Kind, Notes,
    cluster::pod_ranges::{self, PodRange},
    common::cluster_name,
    secrets::hide_free_text,
};
use gkeform_model::ClusterName;
use gkeform_plugin::{ApplyRequest, Outcome};
use gkeform_value::{Diagnostic, Value, has_errors};

/// Creates or updates a cluster.
pub async fn apply_cluster(cx: &Context, request: &ApplyRequest) -> Outcome {
    let name = cluster_name(&request.prior);
    let ranges = in_use(cx, &name, &pod_ranges::removed(&request.prior, &request.planned)).await;
    if ranges.is_empty() {
        return apply::apply(Kind::Cluster, cx, request).await;
    }
    let mut first = request.clone();
    let config = Notes::parse(&request.private).and_then(|notes| notes.planned_config);
    let config = config.unwrap_or_else(|| request.config.clone());
    let mut keeping = config.clone();
    pod_ranges::keep(&request.prior, &ranges, &mut keeping);
    pod_ranges::keep(&request.prior, &ranges, &mut first.planned);
    first.private = with_config(&request.private, keeping);
    let mut outcome = apply::apply(Kind::Cluster, cx, &first).await;
    if has_errors(&outcome.diagnostics) {
        return outcome;
    }

    let rest = ApplyRequest {
        prior: outcome.state.clone(),
        planned: pod_ranges::with_those_of(&request.planned, outcome.state.clone()),
        private: with_config(&outcome.private, config),
        ..first
    };
    // The pools may have been those of `node_pool` blocks, which have gone by now.
    let ranges = in_use(cx, &name, &ranges).await;
    if ranges.is_empty() {
        let mut last = apply::apply(Kind::Cluster, cx, &rest).await;
        last.diagnostics.append(&mut outcome.diagnostics);
        return last;
    }
    let summary = format!("Pod range `{}` stays until no node pool uses it", names(&ranges));
    outcome.diagnostics.push(Diagnostic::warning(summary).detail(
        "If this apply deletes the last pool on the range, it removes the range too. If not, the \
         next plan shows the removal again.",
    ));
    cx.run.note_late_removal(name, LateRemoval { ranges, request: rest });
    outcome
}

/// Removes the ranges that waited for a pool of this cluster to go, if it was the last.
pub async fn after_deletion(cx: &Context, cluster: &ClusterName) -> Vec<Diagnostic> {
    let Some(ranges) = cx.run.ranges_to_remove(cluster) else { return Vec::new() };
    if !in_use(cx, cluster, &ranges).await.is_empty() {
        return Vec::new();
    }
    let Some(removal) = cx.run.take_late_removal(cluster) else { return Vec::new() };
    let ApplyRequest { config, prior, .. } = &removal.request;
    let mut said = apply::apply(Kind::Cluster, cx, &removal.request).await.diagnostics;
    hide_free_text(Kind::Cluster, &[config, prior], &mut said);
    // An error would keep the pool in state, although it has gone.
    let warn = |error: Diagnostic| {
        Diagnostic::warning(format!("Pod range `{}` could not be removed", names(&ranges)))
            .detail(format!("{}. {}\n\nThe next plan tries again.", error.summary, error.detail))
    };
    said.into_iter().filter(Diagnostic::is_error).map(warn).collect()
}

/// Notes the ranges that the plan of a cluster gives up, and refuses a pool that would be on one.
pub async fn check_plan(
    kind: Kind,
    cx: &Context,
    config: &Value,
    prior: &Value,
    planned: &Value,
) -> Option<Diagnostic> {
    let cluster = kind.target(planned).cluster().clone();
    if kind == Kind::Cluster {
        cx.run.note_removed_ranges(cluster, pod_ranges::removed(prior, planned));
        return None;
    }
    let removed = cx.run.removed_ranges(&cluster);
    if removed.is_empty() {
        return None;
    }
    let held = facts::held_cluster(cx, &cluster).await;
    let in_use = held.map_or(removed.clone(), |held| pod_ranges::in_use(&held, &removed));
    pod_ranges::check_pool(config, planned, &removed, &in_use)
}

fn names(ranges: &[PodRange]) -> String {
    Vec::from_iter(ranges.iter().map(|range| range.name.as_str())).join("`, `")
}

/// A range counts as used if GKE does not tell.
async fn in_use(cx: &Context, cluster: &ClusterName, ranges: &[PodRange]) -> Vec<PodRange> {
    if ranges.is_empty() {
        return Vec::new();
    }
    let live = facts::fresh_cluster(cx, cluster).await;
    live.map_or_else(|| ranges.to_vec(), |live| pod_ranges::in_use(&live, ranges))
}

fn with_config(private: &[u8], config: Value) -> Vec<u8> {
    Notes { planned_config: Some(config), ..Notes::parse(private).unwrap_or_default() }.save()
}
