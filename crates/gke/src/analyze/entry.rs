//! Picks the analysis for each kind of change.

use super::{cluster, context::Context, deletion, pool};
use crate::{
    change_set::{Action, ChangeSet},
    common::{Kind, is_abandoned, site_of},
    facts::Facts,
    notes::Notes,
    rows::{CLUSTER, POOL},
};
use gkeform_mapping::{Argument, Form};
use gkeform_value::Value;

/// What going from `before` to `after` does to a cluster or a pool.
///
/// `before` is the prior state, or null for a create. `after` is the planned state, which may hold
/// unknown values, or null for a delete. Either may come from the official provider.
pub fn analyze(before: &Value, after: &Value, facts: &Facts) -> ChangeSet {
    let no_notes = Notes::default();
    let implied_config;
    let config = match facts.config {
        Some(config) => config,
        None => {
            implied_config = config_implied_by(facts.kind, after, !before.is_null());
            &implied_config
        }
    };
    let site = site_of(if after.is_null() { before } else { after });
    let notes = facts.notes.unwrap_or(&no_notes);
    let cx = Context { before, after, config, notes, site: &site, facts };

    if after.is_null() && is_abandoned(before) {
        return ChangeSet::new(facts.kind.target(before), Action::Abandon);
    }
    if after.is_null() {
        return deletion::analyze(&cx, Action::Delete);
    }
    let Some(forced) = facts.replacement else { return create_or_update(&cx) };

    // The engine makes a replacement out of a delete and a create, in either order.
    let mut changes = deletion::analyze(&cx, Action::Replace(forced.to_vec()));
    let predecessor = changes.impact.pools.first().map(|pool| pool.size.total());
    let facts = Facts { live: None, predecessor, ..*facts };
    let created =
        create_or_update(&Context { before: &Value::Null, notes: &no_notes, facts: &facts, ..cx });
    for step in created.steps {
        changes.add_stage([(step.target, step.work)]);
    }
    changes.impact.pools.extend(created.impact.pools);
    // Our own findings on the new resource come when the engine plans it as a create.
    changes.findings.extend(created.findings.into_iter().filter(|finding| finding.rule.is_some()));
    changes.desired = created.desired;
    changes
}

fn create_or_update(cx: &Context) -> ChangeSet {
    match cx.facts.kind {
        Kind::Cluster => cluster::analyze(cx),
        Kind::Pool => pool::analyze(cx),
    }
}

/// The configuration that would give this planned value, if GKE is to choose all that it can.
fn config_implied_by(kind: Kind, planned: &Value, is_update: bool) -> Value {
    let mut config = planned.clone();
    if kind == Kind::Pool {
        drop_from_pool(&mut config, is_update);
        return config;
    }
    drop_what_gke_chooses(&CLUSTER.arguments, &mut config);
    if let Some(node_config) = POOL.argument("node_config") {
        drop_what_gke_chooses(std::slice::from_ref(node_config), &mut config);
    }
    if config.get("node_pool").is_unknown() {
        config.take("node_pool");
    }
    for pool in crate::cluster::plan::pools_mut(&mut config) {
        drop_from_pool(pool, is_update);
    }
    config
}

/// A plan leaves the version of a running pool unknown when it asks for an alias such as `1.34`.
/// That is an upgrade, and must not pass for a version that is left out.
fn drop_from_pool(pool: &mut Value, is_update: bool) {
    let is_upgraded = is_update && pool.get("version").is_unknown();
    drop_what_gke_chooses(&POOL.arguments, pool);
    if is_upgraded {
        pool.set("version", Value::Unknown);
    }
}

fn drop_what_gke_chooses(arguments: &[Argument], object: &mut Value) {
    for argument in arguments {
        let Some(value) = object.get_mut(&argument.name) else { continue };
        if value.is_unknown() && (argument.is_computed() || argument.unset_as.is_some()) {
            object.take(&argument.name);
        } else if !matches!(argument.form, Form::Attribute(_)) {
            for block in value.items_mut() {
                drop_what_gke_chooses(&argument.children, block);
            }
        }
    }
}
