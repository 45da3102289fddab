//! The arguments that both resources have and no API field holds: where the resource lives, its
//! id, its timeouts, whether it may be deleted, and whether its creation has ended.

use super::{diff::Forced, mapping::is_zero, table::Place};
use crate::Context;
use gkeform_value::{Attribute, Block, Diagnostic, Path, Type, Value};

const NAMES: [&str; 7] =
    ["cluster", "deletion_policy", "id", "location", "operation", "project", "timeouts"];

/// Adds the frame's attributes to a resource's schema.
pub fn add_to(block: Block) -> Block {
    let settable = ["deletion_policy", "id", "location", "project"].into_iter();
    settable
        .fold(block, |block, name| {
            block.attribute(name, Attribute::optional_computed(Type::String))
        })
        .attribute("operation", Attribute::computed(Type::String))
}

/// `state` with the frame of `source`.
pub fn framed(mut state: Value, source: &Value) -> Value {
    for name in NAMES {
        state.set(name, source.get(name).clone());
    }
    state
}

/// Where the resource that `value` describes lives.
pub fn place(value: &Value) -> Place<'_> {
    let text = |name| value.get(name).as_nonempty_str();
    Place { project: text("project"), location: text("location") }
}

/// Whether state is of a create that was cut short. It then holds what was asked for, and the
/// name of GKE's operation, as the official provider's does.
pub fn is_unfinished(state: &Value) -> bool {
    state.get("operation").as_nonempty_str().is_some()
}

/// The attribute that forbids deleting the resource, if one does.
pub fn protection(state: &Value) -> Option<&'static str> {
    match state.get("deletion_policy").as_str() {
        Some("ABANDON") => None,
        Some("PREVENT") => Some("deletion_policy"),
        _ => state.get("deletion_protection").is_true().then_some("deletion_protection"),
    }
}

/// Whether destroying the resource only drops it from state.
pub fn is_abandoned(state: &Value) -> bool {
    state.get("deletion_policy").as_str() == Some("ABANDON")
}

/// The planned frame, and what in it forces a replacement.
pub fn plan(
    cx: &Context,
    config: &Value,
    prior: &Value,
) -> Result<(Value, Vec<Forced>), Diagnostic> {
    let mut frame = framed(Value::Null, config);
    let mut forced = Vec::new();
    for (name, resolved) in
        [("project", cx.project_of(config)), ("location", cx.location_of(config))]
    {
        let held = prior.get(name);
        // A change in the provider block never moves a cluster that exists.
        let value = match is_zero(config.get(name)) && !held.is_null() {
            true => held.clone(),
            false => resolved?.map_or(Value::Unknown, Into::into),
        };
        if !held.is_null() && value != *held {
            forced.push(Forced::fixed(Path::from(name), &value));
        }
        frame.set(name, value);
    }
    if is_zero(config.get("deletion_policy")) {
        frame.set("deletion_policy", cx.deletion_policy.clone());
    }
    frame.set("id", if prior.is_null() { Value::Unknown } else { prior.get("id").clone() });
    let settled = !prior.is_null() && !is_unfinished(prior);
    frame.set("operation", if settled { prior.get("operation").clone() } else { Value::Unknown });
    Ok((frame, forced))
}

/// The frame of a resource in or of this cluster.
pub fn of(name: &gkeform_model::ClusterName) -> Value {
    Value::Null.with("project", &name.project).with("location", &name.location)
}
