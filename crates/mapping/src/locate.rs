//! From a path in the API's JSON back to the argument that serves it.

use crate::argument::{Argument, Form, Omitted, OnChange};
use gkeform_value::Path;

/// The argument nearest to `api_path`, which may hold list indexes and map keys, and its place
/// under `root`. A path into a set stops at the set, whose elements have no index.
pub fn locate(
    arguments: &'static [Argument],
    api_path: &str,
    root: &Path,
) -> Option<(&'static Argument, Path)> {
    let (argument, rest) = nearest(arguments, api_path)?;
    let outer = arguments.first().map_or(0, |first| first.path.len() - first.name.len());
    let mut path = root.clone();
    for (depth, name) in argument.path[outer..].split('.').enumerate() {
        path = if depth == 0 { path.attr(name) } else { path.index(0).attr(name) };
    }
    let (index, inner) = rest.split_once('.').unwrap_or((rest, ""));
    match (&argument.form, index.parse()) {
        (Form::BlockList, Ok(index)) => {
            let element = path.index(index);
            locate(&argument.children, inner, &element).or(Some((argument, element)))
        }
        _ => Some((argument, path)),
    }
}

/// The writable argument with the longest API path that `api_path` starts with, and the rest.
fn nearest<'a>(
    arguments: &'static [Argument],
    api_path: &'a str,
) -> Option<(&'static Argument, &'a str)> {
    let mut all = Vec::new();
    flatten(arguments, &mut all);
    let covering = all
        .iter()
        .filter_map(|argument| Some((*argument, below(api_path, argument.scoped_api())?)));
    let best = covering.min_by_key(|(argument, rest)| {
        (rest.len(), matches!(argument.on_change, OnChange::Nothing))
    });
    // A message whose only served field is an argument, such as `maxPodsConstraint`.
    let inside = || all.iter().find(|argument| below(argument.scoped_api(), api_path).is_some());
    match best {
        Some((argument, rest)) if rest.is_empty() || argument.form != Form::Block => best,
        _ => inside().map(|argument| (*argument, "")).or(best),
    }
}

fn flatten(arguments: &'static [Argument], all: &mut Vec<&'static Argument>) {
    for argument in arguments {
        if !matches!(argument.omitted, Omitted::Output | Omitted::Derived) {
            all.push(argument);
        }
        if argument.form == Form::Block {
            flatten(&argument.children, all);
        }
    }
}

fn below<'a>(path: &'a str, parent: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(parent).filter(|_| !parent.is_empty())?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') }
}
