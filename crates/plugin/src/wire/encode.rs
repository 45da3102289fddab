//! [`Value`] to msgpack.

use super::{Mismatch, Shape};
use gkeform_value::{Segment, Value};
use rmp::encode::{self as write, ByteBuf};

/// Writes a value in full. Parts that do not fit the schema are written as null and reported, so
/// that one wrong attribute does not lose the state of something that was just created.
pub fn encode(value: &Value, shape: Shape<'_>) -> (Vec<u8>, Vec<Mismatch>) {
    let mut encoder = Encoder { out: ByteBuf::new(), mismatches: Vec::new() };
    encoder.value(value, shape);
    (encoder.out.into_vec(), encoder.mismatches)
}

/// Writing to a `ByteBuf` cannot fail, so the results of `write` carry no information.
struct Encoder {
    out: ByteBuf,
    mismatches: Vec<Mismatch>,
}

impl Encoder {
    fn value(&mut self, value: &Value, shape: Shape<'_>) {
        let out = &mut self.out;
        match (value, shape) {
            (Value::Null, Shape::Blocks(_)) => _ = write::write_array_len(out, 0),
            (Value::Null, _) => _ = write::write_nil(out),
            (Value::Unknown, _) => out.as_mut_vec().extend([0xd4, 0, 0]),
            (Value::Bool(value), Shape::Bool) => _ = write::write_bool(out, *value),
            (Value::String(text), Shape::String) => _ = write::write_str(out, text),
            (Value::Number(number), Shape::Number) => match number.as_i64() {
                Some(whole) => _ = write::write_sint(out, whole),
                // A fraction is sent as text. As a float, 0.1 would differ from the exact decimal
                // that the engine parsed from the configuration.
                None => _ = write::write_str(out, &number.to_string()),
            },
            (Value::List(items), _) if let Some(element) = shape.element() => {
                _ = write::write_array_len(out, items.len() as u32);
                for (index, item) in items.iter().enumerate() {
                    self.part(item, element, || Segment::Index(index));
                }
            }
            (Value::Map(entries), Shape::Map(element)) => {
                let members = entries.keys().map(|key| (key, element.into()));
                self.members(value, shape, entries.len(), members);
            }
            (Value::Map(_), Shape::Object(attributes)) => {
                let members = attributes.iter().map(|(name, ty)| (name, ty.into()));
                self.members(value, shape, attributes.len(), members);
            }
            (Value::Map(_), Shape::Block(block)) => {
                let attributes = block.attributes.iter().map(|(name, a)| (name, (&a.ty).into()));
                let blocks = block.blocks.iter().map(|(name, nested)| (name, nested.into()));
                let count = block.attributes.len() + block.blocks.len();
                self.members(value, shape, count, attributes.chain(blocks));
            }
            _ => {
                self.mismatches.push(Mismatch::expected(shape));
                self.value(&Value::Null, shape);
            }
        }
    }

    fn members<'a>(
        &mut self,
        value: &Value,
        shape: Shape<'_>,
        count: usize,
        members: impl Iterator<Item = (&'a String, Shape<'a>)>,
    ) {
        _ = write::write_map_len(&mut self.out, count as u32);
        let entries = value.entries();
        let mut written = 0;
        for (name, member) in members {
            _ = write::write_str(&mut self.out, name);
            let entry = entries.get(name).inspect(|_| written += 1);
            self.part(entry.unwrap_or(&Value::Null), member, || shape.step_to(name));
        }
        if written < entries.len() {
            let strays = entries.keys().filter(|name| shape.member(name).is_none());
            let stray =
                |name: &String| Mismatch::new("is not in the schema").under(shape.step_to(name));
            self.mismatches.extend(strays.map(stray));
        }
    }

    fn part(&mut self, value: &Value, shape: Shape<'_>, step: impl Fn() -> Segment) {
        let before = self.mismatches.len();
        self.value(value, shape);
        for mismatch in &mut self.mismatches[before..] {
            mismatch.path.segments.insert(0, step());
        }
    }
}
