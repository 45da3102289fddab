//! Changes whose result GKE's replies cannot confirm.

use gkeform_mapping::Goal;
use gkeform_model::version;
use gkeform_value::Value;
use std::collections::BTreeSet;

/// The paths of the arguments that GKE has taken a request for, in this apply.
///
/// No version is known to satisfy `latest`, and the autoscaler may move a pool right after a
/// resize. Such a change is pending until its request has succeeded, and done from then on.
pub type Accepted = BTreeSet<String>;

/// The arguments of `goal` that ask for a version such as `latest`.
pub(crate) fn floating_versions(goal: &Goal) -> Vec<&'static str> {
    let mut paths = Vec::new();
    for argument in goal.asked().iter().filter(|argument| argument.name.ends_with("version")) {
        if goal.wanted.get_nested(&argument.path).as_str().is_some_and(version::is_floating) {
            paths.push(argument.path.as_str());
        }
    }
    paths
}

/// Makes each such version that GKE has taken read as it was asked for.
pub(crate) fn confirm_floating_versions(goal: &Goal, accepted: &Accepted, state: &mut Value) {
    for path in floating_versions(goal).into_iter().filter(|path| accepted.contains(*path)) {
        state.set_nested(path, goal.wanted.get_nested(path).clone());
    }
}

/// A create request has resolved such versions already, and asking again would upgrade.
pub(crate) fn leave_floating_versions_alone(goal: &mut Goal) {
    for path in floating_versions(goal) {
        goal.leave_alone(path);
    }
}
