//! The names and URLs of resources, as Google writes them.

use gkeform_model::{ApiVersion, ClusterName, is_zone};

fn parent(project: &str, location: &str) -> String {
    let kind = if is_zone(location) { "zones" } else { "locations" };
    format!("projects/{project}/{kind}/{location}")
}

/// A cluster's name as GKE writes it, with `zones/` for a zonal one.
pub fn cluster_path(name: &ClusterName) -> String {
    format!("{}/clusters/{}", parent(&name.project, &name.location), name.cluster)
}

/// The start of the links to what is in a location.
pub fn location_link(version: ApiVersion, project: &str, location: &str) -> String {
    format!("https://container.googleapis.com/{}/{}", version.as_str(), parent(project, location))
}

pub fn cluster_link(name: &ClusterName, version: ApiVersion) -> String {
    format!("{}/clusters/{}", location_link(version, &name.project, &name.location), name.cluster)
}

/// A link or name from `projects/` on. Anything else is returned as it is.
pub fn relative(link: &str) -> &str {
    link.find("projects/").map_or(link, |start| &link[start..])
}

/// The URL of a Compute Engine resource, from its relative name.
pub fn compute_link(path: &str) -> String {
    format!("https://www.googleapis.com/compute/v1/{path}")
}
