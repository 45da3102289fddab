//! Resource names and locations.

use serde::{Deserialize, Serialize};
use std::fmt;

/// Whether a location is a zone (`europe-west1-b`) and not a region (`europe-west1`).
pub fn is_zone(location: &str) -> bool {
    location.matches('-').count() >= 2
}

/// The region that holds a zone. A region gives itself.
pub fn region_of(location: &str) -> &str {
    match location.rsplit_once('-') {
        Some((region, _)) if is_zone(location) => region,
        _ => location,
    }
}

/// The short name at the end of a link or resource name.
pub fn last_segment(link: &str) -> &str {
    link.rsplit_once('/').map_or(link, |(_, name)| name)
}

/// The segments of a resource name or link, from `projects` on.
fn from_projects(text: &str) -> Vec<&str> {
    text.split('/').skip_while(|segment| *segment != "projects").collect()
}

/// Identifies a cluster. Prints as `projects/P/locations/L/clusters/C`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClusterName {
    /// The project's id or number.
    pub project: String,
    /// A region or a zone.
    pub location: String,
    /// The cluster's own name.
    pub cluster: String,
}

impl ClusterName {
    /// Puts the three parts together.
    pub fn new(project: &str, location: &str, cluster: &str) -> Self {
        Self { project: project.into(), location: location.into(), cluster: cluster.into() }
    }

    /// Reads a resource name or self link, with `locations/` or the older `zones/`.
    pub fn parse(text: &str) -> Option<Self> {
        Self::from_segments(&from_projects(text))
    }

    fn from_segments(segments: &[&str]) -> Option<Self> {
        match segments {
            [_, project, "locations" | "zones", location, "clusters", cluster]
                if !segments.contains(&"") =>
            {
                Some(Self::new(project, location, cluster))
            }
            _ => None,
        }
    }

    /// `projects/P/locations/L`, under which clusters and operations are listed.
    pub fn parent(&self) -> String {
        format!("projects/{}/locations/{}", self.project, self.location)
    }

    /// One of this cluster's pools.
    pub fn pool(&self, pool: &str) -> PoolName {
        PoolName { cluster: self.clone(), pool: pool.into() }
    }
}

impl fmt::Display for ClusterName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/clusters/{}", self.parent(), self.cluster)
    }
}

/// Identifies a node pool. Prints as `projects/P/locations/L/clusters/C/nodePools/N`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PoolName {
    /// The cluster that holds the pool.
    pub cluster: ClusterName,
    /// The pool's own name.
    pub pool: String,
}

impl PoolName {
    /// Reads a resource name or self link, with `locations/` or the older `zones/`.
    pub fn parse(text: &str) -> Option<Self> {
        match from_projects(text).as_slice() {
            [cluster @ .., "nodePools", pool] if !pool.is_empty() => {
                Some(ClusterName::from_segments(cluster)?.pool(pool))
            }
            _ => None,
        }
    }
}

impl fmt::Display for PoolName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/nodePools/{}", self.cluster, self.pool)
    }
}

/// A cluster or one of its pools.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// A cluster.
    Cluster(ClusterName),
    /// One pool.
    Pool(PoolName),
}

impl Target {
    /// The cluster, or the pool's cluster.
    pub fn cluster(&self) -> &ClusterName {
        match self {
            Self::Cluster(name) => name,
            Self::Pool(name) => &name.cluster,
        }
    }

    /// The pool's own name, or `None` for a cluster.
    pub fn pool(&self) -> Option<&str> {
        match self {
            Self::Cluster(_) => None,
            Self::Pool(name) => Some(&name.pool),
        }
    }

    /// The parts of the resource name.
    pub fn segments(&self) -> impl Iterator<Item = &str> {
        let ClusterName { project, location, cluster } = self.cluster();
        let pool = self.pool().into_iter().flat_map(|pool| ["nodePools", pool]);
        ["projects", project, "locations", location, "clusters", cluster].into_iter().chain(pool)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cluster(name) => name.fmt(f),
            Self::Pool(name) => name.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_zonal_self_link_names_its_pool() {
        let link = "https://container.googleapis.com/v1/projects/p/zones/us-east1-b/clusters/c/nodePools/n";
        let name = PoolName::parse(link).unwrap();
        assert_eq!(name.to_string(), "projects/p/locations/us-east1-b/clusters/c/nodePools/n");
        assert_eq!(ClusterName::parse(link), None);
        assert_eq!(ClusterName::parse("projects/p/locations//clusters/c"), None);
    }

    #[test]
    fn zones_belong_to_regions() {
        assert_eq!(region_of("europe-west1-b"), "europe-west1");
        assert_eq!(region_of("europe-west1"), "europe-west1");
        assert!(is_zone("us-central1-ai1a") && !is_zone("us-central1"));
    }
}
