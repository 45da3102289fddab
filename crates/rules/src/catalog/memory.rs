//! Huge pages, swap and cgroups.

use super::{
    node_facts::{minor, must_support, runs_at_least},
    node_sources::{MACHINE_TABLE, SYSTEM_CONFIG_PAGE, WRITABLE_CGROUPS_PAGE},
};
use crate::{
    Source,
    machines::Trait,
    reader::Reader,
    rule::declare_rules,
    sources::{docs, report},
};

const SWAP_PAGE: Source = docs!("how-to/node-memory-swap", "2026-10-22");
const CGROUP_PAGE: Source = docs!("how-to/migrate-cgroupv2", "2026-10-13");

declare_rules! {
    /// Huge pages take at most 60% of a machine's memory, or 80% on a machine with 30 GB or more.
    hugepages_memory: Node, Refused, [SYSTEM_CONFIG_PAGE];
    /// Huge pages of 1 GB are used only with the machine series that offer them.
    hugepages_machine: Node, Refused, [
        report!(module "pull/2223", "2025-01-02"),
        SYSTEM_CONFIG_PAGE,
        MACHINE_TABLE,
    ];
    /// Swap has settings only while it is enabled.
    swap_disabled: Linux, Refused, [source(Recorded, "The recording `nodepool-swap-rejected`, from Config Connector's tests", "2026-08-13")];
    /// Swap has one profile, with one kind of size.
    swap_profile: Linux, Doubtful, [];
    /// Swap takes at most half of the boot disk.
    swap_boot_size in swap_profile: Node, Refused, [SWAP_PAGE];
    /// Swap on local SSDs is used only with machines that can have local SSDs.
    swap_machine: Node, Mistake, [SWAP_PAGE];
    /// On an older machine series, swap on ephemeral local SSDs needs a count of those SSDs.
    swap_ephemeral_ssd: Node, Mistake, [SWAP_PAGE];
    /// From 1.35, nodes do not use cgroup v1.
    cgroup_v1_removed: Node, Refused, [CGROUP_PAGE];
    /// Arm nodes do not use cgroup v1.
    cgroup_v1_arm: Node, Mistake, [SYSTEM_CONFIG_PAGE];
    /// A new cluster's auto-provisioned nodes do not use cgroup v1.
    cgroup_v1_autoprovisioned: Cluster, Mistake, [CGROUP_PAGE];
    /// Writable cgroups need cgroup v2.
    cgroup_v1_writable: Node, Mistake, [WRITABLE_CGROUPS_PAGE];
}

fn hugepages_memory(node: Reader) {
    let pages = node.at("linuxNodeConfig.hugepages");
    let asked = i128::from(pages.at("hugepageSize1g").int()) * 1024
        + i128::from(pages.at("hugepageSize2m").int()) * 2;
    let Some(memory) = node.machine_or_default().and_then(|machine| machine.memory_mib) else {
        return;
    };
    let percent = if memory < 30 * 1024 { 60 } else { 80 };
    let most = i128::from(memory) * percent / 100;
    if asked > most {
        pages.report(
            format!("Huge pages would take {asked} MiB of the machine's {memory}."),
            format!("Ask for at most {percent}%, which is {most} MiB."),
        );
    }
}

fn hugepages_machine(node: Reader) {
    let pages = node.at("linuxNodeConfig.hugepages.hugepageSize1g");
    if pages.is_set()
        && let Some(machine) = node.machine_or_default()
        && machine.lacks(Trait::GigabytePages)
    {
        pages.refuse(
            format!("{} has no huge pages of 1 GB.", machine.name),
            "Use pages of 2 MB, or a machine such as C2D, C3 or C4.",
            format!("1G hugepages was set but the nodepool machine type({}) does not support this configuration.", machine.name),
        );
    }
}

const SWAP: &str = "linuxNodeConfig.swapConfig";
const SWAP_PROFILES: [&str; 3] =
    ["bootDiskProfile", "ephemeralLocalSsdProfile", "dedicatedLocalSsdProfile"];

fn swap_disabled(linux: Reader) {
    let swap = linux.at("swapConfig");
    let enabled = swap.at("enabled");
    if !enabled.on()
        && SWAP_PROFILES.into_iter().chain(["encryptionConfig"]).any(|name| swap.at(name).is_set())
    {
        enabled.refuse(
            "Swap is off, but has other settings.",
            format!("Set {enabled} to true, or remove the others."),
            "Swap is disabled, no other swapConfig fields can be set.",
        );
    }
}

fn swap_profile(linux: Reader) {
    let swap = linux.at("swapConfig");
    for (count, name) in swap.separately(SWAP_PROFILES.into_iter().enumerate()) {
        let profile = swap.at(name);
        swap.each_at(&SWAP_PROFILES[..count]).for_each(|other| profile.excludes(other));
        profile.at("swapSizePercent").excludes(profile.at("swapSizeGib"));
    }
}

fn swap_boot_size(node: Reader) {
    let profile = node.at(SWAP).at("bootDiskProfile");
    profile.at("swapSizePercent").must_be_within(1..=50);
    let disk = node.disk_size();
    let disk_gb = if disk.is_set() { disk.int() } else { 100 };
    profile.at("swapSizeGib").must_be_within(1..=disk_gb / 2);
}

fn swap_machine(node: Reader) {
    for profile in node.at(SWAP).each_at(&SWAP_PROFILES[1..]) {
        must_support(node, profile, |machine| machine.lacks_local_ssds(), "n2-standard-4");
    }
}

fn swap_ephemeral_ssd(node: Reader) {
    if node.machine().is_some_and(|machine| machine.local_ssd_counts().is_some()) {
        let count = node
            .at("ephemeralStorageLocalSsdConfig.localSsdCount")
            .or(node.at("ephemeralStorageConfig.localSsdCount"));
        node.at(SWAP).at("ephemeralLocalSsdProfile").needs(count);
    }
}

/// Reports cgroup v1 on these nodes, if `is_ruled_out`.
fn must_use_v2(node: Reader, is_ruled_out: impl FnOnce() -> bool, cause: &str) {
    let mode = node.at("linuxNodeConfig.cgroupMode");
    if mode.str() == "CGROUP_MODE_V1" && is_ruled_out() {
        mode.report(cause, format!("Set {mode} to CGROUP_MODE_V2."));
    }
}

fn cgroup_v1_removed(node: Reader) {
    must_use_v2(node, || runs_at_least(node, &minor(35)), "From 1.35, GKE has no cgroup v1.");
}

fn cgroup_v1_arm(node: Reader) {
    let is_arm = || node.machine().is_some_and(|machine| machine.is_arm());
    must_use_v2(node, is_arm, "Arm machines have no cgroup v1.");
}

fn cgroup_v1_autoprovisioned(cluster: Reader) {
    must_use_v2(
        cluster.at("nodePoolAutoConfig"),
        || cluster.is_request(),
        "Only a cluster that was created before 1.26 can provision nodes with cgroup v1.",
    );
}

fn cgroup_v1_writable(node: Reader) {
    let is_writable = || node.at("containerdConfig.writableCgroups.enabled").on();
    must_use_v2(node, is_writable, "Writable cgroups need cgroup v2.");
}
