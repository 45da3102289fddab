//! What Compute Engine refuses about networks: bad or clashing ranges, and deleting what is in use.

use super::replies::not_found;
use crate::{
    links::relative,
    reply::{Failure, Result},
    state::{Lookup, World},
};
use gkeform_model::json::JsonPath;
use ipnet::Ipv4Net;
use serde_json::Value;

const MAX_SECONDARY_RANGES: usize = 170;

pub fn overlap(one: &Ipv4Net, other: &Ipv4Net) -> bool {
    one.contains(other) || other.contains(one)
}

fn range_texts(subnetwork: &Value) -> impl Iterator<Item = &str> {
    let owners = std::iter::once(subnetwork).chain(subnetwork.list_at("secondaryIpRanges"));
    owners.filter_map(|owner| owner["ipCidrRange"].as_str()).filter(|text| !text.is_empty())
}

/// A subnetwork's primary and secondary ranges.
pub fn ranges_of(subnetwork: &Value) -> impl Iterator<Item = Ipv4Net> {
    range_texts(subnetwork).filter_map(|text| text.parse().ok())
}

fn project_of(path: &str) -> &str {
    path.split('/').nth(1).unwrap_or_default()
}

impl World {
    pub(super) fn check_network_resource(&self, path: &str, resource: &Value) -> Result<()> {
        let network = relative(resource.str_at("network"));
        if let Lookup::Deleted = self.resources.lookup(network) {
            return Err(not_found(network));
        }
        if resource.list_at("secondaryIpRanges").len() > MAX_SECONDARY_RANGES {
            let text = format!("A subnetwork has at most {MAX_SECONDARY_RANGES} secondary ranges.");
            return Err(Failure::invalid(text));
        }
        let neighbours = self.resources.of_kind(project_of(path), "subnetworks");
        let neighbours = neighbours.filter(|other| {
            other["network"] == resource["network"] && other["selfLink"] != resource["selfLink"]
        });
        let mut taken: Vec<(Ipv4Net, &str)> = neighbours
            .flat_map(|other| ranges_of(other).map(|range| (range, other.str_at("name"))))
            .collect();
        for text in range_texts(resource) {
            let invalid =
                |cause: String| Failure::invalid(format!("Invalid IPCidrRange: {text} {cause}."));
            let range = text.parse::<Ipv4Net>().ok().filter(|range| *range == range.trunc());
            let range = range
                .ok_or_else(|| invalid("is not a CIDR block whose host bits are zero".into()))?;
            if let Some((_, other)) = taken.iter().find(|(other, _)| overlap(&range, other)) {
                return Err(invalid(format!("conflicts with existing subnetwork '{other}'")));
            }
            taken.push((range, resource.str_at("name")));
        }
        Ok(())
    }

    pub(super) fn require_unused(&self, path: &str) -> Result<()> {
        let project = self.resources.under(format!("projects/{}/", project_of(path)));
        let mut resources_in_it = project
            .map(|(_, other)| other)
            .filter(|other| relative(other.str_at("network")) == path);
        let uses = |body: &Value| {
            ["network", "subnetwork"].iter().any(|field| body["networkConfig"][field] == path)
        };
        let cluster = self.clusters.values().find(|cluster| {
            uses(&cluster.body) || cluster.pools.iter().any(|pool| uses(&pool.body))
        });
        let user =
            resources_in_it.next().map(|other| relative(other.str_at("selfLink")).to_owned());
        match user.or_else(|| cluster.map(|cluster| cluster.name.to_string())) {
            None => Ok(()),
            Some(user) => Err(Failure::invalid(format!(
                "The resource '{path}' is already being used by '{user}'"
            ))
            .because("global", "resourceInUseByAnotherResource")),
        }
    }
}
