//! Where an attribute stands in a resource.

use std::fmt;

/// One part of a path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Segment {
    /// An attribute or a type of block.
    Attr(String),
    /// An element of a list.
    Index(usize),
    /// An entry of a map.
    Key(String),
}

/// A place in a resource. Prints as `a[0].b["key"]`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path {
    /// The segments from the resource down.
    pub segments: Vec<Segment>,
}

impl Path {
    /// The resource itself.
    pub const fn root() -> Self {
        Self { segments: Vec::new() }
    }

    /// An attribute or type of block under this place.
    pub fn attr(&self, name: &str) -> Self {
        self.then(Segment::Attr(name.into()))
    }

    /// An element of the list at this place.
    pub fn index(&self, index: usize) -> Self {
        self.then(Segment::Index(index))
    }

    /// An entry of the map at this place.
    pub fn key(&self, key: &str) -> Self {
        self.then(Segment::Key(key.into()))
    }

    fn then(&self, segment: Segment) -> Self {
        Self { segments: self.segments.iter().cloned().chain([segment]).collect() }
    }
}

impl From<&str> for Path {
    /// The top-level attribute with this name.
    fn from(name: &str) -> Self {
        Self::root().attr(name)
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.segments.iter().enumerate().try_for_each(|(position, segment)| match segment {
            Segment::Attr(name) if position == 0 => write!(f, "{name}"),
            Segment::Attr(name) => write!(f, ".{name}"),
            Segment::Index(index) => write!(f, "[{index}]"),
            Segment::Key(key) => write!(f, "[{key:?}]"),
        })
    }
}
