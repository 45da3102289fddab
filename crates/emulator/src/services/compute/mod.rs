//! Compute Engine: places, instance groups, and the network resources around a cluster.

mod filter;
mod groups;
mod network_checks;
mod networks;
mod places;

pub use network_checks::{overlap, ranges_of};

use super::{not_emulated, paging::page, usage::COMPUTE};
use crate::{
    control::Subject,
    ids,
    reply::{Failure, Request, Result},
    world::World,
};
use filter::Filter;
use gkeform_model::json::JsonPath;
use serde_json::{Value, json};

const COLLECTIONS: [&str; 9] = [
    "addresses",
    "firewalls",
    "instanceGroupManagers",
    "networks",
    "operations",
    "regions",
    "routers",
    "subnetworks",
    "zones",
];

/// A link or name from `projects/` on. Anything else is returned as it is.
pub fn relative(link: &str) -> &str {
    link.find("projects/").map_or(link, |start| &link[start..])
}

pub fn compute_link(path: &str) -> String {
    format!("https://www.googleapis.com/compute/v1/{path}")
}

/// The collection that the path below a project addresses.
pub fn collection_in(rest: &[&str]) -> &'static str {
    let known = |segment: &&str| COLLECTIONS.into_iter().find(|name| name == segment);
    rest.iter().rev().find_map(known).unwrap_or("other")
}

fn not_found(path: &str) -> Failure {
    Failure::not_found(format!("The resource '{path}' was not found"))
}

/// A page of a Compute list.
fn list(request: &Request, kind: &str, items: impl Iterator<Item = Value>) -> Result<Value> {
    let filter = Filter::of(request)?;
    let mut reply =
        page(request, "items", 500, items.filter(|item| filter.passes(item)), |item| item)?;
    reply.set_at("kind", format!("compute#{kind}List"));
    Ok(reply)
}

impl World {
    pub(super) fn serve_compute(
        &mut self,
        project: &str,
        rest: &[&str],
        request: &Request,
        subject: &Subject,
    ) -> Result<Value> {
        self.require_service(project, COMPUTE)?;
        let scope_length = if rest.first() == Some(&"global") { 1 } else { 2 };
        let (scope, below) = rest.split_at_checked(scope_length).unwrap_or((rest, &[]));
        let parent = format!("projects/{project}/{}", scope.join("/"));
        match (request.verb, scope, below) {
            ("GET", [], _) => Ok(project_view(project)),
            ("GET", ["zones"], _) => list(request, "zone", places::zones(project)),
            ("GET", ["regions"], _) => list(request, "region", places::regions(project)),
            ("GET", ["zones", zone], []) => {
                places::zone(project, zone).ok_or_else(|| not_found(&parent))
            }
            ("GET", ["regions", region], []) => {
                places::region(project, region).ok_or_else(|| not_found(&parent))
            }
            ("GET", ["zones", zone], ["instanceGroupManagers"]) => {
                if self.faults.strike_groups(subject) {
                    return list(request, "instanceGroupManager", std::iter::empty());
                }
                self.list_groups(project, zone, request)
            }
            ("GET", ["zones", zone], ["instanceGroupManagers", name]) => {
                if self.faults.strike_groups(subject) {
                    return Err(not_found(&format!("{parent}/instanceGroupManagers/{name}")));
                }
                self.get_group(project, zone, name, request)
            }
            ("GET", _, ["operations", name]) | ("POST", _, ["operations", name, "wait"]) => {
                Ok(operation(&parent, name))
            }
            (_, ["global"] | ["regions", _], [collection, rest @ ..]) => {
                let collection = networks::collection(scope[0], collection)
                    .ok_or_else(|| not_emulated(request))?;
                self.serve_collection(collection, &parent, rest, request)
            }
            _ => Err(not_emulated(request)),
        }
    }
}

fn project_view(project: &str) -> Value {
    json!({
        "kind": "compute#project",
        "name": project,
        "selfLink": compute_link(&format!("projects/{project}")),
        "defaultServiceAccount": format!("{}-compute@developer.gserviceaccount.com", ids::project_number(project)),
    })
}

/// Compute's operations are done as soon as they begin, so none needs keeping.
fn operation(parent: &str, name: &str) -> Value {
    let mut operation = json!({
        "kind": "compute#operation",
        "name": name,
        "status": "DONE",
        "progress": 100,
        "selfLink": compute_link(&format!("{parent}/operations/{name}")),
    });
    if parent.contains("/regions/") {
        operation.set_at("region", compute_link(parent));
    }
    operation
}
