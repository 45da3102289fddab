//! A request that changes a cluster or a pool.

use crate::Method;
use gkeform_model::{ClusterName, PoolName};
use serde_json::{Value, json};
use std::fmt;

/// What a change acts on. A change to a cluster runs alone; changes to its pools run side by side.
#[derive(Clone, Debug, PartialEq, Eq)]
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

    pub(super) fn pool(&self) -> Option<&str> {
        match self {
            Self::Cluster(_) => None,
            Self::Pool(name) => Some(&name.pool),
        }
    }

    pub(crate) fn segments(&self) -> impl Iterator<Item = &str> {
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

/// A request that starts an operation.
#[derive(Clone, Debug, PartialEq)]
pub struct Mutation {
    /// What it acts on, or makes.
    pub target: Target,
    /// The HTTP method.
    pub method: Method,
    /// The path after the API's version, unescaped.
    pub path: String,
    /// The request's body, or null for none.
    pub body: Value,
}

impl Mutation {
    /// Makes `target` from a `Cluster` or `NodePool` message.
    pub fn create(target: Target, resource: Value) -> Self {
        let (path, field) = match &target {
            Target::Cluster(name) => (format!("{}/clusters", name.parent()), "cluster"),
            Target::Pool(name) => (format!("{}/nodePools", name.cluster), "nodePool"),
        };
        Self { target, method: Method::POST, path, body: json!({field: resource}) }
    }

    /// `clusters.update` or `nodePools.update`.
    pub fn update(target: Target, body: Value) -> Self {
        Self { path: target.to_string(), target, method: Method::PUT, body }
    }

    /// A custom method, such as `setSize`.
    pub fn call(target: Target, method: &str, body: Value) -> Self {
        Self { path: format!("{target}:{method}"), target, method: Method::POST, body }
    }

    /// Deletes `target`.
    pub fn delete(target: Target) -> Self {
        Self { path: target.to_string(), target, method: Method::DELETE, body: Value::Null }
    }

    pub(super) fn is_create(&self) -> bool {
        self.method == Method::POST
            && matches!(gkeform_model::last_segment(&self.path), "clusters" | "nodePools")
    }
}
