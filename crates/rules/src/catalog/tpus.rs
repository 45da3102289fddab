//! TPU slices.

use super::node_facts::is_new;
use crate::{
    Source,
    machines::Machine,
    reader::Reader,
    rule::declare_rules,
    sources::{api, docs, gcloud, report},
};

const TPU_PAGE: Source = docs!("how-to/tpus", "2026-10-13");

declare_rules! {
    /// A TPU topology is two or three numbers between `x`s, as many as the TPU version has dimensions.
    tpu_topology_form: Pool, Refused,
        [gcloud!("--tpu-topology"), docs!("concepts/plan-tpus", "2026-10-13")];
    /// Only a pool of TPU machines has a TPU topology.
    tpu_topology_machine: Pool, Mistake, [api("PlacementPolicy.tpuTopology")];
    /// A slice that fits on one host has no topology.
    tpu_single_host: Pool, Refused, [report!("AI-Hypercomputer/xpk/pull/825", "2025-11-12")];
    /// A TPU7x slice is placed by a named workload policy.
    tpu_workload_policy: Pool, FailsLate, [report!("vllm-project/ci-infra/pull/547", "2026-09-11"), TPU_PAGE];
    /// A slice of several hosts starts with all of them, or with none.
    tpu_slice_size: Pool, Refused, [TPU_PAGE];
    /// An autoscaled slice of several hosts has the number of those hosts as its maximum per zone.
    tpu_slice_maximum: Pool, Refused, [report!("vllm-project/ci-infra/pull/545", "2026-09-11")];
    /// A flex-start pool of single TPU hosts does not use queued provisioning.
    tpu_queued: Pool, Refused, [report!("AI-Hypercomputer/xpk/pull/900", "2025-12-03")];
}

const TOPOLOGY: &str = "placementPolicy.tpuTopology";
const POLICY: &str = "placementPolicy.policyName";

fn tpu_machine<'a>(pool: Reader<'_, 'a>) -> Option<Machine<'a>> {
    pool.at("config").machine().filter(Machine::is_tpu)
}

/// The lengths of a topology such as `2x2x4`.
fn dimensions(topology: &str) -> Option<Vec<i64>> {
    let length = |text: &str| text.parse().ok().filter(|length| (1..1000).contains(length));
    let lengths: Vec<i64> = topology.split('x').map(length).collect::<Option<_>>()?;
    matches!(lengths.len(), 2 | 3).then_some(lengths)
}

/// How many machines the pool's topology takes.
fn hosts(pool: Reader) -> Option<i64> {
    let chips: i64 = dimensions(pool.at(TOPOLOGY).text()?)?.iter().product();
    let chips_per_host = tpu_machine(pool)?.tpu_chips().filter(|chips| *chips > 0)?;
    Some((chips / i64::from(chips_per_host)).max(1))
}

fn is_compact(pool: Reader) -> bool {
    pool.at("placementPolicy.type").str() == "COMPACT"
}

fn tpu_topology_form(pool: Reader) {
    let topology = pool.at(TOPOLOGY);
    let Some(text) = topology.text() else { return };
    let Some(lengths) = dimensions(text) else {
        return topology.report(
            format!("{text:?} is not a TPU topology."),
            "Write two or three numbers, such as \"4x4\" or \"2x2x4\".",
        );
    };
    let (wanted, such_as) = match tpu_machine(pool).map(|machine| machine.family) {
        Some("ct3" | "ct3p" | "ct5lp" | "ct6e") => (2, "4x4"),
        Some("ct4p" | "ct5p" | "tpu7x") => (3, "2x2x4"),
        _ => return,
    };
    if lengths.len() != wanted {
        topology.report(
            format!("A slice of this TPU version has {wanted} dimensions, and {text:?} does not."),
            format!("Give a topology such as {such_as:?}."),
        );
    }
}

fn tpu_topology_machine(pool: Reader) {
    let topology = pool.at(TOPOLOGY);
    // A4X machines form slices of GPUs, which have a topology too.
    if topology.is_set()
        && let Some(machine) = pool.at("config").machine_or_default()
        && machine.series().is_some()
        && !machine.is_tpu()
        && machine.family != "a4x"
    {
        topology.rule_out(format!("{} has no TPUs", machine.name));
    }
}

fn tpu_single_host(pool: Reader) {
    // No report shows this refusal beside compact placement.
    if hosts(pool) == Some(1) && !is_compact(pool) {
        let topology = pool.at(TOPOLOGY);
        topology.refuse(
            format!("A slice of {:?} fits on one host, so it has no topology.", topology.str()),
            format!("Remove {topology}."),
            "TPU topology can't be specified with single-host TPU slice pool; please remove the tpu_topology from the node pool creation request if the node pool is intented to run with single-host TPU slice nodes.",
        );
    }
}

fn tpu_workload_policy(pool: Reader) {
    let Some(machine) = tpu_machine(pool).filter(|machine| machine.family == "tpu7x") else {
        return;
    };
    let policy = pool.at(POLICY);
    if !policy.is_set() && (is_compact(pool) || hosts(pool) > Some(1)) {
        pool.at("placementPolicy").refuse(
            format!("GKE cannot create a placement policy for {} by itself.", machine.name),
            format!("Create a HIGH_THROUGHPUT workload policy with the topology, and name it in {policy}."),
            format!("Creation of a managed instance group with {} machine type with placement policy is not supported. Use workload policy instead.", machine.name),
        );
    }
}

fn tpu_slice_size(pool: Reader) {
    let Some(hosts) = hosts(pool).filter(|hosts| *hosts > 1 && is_new(pool)) else { return };
    let count = pool.at("initialNodeCount");
    if count.int() != 0 && count.int() != hosts {
        count.report(
            format!("The slice has {hosts} hosts, and the pool would start with {}.", count.int()),
            format!("Give {hosts} nodes, or 0."),
        );
    }
}

fn tpu_slice_maximum(pool: Reader) {
    let Some(hosts) = hosts(pool).filter(|hosts| *hosts > 1) else { return };
    let most = pool.at("autoscaling.maxNodeCount");
    if pool.at("autoscaling.enabled").on() && most.int() != hosts {
        most.refuse(
            format!("The slice scales as a whole: it has either no hosts or all {hosts}."),
            format!("Set {most} to {hosts}, and give no total limits."),
            format!(
                "Maximum node count {} is not a valid size of TPU pod slice with topology {}",
                most.int(),
                pool.at(TOPOLOGY).str()
            ),
        );
    }
}

/// Google's Cluster Toolkit queues for slices of several hosts, so those pass.
fn tpu_queued(pool: Reader) {
    let queued = pool.at("queuedProvisioning.enabled");
    if queued.on()
        && pool.at("config.flexStart").on()
        && tpu_machine(pool).is_some()
        && !pool.at("placementPolicy").is_set()
    {
        queued.refuse(
            "A flex-start pool of single TPU hosts cannot queue for them.",
            format!("Remove {queued}."),
            "Flex start node pools don't support TPUs with queued provisioning.",
        );
    }
}
