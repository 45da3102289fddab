//! GKE Sandbox.

use super::{
    node_facts::{first_nodes, is_windows, must_support},
    node_sources::SANDBOX_PAGE,
};
use crate::{
    reader::Reader,
    rule::declare_rules,
    sources::{OFFICIAL_MANUAL_7_33, report},
};

declare_rules! {
    /// gVisor runs on Container-Optimized OS.
    sandbox_image in image_feature: Node, Refused, [OFFICIAL_MANUAL_7_33, SANDBOX_PAGE];
    /// Sandboxed nodes do not use a shared-core machine type. Google's own example command names no
    /// machine type, and so gets one.
    sandbox_shared_core in machine_feature: Node, Doubtful, [SANDBOX_PAGE];
    /// A microVM sandbox needs nested virtualization.
    sandbox_microvm: Node, Mistake, [SANDBOX_PAGE];
    /// A cluster has at least one pool without a sandbox. The official provider's tests create
    /// clusters that have none.
    sandbox_alone: Cluster, Doubtful, [SANDBOX_PAGE];
    /// The label `sandbox.gke.io/runtime` is left to GKE.
    sandbox_label: Node, Refused, [report!("crossplane-contrib/provider-gcp/pull/187", "2020-02-21")];
    /// The taint `sandbox.gke.io/runtime` is left to GKE.
    sandbox_taint: Node, Refused, [report!("crossplane-contrib/provider-gcp/issues/491", "2023-02-08")];
}

const RUNTIME: &str = "sandbox.gke.io/runtime";

fn is_microvm(node: Reader) -> bool {
    let sandbox = node.at("sandboxConfig");
    sandbox.at("type").or(sandbox.at("sandboxType")).str().eq_ignore_ascii_case("microvm")
}

fn sandbox_image(node: Reader) {
    let sandbox = node.at("sandboxConfig");
    let is_other = is_windows(node) || node.image().starts_with("UBUNTU");
    if is_other && sandbox.is_set() && !is_microvm(node) {
        sandbox.report(
            format!("The image {:?} does not support gVisor.", node.image()),
            "Use COS_CONTAINERD, or remove the sandbox.",
        );
    }
}

fn sandbox_shared_core(node: Reader) {
    let sandbox = node.at("sandboxConfig");
    must_support(node, sandbox, |machine| machine.shares_a_core(), "e2-standard-2");
}

fn sandbox_microvm(node: Reader) {
    if is_microvm(node) {
        let nested = node.at("advancedMachineFeatures.enableNestedVirtualization");
        node.at("sandboxConfig").needs(nested);
    }
}

fn sandbox_alone(cluster: Reader) {
    let nodes = first_nodes(cluster);
    if let Some(first) = nodes.first()
        && nodes.iter().all(|node| node.at("sandboxConfig").is_set())
    {
        first.at("sandboxConfig").report(
            "The cluster would start with only sandboxed nodes, and GKE's own pods need others.",
            "Add a pool without a sandbox.",
        );
    }
}

fn sandbox_label(node: Reader) {
    for (key, label) in node.at("labels").each_entry() {
        if key == RUNTIME {
            label.refuse(
                format!("GKE puts the label {RUNTIME:?} on sandboxed nodes by itself."),
                "Remove it.",
                format!("Node labels with key {RUNTIME:?} are managed by GKE and must not be manually specified."),
            );
        }
    }
}

fn sandbox_taint(node: Reader) {
    for taint in node.at("taints").each().filter(|taint| taint.at("key").str() == RUNTIME) {
        taint.refuse(
            format!("GKE puts the taint {RUNTIME:?} on sandboxed nodes by itself."),
            "Remove it.",
            format!("Node taints with key {RUNTIME:?} are managed by GKE and must not be manually specified."),
        );
    }
}
