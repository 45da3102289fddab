//! Which pool each `node_pool` block stands for.

use super::ownership::Ownership;
use crate::{
    common::name_of,
    pool::names::{is_generated_from, name_or_prefix, prefix_of},
};
use gkeform_mapping::{Diff, zero::is_zero};
use gkeform_value::Value;
use std::collections::{HashMap, HashSet};

/// For each block, the index of its pool in `pools`, or `None` for a new pool. `plan` plans a block
/// against a pool.
///
/// A block with a name takes the pool of that name. One without takes, of the pools that its prefix
/// may have named, the one that is nearest to its settings. So the order of blocks never matters.
pub fn match_blocks(
    blocks: &[&Value],
    pools: &[Value],
    ownership: &Ownership,
    plan: impl Fn(&Value, &Value) -> Diff,
) -> Vec<Option<usize>> {
    let by_name: HashMap<&str, usize> = pools.iter().map(name_of).zip(0..).collect();
    let mut matches = vec![None; blocks.len()];
    let mut unnamed = Vec::new();
    for (position, block) in blocks.iter().enumerate() {
        if let Some(name) = block.get("name").as_nonempty_str() {
            matches[position] = by_name.get(name).copied();
        } else if name_or_prefix(block).is_some() {
            unnamed.push(position);
        }
    }
    let mut taken: HashSet<usize> = matches.iter().flatten().copied().collect();
    let prefixes: Vec<&str> = unnamed.iter().map(|position| prefix_of(blocks[*position])).collect();

    // Blocks that fit a pool exactly choose first, so that a changed one cannot take their pool.
    for must_fit_exactly in [true, false] {
        for &position in &unnamed {
            if matches[position].is_some() {
                continue;
            }
            let block = blocks[position];
            let mut best = None;
            for (index, pool) in pools.iter().enumerate() {
                if taken.contains(&index) || !may_have_named(block, pool, &prefixes, ownership) {
                    continue;
                }
                let diff = plan(block, pool);
                // The official provider's state has a prefix only for the pool of a block.
                let had_a_block = ownership.is_unrecorded() && !is_zero(pool.get("name_prefix"));
                let is_ours =
                    ownership.is_ours(name_of(pool)) || ownership.is_imported() || had_a_block;
                // A pool that is not ours was made by a killed apply, or else is somebody's.
                let fits = diff.differences.is_empty()
                    || (!must_fit_exactly && (is_ours || diff.forced.is_empty()));
                let rank = (!diff.forced.is_empty(), !is_ours, diff.differences.len(), index);
                if fits && best.is_none_or(|best| rank < best) {
                    best = Some(rank);
                }
                if is_ours && diff.differences.is_empty() {
                    break;
                }
            }
            if let Some((.., index)) = best {
                matches[position] = Some(index);
                taken.insert(index);
            }
        }
    }
    matches
}

/// Whether the pool's name may come from this block's prefix, and from no other of `prefixes`.
fn may_have_named(block: &Value, pool: &Value, prefixes: &[&str], ownership: &Ownership) -> bool {
    let (prefix, name) = (prefix_of(block), name_of(pool));
    if ownership.is_abandoned(name) || !name.starts_with(prefix) {
        return false;
    }
    if let Some(recorded) = pool.get("name_prefix").as_nonempty_str() {
        return recorded == prefix;
    }
    // A random suffix may begin like the end of a longer prefix, so its length decides first.
    let makers = prefixes.iter().filter(|other| is_generated_from(name, other));
    if let Some(maker) = makers.max_by_key(|other| other.len()) {
        return *maker == prefix;
    }
    let longer_one_fits =
        prefixes.iter().any(|other| other.len() > prefix.len() && name.starts_with(other));
    // An import may have found any name, and the block that adopted it has no record of a prefix.
    let may_be_adopted = ownership.is_imported() || ownership.is_ours(name);
    !longer_one_fits && may_be_adopted
}
