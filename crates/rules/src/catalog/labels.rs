//! Labels, taints, tags and metadata.

use crate::{
    grammar::{self, fits},
    reader::Reader,
    rule::declare_rules,
};
use std::collections::HashSet;

declare_rules! {
    /// Google Cloud labels are at most 64, with lowercase keys and values of at most 63 characters.
    resource_labels: Resource, Refused, Docs;
    /// Node labels follow Kubernetes' syntax.
    node_labels: Node, Refused, Discovery;
    /// Node labels stay out of the `kubernetes.io` and `k8s.io` namespaces, but for those that a
    /// node may set.
    node_label_reserved: Node, Refused, Report;
    /// A pool's node labels have at most 1,024 characters in all.
    node_labels_size: Node, Refused, Discovery;
    /// A taint has a key and a value in Kubernetes' syntax, and one of the three effects.
    taints: Node, Refused, Docs;
    /// No two taints share both key and effect.
    taint_unique: Node, Mistake, Docs;
    /// Network tags are at most 64 RFC 1035 names.
    network_tags: Resource, Refused, Discovery;
    /// Resource Manager tags are at most 5, each by its ids or by its namespaced names.
    resource_manager_tags: Resource, Refused, Client;
    /// A metadata key is fewer than 128 letters, digits, hyphens and underscores.
    metadata_key: Node, Refused, Discovery;
    /// Metadata leaves GKE's own keys alone, such as `startup-script` and `user-data`.
    metadata_reserved: Node, Refused, Discovery;
    /// A metadata value has at most 32 KB, and all metadata under 512 KB.
    metadata_size: Node, Refused, Discovery;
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

fn resource_labels(resource: Reader) {
    for labels in
        resource.each_at(&["resourceLabels", "config.resourceLabels", "nodeConfig.resourceLabels"])
    {
        for (key, label) in labels.each_entry() {
            label.must_spell(key, &grammar::CLOUD_LABEL_KEY);
            label.must_be(&grammar::CLOUD_LABEL_VALUE);
        }
        labels.must_hold_at_most(64);
    }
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
        let effect = taint.at("effect");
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
        let key = taint.at("key").str();
        if !seen.insert((key, taint.at("effect").str())) {
            taint.report(
                format!(
                    "Two taints have the key {key:?} and the same effect, which no node can have."
                ),
                "Remove one of them.",
            );
        }
    }
}

fn network_tags(resource: Reader) {
    for tags in
        resource.each_at(&["config.tags", "nodeConfig.tags", "nodePoolAutoConfig.networkTags.tags"])
    {
        tags.each().for_each(|tag| tag.must_spell(tag.str(), &grammar::COMPUTE_NAME));
        tags.must_hold_at_most(64);
    }
}

fn resource_manager_tags(resource: Reader) {
    for node in resource.each_at(&["config", "nodeConfig", "nodePoolAutoConfig"]) {
        let tags = node.at("resourceManagerTags.tags");
        for (key, tag) in tags.each_entry() {
            if !fits(key, "*/*") || (fits(key, "tagKeys/*") && !fits(tag.str(), "tagValues/*")) {
                tag.report(
                    format!("The tag {key:?} has neither of the forms that GKE takes."),
                    "Write \"tagKeys/ID\" = \"tagValues/ID\", or \"PARENT/KEY\" = \"VALUE\".",
                );
            }
        }
        tags.must_hold_at_most(5);
    }
}

fn metadata_key(node: Reader) {
    for (key, entry) in node.at("metadata").each_entry() {
        entry.must_spell(key, &grammar::METADATA_KEY);
    }
}

fn metadata_reserved(node: Reader) {
    for (key, entry) in node.at("metadata").each_entry() {
        if RESERVED_METADATA.contains(&key) {
            entry.report(
                format!("GKE keeps the metadata key {key:?} for itself."),
                "Remove it. To run something on every node, use a DaemonSet.",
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
