//! A pool's state and its size, from what GKE and Compute Engine report.

use crate::{
    common::{ignores_size, name_of},
    notes::{Notes, PoolNotes},
    rows::POOL,
    size::{Count, Size},
};
use gkeform_mapping::{extra, read};
use gkeform_model::{Groups, json::JsonPath, version};
use gkeform_value::Value;
use serde_json::Value as Json;

/// The state to store. Without `groups`, Compute Engine was not asked.
///
/// A size or version that the configuration pins keeps its value while GKE's automation moves the
/// real one, so that a plan shows exactly the user's own changes to it.
pub fn stored(
    pool: &Json,
    groups: Option<&Groups>,
    last_known: &Value,
    notes: Option<&PoolNotes>,
) -> Value {
    let mut state = read(&POOL.arguments, pool, last_known);
    let last_count = last_known.get("node_count").as_i64();
    match groups {
        Some(groups) if !ignores_size(last_known) => {
            add_groups(&mut state, pool, groups, last_count)
        }
        _ => {
            state.set("node_count", last_count.or(pool.int_at("initialNodeCount")).unwrap_or(0));
            state.set("managed_instance_group_urls", Value::List(Vec::new()));
        }
    }
    extra::show_drift(&POOL, &mut state, pool);

    let Some(notes) = notes else { return state };
    let stays_autoscaled =
        !last_known.get("autoscaling").is_null() && pool.is_true("autoscaling.enabled");
    let is_size_pinned = notes.and_previous().any(|notes| notes.node_count.is_some());
    if stays_autoscaled && is_size_pinned && last_count.is_some() {
        state.set("node_count", last_count);
    }
    if let Some(pin) = notes.and_previous().find_map(|notes| notes.version.as_ref())
        && let Some(last_version) = last_known.get("version").as_nonempty_str()
        && state.get_nested("management.auto_upgrade").is_true()
        && version::is_older(pin, pool.str_at("version"))
    {
        state.set("version", last_version);
    }
    state
}

/// `node_count` is the nodes per group, rounded down, as in the official provider. If Compute
/// Engine reports none of the groups, it stays as it was: that does not show that they are empty.
fn add_groups(state: &mut Value, pool: &Json, groups: &Groups, last_count: Option<i64>) {
    let (mut urls, mut managed, mut nodes) = (Vec::new(), Vec::new(), 0_i64);
    for url in pool.strs_at("instanceGroupUrls") {
        if let Some(group) = groups.get(url) {
            urls.push(url);
            managed.push(group.instance_group.as_str());
            nodes = nodes.saturating_add(group.size);
        }
    }
    state.set("node_count", nodes.checked_div(urls.len() as i64).or(last_count));
    state.set("instance_group_urls", urls);
    state.set("managed_instance_group_urls", managed);
}

/// Notes the size of the API's `pool`, unless its `node_count` in state tells it exactly.
pub fn note_size(pool: &Json, groups: &Groups, notes: &mut Notes) {
    let size = Size::of_groups(pool, groups);
    if size.per_zone().is_some() && !pool.is_true("autoscaling.enabled") {
        return;
    }
    let per_zone = match size {
        Size::PerZone(per_zone) => per_zone,
        _ => Default::default(),
    };
    notes.sizes.insert(pool.str_at("name").into(), per_zone);
}

/// A pool's size as far as its state tells. `owner` is the resource whose state and notes these
/// are: the pool itself, or the cluster that lists it.
pub fn size_in_state(pool: &Value, owner: &Value, notes: &Notes) -> Size {
    let zones = zones_of(pool);
    let limit = autoscaling_limit(pool, zones.len());
    let within_limit = || limit.map_or(Size::Unknown, |most| Size::Range { least: 0, most });
    if let Some(per_zone) = notes.sizes.get(name_of(pool)) {
        return if per_zone.is_empty() { within_limit() } else { Size::PerZone(per_zone.clone()) };
    }
    let is_inline = !owner.get("node_pool").is_null();
    let pool_notes = if is_inline { notes.inline.get(name_of(pool)) } else { notes.pool.as_ref() };
    let is_autoscaled = !pool.get("autoscaling").items().is_empty();
    let is_pinned = is_autoscaled && pool_notes.is_some_and(|notes| notes.node_count.is_some());
    // State lists only the groups whose size was read.
    let was_read = !ignores_size(owner)
        && !ignores_size(pool)
        && !zones.is_empty()
        && pool.get("instance_group_urls").items().len() >= zones.len();
    let per_zone = pool.get("node_count").as_i64().and_then(|count| u64::try_from(count).ok());
    let Some(per_zone) = per_zone.filter(|_| was_read && !is_pinned) else { return within_limit() };
    if !is_autoscaled || zones.len() == 1 {
        return Size::even(per_zone, &zones);
    }
    // The autoscaler fills zones unevenly, and `node_count` is their average, rounded down.
    let least = per_zone.saturating_mul(zones.len() as u64);
    Size::of_total(Count { least, most: Some(least.saturating_add(zones.len() as u64 - 1)) })
}

/// The zones in a pool's state or plan.
pub(crate) fn zones_of(pool: &Value) -> Vec<String> {
    pool.get("node_locations").strs().map(Into::into).collect()
}

/// The most nodes that the autoscaler gives a pool in this many zones, if it has a limit.
pub(crate) fn autoscaling_limit(pool: &Value, zones: usize) -> Option<u64> {
    let limit = |path| u64::try_from(pool.get_nested(path).as_i64()?).ok().filter(|most| *most > 0);
    let per_zone = limit("autoscaling.max_node_count").filter(|_| zones > 0);
    limit("autoscaling.total_max_node_count")
        .or(per_zone.map(|most| most.saturating_mul(zones as u64)))
}

/// Gives an imported pool the taints that are not GKE's own, so that a configuration that names
/// them plans no change.
pub fn adopt_taints(state: &mut Value) {
    let Some(argument) = POOL.argument("node_config.taint") else { return };
    let mut taints = state.get_nested("node_config.effective_taints").items().to_vec();
    taints.retain(|taint| !argument.is_gke_entry(taint.get("key").as_str().unwrap_or_default()));
    state.set_nested("node_config.taint", taints.into());
}
