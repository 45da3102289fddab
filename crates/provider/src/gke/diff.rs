//! The plan for one table's arguments: the planned value, what changes, and what forces a
//! replacement.

use super::{
    extra,
    mapping::{Change, Dig, Planner, Stage, api_value, asked_for, changes, is_blank},
    memory::Filled,
    table::{Argument, Form, Life, Setting, Table},
};

use gkeform_value::{Path, Value};

/// One resource's plan.
pub struct Diff {
    /// The value to expect after apply.
    pub planned: Value,
    /// What differs from prior state. Empty for a resource that is being created.
    pub changes: Vec<Change>,
    /// The changes that GKE cannot make in place.
    pub forced: Vec<Forced>,
}

/// An argument that forces a replacement.
pub struct Forced {
    /// Where it is.
    pub path: Path,
    /// Why, as a sentence.
    pub reason: String,
}

impl Forced {
    /// For an argument that is fixed at creation and is to become `after`.
    pub fn fixed(path: Path, after: &Value) -> Self {
        let reason = match after.is_wholly_known() {
            true => format!("`{path}` changes, and it is fixed at creation."),
            false => {
                format!("`{path}` is fixed at creation, and its value is not known until apply.")
            }
        };
        Self { path, reason }
    }
}

impl Diff {
    /// Plans `setting`. `filled` holds what GKE chose for arguments that were left out.
    pub fn new(table: &'static Table, setting: Setting, stage: Stage, filled: &Filled) -> Self {
        let Setting { config, prior, .. } = setting;
        let planner = Planner { setting, stage };
        let mut planned = planner.plan(&table.arguments);
        if prior.is_null() {
            extra::unsettle(&table.arguments, &mut planned, config, &extra::of(config));
            return Self { planned, changes: Vec::new(), forced: Vec::new() };
        }
        let mut changes = real_changes(table, prior, &asked_for(&planned, config));
        changes.retain(|change| {
            let Some(argument) = left_out(change, config) else { return true };
            let held = prior.dig(&argument.path);
            let settled = filled.get(&argument.path) == Some(&api_value(argument, held))
                || extra::covers(&extra::of(config), argument);
            if settled {
                planned.bury(&argument.path, held.clone());
            }
            !settled
        });
        let moved =
            changes.iter().flat_map(|c| c.argument.moves.iter().chain(&c.argument.displaces));
        for argument in moved.filter_map(|path| table.argument(path)) {
            let left_to_gke = argument.is_computed() && config.dig(&argument.path).is_null();
            // GKE has more than one way to report that nothing is set.
            let unset =
                argument.unset_as.is_some() && is_blank(argument, planned.dig(&argument.path));
            if left_to_gke || unset || planner.is_dictated(argument) {
                forget(argument, &mut planned);
            }
        }
        if changes.iter().any(|change| change.argument.name == extra::NAME) {
            for resource in [prior, config] {
                extra::unsettle(&table.arguments, &mut planned, config, &extra::of(resource));
            }
        }
        let forced = changes.iter().filter_map(|change| forces(table, change, &setting)).collect();
        Self { planned, changes, forced }
    }

    /// The change of the argument at `path`, if there is one.
    pub fn change(&self, path: &str) -> Option<&Change> {
        self.changes.iter().find(|change| change.argument.path == path)
    }
}

/// Plans an argument as unknown. The engines print an unknown inner block as dozens of lines of
/// its parent's attributes, so one that holds only GKE's own values has those forgotten instead.
fn forget(argument: &Argument, planned: &mut Value) {
    let is_plain =
        |child: &Argument| child.is_computed() && matches!(child.form, Form::Attribute(_));
    let by_parts = argument.form == Form::Block
        && argument.children.iter().all(is_plain)
        && planned.dig(&argument.path).items().len() == 1;
    let parts = if by_parts { &argument.children } else { std::slice::from_ref(argument) };
    parts.iter().for_each(|part| planned.bury(&part.path, Value::Unknown));
}

/// The changes, less those that only spell out the zero of something that cannot be updated.
pub fn real_changes(table: &'static Table, before: &Value, after: &Value) -> Vec<Change> {
    let mut found = changes(&table.arguments, before, after);
    found.retain(|Change { argument, before, after, .. }| {
        !(is_blank(argument, before) && is_blank(argument, after)) || table.can_update(argument)
    });
    found
}

/// The single value or block that this change resets because the configuration leaves it out.
/// Collections never count: an entry that somebody added must show.
pub fn left_out(change: &Change, config: &Value) -> Option<&'static Argument> {
    let argument = change.outermost();
    let is_collection = |argument: &Argument, value: &Value| {
        argument.form != Form::Block && matches!(value, Value::List(_) | Value::Map(_))
    };
    let is_ours = !argument.not_read && !is_collection(change.argument, &change.before);
    (is_ours && config.dig(&argument.path).is_null()).then_some(argument)
}

/// Whether going from prior state to the setting's already planned value takes a replacement.
pub fn forces_replacement(table: &'static Table, setting: &Setting) -> bool {
    let changes = real_changes(table, setting.prior, setting.config);
    changes.iter().any(|change| forces(table, change, setting).is_some())
}

fn forces(table: &Table, change: &Change, setting: &Setting) -> Option<Forced> {
    let Change { argument, before, after, .. } = change;
    // The engine wants a path that both values have, so a block that comes or goes stands in.
    let outer = change.outermost();
    let (path, named) =
        (outer.attribute_path(&Path::root()), argument.attribute_path(&Path::root()));
    let reason = match argument.life {
        Life::Local | Life::AtCreation => return None,
        Life::ReplacesWhen(case, applies) if applies(before, after, setting) => {
            format!("`{named}` changes, which takes a replacement when {case}.")
        }
        _ if table.can_update(argument) || argument.not_read => return None,
        _ => Forced::fixed(named, after).reason,
    };
    Some(Forced { path, reason })
}
