//! The methods that only read.

use super::{call::Call, view::list};
use crate::{
    edit::JsonEdit,
    links::relative,
    reply::{Failure, Request, Result},
    state::{Operation, World},
};
use gkeform_model::{ClusterName, json::JsonPath};
use gkeform_rules::locations;
use serde_json::{Value, json};

impl Call<'_> {
    fn covers(&self, name: &ClusterName) -> bool {
        let asked = &self.name;
        asked.project == name.project && (asked.location == "-" || asked.location == name.location)
    }

    fn sees(&self, operation: &Operation) -> bool {
        !operation.lost && self.covers(&operation.record.cluster)
    }

    pub(super) fn operation_not_found(&self) -> Failure {
        Failure::not_found(format!("Not found: {}/operations/{}.", self.name.parent(), self.item))
    }
}

impl World {
    pub(super) fn list_clusters(&self, call: &Call) -> Value {
        let clusters =
            self.clusters_in(&call.name.project).filter(|cluster| call.covers(&cluster.name));
        // Without the copies, the first list after a restart would have to find memory for every
        // cluster twice: once to keep, and once for the answer.
        let views = clusters.map(|cluster| self.cluster_view(&cluster.copy(), call.version));
        list("clusters", views.collect())
    }

    pub(super) fn get_pool(&self, call: &Call) -> Result<Value> {
        let cluster = self.cluster(&call.name)?;
        let pool = std::slice::from_ref(cluster.pool(call.item)?);
        Ok(self.pool_views(cluster, pool, call.version).remove(0))
    }

    pub(super) fn list_pools(&self, call: &Call) -> Result<Value> {
        let cluster = self.cluster(&call.name)?;
        Ok(list("nodePools", self.pool_views(cluster, &cluster.pools, call.version)))
    }

    pub(super) fn find_operation(&self, call: &Call) -> Result<&Operation> {
        let found = self.operations.named(call.item).filter(|found| call.sees(found));
        found.ok_or_else(|| call.operation_not_found())
    }

    pub(super) fn list_operations(&self, call: &Call) -> Value {
        let operations = self.operations.since(0).filter(|found| call.sees(found));
        list("operations", operations.map(|found| found.view(call.version, self.now)).collect())
    }

    pub(super) fn usable_subnetworks(&self, project: &str, request: &Request) -> Result<Value> {
        let filter = request.parameter("filter").unwrap_or_default();
        let host = filter.strip_prefix("networkProjectId=").unwrap_or(project);
        let usable = |subnetwork: &Value| {
            let range = |range: &Value| {
                let name = range.str_at("rangeName");
                let status =
                    self.range_status(project, relative(subnetwork.str_at("selfLink")), name);
                json!({"rangeName": name, "ipCidrRange": range["ipCidrRange"], "status": status})
            };
            let mut entry = json!({
                "subnetwork": relative(subnetwork.str_at("selfLink")),
                "network": relative(subnetwork.str_at("network")),
                "ipCidrRange": subnetwork["ipCidrRange"],
            });
            let ranges = subnetwork.list_at("secondaryIpRanges").iter().map(range);
            entry.put("secondaryIpRanges", ranges.collect::<Value>());
            entry
        };
        Ok(list("subnetworks", self.resources.of_kind(host, "subnetworks").map(usable).collect()))
    }

    fn range_status(&self, project: &str, subnetwork: &str, range: &str) -> &'static str {
        let named_as = |field: &str| {
            self.clusters_in(project).any(|cluster| {
                cluster.body.str_at("networkConfig.subnetwork") == subnetwork
                    && cluster.body["ipAllocationPolicy"][field] == range
            })
        };
        if named_as("servicesSecondaryRangeName") {
            "IN_USE_SERVICE"
        } else if named_as("clusterSecondaryRangeName") {
            "IN_USE_SHAREABLE_POD"
        } else {
            "UNUSED"
        }
    }
}

pub fn list_locations() -> Value {
    let entry = |name: &str, kind: &str| json!({"name": name, "type": kind, "recommended": true});
    let with_zones = |region: &str| {
        let zones = locations::zones(region).into_iter().flatten().map(|zone| entry(&zone, "ZONE"));
        std::iter::once(entry(region, "REGION")).chain(zones).collect::<Vec<_>>()
    };
    list("locations", locations::regions().flat_map(with_zones).collect())
}
