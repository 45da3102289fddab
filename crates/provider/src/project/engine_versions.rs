//! `google_container_engine_versions`: the Kubernetes versions on offer.

use super::{block, outputs};
use crate::{
    context::{Context, Result, known},
    types::{DataSource, failure},
};
use gkeform_model::json::JsonPath;
use gkeform_plugin::{Outcome, async_trait};
use gkeform_value::{Attribute, Schema, Type, Value};
use serde_json::Value as Json;
use std::sync::LazyLock;

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let text = |description| Attribute::optional(Type::String).describe(description);
    let block = block("The Kubernetes versions that GKE offers in a location.")
        .attribute("project", text("The project to ask in. Defaults to the provider's project."))
        .attribute(
            "location",
            text("A region or a zone. Defaults to the provider's region, or else its zone."),
        )
        .attribute("version_prefix", text("Keep only versions that start with this text."));
    let single = ["default_cluster_version", "latest_master_version", "latest_node_version"];
    let lists = ["valid_master_versions", "valid_node_versions"];
    let by_channel = [
        "release_channel_default_version",
        "release_channel_latest_version",
        "release_channel_upgrade_target_version",
    ];
    let block = outputs(outputs(block, &Type::String, &single), &Type::list(Type::String), &lists);
    outputs(block, &Type::map(Type::String), &by_channel).into()
});

pub struct EngineVersions;

#[async_trait]
impl DataSource for EngineVersions {
    fn name(&self) -> &'static str {
        "google_container_engine_versions"
    }

    fn schema(&self) -> &Schema {
        &SCHEMA
    }

    async fn read(&self, context: &Context, config: Value) -> Result<Outcome> {
        let project = known(context.project_of(&config))?;
        let location = known(context.location_of(&config))?;
        let offer = (context
            .client()?
            .server_config(&project, &location, &context.data_budget())
            .await)
            .map_err(|error| failure(format_args!("list GKE's versions in {location}"), &error))?;
        let id = format!("projects/{project}/locations/{location}/serverConfig");
        Ok(with_versions(config, &offer).with("id", id).into())
    }
}

/// GKE lists versions newest first.
fn with_versions(config: Value, offer: &Json) -> Value {
    let prefix = config.get("version_prefix").as_str().unwrap_or_default().to_owned();
    let matching = |holder: &Json, field| -> Value {
        holder.strs_at(field).into_iter().filter(|version| version.starts_with(&prefix)).collect()
    };
    let by_channel = |version: &dyn Fn(&Json) -> Value| {
        Value::object(offer.list_at("channels").iter().map(|c| (c.str_at("channel"), version(c))))
    };
    let masters = matching(offer, "validMasterVersions");
    let nodes = matching(offer, "validNodeVersions");
    config
        .with("default_cluster_version", offer.str_at("defaultClusterVersion"))
        .with("latest_master_version", masters.first().clone())
        .with("latest_node_version", nodes.first().clone())
        .with("valid_master_versions", masters)
        .with("valid_node_versions", nodes)
        .with("release_channel_default_version", by_channel(&|c| c.str_at("defaultVersion").into()))
        .with(
            "release_channel_latest_version",
            by_channel(&|c| matching(c, "validVersions").first().clone()),
        )
        .with(
            "release_channel_upgrade_target_version",
            by_channel(&|c| c.str_at("upgradeTargetVersion").into()),
        )
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn the_prefix_narrows_the_latest_versions_and_not_the_defaults() {
        let offer = json!({"defaultClusterVersion": "1.35.1", "validNodeVersions": ["1.35.1"],
            "validMasterVersions": ["1.35.1", "1.34.9", "1.34.2"],
            "channels": [{"channel": "RAPID", "defaultVersion": "1.35.1", "validVersions": ["1.35.1"]},
                {"channel": "STABLE", "validVersions": ["1.34.2"]}]});
        let state = with_versions(Value::Null.with("version_prefix", "1.34."), &offer);
        assert_eq!(state.get("latest_master_version"), &"1.34.9".into());
        assert!(state.get("latest_node_version").is_null());
        assert_eq!(state.get("default_cluster_version"), &"1.35.1".into());
        assert_eq!(
            state.get("release_channel_latest_version"),
            &(&json!({"STABLE": "1.34.2"})).into()
        );
    }
}
