//! Other resources that the plan deletes, and that a cluster which stays depends on.

use crate::{
    checks,
    clusters::Cluster,
    options::{NETWORK, PROJECT, PROJECT_SERVICE, SERVICE_ACCOUNT, SUBNETWORK},
    report::Finding,
    words,
};
use gkeform_gke::common::{is_abandoned, name_of};
use gkeform_value::{
    Mode, Path, ReadError, Value,
    plan::{Action, Plan},
};
use std::collections::{HashMap, HashSet};

/// The APIs without which a cluster cannot run.
const SERVICES: [&str; 2] = ["compute.googleapis.com", "container.googleapis.com"];

pub fn find(plan: &Plan, clusters: &[Cluster]) -> Result<Vec<Finding>, ReadError> {
    let mut deleted = Vec::new();
    for change in plan.resource_changes.iter().filter(|change| change.mode == Mode::Managed) {
        if change.action() == Action::Delete || change.action().is_replacement() {
            let before = change.before()?;
            deleted.extend(
                identity(&change.type_name, &before).map(|identity| (change, identity.to_owned())),
            );
        }
    }
    if deleted.is_empty() {
        return Ok(Vec::new());
    }
    let mut users = HashMap::<&str, &Cluster>::new();
    for cluster in clusters.iter().filter(|cluster| !cluster.is_new && !cluster.is_deleted()) {
        users.extend(needs_of(cluster).into_iter().map(|need| (need, cluster)));
    }
    let mut findings = Vec::new();
    for (change, identity) in deleted {
        let Some(cluster) = users.get(identity.as_str()) else { continue };
        let (check, what, consequence) = match change.type_name.as_str() {
            PROJECT => (
                &checks::CANNOT_TELL,
                "deletes the project",
                "Deleting a project deletes everything in it.",
            ),
            PROJECT_SERVICE => (
                &checks::CANNOT_TELL,
                "disables an API in the project",
                "The cluster cannot run without it. Set `disable_on_destroy = false`, and apply that first.",
            ),
            SERVICE_ACCOUNT => (
                &checks::DEPENDENCY_DELETED,
                "deletes the service account of nodes",
                "The nodes can then neither pull images nor write logs. Creating an account of \
                 the same name does not bring the old one back.",
            ),
            _ => (
                &checks::DEPENDENCY_DELETED,
                "deletes the network or the subnetwork",
                "Compute Engine refuses that while nodes run in it, so the apply stops there.",
            ),
        };
        let message = format!("the plan {what} of {}", words::cluster(&cluster.name));
        let finding =
            Finding::new(check, message).at(&change.address, &Path::root()).detail(consequence);
        findings.push(Finding { cluster: Some(cluster.name.to_string()), ..finding });
    }
    Ok(findings)
}

/// The text by which a cluster names this resource, if deleting the resource takes anything away.
fn identity<'a>(type_name: &str, state: &'a Value) -> Option<&'a str> {
    if is_abandoned(state) || state.get("skip_delete").is_true() {
        return None;
    }
    let is_needed =
        || state.get("service").as_str().is_some_and(|service| SERVICES.contains(&service));
    let attribute = match type_name {
        PROJECT => "project_id",
        PROJECT_SERVICE if is_needed() && state.get("disable_on_destroy").is_true() => "project",
        SERVICE_ACCOUNT => "email",
        NETWORK | SUBNETWORK => "id",
        _ => return None,
    };
    state.get(attribute).as_nonempty_str()
}

fn needs_of<'a>(cluster: &'a Cluster) -> Vec<&'a str> {
    let mut needs = vec![cluster.name.project.as_str()];
    needs.extend(
        ["network", "subnetwork"].iter().filter_map(|name| cluster.state.get(name).as_str()),
    );
    needs.extend(
        cluster.setting("cluster_autoscaling.auto_provisioning_defaults.service_account").as_str(),
    );
    let going = cluster.old_pools.iter().filter(|pool| pool.is_deleted());
    let going: HashSet<&str> = going.map(|pool| name_of(&pool.before)).collect();
    let listed = cluster.state.get("node_pool").items().iter();
    let all = listed.chain(cluster.old_pools.iter().map(|pool| &pool.before));
    for pool in all.filter(|pool| !going.contains(name_of(pool))) {
        needs.extend(pool.get_nested("node_config.service_account").as_str());
    }
    needs
}
