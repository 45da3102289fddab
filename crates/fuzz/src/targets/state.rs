//! A state file, through to its secrets and to the emulator that a rehearsal loads from it.

use crate::{
    material::{SECRET, now, seed_of, stored_resources},
    plans,
    target::Target,
};
use gkeform::secrets::Secrets;
use gkeform_emulator::{Options, service};
use gkeform_gke::from_state::clusters_in;
use gkeform_value::state::{Output, State};
use serde_json::json;

pub const TARGET: Target = Target { name: "state", check, seeds, words: plans::WORDS };

fn check(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let state = match State::parse(&text) {
        Ok(state) => state,
        Err(error) => {
            assert!(!format!("{error} {error:?}").contains(SECRET), "{error:?}");
            return false;
        }
    };
    if let Ok(json) = serde_json::from_str(&text)
        && let Ok(again) = State::from_json(&json)
    {
        assert_eq!(addresses(&state), addresses(&again), "the two ways to read a state disagree");
    }
    for resource in &state.resources {
        let (module, alias) = resource.provider_block();
        assert!(resource.provider.starts_with(module) && resource.provider.ends_with(alias));
    }

    let mut secrets = Secrets::default();
    let (Ok(()), Ok(clusters)) = (secrets.add_state(&state), clusters_in(&state)) else {
        return false;
    };
    let is_secret =
        |output: &Output| output.is_sensitive && output.value.json() == Ok(json!(SECRET));
    if state.outputs.values().any(is_secret) {
        let hidden = secrets.hide_in(&format!("<{SECRET}>"), &[]).unwrap();
        assert!(!hidden.contains(SECRET), "{hidden}");
    }
    service(Options { clusters, start_time: Some(now()), ..Options::default() }).is_ok()
}

fn addresses(state: &State) -> Vec<&str> {
    state.instances().map(|instance| instance.address.as_str()).collect()
}

fn seeds() -> Vec<Vec<u8>> {
    let step = |key| json!({"type": "index", "value": {"value": key, "type": "any"}});
    let path = json!([{"type": "get_attr", "value": "list"}, step(json!(0)), step(json!("key"))]);
    let attributes = json!({"list": [{"key": SECRET}], "token": "{\"a\": \"one\\nother\"}"});
    let instances = json!([
        {"index_key": "a", "attributes": attributes, "sensitive_attributes": [path]},
        {"index_key": 0, "status": "tainted", "deposed": "00ff", "private": "e30="},
    ]);
    let mut groups = vec![vec![json!({
        "module": "module.m[0]",
        "mode": "data",
        "type": "t",
        "name": "n",
        "provider": "module.m.provider[\"example.com/a/b\"].eu",
        "instances": instances,
    })]];
    let resources = stored_resources();
    for name in ["inline", "simple", "this"] {
        groups.push(resources.iter().filter(|it| it["name"] == name).cloned().collect());
    }
    let outputs = json!({"key": {"sensitive": true, "value": SECRET}});
    let state = |resources| json!({"version": 4, "resources": resources, "outputs": outputs});
    groups.into_iter().map(|resources| seed_of(&state(resources))).collect()
}
