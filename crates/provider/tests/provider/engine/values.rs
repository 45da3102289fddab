//! Values as the engine passes them on, and its check of one against another.

use gkeform_value::{Block, Nesting, Path, Segment, Type, Value};

/// The value at `path`, or null.
pub fn value_at<'a>(mut value: &'a Value, path: &Path) -> &'a Value {
    for segment in &path.segments {
        value = match segment {
            Segment::Attr(name) | Segment::Key(name) => value.get(name),
            Segment::Index(_) if value.is_unknown() => value,
            Segment::Index(index) => value.items().get(*index).unwrap_or(&Value::Null),
        };
    }
    value
}

/// A value as it comes back from the engine: with no empty list of blocks, and with sorted sets.
pub fn as_decoded(block: &Block, value: Value) -> Value {
    let Value::Map(entries) = value else { return value };
    let sorted = |mut items: Vec<Value>| {
        items.sort_by_key(|item| format!("{item:?}").replace("Unknown", ""));
        Value::List(items)
    };
    Value::object(entries.into_iter().map(|(name, value)| {
        let value = match (block.blocks.get(&name), value) {
            (None, Value::List(items)) if matches!(block.attributes[&name].ty, Type::Set(_)) => {
                sorted(items)
            }
            (None, value) => {
                assert!(block.attributes.contains_key(&name), "the schema has no `{name}`");
                value
            }
            (Some(nested), value) if nested.nesting == Nesting::Single => value,
            (Some(_), Value::Unknown) => Value::Unknown,
            (Some(nested), value) => {
                let blocks = if let Value::List(blocks) = value { blocks } else { vec![value] };
                let blocks: Vec<_> =
                    blocks.into_iter().map(|inner| as_decoded(&nested.block, inner)).collect();
                match nested.nesting {
                    _ if blocks.is_empty() => Value::Null,
                    Nesting::Set => sorted(blocks),
                    _ => Value::List(blocks),
                }
            }
        };
        (name, value)
    }))
}

/// Lists where `result` lacks a value that `planned` knew.
pub fn compare(path: &str, planned: &Value, result: &Value, found: &mut Vec<String>) {
    match (planned, result) {
        (Value::Unknown, _) => {}
        (Value::Map(a), Value::Map(b)) => {
            for key in a.keys().chain(b.keys().filter(|key| !a.contains_key(*key))) {
                compare(&format!("{path}.{key}"), planned.get(key), result.get(key), found);
            }
        }
        (Value::List(a), Value::List(b)) if a.len() == b.len() => {
            a.iter().zip(b).for_each(|(a, b)| compare(path, a, b, found));
        }
        _ if planned != result => {
            found.push(format!("{path}: {planned:?} -> {result:?}").chars().take(300).collect())
        }
        _ => {}
    }
}
