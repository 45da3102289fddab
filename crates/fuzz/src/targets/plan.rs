//! What `show -json` prints for a plan, through to the report of its review.

use crate::{
    material::{SECRET, seed_of},
    msgpack::UNKNOWN,
    plans::{self, Change, PROVIDERS, check_review},
    target::Target,
};
use serde_json::{Value as Json, json};

pub const TARGET: Target = Target { name: "plan", check: check_review, seeds, words: plans::WORDS };

/// A plan that has every section, with small resources that refer to each other.
const WITH_REFERENCES: &str = include_str!("../../seeds/plan.json");

fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = vec![WITH_REFERENCES.into()];
    for changes in plans::changes() {
        for provider in PROVIDERS {
            let entries: Json = changes.iter().map(|change| entry(change, provider)).collect();
            seeds.push(seed_of(&json!({
                "format_version": "1.2",
                "resource_changes": entries,
                "variables": {"key": {"value": SECRET}},
                "configuration": {"root_module": {"variables": {"key": {"sensitive": true}}}},
            })));
        }
    }
    seeds
}

fn entry(change: &Change, provider: &str) -> Json {
    let is_replaced = change.actions.len() == 2;
    json!({
        "address": change.address,
        "type": change.resource["type"],
        "provider_name": provider,
        "change": {
            "actions": change.actions,
            "before": change.before,
            "after": change.after,
            "after_unknown": {"id": change.after["id"] == UNKNOWN},
            "after_sensitive": {"node_config": [{"labels": {"key": true}}]},
            "replace_paths": if is_replaced { json!([["node_config", 0, "machine_type"]]) } else { json!([]) },
        },
    })
}
