//! The real state, under the addresses that the current configuration uses.

use crate::{config::Module, sandbox::hazards::module_prefix};
use anyhow::Result;
use gkeform_gke::Kind;
use gkeform_model::json::JsonPath;
use gkeform_value::state::{InstanceKey, Resource, State};
use regex_lite::Regex;
use serde_json::{Map, Value};
use std::{collections::BTreeMap, sync::LazyLock};

/// The types that a rehearsal is about.
pub const GKE_TYPES: [&str; 2] = [Kind::Cluster.type_name(), Kind::Pool.type_name()];

pub struct Recorded<'a> {
    pub lineage: &'a Value,
    /// The state's resources by address with no keys, then by address with their modules' keys.
    pub resources: BTreeMap<String, BTreeMap<String, Entry<'a>>>,
}

/// One resource of the state.
pub struct Entry<'a> {
    pub resource: &'a Resource,
    /// The same as it stands in the file, to be copied into the rehearsal's own state.
    pub json: &'a Value,
}

impl<'a> Recorded<'a> {
    /// `document` is the JSON that `state` was read from.
    pub fn new(state: &'a State, document: &'a Value, modules: &BTreeMap<String, Module>) -> Self {
        static KEYS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"\[("(\\.|[^"\\])*"|\d+)\]"#).expect("the pattern is valid")
        });
        let moves = moves(modules);
        let mut resources = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (resource, json) in state.resources.iter().zip(document.list_at("resources")) {
            if resource.instances.is_empty() {
                continue;
            }
            let address = moved(resource.address.clone(), &moves);
            let plain = KEYS.replace_all(&address, "").into_owned();
            resources.entry(plain).or_default().insert(address, Entry { resource, json });
        }
        Self { lineage: &document["lineage"], resources }
    }
}

/// What an expression would get for `resource`: an object, or a list or map of them.
pub fn value_of(resource: &Resource) -> Result<Value> {
    let (mut list, mut map) = (BTreeMap::new(), Map::new());
    for instance in &resource.instances {
        let stored = instance.attributes.json()?;
        let fields = stored.as_object().into_iter().flatten();
        let attributes = fields.map(|(name, value)| (name, unwrapped(value).clone())).collect();
        match &instance.key {
            Some(InstanceKey::Name(key)) => drop(map.insert(key.clone(), attributes)),
            Some(InstanceKey::Index(index)) => drop(list.insert(index, attributes)),
            None => return Ok(attributes),
        }
    }
    Ok(if map.is_empty() { list.into_values().collect() } else { map.into() })
}

/// An attribute of no fixed type, such as a remote state's `outputs`, is stored beside its type.
fn unwrapped(value: &Value) -> &Value {
    let kind = &value["type"];
    let is_type = kind.is_array() || ["bool", "number", "string"].iter().any(|name| kind == name);
    let is_pair = value.as_object().is_some_and(|fields| fields.len() == 2);
    value.get("value").filter(|_| is_type && is_pair).unwrap_or(value)
}

fn moves(modules: &BTreeMap<String, Module>) -> Vec<(String, String)> {
    let blocks =
        modules.iter().flat_map(|(key, module)| module.all("moved").map(move |it| (key, it)));
    let pairs = blocks.filter_map(|(key, block)| {
        let end = |name| {
            let argument = block.all(name).next()?;
            Some(module_prefix(key) + argument.literal.as_ref().unwrap_or(&argument.value))
        };
        end("from").zip(end("to"))
    });
    pairs.collect()
}

/// `address` after a chain of `moves` of whole resources and modules.
fn moved(mut address: String, moves: &[(String, String)]) -> String {
    let mut unused: Vec<_> = moves.iter().collect();
    let applies = |address: &str, from: &str| {
        address
            .strip_prefix(from)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    };
    while let Some(index) = unused.iter().position(|(from, _)| applies(&address, from)) {
        let (from, to) = unused.remove(index);
        address.replace_range(..from.len(), to);
    }
    address
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_chain_and_match_whole_names() {
        let moves =
            [("module.b.x.y", "x.z"), ("module.a", "module.b")].map(|(a, b)| (a.into(), b.into()));
        assert_eq!(moved("module.a.x.y".into(), &moves), "x.z");
        assert_eq!(moved("module.a[0].x.w".into(), &moves), "module.b[0].x.w");
        assert_eq!(moved("module.ab.x.y".into(), &moves), "module.ab.x.y");
    }
}
