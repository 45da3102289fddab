//! Rows, hooks and reasons that several topics use.

use super::spelling;
use gkeform_mapping::{Builder, Inputs, Source};
use gkeform_model::json::JsonPath;
use gkeform_value::Value;
use serde_json::Value as Json;

pub const SERVER_MANAGED: &str = "GKE sets it";
pub const IMPLIED: &str = "other arguments imply it";
pub const NO_USE_HERE: &str =
    "the API shares this field's type with other places, and it has no use here";

pub fn on_autopilot(inputs: &Inputs) -> bool {
    inputs.config.get("enable_autopilot").is_true()
}

/// The elements of `other` that `list` lacks.
pub fn missing_from<'a>(list: &[Json], other: &'a [Json]) -> Vec<&'a Json> {
    other.iter().filter(|element| !list.contains(element)).collect()
}

pub fn oauth_scopes(t: &mut Builder) {
    t.at("oauth_scopes")
        .unordered()
        .empty_is_omitted()
        .spelt(&spelling::SCOPE)
        .gke_owns(|scope| scope.ends_with("/monitoring.write"));
}

pub fn shielded_instance(t: &mut Builder) {
    t.at("enable_integrity_monitoring").defaults_to(true);
    t.at("enable_secure_boot").resets();
}

pub fn logging_variant(t: &mut Builder) {
    t.field("logging_variant", "loggingConfig.variantConfig.variant")
        .absent_reads("DEFAULT")
        .sent_empty();
}

/// Surge and blue-green settings exclude each other, as do the two rollout policies and the two ways
/// to size a batch.
pub fn upgrade_settings(t: &mut Builder) {
    t.at("strategy").displaces("max_surge, max_unavailable, blue_green_settings");
    t.within("blue_green_settings", |t| {
        t.at("autoscaled_rollout_policy.wait_for_drain_duration")
            .displaces("standard_rollout_policy");
    });
    t.within("blue_green_settings.standard_rollout_policy", |t| {
        t.at("{batch_node_count, batch_percentage}").empty_is_omitted();
        t.at("batch_node_count").displaces("batch_percentage");
        t.at("batch_percentage").displaces("batch_node_count");
    });
}

/// Confidential nodes with no type use SEV. A type also turns them on by itself, so the two
/// spellings mean the same only while `enabled` is true.
fn means_sev(enabled: bool, kind: Option<&str>) -> bool {
    enabled && matches!(kind.unwrap_or_default(), "" | "SEV")
}

pub fn read_confidential_type(source: &Source, enabled: &str) -> Value {
    let enabled = source.scope.at(enabled) == true;
    let (held, last_known) = (source.own.as_str(), source.last_known.as_str());
    let same = last_known.is_some() && means_sev(enabled, held) && means_sev(enabled, last_known);
    if same { last_known } else { held }.unwrap_or_default().into()
}

pub fn stays_on_sev(inputs: &Inputs, block: &str) -> bool {
    [inputs.prior, inputs.config].iter().all(|resource| {
        let nodes = resource.get_nested(block).first();
        let kind = nodes.get("confidential_instance_type");
        !kind.is_unknown() && means_sev(nodes.get("enabled").is_true(), kind.as_str())
    })
}
