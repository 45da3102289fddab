//! Changes to JSON that leave it JSON.
//!
//! Nearly every change to the bytes of a large document breaks its syntax, and then reaches none
//! of our code.

use crate::vocabulary::VOCABULARY;
use fastrand::Rng;
use serde_json::{Value as Json, json};

/// Makes a small change to some bytes.
type MutateBytes = fn(&mut Vec<u8>);

/// Numbers at which arithmetic tends to go wrong.
const EDGES: [i64; 10] = [0, 1, -1, 2, 33, 1_000, 0x7fff_ffff, 0xffff_ffff, i64::MAX, i64::MIN];

/// Changes one part of `input`. The same `seed` picks the same part.
///
/// `None` leaves the input to a change of its bytes. That is so if it is not JSON, and now and then
/// if it is.
pub fn mutate_json(input: &[u8], seed: u32, mutate_bytes: MutateBytes) -> Option<Vec<u8>> {
    let mut rng = Rng::with_seed(seed.into());
    if rng.u8(..10) == 0 {
        return None;
    }
    let mut json: Json = serde_json::from_slice(input).ok()?;
    let mut position = rng.usize(..count_parts(&json));
    let (name, part) = find_part("", &mut json, &mut position)?;
    match rng.u8(..8) {
        0 => *part = any_value(&mut rng),
        1 | 2 => *part = value_for(name, &mut rng, mutate_bytes),
        _ => change(name, part, &mut rng, mutate_bytes),
    }
    serde_json::to_vec(&json).ok()
}

fn count_parts(json: &Json) -> usize {
    1 + match json {
        Json::Array(items) => items.iter().map(count_parts).sum(),
        Json::Object(members) => members.values().map(count_parts).sum(),
        _ => 0,
    }
}

/// The part that has `position` others before it, and the name of the nearest member around it.
fn find_part<'a>(
    name: &'a str,
    json: &'a mut Json,
    position: &mut usize,
) -> Option<(&'a str, &'a mut Json)> {
    if *position == 0 {
        return Some((name, json));
    }
    *position -= 1;
    match json {
        Json::Array(items) => items.iter_mut().find_map(|item| find_part(name, item, position)),
        Json::Object(members) => {
            members.iter_mut().find_map(|(name, member)| find_part(name, member, position))
        }
        _ => None,
    }
}

/// Changes a part, and keeps its type.
fn change(name: &str, part: &mut Json, rng: &mut Rng, mutate_bytes: MutateBytes) {
    match part {
        Json::Null => *part = any_value(rng),
        Json::Bool(flag) => *flag = !*flag,
        Json::Number(_) if rng.bool() => *part = json!(rng.choice(EDGES)),
        Json::Number(_) => *part = json!(rng.u8(..)),
        Json::String(text) => {
            let mut bytes = text.as_bytes().to_vec();
            mutate_bytes(&mut bytes);
            *text = String::from_utf8_lossy(&bytes).into_owned();
        }
        Json::Array(items) if items.is_empty() => items.push(any_value(rng)),
        Json::Array(items) => {
            let item = items.remove(rng.usize(..items.len()));
            // The item is thus dropped, moved or doubled.
            for _ in 0..rng.u8(..3) {
                items.insert(rng.usize(..=items.len()), item.clone());
            }
        }
        Json::Object(members) if rng.u8(..4) == 0 => {
            if let Some(member) = rng.choice(members.keys()).cloned() {
                members.remove(&member);
            }
        }
        Json::Object(members) => {
            let mut member = rng.choice(VOCABULARY.members_of(name)).cloned().unwrap_or_default();
            let value = value_for(&member, rng, mutate_bytes);
            // The keys of a map are the user's, and can be anything.
            if rng.u8(..8) == 0 {
                let mut key = json!(member);
                change(name, &mut key, rng, mutate_bytes);
                member = key.as_str().unwrap_or_default().into();
            }
            members.insert(member, value);
        }
    }
}

/// A value that a member of this name is known to take.
fn value_for(name: &str, rng: &mut Rng, mutate_bytes: MutateBytes) -> Json {
    let Some(mut value) = rng.choice(VOCABULARY.values_of(name)).cloned() else {
        return any_value(rng);
    };
    // An empty block seldom reaches new code, so the fuzzer would not keep it and fill it later.
    for block in ["", "/0"] {
        if let Some(empty) = value.pointer_mut(block).filter(|part| **part == json!({})) {
            change(name, empty, rng, mutate_bytes);
            change(name, empty, rng, mutate_bytes);
        }
    }
    value
}

fn any_value(rng: &mut Rng) -> Json {
    let values = [
        json!(null),
        json!(true),
        json!(0.5),
        json!(1e300),
        json!(u64::MAX),
        json!(rng.choice(EDGES)),
        json!(""),
        json!("é/.-\n"),
        json!(gkeform_model::json::UNKNOWN),
        json!([]),
        json!([null, {}]),
        json!({}),
    ];
    rng.choice(values).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mutations_leave_json_and_bring_in_the_fields_of_the_api() {
        let mut texts = Vec::new();
        for seed in 0..300 {
            if let Some(mutated) = mutate_json(br#"{"nodePool": {}}"#, seed, |it| it.push(0xff)) {
                texts.push(serde_json::from_slice::<Json>(&mutated).unwrap().to_string());
            }
        }
        assert!(texts.iter().any(|text| text.contains("\"upgradeSettings\":{")), "{texts:#?}");
    }
}
