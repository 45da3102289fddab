//! The kubelet's settings.

use super::{
    node_facts::must_support,
    node_sources::{MACHINE_TABLE, SYSTEM_CONFIG_PAGE},
};
use crate::{
    grammar::{Grammar, mebibytes, percent, seconds},
    machines::Machine,
    reader::Reader,
    rule::declare_rules,
    sources::api,
};

declare_rules! {
    /// A pod may have from 1,024 to 4,194,304 processes.
    pod_pids_limit in kubelet_number: Kubelet, Refused, [api("NodeKubeletConfig.podPidsLimit"), SYSTEM_CONFIG_PAGE];
    /// A container keeps from 2 to 10 log files.
    container_log_files in kubelet_number: Kubelet, Refused, [api("NodeKubeletConfig.containerLogMaxFiles"), SYSTEM_CONFIG_PAGE];
    /// From 1 to 10 workers rotate container logs.
    container_log_workers in kubelet_number: Kubelet, Refused, [api("NodeKubeletConfig.containerLogMaxWorkers")];
    /// From 2 to 5 images are pulled at once.
    parallel_image_pulls in kubelet_number: Kubelet, Refused, [api("NodeKubeletConfig.maxParallelImagePulls"), SYSTEM_CONFIG_PAGE];
    /// Image garbage collection's low threshold is from 10% to 85%.
    image_gc_low in kubelet_number: Kubelet, Refused, [api("NodeKubeletConfig.imageGcLowThresholdPercent"), SYSTEM_CONFIG_PAGE];
    /// Image garbage collection's high threshold is from 10% to 85%.
    image_gc_high in kubelet_number: Kubelet, Refused, [api("NodeKubeletConfig.imageGcHighThresholdPercent"), SYSTEM_CONFIG_PAGE];
    /// An evicted pod gets at most 300 seconds to stop.
    eviction_pod_grace in kubelet_number: Kubelet, Refused, [api("NodeKubeletConfig.evictionMaxPodGracePeriodSeconds"), SYSTEM_CONFIG_PAGE];
    /// Critical pods get at most 120 seconds of a shutdown.
    shutdown_critical_period in kubelet_number: Kubelet, Refused, [SYSTEM_CONFIG_PAGE];
    /// The CPU quota period is from 1ms to 1s.
    cpu_quota_period in kubelet_amount: Kubelet, Refused, [api("NodeKubeletConfig.cpuCfsQuotaPeriod")];
    /// A container's log file has from 10Mi to 500Mi.
    container_log_size in kubelet_amount: Kubelet, Refused, [api("NodeKubeletConfig.containerLogMaxSize"), SYSTEM_CONFIG_PAGE];
    /// Container logs are checked every 3 to 300 seconds.
    container_log_interval in kubelet_amount: Kubelet, Refused, [api("NodeKubeletConfig.containerLogMonitorInterval")];
    /// An unused image's minimum age is at most 2 minutes.
    image_gc_minimum_age in kubelet_amount: Kubelet, Refused, [api("NodeKubeletConfig.imageMinimumGcAge"), SYSTEM_CONFIG_PAGE];
    /// The longest wait before a container restarts is from 1 second to 5 minutes.
    restart_period in kubelet_amount: Kubelet, Refused, [api("CrashLoopBackOffConfig.maxContainerRestartPeriod"), SYSTEM_CONFIG_PAGE];
    /// A soft eviction threshold for disks or processes is a percentage between that threshold's
    /// minimum and 50%.
    eviction_threshold in kubelet_amount: Kubelet, Refused, [api("EvictionSignals"), SYSTEM_CONFIG_PAGE];
    /// A soft eviction threshold's grace period is at most 5 minutes.
    eviction_grace_length in kubelet_amount: Kubelet, Refused, [SYSTEM_CONFIG_PAGE];
    /// The minimum reclaim of an eviction is a percentage of at most 10%.
    eviction_reclaim in kubelet_amount: Kubelet, Refused, [api("EvictionMinimumReclaim"), SYSTEM_CONFIG_PAGE];
    /// CPU, memory and topology policies are ones that the kubelet has.
    kubelet_policy: Kubelet, Refused, [api("NodeKubeletConfig, MemoryManager and TopologyManager")];
    /// The topology manager is not used on E2, N1, N2, N2D or T2D machines, which GKE does not list
    /// as supporting it.
    topology_manager_machine: Node, Mistake, [SYSTEM_CONFIG_PAGE, MACHINE_TABLE];
    /// Image garbage collection has its low threshold below its high one.
    image_gc_order: Kubelet, Refused, [api("NodeKubeletConfig.imageGcLowThresholdPercent")];
    /// Image garbage collection has its maximum age above its minimum.
    image_gc_age in image_gc_order: Kubelet, Refused, [api("NodeKubeletConfig.imageMaximumGcAge")];
    /// Each soft eviction threshold has a grace period.
    eviction_grace: Kubelet, Refused, [SYSTEM_CONFIG_PAGE];
    /// The soft memory threshold is at least 100Mi, and at most half the machine's memory.
    eviction_memory: Node, Refused, [api("EvictionSignals.memoryAvailable")];
    /// Container logs take at most 1% of the boot disk.
    container_log_total: Node, Doubtful, [api("NodeKubeletConfig.containerLogMaxSize")];
    /// Unsafe sysctls are from the namespaced groups.
    unsafe_sysctls: Kubelet, Refused, [api("NodeKubeletConfig.allowedUnsafeSysctls"), SYSTEM_CONFIG_PAGE];
    /// The shutdown grace period of critical pods is no longer than the whole shutdown grace
    /// period.
    shutdown_order: Kubelet, Refused, [api("NodeKubeletConfig.shutdownGracePeriodCriticalPodsSeconds")];
    /// A graceful shutdown lasts 30 or 120 seconds.
    shutdown_period: Node, Doubtful, [api("NodeKubeletConfig.shutdownGracePeriodSeconds")];
    /// Graceful shutdown is set only for Spot or preemptible nodes.
    shutdown_spot in shutdown_period: Node, Doubtful, [api("NodeKubeletConfig.shutdownGracePeriodSeconds")];
    /// A cluster's default kubelet configuration sets only the read-only port.
    kubelet_defaults: Cluster, Refused, [api("NodePoolAutoConfig.nodeKubeletConfig and NodeConfigDefaults.nodeKubeletConfig")];
}

const SIGNALS: &[&str] = &[
    "memoryAvailable",
    "nodefsAvailable",
    "nodefsInodesFree",
    "imagefsAvailable",
    "imagefsInodesFree",
    "pidAvailable",
];

fn pod_pids_limit(kubelet: Reader) {
    // GKE's page allows the last value, and the API's description stops one short of it.
    kubelet.at("podPidsLimit").must_be_within(1024..=4_194_304);
}

fn container_log_files(kubelet: Reader) {
    kubelet.at("containerLogMaxFiles").must_be_within(2..=10);
}

fn container_log_workers(kubelet: Reader) {
    kubelet.at("containerLogMaxWorkers").must_be_within(1..=10);
}

fn parallel_image_pulls(kubelet: Reader) {
    kubelet.at("maxParallelImagePulls").must_be_within(2..=5);
}

fn image_gc_low(kubelet: Reader) {
    kubelet.at("imageGcLowThresholdPercent").must_be_within(10..=85);
}

fn image_gc_high(kubelet: Reader) {
    kubelet.at("imageGcHighThresholdPercent").must_be_within(10..=85);
}

fn eviction_pod_grace(kubelet: Reader) {
    kubelet.at("evictionMaxPodGracePeriodSeconds").must_be_within(0..=300);
}

fn shutdown_critical_period(kubelet: Reader) {
    kubelet.at("shutdownGracePeriodCriticalPodsSeconds").must_be_within(0..=120);
}

fn cpu_quota_period(kubelet: Reader) {
    kubelet.at("cpuCfsQuotaPeriod").must_measure(seconds, "1ms", "1s");
}

fn container_log_size(kubelet: Reader) {
    kubelet.at("containerLogMaxSize").must_measure(mebibytes, "10Mi", "500Mi");
}

fn container_log_interval(kubelet: Reader) {
    kubelet.at("containerLogMonitorInterval").must_measure(seconds, "3s", "300s");
}

fn image_gc_minimum_age(kubelet: Reader) {
    kubelet.at("imageMinimumGcAge").must_measure(seconds, "0s", "2m");
}

fn restart_period(kubelet: Reader) {
    kubelet.at("crashLoopBackOff.maxContainerRestartPeriod").must_measure(seconds, "1s", "5m");
}

fn eviction_threshold(kubelet: Reader) {
    const LEAST: [(&str, &str); 5] = [
        ("nodefsAvailable", "10%"),
        ("nodefsInodesFree", "5%"),
        ("imagefsAvailable", "15%"),
        ("imagefsInodesFree", "5%"),
        ("pidAvailable", "10%"),
    ];
    for (signal, least) in kubelet.separately(LEAST) {
        kubelet.at("evictionSoft").at(signal).must_measure(percent, least, "50%");
    }
}

fn eviction_grace_length(kubelet: Reader) {
    for period in kubelet.at("evictionSoftGracePeriod").each_at(SIGNALS) {
        period.must_measure(seconds, "0s", "5m");
    }
}

fn eviction_reclaim(kubelet: Reader) {
    for share in kubelet.at("evictionMinimumReclaim").each_at(SIGNALS) {
        share.must_measure(percent, "0%", "10%");
    }
}

fn kubelet_policy(kubelet: Reader) {
    const POLICIES: [(&str, &[&str]); 4] = [
        ("cpuManagerPolicy", &["none", "static"]),
        // Either case is accepted: the API's description writes these in lower case, while the
        // kubelet and the official provider use capitals.
        ("memoryManager.policy", &["None", "Static", "none", "static"]),
        ("topologyManager.policy", &["none", "best-effort", "restricted", "single-numa-node"]),
        ("topologyManager.scope", &["container", "pod"]),
    ];
    for (path, allowed) in kubelet.separately(POLICIES) {
        kubelet.at(path).must_be_one_of(allowed);
    }
}

fn topology_manager_machine(node: Reader) {
    let policy = node.at("kubeletConfig.topologyManager.policy");
    let lacks = |machine: &Machine| matches!(machine.family, "e2" | "n1" | "n2" | "n2d" | "t2d");
    if policy.str() != "none" {
        must_support(node, policy, lacks, "C3, C4 or N4");
    }
}

fn image_gc_age(kubelet: Reader) {
    let oldest = kubelet.at("imageMaximumGcAge");
    let youngest =
        seconds(kubelet.at("imageMinimumGcAge").text().unwrap_or("2m")).unwrap_or_default();
    if oldest.is_set() && seconds(oldest.str()).is_none_or(|age| age != 0.0 && age <= youngest) {
        oldest.report(
            format!("{oldest} must be a duration above the minimum age, which is {youngest}s."),
            "Give a longer one, such as \"24h\", or \"0s\" for none.",
        );
    }
}

fn image_gc_order(kubelet: Reader) {
    let (low, high) =
        (kubelet.at("imageGcLowThresholdPercent"), kubelet.at("imageGcHighThresholdPercent"));
    let or_default =
        |setting: Reader, default| if setting.is_set() { setting.int() } else { default };
    let (from, to) = (or_default(low, 80), or_default(high, 85));
    if from >= to {
        low.or(high).report(
            format!("{low} is {from}, which is not below {high} at {to}."),
            "Set both, the low one lower. They default to 80 and 85.",
        );
    }
}

fn eviction_grace(kubelet: Reader) {
    for signal in kubelet.separately(SIGNALS) {
        kubelet
            .at("evictionSoft")
            .at(signal)
            .needs(kubelet.at("evictionSoftGracePeriod").at(signal));
    }
}

fn eviction_memory(node: Reader) {
    let threshold = node.at("kubeletConfig.evictionSoft.memoryAvailable");
    if threshold.is_set() {
        let memory = node.machine().and_then(|machine| machine.memory_mib);
        let most = memory.map_or("16384Gi".into(), |memory| format!("{}Mi", memory / 2));
        threshold.must_measure(mebibytes, "100Mi", &most);
    }
}

fn container_log_total(node: Reader) {
    let size = node.at("kubeletConfig.containerLogMaxSize");
    let Some(each) = mebibytes(size.str()) else { return };
    let or_default =
        |setting: Reader, default| if setting.is_set() { setting.int() as f64 } else { default };
    let total = each * or_default(node.at("kubeletConfig.containerLogMaxFiles"), 5.0);
    let disk = or_default(node.disk_size(), 100.0);
    if total > disk * 1024.0 / 100.0 {
        size.report(
            format!("A container's logs could take {total} MiB, over 1% of a {disk} GB disk."),
            "Keep fewer or smaller log files, or use a larger disk.",
        );
    }
}

fn unsafe_sysctls(kubelet: Reader) {
    const SYSCTL: Grammar = Grammar {
        name: "unsafe sysctl",
        form: "a name or pattern under kernel.shm*, kernel.msg*, kernel.sem, fs.mqueue.* or net.*",
        accepts: |text| {
            ["kernel.shm", "kernel.msg", "kernel.sem", "fs.mqueue.", "net."]
                .iter()
                .any(|group| text.starts_with(group))
        },
    };
    kubelet.at("allowedUnsafeSysctls").each().for_each(|sysctl| sysctl.must_be(&SYSCTL));
}

fn shutdown_order(kubelet: Reader) {
    let critical = kubelet.at("shutdownGracePeriodCriticalPodsSeconds");
    if critical.is_set() {
        critical.must_not_exceed(kubelet.at("shutdownGracePeriodSeconds"));
    }
}

const SHUTDOWN_PERIOD: &str = "kubeletConfig.shutdownGracePeriodSeconds";

fn shutdown_period(node: Reader) {
    let period = node.at(SHUTDOWN_PERIOD);
    if !matches!(period.int(), 0 | 30 | 120) {
        period.report(
            format!("The API lists 0, 30 and 120 as the values of {period}."),
            "Use one of those.",
        );
    }
}

fn shutdown_spot(node: Reader) {
    node.at(SHUTDOWN_PERIOD).needs(node.at("spot").or(node.at("preemptible")));
}

fn kubelet_defaults(cluster: Reader) {
    for kubelet in cluster.each_at(&[
        "nodePoolAutoConfig.nodeKubeletConfig",
        "nodePoolDefaults.nodeConfigDefaults.nodeKubeletConfig",
    ]) {
        for (name, setting) in kubelet.each_entry() {
            if name != "insecureKubeletReadonlyPortEnabled" && setting.is_set() {
                setting.rule_out("a cluster's defaults can set only the kubelet's read-only port");
            }
        }
    }
}
