//! The engine that works from the field table: pure functions between a configuration, state and
//! the API's JSON. Nothing here knows a field by name.

mod compare;
mod locate;
mod plan;
mod read;
mod schema;
mod validate;
mod write;

pub use compare::{Change, changes, is_blank, is_zero};
pub use locate::locate;
pub use plan::{Planner, Stage, asked_for};
pub use read::{read, with_entries_of};
pub use schema::block;
pub use validate::validate;
pub use write::{api_value, overlay, strip_outputs, write, write_with_outputs};

use gkeform_value::Value;

/// Dotted paths through blocks that appear once.
pub trait Dig {
    /// The value at `path`: null if a block on the way is absent, unknown if one is unknown.
    fn dig(&self, path: &str) -> &Value;
    /// Writes the value at `path`, if every block on the way is there.
    fn bury(&mut self, path: &str, value: Value);
}

impl Dig for Value {
    fn dig(&self, path: &str) -> &Value {
        match path.split_once('.') {
            None => self.get(path),
            Some((block, rest)) => self.get(block).first().dig(rest),
        }
    }

    fn bury(&mut self, path: &str, value: Value) {
        match path.split_once('.') {
            None if matches!(self, Value::Map(_)) => self.set(path, value),
            None => {}
            Some((block, rest)) => {
                if let Some(inner) = self.get_mut(block).and_then(|b| b.items_mut().first_mut()) {
                    inner.bury(rest, value);
                }
            }
        }
    }
}

/// A block list that holds this one block.
pub fn one_block(block: Value) -> Value {
    Value::List(vec![block])
}
