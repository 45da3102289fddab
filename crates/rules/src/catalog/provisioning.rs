//! How a pool gets its machines: Spot, reservations, flex-start, queues and placement.

use super::{
    node_facts::{is_new, must_support, zones},
    node_sources::{MACHINE_TABLE, SPOT_CONFLICTS, TOOLKIT_POOL},
};
use crate::{
    Source,
    machines::Trait,
    reader::Reader,
    rule::declare_rules,
    sources::{api, docs, gcloud, report},
};

const SCHEDULER_PAGE: Source = docs!("concepts/dws", "2026-10-22");
const PLACEMENT_PAGE: Source = docs!("how-to/compact-placement", "2026-10-22");
const RESERVATION_FLAGS: Source = gcloud!("--reservation-affinity");
const FLEX_START_ERRORS: Source = report!(
    "yangwhale/gpu-tpu-pedia/blob/3fa9ce174583eba63032ed504a05793fe8bd520b/tpu/Hunyuan3-295B-Pretraining/QUICKSTART-v7.en.md#L244-L247",
    "2026-08-22"
);

declare_rules! {
    /// Nodes are Spot or preemptible, not both.
    spot_and_preemptible: Node, Refused, [
        report!("guorozco/GCP-GKE-Actions/blob/7365dfa7abc540fa3bae5a30f84b027538b224ee/FIXES.md", "2027-01-02"),
    ];
    /// A specific reservation is named by a key and values.
    reservation: Node, Refused, [api("ReservationAffinity.key"), RESERVATION_FLAGS];
    /// A reservation's key and values are given only with `SPECIFIC_RESERVATION`.
    reservation_unused in reservation: Node, Refused, [RESERVATION_FLAGS];
    /// Spot nodes do not take a specific reservation.
    reservation_spot in reservation: Node, Refused, [SPOT_CONFLICTS];
    /// A pool with queued provisioning sets `NO_RESERVATION`, and a flex-start pool asks for no
    /// reservation.
    queued_reservation: Pool, Refused,
        [report!(provider "issues/18341", "2024-06-06"), SCHEDULER_PAGE, TOOLKIT_POOL];
    /// A flex-start pool sets `NO_RESERVATION`. One of Google's own example commands leaves it out.
    flex_start_reservation in queued_reservation: Pool, Doubtful,
        [SCHEDULER_PAGE, docs!("how-to/dws-flex-start-training", "2026-10-13")];
    /// Pools with queued provisioning or flex-start are not Spot.
    queued_spot: Pool, Refused, [SPOT_CONFLICTS, SCHEDULER_PAGE];
    /// Pools with queued provisioning or flex-start have the location policy `ANY`.
    queued_location_policy: Pool, Mistake, [SCHEDULER_PAGE];
    /// Pools with queued provisioning get their nodes from the autoscaler.
    queued_autoscaling: Pool, Doubtful, [api("QueuedProvisioning.enabled")];
    /// A flex-start pool is autoscaled.
    flex_start_autoscaling in queued_autoscaling: Pool, Refused, [FLEX_START_ERRORS, TOOLKIT_POOL];
    /// A flex-start pool starts with no nodes.
    flex_start_empty: Pool, Refused, [FLEX_START_ERRORS];
    /// Compact placement is used only with the machine series that offer it.
    compact_machine in machine_feature: Pool, Refused, [PLACEMENT_PAGE, MACHINE_TABLE];
    /// A pool with compact placement lies in one zone.
    compact_zones: Pool, Mistake, [PLACEMENT_PAGE, TOOLKIT_POOL];
    /// A pool with a placement policy of your own is not upgraded blue-green.
    placement_blue_green: Pool, Mistake, [PLACEMENT_PAGE];
}

const QUEUED: &str = "queuedProvisioning.enabled";
const FLEX_START: &str = "config.flexStart";
const RESERVATION_KIND: &str = "reservationAffinity.consumeReservationType";

fn spot_and_preemptible(node: Reader) {
    let (spot, preemptible) = (node.at("spot"), node.at("preemptible"));
    if spot.on() && preemptible.on() {
        spot.refuse(
            format!("{spot} and {preemptible} cannot both be set."),
            "Remove one of them.",
            "Node pool config enables both preemptible and spot, only one of them can be enabled at a time",
        );
    }
}

fn is_specific(node: Reader) -> bool {
    node.at(RESERVATION_KIND).str() == "SPECIFIC_RESERVATION"
}

fn reservation(node: Reader) {
    if is_specific(node) {
        for part in node.at("reservationAffinity").each_at(&["key", "values"]) {
            node.at(RESERVATION_KIND).needs(part);
        }
    }
}

fn reservation_unused(node: Reader) {
    let names = node.at("reservationAffinity.values");
    if names.is_set() && !is_specific(node) {
        names.rule_out(format!("{} is not SPECIFIC_RESERVATION", node.at(RESERVATION_KIND)));
    }
}

fn reservation_spot(node: Reader) {
    if is_specific(node) {
        node.at("spot").or(node.at("preemptible")).excludes(node.at(RESERVATION_KIND));
    }
}

/// The setting by which the pool waits for its machines, if it does.
fn waiting<'r, 'a>(pool: Reader<'r, 'a>) -> Option<Reader<'r, 'a>> {
    [QUEUED, FLEX_START].into_iter().map(|path| pool.at(path)).find(|switch| switch.on())
}

fn queued_reservation(pool: Reader) {
    let Some(switch) = waiting(pool) else { return };
    let kind = pool.at("config").at(RESERVATION_KIND);
    let is_queued = pool.at(QUEUED).on();
    if kind.str() != "NO_RESERVATION" && (is_queued || !is_left_open(kind)) {
        kind.refuse(
            format!("With {switch}, a pool has to say that it takes no reservation."),
            format!("Set {kind} to NO_RESERVATION."),
            if is_queued {
                "Queued_provisioning requires reservation affinity to be set to none."
            } else {
                "Flex start node pools don't support reservations."
            },
        );
    }
}

fn flex_start_reservation(pool: Reader) {
    let (switch, kind) = (pool.at(FLEX_START), pool.at("config").at(RESERVATION_KIND));
    if switch.on() && !pool.at(QUEUED).on() && is_left_open(kind) {
        kind.report(
            format!("With {switch}, GKE may refuse a pool that does not rule out reservations."),
            format!("Set {kind} to NO_RESERVATION."),
        );
    }
}

/// Whether a pool leaves the kind of reservation to GKE.
fn is_left_open(kind: Reader) -> bool {
    matches!(kind.str(), "" | "UNSPECIFIED")
}

fn queued_spot(pool: Reader) {
    if let Some(switch) = waiting(pool) {
        switch.excludes(pool.at("config.spot"));
    }
}

fn queued_location_policy(pool: Reader) {
    let policy = pool.at("autoscaling.locationPolicy");
    // GKE fills in a policy by itself, so only one that the user gives is judged.
    if let Some(switch) = waiting(pool)
        && policy.is_newly_set()
        && policy.str() == "BALANCED"
    {
        policy.report(
            format!("With {switch}, nodes cannot be balanced over zones."),
            format!("Set {policy} to ANY."),
        );
    }
}

fn queued_autoscaling(pool: Reader) {
    pool.at(QUEUED).needs(pool.at("autoscaling"));
}

fn flex_start_autoscaling(pool: Reader) {
    let switch = pool.at(FLEX_START);
    if switch.on() && !pool.at("autoscaling.enabled").on() {
        switch.refuse(
            format!("With {switch}, nodes come from the autoscaler, which is off."),
            format!("Add {}.", pool.at("autoscaling")),
            "Flex start node pools require autoscaling enabled.",
        );
    }
}

fn flex_start_empty(pool: Reader) {
    let (switch, count) = (pool.at(FLEX_START), pool.at("initialNodeCount"));
    if is_new(pool) && switch.on() && count.int() > 0 {
        count.refuse(
            format!("With {switch}, a pool gets its nodes only when pods ask for them."),
            "Start it with 0 nodes.",
            "Flex start node pools require initial node count to be set to 0.",
        );
    }
}

fn compact_machine(pool: Reader) {
    let (node, compact) = (pool.at("config"), pool.at("placementPolicy.type"));
    must_support(node, compact, |machine| machine.lacks(Trait::Compact), "N2, C2 or C3");
}

fn compact_zones(pool: Reader) {
    let compact = pool.at("placementPolicy.type");
    if compact.str() == "COMPACT" && zones(pool) > 1 {
        compact.report(
            format!("Compact placement is for one zone, and the pool spans {}.", zones(pool)),
            format!("Name one zone in {}.", pool.at("locations")),
        );
    }
}

fn placement_blue_green(pool: Reader) {
    let (policy, strategy) =
        (pool.at("placementPolicy.policyName"), pool.at("upgradeSettings.strategy"));
    if policy.is_set() && strategy.str() == "BLUE_GREEN" {
        strategy.report(
            format!("A pool with {policy} cannot be upgraded blue-green."),
            format!("Set {strategy} to SURGE."),
        );
    }
}
