//! `google_compute_zones`: the zones of a region.

use super::block;
use crate::{
    context::{Context, Result, known},
    settings::one_of,
    types::{DataSource, failure},
};
use gkeform_model::{json::JsonPath, last_segment};
use gkeform_plugin::{Outcome, async_trait};
use gkeform_value::{Attribute, Diagnostic, Schema, Type, Value};
use std::sync::LazyLock;

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    block("The zones of a region.")
        .attribute("project", Attribute::optional_computed(Type::String))
        .attribute("region", Attribute::optional(Type::String))
        .attribute(
            "status",
            Attribute::optional(Type::String).describe("Keep only UP or DOWN zones."),
        )
        .attribute("names", Attribute::computed(Type::list(Type::String)))
        .into()
});

pub struct Zones;

#[async_trait]
impl DataSource for Zones {
    fn name(&self) -> &'static str {
        "google_compute_zones"
    }

    fn schema(&self) -> &Schema {
        &SCHEMA
    }

    fn validate(&self, config: &Value) -> Vec<Diagnostic> {
        one_of(config, "status", &["UP", "DOWN"]).into_iter().collect()
    }

    async fn read(&self, context: &Context, config: Value) -> Result<Outcome> {
        let project = known(context.project_of(&config))?;
        let region = known(context.region_of(&config))?;
        let zones = (context.client()?.zones(&project, &context.data_budget()).await)
            .map_err(|error| failure(format_args!("list the zones of {region}"), &error))?;
        let status = config.get("status").as_nonempty_str();
        let mut names: Vec<_> = (zones.list_at("").iter())
            .filter(|zone| last_segment(zone.str_at("region")) == region)
            .filter(|zone| status.is_none_or(|status| zone.str_at("status") == status))
            .map(|zone| zone.str_at("name"))
            .collect();
        names.sort_unstable();
        let id = format!("projects/{project}/regions/{region}");
        Ok(config
            .with("id", id)
            .with("project", project)
            .with("region", region)
            .with("names", names)
            .into())
    }
}
