use super::{Shape, decode, encode, state_from_json};
use gkeform_value::{Attribute, Block, NestedBlock, Nesting, Type, Value};
use proptest::{collection, prelude::*, test_runner::RngSeed};
use serde_json::json;

fn block() -> Block {
    let leaf = Block::default()
        .attribute("on", Attribute::optional(Type::Bool))
        .attribute("size", Attribute::optional(Type::Number))
        .attribute("name", Attribute::optional(Type::String))
        .attribute("tags", Attribute::optional(Type::set(Type::String)))
        .attribute("labels", Attribute::optional(Type::map(Type::String)));
    leaf.clone()
        .attribute("output", Attribute::computed(Type::list(leaf.implied_type())))
        .block("pool", NestedBlock::new(Nesting::List, leaf.clone()))
        .block("timeouts", NestedBlock::new(Nesting::Single, leaf))
}

fn round_trip(value: &Value) -> (Value, Vec<String>) {
    let block = block();
    let (bytes, mismatches) = encode(value, Shape::Block(&block));
    let decoded = decode(&bytes, Shape::Block(&block)).unwrap();
    (decoded, mismatches.iter().map(ToString::to_string).collect())
}

#[test]
fn absent_blocks_are_empty_lists_and_absent_attributes_null() {
    let block = Block::default()
        .attribute("a", Attribute::optional(Type::list(Type::Bool)))
        .block("b", NestedBlock::new(Nesting::List, Block::default()));
    let (bytes, _) = encode(&Value::empty_object(), Shape::Block(&block));
    assert_eq!(bytes, b"\x82\xa1a\xc0\xa1b\x90");
    assert_eq!(decode(&bytes, Shape::Block(&block)), Ok(Value::empty_object()));
}

#[test]
fn refined_unknowns_and_every_form_of_number_decode() {
    assert_eq!(decode(b"\xc7\x03\x0c\x81\x01\xc2", Shape::String), Ok(Value::Unknown));
    assert_eq!(decode(b"\xa30.1", Shape::Number), Ok(0.1.into()));
    assert_eq!(decode(b"\xcb\x40\x08\0\0\0\0\0\0", Shape::Number), Ok(3.into()));
    assert_eq!(decode(b"\xff", Shape::Number), Ok((-1).into()));
}

#[test]
fn a_wrong_part_is_named_and_the_rest_survives() {
    let value = Value::from(&json!({"name": "a", "pool": [{"on": "secret", "stray": 1}]}));
    let (decoded, mismatches) = round_trip(&value);
    assert_eq!(decoded, Value::from(&json!({"name": "a", "pool": [{}]})));
    assert_eq!(
        mismatches,
        ["`pool[0].on` should be true or false", "`pool[0].stray` is not in the schema"]
    );
}

#[test]
fn old_state_is_read_leniently() {
    let old = br#"{"gone": [1], "name": true, "size": "110", "on": "", "tags": [], "pool": []}"#;
    let expected = Value::from(&json!({"name": "true", "size": 110, "tags": []}));
    assert_eq!(state_from_json(old, &block()), Ok(expected));
    let error = state_from_json(br#"{"pool": [{"size": "many"}]}"#, &block()).unwrap_err();
    assert_eq!(error.to_string(), "`pool[0].size` should be a number");
}

#[test]
fn absurd_lengths_and_depths_are_refused() {
    assert!(decode(b"\xdd\xff\xff\xff\xff", Shape::List(&Type::Bool)).is_err());
    let deep = (0..200).fold(Type::Bool, |ty, _| Type::list(ty));
    let error = decode(&[0x91; 201], (&deep).into()).unwrap_err();
    assert!(error.to_string().ends_with("is nested too deeply"));
    assert!(state_from_json(&b"{\"a\":".repeat(100_000), &block()).is_err());
}

fn any_value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Unknown),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        (-1e9..1e9).prop_map(|number: f64| Value::from(number)),
        ".{0,40}".prop_map(Value::from),
    ];
    let names = ["on", "size", "name", "tags", "labels", "output", "pool", "timeouts"];
    leaf.prop_recursive(4, 40, 6, move |inner| {
        let member = (prop::sample::select(names.to_vec()), inner.clone());
        prop_oneof![
            collection::vec(inner, 0..3).prop_map(Value::List),
            collection::vec(member, 0..6).prop_map(Value::object),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..Default::default() })]

    #[test]
    fn any_value_encodes_to_one_that_fits(value in any_value()) {
        let (fitted, _) = round_trip(&value);
        prop_assert_eq!(round_trip(&fitted), (fitted, vec![]));
    }

    #[test]
    fn damaged_messages_give_an_error_or_a_value_that_fits(
        value in any_value(),
        damage in collection::vec(any::<(prop::sample::Index, u8)>(), 1..4),
    ) {
        let block = block();
        let (mut bytes, _) = encode(&Value::Null.with("pool", vec![value]), Shape::Block(&block));
        prop_assert!(decode(&bytes[..bytes.len() - 1], Shape::Block(&block)).is_err());
        for (place, byte) in damage {
            *place.get_mut(&mut bytes) = byte;
        }
        if let Ok(decoded) = decode(&bytes, Shape::Block(&block)) {
            prop_assert!(round_trip(&decoded).1.is_empty());
        }
    }

    #[test]
    fn damaged_state_gives_an_error_or_a_value_that_fits(
        text in r#"\{("(on|size|name|tags|pool|x)": ?(null|true|1e999|-3|"7"|""|\[\{?\}?\]|\{\}),?){0,4}\}?"#,
    ) {
        if let Ok(state) = state_from_json(text.as_bytes(), &block()) {
            prop_assert_eq!(round_trip(&state), (state, vec![]));
        }
    }
}
