//! Which `import` blocks a rehearsal can run. The emulator holds only the clusters and pools of the
//! state, so an import of anything else would fail there.

use super::recorded::GKE_TYPES;
use crate::config::{File, Item, Module};
use gkeform_model::json::JsonPath;
use serde_json::Value;

/// The root module's blocks that import one of `clusters` or their pools. A block whose id has to be
/// computed is among them, since only the engine can tell what it names.
pub fn runnable<'a>(root: &'a Module, clusters: &[Value]) -> Vec<&'a Item> {
    let mut held = Vec::new();
    for cluster in clusters {
        let name = names_in(cluster.str_at("selfLink"));
        let pools = cluster.list_at("nodePools").iter();
        held.extend(pools.map(|pool| [&name[..], &[pool.str_at("name")]].concat()));
        held.push(name);
    }
    let can_run = |block: &Item| {
        let id = written_id(block).map(names_in);
        target(block).split('.').any(|name| GKE_TYPES.contains(&name))
            && id.is_none_or(|id| held.iter().any(|name| name.ends_with(&id)))
    };
    // The blocks of one JSON array can only be erased together.
    let runs_whole = |file: &File, block: &Item| {
        file.items.iter().filter(|it| it.erase.span == block.erase.span).all(can_run)
    };
    let blocks = root.files.iter().flat_map(|file| file.items.iter().map(move |it| (file, it)));
    let kept = blocks.filter(|(file, block)| block.name == "import" && runs_whole(file, block));
    kept.map(|(_, block)| block).collect()
}

/// The block's id, unless it has to be computed.
pub fn written_id(block: &Item) -> Option<&str> {
    block.all("id").next().filter(|id| id.references.is_empty())?.literal.as_deref()
}

/// Whether the engine or the provider gave this error because an import could not be made.
pub fn is_failed_import(error: &str) -> bool {
    ["Cannot import", "Invalid import id"].iter().any(|summary| error.contains(summary))
}

/// The address that a block imports to, without the keys of instances.
pub fn target(block: &Item) -> String {
    let to = block.all("to").next().map_or("", |to| to.literal.as_deref().unwrap_or(&to.value));
    let (mut address, mut depth) = (String::new(), 0);
    for character in to.chars() {
        match character {
            '[' => depth += 1,
            ']' => depth -= 1,
            _ if depth == 0 => address.push(character),
            _ => {}
        }
    }
    address
}

/// The project, location, cluster and pool in a link or an id, as far as it has them.
fn names_in(id: &str) -> Vec<&str> {
    let collections = ["projects", "locations", "zones", "clusters", "nodePools"];
    id.split('/').filter(|segment| !collections.contains(segment)).collect()
}
