//! Finding the attributes that the conversion to a variable's type has dropped.

use gkeform_plugin::{Function, FunctionError, Parameter};
use gkeform_value::{Type, Value};

pub const NAME: &str = "check_attributes";

pub fn function() -> Function {
    Function {
        name: NAME,
        summary: "Returns true if `typed` has every attribute of `written`. Otherwise it fails, \
                  and suggests the nearest name for each attribute that the type conversion \
                  dropped.",
        parameters: ["written", "typed"].map(|name| Parameter { name, ty: None }).into(),
        returns: Type::Bool,
    }
}

pub fn check(written: &Value, typed: &Value) -> Result<Value, FunctionError> {
    let mut mistakes = Vec::new();
    compare(written, typed, "", &mut mistakes);
    if mistakes.is_empty() {
        return Ok(true.into());
    }
    // The engine adds a full stop of its own.
    Err(FunctionError { text: mistakes.join(".\n"), argument: None })
}

/// The typed form has every attribute of its type, so those are the names to choose from.
fn compare(written: &Value, typed: &Value, path: &str, mistakes: &mut Vec<String>) {
    for (index, (item, typed)) in written.items().iter().zip(typed.items()).enumerate() {
        compare(item, typed, &format!("{path}[{index}]"), mistakes);
    }
    let Value::Map(known) = typed else { return };
    for (name, value) in written.entries() {
        let place = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
        if let Some(typed) = known.get(name) {
            compare(value, typed, &place, mistakes);
        } else if let Some(nearest) = nearest(name, known.keys()) {
            mistakes.push(format!("`{place}` is not an input, and the nearest one is `{nearest}`"));
        }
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
    use serde_json::json;

    #[test]
    fn each_dropped_attribute_is_named_with_the_nearest_that_exists() {
        let written = json!({"pools": {"a": {"disk": {"size": 1}, "taints": [{"Key": "k"}]}}});
        let pool =
            json!({"disk": {"size_gb": 0, "type": ""}, "taints": [{"key": "", "value": ""}]});
        let error =
            check(&(&written).into(), &(&json!({"pools": {"a": pool}})).into()).unwrap_err();
        assert_eq!(
            error.text,
            "`pools.a.disk.size` is not an input, and the nearest one is `size_gb`.\n\
             `pools.a.taints[0].Key` is not an input, and the nearest one is `key`"
        );
        assert_eq!(check(&(&written).into(), &Value::Unknown), Ok(true.into()));
    }
}
