//! What a user should know about a change, apart from its impact and the rules' findings.

use super::context::Context;
use crate::{
    common::Kind,
    defaults::{self, Subject},
    notes::DefaultNotes,
    pool::{declared::DeclaredPool, names::is_generated_from, state::autoscaling_limit},
    size::Size,
    wording::{append, delete_command, with_import_step},
};
use gkeform_mapping::{Goal, Observed, Omitted};
use gkeform_model::{PoolName, Target, json::JsonPath, version};
use gkeform_value::{Diagnostic, Path, Value};
use serde_json::Value as Json;
use std::collections::HashSet;

/// For a pool that changes in place, and ends with this `size`.
pub fn on_pool_update(pool: &DeclaredPool, observed: &Observed, size: &Size) -> Vec<Diagnostic> {
    let warn = |what: String, detail: String| {
        let summary = format!("Node pool `{}`: {what}", pool.name);
        Diagnostic::warning(summary).detail(detail).at(pool.path.clone())
    };
    let (goal, total) = (&pool.goal, size.total());
    let mut warnings = Vec::new();

    let running = observed.api.str_at("version");
    if let Some(wanted) = goal.wanted.get("version").as_str()
        && goal.asks_for("version")
        && version::is_older(wanted, running)
    {
        let detail = format!(
            "Its nodes run {running}, which is newer. To keep them there, write that as the \
             pool's version."
        );
        warnings.push(warn(format!("the nodes will go back to version {wanted}"), detail));
    }

    let zones = match size {
        Size::PerZone(zones) => zones.len(),
        _ => observed.api.list_at("locations").len(),
    };
    for (path, factor) in
        [("autoscaling.min_node_count", zones), ("autoscaling.total_min_node_count", 1)]
    {
        let Some(minimum) = goal.wanted.get_nested(path).as_i64() else { continue };
        let needed = i128::from(minimum) * factor as i128;
        if goal.asks_for(path) && total.most.is_some_and(|most| i128::from(most) < needed) {
            let detail = format!(
                "It runs {total} and `{path}` will be {minimum}, but the autoscaler adds nodes only \
                 for waiting pods. To grow it now, also set `node_count` to the size per zone that you want."
            );
            warnings.push(warn("it will be below its new minimum".into(), detail));
        }
    }
    let lowers_limit = ["autoscaling.max_node_count", "autoscaling.total_max_node_count"]
        .iter()
        .any(|path| goal.asks_for(path));
    if let Some(limit) = autoscaling_limit(&goal.wanted, zones)
        && lowers_limit
        && limit < total.least
    {
        let detail = format!(
            "It runs {total} and its maximum will be {limit}. The autoscaler adds no more, and \
             drains the nodes whose pods have room elsewhere."
        );
        warnings.push(warn("it will be above its new maximum".into(), detail));
    }
    warnings
}

/// For a pool resource with new upgrade settings, whose cluster recreates its nodes in the same apply.
pub fn on_late_pace(name: &str) -> Diagnostic {
    let detail = "The apply changes the cluster before its pool resources, and that change \
                  recreates this pool's nodes under the old `upgrade_settings`. To have the new \
                  settings used, apply them first, without the change to the cluster.";
    let summary = format!("Node pool `{name}`: its new upgrade settings come after the recreation");
    Diagnostic::warning(summary).detail(detail).at("upgrade_settings")
}

/// Changes in the extra fields that no call can make. They never cause a replacement.
pub fn on_fixed_extras(goal: &Goal, held: &Json, root: &Path) -> Vec<Diagnostic> {
    let argument = goal.table.extra_argument;
    let mut problems = Vec::new();
    for path in goal.pending_extras(held).iter().filter(|path| goal.table.route(path).is_none()) {
        let detail = format!(
            "`{path}` is fixed at creation, and `extra_api_fields` never causes a replacement by \
             itself. Undo the change, or plan with `-replace`."
        );
        let problem = Diagnostic::error(format!("Cannot change this in `{argument}`"));
        problems.push(problem.detail(detail).at(root.attr(argument)));
    }
    problems
}

/// Entries that an import found and the configuration lacks. They may be another tool's.
pub fn on_unowned_entries(goal: &Goal, prior: &Value, root: &Path) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for argument in goal.asked() {
        let wanted = goal.wanted.get_nested(&argument.path);
        if !argument.shared || argument.omitted == Omitted::Derived || !wanted.is_wholly_known() {
            continue;
        }
        let (mut left, wanted) = (keys_of(prior.get_nested(&argument.path)), keys_of(wanted));
        left.retain(|key| !wanted.contains(key));
        if left.is_empty() {
            continue;
        }
        let detail = format!(
            "The import found `{}`, which the configuration lacks and another tool may have added. \
             To remove one, add it to the configuration, apply, and then take it out again.",
            left.join("`, `")
        );
        let summary = format!("Entries of `{}` are left as they are", argument.path);
        warnings
            .push(Diagnostic::warning(summary).detail(detail).at(argument.attribute_path(root)));
    }
    warnings
}

/// The keys of a map of labels, or of a list of taints.
fn keys_of(entries: &Value) -> Vec<&str> {
    let of_blocks = entries.items().iter().filter_map(|block| block.get("key").as_str());
    entries.entries().keys().map(String::as_str).chain(of_blocks).collect()
}

/// An apply that was killed leaves a pool whose generated name is in no state, and no later create
/// would meet that name. `replaced` is the name of the pool that the new one replaces, or empty.
pub fn on_stray_twin(cx: &Context, goal: &Goal, replaced: &str) -> Option<Diagnostic> {
    // A plan that is made already does not tell which pools its provider had in state.
    let cluster = cx.facts.cluster.filter(|_| cx.facts.config.is_some())?;
    let prefix = goal.wanted.get("name_prefix").as_nonempty_str()?;
    let in_state: HashSet<&str> = cx.facts.pools_in_state.iter().map(String::as_str).collect();
    // GKE lists pools in the order of their creation, and a stray is newer than a tainted pool.
    let twin = cluster.list_at("nodePools").iter().rfind(|pool| {
        let name = pool.str_at("name");
        name != replaced
            && !in_state.contains(name)
            && is_generated_from(name, prefix)
            && could_be_made_from(goal, pool, cluster)
    })?;
    let twin = PoolName::parse(twin.str_at("selfLink"))?;
    let summary = format!("Node pool `{}` has this prefix and these settings already", twin.pool);
    let mut warning = Diagnostic::warning(summary).detail(format!(
        "This plan creates another pool like it. If another resource manages the existing pool, \
         nothing is wrong. To check that, run `terraform state list -id={twin}`."
    ));
    // An import needs an address that is free, and a replacement has none.
    let deletion = format!(
        "If the existing pool is in no state and this plan is a replacement, an interrupted apply \
         left it behind. Delete it first:{}",
        delete_command(&twin)
    );
    if replaced.is_empty() {
        warning = with_import_step(warning, &Target::Pool(twin));
    }
    Some(append(warning, &deletion).at("name_prefix"))
}

/// Whether the API's `pool` has all that `goal` asks for, and nothing that only another create gives.
fn could_be_made_from(goal: &Goal, pool: &Json, cluster: &Json) -> bool {
    let state = goal.observe(pool).state;
    let subject = Subject {
        kind: Kind::Pool,
        config: &goal.wanted,
        state: &state,
        is_applied: true,
        cluster: Some(cluster),
        cluster_changes_zones: false,
    };
    let (_, only_when_new) = defaults::reset(&subject, &DefaultNotes::default());
    goal.pending(&state).is_empty() && only_when_new.is_empty()
}
