//! A value of any type, which the engine sends together with that type.

use super::{MAX_DEPTH, Mismatch};
use gkeform_value::Value;
use rmpv::Value as Packed;

/// Reads a whole message. Unlike one with a schema, an object keeps its attributes that are null.
pub fn decode_untyped(input: &[u8]) -> Result<Value, Mismatch> {
    unpack(input).map(convert)
}

/// Reads only the type from such a message, as its JSON has it. Null if none was sent.
pub fn decode_type(input: &[u8]) -> Result<Value, Mismatch> {
    let Packed::Binary(json) = &unpack(input)?[0] else { return Ok(Value::Null) };
    let json: serde_json::Value =
        serde_json::from_slice(json).map_err(|_| Mismatch::new("has a type that is not JSON"))?;
    Ok((&json).into())
}

fn unpack(mut input: &[u8]) -> Result<Packed, Mismatch> {
    // The reader counts two levels for each list or object.
    let packed = rmpv::decode::read_value_with_max_depth(&mut input, 2 * MAX_DEPTH);
    packed.map_err(|_| Mismatch::new("is not msgpack, or is nested too deeply"))
}

fn convert(packed: Packed) -> Value {
    match packed {
        Packed::Boolean(flag) => flag.into(),
        Packed::String(text) => text.as_str().unwrap_or_default().into(),
        Packed::Ext(..) => Value::Unknown,
        // Only a type comes as bytes, and its value follows it.
        Packed::Array(mut pair) if matches!(pair[..], [Packed::Binary(_), _]) => {
            convert(pair.swap_remove(1))
        }
        Packed::Array(items) => items.into_iter().map(convert).collect(),
        Packed::Map(entries) => {
            let named = entries
                .into_iter()
                .map(|(name, value)| (name.as_str().unwrap_or_default().into(), convert(value)));
            Value::Map(named.collect())
        }
        other => other.as_f64().map_or(Value::Null, Into::into),
    }
}
