//! Planning a create, an update, a replacement or a destroy.

use super::{Job, Managed};
use crate::{
    Context, Result,
    gke::{
        diff::Forced,
        executor::describe,
        frame,
        mapping::Stage,
        memory::{Memory, Origin},
        messages,
        table::Setting,
    },
};
use gkeform_plugin::{Plan, PlanRequest};
use gkeform_value::{Diagnostic, Path, Value};

pub async fn plan(managed: &impl Managed, cx: &Context, request: PlanRequest) -> Result<Plan> {
    let PlanRequest { prior, config, private, .. } = request;
    let mut memory = Memory::load(&private);
    if prior.is_null() {
        // The second plan of a replacement has the old resource's notes. For `-replace` it is the
        // only sign that we get.
        if let Some(attribute) = &memory.protected_by {
            let cause = "The plan asks to replace it, by `-replace` or `replace_triggered_by`.";
            return Err(messages::protected("this resource", attribute, "replace", cause));
        }
        memory = Memory::default();
    }
    let config = managed.locate(config);
    let (mut frame, mut forced) = frame::plan(cx, &config, &prior)?;
    let stage = if frame::is_unfinished(&prior) { Stage::Resume } else { Stage::Plan };
    let place = frame.clone();
    let setting = Setting { config: &config, prior: &prior, place: frame::place(&place) };
    let proposal = managed.propose(cx, setting, &memory, stage);
    let mut diagnostics = proposal.diagnostics;
    forced.extend(proposal.forced);
    if let Some(reason) = &memory.failure {
        forced.push(Forced {
            path: Path::from("operation"),
            reason: format!("Its creation failed. {reason}"),
        });
    }
    // `cluster` is a name or an id, and either is the same cluster.
    if !prior.is_null() && forced.is_empty() {
        frame.set("cluster", prior.get("cluster").clone());
    }

    // The official provider does not store a change of timeouts alone, and an import has none.
    let stores_timeouts = memory.origin == Origin::Applied;
    let new_timeouts = frame.get("timeouts") != prior.get("timeouts");
    let new_policy = frame.get("deletion_policy") != prior.get("deletion_policy")
        && !(prior.get("deletion_policy").is_null()
            && frame.get("deletion_policy").as_str() == Some("DELETE"));
    let changed =
        proposal.changed || stage == Stage::Resume || new_policy || new_timeouts && stores_timeouts;
    memory.protected_by = frame::protection(&prior).map(Into::into);
    let private = memory.save();
    if !changed && forced.is_empty() {
        return Ok(Plan { state: prior, private, diagnostics, ..Plan::default() });
    }
    if new_timeouts && !stores_timeouts && !prior.is_null() && !config.is_wholly_known() {
        frame.set("timeouts", Value::Unknown);
    }
    let planned = frame::framed(proposal.planned, &frame);
    if forced.is_empty() {
        diagnostics
            .extend(managed.review(cx, Job { setting, planned: &planned, memory: &memory }).await);
    } else {
        diagnostics.extend(
            deletion(managed, &prior, &messages::reasons(&forced))
                .map(|said| said.at(forced[0].path.clone())),
        );
    }
    let requires_replace = forced.into_iter().map(|forced| forced.path).collect();
    Ok(Plan { state: planned, requires_replace, private, diagnostics })
}

/// The refusal or the warning for a plan that deletes a resource. A replacement has a `cause`.
pub fn deletion(managed: &impl Managed, state: &Value, cause: &str) -> Option<Diagnostic> {
    let action = if cause.is_empty() { "destroy" } else { "replace" };
    match frame::protection(state) {
        Some(attribute) => {
            Some(messages::protected(&describe(&managed.target(state)), attribute, action, cause))
        }
        None if frame::is_abandoned(state) && cause.is_empty() => None,
        None => managed.farewell(state, cause),
    }
}
