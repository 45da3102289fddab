//! `extra_api_fields`: JSON that is laid over a request, for fields newer than this binary.

use super::{
    mapping::{Dig, is_zero},
    table::{Argument, Form, Table},
};
use gkeform_model::{Message, Shape, json::JsonPath};
use gkeform_value::{Diagnostic, Path, Value};
use heck::ToLowerCamelCase;
use serde_json::Value as Json;

/// The argument's name.
pub const NAME: &str = "extra_api_fields";

/// The fields that a resource sets, or null.
pub fn of(resource: &Value) -> Json {
    let parsed = resource.get(NAME).as_str().and_then(|text| serde_json::from_str(text).ok());
    parsed.filter(Json::is_object).unwrap_or_default()
}

/// Checks that the argument holds a JSON object whose keys GKE will echo.
pub fn validate(resource: &Value, table: &Table, root: &Path) -> Option<Diagnostic> {
    let text = resource.get(NAME).as_nonempty_str()?;
    let problem = match serde_json::from_str::<Json>(text) {
        Err(error) => format!("It is not JSON: {error}. Build it with `jsonencode`."),
        Ok(json) if !json.is_object() => "It must be a JSON object of API fields.".into(),
        Ok(json) => conflict(resource, table, &json)?,
    };
    Some(Diagnostic::error(format!("Invalid `{NAME}`")).detail(problem).at(root.attr(NAME)))
}

fn conflict(resource: &Value, table: &Table, extra: &Json) -> Option<String> {
    if let Some(key) = ["name", "nodePools"].into_iter().find(|key| extra.has(key)) {
        return Some(format!("It cannot set `{key}`. Use the resource's own arguments for that."));
    }
    if let Some(argument) = set_twice(&table.arguments, resource, extra) {
        return Some(format!(
            "It sets `{}`, and so does `{}`. Remove one.",
            argument.api, argument.path
        ));
    }
    let key = snake_case_key(table.message, extra)?;
    Some(format!(
        "It takes the API's own names. Write `{}` for `{key}`.",
        key.to_lower_camel_case()
    ))
}

fn snake_case_key<'a>(message: &Message, json: &'a Json) -> Option<&'a str> {
    json.as_object()?.iter().find_map(|(key, value)| match message.field(key) {
        Some(field) if field.shape == Shape::Single => snake_case_key(field.message()?, value),
        Some(_) => None,
        None => key.contains('_').then_some(key.as_str()),
    })
}

/// Whether `extra` sets the API field of this argument.
pub fn covers(extra: &Json, argument: &Argument) -> bool {
    !argument.api.is_empty() && extra.has(&argument.api)
}

/// Plans as unknown the arguments that are left out, and whose fields `extra` sets.
pub fn unsettle(arguments: &[Argument], planned: &mut Value, config: &Value, extra: &Json) {
    for argument in arguments.iter().filter(|argument| !argument.not_read && !extra.is_null()) {
        if argument.form == Form::Block && !planned.dig(&argument.path).items().is_empty() {
            unsettle(&argument.children, planned, config, extra);
        } else if covers(extra, argument) && config.dig(&argument.path).is_null() {
            planned.bury(&argument.path, Value::Unknown);
        }
    }
}

/// An argument that is set, and whose field `extra` sets too.
fn set_twice<'a>(arguments: &'a [Argument], config: &Value, extra: &Json) -> Option<&'a Argument> {
    let mut set = arguments.iter().filter(|argument| !config.dig(&argument.path).is_null());
    set.find_map(|argument| match argument.form {
        Form::Block => set_twice(&argument.children, config, extra),
        _ => covers(extra, argument).then_some(argument),
    })
}

/// Lays `extra` over `target`. A null removes what is there.
pub fn merge(target: &mut Json, extra: &Json) {
    match (target, extra) {
        (Json::Object(members), Json::Object(extra)) => {
            for (key, value) in extra {
                match value {
                    Json::Null => drop(members.remove(key)),
                    _ => merge(members.entry(key).or_insert_with(|| serde_json::json!({})), value),
                }
            }
        }
        (_, Json::Null) => {}
        (target, extra) => *target = extra.clone(),
    }
}

/// What resets each field of `old` that `new` no longer has.
pub fn resets(old: &Json, new: &Json) -> Json {
    let reset = |(key, value): (&String, &Json)| {
        let reset = match (value, new.get(key)) {
            (Json::Object(_), new) => Some(resets(value, new.unwrap_or(&Json::Null)))
                .filter(|inner| inner.as_object().is_some_and(|members| !members.is_empty()))?,
            (_, Some(_)) => return None,
            (Json::Bool(_), None) => false.into(),
            (_, None) => Json::Null,
        };
        Some((key.clone(), reset))
    };
    old.as_object().map_or(Json::Null, |members| members.iter().filter_map(reset).collect())
}

/// The dotted paths at which `held` is not what `extra` asks for.
pub fn unmet(extra: &Json, held: &Json) -> Vec<String> {
    let members = extra.as_object().into_iter().flatten();
    let below = |(key, value): (&String, &Json)| match value {
        Json::Object(_) => {
            unmet(value, &held[key]).iter().map(|rest| format!("{key}.{rest}")).collect()
        }
        _ if satisfies(&held[key], value) => Vec::new(),
        _ => vec![key.clone()],
    };
    members.flat_map(below).collect()
}

/// Proto3 JSON leaves zeros out, and writes 64-bit numbers as text.
fn satisfies(held: &Json, asked: &Json) -> bool {
    match (asked, held) {
        (Json::Object(_), _) => unmet(asked, held).is_empty(),
        (Json::Array(asked), Json::Array(held)) => {
            asked.len() == held.len() && asked.iter().zip(held).all(|(a, h)| satisfies(h, a))
        }
        (Json::Number(number), Json::String(text)) | (Json::String(text), Json::Number(number)) => {
            number.to_string() == *text
        }
        (Json::Number(a), Json::Number(b)) => a.as_f64() == b.as_f64(),
        (zero, Json::Null) | (Json::Null, zero) => {
            is_zero(&zero.into()) || zero.as_str().is_some_and(is_unspecified)
        }
        _ => asked == held,
    }
}

fn is_unspecified(text: &str) -> bool {
    text.ends_with("UNSPECIFIED")
}

/// Puts GKE's values into the argument where they differ, so that drift shows in a plan.
pub fn show_drift(state: &mut Value, held: &Json) {
    let extra = of(state);
    if !unmet(&extra, held).is_empty() {
        state.set(NAME, as_held(&extra, held).to_string());
    }
}

fn as_held(asked: &Json, held: &Json) -> Json {
    match asked {
        Json::Object(members) => members.iter().map(|(k, v)| (k, as_held(v, &held[k]))).collect(),
        _ if satisfies(held, asked) => asked.clone(),
        _ => held.clone(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gke::table::CLUSTER;
    use serde_json::json;

    #[test]
    fn zeros_and_long_numbers_are_no_drift() {
        let extra = json!({"a": {"on": false, "size": 5, "mode": "FAST"}, "b": [{"x": 1}]});
        let held = json!({"a": {"size": "5", "mode": "SLOW", "other": 1}, "b": [{"x": 1, "y": 2}]});
        assert_eq!(unmet(&extra, &held), ["a.mode"]);
        let mut state = Value::object([(NAME, extra.to_string().into())]);
        show_drift(&mut state, &held);
        assert_eq!(of(&state)["a"], json!({"on": false, "size": 5, "mode": "SLOW"}));
    }

    #[test]
    fn a_field_that_is_dropped_is_reset() {
        let old = json!({"a": {"on": true, "mode": "FAST", "kept": 1}, "b": {"kept": 1}});
        let mut held = old.clone();
        merge(&mut held, &resets(&old, &json!({"a": {"kept": 2}, "b": {"kept": 1}})));
        assert_eq!(held, json!({"a": {"on": false, "kept": 1}, "b": {"kept": 1}}));
    }

    #[test]
    fn mistakes_name_their_fix() {
        let problem = |text: &str| {
            let resource = Value::object([(NAME, text.into()), ("description", "mine".into())]);
            validate(&resource, &CLUSTER, &Path::root()).map(|found| found.detail)
        };
        assert!(problem("{").unwrap().contains("jsonencode"));
        assert!(problem(r#"{"description": "x"}"#).unwrap().contains("and so does `description`"));
        assert!(problem("[]").unwrap().contains("JSON object"));
        assert!(problem(r#"{"networkConfig": {"new_field": 1}}"#).unwrap().contains("`newField`"));
        assert_eq!(problem(r#"{"resourceLabels": {"a_b": "c"}, "newField": {"a_b": 1}}"#), None);
    }
}
