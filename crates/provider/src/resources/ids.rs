//! The ids that an import takes.

use super::shared_arguments::of_cluster;
use crate::context::{Context, Result, known};
use gkeform_gke::Kind;
use gkeform_model::{ClusterName, PoolName};
use gkeform_value::{Diagnostic, Value};

const CLUSTER_FORMS: &str = "projects/PROJECT/locations/LOCATION/clusters/CLUSTER, PROJECT/LOCATION/CLUSTER or LOCATION/CLUSTER";
const POOL_FORMS: &str = "projects/PROJECT/locations/LOCATION/clusters/CLUSTER/nodePools/POOL, \
                          PROJECT/LOCATION/CLUSTER/POOL or LOCATION/CLUSTER/POOL";

/// The name and the shared arguments of the resource that `id` stands for.
pub fn parse(kind: Kind, cx: &Context, id: &str) -> Result<Value> {
    let bad_id = |forms: &str| {
        Diagnostic::error(format!("Cannot import {id:?}"))
            .detail(format!("Write the id as {forms}."))
    };
    if kind == Kind::Cluster {
        let name = match ClusterName::parse(id) {
            Some(name) => name,
            None => short_cluster_id(cx, id).ok_or_else(|| bad_id(CLUSTER_FORMS))??,
        };
        return Ok(of_cluster(&name).with("name", name.cluster));
    }
    let name = match PoolName::parse(id) {
        Some(name) => name,
        None => {
            let (cluster, pool) = id.rsplit_once('/').unwrap_or_default();
            short_cluster_id(cx, cluster).ok_or_else(|| bad_id(POOL_FORMS))??.pool(pool)
        }
    };
    Ok(of_cluster(&name.cluster).with("cluster", name.cluster.cluster).with("name", name.pool))
}

/// Reads `PROJECT/LOCATION/CLUSTER` or `LOCATION/CLUSTER`. The latter needs a default project.
fn short_cluster_id(cx: &Context, id: &str) -> Option<Result<ClusterName>> {
    match id.split('/').collect::<Vec<_>>()[..] {
        [project, location, cluster] => Some(Ok(ClusterName::new(project, location, cluster))),
        [location, cluster] => {
            let project = known(cx.project_of(&Value::Null));
            Some(project.map(|project| ClusterName::new(&project, location, cluster)))
        }
        _ => None,
    }
}
