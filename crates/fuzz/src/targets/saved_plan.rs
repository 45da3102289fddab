//! The file that `plan -out` writes, through to the report of its review.
//!
//! A change to an archive's bytes seldom gets past its checksums and lengths. So an input that is
//! a JSON object describes an archive, with a member for each entry, and is packed first.

use crate::{
    material::{SECRET, seed_of},
    msgpack,
    plans::{self, Change, PROVIDERS, check_review},
    target::Target,
};
use prost::encoding;
use serde_json::{Map, Value as Json, json};
use std::io::{Cursor, Write};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

pub const TARGET: Target = Target { name: "saved-plan", check, seeds, words: plans::WORDS };

const ROOT_MODULE: &str = include_str!("../../seeds/root.tf");

/// The name in a description for field 1 of a message that holds a value in msgpack.
const PACKED: &str = "values";

fn check(input: &[u8]) -> bool {
    match serde_json::from_slice(input) {
        Ok(entries) => check_review(&archive(&entries, CompressionMethod::Stored)),
        Err(_) => check_review(input),
    }
}

fn archive(entries: &Map<String, Json>, method: CompressionMethod) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        let bytes = match content {
            Json::String(text) => text.as_bytes().to_vec(),
            Json::Object(fields) if name == "tfplan" => message(fields),
            json => seed_of(json),
        };
        if writer.start_file(name, SimpleFileOptions::default().compression_method(method)).is_ok()
        {
            writer.write_all(&bytes).unwrap();
        }
    }
    writer.finish().unwrap().into_inner()
}

/// A Protocol Buffers message. The name of each field starts with its number, as in `13 address`.
fn message(fields: &Map<String, Json>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (name, value) in fields {
        let number = name.split(' ').next().unwrap_or_default().parse::<u8>();
        if name == PACKED {
            encoding::bytes::encode(1, &msgpack::pack(value), &mut bytes);
        } else if let Ok(number @ 1..) = number {
            write_field(number.into(), value, &mut bytes);
        }
    }
    bytes
}

fn write_field(number: u32, value: &Json, bytes: &mut Vec<u8>) {
    match value {
        Json::Null => {}
        Json::Bool(flag) => encoding::bool::encode(number, flag, bytes),
        Json::Number(whole) => encoding::int64::encode(number, &whole.as_i64().unwrap_or(0), bytes),
        Json::String(text) => encoding::string::encode(number, text, bytes),
        Json::Array(items) => items.iter().for_each(|item| write_field(number, item, bytes)),
        Json::Object(fields) => encoding::bytes::encode(number, &message(fields), bytes),
    }
}

fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for (changes, provider) in plans::changes().iter().zip(PROVIDERS.iter().cycle()) {
        seeds.push(seed_of(&description(changes, provider)));
    }
    let small = description(&[], PROVIDERS[0]);
    for method in [CompressionMethod::Stored, CompressionMethod::Deflated] {
        seeds.push(archive(small.as_object().unwrap(), method));
    }
    seeds
}

fn description(changes: &[Change], provider: &str) -> Json {
    let instances: Json = changes.iter().map(|change| instance(change, provider)).collect();
    let existing = changes.iter().filter(|change| !change.before.is_null());
    let resources: Json = existing.map(|change| change.resource.clone()).collect();
    let other = json!({
        "13 address": "data.a.b[0]",
        "8 provider": "provider[\"a\"]",
        "9 change": {"1 action": 2, "5 importing": {}},
    });
    let deferred = if changes.is_empty() { json!([{"2 instance": other}]) } else { json!([]) };
    let pool = json!({"cluster": "${var.name}", "autoscaling": [{}]});
    json!({
        "tfplan": {
            "1 version": 3,
            "2 variables": [{"1 name": "key", "2 value": {PACKED: ["\"string\"", SECRET]}}],
            "3 changes": instances,
            "18 drift": [other],
            "20 errored": false,
            "25 applyable": true,
            "27 deferred": deferred,
        },
        "tfstate": {"version": 4, "resources": resources},
        "tfconfig/modules.json": [
            {"Key": "", "Dir": "."},
            {"Key": "gke", "Source": "./gke", "Dir": "gke"},
        ],
        "tfconfig/m-/main.tf": ROOT_MODULE,
        "tfconfig/m-gke/main.tf.json": {
            "resource": {"google_container_node_pool": {"this": pool}},
            "output": {"id": {"value": "${google_container_cluster.this.id}"}},
        },
    })
}

fn instance(change: &Change, provider: &str) -> Json {
    let (before, after) = (json!({PACKED: change.before}), json!({PACKED: change.after}));
    let (action, values) = match change.actions {
        ["no-op"] => (0, vec![before]),
        ["create"] => (1, vec![after]),
        ["update"] => (3, vec![before, after]),
        ["delete"] => (5, vec![before]),
        ["delete", "create"] => (6, vec![before, after]),
        _ => (7, vec![before, after]),
    };
    let steps = json!([{"1 name": "node_config"}, {"2 key": {PACKED: 0}}, {"1 name": "labels"}]);
    let paths = json!([{"1 steps": steps}]);
    json!({
        "13 address": change.address,
        "14 previous address": change.address,
        "7 deposed key": "",
        "8 provider": format!("provider[\"{provider}\"]"),
        "9 change": {"1 action": action, "2 values": values, "4 sensitive after": paths},
        "11 replace paths": paths,
        "12 reason": 3,
    })
}
