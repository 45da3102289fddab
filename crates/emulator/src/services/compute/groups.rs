//! The instance group managers behind node pools, where clients read a pool's size.

use super::{filter::Filter, replies::not_found};
use crate::{
    ids,
    reply::{Request, Result},
    services::paging::page,
    state::{Cluster, Pool, World},
};
use gkeform_model::{json::JsonPath, region_of};
use jiff::civil::date;
use serde_json::{Value, json};

struct Group<'a> {
    cluster: &'a Cluster,
    pool: &'a Pool,
    zone: &'a str,
    name: &'a str,
}

impl World {
    /// Autopilot's groups are Google's own, and cannot be read.
    fn groups<'a>(&'a self, project: &'a str, zone: &'a str) -> impl Iterator<Item = Group<'a>> {
        let near = move |cluster: &&Cluster| {
            region_of(&cluster.name.location) == region_of(zone) && !cluster.is_autopilot()
        };
        self.clusters_in(project).filter(near).flat_map(move |cluster| {
            let group = move |pool: &'a Pool| {
                Some(Group { cluster, pool, zone, name: pool.group_in(zone)? })
            };
            cluster.pools.iter().filter_map(group)
        })
    }

    pub(super) fn get_group(
        &self,
        project: &str,
        zone: &str,
        name: &str,
        request: &Request,
    ) -> Result<Value> {
        let missing =
            || not_found(&format!("projects/{project}/zones/{zone}/instanceGroupManagers/{name}"));
        let group =
            self.groups(project, zone).find(|group| group.name == name).ok_or_else(missing)?;
        Ok(self.group_view(&group, request))
    }

    pub(super) fn list_groups(
        &self,
        project: &str,
        zone: &str,
        request: &Request,
    ) -> Result<Value> {
        let filter = Filter::of(request)?;
        let passes = |group: &Group| {
            filter.passes(&json!({"name": group.name, "baseInstanceName": group.base_name()}))
        };
        let groups = self.groups(project, zone).filter(passes);
        let mut reply =
            page(request, "items", 500, groups, |group| self.group_view(&group, request))?;
        reply.set_at("kind", "compute#instanceGroupManagerList");
        Ok(reply)
    }

    fn group_view(&self, group: &Group, request: &Request) -> Value {
        let Group { cluster, pool, zone, name } = *group;
        let (project, size) = (&cluster.name.project, pool.sizes.get(zone).copied().unwrap_or(0));
        let link = |version: &str, path: String| {
            format!("https://www.googleapis.com/compute/{version}/projects/{project}/{path}")
        };
        let version = if request.path.starts_with("/compute/beta/") { "beta" } else { "v1" };
        // In every recording the links to the group and its template are beta ones, even under v1.
        let template = link(
            "beta",
            format!("regions/{}/instanceTemplates/{}", region_of(zone), group.base_name()),
        );
        let number = ids::project_number(project);
        let account = if self.releases().day >= date(2026, 6, 20) {
            format!("service-{number}@container-engine-robot.iam.gserviceaccount.com")
        } else {
            format!("{number}@cloudservices.gserviceaccount.com")
        };
        let stable = self.status(cluster, Some(pool)) == pool.body.str_at("status");
        json!({
            "kind": "compute#instanceGroupManager",
            "id": ids::hash(name).to_string(),
            "name": name,
            "baseInstanceName": group.base_name(),
            "creationTimestamp": cluster.body["createTime"],
            "fingerprint": ids::fingerprint(pool.body.str_at("etag")),
            "selfLink": link(version,format!("zones/{zone}/instanceGroupManagers/{name}")),
            "zone": link(version,format!("zones/{zone}")),
            "instanceGroup": link("beta",format!("zones/{zone}/instanceGroups/{name}")),
            "instanceTemplate": template,
            "versions": [{"instanceTemplate": template, "targetSize": {"calculated": size}}],
            "targetSize": size,
            "targetSizePolicy": {"mode": "INDIVIDUAL"},
            "targetStoppedSize": 0,
            "targetSuspendedSize": 0,
            "currentActions": {
                "none": size, "abandoning": 0, "creating": 0, "creatingWithoutRetries": 0,
                "deleting": 0, "recreating": 0, "refreshing": 0, "restarting": 0, "resuming": 0,
                "starting": 0, "stopping": 0, "suspending": 0, "verifying": 0,
            },
            "status": {
                "isStable": stable,
                "allInstancesConfig": {"effective": true},
                "stateful": {"hasStatefulConfig": false, "isStateful": false, "perInstanceConfigs": {"allEffective": true}},
                "versionTarget": {"isReached": stable},
            },
            "instanceLifecyclePolicy": {
                "defaultActionOnFailure": "REPAIR", "forceUpdateOnRepair": "YES", "onFailedHealthCheck": "DEFAULT_ACTION",
            },
            "updatePolicy": {
                "type": "OPPORTUNISTIC", "minimalAction": "REPLACE", "replacementMethod": "SUBSTITUTE", "minReadySec": 0,
                "maxSurge": {"calculated": 1, "fixed": 1}, "maxUnavailable": {"calculated": 1, "fixed": 1},
            },
            "listManagedInstancesResults": "PAGINATED",
            "standbyPolicy": {"mode": "MANUAL"},
            "satisfiesPzi": true,
            "satisfiesPzs": true,
            "serviceAccount": account,
        })
    }
}

impl Group<'_> {
    fn base_name(&self) -> &str {
        self.name.trim_end_matches("-grp")
    }
}
