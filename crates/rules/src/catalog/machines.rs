//! Machine types, node images, and what each can be paired with.

use crate::{grammar::Grammar, machines::Machine, reader::Reader, rule::declare_rules};

declare_rules! {
    /// A machine type is lowercase words and numbers between hyphens.
    machine_form: Node, Refused, Docs;
    /// A machine series is one that this release knows. Google may have added others.
    machine_unknown: Node, Doubtful, Docs;
    /// A predefined type of an older series has one of that series' shapes and sizes.
    machine_size: Node, Refused, Docs;
    /// A custom type has a vCPU count and a memory size that its series offers.
    machine_custom: Node, Refused, Docs;
    /// Nodes are not `f1-micro`, which has too little memory.
    machine_too_small: Node, Refused, Docs;
    /// A minimum CPU platform, nested virtualization, confidential nodes, compact placement and
    /// GKE Sandbox are not asked of a machine type that lacks them.
    machine_feature: Node, Refused, Docs;
    /// The pools of a confidential cluster have machine types that can be confidential.
    confidential_cluster: Node, Doubtful, Docs;
    /// A minimum CPU platform is of the maker whose processors the series has.
    cpu_platform: Node, Refused, Docs;
    /// A core runs 1 or 2 threads.
    threads_per_core: Node, Refused, Docs;
    /// Nodes are Spot or preemptible, not both.
    spot_and_preemptible: Node, Mistake, Docs;
    /// A specific reservation is named by a key and values, and is not for Spot nodes.
    reservation: Node, Refused, Client;
    /// Fast Socket and Tier 1 bandwidth need gVNIC.
    needs_gvnic: Node, Mistake, Client;
    /// An image type is one that this release knows. GKE may have added others.
    image_unknown: Node, Doubtful, Docs;
    /// GKE Sandbox needs Container-Optimized OS, and Windows has no image streaming, Linux
    /// settings or Arm machines.
    image_feature: Node, Refused, Client;
}

/// The vCPU counts of the series that no longer grow.
const SIZES: &[(&str, &[&str], &[u32])] = &[
    ("c2", &["standard"], &[4, 8, 16, 30, 60]),
    ("c2d", &["standard", "highmem", "highcpu"], &[2, 4, 8, 16, 32, 56, 112]),
    ("e2", &["standard", "highcpu"], &[2, 4, 8, 16, 32]),
    ("e2", &["highmem"], &[2, 4, 8, 16]),
    ("e2", &["micro", "small", "medium"], &[2]),
    ("n1", &["standard"], &[1, 2, 4, 8, 16, 32, 64, 96]),
    ("n1", &["highmem", "highcpu"], &[2, 4, 8, 16, 32, 64, 96]),
    ("n1", &["megamem", "ultramem"], &[40, 80, 96, 160]),
    ("n2", &["standard", "highmem", "highcpu"], &[2, 4, 8, 16, 32, 48, 64, 80, 96, 128]),
    ("n2d", &["standard", "highmem", "highcpu"], &[2, 4, 8, 16, 32, 48, 64, 80, 96, 128, 224]),
    ("t2a", &["standard"], &[1, 2, 4, 8, 16, 32, 48]),
    ("t2d", &["standard"], &[1, 2, 4, 8, 16, 32, 48, 60]),
];

/// What a series offers as custom types.
struct Custom {
    family: &'static str,
    cpus: &'static str,
    has_cpus: fn(u32) -> bool,
    /// The least and the most MiB for each vCPU.
    memory: (u64, u64),
}

const CUSTOM: &[Custom] = &[
    Custom {
        family: "e2",
        cpus: "an even number up to 32",
        has_cpus: |n| n % 2 == 0 && n <= 32,
        memory: (512, 8192),
    },
    Custom {
        family: "n1",
        cpus: "1, or an even number up to 96",
        has_cpus: |n| n == 1 || (n % 2 == 0 && n <= 96),
        memory: (921, 6656),
    },
    Custom {
        family: "n2",
        cpus: "an even number up to 32, or a multiple of 4 up to 128",
        has_cpus: |n| n % if n <= 32 { 2 } else { 4 } == 0 && n <= 128,
        memory: (512, 8192),
    },
    Custom {
        family: "n2d",
        cpus: "2, 4, 8, or a multiple of 16 up to 96",
        has_cpus: |n| matches!(n, 2 | 4 | 8) || (n % 16 == 0 && n <= 96),
        memory: (512, 8192),
    },
    Custom {
        family: "n4",
        cpus: "an even number up to 80",
        has_cpus: |n| n % 2 == 0 && n <= 80,
        memory: (2048, 8192),
    },
];

const LIST_THEM: &str = "`gcloud compute machine-types list` shows what there is.";

fn machine_form(node: Reader) {
    node.at("machineType").must_be(&Grammar {
        name: "machine type",
        form: "a Compute Engine name such as \"e2-standard-4\" or \"n2-custom-4-8192\"",
        accepts: |text| Machine::parse(text).is_some(),
    });
}

fn machine_unknown(node: Reader) {
    if let Some(Machine { name, .. }) = node.machine().filter(|machine| !machine.is_known()) {
        node.at("machineType").report(
            format!("{name:?} is not of a machine series that this release knows."),
            LIST_THEM,
        );
    }
}

fn machine_size(node: Reader) {
    let Some(Machine { name, family, class, cpus, .. }) = node.machine() else { return };
    let mut shapes = SIZES.iter().filter(|(series, ..)| *series == family).peekable();
    if class == "custom" || shapes.peek().is_none() {
        return;
    }
    let fix = match shapes.find(|(_, classes, _)| classes.contains(&class)) {
        Some((.., sizes)) if cpus.is_some_and(|cpus| sizes.contains(&cpus)) => return,
        Some((.., sizes)) => format!("{family}-{class} comes with {sizes:?} vCPUs."),
        None => LIST_THEM.into(),
    };
    node.at("machineType").report(format!("There is no machine type {name}."), fix);
}

fn machine_custom(node: Reader) {
    let Some(machine) = node.machine().filter(|machine| machine.class == "custom") else { return };
    let report = |fix: String| {
        node.at("machineType")
            .report(format!("{} is not a possible custom machine type.", machine.name), fix)
    };
    let Some(memory) = machine.memory_mib.map(u64::from) else {
        return report("Write SERIES-custom-VCPUS-MEMORY, with the memory in MiB.".into());
    };
    if memory % 256 != 0 {
        return report("Give the memory in MiB, as a multiple of 256.".into());
    }
    let series = CUSTOM.iter().find(|series| series.family == machine.family);
    // A shared-core type, such as `e2-custom-medium-4096`, names no number of vCPUs.
    let Some((series, cpus)) = series.zip(machine.cpus) else { return };
    let least = (series.memory.0 * u64::from(cpus)).next_multiple_of(256);
    let most = series.memory.1 * u64::from(cpus);
    if cpus == 0 || !(series.has_cpus)(cpus) {
        report(format!("For the vCPUs, give {}.", series.cpus));
    } else if memory < least || (memory > most && !machine.name.ends_with("-ext")) {
        report(format!("For {cpus} vCPUs, give from {least} to {most} MiB."));
    }
}

fn machine_too_small(node: Reader) {
    let machine = node.at("machineType");
    if machine.str() == "f1-micro" {
        machine.report("f1-micro has too little memory for a GKE node.", "Use e2-small or larger.");
    }
}

fn machine_feature(node: Reader) {
    let Some(machine) = node.machine_or_default() else { return };
    let family = machine.family;
    let asks: fn(Reader) -> bool =
        |setting| setting.is_set() && !setting.str().eq_ignore_ascii_case("automatic");

    let features = [
        (node.at("minCpuPlatform"), family == "e2", "N1, N2 or N2D"),
        (
            node.at("advancedMachineFeatures.enableNestedVirtualization"),
            family == "e2" || machine.is_arm(),
            "N2 or C3",
        ),
        (node.at("confidentialNodes.enabled"), is_never_confidential(family), "N2D, C2D or C3D"),
        (
            node.pool().at("placementPolicy.type"),
            matches!(family, "e2" | "n1" | "t2a" | "t2d"),
            "N2, C2 or C3",
        ),
        (
            node.at("sandboxConfig"),
            matches!(machine.class, "micro" | "small" | "medium"),
            "e2-standard-2",
        ),
    ];
    for (setting, is_lacking, such_as) in node.separately(features) {
        if is_lacking && asks(setting) {
            node.at("machineType").report(
                format!("{} does not support {setting}.", machine.name),
                format!("Use a machine such as {such_as}, or remove the setting."),
            );
        }
    }
}

fn is_never_confidential(family: &str) -> bool {
    matches!(family, "c2" | "e2" | "g1" | "n1" | "n2" | "t2a" | "t2d")
}

/// Only a warning: Google's own module has an example that asks this of `e2-medium`.
fn confidential_cluster(node: Reader) {
    let setting = node.cluster().at("confidentialNodes.enabled");
    if let Some(machine) =
        node.machine().filter(|machine| is_never_confidential(machine.family) && setting.on())
    {
        node.at("machineType").report(
            format!("{} does not support {setting}.", machine.name),
            "Use a machine such as N2D, C2D or C3D, or remove the setting.",
        );
    }
}

fn cpu_platform(node: Reader) {
    let (own, other) = match node.machine().map(|machine| machine.family) {
        Some("c2" | "c3" | "c4" | "n1" | "n2" | "n4") => ("Intel", "amd"),
        Some("c2d" | "c3d" | "c4d" | "n2d" | "t2d") => ("AMD", "intel"),
        _ => return,
    };
    let platform = node.at("minCpuPlatform");
    if platform.str().to_ascii_lowercase().starts_with(other) {
        platform.report(
            format!("The machine type has {own} processors."),
            format!("Name an {own} platform, or use another series."),
        );
    }
}

fn threads_per_core(node: Reader) {
    node.at("advancedMachineFeatures.threadsPerCore").must_be_within(1..=2);
}

fn spot_and_preemptible(node: Reader) {
    node.at("spot").excludes(node.at("preemptible"));
}

fn reservation(node: Reader) {
    let affinity = node.at("reservationAffinity");
    let kind = affinity.at("consumeReservationType");
    if kind.str() == "SPECIFIC_RESERVATION" {
        affinity.each_at(&["key", "values"]).for_each(|part| kind.needs(part));
        node.at("spot").or(node.at("preemptible")).excludes(kind);
    } else if affinity.at("values").is_set() {
        affinity.at("values").rule_out(format!("{kind} is not SPECIFIC_RESERVATION"));
    }
}

fn needs_gvnic(node: Reader) {
    // Only older series need to ask for gVNIC. Later ones always have it.
    if node.machine_or_default().is_some_and(|machine| machine.is_older()) {
        let tier =
            node.pool().at("networkConfig.networkPerformanceConfig.totalEgressBandwidthTier");
        // A cluster's own tier only sets the default for pools that can use it.
        let own_tier = if node.pool().is_cluster() { None } else { Some(tier) };
        for setting in node.separately(own_tier.into_iter().chain([node.at("fastSocket.enabled")]))
        {
            setting.needs(node.at("gvnic.enabled"));
        }
    }
}

fn image_unknown(node: Reader) {
    let image = node.image();
    let system = image.trim_end_matches("_CONTAINERD");
    if !matches!(system, "" | "COS" | "UBUNTU" | "WINDOWS_LTSC" | "WINDOWS_SAC" | "CUSTOM") {
        node.at("imageType").report(
            format!("{image:?} is not an image type that this release knows."),
            "The usual ones are COS_CONTAINERD, UBUNTU_CONTAINERD and WINDOWS_LTSC_CONTAINERD.",
        );
    }
}

fn image_feature(node: Reader) {
    let image = node.image();
    let lacking: &[&str] = match image.split('_').next() {
        Some("UBUNTU") => &["sandboxConfig"],
        Some("WINDOWS") => &["sandboxConfig", "gcfsConfig.enabled", "linuxNodeConfig.sysctls"],
        _ => return,
    };
    for setting in node.each_at(lacking).filter(|setting| setting.is_set()) {
        setting.report(
            format!("The image {image:?} does not support {setting}."),
            "Use COS_CONTAINERD, or remove the setting.",
        );
    }
    if image.starts_with("WINDOWS") && node.machine().is_some_and(|machine| machine.is_arm()) {
        node.at("imageType")
            .report("Windows nodes do not run on Arm machines.", "Use an x86 machine type.");
    }
}
