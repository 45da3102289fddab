//! The engine's state.

use gkeform_value::Value;
use std::collections::BTreeMap;

/// Objects by address. A deposed one has a key such as `web (deposed 1)`.
pub type State = BTreeMap<String, Object>;

/// A cluster or a pool in state.
#[derive(Clone, Debug, Default)]
pub struct Object {
    pub state: Value,
    pub private: Vec<u8>,
    pub is_tainted: bool,
    /// State remembers `create_before_destroy`, for when the resource leaves the configuration.
    pub creates_first: bool,
}

/// The address of the resource that the object with this key belongs to.
pub fn address_of(key: &str) -> &str {
    key.split_once(" (deposed").map_or(key, |(address, _)| address)
}

pub fn is_deposed(key: &str) -> bool {
    address_of(key) != key
}

/// A key for deposing the object at `address`.
pub fn free_deposed_key(state: &State, address: &str) -> String {
    let mut keys = (1..).map(|number| format!("{address} (deposed {number})"));
    keys.find(|key| !state.contains_key(key)).unwrap()
}

/// Stores an object, or removes it if it no longer exists.
pub fn store(state: &mut State, key: &str, object: Object) {
    if object.state.is_null() {
        state.remove(key);
    } else {
        state.insert(key.into(), object);
    }
}
