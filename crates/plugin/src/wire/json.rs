//! Stored JSON state to [`Value`].

use super::{Mismatch, Shape, parse_number};
use gkeform_value::{Block, Segment, Value};
use serde_json::Value as Json;
use std::collections::BTreeMap;

/// Reads state that an earlier schema may have written. Attributes that `block` lacks are dropped,
/// and primitives are converted as the engine would convert them.
///
/// Fails if the text is not a JSON object, nests deeper than 128, or holds a value that cannot be
/// converted.
pub fn state_from_json(json: &[u8], block: &Block) -> Result<Value, Mismatch> {
    match serde_json::from_slice(json) {
        Ok(json @ Json::Object(_)) => convert(json, Shape::Block(block)),
        Ok(_) => Err(Mismatch::expected(Shape::Block(block))),
        Err(error) => Err(Mismatch::new(format!("is not JSON: {error}"))),
    }
}

fn convert(json: Json, shape: Shape<'_>) -> Result<Value, Mismatch> {
    let wrong = || Mismatch::expected(shape);
    match (json, shape) {
        (Json::Null, _) => Ok(Value::Null),
        (Json::Bool(value), Shape::Bool) => Ok(value.into()),
        (Json::Number(number), Shape::Number) => Ok(number.into()),
        (Json::String(text), Shape::String) => Ok(text.into()),
        (json @ (Json::Bool(_) | Json::Number(_)), Shape::String) => Ok(json.to_string().into()),
        (Json::String(text), Shape::Bool | Shape::Number) if text.is_empty() => Ok(Value::Null),
        (Json::String(text), Shape::Number) => parse_number(&text).ok_or_else(wrong),
        (Json::String(text), Shape::Bool) => {
            text.to_ascii_lowercase().parse().map(Value::Bool).map_err(|_| wrong())
        }
        (Json::Array(items), _) if let Some(element) = shape.element() => {
            let item =
                |(index, item)| convert(item, element).map_err(|e| e.under(Segment::Index(index)));
            items.into_iter().enumerate().map(item).collect::<Result<_, _>>().map(Value::List)
        }
        (Json::Object(given), _) if shape.has_members() => {
            let mut members = BTreeMap::new();
            for (name, json) in given {
                let Some(member) = shape.member(&name) else { continue };
                let value = convert(json, member).map_err(|e| e.under(shape.step_to(&name)))?;
                if !shape.omits(member, &value) {
                    members.insert(name, value);
                }
            }
            Ok(Value::Map(members))
        }
        _ => Err(wrong()),
    }
}
