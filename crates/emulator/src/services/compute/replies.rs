//! Answers in the form that Compute Engine gives them.

use super::filter::Filter;
use crate::{
    links::compute_link,
    reply::{Failure, Request, Result},
    services::paging::page,
};
use gkeform_model::json::JsonPath;
use serde_json::{Value, json};

pub fn not_found(path: &str) -> Failure {
    Failure::not_found(format!("The resource '{path}' was not found"))
}

/// A page of a Compute list.
pub fn list(request: &Request, kind: &str, items: impl Iterator<Item = Value>) -> Result<Value> {
    let filter = Filter::of(request)?;
    let mut reply =
        page(request, "items", 500, items.filter(|item| filter.passes(item)), |item| item)?;
    reply.set_at("kind", format!("compute#{kind}List"));
    Ok(reply)
}

/// Compute's operations are done as soon as they begin, so none needs keeping.
pub fn operation(parent: &str, name: &str) -> Value {
    let mut operation = json!({
        "kind": "compute#operation",
        "name": name,
        "status": "DONE",
        "progress": 100,
        "selfLink": compute_link(&format!("{parent}/operations/{name}")),
    });
    if parent.contains("/regions/") {
        operation.set_at("region", compute_link(parent));
    }
    operation
}
