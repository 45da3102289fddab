//! The protocol's encodings: protobuf messages, msgpack values and JSON state.

mod decode;
mod describe;
mod encode;
mod json;
pub mod messages;
#[cfg(test)]
mod tests;
mod understand;
mod untyped;

pub use decode::decode;
pub use encode::encode;
pub use json::state_from_json;
pub use untyped::{decode_type, decode_untyped};

use gkeform_value::{Block, Nesting, Path, Segment, Type};
use std::collections::BTreeMap;

/// Tells a plugin that an engine started it. It is public, and no secret.
pub const MAGIC_COOKIE: &str = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

/// The largest message, as HashiCorp's own plugin libraries have it.
pub const MAX_MESSAGE: usize = 256 << 20;

/// Large enough that a message arrives without waiting for window updates.
pub const HTTP2_WINDOW: u32 = 16 << 20;

/// How deep a value may nest. The deepest in GKE's schemas is under 30.
const MAX_DEPTH: usize = 100;

/// A value that does not fit its schema. It never quotes the value, which may be a secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} {problem}", if path.segments.is_empty() { "the value".into() } else { format!("`{path}`") })]
pub struct Mismatch {
    path: Path,
    problem: String,
}

impl Mismatch {
    fn new(problem: impl Into<String>) -> Self {
        Self { path: Path::root(), problem: problem.into() }
    }

    fn expected(shape: Shape<'_>) -> Self {
        Self::new(match shape {
            Shape::Bool => "should be true or false",
            Shape::Number => "should be a number",
            Shape::String => "should be text",
            Shape::List(_) | Shape::Blocks(_) => "should be a list",
            Shape::Map(_) | Shape::Object(_) | Shape::Block(_) => "should be an object",
        })
    }

    /// Paths are built on the way out of a failure, so that success pays nothing for them.
    fn under(mut self, step: Segment) -> Self {
        self.path.segments.insert(0, step);
        self
    }
}

/// A type or a block, as far as encodings tell them apart.
#[derive(Clone, Copy)]
pub enum Shape<'a> {
    /// True or false.
    Bool,
    /// A number, whole or not.
    Number,
    /// Text.
    String,
    /// A list or a set of this type.
    List(&'a Type),
    /// Elements of this type, by any key.
    Map(&'a Type),
    /// These attributes.
    Object(&'a BTreeMap<String, Type>),
    /// One block.
    Block(&'a Block),
    /// A list or a set of blocks.
    Blocks(&'a Block),
}

impl<'a> From<&'a Type> for Shape<'a> {
    fn from(ty: &'a Type) -> Self {
        match ty {
            Type::Bool => Self::Bool,
            Type::Number => Self::Number,
            Type::String => Self::String,
            Type::List(element) | Type::Set(element) => Self::List(element),
            Type::Map(element) => Self::Map(element),
            Type::Object(attributes) => Self::Object(attributes),
        }
    }
}

impl<'a> From<&'a gkeform_value::NestedBlock> for Shape<'a> {
    fn from(nested: &'a gkeform_value::NestedBlock) -> Self {
        match nested.nesting {
            Nesting::Single => Self::Block(&nested.block),
            Nesting::List | Nesting::Set => Self::Blocks(&nested.block),
        }
    }
}

impl<'a> Shape<'a> {
    /// The shape of a list's elements.
    fn element(self) -> Option<Self> {
        match self {
            Self::List(element) => Some(element.into()),
            Self::Blocks(block) => Some(Self::Block(block)),
            _ => None,
        }
    }

    /// The shape of an attribute or map entry.
    fn member(self, name: &str) -> Option<Self> {
        match self {
            Self::Map(element) => Some(element.into()),
            Self::Object(attributes) => attributes.get(name).map(Into::into),
            Self::Block(block) => match block.attributes.get(name) {
                Some(attribute) => Some((&attribute.ty).into()),
                None => block.blocks.get(name).map(Into::into),
            },
            _ => None,
        }
    }

    fn has_members(self) -> bool {
        matches!(self, Self::Map(_) | Self::Object(_) | Self::Block(_))
    }

    fn step_to(self, name: &str) -> Segment {
        match self {
            Self::Map(_) => Segment::Key(name.into()),
            _ => Segment::Attr(name.into()),
        }
    }

    /// Whether a sparse value of this shape leaves out a member.
    fn omits(self, member: Self, value: &gkeform_value::Value) -> bool {
        match value {
            gkeform_value::Value::Null => !matches!(self, Self::Map(_)),
            gkeform_value::Value::List(items) => {
                items.is_empty() && matches!(member, Self::Blocks(_))
            }
            _ => false,
        }
    }
}

/// Reads a decimal number. The engine sends as text any that a float would not hold exactly.
fn parse_number(text: &str) -> Option<gkeform_value::Value> {
    let whole =
        text.parse::<i64>().map(Into::into).or_else(|_| text.parse::<u64>().map(Into::into));
    whole.ok().or_else(|| text.parse::<f64>().ok().filter(|n| n.is_finite()).map(Into::into))
}
