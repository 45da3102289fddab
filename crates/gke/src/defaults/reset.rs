//! Finding the arguments that have to go back to their defaults.

use super::{
    of_cluster, of_pool,
    row::{Fresh, Owner, Row, Subject},
};
use crate::{
    common::Kind,
    notes::DefaultNotes,
    rows::{CLUSTER, POOL},
};
use gkeform_mapping::{Argument, Forced, Omitted, Table, extra, says_nothing, zero::is_zero};
use gkeform_model::json::unknown;
use gkeform_value::{Path, Value};

/// How one argument gets its default back.
enum Reset {
    /// By a plan for this value.
    Write(Value),
    /// By a replacement.
    Replace,
}

/// The configuration with the defaults that the resource lacks, and the arguments that only a
/// replacement can give their defaults.
pub fn reset(subject: &Subject, notes: &DefaultNotes) -> (Value, Vec<(&'static str, Forced)>) {
    let (table, rows) = table_and_rows(subject.kind);
    let (mut config, mut forced) = (subject.config.clone(), Vec::new());
    for row @ (path, default, _) in rows {
        if let Fresh::OnlyWhenNewInEach(name) = default {
            let earlier = notes.written.get(*path).map_or(&[][..], Value::items);
            let now = in_each(subject.config, path, name);
            if earlier.iter().zip(now.items()).any(|(old, new)| !old.is_null() && new.is_null()) {
                forced.extend(table.argument(path).map(|list| replaced_for(list, name)));
            }
            continue;
        }
        let held = subject.state.get_nested(path);
        let is_to_go_back = if is_gkes(row, subject) {
            notes.written.get(*path) == Some(held)
        } else {
            notes.chosen.get(*path) != Some(held)
        };
        match reset_of(row, subject).filter(|_| is_to_go_back) {
            Some(Reset::Write(default)) => write(table, &mut config, subject.state, path, default),
            Some(Reset::Replace) => {
                forced.extend(table.argument(path).map(|it| replaced_for(it, &it.name)))
            }
            None => {}
        }
    }
    (config, forced)
}

/// The notes after an apply. `subject` has the new state. `is_new` says that the apply has created
/// the resource, and `is_done` that it had no error.
pub fn note_apply(
    subject: &Subject,
    earlier: &DefaultNotes,
    is_new: bool,
    is_done: bool,
) -> DefaultNotes {
    let (table, rows) = table_and_rows(subject.kind);
    let mut notes = earlier.clone();
    if is_done {
        notes.written.clear();
    }
    for row @ (path, default, owner) in rows {
        let (written, held) = (subject.config.get_nested(path), subject.state.get_nested(path));
        let is_written = table.argument(path).is_some_and(|it| !says_nothing(it, subject.config));
        if let Fresh::OnlyWhenNewInEach(name) = default {
            if is_written && is_done {
                notes.written.insert((*path).into(), in_each(subject.config, path, name));
            }
        } else if is_written {
            notes.chosen.remove(*path);
            // After an error, the value that is held may still be GKE's.
            if !matches!(owner, Owner::Configuration) && (is_done || is_same(held, written)) {
                notes.written.insert((*path).into(), held.clone());
            }
        } else if is_new
            && !matches!(default, Fresh::EmptyBlock)
            && reset_of(row, subject).is_some()
        {
            // Nobody asked for this value, so GKE has another default than the row's.
            notes.chosen.insert((*path).into(), held.clone());
        }
    }
    notes
}

/// The argument `name` of each block in the list at `path`.
fn in_each(resource: &Value, path: &str, name: &str) -> Value {
    resource.get_nested(path).items().iter().map(|block| block.get(name).clone()).collect()
}

fn table_and_rows(kind: Kind) -> (&'static Table, &'static [Row]) {
    match kind {
        Kind::Cluster => (&CLUSTER, of_cluster::ROWS),
        Kind::Pool => (&POOL, of_pool::ROWS),
    }
}

fn is_gkes((_, _, owner): &Row, subject: &Subject) -> bool {
    match owner {
        Owner::Configuration => false,
        Owner::Gke => true,
        Owner::GkeIf(is_gkes) => is_gkes(subject),
    }
}

/// What the row's argument needs, if it is left out and has another value than its default.
fn reset_of((path, default, _): &Row, subject: &Subject) -> Option<Reset> {
    let (table, _) = table_and_rows(subject.kind);
    let held = subject.state.get_nested(path);
    // Where GKE reports nothing, its default is in force.
    if held.is_null()
        || held.as_str().is_some_and(|it| it.is_empty() || it.ends_with("UNSPECIFIED"))
    {
        return None;
    }
    let argument = table.argument(path).filter(|it| says_nothing(it, subject.config))?;
    // A plan spares the parts of a block that the extra fields set.
    let is_block = matches!(default, Fresh::EmptyBlock);
    if !is_block && extra::covers(&extra::of(table, subject.config), argument) {
        return None;
    }
    let default = match *default {
        Fresh::Flag(flag) => flag.into(),
        Fresh::Text(text) => text.into(),
        Fresh::OnForAutopilot => subject.is_autopilot().into(),
        Fresh::Given(default_of) => match default_of(subject) {
            default if default == unknown() => Value::Unknown,
            default => Value::from(&default),
        },
        Fresh::EmptyBlock => Value::one_block(Value::empty_object()),
        Fresh::OnlyWhenNew => return (!is_zero(held)).then_some(Reset::Replace),
        Fresh::OnlyWhenNewUnless(has_it) => return (!has_it(subject)).then_some(Reset::Replace),
        Fresh::OnlyWhenNewInEach(_) => return None,
    };
    (!default.is_null() && !is_same(held, &default)).then_some(Reset::Write(default))
}

/// Lists among the defaults have no order.
fn is_same(held: &Value, default: &Value) -> bool {
    match (held, default) {
        (Value::List(held), Value::List(default)) => {
            held.len() == default.len() && default.iter().all(|item| held.contains(item))
        }
        _ => held == default,
    }
}

/// Sets `path`, and adds the blocks on the way there with the values that they require.
fn write(table: &Table, config: &mut Value, state: &Value, path: &str, value: Value) {
    for (end, _) in path.match_indices('.') {
        let block = &path[..end];
        if config.get_nested(block).is_null() {
            let held = state.get_nested(block).first();
            let children = table.argument(block).into_iter().flat_map(|it| &it.children);
            let required = children.filter(|it| it.omitted == Omitted::Required);
            let kept = required.map(|it| (it.name.as_str(), held.get(&it.name).clone()));
            config.set_nested(block, Value::one_block(Value::object(kept)));
        }
    }
    config.set_nested(path, value);
}

/// `name` is that of `argument`, or of a part of it.
fn replaced_for(argument: &'static Argument, name: &str) -> (&'static str, Forced) {
    let path = argument.attribute_path(&Path::root());
    let reason = format!(
        "`{name}` is left out now, and GKE can go back to its default only by creating the \
         resource again."
    );
    (&argument.path, Forced { path, reason })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_names_an_argument_that_would_keep_its_value() {
        for kind in [Kind::Cluster, Kind::Pool] {
            let (table, rows) = table_and_rows(kind);
            for (path, ..) in rows {
                let argument = table.argument(path).unwrap_or_else(|| panic!("{path}"));
                assert_ne!(argument.omitted, Omitted::Output, "{path}");
            }
        }
    }

    #[test]
    fn a_value_that_gke_chose_stays_until_somebody_changes_it() {
        const SIZE: &str = "node_config.disk_size_gb";
        let with_size = |size: Value| {
            Value::Null.with(
                "node_config",
                Value::one_block(Value::empty_object().with("disk_size_gb", size)),
            )
        };
        let (config, created, edited) =
            (with_size(Value::Null), with_size(200.into()), with_size(300.into()));
        let subject = |state| Subject {
            kind: Kind::Pool,
            config: &config,
            state,
            is_applied: true,
            cluster: None,
            cluster_changes_zones: false,
        };
        let notes = note_apply(&subject(&created), &DefaultNotes::default(), true, true);
        assert!(reset(&subject(&created), &notes).0.get_nested(SIZE).is_null());
        assert_eq!(*reset(&subject(&edited), &notes).0.get_nested(SIZE), 100.into());
    }

    #[test]
    fn a_value_that_a_failed_apply_never_set_is_not_taken_for_a_written_one() {
        let with_iops = |iops: Value| {
            let disk = Value::one_block(Value::empty_object().with("provisioned_iops", iops));
            Value::Null.with("node_config", Value::one_block(Value::Null.with("boot_disk", disk)))
        };
        let (asked, omitted) = (with_iops(4000.into()), with_iops(Value::Null));
        for (held, is_replaced) in [(3600, false), (4000, true)] {
            let state = &with_iops(held.into());
            let (kind, cluster) = (Kind::Pool, None);
            let subject = |config| Subject {
                kind,
                config,
                state,
                is_applied: true,
                cluster,
                cluster_changes_zones: false,
            };
            let notes = note_apply(&subject(&asked), &DefaultNotes::default(), false, false);
            assert_eq!(reset(&subject(&omitted), &notes).1.len(), usize::from(is_replaced));
        }
    }
}
