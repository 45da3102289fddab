//! A cluster or a pool in the API's shape, from GKE or else worked back from state.

use super::inline::name_of;
use crate::{
    Context,
    gke::{
        Groups, extra, frame,
        mapping::{self, Dig},
        pool,
        table::{CLUSTER, POOL, Place},
    },
};
use gkeform_client::{Budget, Group};
use gkeform_model::{ClusterName, json::JsonPath, last_segment};
use gkeform_value::Value;
use serde_json::Value as Json;
use std::{sync::Arc, time::Duration};

/// The budget for a read that only improves a plan's checks, and may fail.
pub fn glance(cx: &Context) -> Budget {
    Budget::prompt(Duration::from_secs(20), cx.stop.clone())
}

/// What a plan's checks start from. The refresh has mostly read it already.
pub struct Snapshot {
    /// The API object.
    pub api: Arc<Json>,
    /// The instance groups of its pools.
    pub groups: Groups,
}

impl Snapshot {
    /// The cluster that `state` is of.
    pub async fn of_cluster(cx: &Context, name: &ClusterName, state: &Value) -> Self {
        let live = async {
            let api = cx.client().ok()?.cluster(name, &glance(cx)).await.ok()??;
            let urls = super::state::groups_to_read(&api, state);
            let groups = groups(cx, urls, state.get("node_pool").items()).await;
            Some(Self { api, groups })
        };
        let pools = state.get("node_pool").items();
        live.await.unwrap_or_else(|| Self {
            api: cluster_from_state(state).into(),
            groups: groups_in_state(pools),
        })
    }

    /// The pool that `state` is of.
    pub async fn of_pool(cx: &Context, cluster: &ClusterName, state: &Value) -> Self {
        let live = async {
            let cluster = cx.client().ok()?.cluster(cluster, &glance(cx)).await.ok()??;
            pool::state::find(&cluster, name_of(state)).cloned()
        };
        let api = live.await.unwrap_or_else(|| pool_from_state(state, &frame::place(state)));
        let urls = (!pool::state::ignores_size(state)).then(|| api.strs_at("instanceGroupUrls"));
        let groups = groups(cx, urls, std::slice::from_ref(state)).await;
        Self { api: api.into(), groups }
    }
}

async fn groups(cx: &Context, urls: Option<Vec<&str>>, pools: &[Value]) -> Groups {
    let live = async { cx.client().ok()?.groups(&urls?, &glance(cx)).await.ok() };
    live.await.unwrap_or_else(|| groups_in_state(pools))
}

fn groups_in_state(pools: &[Value]) -> Groups {
    let of_pool = |pool: &Value| {
        let group = Group {
            size: pool.get("node_count").as_i64().unwrap_or_default(),
            instance_group: String::new(),
        };
        pool.get("instance_group_urls")
            .strs()
            .map(|url| (url.to_owned(), group.clone()))
            .collect::<Vec<_>>()
    };
    pools.iter().flat_map(of_pool).collect()
}

fn pool_from_state(state: &Value, place: &Place) -> Json {
    let mut state = state.clone();
    // All of the pool's taints, and not only the configured ones.
    let taints = state.dig("node_config.effective_taints").clone();
    if !taints.is_null() {
        state.bury("node_config.taint", taints);
    }
    if state.get("node_count").as_i64().is_some() {
        state.set("initial_node_count", Value::Null);
    }
    let mut pool = mapping::write_with_outputs(&POOL.arguments, &state, place);
    extra::merge(&mut pool, &extra::of(&state));
    pool.set_at("status", "RUNNING");
    pool
}

fn cluster_from_state(state: &Value) -> Json {
    let place = frame::place(state);
    let mut own = state.clone();
    for name in [
        "min_master_version",
        "desired_emulated_version",
        "rollback_safe_upgrade",
        "terraform_labels",
    ] {
        own.set(name, Value::Null);
    }
    if !own.get("effective_labels").is_null() {
        own.set("resource_labels", Value::Null);
    }
    let mut cluster = mapping::write_with_outputs(&CLUSTER.arguments, &own, &place);
    extra::merge(&mut cluster, &extra::of(state));
    // A reply has short names at the top, and links below.
    for name in ["network", "subnetwork"] {
        let link = cluster.str_at(name).to_owned();
        cluster.set_at(name, last_segment(&link));
        cluster.slot("networkConfig").set_at(name, link);
    }
    let (name, version) = (super::name_in(state), cluster.at("currentMasterVersion").clone());
    if !cluster.has("selfLink") {
        cluster.set_at("selfLink", format!("https://container.googleapis.com/v1beta1/{name}"));
    }
    cluster.set_at("initialClusterVersion", version);
    cluster.set_at("location", name.location);
    cluster.set_at("status", "RUNNING");
    let pools = state.get("node_pool").items().iter();
    cluster.set_at("nodePools", pools.map(|pool| pool_from_state(pool, &place)).collect::<Json>());
    cluster
}

/// The clusters in the output of the engine's `state pull`, each as GKE would return it, with the
/// pools that other resources in that state manage. A pool's `initialNodeCount` is its current
/// size per zone. Client keys are left out.
pub fn clusters_in_state(state: &Json) -> Vec<Json> {
    let instances = |kind: &'static str| {
        let resources = state.list_at("resources").iter();
        let of_kind = resources.filter(move |resource| {
            resource.str_at("type") == kind && resource.str_at("mode") == "managed"
        });
        of_kind
            .flat_map(|resource| resource.list_at("instances"))
            .map(|instance| Value::from(instance.at("attributes")))
    };
    let pools: Vec<Value> = instances("google_container_node_pool").collect();
    let complete = |mut cluster: Value| {
        let name = super::name_in(&cluster);
        let mut all = cluster.get("node_pool").items().to_vec();
        // A pool's own state is newer than its cluster's copy of it.
        for pool in pools.iter().filter(|pool| pool::name_in(pool).cluster == name) {
            match all.iter_mut().find(|other| name_of(other) == name_of(pool)) {
                Some(copy) => *copy = pool.clone(),
                None => all.push(pool.clone()),
            }
        }
        let nodes: i64 = all.iter().map(pool::state::node_total).sum();
        cluster.set("node_pool", all);
        let mut api = cluster_from_state(&cluster);
        api.remove_at("masterAuth.clientKey");
        api.set_at("currentNodeCount", nodes);
        api
    };
    instances("google_container_cluster").map(complete).collect()
}
