//! The checks on a pool resource that is to be created or changed.

use super::{creation, plan::SUFFIX_LENGTH, state};
use crate::{
    Context,
    gke::{
        cluster::snapshot::{Snapshot, glance},
        effects,
        findings::{self, Checked},
        goal::Goal,
        lifecycle::Job,
        memory::Origin,
        messages,
        table::Place,
    },
};
use gkeform_client::Target;
use gkeform_model::{ClusterName, PoolName, api, json::JsonPath, last_segment};
use gkeform_rules::{Input, UNKNOWN, check_pool, check_service};
use gkeform_value::{Diagnostic, Path};
use jiff::Timestamp;
use serde_json::{Value as Json, json};
use std::sync::Arc;

pub async fn review(cx: &Context, job: Job<'_>, goal: &Goal<'_>) -> Vec<Diagnostic> {
    let (prior, place, root) = (job.setting.prior, job.setting.place, Path::root());
    let name = match (place, job.setting.config.get("cluster").as_str()) {
        (Place { project: Some(project), location: Some(location) }, Some(cluster)) => {
            Some(ClusterName::new(project, location, last_segment(cluster)))
        }
        _ => None,
    };
    let cluster = match &name {
        Some(name) => find_cluster(cx, name).await,
        None => None,
    };
    let mut diagnostics = Vec::new();

    let (mut held, mut wanted) = (None, creation(goal));
    if let Some(name) = name.filter(|_| !job.is_creation()) {
        let snapshot = Snapshot::of_pool(cx, &name, prior).await;
        let observed = state::observe(goal, &snapshot.api, Some(&snapshot.groups));
        diagnostics.extend(effects::of_pool_update(goal, &observed, &root));
        diagnostics.extend(messages::of_fixed_extras(goal, &observed.api, &root));
        if job.memory.origin == Origin::Imported {
            diagnostics.extend(messages::of_unowned_entries(goal, prior, &root));
        }
        wanted = goal.desired(&observed);
        held = Some(observed.api);
    }
    if let (true, Some(cluster)) = (prior.is_null(), &cluster) {
        diagnostics.extend(stray_twin(goal, cluster));
    }
    let location = place.location.unwrap_or(UNKNOWN);
    let input = Input { location, wanted: &wanted, held: held.as_ref(), now: Timestamp::now() };
    let mut found = check_pool(input, cluster.as_deref());
    found.extend(check_service(&api::NODE_POOL, input, &findings::service(cx, &place)));
    diagnostics.extend(findings::report(&found, &Checked::Pool, cx));
    diagnostics
}

/// An apply that was killed leaves a pool whose generated name is in no state, and no later
/// create would meet that name.
fn stray_twin(goal: &Goal, cluster: &Json) -> Option<Diagnostic> {
    let prefix = goal.wanted.get("name_prefix").as_nonempty_str()?;
    let is_twin = |pool: &&Json| {
        let suffix = pool.str_at("name").strip_prefix(prefix).unwrap_or_default();
        suffix.len() == SUFFIX_LENGTH
            && suffix.bytes().all(|byte| byte.is_ascii_hexdigit())
            && goal.pending(&state::observe(goal, pool, None).state).is_empty()
    };
    let twin =
        PoolName::parse(cluster.list_at("nodePools").iter().find(is_twin)?.str_at("selfLink"))?;
    let summary = format!("Node pool `{}` has this prefix and these settings already", twin.pool);
    let warning = Diagnostic::warning(summary).detail("This plan creates another one.");
    Some(messages::with_import_step(warning, &Target::Pool(twin)).at("name_prefix"))
}

/// The pool's cluster: as this process has planned it, or else as GKE holds it. Failing both, a
/// namesake in another location, for which GKE would give the pool a bare 404.
async fn find_cluster(cx: &Context, name: &ClusterName) -> Option<Arc<Json>> {
    let planned = cx.planned_clusters.named(&name.project, &name.cluster);
    if let Some(cluster) = planned.iter().find(|it| it.location.as_ref() == Some(&name.location)) {
        return Some(cluster.api.clone());
    }
    let elsewhere =
        planned.into_iter().map(|cluster| cluster.location).collect::<Option<Vec<_>>>()?;
    // What cannot be read now is checked at apply, when the engine plans the pool again.
    let (client, budget) = (cx.client().ok()?, glance(cx));
    if let Some(cluster) = client.cluster(name, &budget).await.ok()? {
        return Some(cluster);
    }
    let location = match elsewhere.into_iter().next() {
        Some(location) => location,
        None => client
            .clusters_named(&name.project, &name.cluster, &budget)
            .await
            .ok()?
            .first()?
            .str_at("location")
            .into(),
    };
    Some(Arc::new(json!({"location": location})))
}
