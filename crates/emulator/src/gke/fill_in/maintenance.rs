//! The values that GKE adds to maintenance policies.

use super::context::{FillContext, changed};
use crate::{edit::JsonEdit, ids, releases::version_at};
use gkeform_model::json::JsonPath;
use serde_json::{Map, Value, json};

pub fn fill_in(context: &FillContext, before: &Value, cluster: &mut Value) {
    // An exclusion may last until the end of support, which depends on these two.
    let moves_end = ["currentMasterVersion", "releaseChannel"]
        .iter()
        .any(|path| changed(before, cluster, path));
    if !moves_end
        && !changed(before, cluster, "maintenancePolicy")
        && cluster.has("maintenancePolicy.resourceVersion")
    {
        return;
    }
    let end_of_support =
        context.end_of_support(cluster, version_at(cluster, "currentMasterVersion").minor);
    let policy = cluster.slot("maintenancePolicy");
    policy.fill("", Map::new());
    if let Some(daily) = policy.object_at("window.dailyMaintenanceWindow") {
        daily.set_at("duration", "PT4H0M0S");
    }
    let exclusions =
        policy.object_at("window.maintenanceExclusions").and_then(Value::as_object_mut);
    for exclusion in exclusions.into_iter().flat_map(Map::values_mut) {
        if exclusion.at("maintenanceExclusionOptions.endTimeBehavior") == "UNTIL_END_OF_SUPPORT" {
            exclusion.set_at("endTime", end_of_support.as_str());
        }
    }
    policy.drop_if_empty("window");
    // The version changes only when the policy does.
    policy.remove_at("resourceVersion");
    let mut held = before["maintenancePolicy"].clone();
    let version = match held.remove_at("resourceVersion") {
        Some(version) if held == *policy => version,
        _ if *policy == json!({}) => ids::fingerprint("").into(),
        _ => ids::fingerprint(&policy.to_string()).into(),
    };
    policy.set_at("resourceVersion", version);
}

impl FillContext<'_> {
    fn end_of_support(&self, cluster: &Value, minor: u32) -> String {
        let extended = cluster.at("releaseChannel.channel") == "EXTENDED";
        format!("{}T00:00:00Z", self.releases.end_of_support(minor, extended))
    }

    pub(super) fn fill_in_pool_exclusion(&self, cluster: &Value, before: &Value, pool: &mut Value) {
        const EXCLUSION: &str = "maintenancePolicy.exclusionUntilEndOfSupport";
        if pool.at(EXCLUSION).is_true("enabled") && !pool.at(EXCLUSION).has("endTime") {
            let end = self.end_of_support(cluster, version_at(pool, "version").minor);
            let exclusion = pool.slot(EXCLUSION);
            exclusion.fill("startTime", before.at(EXCLUSION)["startTime"].clone());
            exclusion.fill("startTime", self.world.now.strftime("%Y-%m-%dT%H:%M:%SZ").to_string());
            exclusion.set_at("endTime", end);
        }
    }
}
