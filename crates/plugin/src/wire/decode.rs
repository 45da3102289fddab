//! msgpack to [`Value`], in one pass.

use super::{MAX_DEPTH, Mismatch, Shape, parse_number};
use gkeform_value::{Segment, Value};
use rmp::{Marker, decode as read};
use std::collections::BTreeMap;

/// Reads a whole message. An empty one is null.
pub fn decode(mut input: &[u8], shape: Shape<'_>) -> Result<Value, Mismatch> {
    if input.is_empty() {
        return Ok(Value::Null);
    }
    let value = value(&mut input, shape, 0)?;
    if input.is_empty() { Ok(value) } else { Err(Mismatch::new("has bytes after its end")) }
}

fn value(input: &mut &[u8], shape: Shape<'_>, depth: usize) -> Result<Value, Mismatch> {
    if depth > MAX_DEPTH {
        return Err(Mismatch::new("is nested too deeply"));
    }
    let wrong = || Mismatch::expected(shape);
    let marker = Marker::from_u8(*input.first().ok_or_else(wrong)?);
    match (marker, shape) {
        (Marker::Null, _) => take(input, 1).map(|_| Value::Null).ok_or_else(wrong),
        // Every extension is an unknown value; type 12 adds bounds, which we may ignore.
        (Marker::FixExt1 | Marker::FixExt2 | Marker::FixExt4 | Marker::FixExt8, _)
        | (Marker::FixExt16 | Marker::Ext8 | Marker::Ext16 | Marker::Ext32, _) => {
            let size = read::read_ext_meta(input).map_err(|_| wrong())?.size;
            take(input, size).map(|_| Value::Unknown).ok_or_else(wrong)
        }
        (_, Shape::Bool) => read::read_bool(input).map(Value::Bool).map_err(|_| wrong()),
        (_, Shape::Number) => number(input, marker).ok_or_else(wrong),
        (_, Shape::String) => text(input).map(Value::from).ok_or_else(wrong),
        _ => match shape.element() {
            Some(element) => {
                let length = read::read_array_len(input).map_err(|_| wrong())? as usize;
                let item = |index| {
                    value(input, element, depth + 1).map_err(|e| e.under(Segment::Index(index)))
                };
                (0..length).map(item).collect::<Result<_, _>>().map(Value::List)
            }
            None => members(input, shape, depth),
        },
    }
}

fn members(input: &mut &[u8], shape: Shape<'_>, depth: usize) -> Result<Value, Mismatch> {
    let mut members = BTreeMap::new();
    for _ in 0..read::read_map_len(input).map_err(|_| Mismatch::expected(shape))? {
        let name = text(input).ok_or_else(|| Mismatch::expected(shape))?;
        // Most attributes are null: skip them without searching the schema.
        if let (Shape::Block(_), [0xc0, rest @ ..]) = (shape, *input) {
            *input = rest;
            continue;
        }
        let here = |mismatch: Mismatch| mismatch.under(shape.step_to(name));
        let member =
            shape.member(name).ok_or_else(|| here(Mismatch::new("is not in the schema")))?;
        let value = value(input, member, depth + 1).map_err(here)?;
        if !shape.omits(member, &value) {
            members.insert(name.to_owned(), value);
        }
    }
    Ok(Value::Map(members))
}

fn number(input: &mut &[u8], marker: Marker) -> Option<Value> {
    let finite = |number: f64| number.is_finite().then(|| number.into());
    match marker {
        Marker::F32 => finite(read::read_f32(input).ok()?.into()),
        Marker::F64 => finite(read::read_f64(input).ok()?),
        Marker::U64 => read::read_u64(input).ok().map(Value::from),
        Marker::FixStr(_) | Marker::Str8 | Marker::Str16 | Marker::Str32 => {
            parse_number(text(input)?)
        }
        _ => read::read_int::<i64, _>(input).ok().map(Value::from),
    }
}

fn text<'a>(input: &mut &'a [u8]) -> Option<&'a str> {
    let length = read::read_str_len(input).ok()?;
    str::from_utf8(take(input, length)?).ok()
}

fn take<'a>(input: &mut &'a [u8], length: u32) -> Option<&'a [u8]> {
    input.split_off(..length as usize)
}
