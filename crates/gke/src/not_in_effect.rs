//! What to tell the user when GKE holds something other than what was asked for.

use gkeform_mapping::{Difference, Goal, Verdict, api_value};
use gkeform_value::{Diagnostic, Path, Value};
use serde_json::Value as Json;

/// The messages at the end of an apply, for the resource or the pool at `root`. If that `is_new`,
/// they are only warnings: an error would have the engine replace it, with the same result.
pub fn describe(goal: &Goal, verdict: &Verdict, root: &Path, is_new: bool) -> Vec<Diagnostic> {
    let report = |name: &str| {
        let summary = format!("`{name}` did not take effect");
        if is_new { Diagnostic::warning(summary) } else { Diagnostic::error(summary) }
    };
    let mut diagnostics = overridden(&verdict.overridden, root);
    for unmet in &verdict.unmet {
        let detail = format!(
            "{} GKE may not offer that value with the other settings, or at this version. The \
             next apply tries again.",
            holds(unmet)
        );
        let problem = report(&unmet.argument.path).detail(detail);
        diagnostics.push(problem.at(unmet.argument.attribute_path(root)));
    }
    for path in &verdict.unmet_extras {
        let name = goal.table.extra_argument;
        let detail = format!(
            "GKE does not report the value that the configuration gives for `{path}`. Check its \
             spelling against the API reference."
        );
        diagnostics.push(report(name).detail(detail).at(root.attr(name)));
    }
    for defaulted in &verdict.defaulted {
        let detail = format!(
            "The argument was removed, and GKE now reports {}. gkeform takes that to be GKE's \
             default. Set the argument to choose another value.",
            show(defaulted, &defaulted.before)
        );
        let summary = format!("GKE chose a value for `{}`", defaulted.argument.path);
        diagnostics.push(Diagnostic::warning(summary).detail(detail));
    }
    diagnostics
}

/// The warnings for values that GKE overrides. The apply that finds one gives it, and so does every
/// plan after that, since the configuration is not in effect.
pub fn overridden(differences: &[Difference], root: &Path) -> Vec<Diagnostic> {
    let warn = |difference: &Difference| {
        let detail = format!(
            "{} State has GKE's value, and plans will not try to change it, because GKE would \
             override it again. To end this warning, write GKE's value in the configuration. To \
             try your value again, first apply GKE's value together with a change to the setting \
             that conflicts with yours, and then write yours.",
            holds(difference)
        );
        // Nobody writes `terraform_labels`. They follow from `resource_labels`.
        let name = difference.argument.path.replace("terraform_labels", "resource_labels");
        let summary = format!("GKE overrides `{name}`");
        Diagnostic::warning(summary).detail(detail).at(difference.argument.attribute_path(root))
    };
    differences.iter().map(warn).collect()
}

fn holds(difference: &Difference) -> String {
    let (held, asked) = (show(difference, &difference.before), show(difference, &difference.after));
    format!("GKE reports {held} where {asked} was asked for.")
}

fn show(difference: &Difference, value: &Value) -> String {
    match (value, api_value(difference.argument, value)) {
        (Value::Unknown, _) => "another value".into(),
        (Value::Bool(flag), _) => flag.to_string(),
        (_, Json::Null) => "nothing".into(),
        (_, json) => json.to_string(),
    }
}
