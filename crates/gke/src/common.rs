//! What the state of a cluster and that of a pool have in common: a name, a site, a status, and
//! whether it may be deleted.

use gkeform_mapping::Site;
use gkeform_model::{ClusterName, PoolName, Target, json::JsonPath, last_segment};
use gkeform_value::Value;
use serde_json::Value as Json;

/// The pool that GKE makes for a cluster whose request names none.
pub const DEFAULT_POOL: &str = "default-pool";

/// The two types of resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `google_container_cluster`.
    Cluster,
    /// `google_container_node_pool`.
    Pool,
}

impl Kind {
    /// The type's name in configurations.
    pub const fn type_name(self) -> &'static str {
        match self {
            Self::Cluster => "google_container_cluster",
            Self::Pool => "google_container_node_pool",
        }
    }

    /// The kind that has this type name.
    pub fn of(type_name: &str) -> Option<Self> {
        [Self::Cluster, Self::Pool].into_iter().find(|kind| kind.type_name() == type_name)
    }

    /// What a state or a plan stands for. Parts that are not known yet are empty.
    pub fn target(self, resource: &Value) -> Target {
        match self {
            Self::Cluster => Target::Cluster(cluster_name(resource)),
            Self::Pool => Target::Pool(pool_name(resource)),
        }
    }
}

/// The name of a cluster or a pool, or `""` while it is unknown.
pub fn name_of(resource: &Value) -> &str {
    resource.get("name").as_str().unwrap_or_default()
}

/// The full name of a cluster resource.
pub fn cluster_name(cluster: &Value) -> ClusterName {
    let text = |name| cluster.get(name).as_str().unwrap_or_default();
    ClusterName::new(text("project"), text("location"), text("name"))
}

/// The full name of a pool resource.
pub fn pool_name(pool: &Value) -> PoolName {
    let text = |name| pool.get(name).as_str().unwrap_or_default();
    let cluster =
        ClusterName::new(text("project"), text("location"), last_segment(text("cluster")));
    cluster.pool(text("name"))
}

/// "cluster `prod`" or "node pool `web`".
pub fn describe(target: &Target) -> String {
    match target {
        Target::Cluster(name) => format!("cluster `{}`", name.cluster),
        Target::Pool(name) => format!("node pool `{}`", name.pool),
    }
}

/// Where the resource lives.
pub fn site_of(resource: &Value) -> Site {
    let text = |name| resource.get(name).as_nonempty_str().map(Into::into);
    Site { project: text("project"), location: text("location") }
}

/// Whether state is of a create that was cut short. It then holds what was asked for, and the
/// name of GKE's operation, as the official provider's does.
pub fn is_unfinished(state: &Value) -> bool {
    state.get("operation").as_nonempty_str().is_some()
}

/// Whether an apply that starts from `prior` creates the resource, or finishes creating it.
pub fn is_creation(prior: &Value) -> bool {
    prior.is_null() || is_unfinished(prior)
}

/// The attribute that forbids deleting the resource, if one does.
pub fn protection(state: &Value) -> Option<&'static str> {
    match state.get("deletion_policy").as_str() {
        Some("ABANDON") => None,
        Some("PREVENT") => Some("deletion_policy"),
        _ => state.get("deletion_protection").is_true().then_some("deletion_protection"),
    }
}

/// Whether destroying the resource only drops it from state.
pub fn is_abandoned(state: &Value) -> bool {
    state.get("deletion_policy").as_str() == Some("ABANDON")
}

/// Whether the official opt-out from reading node counts is on.
pub fn ignores_size(resource: &Value) -> bool {
    resource.get("ignore_node_count_changes").is_true()
}

/// Whether the official opt-out from listing a cluster's pools in state is on.
pub fn skips_pools(cluster: &Value) -> bool {
    cluster.get("skip_node_pool_refresh").is_true()
}

/// The named pool among those of the API's `cluster`.
pub fn find_pool<'a>(cluster: &'a Json, name: &str) -> Option<&'a Json> {
    cluster.list_at("nodePools").iter().find(|pool| pool.str_at("name") == name)
}

/// Whether a cluster or a pool with this status is in working order. RECONCILING means that GKE is
/// changing one that runs.
pub fn is_healthy(status: &str) -> bool {
    matches!(status, "RUNNING" | "RECONCILING")
}

/// Whether this status says that something is wrong.
pub fn is_troubled(status: &str) -> bool {
    matches!(status, "ERROR" | "DEGRADED" | "RUNNING_WITH_ERROR")
}

/// The status of the API's cluster or pool, with GKE's reasons for it.
pub fn explain_status(resource: &Json) -> String {
    let mut reasons: Vec<&str> =
        resource.list_at("conditions").iter().map(|it| it.str_at("message")).collect();
    reasons.push(resource.str_at("statusMessage"));
    reasons.retain(|reason| !reason.is_empty());
    reasons.dedup();
    format!("Its status is {}. {}", resource.str_at("status"), reasons.join(" ")).trim_end().into()
}
