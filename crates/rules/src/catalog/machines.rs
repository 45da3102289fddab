//! Machine types, node images, and what each can be paired with.

use super::{
    node_facts::must_support,
    node_sources::{ARM_PAGE, CONFIDENTIAL_PAGE, GENERAL_MACHINES, MACHINE_TABLE},
};
use crate::{
    grammar::Grammar,
    machines::{Machine, Maker, Trait},
    reader::Reader,
    rule::declare_rules,
    sources::{OFFICIAL_MANUAL_7_33, docs, report},
};

declare_rules! {
    /// A machine type is lowercase words and numbers between hyphens.
    machine_form: Node, Refused, [source(Discovery, "Compute Engine's MachineType.name", "2026-11-30")];
    /// A machine series is one that this version of gkeform knows. Google may have added others.
    machine_unknown: Node, Doubtful, [MACHINE_TABLE];
    /// A predefined type of an older series is one that this version of gkeform knows. Google may
    /// have added others.
    machine_size: Node, Doubtful, [MACHINE_TABLE];
    /// A predefined E2, N1 or N2 type has a number of vCPUs that its series offers.
    machine_cpus in machine_size: Node, Refused, [GENERAL_MACHINES];
    /// A custom type has a vCPU count and a memory size that its series offers.
    machine_custom: Node, Refused, [GENERAL_MACHINES];
    /// Nodes are not `f1-micro`, which has too little memory.
    machine_too_small: Node, Refused, [report!("nkoson/gke-tutorial/issues/7", "2021-06-23")];
    /// A node with more than two network interfaces has a vCPU for each.
    machine_interfaces: Pool, Refused,
        [source(Docs, "https://docs.cloud.google.com/vpc/docs/multiple-interfaces-concepts", "2026-10-20")];
    /// Nested virtualization is not used on E2, Arm, memory-optimized or older AMD machines.
    nested_machine in machine_feature: Node, Refused, [
        source(Docs, "https://docs.cloud.google.com/compute/docs/instances/nested-virtualization/overview", "2026-10-13"),
    ];
    /// Confidential nodes do not use an Arm machine, or an older series that does not support them.
    confidential_machine in machine_feature: Node, Refused, [CONFIDENTIAL_PAGE, ARM_PAGE, MACHINE_TABLE];
    /// The pools of a confidential cluster have machine types that can be confidential.
    confidential_cluster: Node, Doubtful, [CONFIDENTIAL_PAGE];
    /// Confidential nodes use SEV, the default, or SEV-SNP on AMD machines, and TDX on Intel ones.
    confidential_type: Node, Refused, [
        report!(module "issues/2418", "2025-08-21"),
        MACHINE_TABLE,
    ];
    /// An E2 machine has no minimum CPU platform.
    cpu_platform_e2 in machine_feature: Node, Refused, [docs!("how-to/min-cpu-platform", "2026-10-13")];
    /// A minimum CPU platform names the same processor maker that the machine series has.
    cpu_platform: Node, Refused, [MACHINE_TABLE];
    /// A core runs 1 or 2 threads.
    threads_per_core: Node, Refused, [docs!("how-to/configure-smt", "2026-10-22")];
    /// Fast Socket needs gVNIC.
    needs_gvnic: Node, Mistake, [OFFICIAL_MANUAL_7_33];
    /// An image type is one that this version of gkeform knows. GKE may have added others.
    image_unknown: Node, Doubtful, [report!("GoogleCloudPlatform/cluster-toolkit/pull/1140", "2023-04-10")];
}

/// The vCPU counts of the predefined types of older series.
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
            format!("{name:?} is not of a machine series that this version of gkeform knows."),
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
    node.at("machineType")
        .report(format!("{name} is not a machine type that this version of gkeform knows."), fix);
}

fn machine_cpus(node: Reader) {
    let Some(machine) = node.machine().filter(|machine| machine.class != "custom") else { return };
    // In the other series, some predefined types are larger than any custom one.
    let is_bounded = matches!(machine.family, "e2" | "n2")
        || (machine.family == "n1" && matches!(machine.class, "standard" | "highmem" | "highcpu"));
    if let Some(series) = CUSTOM.iter().find(|series| series.family == machine.family && is_bounded)
        && let Some(cpus) = machine.cpus.filter(|cpus| !(series.has_cpus)(*cpus))
    {
        node.at("machineType").report(
            format!(
                "No {} machine has {cpus} as its number of vCPUs.",
                machine.family.to_uppercase()
            ),
            LIST_THEM,
        );
    }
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
        machine.refuse(
            "f1-micro has too little memory for a GKE node.",
            "Use e2-small or larger.",
            "Node pools of f1-micro machines are not supported due to insufficient memory.",
        );
    }
}

fn machine_interfaces(pool: Reader) {
    let extra = pool.at("networkConfig.additionalNodeNetworkConfigs");
    let interfaces = extra.count() + 1;
    if interfaces > 2
        && let Some(cpus) = pool.at("config").machine_or_default().and_then(|machine| machine.cpus)
        && interfaces > cpus as usize
    {
        extra.refuse(
            format!("A node would have {interfaces} network interfaces, and only {cpus} vCPUs."),
            "Use a larger machine, or fewer networks.",
            format!("Number of vCPUs ({cpus}) must be greater than or equal to the number of node interfaces ({interfaces})."),
        );
    }
}

fn nested_machine(node: Reader) {
    // Google's pages disagree on which newer AMD series can nest, so those pass.
    let lacks = |machine: &Machine| match machine.maker() {
        Maker::Arm => true,
        Maker::Amd => machine.is_older(),
        _ => matches!(machine.family, "e2" | "m1" | "m2" | "m3"),
    };
    let nested = node.at("advancedMachineFeatures.enableNestedVirtualization");
    must_support(node, nested, lacks, "N2 or C3");
}

/// A newer series may yet learn to be confidential.
fn is_never_confidential(machine: &Machine) -> bool {
    machine.lacks(Trait::Confidential) && (machine.is_older() || machine.is_arm())
}

const CONFIDENTIAL_SERIES: &str = "N2D, C2D or C3D";

fn confidential_machine(node: Reader) {
    let enabled = node.at("confidentialNodes.enabled");
    must_support(node, enabled, is_never_confidential, CONFIDENTIAL_SERIES);
}

/// Only a warning: Google's own module has an example that asks this of `e2-medium`.
fn confidential_cluster(node: Reader) {
    if node.at("machineType").is_set() {
        let enabled = node.cluster().at("confidentialNodes.enabled");
        must_support(node, enabled, is_never_confidential, CONFIDENTIAL_SERIES);
    }
}

fn confidential_type(node: Reader) {
    let own_or_clusters = |path| node.at(path).or(node.cluster().at(path));
    let Some(machine) = node.machine() else { return };
    if machine.lacks(Trait::Confidential) || !own_or_clusters("confidentialNodes.enabled").on() {
        return;
    }
    let setting = own_or_clusters("confidentialNodes.confidentialInstanceType");
    let kind = if setting.is_set() { setting.str() } else { "SEV" };
    let instead = match (machine.maker(), kind) {
        (Maker::Intel, "SEV" | "SEV_SNP") => "TDX",
        (Maker::Amd, "TDX") => "SEV",
        _ => return,
    };
    node.at("machineType").refuse(
        format!("{} cannot be confidential by {kind}.", machine.name),
        format!("Set {setting} to {instead}."),
        format!("Confidential nodes feature is not supported for instance type {kind} on machine type {}.", machine.name),
    );
}

fn cpu_platform_e2(node: Reader) {
    let platform = node.at("minCpuPlatform");
    if !platform.str().eq_ignore_ascii_case("automatic") {
        must_support(node, platform, |machine| machine.family == "e2", "N1, N2 or N2D");
    }
}

fn cpu_platform(node: Reader) {
    let (own, other) = match node.machine().map(|machine| machine.maker()) {
        Some(Maker::Intel) => ("Intel", "amd"),
        Some(Maker::Amd) => ("AMD", "intel"),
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

fn needs_gvnic(node: Reader) {
    // Later series always have gVNIC, and GKE switches it on for Tier 1 bandwidth.
    let tier = node.pool().at("networkConfig.networkPerformanceConfig.totalEgressBandwidthTier");
    let socket = node.at("fastSocket.enabled");
    if socket.on()
        && node.machine_or_default().is_some_and(|machine| machine.is_older())
        && !tier.is_set()
    {
        socket.needs(node.at("gvnic.enabled"));
    }
}

fn image_unknown(node: Reader) {
    let image = node.image();
    let system = image.trim_end_matches("_CONTAINERD");
    if !matches!(system, "" | "COS" | "UBUNTU" | "WINDOWS_LTSC" | "WINDOWS_SAC" | "CUSTOM") {
        node.at("imageType").report(
            format!("{image:?} is not an image type that this version of gkeform knows."),
            "The usual ones are COS_CONTAINERD, UBUNTU_CONTAINERD and WINDOWS_LTSC_CONTAINERD.",
        );
    }
}
