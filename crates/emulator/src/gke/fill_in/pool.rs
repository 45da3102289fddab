//! What GKE fills in on a pool.

use super::{
    autoprovisioning::fill_in_strategy,
    context::{FillContext, changed, clear_busy_status},
    defaults, node,
};
use crate::{clock, edit::JsonEdit, ids, links::compute_link, releases::version_at, reply::Result};
use gkeform_model::json::JsonPath;
use gkeform_rules::capacity;
use jiff::civil::date;
use serde_json::{Value, json};
use std::time::Duration;

/// What a new pool takes from its cluster: a path there, and one in the pool.
const INHERITED: [(&str, &str); 4] = [
    ("locations", "locations"),
    ("defaultMaxPodsConstraint", "maxPodsConstraint"),
    ("networkConfig.defaultEnablePrivateNodes", "networkConfig.enablePrivateNodes"),
    (
        "nodePoolDefaults.nodeConfigDefaults.nodeKubeletConfig.insecureKubeletReadonlyPortEnabled",
        "config.kubeletConfig.insecureKubeletReadonlyPortEnabled",
    ),
];

impl FillContext<'_> {
    /// Turns the pool of a create request into the one that GKE would hold.
    pub fn fill_in_new_pool(&self, cluster: &Value, pool: &mut Value) -> Result<()> {
        let version = self.releases.nodes(cluster, pool.str_at("version"))?;
        pool.set_at("version", version.to_string());
        pool.remove_at("conditions");
        pool.set_at("etag", ids::uuid());
        pool.set_at("status", "RUNNING");
        set_self_link(cluster, pool);
        inherit(cluster, pool);
        self.fill_in_pool_network(cluster, pool)?;
        defaults::fill_pool(pool, version, self.releases.day);
        if self.releases.day >= date(2026, 7, 15) {
            let five_years = clock::after(self.world.now, Duration::from_secs(5 * 365 * 86_400));
            let expiry = five_years.strftime("%Y-%m-%dT%H:%M:%SZ").to_string();
            pool.set_at("kubeletCertInfo.tpmBootstrapCertExpireTime", expiry);
        }
        // A node gets twice as many addresses as it may have pods, unless that is switched off.
        let no_doubling = cluster.is_true("ipAllocationPolicy.podCidrOverprovisionConfig.disable")
            || pool.is_true("networkConfig.podCidrOverprovisionConfig.disable");
        let max_pods =
            pool.int_at("maxPodsConstraint.maxPodsPerNode").unwrap_or(capacity::DEFAULT_MAX_PODS);
        pool.set_at("podIpv4CidrSize", capacity::pod_block_prefix(max_pods, !no_doubling));
        self.fill_in_pool(cluster, &Value::Null, pool)
    }

    /// Takes in a pool that exists elsewhere, adding only what nothing works without.
    pub fn fill_in_loaded_pool(
        &self,
        cluster: &Value,
        pool: &mut Value,
        whole: bool,
    ) -> Result<()> {
        pool.fill("status", "RUNNING");
        clear_busy_status(pool);
        set_self_link(cluster, pool);
        pool.fill("locations", cluster["locations"].clone());
        pool.fill("version", cluster["currentMasterVersion"].clone());
        if !whole {
            pool.fill("etag", ids::uuid());
            pool.fill("config", json!({}));
            self.fill_in_pool_network(cluster, pool)?;
            let max_pods = pool
                .int_at("maxPodsConstraint.maxPodsPerNode")
                .unwrap_or(capacity::DEFAULT_MAX_PODS);
            pool.fill("podIpv4CidrSize", capacity::pod_block_prefix(max_pods, true));
            self.fill_in_groups(cluster, pool);
        }
        Ok(())
    }

    /// Works out the values that follow from an edit. For a new pool, `before` is null.
    pub fn fill_in_pool(&self, cluster: &Value, before: &Value, pool: &mut Value) -> Result<()> {
        if changed(before, pool, "version") {
            let version = self.releases.nodes(cluster, pool.str_at("version"))?;
            pool.set_at("version", version.to_string());
        }
        if changed(before, pool, "locations") {
            self.fill_in_groups(cluster, pool);
        }
        if changed(before, pool, "upgradeSettings") {
            fill_in_upgrades(before, pool);
        }
        if pool.is_true("autoscaling.enabled") && changed(before, pool, "autoscaling") {
            let policy = if pool.is_true("config.spot") || pool.is_true("config.preemptible") {
                "ANY"
            } else {
                "BALANCED"
            };
            pool.fill("autoscaling.locationPolicy", policy);
        }
        if changed(before, pool, "networkConfig.acceleratorNetworkProfile") {
            add_accelerator_network(pool);
        }
        self.fill_in_pool_exclusion(cluster, before, pool);
        self.check_tag_keys(before, pool, "config.resourceManagerTags")?;
        let versions = (version_at(before, "version"), version_at(pool, "version"));
        node::fill_in(&before["config"], pool.slot("config"), versions);
        Ok(())
    }

    /// One instance group for each zone. A zone that stays keeps its group.
    fn fill_in_groups(&self, cluster: &Value, pool: &mut Value) {
        let prefix = if cluster.is_true("autopilot.enabled") { "gk3" } else { "gke" };
        let stem = group_stem(&self.name.cluster, pool.str_at("name"));
        let url = |zone: &str| {
            let parent =
                format!("projects/{}/zones/{zone}/instanceGroupManagers", self.name.project);
            let held =
                pool.strs_at("instanceGroupUrls").into_iter().find(|url| url.contains(&parent));
            let suffix =
                ids::fingerprint(&format!("{}/{zone}", self.name.pool(pool.str_at("name"))));
            match held {
                Some(url) => url.to_owned(),
                None => compute_link(&format!("{parent}/{prefix}-{stem}-{suffix}-grp")),
            }
        };
        let urls: Vec<String> = pool.strs_at("locations").into_iter().map(url).collect();
        pool.put("instanceGroupUrls", urls);
    }
}

fn set_self_link(cluster: &Value, pool: &mut Value) {
    pool.set_at(
        "selfLink",
        format!("{}/nodePools/{}", cluster.str_at("selfLink"), pool.str_at("name")),
    );
}

fn inherit(cluster: &Value, pool: &mut Value) {
    for (from, to) in INHERITED {
        pool.fill(to, cluster.at(from).clone());
    }
    let defaults = cluster.at("nodePoolDefaults.nodeConfigDefaults");
    if defaults.is_true("gcfsConfig.enabled") && !cluster.is_true("autopilot.enabled") {
        pool.fill("config.gcfsConfig", json!({"enabled": true}));
    }
    if defaults.at("loggingConfig.variantConfig.variant") == "MAX_THROUGHPUT" {
        pool.fill("config.loggingConfig.variantConfig.variant", "MAX_THROUGHPUT");
    }
    if cluster.has("workloadIdentityConfig.workloadPool") {
        pool.fill("config.workloadMetadataConfig", json!({"mode": "GKE_METADATA"}));
    }
}

/// The middle of an instance group's name. The two names are cut to 32 characters together, and
/// neither to less than 16.
fn group_stem(cluster: &str, pool: &str) -> String {
    let cut =
        |name: &str, other: &str| name.chars().take(32 - other.len().min(16)).collect::<String>();
    format!("{}-{}", cut(cluster, pool), cut(pool, cluster))
}

fn fill_in_upgrades(before: &Value, pool: &mut Value) {
    let short_lived =
        pool.is_true("config.flexStart") || pool.is_true("queuedProvisioning.enabled");
    let (held, settings) = (&before["upgradeSettings"], pool.slot("upgradeSettings"));
    settings.fill("blueGreenSettings", held["blueGreenSettings"].clone());
    fill_in_strategy(
        settings,
        held["strategy"].as_str().unwrap_or(if short_lived { "SHORT_LIVED" } else { "SURGE" }),
    );
    if settings["strategy"] == "SURGE" && !settings.has("maxUnavailable") {
        settings.fill("maxSurge", 1);
    }
}

/// With a profile, GKE makes the extra networks that the accelerators need.
fn add_accelerator_network(pool: &mut Value) {
    let stem = format!("gke-anp-{}", ids::fingerprint(pool.str_at("name")));
    let network = json!({"network": format!("{stem}-net"), "subnetwork": format!("{stem}-subnet")});
    pool.fill("networkConfig.additionalNodeNetworkConfigs", json!([network]));
}
