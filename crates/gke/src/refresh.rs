//! A resource's state and notes after a refresh or an import.

use crate::{
    cluster::{
        self,
        default_pool::{default_pool, removes_default},
        labels::LabelPolicy,
        plan::pools_mut,
    },
    common::{Kind, explain_status, is_healthy, is_troubled, is_unfinished, name_of, skips_pools},
    notes::{Notes, Origin},
    pool,
};
use gkeform_model::{Groups, json::JsonPath};
use gkeform_value::Value;
use serde_json::Value as Json;
use std::collections::HashSet;

/// The state for what GKE holds, less the arguments that the provider block decides. Without
/// `groups`, Compute Engine was not asked.
pub fn refreshed(
    kind: Kind,
    api: &Json,
    groups: Option<&Groups>,
    mut state: Value,
    notes: &mut Notes,
) -> Value {
    notes.deletion_failed &= api.str_at("status") == "ERROR";
    notes.is_being_deleted = notes.deletion_failed || api.str_at("status") == "STOPPING";
    notes.planned_pool = None;
    if is_unfinished(&state) {
        follow_creation(kind, api, &mut state, notes);
        return state;
    }
    if notes.origin == Origin::Applied {
        forget_flags_never_sent(&mut state);
        pools_mut(&mut state).iter_mut().for_each(forget_flags_never_sent);
    }
    if kind == Kind::Pool {
        notes.sizes.clear();
        if let Some(groups) = groups {
            pool::state::note_size(api, groups, notes);
        }
        return pool::state::stored(api, groups, &state, notes.pool.as_ref());
    }
    cluster::state::note_pools(api, groups, notes);
    let mut current = cluster::state::stored(api, groups, &state, notes);
    update_ownership(&mut current, notes);
    if has_new_throwaway(&state, &current) {
        // The next plan then names the pool's deletion.
        current.set("remove_default_node_pool", false);
    }
    current
}

/// A replacement that is killed leaves the old state standing for a new cluster of the same name,
/// whose default pool has not been removed yet. A new cluster shows by its certificate.
fn has_new_throwaway(last: &Value, current: &Value) -> bool {
    let certificate = "master_auth.cluster_ca_certificate";
    let known = last.get_nested(certificate).as_nonempty_str();
    let is_another_cluster = known.is_some() && known != current.get_nested(certificate).as_str();
    is_another_cluster
        && removes_default(last)
        && default_pool(last).is_none()
        && default_pool(current).is_some()
}

/// The state of a resource that is imported.
pub fn imported(kind: Kind, api: &Json, groups: &Groups, labels: &LabelPolicy) -> (Value, Notes) {
    let notes = Notes { origin: Origin::Imported, ..Notes::default() };
    let mut state;
    if kind == Kind::Pool {
        state = pool::state::stored(api, Some(groups), &Value::Null, None);
        pool::state::adopt_taints(&mut state);
    } else {
        state = cluster::state::stored(api, Some(groups), &Value::Null, &notes);
        state.set("deletion_protection", true);
        labels.adopt(&mut state);
    }
    (state, notes)
}

/// Notes that the create failed. Nothing has ever run there, so nothing is left to protect.
pub fn mark_failed(state: &mut Value, notes: &mut Notes, reason: String) {
    notes.failure = Some(reason);
    if state.get("deletion_protection").is_true() {
        state.set("deletion_protection", false);
        notes.protection_lifted = true;
    }
}

/// Whether a new resource with this status has to be made again. A degraded cluster does run, and
/// may hold workloads by now.
pub fn has_failed(kind: Kind, status: &str) -> bool {
    status == "ERROR" || (kind == Kind::Pool && is_troubled(status))
}

/// State keeps what an unfinished create asked for. Only its verdict follows GKE.
fn follow_creation(kind: Kind, api: &Json, state: &mut Value, notes: &mut Notes) {
    let earlier = notes.failure.take();
    if has_failed(kind, api.str_at("status")) {
        mark_failed(state, notes, earlier.unwrap_or_else(|| explain_status(api)));
    } else if notes.protection_lifted && !notes.is_being_deleted {
        // GKE has repaired it, so it may be in use.
        notes.protection_lifted = false;
        state.set("deletion_protection", true);
    }
}

/// Where GKE reports no CPU quota flag, the quota is on. The official provider stores `false` all
/// the same, and its state must still plan nothing. Once the state is ours, it tells the truth.
fn forget_flags_never_sent(resource: &mut Value) {
    let path = "node_config.kubelet_config.cpu_cfs_quota";
    if resource.get_nested(path).as_bool() == Some(false) {
        resource.set_nested(path, Value::Null);
    }
}

/// A pool that has gone is no longer the cluster's: a later one of that name may be a resource's.
fn update_ownership(state: &mut Value, notes: &mut Notes) {
    if skips_pools(state) {
        return;
    }
    let existing: HashSet<&str> = state.get("node_pool").items().iter().map(name_of).collect();
    notes.inline.retain(|name, _| existing.contains(name.as_str()));
    notes.inherited_pools.retain(|name| existing.contains(name.as_str()));
    let recorded = state.get("declared_node_pools");
    let is_working =
        |name: &String| notes.statuses.get(name).is_none_or(|status| is_healthy(status));
    let declared: Value = if !recorded.is_null() {
        recorded.strs().filter(|name| existing.contains(name)).collect()
    } else if notes.origin == Origin::Applied && notes.inline.keys().all(is_working) {
        // An earlier release kept these names only in its notes.
        notes.inline.keys().collect()
    } else {
        return;
    };
    state.set("declared_node_pools", declared);
}
