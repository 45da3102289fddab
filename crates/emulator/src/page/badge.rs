//! The status of a cluster or a pool, and what GKE says about it.

use gkeform_model::json::JsonPath;
use maud::{Markup, html};
use serde_json::Value;
use std::collections::BTreeSet;

pub fn status(status: &str) -> Markup {
    let class = match status {
        "RUNNING" => "good",
        "PROVISIONING" | "RECONCILING" | "STOPPING" => "busy",
        _ => "bad",
    };
    html! { @if !status.is_empty() { span.badge.(class) { (status) } } }
}

/// The status message of a cluster or pool, and those of its conditions, which often repeat it.
pub fn messages(body: &Value) -> Markup {
    let conditions = body.list_at("conditions").iter().map(|it| it.str_at("message"));
    let mut messages: BTreeSet<&str> = conditions.chain([body.str_at("statusMessage")]).collect();
    messages.remove("");
    html! { @for message in messages { p.message { (message) } } }
}
