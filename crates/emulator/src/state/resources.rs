//! The resources of the other services, kept as JSON under their relative names.

use serde_json::Value;
use std::collections::BTreeMap;

/// A deleted resource is kept as null, since one that was never seen is taken to exist.
#[derive(Default)]
pub struct Resources(BTreeMap<String, Value>);

pub enum Lookup<'a> {
    Seen(&'a Value),
    Deleted,
    Unseen,
}

impl Resources {
    pub fn lookup(&self, path: &str) -> Lookup<'_> {
        match self.0.get(path) {
            None => Lookup::Unseen,
            Some(Value::Null) => Lookup::Deleted,
            Some(resource) => Lookup::Seen(resource),
        }
    }

    /// What is stored, be it the mark of a deletion.
    pub fn get(&self, path: &str) -> Option<&Value> {
        self.0.get(path)
    }

    pub fn insert(&mut self, path: String, resource: Value) {
        self.0.insert(path, resource);
    }

    /// The live resources whose names start with `prefix`, each with the rest of its name.
    pub fn under(&self, prefix: String) -> impl Iterator<Item = (&str, &Value)> {
        let from_prefix = self.0.range(prefix.clone()..);
        let below = from_prefix
            .map_while(move |(path, resource)| Some((path.strip_prefix(&prefix)?, resource)));
        below.filter(|(_, resource)| !resource.is_null())
    }

    /// A project's live resources of one collection, in all regions.
    pub fn of_kind<'a>(
        &'a self,
        project: &str,
        collection: &'a str,
    ) -> impl Iterator<Item = &'a Value> + use<'a> {
        let all = self.under(format!("projects/{project}/"));
        all.filter(move |(rest, _)| rest.rsplit('/').nth(1) == Some(collection))
            .map(|(_, resource)| resource)
    }
}
