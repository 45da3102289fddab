//! The project's own test material, from which the seeds are made.

use crate::cases::{self, Call};
use jiff::Timestamp;
use serde_json::Value as Json;

/// Seeds have this where a user would have a secret, so that a check can look for it in messages.
pub const SECRET: &str = "hunter2-hunter2";

const STATE: &str = include_str!("../../gkeform/tests/e2e/old_files/61236a5/state.json");

/// A fixed present makes a fault repeat on another day.
pub fn now() -> Timestamp {
    cases::NOW.parse().unwrap()
}

/// The clusters and pools, in the API's shape, that trip and that pass each rule.
pub fn rule_cases() -> Vec<Call> {
    let both = ["trips", "passes"].into_iter().flat_map(cases::calls);
    // A few cases repeat an entry hundreds of times, and a fuzzer works best on small inputs.
    both.map(|(_, call)| call).filter(|call| call.wanted.to_string().len() < 2_000).collect()
}

/// The clusters and pools of a real state, each as the state lists it.
pub fn stored_resources() -> Vec<Json> {
    let mut state: Json = serde_json::from_str(STATE).unwrap();
    drop_blanks(&mut state);
    serde_json::from_value(state["resources"].take()).unwrap()
}

/// The attributes of one of the [`stored_resources`].
pub fn attributes_of(resource: &Json) -> &Json {
    &resource["instances"][0]["attributes"]
}

/// The bytes of a seed that is JSON.
pub fn seed_of(json: &Json) -> Vec<u8> {
    json.to_string().into_bytes()
}

/// Most of a real state is attributes that say nothing.
fn drop_blanks(json: &mut Json) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(drop_blanks),
        Json::Object(members) => {
            members.values_mut().for_each(drop_blanks);
            members.retain(|_, member| {
                !member.is_null() && *member != "" && !member.as_array().is_some_and(Vec::is_empty)
            });
        }
        _ => {}
    }
}
