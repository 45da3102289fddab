//! The request that creates a cluster.

use super::{
    DEFAULT_POOL,
    inline::{Task, removes_default},
    state::{as_default_pool, skips_pools},
};
use crate::gke::{
    goal::Goal,
    mapping::{Stage, asked_for},
    memory::Origin,
    pool,
    table::{POOL, Setting},
};
use gkeform_model::json::JsonPath;
use gkeform_rules::{UNKNOWN, unknown};
use gkeform_value::{Diagnostic, Path, Value};
use serde_json::{Value as Json, json};

const IP_ENDPOINTS: &str = "controlPlaneEndpointsConfig.ipEndpointsConfig";

/// The `Cluster` to create, and where each of its `nodePools` comes from.
pub fn creation(setting: &Setting, goal: &Goal, tasks: &[Task]) -> (Json, Vec<Option<Path>>) {
    let config = setting.config;
    let mut cluster = goal.creation();
    settle_endpoints(&mut cluster);

    let inline = tasks.iter().filter(|task| task.position.is_some());
    let (mut pools, mut sources): (Vec<Json>, Vec<_>) =
        inline.map(|task| (task.creation(), Some(task.root.clone()))).unzip();
    let node_config = default_node_config(setting);
    if config.get("node_pool").is_unknown() || config.get("remove_default_node_pool").is_unknown() {
        cluster.set_at("nodePools", unknown());
    } else if removes_default(config) && pools.is_empty() {
        // GKE wants a pool, but takes one of no nodes. It still checks the pool's service account.
        let declared = config.get("node_pool").first();
        let mut pool = match declared.is_null() {
            true => json!({"config": node_config}),
            false => json!({"config": new_pool(setting, declared)["config"]}),
        };
        pool.as_object_mut()
            .into_iter()
            .for_each(|members| members.retain(|_, value| !value.is_null()));
        pool.set_at("name", DEFAULT_POOL);
        pool.set_at("initialNodeCount", 0);
        pools.push(pool);
        sources.push(Some(if declared.is_null() {
            Path::root()
        } else {
            Path::from("node_pool").index(0)
        }));
    } else if !node_config.is_null() && !removes_default(config) {
        cluster.set_at("nodeConfig", node_config);
    }
    if !pools.is_empty() {
        cluster.set_at("nodePools", pools);
    }
    (cluster, sources)
}

fn default_node_config(setting: &Setting) -> Json {
    new_pool(setting, &as_default_pool(setting.config)).remove_at("config").unwrap_or_default()
}

fn new_pool(setting: &Setting, config: &Value) -> Json {
    let setting = Setting { config, prior: &Value::Null, place: setting.place };
    let wanted = asked_for(&pool::plan::plan(setting, None, Stage::Plan).planned, config);
    Goal::new(&POOL, setting.place, &Value::Null, wanted, Origin::Applied).creation()
}

/// The arguments for private clusters leave gaps and overlaps in the API's fields.
fn settle_endpoints(cluster: &mut Json) {
    // The control plane's range has no successor field, and its message must agree with the new one.
    if cluster.has("privateClusterConfig.masterIpv4CidrBlock") {
        let private_nodes = cluster.at("networkConfig.defaultEnablePrivateNodes").clone();
        if !private_nodes.is_null() {
            cluster.set_at("privateClusterConfig.enablePrivateNodes", private_nodes);
        }
    } else if cluster.str_at("privateClusterConfig") != UNKNOWN {
        cluster.remove_at("privateClusterConfig");
    }
    if !cluster.at("controlPlaneEndpointsConfig").is_object()
        || cluster.str_at(IP_ENDPOINTS) == UNKNOWN
    {
        return;
    }
    let ip = cluster.slot(IP_ENDPOINTS);
    if ip["enabled"] == false {
        *ip = json!({"enabled": false});
    }
    for switch in ["enabled", "enablePublicEndpoint"] {
        if ip["enabled"] != false && !ip.has(switch) {
            ip.set_at(switch, true);
        }
    }
}

/// What the arguments of a new cluster get wrong among themselves.
pub fn check_new(config: &Value) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    let release = |name| Some(config.get(name).as_nonempty_str()?.split('-').next());
    let decided = !config.get("min_master_version").is_unknown()
        && !config.get("remove_default_node_pool").is_unknown();
    let nodes = release("node_version");
    if nodes.is_some()
        && decided
        && !removes_default(config)
        && nodes != release("min_master_version")
    {
        let detail = "A new cluster's default pool starts at the control plane's version. Give \
                      `min_master_version` the same version, or leave `node_version` out.";
        let problem =
            Diagnostic::error("Resource argument node_version differs from min_master_version");
        problems.push(problem.detail(detail).at("node_version"));
    }
    if config.get("enable_autopilot").is_true() && removes_default(config) {
        let detail =
            "GKE owns the pools of an Autopilot cluster. Leave `remove_default_node_pool` out.";
        let problem = Diagnostic::error("An Autopilot cluster has no default pool to remove");
        problems.push(problem.detail(detail).at("remove_default_node_pool"));
    }
    problems
}

/// What the arguments of any cluster get wrong among themselves.
pub fn check(config: &Value) -> Option<Diagnostic> {
    let declares_pools = !config.get("node_pool").items().is_empty();
    (declares_pools && skips_pools(config)).then(|| {
        let detail = "Inline pools have to be read. Leave `skip_node_pool_refresh` out: a refresh \
                      takes the same few requests however many pools there are.";
        Diagnostic::error("`skip_node_pool_refresh` is set beside `node_pool` blocks")
            .detail(detail)
            .at("skip_node_pool_refresh")
    })
}
