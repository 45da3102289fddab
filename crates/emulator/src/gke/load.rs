//! Starting from clusters that exist, as GKE describes them or as a tool remembers them.

use crate::{
    edit::JsonEdit,
    error::Error,
    reply::{Failure, Result},
    state::{Authority, Cluster, Pool, Sizes, World},
    wire::{self, check_shape},
};
use gkeform_model::{ClusterName, api, json::JsonPath};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

impl World {
    /// A cluster that the data folder already has stays as it is there.
    pub fn load(&mut self, clusters: Vec<Value>) -> Result<(), Error> {
        let mut names = BTreeSet::new();
        let mut loaded = Vec::new();
        for (description, number) in clusters.into_iter().zip(1..) {
            let refuse = |reason| Error::Load { number, reason };
            let cluster =
                self.read_cluster(description).map_err(|failure| refuse(failure.message))?;
            if !names.insert(cluster.name.clone()) {
                return Err(refuse(format!("{} is there twice", cluster.name)));
            }
            loaded.push(cluster);
        }
        loaded.retain(|cluster| !self.clusters.contains_key(&cluster.name));
        for cluster in loaded {
            self.add_cluster(cluster);
        }
        Ok(())
    }

    fn read_cluster(&self, mut description: Value) -> Result<Cluster> {
        check_shape(&description)?;
        let unnamed = || {
            Failure::invalid("it has no `selfLink` that names a project, a location and a cluster")
        };
        let name = ClusterName::parse(description.str_at("selfLink")).ok_or_else(unnamed)?;
        let mut hints = Vec::new();
        for pool in description.items_at("nodePools") {
            hints.push(SizeHint::take_from(pool)?);
        }
        let mut body = wire::read_reply(&api::CLUSTER, description)?;
        let mut pools = body.items_at("nodePools").iter_mut().map(Value::take).collect::<Vec<_>>();
        body.remove_at("nodePools");
        // Only GKE gives an id. A description without one is a partial copy, such as a
        // Terraform state's, and needs filling in.
        let as_loaded = body.has("id");
        let (context, authority) = (self.fill_context(&name), Authority::generate()?);
        body.fill("masterAuth.clusterCaCertificate", authority.encoded());
        context.fill_in_loaded_cluster(&mut body, as_loaded)?;
        let total = body.int_at("currentNodeCount");
        let mut cluster = Cluster { as_loaded, ..Cluster::new(name.clone(), body, authority) };
        let mut sized = Vec::new();
        for (mut body, hint) in pools.drain(..).zip(hints) {
            if body.str_at("name").is_empty() || cluster.pool(body.str_at("name")).is_ok() {
                return Err(Failure::invalid("each of its pools needs a name of its own"));
            }
            if let SizeHint::PerZone(sizes) = &hint
                && !sizes.is_empty()
            {
                body.fill("locations", sizes.keys().cloned().collect::<Value>());
            }
            context.fill_in_loaded_pool(&cluster.body, &mut body, as_loaded)?;
            let pool = cluster.add_pool(body);
            match hint {
                SizeHint::None => continue,
                SizeHint::Total(nodes) => pool.sizes = pool.spread(nodes),
                SizeHint::PerZone(sizes) => set_sizes(pool, sizes)?,
            }
            sized.push(pool.name().to_owned());
        }
        if let Some(total) = total.and_then(|total| u32::try_from(total).ok()) {
            share_out(&mut cluster, total.into(), &sized);
        }
        // The description's own total would contradict the sizes that it was given with.
        if !sized.is_empty() {
            let nodes = cluster.nodes();
            cluster.body.put("currentNodeCount", nodes);
        }
        if !as_loaded {
            cluster.note_node_version();
        }
        Ok(cluster)
    }
}

/// What a pool's description says about its size, in fields that the API does not have.
enum SizeHint {
    None,
    Total(u64),
    PerZone(Sizes),
}

impl SizeHint {
    fn take_from(pool: &mut Value) -> Result<Self> {
        let total = pool.remove_at("currentNodeCount").and_then(|count| count.int_at(""));
        let per_zone = pool.remove_at("nodeCounts").unwrap_or_default();
        if !per_zone.is_null() {
            let Ok(counts) = serde_json::from_value::<BTreeMap<String, u32>>(per_zone) else {
                return Err(Failure::invalid(
                    "`nodeCounts` must give a number of nodes for each zone",
                ));
            };
            return Ok(Self::PerZone(
                counts.into_iter().map(|(zone, count)| (zone, count.into())).collect(),
            ));
        }
        match total.map(u32::try_from) {
            Some(Ok(total)) => Ok(Self::Total(total.into())),
            _ => Ok(Self::None),
        }
    }
}

/// A zone of the pool that `sizes` leaves out has no nodes.
fn set_sizes(pool: &mut Pool, sizes: Sizes) -> Result<()> {
    pool.remove_all_nodes();
    for (zone, size) in sizes {
        if !pool.sizes.contains_key(&zone) {
            return Err(Failure::invalid(format!(
                "`nodeCounts` names {zone}, which is not a zone of pool {:?}",
                pool.name()
            )));
        }
        pool.sizes.insert(zone, size);
    }
    Ok(())
}

/// Divides the cluster's total among its pools. Those in `sized` keep their size, and other fixed
/// pools their initial size. The autoscaled ones share the rest.
fn share_out(cluster: &mut Cluster, total: u64, sized: &[String]) {
    let (mut scaled, fixed): (Vec<_>, Vec<_>) = cluster.pools.iter_mut().partition(|pool| {
        pool.body.is_true("autoscaling.enabled") && !sized.iter().any(|name| name == pool.name())
    });
    let mut rest = total.saturating_sub(fixed.iter().map(|pool| pool.nodes()).sum());
    while let Some(pool) = scaled.pop() {
        let nodes = rest / (scaled.len() as u64 + 1);
        pool.sizes = pool.spread(nodes);
        rest -= nodes;
    }
}
