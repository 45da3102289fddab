//! What `ignore_changes` does to a cluster's `node_pool` blocks.
//!
//! The engine copies what is ignored from state into the configuration before we see it. It goes by
//! index, and we match blocks to pools by name, so what it copies may be another pool's.

use crate::{common::name_of, pool::plan::may_recreate_nodes, rows::POOL};
use gkeform_mapping::Diff;
use gkeform_value::{Diagnostic, Path, Value};

/// Whether the whole block is a copy of an entry in state, which shows by its outputs.
pub fn is_copied_from_state(block: &Value) -> bool {
    !block.is_unknown() && !block.get("instance_group_urls").is_null()
}

/// Whether the block asks for a change that would touch nodes, and whose value may have been copied
/// from `other`, the entry that state has at the block's index.
pub fn may_be_copied_from(other: &Value, block: &Value, diff: &Diff) -> bool {
    diff.differences.iter().any(|difference| {
        let argument = difference.argument;
        let touches_nodes = ["node_count", "node_locations"].contains(&argument.path.as_str())
            || may_recreate_nodes(argument)
            || !POOL.can_update(argument);
        let written = block.get_nested(&argument.path);
        touches_nodes && !written.is_null() && written == other.get_nested(&argument.path)
    })
}

/// For a pool whose changes may have been copied.
pub fn postponed(pool: &Value, path: &Path) -> Diagnostic {
    let summary = format!("The changes to node pool `{}` wait for the next apply", name_of(pool));
    let detail = "State lists a different pool at this block's index, and the block has one of \
                  that pool's values. `ignore_changes` works by index, so it may have copied the \
                  value from the wrong pool. To be safe, this apply only puts the pools in state \
                  in the order of the blocks, and the next plan shows the changes that you wrote. \
                  Unless you also add a block, the deletion of pools whose blocks you removed \
                  waits too.";
    Diagnostic::warning(summary).detail(detail).at(path.clone())
}

/// For a pool that seems to have lost its block, while a copy hides what one block really says.
pub fn cannot_tell_what_goes(pool: &Value) -> Diagnostic {
    let summary = format!("Cannot tell whether node pool `{}` is still wanted", name_of(pool));
    let detail = "No `node_pool` block names this pool, but `ignore_changes` hides a whole block \
                  from gkeform, and that block may be this pool's. Take the block out of \
                  `ignore_changes` for this apply.";
    Diagnostic::error(summary).detail(detail).at("node_pool")
}
