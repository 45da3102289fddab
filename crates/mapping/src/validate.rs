//! Checks that the schema cannot express: whole numbers, fixed texts, and blocks that appear once.

use crate::argument::{Argument, Form};
use gkeform_model::Kind;
use gkeform_value::{Diagnostic, Path, Value};

/// Every such problem in the configuration of the resource or block at `root`.
pub fn validate(arguments: &[Argument], config: &Value, root: &Path) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    for argument in arguments {
        let value = config.get(&argument.name);
        if value.is_null() || value.is_unknown() {
            continue;
        }
        let path = root.attr(&argument.name);
        if let Some(fix) = problem(argument, value) {
            let summary = format!("Invalid `{}`", argument.path);
            problems.push(Diagnostic::error(summary).detail(fix).at(path.clone()));
        }
        if argument.children.is_empty() {
            continue;
        }
        for (index, block) in value.items().iter().enumerate() {
            for mut problem in validate(&argument.children, block, &path.index(index)) {
                // The elements of a set have no index to point at.
                if argument.form == Form::BlockSet {
                    problem.path = path.clone();
                }
                problems.push(problem);
            }
        }
    }
    problems
}

fn problem(argument: &Argument, value: &Value) -> Option<String> {
    match (value, argument.kind()) {
        (Value::Number(number), Some(Kind::Int32))
            if value.as_i64().is_none_or(|whole| i32::try_from(whole).is_err()) =>
        {
            Some(format!("It is {number}. Write a whole number of at most 2147483647."))
        }
        (Value::Number(number), Some(Kind::Int64)) if value.as_i64().is_none() => {
            Some(format!("It is {number}. Write a whole number."))
        }
        (Value::String(text), _) if !text.is_empty() && !argument.choices.is_empty() => {
            let known = argument.choices.iter().any(|choice| choice.eq_ignore_ascii_case(text));
            (!known).then(|| format!("It is {text:?}. Write {}.", argument.choices.join(" or ")))
        }
        (Value::List(blocks), _) if argument.form == Form::Block && blocks.len() > 1 => {
            Some("GKE takes only one such block. Merge them.".into())
        }
        (Value::List(blocks), _) => {
            let key = argument.map_key?;
            let names: Vec<&str> =
                blocks.iter().filter_map(|block| block.get(key).as_str()).collect();
            let repeated =
                names.iter().enumerate().find(|(index, name)| names[..*index].contains(name))?.1;
            Some(format!("Two blocks have the `{key}` {repeated:?}. Give each its own."))
        }
        _ => None,
    }
}
