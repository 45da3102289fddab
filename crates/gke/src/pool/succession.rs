//! One pool taking over from another.

use super::{
    names::is_generated_from,
    state::{autoscaling_limit, stored},
};
use crate::{
    cluster::ownership::is_auto_provisioned,
    common::{is_troubled, name_of},
    facts::Successor,
    notes::Notes,
    rows::POOL,
    size::{Count, Size},
};
use gkeform_mapping::differences;
use gkeform_model::json::JsonPath;
use gkeform_value::Value;
use serde_json::Value as Json;
use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

/// Of pools that their names do not tell apart, we compare the settings of at most this many, so
/// that replacing hundreds of them takes no quadratic time.
const MOST_COMPARED: usize = 16;

/// Whether the configuration decides the pool's size, so that it cannot start any larger.
pub fn has_fixed_size(config: &Value) -> bool {
    let is_pinned = !config.get("node_count").is_null() && config.get("autoscaling").is_null();
    // GKE wants these pools to start empty, and adds nodes only when a workload asks for them.
    let starts_empty = config.get_nested("queued_provisioning.enabled").is_true()
        || config.get_nested("node_config.flex_start").is_true();
    is_pinned || starts_empty
}

/// The nodes that a successor of the API's `pool`, which has this `size`, is to take over. A broken
/// pool may be a successor that never got the nodes that it was created for.
pub fn nodes_to_hand_on(pool: &Json, size: &Size) -> Count {
    if !is_troubled(pool.str_at("status")) {
        return size.total();
    }
    let per_zone = pool["initialNodeCount"].as_u64().unwrap_or(0);
    let zones = pool.list_at("locations").len() as u64;
    size.total().max(Count::exactly(per_zone.saturating_mul(zones)))
}

/// The nodes in each of its `zones` that let `successor` take over from a pool with `old` nodes,
/// as far as its own limits allow.
pub(crate) fn size_to_take_over(old: Count, successor: &Value, zones: usize) -> u64 {
    let zones = zones.max(1);
    let needed = old.least.div_ceil(zones as u64);
    match autoscaling_limit(successor, zones) {
        // GKE takes a size per zone. Where the limit is below one in each, an empty pool would leave
        // the pods nowhere to go, and the autoscaler removes the excess.
        Some(limit) => needed.min((limit / zones as u64).max(1)),
        None => needed,
    }
}

/// How far apart the settings of two pools are.
fn distance(old: &Value, new: &Value) -> usize {
    differences(&POOL.arguments, old, new).len()
}

/// How alike two names are: the length of the words that they share. People rename `web-v1` to
/// `web-v2`, and not to `db-v2`.
pub fn likeness(old: &str, new: &str) -> usize {
    let new: Vec<&[u8]> = words(new).collect();
    words(old).filter(|word| new.contains(word)).map(<[u8]>::len).sum()
}

/// The runs of letters and of digits in a name.
fn words(name: &str) -> impl Iterator<Item = &[u8]> {
    name.split('-')
        .flat_map(|part| part.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()))
}

/// Whether pods that run on `old` could move to `new`, as far as taints and GPUs tell.
fn takes_the_same_pods(old: &Value, new: &Value) -> bool {
    let has_gpus =
        |pool: &Value| !pool.get_nested("node_config.guest_accelerator").items().is_empty();
    // The entry of a pool that no apply of ours has declared lists its taints only as effective ones.
    let lists = ["node_config.taint", "node_config.effective_taints"];
    let tolerated = lists.map(|path| old.get_nested(path).items()).concat();
    let mut taints = new.get_nested("node_config.taint").items().iter();
    has_gpus(old) == has_gpus(new) && taints.all(|taint| tolerated.contains(taint))
}

/// For each `new` pool, the one of those `going` that it stands in for. `None` in `new` is a pool that
/// needs none. Only a pool whose pods it could run is taken, and names that are most alike pair first.
pub(crate) fn pair_renamed<'a>(
    going: &[&'a Value],
    new: &[Option<&Value>],
) -> Vec<Option<&'a Value>> {
    // The random end of a generated name is not known at plan, and the apply must pair as the plan did.
    let label = |pool: &Value| {
        pool.get("name_prefix").as_nonempty_str().unwrap_or(name_of(pool)).to_owned()
    };
    let old_labels: Vec<String> = going.iter().map(|pool| label(pool)).collect();
    let mut pairs = Vec::new();
    for (place, pool) in new.iter().enumerate() {
        let Some(pool) = pool else { continue };
        let new_label = label(pool);
        let mut alike: Vec<_> = (0..going.len())
            .filter(|&old| takes_the_same_pods(going[old], pool))
            .map(|old| (Reverse(likeness(&old_labels[old], &new_label)), old))
            .collect();
        alike.sort();
        for (rank, (likeness, old)) in alike.into_iter().enumerate() {
            let distance =
                if rank < MOST_COMPARED { distance(going[old], pool) } else { usize::MAX };
            pairs.push((likeness, distance, place, old));
        }
    }
    pairs.sort();
    let (mut paired, mut is_taken) = (vec![None; new.len()], vec![false; going.len()]);
    for (.., place, old) in pairs {
        if paired[place].is_none() && !is_taken[old] {
            (paired[place], is_taken[old]) = (Some(going[old]), true);
        }
    }
    paired
}

/// What one apply has done with the pools of a cluster so far.
#[derive(Default)]
pub struct Arrivals {
    /// The pools that it has created, each with whether its size is fixed.
    pub created: HashMap<String, bool>,
    /// The pools that it has taken for successors.
    pub taken: HashSet<String>,
}

/// How well a pool fits as a successor. The fields count in their order, and less is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    evidence: Evidence,
    likeness: Reverse<usize>,
    is_taken: bool,
}

/// Why a pool may be the successor, from the strongest reason to the weakest.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    JustMadeFromThePrefix,
    Noted,
    JustMade,
    MadeFromThePrefix,
    Younger,
}

/// The pool of `cluster` that has been created to take the place of `old`, which is added to the
/// taken ones. The engine does not say which that is, so names and then settings decide.
pub fn choose_successor(
    old: &Value,
    notes: &Notes,
    cluster: &Json,
    arrivals: &mut Arrivals,
) -> Option<Successor> {
    let prefix = old.get("name_prefix").as_nonempty_str();
    let rank = |name: &str| {
        let has_prefix = prefix.is_some_and(|prefix| is_generated_from(name, prefix));
        let evidence = match (arrivals.created.contains_key(name), has_prefix) {
            (true, true) => Evidence::JustMadeFromThePrefix,
            _ if notes.successor.as_deref() == Some(name) => Evidence::Noted,
            (true, false) => Evidence::JustMade,
            (false, true) => Evidence::MadeFromThePrefix,
            (false, false) => Evidence::Younger,
        };
        // The random end of a generated name says nothing.
        let likeness = if has_prefix { 0 } else { likeness(prefix.unwrap_or(name_of(old)), name) };
        let is_taken = arrivals.taken.contains(name);
        Rank { evidence, likeness: Reverse(likeness), is_taken }
    };

    // GKE lists pools in the order of their creation, so the newest is ranked first.
    let pools = cluster.list_at("nodePools");
    let own_place = pools.iter().position(|pool| pool.str_at("name") == name_of(old))?;
    let mut candidates = Vec::new();
    for (place, pool) in pools.iter().enumerate().rev() {
        let name = pool.str_at("name");
        let rank = rank(name);
        let is_younger = place > own_place && !is_auto_provisioned(name);
        let may_succeed = is_younger || (place != own_place && rank.evidence != Evidence::Younger);
        if may_succeed && pool.str_at("status") != "STOPPING" {
            candidates.push((rank, pool));
        }
    }
    let best = candidates.iter().map(|(rank, _)| rank).min()?;
    let tied = candidates.iter().filter(|(rank, _)| rank == best).take(MOST_COMPARED);
    let (_, live) = tied.min_by_key(|(_, pool)| {
        let settings = stored(pool, None, &Value::Null, None);
        (!takes_the_same_pods(old, &settings), distance(old, &settings))
    })?;

    let name = live.str_at("name");
    arrivals.taken.insert(name.into());
    let has_fixed_size =
        arrivals.created.get(name).copied().unwrap_or(!live.is_true("autoscaling.enabled"));
    Some(Successor { live: Json::clone(live), has_fixed_size })
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    /// The successor of each `old` pool in turn, in a cluster that has the `new` pools too.
    fn successors(old: &[&str], new: &[&str], is_just_made: bool) -> Vec<String> {
        let pools: Vec<Json> = old.iter().chain(new).map(|name| json!({"name": name})).collect();
        let (cluster, mut arrivals) = (json!({"nodePools": pools}), Arrivals::default());
        if is_just_made {
            arrivals.created.extend(new.iter().map(|name| (name.to_string(), false)));
        }
        let mut choose = |name: &str| {
            let old = Value::object([("name", name.into())]);
            choose_successor(&old, &Notes::default(), &cluster, &mut arrivals).unwrap()
        };
        old.iter().map(|name| choose(name).live.str_at("name").into()).collect()
    }

    #[test]
    fn each_pool_pairs_with_the_one_whose_name_is_most_alike() {
        for is_just_made in [true, false] {
            let found =
                successors(&["web-v1", "db-v1"], &["db-v2", "batch", "web-v2"], is_just_made);
            assert_eq!(found, ["web-v2", "db-v2"]);
        }
    }

    #[test]
    fn pools_that_nothing_tells_apart_get_a_successor_each() {
        assert_eq!(successors(&["a", "b"], &["c", "d"], true), ["d", "c"]);
    }
}
