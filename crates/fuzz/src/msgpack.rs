//! Writes JSON as the engines would pack it, with no schema, so that it need not fit one.

use rmpv::Value as Packed;
use serde_json::Value as Json;

/// The text that stands for an unknown value.
pub use gkeform_model::json::UNKNOWN;

pub fn pack(json: &Json) -> Vec<u8> {
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, &convert(json)).unwrap();
    bytes
}

fn convert(json: &Json) -> Packed {
    match json {
        Json::Null => Packed::Nil,
        Json::Bool(flag) => Packed::Boolean(*flag),
        Json::Number(number) => match (number.as_i64(), number.as_u64()) {
            (Some(whole), _) => whole.into(),
            (_, Some(large)) => large.into(),
            _ => number.as_f64().unwrap_or_default().into(),
        },
        Json::String(text) if text == UNKNOWN => Packed::Ext(0, vec![0]),
        // A value that may have any type follows its type, which is JSON in bytes.
        Json::String(text) if text.starts_with('"') => Packed::Binary(text.as_bytes().into()),
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => Packed::Array(items.iter().map(convert).collect()),
        Json::Object(members) => {
            Packed::Map(members.iter().map(|(name, it)| (name[..].into(), convert(it))).collect())
        }
    }
}
