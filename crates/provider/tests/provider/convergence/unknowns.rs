//! Values that depend on another resource, so that a plan does not know them.

use super::{design::happens, tally::Tally};
use crate::engine::{CLUSTER, Config, known_at_apply};
use fastrand::Rng;
use gkeform_model::json::JsonPath;
use serde_json::Value as Json;

const OF_ANY_POOL: [(&str, &str); 5] = [
    ("node_count", "unknown node count"),
    ("node_locations", "unknown zones"),
    ("node_config.machine_type", "unknown machine type"),
    ("node_config.spot", "unknown spot"),
    ("node_config.labels", "unknown labels"),
];

/// The same configuration, with some of its values unknown until apply.
pub fn with_unknowns(config: &Config, rng: &mut Rng, tally: &Tally) -> Config {
    let mut hide = |arguments: &mut Json, path: &str, thing| {
        if arguments.has(path) && happens(rng, 22) {
            let value = arguments.slot(path);
            *value = known_at_apply(value.take());
            tally.count(thing);
        }
    };
    let mut config = config.clone();
    for (address, resource) in &mut config {
        if address != CLUSTER {
            for (path, thing) in OF_ANY_POOL {
                hide(resource, path, thing);
            }
            continue;
        }
        hide(resource, "node_locations", "unknown zones");
        hide(resource, "node_pool", "unknown list of blocks");
        let Some(Json::Array(blocks)) = resource.get_mut("node_pool") else { continue };
        for block in blocks {
            hide(block, "name", "unknown name of a block");
            for (path, thing) in OF_ANY_POOL {
                hide(block, path, thing);
            }
        }
    }
    config
}
