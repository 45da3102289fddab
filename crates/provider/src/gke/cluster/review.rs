//! The checks on a cluster that is to be created or changed.

use super::{
    DEFAULT_POOL, Work,
    inline::{self, Action, name_of},
    name_in, request,
    snapshot::{Snapshot, glance},
    state,
};
use crate::{
    Context,
    gke::{
        effects,
        findings::{self, Checked},
        lifecycle::Job,
        memory::Origin,
        messages,
        planned::PlannedCluster,
        pool,
        table::Place,
    },
};
use gkeform_model::{api, json::JsonPath};
use gkeform_rules::{Input, UNKNOWN, check_cluster, check_service};
use gkeform_value::{Diagnostic, Path, Value};
use jiff::Timestamp;
use serde_json::Value as Json;
use std::collections::HashMap;

/// A cluster as it is and as it is to be.
struct Preview {
    held: Option<Json>,
    wanted: Json,
    /// Where each of the wanted `nodePools` is configured.
    sources: Vec<Option<Path>>,
    diagnostics: Vec<Diagnostic>,
}

pub async fn review(cx: &Context, job: Job<'_>) -> Vec<Diagnostic> {
    let (config, place) = (job.setting.config, job.setting.place);
    let work = Work::of(&job);
    let Preview { held, mut wanted, sources, mut diagnostics } = if job.is_creation() {
        let (wanted, sources) = request::creation(&job.setting, &work.goal, &work.tasks);
        Preview { held: None, wanted, sources, diagnostics: request::check_new(config) }
    } else {
        let snapshot =
            Snapshot::of_cluster(cx, &name_in(job.setting.prior), job.setting.prior).await;
        preview_update(&job, &work, &snapshot)
    };
    if held.as_ref().is_some_and(|held| held.at("locations") != wanted.at("locations")) {
        cx.planned_clusters.note_new_zones(name_in(job.setting.prior));
    }
    let location = place.location.unwrap_or(UNKNOWN);
    let input = Input { location, wanted: &wanted, held: held.as_ref(), now: Timestamp::now() };
    let mut service = findings::service(cx, &place);
    if work.goal.asks_for("min_master_version") {
        service.set_at("serverConfig", server_config(cx, &place).await);
    }
    let mut found = check_cluster(input);
    found.extend(check_service(&api::CLUSTER, input, &service));
    diagnostics.extend(findings::report(&found, &Checked::Cluster(&sources), cx));

    if job.is_creation()
        && inline::removes_default(config)
        && let Json::Array(pools) = wanted.slot("nodePools")
    {
        pools.retain(|pool| pool.str_at("name") != DEFAULT_POOL);
    }
    if let Some(name) = config.get("name").as_str() {
        let [project, location] = [place.project, place.location].map(|part| part.map(Into::into));
        cx.planned_clusters.note(name, PlannedCluster { project, location, api: wanted.into() });
    }
    diagnostics
}

/// The versions on offer. What cannot be read now is checked at apply, or else by GKE.
async fn server_config(cx: &Context, place: &Place<'_>) -> Option<Json> {
    let config =
        cx.client().ok()?.server_config(place.project?, place.location?, &glance(cx)).await;
    Some(Json::clone(&*config.ok()?))
}

fn preview_update(job: &Job, work: &Work, snapshot: &Snapshot) -> Preview {
    let (prior, root) = (job.setting.prior, Path::root());
    let observed = state::observe(&work.goal, &snapshot.api);
    let held_pools = snapshot.api.list_at("nodePools");
    let live = |pool| pool::state::live(pool, Some(&snapshot.groups), &Value::Null);
    let running: Vec<Value> = held_pools.iter().map(live).collect();
    let location = job.setting.place.location.unwrap_or_default();
    let mut diagnostics = effects::of_cluster_update(&work.goal, &observed, location, &running);
    diagnostics.extend(messages::of_fixed_extras(&work.goal, &observed.api, &root));
    let imported = job.memory.origin == Origin::Imported;
    if imported {
        diagnostics.extend(messages::of_unowned_entries(&work.goal, prior, &root));
    }

    let mut wanted = work.goal.desired(&observed);
    if wanted.at("initialClusterVersion") != observed.api.at("initialClusterVersion") {
        let target = wanted.at("initialClusterVersion").clone();
        wanted.set_at("currentMasterVersion", target);
    }
    let replaced = |name: &str| {
        work.tasks.iter().any(|task| task.name == name && task.action == Action::Replace)
    };
    let goes = |name: &str| replaced(name) || work.deletions.iter().any(|deleted| deleted == name);
    diagnostics.extend(
        running
            .iter()
            .filter(|pool| goes(name_of(pool)))
            .filter_map(|pool| effects::of_pool_deletion(pool, "")),
    );

    let mut before: Vec<Json> =
        held_pools.iter().filter(|pool| !goes(pool.str_at("name"))).cloned().collect();
    let (mut after, mut sources) = (before.clone(), vec![None; before.len()]);
    let positions: HashMap<String, usize> =
        before.iter().map(|pool| pool.str_at("name").into()).zip(0..).collect();
    for task in
        work.tasks.iter().filter(|task| !task.goal.is_idle() || task.action != Action::Update)
    {
        let Some(&index) = positions.get(&task.name).filter(|_| task.action == Action::Update)
        else {
            after.push(task.creation());
            sources.push(Some(task.root.clone()));
            continue;
        };
        let observed = pool::state::observe(&task.goal, &before[index], Some(&snapshot.groups));
        diagnostics.extend(effects::of_pool_update(&task.goal, &observed, &task.root));
        diagnostics.extend(messages::of_fixed_extras(&task.goal, &observed.api, &task.root));
        if imported {
            diagnostics.extend(messages::of_unowned_entries(&task.goal, &task.prior, &task.root));
        }
        (after[index], sources[index]) = (task.goal.desired(&observed), Some(task.root.clone()));
        before[index] = observed.api;
    }
    // GKE gives every pool the cluster's new zones.
    if wanted.at("locations") != observed.api.at("locations") {
        for (pool, _) in after.iter_mut().zip(&sources).filter(|(_, source)| source.is_none()) {
            pool.set_at("locations", wanted.at("locations").clone());
        }
    }
    let mut held = observed.api;
    held.set_at("nodePools", before);
    wanted.set_at("nodePools", after);
    Preview { held: Some(held), wanted, sources, diagnostics }
}
