//! GPUs, and the machines that carry them.

use super::{
    node_facts::{accelerators, is_new},
    node_sources::{GPU_LIMITS, GPU_PAGE, GPU_TABLE, MACHINE_TABLE, OFFICIAL_NODE, TOOLKIT_POOL},
};
use crate::{
    machines::Gpu,
    reader::Reader,
    rule::declare_rules,
    sources::{api, report},
};
use gkeform_model::json::JsonPath;
use serde_json::Value;
use std::collections::HashSet;

declare_rules! {
    /// A GPU type is one that this version of gkeform knows. Google may have added others.
    gpu_unknown: Node, Doubtful, [GPU_TABLE];
    /// No node has a K80, which Google has withdrawn.
    gpu_retired: Node, Refused, [report!("GoogleCloudPlatform/k8s-config-connector/pull/1902", "2024-05-29")];
    /// A GPU is used only with a machine type that supports it, and never with the default machine
    /// type.
    gpu_machine: Node, Refused,
        [report!(provider "issues/8387", "2021-02-04"), GPU_PAGE, MACHINE_TABLE];
    /// A node has a number of GPUs that its type and its machine offer.
    gpu_count: Node, Refused, [GPU_TABLE, MACHINE_TABLE];
    /// An N1 machine has no more vCPUs than its GPUs allow.
    gpu_cpus: Node, Mistake, [GPU_TABLE];
    /// A shared GPU has from 2 to 48 clients.
    gpu_sharing: Node, Refused, [GPU_LIMITS, OFFICIAL_NODE];
    /// Only GPUs that support multi-instance use are partitioned.
    gpu_partition: Node, Refused, [GPU_TABLE];
    /// A partition's size is one that this version of gkeform knows for the GPU. Google may have
    /// added others.
    gpu_partition_size: Node, Doubtful, [GPU_TABLE];
    /// A G4 machine with less than one GPU neither shares nor partitions it.
    gpu_fraction: Node, Mistake, [GPU_PAGE, MACHINE_TABLE];
    /// A GPU driver version is given if the driver choice is `SPECIFIC`, and only then.
    gpu_driver: Node, Refused, [api("GPUDriverInstallationConfig.specificVersion")];
    /// A new GPU pool leaves the taint `nvidia.com/gpu` to GKE, which adds it if the cluster has a pool without GPUs.
    /// GKE once refused a pool that names it, but Google's own Cluster Toolkit now does so.
    gpu_taint: Pool, Doubtful, [report!(provider "issues/7928", "2020-12-06"), GPU_PAGE, TOOLKIT_POOL];
}

/// Each accelerator alone, with its facts if we have them.
fn gpus<'r, 'a>(
    node: Reader<'r, 'a>,
) -> impl Iterator<Item = (Reader<'r, 'a>, Option<&'static Gpu>)> {
    let each = node.separately(accelerators(node));
    each.map(|item| (item, Gpu::named(item.at("acceleratorType").str())))
}

fn known_gpus<'r, 'a>(
    node: Reader<'r, 'a>,
) -> impl Iterator<Item = (Reader<'r, 'a>, &'static Gpu)> {
    gpus(node).filter_map(|(item, gpu)| Some((item, gpu?)))
}

fn gpu_unknown(node: Reader) {
    for (accelerator, _) in gpus(node).filter(|(_, gpu)| gpu.is_none()) {
        let kind = accelerator.at("acceleratorType");
        kind.report(
            format!("{:?} is not a GPU type that this version of gkeform knows.", kind.str()),
            "`gcloud compute accelerator-types list` shows what there is.",
        );
    }
}

fn gpu_retired(node: Reader) {
    for (accelerator, _) in known_gpus(node).filter(|(_, gpu)| gpu.name == "nvidia-tesla-k80") {
        accelerator.at("acceleratorType").report(
            "No zone has had nvidia-tesla-k80 since May 2024.",
            "Use nvidia-tesla-t4, or a newer GPU.",
        );
    }
}

fn gpu_machine(node: Reader) {
    for (accelerator, gpu) in known_gpus(node) {
        let Some(machine) = node.machine_or_default() else { continue };
        let (kind, machine_type) = (accelerator.at("acceleratorType"), node.at("machineType"));
        let cause = format!("{} cannot carry {}.", machine.name, gpu.name);
        let fix = format!("Set {machine_type} to one of the {} series.", gpu.family.to_uppercase());
        if !machine_type.is_set() {
            kind.refuse(cause, fix, "Cannot use default machine type (e2-medium) with GPUs; choose a different machine type.");
        } else if machine.series().is_some() && machine.family != gpu.family {
            kind.report(cause, fix);
        } else if let Some(own) = Gpu::of_shape(machine.family, machine.class)
            && own.name != gpu.name
        {
            kind.report(cause, format!("Set {kind} to {}, which it has built in.", own.name));
        }
    }
}

fn gpu_count(node: Reader) {
    for (accelerator, Gpu { name, counts, .. }) in known_gpus(node) {
        let count = accelerator.at("acceleratorCount");
        match node.machine().and_then(|machine| machine.gpus) {
            Some(built_in) if i64::from(built_in) != count.int() => count.report(
                format!("The machine type has {built_in} built in."),
                format!("Set {count} to {built_in}."),
            ),
            None if !counts.contains(&count.int()) => count.report(
                format!("A node cannot have {} of {name}.", count.int()),
                format!("Give one of {counts:?}."),
            ),
            _ => {}
        }
    }
}

fn gpu_cpus(node: Reader) {
    for (accelerator, gpu) in known_gpus(node) {
        let count = accelerator.at("acceleratorCount").int();
        let mut limits = gpu.counts.iter().zip(gpu.most_cpus);
        if let Some((_, most)) = limits.find(|(offered, _)| **offered == count)
            && let Some(machine) = node.machine().filter(|machine| machine.family == gpu.family)
            && machine.cpus > Some(*most)
        {
            node.at("machineType").report(
                format!("With {count} of {}, a machine has at most {most} vCPUs.", gpu.name),
                "Use a smaller machine, or more GPUs.",
            );
        }
    }
}

fn gpu_sharing(node: Reader) {
    for (accelerator, _) in gpus(node) {
        let clients = accelerator.at("gpuSharingConfig.maxSharedClientsPerGpu");
        clients.must_be_within(2..=48);
        accelerator.at("gpuSharingConfig.gpuSharingStrategy").needs(clients);
    }
}

fn gpu_partition(node: Reader) {
    for (accelerator, gpu) in known_gpus(node) {
        let size = accelerator.at("gpuPartitionSize");
        if gpu.partitions == Some(&[]) && size.is_set() {
            size.rule_out(format!("{} cannot be partitioned", gpu.name));
        }
    }
}

fn gpu_partition_size(node: Reader) {
    for (accelerator, gpu) in known_gpus(node) {
        if let Some(sizes) = gpu.partitions.filter(|sizes| !sizes.is_empty()) {
            accelerator.at("gpuPartitionSize").must_be_one_of(sizes);
        }
    }
}

fn gpu_fraction(node: Reader) {
    let machine = node.at("machineType").str();
    if matches!(machine, "g4-standard-6" | "g4-standard-12" | "g4-standard-24") {
        for (accelerator, _) in gpus(node) {
            let settings = accelerator.each_at(&["gpuPartitionSize", "gpuSharingConfig"]);
            for setting in settings.filter(|setting| setting.is_set()) {
                setting.rule_out(format!("{machine} has less than one GPU"));
            }
        }
    }
}

fn gpu_driver(node: Reader) {
    for (accelerator, _) in gpus(node) {
        let driver = accelerator.at("gpuDriverInstallationConfig");
        let (choice, version) = (driver.at("gpuDriverVersion"), driver.at("specificVersion"));
        if choice.str() == "SPECIFIC" {
            choice.needs(version);
        } else if version.is_set() {
            version.rule_out(format!("{choice} is not SPECIFIC"));
        }
    }
}

fn has_gpus(node: Reader) -> bool {
    accelerators(node).next().is_some()
        || node.machine().is_some_and(|machine| machine.gpus.is_some())
}

/// Of the pools that `cluster` lists, keeps one for each kind of hardware. The rules on a lone pool
/// read nothing else of the others, and would take long to go through thousands for each.
pub fn keep_unlike_pools(cluster: &mut Value) {
    if let Some(Value::Array(pools)) = cluster.get_mut("nodePools") {
        let mut seen = HashSet::new();
        let hardware = |pool: &Value| {
            ["config.machineType", "config.accelerators"].map(|path| pool.at(path).clone())
        };
        // Where the settings are unknown as a whole, the rule has to come upon that.
        pools.retain(|pool| !pool.at("config").is_object() || seen.insert(hardware(pool)));
    }
}

fn has_pool_without_gpus(cluster: Reader) -> bool {
    // A cluster that is yet to be created describes the default pool that it keeps by itself.
    let keeps_default = !cluster.at("selfLink").is_present()
        && !cluster.at("nodePools").is_present()
        && cluster.at("initialNodeCount").is_set();
    if keeps_default {
        return !has_gpus(cluster.at("nodeConfig"));
    }
    cluster.at("nodePools").items().any(|pool| !has_gpus(pool.at("config")))
}

fn gpu_taint(pool: Reader) {
    let cluster = pool.cluster();
    // GKE's page speaks only of a pool that joins a cluster which already runs.
    let joins_later = !pool.is_inline() || cluster.at("selfLink").is_present();
    if !is_new(pool) || !has_gpus(pool.at("config")) || !joins_later {
        return;
    }
    for taint in pool.at("config.taints").each() {
        if taint.at("key").str() == "nvidia.com/gpu"
            && taint.at("effect").str() == "NO_SCHEDULE"
            && has_pool_without_gpus(cluster)
        {
            taint.refuse(
                "The cluster has a pool without GPUs, so GKE adds the taint \"nvidia.com/gpu\" by itself.",
                "Remove it.",
                "Found more than one taint with key nvidia.com/gpu and effect NO_SCHEDULE.",
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn a_pool_without_gpus_is_kept_among_many_that_have_them() {
        let pool = |name, gpus| json!({"name": name, "config": {"accelerators": gpus}});
        let (one, none) = (json!([{"acceleratorCount": "1"}]), json!([]));
        let mut cluster =
            json!({"nodePools": [pool("a", &one), pool("b", &one), pool("c", &none)]});
        keep_unlike_pools(&mut cluster);
        assert_eq!(cluster["nodePools"], json!([pool("a", &one), pool("c", &none)]));
    }
}
