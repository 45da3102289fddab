//! A cluster's identity, zones, versions, labels and mode.

use super::{
    calls::UPDATE_CLUSTER,
    shared::{SERVER_MANAGED, missing_from},
    spelling,
};
use gkeform_mapping::{Builder, Call, OnChange, Order, Site, Source, Transition};
use gkeform_model::{is_zone, json::JsonPath};
use gkeform_value::{Type, Value};
use serde_json::{Value as Json, json};

pub fn rows(t: &mut Builder) {
    t.exclude("nodePools", "the `node_pool` blocks set it");
    t.exclude("conditions, etag, parentProductConfig", SERVER_MANAGED);
    t.at("name").required().quotable();
    t.at("{endpoint, self_link}").output();
    t.at("{description, enable_kubernetes_alpha}").resets();
    t.at("alpha_cluster_feature_gates").unordered();
    t.local("deletion_protection", Type::Bool).defaults_to(true);
    t.extra_fields("extra_api_fields", &["name", "nodePools"]);

    t.at("initial_node_count").resets().at_creation();
    t.local("remove_default_node_pool", Type::Bool);
    t.local("ignore_node_count_changes", Type::Bool);
    t.local("skip_node_pool_refresh", Type::Bool);
    t.local("abandoned_node_pools", Type::set(Type::String)).quotable();
    t.local("declared_node_pools", Type::set(Type::String)).output();

    t.field("node_locations", "locations").set().empty_is_omitted().quotable();
    t.at("node_locations").normalize(drop_own_zone).read(read_other_zones).write(add_own_zone);
    t.update_by_name("locations").shape(add_zones_then_remove);

    t.field("resource_labels", "resourceLabels").resets().on_change(OnChange::OnlyState).shared();
    t.second("terraform_labels", "resourceLabels").derived().shared();
    t.second("effective_labels", "resourceLabels").output();
    t.at("label_fingerprint").output();
    t.update("resourceLabels", Call::custom("setResourceLabels"), "resourceLabels")
        .shape(with_label_fingerprint);

    versions(t);
    autopilot(t);
    fleet(t);

    t.at("enable_k8s_beta_apis").resets().unless_blank();
    t.at("enable_k8s_beta_apis.enabled_apis")
        .set()
        .required()
        .on_change(OnChange::ReplacesWhen("an API is removed", |before, after, _| {
            before.items().iter().any(|api| !after.items().contains(api))
        }));
    t.update("enableK8sBetaApis", UPDATE_CLUSTER, "desiredK8sBetaApis").shape(only_new_apis);

    t.at("enterprise_config");
    t.at("enterprise_config.cluster_tier").output();
    t.at("enterprise_config.desired_tier").moves("enterprise_config.cluster_tier");
    let tier = "desiredEnterpriseConfig.desiredTier";
    t.update("enterpriseConfig.desiredTier", UPDATE_CLUSTER, tier);
    t.at("node_creation_config.node_creation_mode").required();

    t.at("enable_tpu");
    t.at("tpu_ipv4_cidr_block").output();
    t.at("tpu_config").replaces();
    t.at("tpu_config.enabled").required();
    t.at("tpu_config.use_service_networking").resets();
    t.at("tpu_config.ipv4_cidr_block").output();
}

fn versions(t: &mut Builder) {
    t.field("master_version", "currentMasterVersion").output();
    t.field("min_master_version", "initialClusterVersion").resets().not_read();
    t.at("min_master_version").quotable().moves("master_version, emulated_version");
    t.update("initialClusterVersion", UPDATE_CLUSTER, "desiredMasterVersion")
        .order(|_| Order::Late)
        .shape(with_soak_time);
    t.at("rollback_safe_upgrade").resets().not_read();
    t.at("rollback_safe_upgrade.control_plane_soak_duration")
        .resets()
        .on_change(OnChange::OnlyState);
    t.field("emulated_version", "currentEmulatedVersion").output();
    t.second("desired_emulated_version", "currentEmulatedVersion").resets().not_read();
    t.at("desired_emulated_version").quotable().moves("emulated_version");
    t.update("currentEmulatedVersion", UPDATE_CLUSTER, "desiredEmulatedVersion")
        .order(|_| Order::AfterChildren);
    // A change goes to `default-pool`, as that pool's `version`.
    t.field("node_version", "currentNodeVersion")
        .on_change(OnChange::OnlyState)
        .spelt(&spelling::VERSION);
    t.at("target_node_version").spelt(&spelling::VERSION);

    t.at("release_channel").always();
    t.at("release_channel.channel").required().absent_reads("UNSPECIFIED");
    // A channel needs auto-upgrade on every pool.
    t.update_by_name("releaseChannel").order(|transition| {
        if transition.held.has("releaseChannel.channel") {
            Order::Normal
        } else {
            Order::AfterChildren
        }
    });
    t.at("gke_auto_upgrade_config").unless_blank();
    t.at("gke_auto_upgrade_config.patch_mode").required();
    t.update("gkeAutoUpgradeConfig", UPDATE_CLUSTER, "gkeAutoUpgradeConfig").order(|_| Order::Last);
}

fn autopilot(t: &mut Builder) {
    t.field("enable_autopilot", "autopilot.enabled").resets();
    t.field("allow_net_admin", "autopilot.workloadPolicyConfig.allowNetAdmin").resets();
    t.field("autopilot_cluster_policy_config", "autopilot.clusterPolicyConfig");
    t.at("autopilot_cluster_policy_config.{no_standard_node_pools, no_system_impersonation, \
          no_system_mutation, no_unsafe_webhooks}")
        .resets();
    t.field("autopilot_privileged_admission", "autopilot.privilegedAdmissionConfig.allowlistPaths")
        .resets()
        .unordered()
        .unset_as("gke://*");
    t.hoist("autopilot.workloadPolicyConfig");
    for (api_path, request) in [
        ("autopilot.workloadPolicyConfig", "desiredAutopilotWorkloadPolicyConfig"),
        ("autopilot.clusterPolicyConfig", "desiredAutopilotClusterPolicyConfig"),
        ("autopilot.privilegedAdmissionConfig", "desiredPrivilegedAdmissionConfig"),
    ] {
        t.update(api_path, UPDATE_CLUSTER, request);
    }
}

fn fleet(t: &mut Builder) {
    t.at("fleet")
        .resets()
        .gke_decides(|inputs| inputs.prior.get_nested("fleet.pre_registered").is_true());
    t.at("fleet.{project, membership_type}")
        .resets()
        .moves("fleet.membership, fleet.membership_id, fleet.membership_location");
    t.at("fleet.{membership, pre_registered}").output();
    t.second("fleet.membership_id", "fleet.membership").output().read(|s| part(s, "memberships"));
    t.second("fleet.membership_location", "fleet.membership")
        .output()
        .read(|s| part(s, "locations"));
}

/// The segment of a resource name that follows `collection`.
fn part(source: &Source, collection: &str) -> Value {
    let mut segments = source.own.str_at("").split('/').skip_while(|name| *name != collection);
    segments.nth(1).unwrap_or_default().into()
}

fn drop_own_zone(zones: &Value, site: &Site) -> Value {
    match (zones, site.location.as_deref()) {
        (Value::List(zones), Some(own)) => {
            zones.iter().filter(|zone| zone.as_str() != Some(own)).cloned().collect()
        }
        (Value::List(_), None) => Value::Unknown,
        _ => zones.clone(),
    }
}

fn read_other_zones(source: &Source) -> Value {
    let own = source.scope.str_at("location");
    source.own.strs_at("").into_iter().filter(|zone| *zone != own).collect()
}

fn add_own_zone(zones: &Value, cluster: &mut Json, site: &Site) {
    let own = site
        .location
        .as_deref()
        .filter(|own| is_zone(own) && zones.strs().all(|zone| zone != *own));
    cluster.set_at("locations", own.into_iter().chain(zones.strs()).collect::<Json>());
}

/// One request cannot both add and remove zones.
fn add_zones_then_remove(request: Json, transition: &Transition) -> Vec<Json> {
    let (held, desired) =
        (transition.held.list_at("locations"), transition.desired.list_at("locations"));
    let added = missing_from(held, desired);
    if added.is_empty() || missing_from(desired, held).is_empty() {
        return vec![request];
    }
    let both: Vec<&Json> = held.iter().chain(added).collect();
    vec![json!({"desiredLocations": both}), request]
}

fn with_label_fingerprint(mut request: Json, transition: &Transition) -> Vec<Json> {
    request.set_at("labelFingerprint", transition.held.str_at("labelFingerprint"));
    vec![request]
}

fn with_soak_time(mut request: Json, transition: &Transition) -> Vec<Json> {
    let soak = transition.wanted.get_nested("rollback_safe_upgrade.control_plane_soak_duration");
    if let Some(soak) = soak.as_nonempty_str() {
        request.set_at("desiredRollbackSafeUpgrade.controlPlaneSoakDuration", soak);
    }
    vec![request]
}

/// GKE refuses an API that is already on.
fn only_new_apis(_: Json, transition: &Transition) -> Vec<Json> {
    let path = "enableK8sBetaApis.enabledApis";
    let added = missing_from(transition.held.list_at(path), transition.desired.list_at(path));
    vec![json!({"desiredK8sBetaApis": {"enabledApis": added}})]
}
