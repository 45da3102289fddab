//! Identity, access, encryption and hardening.

use super::IMPLIED;
use crate::gke::{
    mapping::Dig,
    table::{Call, Effect, Order, Place, Setting, Source, builder::Builder, spelling},
};
use gkeform_model::json::JsonPath;
use gkeform_value::Value;
use serde_json::{Value as Json, json};

pub fn rows(t: &mut Builder) {
    identity(t);

    t.at("binary_authorization").resets().always().sent_empty();
    t.at("binary_authorization.enabled").resets().displaces("binary_authorization.evaluation_mode");
    // Enforcement ends only when it is set to DISABLED, as in the official provider.
    t.at("binary_authorization.evaluation_mode")
        .dictated(|setting| setting.config.dig("binary_authorization.evaluation_mode").is_null());
    t.update_by_rule("binaryAuthorization").effect(Effect::RestartsControlPlane);

    t.at("confidential_nodes.enabled").required();
    t.at("confidential_nodes.confidential_instance_type")
        .resets()
        .read(|source| read_confidential_type(source, "confidentialNodes.enabled"))
        .dictated(|setting| stays_on_sev(setting, "confidential_nodes"));
    t.field("enable_shielded_nodes", "shieldedNodes.enabled").defaults_to(true).sends_zero();
    t.update_by_rule("shieldedNodes").effect(Effect::RecreatesNodesLater);

    t.at("database_encryption.state").required().spelt(&spelling::ENCRYPTION_STATE);
    t.at("database_encryption.key_name").resets();
    t.update_by_rule("databaseEncryption").effect(Effect::RestartsControlPlane);
    t.at("user_managed_keys_config").resets().unless_blank();
    t.within("user_managed_keys_config", |t| {
        t.at("{aggregation_ca, cluster_ca, etcd_api_ca, etcd_peer_ca}").resets().replaces();
        t.at("{control_plane_disk_encryption_key, gkeops_etcd_backup_encryption_key}")
            .resets()
            .moves("control_plane_disk_encryption_key_versions");
        t.at("control_plane_disk_encryption_key_versions").set().output();
        t.at("{service_account_signing_keys, service_account_verification_keys}").set().resets();
    });
    t.update_by_rule("userManagedKeysConfig").effect(Effect::RestartsControlPlane);

    t.at("{secret_manager_config, secret_sync_config, pod_security_policy_config}")
        .resets()
        .always();
    t.at("{secret_manager_config, secret_sync_config, pod_security_policy_config}.enabled")
        .required();
    t.at("{secret_manager_config, secret_sync_config}.rotation_config.enabled").required();

    // Workload protection is the older view of security posture.
    t.at("security_posture_config.{mode, vulnerability_mode}").moves("protect_config");
    t.at("protect_config");
    t.at("protect_config.workload_vulnerability_mode").moves("security_posture_config");
    t.at("protect_config.workload_config.audit_mode").required().moves("security_posture_config");
}

fn identity(t: &mut Builder) {
    t.at("anonymous_authentication_config.mode").required();
    t.exclude("authenticatorGroupsConfig.enabled", IMPLIED);
    t.at("authenticator_groups_config.security_group").required().write(write_security_group);
    t.field("enable_legacy_abac", "legacyAbac.enabled").resets();
    t.update("legacyAbac.enabled", Call::Method("setLegacyAbac"), "enabled")
        .effect(Effect::RestartsControlPlane);
    t.at("identity_service_config.enabled").resets();
    t.at("rbac_binding_config.{enable_insecure_binding_system_authenticated, \
          enable_insecure_binding_system_unauthenticated}")
        .resets()
        .sends_zero();

    t.within("master_auth", |t| {
        t.at("{client_certificate, client_key, cluster_ca_certificate}").output();
        t.at("client_key").sensitive();
        t.at("client_certificate_config").required();
        // GKE does not echo the switch. It is on if there is a certificate.
        t.at("client_certificate_config.issue_client_certificate")
            .required()
            .read(|source| source.scope.has("masterAuth.clientCertificate").into());
    });

    t.at("workload_identity_config.workload_pool").resets();
    t.at("workload_identity_config.workload_pool")
        .displaces("workload_identity_config.identity_provider");
    // Add-ons and pools need it on before them, and off after them.
    t.update_by_rule("workloadIdentityConfig").effect(Effect::RestartsControlPlane).order(
        |draft| match draft.desired.has("workloadIdentityConfig.workloadPool") {
            true => Order::Early,
            false => Order::AfterPools,
        },
    );
    t.at("mesh_certificates.enable_certificates").required().moves("workload_certificates");
    t.at("workload_alts_config.enable_alts").required();
}

fn write_security_group(group: &Value, cluster: &mut Json, _: &Place) {
    let config = match group.as_nonempty_str() {
        Some(group) => json!({"enabled": true, "securityGroup": group}),
        None => json!({"enabled": false}),
    };
    cluster.set_at("authenticatorGroupsConfig", config);
}

/// Confidential nodes with no type use SEV. A type also turns them on by itself, so the two
/// spellings mean the same only while `enabled` is true.
fn means_sev(enabled: bool, kind: Option<&str>) -> bool {
    enabled && matches!(kind.unwrap_or_default(), "" | "SEV")
}

pub fn read_confidential_type(source: &Source, enabled: &str) -> Value {
    let enabled = source.scope.at(enabled) == true;
    let (held, remembered) = (source.own.as_str(), source.remembered.as_str());
    let same = remembered.is_some() && means_sev(enabled, held) && means_sev(enabled, remembered);
    if same { remembered } else { held }.unwrap_or_default().into()
}

pub fn stays_on_sev(setting: &Setting, block: &str) -> bool {
    [setting.prior, setting.config].iter().all(|resource| {
        let nodes = resource.dig(block).first();
        let kind = nodes.get("confidential_instance_type");
        !kind.is_unknown() && means_sev(nodes.get("enabled").is_true(), kind.as_str())
    })
}
