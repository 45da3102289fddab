//! Removals for which the official provider sends an update with no field.

use crate::{checks, report::Finding, resource::Resource, words};
use gkeform_gke::{Kind, Sender};
use gkeform_value::{Path, plan::Action};

const KUBELET: &str = "node_config.kubelet_config";
const LABELS: [&str; 2] = ["node_config.labels", "node_config.resource_labels"];
const LINUX: &str = "node_config.linux_node_config";

const REFUSAL: &str = "GKE refuses that with \"At least one of […] must be specified\".";

pub fn find(resource: &Resource) -> Vec<Finding> {
    if resource.sender == Sender::Ours
        || resource.kind == Kind::Cluster
        || resource.action() != Action::Update
    {
        return Vec::new();
    }
    let is_removed = |block| {
        !resource.before.get_nested(block).is_null() && resource.after.get_nested(block).is_null()
    };
    let about = |check, block, verb: &str| {
        Finding::new(check, format!("removing `{block}` {verb}"))
            .at(resource.address(), &words::path_of(block, &Path::root()))
    };
    let mut findings = Vec::new();
    for map in LABELS {
        let (old, new) = (resource.before.get_nested(map), resource.after.get_nested(map));
        if !old.entries().is_empty() && new.entries().is_empty() && !new.is_unknown() {
            let cause = format!(
                "For a map that ends up empty, the official provider sends an update with no field. {REFUSAL}"
            );
            let fix = if old.entries().keys().all(|key| key.starts_with("goog-")) {
                "GKE adds these labels by itself. Upgrade the official provider to 5.45.2, or to \
                 the last release of 6 or later, or add the map to `ignore_changes`."
            } else {
                "Keep one entry in the map, or remove the last one with gcloud first."
            };
            findings
                .push(about(&checks::PROVIDER_REFUSES, map, "will fail").detail(cause).detail(fix));
        }
    }
    // Every release that sends this removal properly keeps the block instead, so it never plans one.
    if is_removed(KUBELET) {
        let cause = format!(
            "This release of the official provider sends an update with no field. {REFUSAL}"
        );
        let fix = "GKE adds this block by itself. Upgrade the official provider to 5.44.2, or to \
                   6.8 or later, or add `node_config[0].kubelet_config` to `ignore_changes`.";
        findings
            .push(about(&checks::PROVIDER_REFUSES, KUBELET, "will fail").detail(cause).detail(fix));
    }
    if is_removed(LINUX) {
        let cause =
            format!("Up to 6.4, the official provider sends an update with no field. {REFUSAL}");
        let finding = about(&checks::ADVICE, LINUX, "may fail")
            .detail(cause)
            .detail("Upgrade the official provider to 6.8 or later.");
        findings.push(Finding { is_certain: false, ..finding });
    }
    findings
}
