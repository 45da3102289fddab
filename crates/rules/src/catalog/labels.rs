//! Labels, taints, tags and metadata.

use crate::{
    Source,
    grammar::{self, fits},
    reader::Reader,
    rule::declare_rules,
    sources::{OFFICIAL_MANUAL_7_33, api, docs, report},
};
use std::collections::HashSet;

const LABELS_PAGE: Source = docs!("how-to/creating-managing-labels", "2026-10-13");
const METADATA: Source = api("NodeConfig.metadata");

declare_rules! {
    /// Google Cloud labels have lowercase keys and values of at most 63 characters.
    resource_labels: Resource, Refused, [LABELS_PAGE];
    /// A cluster or a pool has at most 64 Google Cloud labels.
    resource_label_count in resource_labels: Resource, Refused, [LABELS_PAGE];
    /// Node labels follow Kubernetes' syntax.
    node_labels: Node, Refused, [api("NodeConfig.labels")];
    /// Node labels are outside the `kubernetes.io` and `k8s.io` namespaces, except for those that a
    /// node may set itself.
    node_label_reserved: Node, Refused, [report!("bitpoke/stack/issues/86", "2020-04-15"), OFFICIAL_MANUAL_7_33];
    /// A pool's node labels have at most 1,024 characters in all.
    node_labels_size: Node, Refused, [api("NodeConfig.labels")];
    /// A taint has a key and a value in Kubernetes' syntax.
    taints: Node, Refused, [source(Docs, "The help of `kubectl taint`, 1.34.3", "2027-01-02")];
    /// A taint's effect is `NO_SCHEDULE`, `PREFER_NO_SCHEDULE` or `NO_EXECUTE`.
    taint_effect in taints: Node, Refused, [api("NodeTaint")];
    /// No two taints share both key and effect.
    taint_unique: Node, Refused, [report!(provider "issues/7928", "2020-12-06")];
    /// Network tags are RFC 1035 names.
    network_tags: Resource, Refused, [api("NodeConfig.tags")];
    /// A node has at most 64 network tags.
    network_tag_count in network_tags: Resource, Refused,
        [source(Docs, "https://docs.cloud.google.com/vpc/docs/add-remove-network-tags", "2026-10-20")];
    /// A Resource Manager tag is given by its ids or by its namespaced names.
    resource_manager_tags: Resource, Refused, [api("ResourceManagerTags.tags")];
    /// A node has at most 5 Resource Manager tags.
    resource_manager_tag_count in resource_manager_tags: Resource, Refused, [api("ResourceManagerTags")];
    /// A metadata key is fewer than 128 letters, digits, hyphens and underscores.
    metadata_key: Node, Refused, [METADATA];
    /// Metadata uses none of the keys that GKE reserves, such as `startup-script` and `user-data`.
    metadata_reserved: Node, Refused, [METADATA, report!("GoogleCloudPlatform/k8s-config-connector/issues/351", "2020-12-17")];
    /// A metadata value has at most 32 KB, and all metadata under 512 KB.
    metadata_size: Node, Refused, [METADATA];
}

const RESERVED_METADATA: &[&str] = &[
    "cluster-location",
    "cluster-name",
    "cluster-uid",
    "common-psm1",
    "configure-sh",
    "containerd-configure-sh",
    "disable-address-manager",
    "enable-oslogin",
    "gci-ensure-gke-docker",
    "gci-metrics-enabled",
    "gci-update-strategy",
    "install-ssh-psm1",
    "instance-template",
    "k8s-node-setup-psm1",
    "kube-env",
    "startup-script",
    "user-data",
    "user-profile-psm1",
    "windows-startup-script-ps1",
];

const RESOURCE_LABELS: &[&str] =
    &["resourceLabels", "config.resourceLabels", "nodeConfig.resourceLabels"];

fn resource_labels(resource: Reader) {
    for labels in resource.each_at(RESOURCE_LABELS) {
        for (key, label) in labels.each_entry() {
            label.must_spell(key, &grammar::CLOUD_LABEL_KEY);
            label.must_be(&grammar::CLOUD_LABEL_VALUE);
        }
    }
}

fn resource_label_count(resource: Reader) {
    resource.each_at(RESOURCE_LABELS).for_each(|labels| labels.must_hold_at_most(64));
}

fn node_labels(node: Reader) {
    for (key, label) in node.at("labels").each_entry() {
        label.must_spell(key, &grammar::KUBERNETES_KEY);
        label.must_be(&grammar::KUBERNETES_VALUE);
    }
}

fn node_label_reserved(node: Reader) {
    for (key, label) in node.at("labels").each_entry() {
        let domain = format!(".{}", key.split_once('/').map_or("", |(domain, _)| domain));
        let Some(within) = domain.strip_suffix(".kubernetes.io").or(domain.strip_suffix(".k8s.io"))
        else {
            continue;
        };
        if ![".beta", ".kubelet", ".node", ".node-restriction"]
            .iter()
            .any(|open| within.ends_with(open))
        {
            label.refuse(
                format!("The label {key:?} is in a namespace that Kubernetes keeps for itself."),
                "Use a key with no prefix, or with a domain of your own.",
                format!("Applying kubernetes label is not allowed: {key}."),
            );
        }
    }
}

/// The bytes in a map's keys and values.
fn total_size(map: Reader) -> usize {
    map.entries().map(|(key, value)| key.len() + value.str().len()).sum()
}

fn node_labels_size(node: Reader) {
    let labels = node.at("labels");
    let size = total_size(labels);
    if size > 1024 {
        labels.report(
            format!("The node labels have {size} characters in all, and GKE takes 1,024."),
            "Remove or shorten some.",
        );
    }
}

fn taints(node: Reader) {
    for taint in node.at("taints").each() {
        for key in taint.each_at(&["key"]) {
            key.must_spell(key.str(), &grammar::KUBERNETES_KEY);
        }
        taint.each_at(&["value"]).for_each(|value| value.must_be(&grammar::KUBERNETES_VALUE));
    }
}

fn taint_effect(node: Reader) {
    for effect in node.at("taints").each().map(|taint| taint.at("effect")) {
        // Kubernetes' spellings, such as `NoSchedule`, pass here. Another rule reports them, and
        // gives GKE's spelling.
        let name = effect.str().replace('_', "").to_ascii_uppercase();
        if !matches!(name.as_str(), "NOSCHEDULE" | "PREFERNOSCHEDULE" | "NOEXECUTE") {
            effect.report(
                format!("{:?} is not an effect of a taint.", effect.str()),
                "Use NO_SCHEDULE, PREFER_NO_SCHEDULE or NO_EXECUTE.",
            );
        }
    }
}

fn taint_unique(node: Reader) {
    let mut seen = HashSet::new();
    for taint in node.at("taints").each() {
        let (key, effect) = (taint.at("key").str(), taint.at("effect").str());
        if !seen.insert((key, effect)) {
            taint.refuse(
                format!(
                    "Two taints have the key {key:?} and the same effect, which no node can have."
                ),
                "Remove one of them.",
                format!("Found more than one taint with key {key} and effect {effect}."),
            );
        }
    }
}

const NETWORK_TAGS: &[&str] =
    &["config.tags", "nodeConfig.tags", "nodePoolAutoConfig.networkTags.tags"];

fn network_tags(resource: Reader) {
    for tags in resource.each_at(NETWORK_TAGS) {
        tags.each().for_each(|tag| tag.must_spell(tag.str(), &grammar::COMPUTE_NAME));
    }
}

fn network_tag_count(resource: Reader) {
    resource.each_at(NETWORK_TAGS).for_each(|tags| tags.must_hold_at_most(64));
}

const MANAGER_TAGS: &[&str] = &[
    "config.resourceManagerTags.tags",
    "nodeConfig.resourceManagerTags.tags",
    "nodePoolAutoConfig.resourceManagerTags.tags",
];

fn resource_manager_tags(resource: Reader) {
    for tags in resource.each_at(MANAGER_TAGS) {
        for (key, tag) in tags.each_entry() {
            if !fits(key, "*/*") || (fits(key, "tagKeys/*") && !fits(tag.str(), "tagValues/*")) {
                tag.report(
                    format!("The tag {key:?} has neither of the forms that GKE takes."),
                    "Write \"tagKeys/ID\" = \"tagValues/ID\", or \"PARENT/KEY\" = \"VALUE\".",
                );
            }
        }
    }
}

fn resource_manager_tag_count(resource: Reader) {
    resource.each_at(MANAGER_TAGS).for_each(|tags| tags.must_hold_at_most(5));
}

fn metadata_key(node: Reader) {
    for (key, entry) in node.at("metadata").each_entry() {
        entry.must_spell(key, &grammar::METADATA_KEY);
    }
}

fn metadata_reserved(node: Reader) {
    for (key, entry) in node.at("metadata").each_entry() {
        if RESERVED_METADATA.contains(&key) {
            entry.refuse(
                format!("GKE keeps the metadata key {key:?} for itself."),
                "Remove it. To run something on every node, use a DaemonSet.",
                format!("Cluster.node_config.metadata.key cannot be the reserved key {key:?}."),
            );
        }
    }
}

fn metadata_size(node: Reader) {
    let metadata = node.at("metadata");
    for (key, entry) in metadata.each_entry() {
        if entry.str().len() > 32 * 1024 {
            entry.report(format!("The value of {key:?} is over 32 KB."), "Shorten it.");
        }
    }
    if total_size(metadata) >= 512 * 1024 {
        metadata
            .report("The metadata has 512 KB or more in all.", "Remove or shorten some entries.");
    }
}
