//! What differs between two values of a resource. Absent, empty and zero are all the same.

use super::write::is_sent;
use crate::gke::table::{Argument, Form, Omitted};
use gkeform_value::Value;

/// One argument whose value differs.
#[derive(Clone)]
pub struct Change {
    /// An attribute, a list or set of blocks, or a block whose presence matters.
    pub argument: &'static Argument,
    /// The old value.
    pub before: Value,
    /// The new value.
    pub after: Value,
    /// The outermost block that is added or removed along with it, and that block's new value.
    pub with_block: Option<(&'static Argument, Value)>,
}

impl Change {
    /// The block that is added or removed along with the argument, or else the argument.
    pub fn outermost(&self) -> &'static Argument {
        self.with_block.as_ref().map_or(self.argument, |(block, _)| *block)
    }
}

/// The changes from `before` to `after`. A computed argument that is null in `after` has none.
pub fn changes(arguments: &'static [Argument], before: &Value, after: &Value) -> Vec<Change> {
    let mut found = Vec::new();
    compare(arguments, before, after, None, &mut found);
    found
}

fn compare(
    arguments: &'static [Argument],
    before: &Value,
    after: &Value,
    flipped: Option<(&'static Argument, &Value)>,
    found: &mut Vec<Change>,
) {
    let in_removed_block = after.is_null();
    // GKE decides what a computed block holds while it is absent, so a zero there is news to it.
    let zeros_are_news = before.is_null() && flipped.is_none_or(|(block, _)| block.is_computed());
    for argument in arguments {
        let (old, new) = (before.get(&argument.name), after.get(&argument.name));
        let left_to_gke = new.is_null() && argument.is_computed() && !in_removed_block;
        if argument.omitted == Omitted::Output || left_to_gke || (old == new && !old.is_unknown()) {
            continue;
        }
        let mut flipped = flipped;
        let differs = if argument.form == Form::Block && !new.is_unknown() {
            let flips = old.items().is_empty() != new.items().is_empty();
            flipped = flipped.or(flips.then_some((argument, new)));
            compare(&argument.children, old.first(), new.first(), flipped, found);
            flips && argument.presence_matters
        } else {
            !same(argument, old, new)
                || (zeros_are_news && is_scalar(new) && is_sent(argument, new))
        };
        if differs {
            let with_block = flipped.map(|(block, value)| (block, value.clone()));
            found.push(Change { argument, before: old.clone(), after: new.clone(), with_block });
        }
    }
}

fn is_scalar(value: &Value) -> bool {
    matches!(value, Value::Bool(_) | Value::Number(_))
}

/// Whether `new` asks for nothing that `old` lacks.
pub(super) fn same(argument: &'static Argument, old: &Value, new: &Value) -> bool {
    if new.is_unknown() {
        return false;
    }
    if argument.on_when_absent && old.is_null() {
        return new.as_bool() != Some(false);
    }
    let same_element = |old: &Value, new: &Value| match argument.form {
        Form::Attribute(_) => old == new && !new.is_unknown(),
        _ => changes(&argument.children, old, new).is_empty(),
    };
    let (olds, news) = (old.items(), new.items());
    let equal = match new {
        Value::List(_) if olds.len() != news.len() => false,
        Value::List(_) if argument.unordered => {
            pair_up(olds, news, same_element).iter().all(Option::is_some)
        }
        Value::List(_) => olds.iter().zip(news).all(|(old, new)| same_element(old, new)),
        _ => old == new,
    };
    equal || (is_blank(argument, old) && is_blank(argument, new))
}

/// For each of `news`, the index of a different element of `olds` that it fits.
pub(super) fn pair_up(
    olds: &[Value],
    news: &[Value],
    fits: impl Fn(&Value, &Value) -> bool,
) -> Vec<Option<usize>> {
    let mut taken = vec![false; olds.len()];
    let find = |(position, new): (usize, &Value)| {
        // Lists mostly keep their order, so the search starts at the same position.
        let mut candidates = (position..olds.len()).chain(0..position.min(olds.len()));
        let index = candidates.find(|&index| !taken[index] && fits(&olds[index], new))?;
        taken[index] = true;
        Some(index)
    };
    news.iter().enumerate().map(find).collect()
}

/// Whether `value` sets nothing: it holds only zeros, names for "not set" and GKE's own entries.
pub fn is_blank(argument: &Argument, value: &Value) -> bool {
    let gke_owns = |entry: &str| argument.gke_owns.is_some_and(|owns| owns(entry));
    match (value, &argument.form) {
        (Value::String(text), _) => argument.is_unset_text(text),
        (Value::Map(entries), _) => {
            entries.keys().all(|key| !argument.is_computed() && gke_owns(key))
        }
        (Value::List(items), Form::Attribute(_)) => items
            .iter()
            .all(|item| argument.unset_as.is_some() && item.as_str() == argument.unset_as),
        (Value::List(blocks), Form::Block) => blocks.iter().all(|block| {
            let mut inputs =
                argument.children.iter().filter(|child| child.omitted != Omitted::Output);
            argument.switch.is_none() && inputs.all(|child| is_blank(child, block.get(&child.name)))
        }),
        (Value::List(blocks), _) => blocks.is_empty(),
        _ => is_zero(value),
    }
}

/// Whether `value` holds nothing but nulls, `false`, `0` and `""`, at any depth.
pub fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Unknown => false,
        Value::Bool(flag) => !flag,
        Value::Number(number) => number.as_f64() == Some(0.0),
        Value::String(text) => text.is_empty(),
        Value::List(items) => items.iter().all(is_zero),
        Value::Map(entries) => entries.values().all(is_zero),
    }
}
