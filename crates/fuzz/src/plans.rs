//! The changes in the seeds of both forms of plan, and the review that both go through.

use crate::{
    material::{SECRET, attributes_of, now, stored_resources},
    msgpack::UNKNOWN,
};
use gkeform::{review::parse_plan, secrets::Secrets};
use gkeform_review::{Format, Options, Review, Switches, render, report::OWN_FIELDS, review};
use gkeform_value::Value;
use serde_json::{Value as Json, json};
use std::path::Path;

pub const PROVIDERS: [&str; 2] = ["example.com/hashicorp/google", "gkeform.local/gkeform/gke"];

/// The parts of addresses and references.
pub const WORDS: &[&[u8]] = &[
    b"module.gke.",
    b"data.",
    b"ephemeral.",
    b"var.",
    b"local.",
    b"each.value",
    b"[0]",
    b"[\"a\"]",
    b"[*]",
    b"google_container_cluster",
    b"google_container_node_pool",
    b"google_compute_subnetwork",
    b"google_project_service",
    b"google_service_account",
    b"dynamic \"node_pool\" {\n",
    b"for_each = ",
    b"<<E\n",
    b"${",
];

/// What a plan does to one of the stored resources.
pub struct Change {
    pub resource: Json,
    pub address: String,
    pub actions: &'static [&'static str],
    pub before: Json,
    pub after: Json,
}

/// Each kind of change, to a cluster with pools in blocks and to one with a pool resource.
pub fn changes() -> Vec<Vec<Change>> {
    let all_actions: [&[&str]; 6] = [
        &["no-op"],
        &["create"],
        &["update"],
        &["delete"],
        &["delete", "create"],
        &["create", "delete"],
    ];
    let resources = stored_resources();
    let mut plans = Vec::new();
    for name in ["simple", "this", "scaled"] {
        for actions in all_actions {
            let named = resources.iter().filter(|resource| resource["name"] == name);
            plans.push(named.map(|resource| change(resource, actions)).collect());
        }
    }
    plans
}

fn change(resource: &Json, actions: &'static [&'static str]) -> Change {
    let names = ["module", "type", "name"].into_iter().filter_map(|key| resource[key].as_str());
    let address = names.collect::<Vec<_>>().join(".");
    let mut before = attributes_of(resource).clone();
    let mut after = before.clone();
    if actions != ["no-op"] {
        after["node_config"][0]["machine_type"] = json!("n2-standard-4");
        after["node_config"][0]["labels"] = json!({"key": format!("{SECRET}!")});
    }
    if actions.contains(&"create") {
        after["id"] = json!(UNKNOWN);
    }
    match actions {
        ["create"] => before = Json::Null,
        ["delete"] => after = Json::Null,
        _ => {}
    }
    Change { resource: resource.clone(), address, actions, before, after }
}

/// Reads and reviews a file as `gkeform review` does, and tells whether it was a plan.
pub fn check_review(bytes: &[u8]) -> bool {
    let read = match parse_plan(bytes, Path::new("tfplan")) {
        Ok(read) => read,
        Err(error) => {
            assert!(!format!("{error:?}").contains(SECRET), "{error:?}");
            return false;
        }
    };
    let options = Options {
        clusters: &[],
        state: read.state.as_ref(),
        is_of_run: read.is_sealed,
        switches: &Switches::default(),
        now: now(),
    };
    let Ok(Review { report, sensitive }) = review(&read.plan, &options) else { return false };

    let mut secrets = Secrets::default();
    sensitive.iter().for_each(|value| secrets.add(value));
    let report = secrets.hide_in(&report, &OWN_FIELDS).unwrap();
    let sarif = Format::Sarif { plan_file: "tfplan", category: None };
    for format in [Format::Text, Format::Markdown, Format::Json, sarif] {
        render(&report, format).unwrap();
    }
    if sensitive.contains(&Value::from(SECRET)) {
        let mut shown = serde_json::to_value(&report).unwrap();
        drop_own_fields(&mut shown);
        assert!(!shown.to_string().contains(SECRET), "{shown:#}");
    }
    true
}

/// These hold the names of types and arguments, which no engine lets a secret into.
fn drop_own_fields(report: &mut Json) {
    match report {
        Json::Array(items) => items.iter_mut().for_each(drop_own_fields),
        Json::Object(members) => {
            members.retain(|name, _| !OWN_FIELDS.contains(&name.as_str()));
            members.values_mut().for_each(drop_own_fields);
        }
        _ => {}
    }
}
