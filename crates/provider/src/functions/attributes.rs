//! Checking a module's input against its type, before the engine converts it. The conversion drops an
//! attribute that the type lacks and says nothing, and often does not say where a value is wrong.

use gkeform_plugin::{Accepts, Function, FunctionError, Parameter};
use gkeform_value::{Type, Value};

pub const NAME: &str = "check_attributes";

pub fn function() -> Function {
    Function {
        name: NAME,
        summary: "Returns true if `written` fits the type of `typed`. Otherwise it fails, and names \
                  each misspelt attribute, each value of the wrong type, each null in a list, and \
                  each null in a map of objects.",
        parameters: vec![
            Parameter { name: "written", accepts: Accepts::AnyValue },
            Parameter { name: "typed", accepts: Accepts::AnyType },
        ],
        returns: Type::Bool,
    }
}

pub fn check(written: &Value, ty: &Value) -> Result<Value, FunctionError> {
    let mut mistakes = Vec::new();
    compare(written, ty, "", &mut mistakes);
    if mistakes.is_empty() {
        return Ok(true.into());
    }
    // The engine adds a full stop of its own.
    Err(FunctionError { text: mistakes.join(".\n"), argument: None })
}

/// No message quotes a value, which may be sensitive.
fn compare(written: &Value, ty: &Value, path: &str, mistakes: &mut Vec<String>) {
    if written.is_null() || written.is_unknown() {
        return;
    }
    let (kind, inner) = parts(ty);
    if let Some(wanted) = wanted_instead(written, kind) {
        let place = if path.is_empty() { "the value".into() } else { format!("`{path}`") };
        return mistakes.push(format!("{place} must be {wanted}, but is {}", describe(written)));
    }
    let below = |name: &str| if path.is_empty() { name.into() } else { format!("{path}.{name}") };
    match kind {
        "list" | "set" => {
            for (index, item) in written.items().iter().enumerate() {
                let place = format!("{path}[{index}]");
                if item.is_null() {
                    mistakes.push(format!("`{place}` is null. Leave it out"));
                }
                compare(item, inner, &place, mistakes);
            }
        }
        "map" => {
            for (key, value) in written.entries() {
                compare_entry(value, inner, &below(key), mistakes);
            }
        }
        "object" => {
            for (name, value) in written.entries() {
                let place = below(name);
                if let Some(ty) = inner.entries().get(name) {
                    compare(value, ty, &place, mistakes);
                } else if let Some(nearest) = nearest(name, inner.entries().keys()) {
                    mistakes.push(format!(
                        "`{place}` is not an input, and the nearest one is `{nearest}`"
                    ));
                }
            }
        }
        _ => {}
    }
}

/// A null attribute gets its default, but a null in a map stays null, and no module can read the
/// attributes of that.
fn compare_entry(written: &Value, ty: &Value, path: &str, mistakes: &mut Vec<String>) {
    if written.is_null() && parts(ty).0 == "object" {
        mistakes.push(format!("`{path}` is null. Leave it out, or make it an object"));
    } else {
        compare(written, ty, path, mistakes);
    }
}

/// The kind of a type, and the type of its elements or those of its attributes.
fn parts(ty: &Value) -> (&str, &Value) {
    match ty.items() {
        [kind, inner, ..] => (kind.as_str().unwrap_or_default(), inner),
        _ => (ty.as_str().unwrap_or_default(), &Value::Null),
    }
}

/// What a type of this kind takes, if the engine cannot convert `written` to it.
fn wanted_instead(written: &Value, kind: &str) -> Option<&'static str> {
    let text = written.as_str();
    let (fits, wanted) = match kind {
        "string" => (!matches!(written, Value::List(_) | Value::Map(_)), "a string"),
        "number" => (
            matches!(written, Value::Number(_)) || text.is_some_and(|it| it.parse::<f64>().is_ok()),
            "a number",
        ),
        "bool" => (
            matches!(written, Value::Bool(_)) || matches!(text, Some("true" | "false" | "1" | "0")),
            "true or false",
        ),
        "list" | "set" => (matches!(written, Value::List(_)), "a list"),
        "map" => (matches!(written, Value::Map(_)), "a map"),
        "object" => (matches!(written, Value::Map(_)), "an object"),
        _ => return None,
    };
    (!fits).then_some(wanted)
}

fn describe(value: &Value) -> &'static str {
    match value {
        Value::Bool(_) => "a bool",
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::List(_) => "a list",
        Value::Map(_) => "an object",
        Value::Null => "null",
        Value::Unknown => "not known yet",
    }
}

/// A name that holds the whole of the other, as `size_gb` does `size`, is nearer than any that does not.
fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a String>) -> Option<&'a String> {
    let name = name.to_lowercase();
    known.min_by_key(|known| {
        let edits = strsim::damerau_levenshtein(known, &name);
        (edits > 1, !known.contains(&name) && !name.contains(*known), edits)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value as Json, json};

    fn mistakes(pools: &Json) -> Vec<String> {
        let pool = json!(["object", {
            "disk": ["object", {"size_gb": "number", "type": "string"}],
            "labels": ["map", "string"],
            "spot": "bool",
            "taints": ["list", ["object", {"key": "string", "value": "string"}]],
        }]);
        let ty = json!(["object", {"pools": ["map", pool]}]);
        let error = check(&(&json!({"pools": pools})).into(), &(&ty).into()).err();
        error.iter().flat_map(|error| error.text.split(".\n")).map(Into::into).collect()
    }

    #[test]
    fn each_dropped_attribute_is_named_with_the_nearest_that_exists() {
        assert_eq!(
            mistakes(&json!({"a": {"disk": {"size": 1}, "taints": [{"Key": "k"}]}})),
            [
                "`pools.a.disk.size` is not an input, and the nearest one is `size_gb`",
                "`pools.a.taints[0].Key` is not an input, and the nearest one is `key`",
            ]
        );
    }

    #[test]
    fn each_value_of_the_wrong_type_is_named_and_not_quoted() {
        let pool = json!({"disk": {"size_gb": "big", "type": []}, "spot": 1, "taints": {}});
        assert_eq!(
            mistakes(&json!({"a": pool, "b": true})),
            [
                "`pools.a.disk.size_gb` must be a number, but is a string",
                "`pools.a.disk.type` must be a string, but is a list",
                "`pools.a.spot` must be true or false, but is a number",
                "`pools.a.taints` must be a list, but is an object",
                "`pools.b` must be an object, but is a bool",
            ]
        );
    }

    #[test]
    fn what_the_engine_converts_is_no_mistake() {
        let pool = json!({"disk": {"size_gb": "50", "type": 1}, "spot": "true"});
        assert!(mistakes(&json!({"a": pool})).is_empty());
        let lists = Value::from(&json!(["map", ["list", "string"]]));
        assert_eq!(check(&Value::from(&json!({"a": null})), &lists), Ok(true.into()));
        assert_eq!(check(&Value::Unknown, &"bool".into()), Ok(true.into()));
        assert_eq!(check(&"anything".into(), &Value::Null), Ok(true.into()));
    }
}
