//! `google_client_config`: the provider's defaults and an access token.

use super::outputs;
use crate::{
    context::{Context, Result, known},
    types::{DataSource, failure},
};
use gkeform_plugin::{Outcome, async_trait};
use gkeform_value::{Attribute, Block, Schema, Type, Value};
use std::sync::LazyLock;

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    outputs(Block::default(), &Type::String, &["id", "project", "region", "zone"])
        .attribute("default_labels", Attribute::computed(Type::map(Type::String)))
        .attribute("access_token", Attribute::computed(Type::String).sensitive())
        .into()
});

pub struct ClientConfig;

#[async_trait]
impl DataSource for ClientConfig {
    fn name(&self) -> &'static str {
        "google_client_config"
    }

    fn schema(&self) -> &Schema {
        &SCHEMA
    }

    async fn read(&self, context: &Context, _: Value) -> Result<Outcome> {
        let text = |value: &Value| {
            known(Ok((!value.is_unknown()).then(|| value.as_str().unwrap_or_default().into())))
        };
        let (project, region, zone) =
            (text(&context.project)?, text(&context.region)?, text(&context.zone)?);
        let token = (context.client()?.access_token(&context.data_budget()).await)
            .map_err(|error| failure("get an access token", &error))?;
        let state = Value::Null
            .with("id", format!("projects/{project}/regions/{region}/zones/{zone}"))
            .with("project", project)
            .with("region", region)
            .with("zone", zone)
            .with("default_labels", context.default_labels.entries().clone())
            .with("access_token", token.expose());
        Ok(state.into())
    }
}
