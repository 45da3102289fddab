//! How a pool's nodes are replaced.

use super::node_sources::{OFFICIAL_POOL, TOOLKIT_POOL};
use crate::{
    grammar::seconds,
    reader::Reader,
    rule::declare_rules,
    sources::{OFFICIAL_CHECKS, OFFICIAL_MANUAL_7_33, api, gcloud, report},
};

declare_rules! {
    /// A surge upgrade has `max_surge` or `max_unavailable` above 0.
    surge_zero: Pool, Mistake, [TOOLKIT_POOL, report!(provider "issues/17164", "2024-02-02")];
    /// A surge upgrade works on at most 100 nodes at once; older limits were 20.
    surge_width: Upgrade, Doubtful, [];
    /// Surge settings go with the surge strategy, and blue-green settings with blue-green.
    upgrade_strategy: Upgrade, Mistake, [OFFICIAL_POOL, OFFICIAL_CHECKS];
    /// A blue-green upgrade has one rollout policy.
    rollout_kinds: Upgrade, Refused, [gcloud!("--autoscaled-rollout-policy")];
    /// A blue-green batch is given as a number of nodes or as a fraction of them, not both.
    batch_kinds in rollout_kinds: Upgrade, Refused, [OFFICIAL_MANUAL_7_33];
    /// A blue-green batch's fraction is above 0 and at most 1.
    batch_fraction: Upgrade, Refused, [api("StandardRolloutPolicy.batchPercentage")];
    /// In a blue-green upgrade, the soak time and the wait for a drain are each at most 7 days.
    soak_duration: Upgrade, Refused, [
        source(Client, "https://github.com/terraform-google-modules/terraform-google-kubernetes-engine/blob/bb176b213/README.md", "2026-06-25"),
        api("AutoscaledRolloutPolicy.waitForDrainDuration"),
    ];
    /// An autoscaled rollout needs autoscaling.
    rollout_autoscaling: Pool, Doubtful, [api("BlueGreenSettings.autoscaledRolloutPolicy")];
}

fn surge_zero(pool: Reader) {
    let settings = pool.at("upgradeSettings");
    let (surge, unavailable) = (settings.at("maxSurge"), settings.at("maxUnavailable"));
    // Only an explicit zero is reported. In a request, an absent `maxSurge` lets GKE choose, and in
    // a reply GKE leaves zeros out.
    let is_given = !surge.peek().is_null();
    if is_given
        && surge.int() == 0
        && unavailable.int() == 0
        && !matches!(settings.at("strategy").str(), "BLUE_GREEN" | "SHORT_LIVED")
    {
        surge.report(
            format!("With {surge} and {unavailable} both 0, no node could be upgraded."),
            "Set one of them to 1 or more.",
        );
    }
}

fn surge_width(settings: Reader) {
    let surge = settings.at("maxSurge");
    let width = surge.int().saturating_add(settings.at("maxUnavailable").int());
    if width > 100 {
        surge.report(
            format!("The settings ask for {width} nodes at once, and GKE upgrades at most 100."),
            "Lower the numbers.",
        );
    }
}

fn upgrade_strategy(settings: Reader) {
    let (strategy, blue_green) = (settings.at("strategy"), settings.at("blueGreenSettings"));
    if strategy.str() == "BLUE_GREEN" {
        for number in
            settings.each_at(&["maxSurge", "maxUnavailable"]).filter(|number| number.is_set())
        {
            number.report(
                format!("{number} is not used in a blue-green upgrade."),
                format!("Remove it, or set {strategy} to SURGE."),
            );
        }
    } else if blue_green.is_newly_set() {
        blue_green.report(
            format!("{blue_green} is not used in a surge upgrade."),
            format!("Remove it, or set {strategy} to BLUE_GREEN."),
        );
    }
}

/// An alternative that is left over from what GKE holds does not count, so only two new ones clash.
fn must_choose<'r, 'a>(one: Reader<'r, 'a>, other: Reader<'r, 'a>) {
    if one.is_newly_set() && other.is_newly_set() {
        one.excludes(other);
    }
}

fn rollout_kinds(settings: Reader) {
    let blue_green = settings.at("blueGreenSettings");
    must_choose(blue_green.at("autoscaledRolloutPolicy"), blue_green.at("standardRolloutPolicy"));
}

fn batch_kinds(settings: Reader) {
    let policy = settings.at("blueGreenSettings.standardRolloutPolicy");
    must_choose(policy.at("batchNodeCount"), policy.at("batchPercentage"));
}

fn batch_fraction(settings: Reader) {
    let batch = settings.at("blueGreenSettings.standardRolloutPolicy.batchPercentage");
    if let Some(share) = batch.whole().as_f64().filter(|share| !(0.0..=1.0).contains(share)) {
        batch.report(
            format!("{batch} is {share}, but it is a fraction of the pool."),
            "Give a number above 0 and at most 1, such as 0.25.",
        );
    }
}

fn soak_duration(settings: Reader) {
    let blue_green = settings.at("blueGreenSettings");
    for duration in blue_green
        .each_at(&["nodePoolSoakDuration", "autoscaledRolloutPolicy.waitForDrainDuration"])
    {
        duration.must_measure(seconds, "0s", "604800s");
    }
}

fn rollout_autoscaling(pool: Reader) {
    let policy = pool.at("upgradeSettings.blueGreenSettings.autoscaledRolloutPolicy");
    if policy.is_present() && !pool.at("autoscaling.enabled").on() {
        policy.rule_out("the pool is not autoscaled");
    }
}
