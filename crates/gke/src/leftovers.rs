//! Differences between a configuration and GKE that mean nothing to us, and for which the official
//! provider replaces a resource. They are warnings, since that provider's own apply may leave them too.

use crate::rows::{CLUSTER, POOL};
use gkeform_mapping::{Argument, Form, Inputs, Omitted, Table};
use gkeform_value::{Diagnostic, Path, Value};

/// The warnings for a cluster's own arguments.
pub(crate) fn of_cluster(inputs: &Inputs) -> Vec<Diagnostic> {
    const DATAPATH: &str = "datapath_provider";
    let Inputs { config, prior, .. } = *inputs;
    let mut found = blank_blocks(&CLUSTER, &CLUSTER.arguments, config, prior);
    let (written, held) = (config.get(DATAPATH).as_nonempty_str(), prior.get(DATAPATH).as_str());
    if written.is_some() && !prior.is_null() && written != held {
        found
            .push(format!("The `{DATAPATH}` in the configuration is not the one that GKE reports"));
    }
    warnings(found, &Path::root())
}

/// The warnings for a pool. `root` is the place of its block, or the root of its resource.
pub(crate) fn of_pool(inputs: &Inputs, planned: &Value, root: &Path) -> Vec<Diagnostic> {
    let mut found = blank_blocks(&POOL, &POOL.arguments, inputs.config, inputs.prior);
    let held = planned.get("node_config").first();
    let nodes = POOL.arguments.iter().find(|it| it.name == "node_config");
    if let Some((nodes, written)) = nodes.zip(inputs.config.get("node_config").items().first()) {
        let old = inputs.prior.get("node_config").first();
        found.extend(blank_blocks(&POOL, &nodes.children, written, old));
        for block in nodes.children.iter().filter(|it| it.form == Form::Block) {
            let is_held = !held.get(&block.name).items().is_empty()
                || block.gke_decides.is_some_and(|gke_decides| gke_decides(inputs));
            if is_held && block.omitted == Omitted::Resets && written.get(&block.name).is_null() {
                found.push(format!(
                    "GKE reports a `{}` block, which the configuration lacks",
                    block.name
                ));
            }
        }
        let metadata = written.get("metadata").entries();
        let keys = held.get("metadata").entries().keys();
        for key in keys.filter(|key| !metadata.is_empty() && !metadata.contains_key(*key)) {
            found.push(format!(
                "GKE reports the key `{key}` in `metadata`, which the configuration lacks"
            ));
        }
    }
    warnings(found, root)
}

/// The blocks that are fixed at creation, and that are written although GKE holds none. They are
/// blank, since the resource would otherwise be replaced.
fn blank_blocks(table: &Table, among: &[Argument], written: &Value, held: &Value) -> Vec<String> {
    let is_left_over = |block: &&Argument| {
        let is_written = !written.get(&block.name).items().is_empty();
        let is_missing = !held.is_null() && held.get(&block.name).is_null();
        block.form == Form::Block && is_written && is_missing && !table.can_update(block)
    };
    let blocks = among.iter().filter(is_left_over);
    blocks
        .map(|block| {
            format!("The configuration has a `{}` block, which GKE does not report", block.name)
        })
        .collect()
}

fn warnings(found: Vec<String>, root: &Path) -> Vec<Diagnostic> {
    let warn = |difference| {
        let warning = Diagnostic::warning("A plan without `gkeform run` may replace this resource");
        warning.at(root.clone()).detail(format!(
            "{difference}. The official provider takes that for a change.\n\nMake the \
             configuration match GKE, or list the argument in `ignore_changes`."
        ))
    };
    found.into_iter().map(warn).collect()
}
