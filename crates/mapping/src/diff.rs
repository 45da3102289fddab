//! The plan for one table's arguments: the planned value, what changes, and what forces a
//! replacement.

use crate::{
    argument::{Argument, Form, Inputs, OnChange},
    compare::{Difference, differences},
    extra,
    overrides::{Overrides, take_explained},
    planner::{Planner, Purpose, asked_for},
    table::Table,
    write::api_value,
    zero::{is_as_if_omitted, is_blank, is_unspecified},
};
use gkeform_value::{Path, Value};
use serde_json::Value as Json;
use std::collections::BTreeMap;

/// The API values that GKE chose for arguments that were left out, by the argument's path.
pub type Filled = BTreeMap<String, Json>;

/// What GKE chose for a resource at earlier applies.
#[derive(Clone, Copy)]
pub struct Choices<'a> {
    /// Its values for arguments that were left out.
    pub filled: &'a Filled,
    /// Its values in place of written ones.
    pub overrides: &'a Overrides,
}

impl Choices<'_> {
    /// For a resource that we have never applied.
    pub const NONE: Self = Self { filled: &Filled::new(), overrides: &Overrides::new() };
}

/// One resource's plan.
pub struct Diff {
    /// The value to expect after apply.
    pub planned: Value,
    /// What differs from prior state. Empty for a resource that is being created.
    pub differences: Vec<Difference>,
    /// The differences that GKE cannot make good in place.
    pub forced: Vec<Forced>,
    /// The differences that are left alone, because GKE overrides the configuration there.
    pub overridden: Vec<Difference>,
}

/// An argument that forces a replacement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Forced {
    /// Where it is.
    pub path: Path,
    /// Why, as a sentence.
    pub reason: String,
}

impl Forced {
    /// For an argument that is fixed at creation and is to become `after`.
    pub fn fixed(path: Path, after: &Value) -> Self {
        let reason = if after.is_wholly_known() {
            format!("`{path}` changes, and it is fixed at creation.")
        } else {
            format!("`{path}` is fixed at creation, and its value is not known until apply.")
        };
        Self { path, reason }
    }
}

impl Diff {
    /// Plans a resource.
    pub fn new(table: &'static Table, inputs: Inputs, purpose: Purpose, choices: Choices) -> Self {
        let Inputs { config, prior, .. } = inputs;
        let planner = Planner { inputs, purpose };
        let mut planned = planner.plan(&table.arguments);
        let extra_fields = extra::of(table, config);
        if prior.is_null() {
            extra::plan_as_unknown(&table.arguments, &mut planned, config, &extra_fields);
            let (differences, forced, overridden) = Default::default();
            return Self { planned, differences, forced, overridden };
        }

        let mut differences = Vec::new();
        for difference in real_differences(table, prior, &asked_for(&planned, config)) {
            // An argument that is left out is not reset if its value is GKE's own choice, or if
            // the extra fields set it.
            if let Some(argument) = left_out(&difference, config) {
                let held = prior.get_nested(&argument.path);
                let is_gkes_choice =
                    choices.filled.get(&argument.path) == Some(&api_value(argument, held));
                if is_gkes_choice || extra::covers(&extra_fields, argument) {
                    planned.set_nested(&argument.path, held.clone());
                    continue;
                }
            }
            differences.push(difference);
        }

        let overridden = take_explained(&mut differences, choices.overrides);
        for path in overridden.iter().map(|difference| &difference.outermost().path) {
            planned.set_nested(path, prior.get_nested(path).clone());
        }

        for difference in &differences {
            plan_side_effects(table, &planner, difference.argument, &mut planned);
        }
        if differences.iter().any(|difference| difference.argument.name == table.extra_argument) {
            for fields in [extra::of(table, prior), extra_fields] {
                extra::plan_as_unknown(&table.arguments, &mut planned, config, &fields);
            }
        }
        let forced = differences.iter().filter_map(|it| forces(table, it, &inputs)).collect();
        Self { planned, differences, forced, overridden }
    }

    /// The difference in the argument at `path`, if there is one.
    pub fn difference(&self, path: &str) -> Option<&Difference> {
        self.differences.iter().find(|difference| difference.argument.path == path)
    }
}

/// Plans as unknown the other arguments that GKE may change when `changed` does.
fn plan_side_effects(table: &Table, planner: &Planner, changed: &Argument, planned: &mut Value) {
    for path in changed.moves.iter().chain(&changed.displaces) {
        let Some(argument) = table.argument(path) else { continue };
        let left_to_gke = argument.is_computed() && says_nothing(argument, planner.inputs.config);
        // GKE has more than one way to report that nothing is set, and may switch between them.
        let is_unset = argument.unset_as.is_some() && is_blank(argument, planned.get_nested(path));
        if left_to_gke || is_unset || planner.is_gke_decided(argument) {
            plan_as_unknown(argument, planned);
        }
    }
}

/// The engines print an unknown inner block as dozens of lines of its parent's attributes. So a
/// block that holds only GKE's own values has each of those made unknown instead.
fn plan_as_unknown(argument: &Argument, planned: &mut Value) {
    let is_plain =
        |child: &Argument| child.is_computed() && matches!(child.form, Form::Attribute(_));
    let by_parts = argument.form == Form::Block
        && argument.children.iter().all(is_plain)
        && planned.get_nested(&argument.path).items().len() == 1;
    if by_parts {
        for child in &argument.children {
            planned.set_nested(&child.path, Value::Unknown);
        }
    } else {
        planned.set_nested(&argument.path, Value::Unknown);
    }
}

/// The differences, less those that only spell out the zero of something that cannot be updated.
pub(crate) fn real_differences(
    table: &'static Table,
    before: &Value,
    after: &Value,
) -> Vec<Difference> {
    let mut found = differences(&table.arguments, before, after);
    found.retain(|it| !it.is_between_blanks() || table.can_update(it.argument));
    found
}

/// The single value or block that this difference resets because the configuration leaves it out.
/// Collections never count: an entry that somebody added must show.
pub(crate) fn left_out(difference: &Difference, config: &Value) -> Option<&'static Argument> {
    let argument = difference.outermost();
    let is_collection = difference.argument.form != Form::Block
        && matches!(difference.before, Value::List(_) | Value::Map(_));
    if argument.not_read || is_collection || !says_nothing(argument, config) {
        return None;
    }
    Some(argument)
}

/// Whether `config`, that of the whole resource, leaves this argument out or gives it no real value.
pub fn says_nothing(argument: &Argument, config: &Value) -> bool {
    let written = config.get_nested(&argument.path);
    written.is_null() || is_unspecified(argument, written) || is_as_if_omitted(argument, written)
}

/// What forces a replacement on the way from prior state to `inputs.config`, which here is a value
/// that has been planned already.
pub fn forced_replacements(table: &'static Table, inputs: &Inputs) -> Vec<Forced> {
    let differences = real_differences(table, inputs.prior, inputs.config);
    differences.iter().filter_map(|difference| forces(table, difference, inputs)).collect()
}

/// Why this difference takes a replacement, if it does.
pub(crate) fn forces(table: &Table, difference: &Difference, inputs: &Inputs) -> Option<Forced> {
    let Difference { argument, before, after, .. } = difference;
    let named = argument.attribute_path(&Path::root());
    let reason = match argument.on_change {
        OnChange::OnlyState | OnChange::Nothing => return None,
        OnChange::ReplacesWhen(case, applies) if applies(before, after, inputs) => {
            format!("`{named}` changes, which needs a replacement when {case}.")
        }
        _ if table.can_update(argument) || argument.not_read => return None,
        _ => Forced::fixed(named, after).reason,
    };
    // The engine wants a path that both values have, so a block that comes or goes stands in.
    Some(Forced { path: difference.outermost().attribute_path(&Path::root()), reason })
}
