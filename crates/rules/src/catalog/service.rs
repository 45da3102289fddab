//! Limits that depend on the project, the API version and the versions on offer.

use crate::{reader::Reader, rule::declare_rules};
use gkeform_model::{Message, Shape, Version, api};

declare_rules! {
    /// A control-plane version is one that the location offers, in the cluster's channel.
    version_offered: Service, Refused, Report;
    /// A workload pool is that of the cluster's own project.
    workload_pool_project: Service, Doubtful, Report;
    /// A field that only v1beta1 has is not sent to v1.
    beta_field: Service, Refused, Discovery;
}

fn version_offered(cluster: Reader) {
    let creating = cluster.is_request();
    let version =
        cluster.at(if creating { "initialClusterVersion" } else { "currentMasterVersion" });
    let Some(asked) = version.version() else { return };
    let config = cluster.service().at("serverConfig");
    let channel = cluster.at("releaseChannel.channel").str();
    let channels: Vec<Reader> = config.at("channels").items().collect();
    let own = channels.iter().find(|listed| listed.at("channel").str() == channel);
    let lists = match own {
        Some(own) if asked.build.is_none() => vec![own.at("validVersions")],
        _ => channels
            .iter()
            .map(|listed| listed.at("validVersions"))
            .chain([config.at("validMasterVersions")])
            .collect(),
    };
    let mut offered: Vec<Version> =
        lists.iter().flat_map(|list| list.strs()).filter_map(|text| text.parse().ok()).collect();
    offered.sort();
    let Some(newest) = offered.last() else { return };
    // GKE still accepts a whole version for a while after it has left the lists, so one is missing
    // only if it is too new. A prefix must match a listed version.
    let is_missing = match asked.build {
        Some(_) => (asked.major, asked.minor) > (newest.major, newest.minor),
        None => !offered.iter().any(|version| asked.matches(version)),
    };
    if is_missing {
        let mut minors: Vec<String> =
            offered.iter().map(|it| format!("{}.{}", it.major, it.minor)).collect();
        minors.dedup();
        let offerer =
            if own.is_some() { format!("The channel {channel}") } else { "This location".into() };
        version.refuse(
            format!("{offerer} offers no version {:?}.", version.str()),
            format!(
                "Choose a version of {} from `gcloud container get-server-config`.",
                minors.join(", ")
            ),
            format!("No valid versions with the prefix {:?} found.", version.str()),
        );
    }
}

fn workload_pool_project(cluster: Reader) {
    let (pool, project) =
        (cluster.at("workloadIdentityConfig.workloadPool"), cluster.service().at("project").str());
    // The workload pool's name can be worked out only from a plain project id, and not from a
    // project's number or an id with a domain in front.
    let is_plain_id =
        project.starts_with(|c: char| c.is_ascii_lowercase()) && !project.contains(':');
    if is_plain_id && pool.is_set() && pool.str().split('.').next() != Some(project) {
        pool.report(
            format!(
                "The cluster's project is {project:?}, and GKE takes only that project's pool."
            ),
            format!("Write \"{project}.svc.id.goog\"."),
        );
    }
}

fn beta_field(resource: Reader) {
    if resource.service().at("apiVersion").str() == "v1" {
        find_beta(resource, if resource.is_cluster() { &api::CLUSTER } else { &api::NODE_POOL });
    }
}

fn find_beta(object: Reader, message: &Message) {
    for (name, value) in object.separately(object.entries()) {
        let Some(field) = message.field(name) else { continue };
        match (field.message(), field.shape) {
            _ if field.beta_only && value.is_present() => value.report(
                format!("{value} is only in v1beta1, and the provider is set to call v1."),
                "Remove it, or let `api_version` and the endpoint say v1beta1.",
            ),
            (Some(inner), Shape::Single) => find_beta(value, inner),
            (Some(inner), Shape::List) => value.each().for_each(|item| find_beta(item, inner)),
            _ => {}
        }
    }
}
