//! The `google_container_cluster` data source: the resource's attributes, all as outputs.

use super::{
    facts::fetch_groups,
    schema::schema,
    shared_arguments::{of_cluster, with_shared},
};
use crate::{
    context::{Context, Result, known},
    types::{DataSource, failure},
};
use gkeform_gke::{
    Kind, Notes,
    cluster::state::{stored, stores_sizes},
    common::skips_pools,
};
use gkeform_model::{ClusterName, Target};
use gkeform_plugin::{Outcome, async_trait};
use gkeform_value::{Attribute, Block, Diagnostic, Schema, Type, Value};
use std::sync::LazyLock;

/// The data source.
pub struct ClusterSource;

/// The official opt-outs from reading, which the data source takes too.
const OPT_OUTS: [&str; 2] = ["ignore_node_count_changes", "skip_node_pool_refresh"];

static SOURCE_SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let resource = &schema(Kind::Cluster).block;
    let attributes =
        resource.attributes.iter().map(|(name, attribute)| (name, attribute.ty.clone()));
    let blocks = resource.blocks.iter().filter(|(name, _)| *name != "timeouts");
    let outputs = attributes.chain(blocks.map(|(name, blocks)| (name, blocks.implied_type())));
    let block = outputs
        .fold(Block::default(), |block, (name, ty)| block.attribute(name, Attribute::computed(ty)));
    let block = OPT_OUTS
        .iter()
        .fold(block, |block, name| block.attribute(name, Attribute::optional(Type::Bool)));
    block
        .attribute("name", Attribute::required(Type::String))
        .attribute("location", Attribute::optional_computed(Type::String))
        .attribute("project", Attribute::optional_computed(Type::String))
        .into()
});

#[async_trait]
impl DataSource for ClusterSource {
    fn name(&self) -> &'static str {
        Kind::Cluster.type_name()
    }

    fn schema(&self) -> &Schema {
        &SOURCE_SCHEMA
    }

    async fn read(&self, cx: &Context, config: Value) -> Result<Outcome> {
        let (project, location) = (known(cx.project_of(&config))?, known(cx.location_of(&config))?);
        let name =
            ClusterName::new(&project, &location, config.get("name").as_str().unwrap_or_default());
        let (client, budget) = (cx.client()?, cx.data_budget());
        let cannot = |error| failure(format!("read cluster `{}`", name.cluster), &error);
        let cluster = client.cluster(&name, &budget).await.map_err(cannot)?.ok_or_else(|| {
            let detail = format!("There is no {name}. Check `location` and `project`. If this configuration creates it, refer to that resource or add `depends_on`.");
            Diagnostic::error(format!("Cluster `{}` was not found", name.cluster)).detail(detail).at("name")
        })?;
        let mut groups = None;
        if stores_sizes(&config) {
            let target = Target::Cluster(name.clone());
            groups = Some(fetch_groups(client, &budget, &target, &cluster).await.map_err(cannot)?);
        }
        let state = stored(&cluster, groups.as_ref(), &Value::Null, &Notes::default());
        let mut state = with_shared(state, &of_cluster(&name)).with("id", name.to_string());
        for name in OPT_OUTS {
            state.set(name, config.get(name).clone());
        }
        if skips_pools(&config) {
            state.set("node_pool", Value::Null);
        }
        fill_empty_blocks(&schema(Kind::Cluster).block, &mut state);
        Ok(state.into())
    }
}

/// As outputs, blocks that are absent are empty lists and not null.
fn fill_empty_blocks(block: &Block, value: &mut Value) {
    for (name, nested) in block.blocks.iter().filter(|(name, _)| *name != "timeouts") {
        match value.get_mut(name) {
            Some(blocks) => blocks
                .items_mut()
                .iter_mut()
                .for_each(|inner| fill_empty_blocks(&nested.block, inner)),
            None => value.set(name, Value::List(Vec::new())),
        }
    }
}
