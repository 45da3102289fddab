//! Boot disks and local SSDs.

use super::{
    names::NODE_SETTINGS,
    node_facts::runs_at_least,
    node_sources::{ARM_PAGE, CONFIDENTIAL_PAGE, DISK_TABLE, MACHINE_TABLE},
};
use crate::{
    Source,
    grammar::Grammar,
    machines::{Machine, Trait, bundled_local_ssds},
    reader::Reader,
    rule::declare_rules,
    sources::{OFFICIAL_MANUAL_7_33, api, gcloud, report},
};
use gkeform_model::Version;

const SSD_COUNT_FIELD: Source = api("EphemeralStorageLocalSsdConfig.localSsdCount");

declare_rules! {
    /// A boot disk has from 12 to 65,536 GB.
    disk_size: Resource, Refused, [api("NodeConfig.diskSizeGb"), DISK_TABLE];
    /// From 1.36.2-gke.2933000, a boot disk has at least 15 GB.
    disk_size_for_version: Node, Refused, [api("NodeConfig.diskSizeGb")];
    /// A disk type starts with `pd-` or `hyperdisk-`.
    disk_type_form: Resource, Refused, [api("NodeConfig.diskType"), DISK_TABLE];
    /// A disk type is one that this version of gkeform knows. Google may have added others.
    disk_type_unknown: Resource, Doubtful, [DISK_TABLE];
    /// The machine series can boot from the chosen type of Persistent Disk.
    disk_type_machine: Node, Refused, [MACHINE_TABLE, ARM_PAGE];
    /// N1, N2, C2, C2D and Tau machines do not boot from Hyperdisk.
    hyperdisk_machine in disk_type_machine: Node, Refused,
        [MACHINE_TABLE, report!("rancher/harvester-cloud/issues/249", "2026-09-04")];
    /// E2, A2, G2 and some TPU machines may not boot from Hyperdisk, though they can attach some kinds.
    hyperdisk_doubtful in disk_type_machine: Node, Doubtful, [MACHINE_TABLE];
    /// A boot disk's size and type agree where they are given twice.
    disk_given_twice: Node, Refused, [OFFICIAL_MANUAL_7_33];
    /// Provisioned IOPS and throughput, storage pools and confidential storage need Hyperdisk.
    needs_hyperdisk: Node, Refused, [
        api("BootDisk.provisionedIops"),
        source(Client, "https://github.com/GoogleCloudPlatform/cluster-toolkit/pull/6004", "2026-08-04"),
        CONFIDENTIAL_PAGE,
    ];
    /// Confidential storage needs a customer-managed key.
    confidential_storage_key: Node, Doubtful, [];
    /// Secondary boot disks need image streaming.
    secondary_disk_streaming: Node, Doubtful, [OFFICIAL_MANUAL_7_33];
    /// Local SSDs are not used with a machine type that can have none, such as E2, or C3 without
    /// `-lssd`.
    local_ssd_machine: Node, Refused, [MACHINE_TABLE, SSD_COUNT_FIELD, ARM_PAGE];
    /// An N1, N2, N2D, C2 or C2D machine has a number of local SSDs that its size offers.
    local_ssd_count: Node, Refused, [MACHINE_TABLE];
    /// On a machine that comes with local SSDs, their count is the number that it comes with.
    local_ssd_bundled: Node, Mistake, [
        source(Docs, "https://docs.cloud.google.com/compute/docs/disks/local-ssd#lssd_disks_fixed", "2026-10-20"),
        SSD_COUNT_FIELD,
        MACHINE_TABLE,
    ];
    /// The older count of SCSI local SSDs is not set together with the NVMe settings.
    local_ssd_kinds: Node, Refused, [
        report!(module "pull/902", "2021-05-20"),
        gcloud!("--local-nvme-ssd-block"),
    ];
}

const SCSI_SSDS: &str = "localSsdCount";
const LOCAL_SSDS: &[&str] = &[
    SCSI_SSDS,
    "ephemeralStorageConfig.localSsdCount",
    "ephemeralStorageLocalSsdConfig.localSsdCount",
    "localNvmeSsdBlockConfig.localSsdCount",
];

fn disk_size(resource: Reader) {
    resource.each_at(NODE_SETTINGS).for_each(|node| node.disk_size().must_be_within(12..=65_536));
}

fn disk_size_for_version(node: Reader) {
    const FROM: Version = Version { major: 1, minor: 36, patch: 2, build: 2_933_000 };
    let size = node.disk_size();
    if (12..15).contains(&size.int()) && runs_at_least(node, &FROM) {
        size.report(format!("From {FROM}, a boot disk has at least 15 GB."), "Give 15 or more.");
    }
}

const DISK_TYPE: Grammar = Grammar {
    name: "disk type",
    form: "a Compute Engine name such as pd-balanced, pd-ssd or hyperdisk-balanced",
    accepts: |text| text.starts_with("pd-") || text.starts_with("hyperdisk-"),
};

fn disk_type_form(resource: Reader) {
    resource.each_at(NODE_SETTINGS).for_each(|node| node.disk_type().must_be(&DISK_TYPE));
}

fn disk_type_unknown(resource: Reader) {
    const KNOWN: &[&str] =
        &["pd-balanced", "pd-ssd", "pd-standard", "pd-extreme", "hyperdisk-balanced"];
    let kinds = resource.each_at(NODE_SETTINGS).map(Reader::disk_type);
    kinds
        .filter(|kind| (DISK_TYPE.accepts)(kind.str()))
        .for_each(|kind| kind.must_be_one_of(KNOWN));
}

fn cannot_boot(disk: Reader, machine: Machine) {
    let instead = if machine.needs_hyperdisk() { "hyperdisk-balanced" } else { "pd-balanced" };
    disk.report(
        format!("{} cannot boot from {:?}.", machine.name, disk.str()),
        format!("Set {disk} to {instead}."),
    );
}

fn disk_type_machine(node: Reader) {
    let Some(machine) = node.machine_or_default() else { return };
    let disk = node.disk_type();
    let is_lacking = match disk.str() {
        kind if machine.needs_hyperdisk() => kind.starts_with("pd-"),
        "pd-standard" => machine.lacks(Trait::StandardDisk),
        "pd-ssd" => machine.lacks(Trait::SsdDisk),
        _ => false,
    };
    if is_lacking {
        cannot_boot(disk, machine);
    }
}

/// The machine type, if it is to boot from Hyperdisk and the tables say that it does not.
fn without_hyperdisk<'a>(node: Reader<'_, 'a>) -> Option<Machine<'a>> {
    let is_asked = node.disk_type().str().starts_with("hyperdisk-");
    node.machine_or_default().filter(|machine| is_asked && machine.lacks(Trait::Hyperdisk))
}

fn is_never_on_hyperdisk(machine: &Machine) -> bool {
    matches!(machine.family, "c2" | "c2d" | "g1" | "n1" | "n2" | "t2a" | "t2d")
}

fn hyperdisk_machine(node: Reader) {
    if let Some(machine) = without_hyperdisk(node).filter(is_never_on_hyperdisk) {
        cannot_boot(node.disk_type(), machine);
    }
}

fn hyperdisk_doubtful(node: Reader) {
    if let Some(machine) = without_hyperdisk(node).filter(|machine| !is_never_on_hyperdisk(machine))
    {
        node.disk_type().report(
            format!("GKE's tables do not list Hyperdisk as a boot disk of {}.", machine.name),
            "If GKE refuses it, use pd-balanced.",
        );
    }
}

fn disk_given_twice(node: Reader) {
    for (old, new) in
        node.separately([("diskSizeGb", "bootDisk.sizeGb"), ("diskType", "bootDisk.diskType")])
    {
        let (old, new) = (node.at(old), node.at(new));
        let agree = if old.int() == 0 { old.str() == new.str() } else { old.int() == new.int() };
        if old.is_newly_set() && new.is_newly_set() && !agree {
            old.report(
                format!("{old} and {new} are one setting, and they disagree."),
                format!("Keep only {new}."),
            );
        }
    }
}

fn needs_hyperdisk(node: Reader) {
    const SETTINGS: &[&str] = &[
        "bootDisk.provisionedIops",
        "bootDisk.provisionedThroughput",
        "storagePools",
        "enableConfidentialStorage",
    ];
    let disk = node.disk_type();
    if disk.str().starts_with("pd-") {
        for setting in node.each_at(SETTINGS).filter(|setting| setting.is_newly_set()) {
            setting.report(
                format!("{setting} applies to Hyperdisk only."),
                format!("Set {disk} to hyperdisk-balanced, or remove the setting."),
            );
        }
    }
}

fn confidential_storage_key(node: Reader) {
    node.at("enableConfidentialStorage").needs(node.at("bootDiskKmsKey"));
}

fn secondary_disk_streaming(node: Reader) {
    let by_default = node.cluster().at("nodePoolDefaults.nodeConfigDefaults.gcfsConfig.enabled");
    node.at("secondaryBootDisks").needs(node.at("gcfsConfig.enabled").or(by_default));
}

fn local_ssd_machine(node: Reader) {
    for count in node.each_at(LOCAL_SSDS).filter(|count| count.is_set()) {
        if let Some(machine) = node.machine_or_default().filter(Machine::lacks_local_ssds) {
            let machine_type = node.at("machineType");
            count.report(
                format!("{} cannot have local SSDs.", machine.name),
                format!(
                    "Set {machine_type} to one that can, such as N2 or a type that ends in -lssd."
                ),
            );
        }
    }
}

/// The count that gives all of a node's local SSDs, if only one setting asks for any.
fn sole_count<'r, 'a>(node: Reader<'r, 'a>) -> Option<Reader<'r, 'a>> {
    const OTHERS: [&str; 2] = [
        "ephemeralStorageLocalSsdConfig.dataCacheCount",
        "linuxNodeConfig.swapConfig.dedicatedLocalSsdProfile",
    ];
    let counts: Vec<_> =
        LOCAL_SSDS.iter().map(|path| node.at(path)).filter(|count| count.is_set()).collect();
    let is_sole = counts.len() == 1 && !OTHERS.into_iter().any(|path| node.at(path).is_set());
    is_sole.then(|| counts[0])
}

fn local_ssd_count(node: Reader) {
    if let Some((count, machine)) = sole_count(node).zip(node.machine())
        && let Some(offered) = machine.local_ssd_counts()
        && !offered.contains(&count.int())
    {
        count.report(
            format!("{} cannot have {} local SSDs.", machine.name, count.int()),
            format!("Give one of {offered:?}."),
        );
    }
}

fn local_ssd_bundled(node: Reader) {
    let machine = node.at("machineType").str();
    // GKE fills the count in by itself, and changes it with the machine type.
    if let Some(count) = sole_count(node).filter(|count| count.is_newly_set())
        && let Some(bundled) = bundled_local_ssds(machine)
        && count.int() != i64::from(bundled)
    {
        count.report(
            format!("{machine} always has {bundled} local SSDs."),
            format!("Set {count} to {bundled}."),
        );
    }
}

fn local_ssd_kinds(node: Reader) {
    node.each_at(&LOCAL_SSDS[1..]).for_each(|nvme| node.at(SCSI_SSDS).excludes(nvme));
}
