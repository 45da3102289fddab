//! Values of the plugin protocol: msgpack and stored JSON against our schemas, and the arguments
//! of the provider's functions.
//!
//! Only calls that need no client are made, so no input can lead to a request.

use crate::{
    material::{SECRET, attributes_of, seed_of, stored_resources},
    msgpack,
    target::Target,
};
use gkeform_plugin::{
    Kind, Mismatch, Provider, Shape, decode, decode_untyped, encode, state_from_json,
};
use gkeform_provider::GkeProvider;
use gkeform_value::{Schema, Value};
use serde_json::json;
use std::sync::LazyLock;

pub const TARGET: Target = Target { name: "protocol", check, seeds, words: WORDS };

const WORDS: &[&[u8]] = &[
    b"\xd4\x00\x00",
    b"\xc7\x03\x0c\x81\x01\xc2",
    b"\xcb\x7f\xf8\0\0\0\0\0\0",
    b"\xcf\xff\xff\xff\xff\xff\xff\xff\xff",
    b"\xdd\xff\xff\xff\xff",
    b"\xdb\xff\xff\xff\xff",
    b"\xa30.1",
    b"1e999",
    b"18446744073709551616",
    b"projects/",
    b"/locations/",
];

static PROVIDER: LazyLock<GkeProvider> = LazyLock::new(GkeProvider::default);

fn check(input: &[u8]) -> bool {
    // msgpack is also made from JSON, which the fuzzer can change without breaking it.
    let packed = match serde_json::from_slice(input) {
        Ok(json) => msgpack::pack(&json),
        Err(_) => input.to_vec(),
    };
    let mut is_accepted = check_functions(&packed);
    for kind in [gkeform_gke::Kind::Cluster, gkeform_gke::Kind::Pool] {
        let name = kind.type_name();
        let schema = PROVIDER.schema(Kind::Resource, name).unwrap();
        is_accepted |= check_configuration(&packed, name, schema);
        is_accepted |= check_stored_state(input, name, schema);
    }
    is_accepted
}

fn check_configuration(packed: &[u8], name: &str, schema: &Schema) -> bool {
    let shape = Shape::Block(&schema.block);
    let Ok(config) = decode(packed, shape).inspect_err(assert_quotes_no_value) else {
        return false;
    };
    assert_round_trip(&config, shape);
    PROVIDER.validate(Kind::Resource, name, &config);
    true
}

fn check_stored_state(input: &[u8], name: &str, schema: &Schema) -> bool {
    let Ok(state) = state_from_json(input, &schema.block).inspect_err(assert_quotes_no_value)
    else {
        return false;
    };
    for version in [0, schema.version] {
        let upgraded = PROVIDER.upgrade(name, version, state.clone()).state;
        let (_, mismatches) = encode(&upgraded, Shape::Block(&schema.block));
        assert_eq!(mismatches, [], "an upgraded state does not fit the schema");
    }
    true
}

/// Takes the input as a list of arguments, for each function that has so many.
fn check_functions(packed: &[u8]) -> bool {
    let Ok(Value::List(arguments)) = decode_untyped(packed) else { return false };
    for function in PROVIDER.functions() {
        if function.parameters.len() == arguments.len()
            && let Ok(result) = PROVIDER.call(function.name, &arguments)
        {
            assert_round_trip(&result, (&function.returns).into());
        }
    }
    true
}

fn assert_round_trip(value: &Value, shape: Shape) {
    let (packed, mismatches) = encode(value, shape);
    assert_eq!(mismatches, []);
    assert_eq!(decode(&packed, shape).as_ref(), Ok(value));
}

/// A mismatch names its place between backticks, and a key there may be anything.
fn assert_quotes_no_value(mismatch: &Mismatch) {
    let message = mismatch.to_string();
    let after_place = message.rsplit('`').next().unwrap_or_default();
    assert!(!after_place.contains(SECRET), "{message}");
}

fn seeds() -> Vec<Vec<u8>> {
    let mut values = vec![
        json!({"name": "a", "description": SECRET, "node_config": [{"labels": {"a": SECRET}}]}),
        json!({"name": "a", "cluster": msgpack::UNKNOWN, "autoscaling": msgpack::UNKNOWN}),
        json!([["Sat", "sunday"], "02:00", 6, "Europe/Berlin"]),
        json!(["10.4.0.0/14", 110]),
        json!(["projects/p/zones/us-central1-a/instances/i"]),
        json!([{"pools": {"a": {"spott": true}}}, {"pools": {"a": {"spot": null}}}]),
    ];
    values.extend(stored_resources().iter().map(attributes_of).cloned());
    values.iter().flat_map(|value| [seed_of(value), msgpack::pack(value)]).collect()
}
