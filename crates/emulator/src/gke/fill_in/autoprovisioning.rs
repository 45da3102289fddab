//! The cluster's autoscaler, and the template for the pools that it creates.

use super::context::changed;
use crate::edit::JsonEdit;
use gkeform_model::json::JsonPath;
use serde_json::{Value, json};

const SCOPE_PREFIX: &str = "https://www.googleapis.com/auth/";

/// The scopes of nodes that name none. With an account of their own they get the widest scope, so
/// that the account's roles alone decide what they may do.
pub fn default_scopes(names_account: bool) -> Vec<String> {
    let names: &[&str] = if names_account {
        &["userinfo.email", "cloud-platform"]
    } else {
        &[
            "devstorage.read_only",
            "logging.write",
            "monitoring",
            "service.management.readonly",
            "servicecontrol",
            "trace.append",
        ]
    };
    names.iter().map(|name| format!("{SCOPE_PREFIX}{name}")).collect()
}

pub fn fill_in(before: &Value, cluster: &mut Value) {
    if !changed(before, cluster, "autoscaling") {
        return;
    }
    let autopilot = cluster.is_true("autopilot.enabled");
    let autoscaling = cluster.slot("autoscaling");
    if autopilot {
        let resources = ["cpu", "memory", "nvidia-tesla-t4", "nvidia-tesla-a100"];
        let limits = resources.map(|name| json!({"resourceType": name, "maximum": "1000000000"}));
        autoscaling.set_at("enableNodeAutoprovisioning", true);
        autoscaling.set_at("resourceLimits", limits.to_vec());
        autoscaling
            .fill("autoprovisioningNodePoolDefaults.upgradeSettings", json!({"maxSurge": 1}));
    }
    if autoscaling.is_true("enableNodeAutoprovisioning") {
        autoscaling.fill("autoprovisioningNodePoolDefaults", json!({}));
    }
    if let Some(template) = autoscaling.object_at("autoprovisioningNodePoolDefaults") {
        fill_in_template(template);
    }
}

fn fill_in_template(template: &mut Value) {
    template.fill("oauthScopes", default_scopes(template.has("serviceAccount")));
    template.fill("serviceAccount", "default");
    template.fill("imageType", "COS_CONTAINERD");
    template.fill("management", json!({"autoRepair": true, "autoUpgrade": true}));
    if template["minCpuPlatform"] == "automatic" {
        template.remove_at("minCpuPlatform");
    }
    let mut scopes: Vec<String> =
        template.strs_at("oauthScopes").into_iter().map(Into::into).collect();
    let [everything, monitoring] =
        ["cloud-platform", "monitoring"].map(|name| format!("{SCOPE_PREFIX}{name}"));
    if !scopes.contains(&everything) && !scopes.contains(&monitoring) {
        scopes.push(monitoring);
        template.set_at("oauthScopes", scopes);
    }
    if let Some(settings) = template.object_at("upgradeSettings") {
        fill_in_strategy(settings, "SURGE");
    }
}

/// Gives upgrade settings a strategy, and only the parts that belong to it.
pub fn fill_in_strategy(settings: &mut Value, default: &str) {
    if matches!(settings.str_at("strategy"), "" | "NODE_POOL_UPDATE_STRATEGY_UNSPECIFIED") {
        settings.set_at("strategy", default);
    }
    if settings["strategy"] != "BLUE_GREEN" {
        settings.remove_at("blueGreenSettings");
        return;
    }
    let blue_green = settings.slot("blueGreenSettings");
    blue_green.fill("nodePoolSoakDuration", "3600s");
    if let Some(policy) = blue_green.object_at("autoscaledRolloutPolicy") {
        policy.fill("waitForDrainDuration", "259200s");
        return;
    }
    let policy = blue_green.slot("standardRolloutPolicy");
    policy.fill("batchSoakDuration", "0s");
    if !policy.has("batchPercentage") {
        policy.fill("batchNodeCount", 1);
    }
}
