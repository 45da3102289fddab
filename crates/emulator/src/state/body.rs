//! The JSON of a cluster or a pool, which stays text after a restart until something reads it.
//!
//! Parsed, it takes several times the memory of its text, and getting that memory from the system
//! would be most of the time that a large data folder takes to open.

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, MapAccess, SeqAccess, Visitor},
};
use serde_json::{Value, value::RawValue};
use std::{
    fmt,
    ops::{Deref, DerefMut},
    sync::{Arc, OnceLock},
};

/// It is used as the [`Value`] that it holds.
pub struct Body {
    /// The text from the store, for as long as the value has not changed.
    stored: Option<Arc<RawValue>>,
    parsed: OnceLock<Arc<Value>>,
}

impl Body {
    /// A copy that is cheap to make. If it has to parse the text, this one does not keep the result.
    /// This is not `Clone`, so that `clone` goes on giving the value.
    pub fn copy(&self) -> Self {
        Self { stored: self.stored.clone(), parsed: self.parsed.clone() }
    }
}

impl From<Value> for Body {
    fn from(value: Value) -> Self {
        Self { stored: None, parsed: Arc::new(value).into() }
    }
}

impl Deref for Body {
    type Target = Value;

    fn deref(&self) -> &Value {
        self.parsed.get_or_init(|| {
            let text = self.stored.as_ref().expect("a body has its text or its value").get();
            serde_json::from_str(text).expect("the text was checked when it was read")
        })
    }
}

impl DerefMut for Body {
    fn deref_mut(&mut self) -> &mut Value {
        // This parses the text, if nothing has yet.
        let _: &Value = self;
        self.stored = None;
        Arc::make_mut(self.parsed.get_mut().expect("the text has just been parsed"))
    }
}

impl Serialize for Body {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Value::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Body {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Arc::<RawValue>::deserialize(deserializer)?;
        serde_json::from_str::<Checked>(stored.get()).map_err(D::Error::custom)?;
        Ok(Self { stored: Some(stored), parsed: OnceLock::new() })
    }
}

/// Goes through JSON as parsing it does, and keeps nothing. Merely skipping it would miss a number
/// or an escape that is out of range, and nesting that is too deep.
struct Checked;

impl<'de> Deserialize<'de> for Checked {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self)
    }
}

impl<'de> Visitor<'de> for Checked {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_i64<E>(self, _: i64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_u64<E>(self, _: u64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_str<E>(self, _: &str) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Self, A::Error> {
        while members.next_entry::<Self, Self>()?.is_some() {}
        Ok(self)
    }
}
