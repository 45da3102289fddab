//! Add-ons.

use super::calls::UPDATE_CLUSTER;
use gkeform_mapping::Builder;
use gkeform_model::json::JsonPath;

pub fn rows(t: &mut Builder) {
    t.within("addons_config", |t| {
        t.field("cloudrun_config", "cloudRunConfig");
        t.at("{istio_config, kalm_config, parallelstore_csi_driver_config}");
        t.at("*.{enabled, disabled}").required();
        t.at("istio_config.auth").resets();
        t.at("lustre_csi_driver_config.{disable_multi_nic, enable_legacy_lustre_port}").resets();
        t.at("ray_operator_config").max_blocks(3);
        t.at("ray_operator_config.*.enabled").required();
        t.at("cloudrun_config.load_balancer_type").resets().unset_as(EXTERNAL).read(|source| {
            // The official provider takes no EXTERNAL, and hides it.
            let shown =
                |kind: &&str| *kind != EXTERNAL || source.last_known.as_str() == Some(EXTERNAL);
            Some(source.own.str_at("")).filter(shown).unwrap_or_default().into()
        });

        // Add-ons that a request leaves out keep their values.
        t.update("*", UPDATE_CLUSTER, "desiredAddonsConfig.*");
    });
    t.at("vertical_pod_autoscaling.enabled").required();
    t.at("pod_autoscaling.hpa_profile").required();
}

const EXTERNAL: &str = "LOAD_BALANCER_TYPE_EXTERNAL";
