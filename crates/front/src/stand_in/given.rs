//! The values that the user gives in place of made-up ones.

use super::{compare::includes, context::StandIn};
use crate::{
    packed::{self, Packed, Spelling},
    shape::Shape,
};
use gkeform_value::Diagnostic;
use serde_json::Value as Json;

/// Sets the user's values in `instance`, on the attributes for which `is_open` holds. Gives the
/// names of those that it has set.
pub fn lay_over(
    stand_in: &StandIn,
    instance: &mut Packed,
    is_open: impl Fn(&str) -> bool,
) -> Result<Vec<String>, Diagnostic> {
    let mut names = Vec::new();
    let entries = stand_in.all.settings.given.iter().enumerate();
    for (place, given) in entries.filter(|(_, given)| given.name == stand_in.name) {
        let refusal = |name: &str, problem: &str| {
            Diagnostic::error("A value for a stand-in does not fit").detail(format!(
                "Entry {} of the values has `{name}`, {problem}. Correct the file that `--values` \
                 names.",
                place + 1
            ))
        };
        let mut used = given.arguments.keys().chain(given.values.keys());
        if let Some(name) = used.find(|name| stand_in.shape.member(name).is_none()) {
            return Err(refusal(name, &format!("which is not an attribute of {}", given.name)));
        }
        if !includes(&stand_in.json(instance), &given.arguments.clone().into()) {
            continue;
        }
        stand_in.all.ledger().given_used.insert(place);
        for (name, value) in packed::entries_mut(instance).filter(|(name, _)| is_open(name)) {
            let Some(json) = given.values.get(name) else { continue };
            let shape = stand_in.shape.entry(name);
            if !fits(shape, json) {
                return Err(refusal(name, "whose value is not of that attribute's type"));
            }
            *value = packed::from_json(shape, json, Spelling::Plain);
            names.push(name.to_owned());
        }
    }
    stand_in.note_sensitive(instance);
    Ok(names)
}

/// Whether all of `json` has a place in `shape`.
fn fits(shape: &Shape, json: &Json) -> bool {
    match (json, shape) {
        (Json::Null, _) | (_, Shape::Any) => true,
        (Json::Array(items), Shape::List(_) | Shape::Set(_) | Shape::Tuple(_)) => {
            items.iter().enumerate().all(|(index, item)| fits(shape.item(index), item))
        }
        (Json::Object(entries), Shape::Map(inner)) => entries.values().all(|it| fits(inner, it)),
        (Json::Object(entries), Shape::Object(members)) => entries
            .iter()
            .all(|(name, entry)| members.get(name).is_some_and(|it| fits(&it.shape, entry))),
        _ => !packed::from_json(shape, json, Spelling::Plain).is_nil(),
    }
}
