//! The differences between two providers' requests for one change.

use crate::engine::Sent;
use gkeform_model::{Field, Kind, Message, Shape, api, json::JsonPath};
use serde_json::Value as Json;
use std::{collections::BTreeSet, fmt};

/// A request in the form in which GKE reads it.
#[derive(Clone)]
pub struct Request {
    /// The method, such as `nodePools.update`.
    pub method: String,
    pub body: Json,
}

impl fmt::Debug for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method, self.body)
    }
}

/// Fields that say again which cluster or pool is meant. The URL has the last word on that.
const ADDRESS: [&str; 6] = ["name", "parent", "projectId", "zone", "clusterId", "nodePoolId"];

impl Request {
    pub fn of(sent: &Sent) -> Self {
        let collection = if sent.path.contains("/nodePools") { "nodePools" } else { "clusters" };
        let verb = match (sent.verb.as_str(), sent.path.rsplit_once(':')) {
            (_, Some((_, custom))) => custom,
            ("PUT", _) => "update",
            ("POST", _) => "create",
            _ => "delete",
        };
        let method = format!("{collection}.{verb}");
        let is_it = |it: &&gkeform_model::Method| {
            it.id.starts_with("locations.") && it.id.ends_with(&format!(".{method}"))
        };
        let mut body = sent.body.clone();
        if let Some(message) = api::METHODS.iter().find(is_it).unwrap().request {
            for name in ADDRESS {
                body.remove_at(name);
            }
            drop_what_says_nothing(message, &mut body);
        }
        for wrapper in ["update", "cluster", "nodePool"] {
            body = body.remove_at(wrapper).unwrap_or(body);
        }
        Self { method, body }
    }

    /// The method, and for an update the fields that it sets.
    pub fn title(&self) -> String {
        let fields = self.body.as_object().into_iter().flatten().map(|(name, _)| name.as_str());
        let fields: Vec<&str> = fields.filter(|_| self.method.ends_with(".update")).collect();
        format!("{} {}", self.method, fields.join("+")).trim_end().into()
    }

    fn is_for_the_same(&self, other: &Self) -> bool {
        let mut fields = self.body.as_object().into_iter().flatten();
        self.method == other.method
            && (!self.method.ends_with(".update") || fields.any(|(name, _)| other.body.has(name)))
    }
}

/// Drops what protobuf cannot tell from an absent field, and spells each number in one way.
fn drop_what_says_nothing(message: &Message, body: &mut Json) {
    let Some(members) = body.as_object_mut() else { return };
    members.retain(|name, value| {
        let Some(field) = message.field(name) else { return true };
        if let Some(inner) = field.message() {
            match (field.shape, &mut *value) {
                (Shape::Single, object) => drop_what_says_nothing(inner, object),
                (_, Json::Array(items)) => {
                    items.iter_mut().for_each(|it| drop_what_says_nothing(inner, it));
                }
                (_, Json::Object(map)) => {
                    map.values_mut().for_each(|it| drop_what_says_nothing(inner, it));
                }
                _ => {}
            }
        }
        if let (Kind::Int64, Some(number)) = (field.kind, value.int_at("")) {
            *value = number.into();
        }
        // The official provider keeps many lists as sets, and so sends them in any order.
        if let Json::Array(items) = value {
            items.sort_by_key(Json::to_string);
        }
        !is_absent(field, value)
    });
}

fn is_absent(field: &Field, value: &Json) -> bool {
    match (value, field.kind) {
        (Json::Null, _) => true,
        (Json::Array(items), _) => items.is_empty(),
        (Json::Object(entries), _) => field.shape == Shape::Map && entries.is_empty(),
        _ if field.presence || field.one_of.is_some() => false,
        (Json::String(text), Kind::Enum(names)) => text.is_empty() || text == names.zero(),
        _ => *value == false || *value == 0 || *value == "",
    }
}

/// Each difference, as the method, the field and how it differs.
pub fn differences(official: &[Request], ours: &[Request]) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    let mut unpaired: Vec<&Request> = ours.iter().collect();
    for theirs in official {
        match unpaired.iter().position(|mine| mine.is_for_the_same(theirs)) {
            Some(place) => {
                let prefix = format!("{} ", theirs.method);
                compare(&prefix, &theirs.body, &unpaired.remove(place).body, &mut found);
            }
            None => _ = found.insert(format!("{}: official call", theirs.title())),
        }
    }
    found.extend(unpaired.iter().map(|mine| format!("{}: gkeform call", mine.title())));
    found
}

/// `prefix` ends with the sign that goes before a field's name.
fn compare(prefix: &str, official: &Json, ours: &Json, found: &mut BTreeSet<String>) {
    let how = match (official, ours) {
        _ if official == ours => return,
        (Json::Object(theirs), Json::Object(mine)) => {
            for name in theirs.keys().chain(mine.keys()) {
                compare(&format!("{prefix}{name}."), &official[name], &ours[name], found);
            }
            return;
        }
        (Json::Array(theirs), Json::Array(mine))
            if theirs.len() == mine.len() && theirs[0].is_object() =>
        {
            return theirs.iter().zip(mine).for_each(|(a, b)| compare(prefix, a, b, found));
        }
        (_, Json::Null) => "official only",
        (Json::Null, _) => "gkeform only",
        _ => "other value",
    };
    found.insert(format!("{}: {how}", &prefix[..prefix.len() - 1]));
}
