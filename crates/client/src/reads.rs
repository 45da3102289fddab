//! Reading clusters and pools.

use crate::http::{Reply, server_of};
use crate::{Budget, Client, Error, Result};
use gkeform_model::{ClusterName, PoolName, Target, json::JsonPath, region_of};
use serde_json::Value;
use std::collections::HashSet;
use std::sync::Arc;
use url::Url;

impl Client {
    /// A cluster with its pools. One request serves all callers until a change through this
    /// client starts or ends, or for two minutes. `None` only if GKE says that it does not exist.
    pub async fn cluster(&self, name: &ClusterName, budget: &Budget) -> Result<Option<Arc<Value>>> {
        let fetch = async {
            let reply = self.find(&Target::Cluster(name.clone()), budget).await?;
            Ok(reply.map_or((None, 0), |reply| (Some(Arc::new(reply.body)), reply.bytes)))
        };
        self.clusters.get(name, budget, fetch).await
    }

    /// Like [`cluster`](Self::cluster), from a new request.
    pub async fn fresh_cluster(
        &self,
        name: &ClusterName,
        budget: &Budget,
    ) -> Result<Option<Arc<Value>>> {
        self.clusters.forget(|key| key == name);
        self.cluster(name, budget).await
    }

    /// One pool, from a new request. After a change to one pool of many, this is far less to read
    /// than its cluster. `None` only if GKE says that the pool or its cluster does not exist.
    pub async fn pool(&self, name: &PoolName, budget: &Budget) -> Result<Option<Value>> {
        Ok(self.find(&Target::Pool(name.clone()), budget).await?.map(|reply| reply.body))
    }

    /// The project's clusters that have this name, in any location. Locations that did not answer
    /// are missing, so absence from here proves nothing.
    pub async fn clusters_named(
        &self,
        project: &str,
        name: &str,
        budget: &Budget,
    ) -> Result<Vec<Value>> {
        let mut clusters = self.inventory(project, budget).await?.clusters;
        clusters.retain(|cluster| cluster.str_at("name") == name);
        Ok(clusters)
    }

    /// The versions and channels on offer in a location. Shared between callers.
    pub async fn server_config(
        &self,
        project: &str,
        location: &str,
        budget: &Budget,
    ) -> Result<Arc<Value>> {
        self.document(self.location_url(project, location, ["serverConfig"])?, budget).await
    }

    /// Drops the shared reads that a change to this cluster outdates. The project is not compared,
    /// since it may be written as an id or as a number.
    pub(crate) fn forget(&self, name: &ClusterName) {
        self.clusters.forget(|key| key.cluster == name.cluster && key.location == name.location);
        self.groups.forget(|(_, zone)| region_of(zone) == region_of(&name.location));
    }

    pub(crate) fn location_url<'a>(
        &self,
        project: &'a str,
        location: &'a str,
        rest: impl IntoIterator<Item = &'a str>,
    ) -> Result<Url> {
        let parent = ["projects", project, "locations", location];
        self.config.endpoints.container.url(parent.into_iter().chain(rest))
    }

    pub(crate) async fn find(&self, target: &Target, budget: &Budget) -> Result<Option<Reply>> {
        let url = self.config.endpoints.container.url(target.segments())?;
        match self.get(&url, budget).await {
            // Such a reply must not pass for an empty cluster, or the plan would change everything.
            Ok(reply) if reply.body.str_at("name").is_empty() => {
                let problem = "a cluster or pool that has no name";
                Err(Error::BadReply { server: server_of(&url), status: reply.status, problem })
            }
            Ok(reply) => Ok(Some(reply)),
            Err(error) if error.is_not_found() => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub(crate) async fn document(&self, url: Url, budget: &Budget) -> Result<Arc<Value>> {
        let fetch = async { self.get(&url, budget).await.map(|r| (Arc::new(r.body), r.bytes)) };
        self.documents.get(&url.to_string(), budget, fetch).await
    }

    /// The elements under `field` on every page, and the size of the replies.
    pub(crate) async fn list(
        &self,
        first_page: &Url,
        field: &str,
        budget: &Budget,
    ) -> Result<(Vec<Value>, usize)> {
        let (mut items, mut bytes, mut tokens) = (Vec::new(), 0, HashSet::new());
        let mut url = first_page.clone();
        loop {
            let mut page = self.get(&url, budget).await?;
            bytes += page.bytes;
            if let Some(Value::Array(more)) = page.body.remove_at(field) {
                items.extend(more);
            }
            let token = page.body.str_at("nextPageToken");
            if token.is_empty() {
                return Ok((items, bytes));
            }
            if !tokens.insert(token.to_owned()) {
                let problem = "a list whose pages repeat without end";
                return Err(Error::BadReply {
                    server: server_of(&url),
                    status: page.status,
                    problem,
                });
            }
            url = first_page.clone();
            url.query_pairs_mut().append_pair("pageToken", token);
        }
    }
}
