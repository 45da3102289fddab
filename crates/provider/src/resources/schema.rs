//! The two schemas.

use crate::timeouts::Timeouts;
use gkeform_gke::{Kind, cluster, pool};
use gkeform_value::{Attribute, Block, Schema, Type};
use std::sync::LazyLock;

// The versions are the official provider's, so that state moves both ways.
static CLUSTER: LazyLock<Schema> = LazyLock::new(|| Schema {
    version: 2,
    block: complete(cluster::state::block(), Kind::Cluster),
});
static POOL: LazyLock<Schema> =
    LazyLock::new(|| Schema { version: 1, block: complete(pool::resource::block(), Kind::Pool) });

pub fn schema(kind: Kind) -> &'static Schema {
    match kind {
        Kind::Cluster => &CLUSTER,
        Kind::Pool => &POOL,
    }
}

pub fn timeouts(kind: Kind) -> Timeouts {
    match kind {
        Kind::Cluster => Timeouts(&[("create", 90), ("read", 90), ("update", 90), ("delete", 90)]),
        Kind::Pool => Timeouts(&[("create", 120), ("update", 120), ("delete", 120)]),
    }
}

/// Adds the arguments that both resources have and no API field holds.
fn complete(mut block: Block, kind: Kind) -> Block {
    for name in ["deletion_policy", "id", "location", "project"] {
        block = block.attribute(name, Attribute::optional_computed(Type::String));
    }
    block
        .attribute("operation", Attribute::computed(Type::String))
        .block("timeouts", timeouts(kind).block())
}
