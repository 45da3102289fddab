//! What the provider says when a cluster or a pool cannot be made, changed or deleted.

use super::{
    diff::Forced,
    executor::{Failure, describe},
    findings::explain_bad_enum,
    frame,
    goal::{Goal, Verdict},
    mapping::{Change, Dig, api_value},
    table::{Argument, Omitted},
};
use gkeform_client::Target;
use gkeform_value::{Diagnostic, Path, Value};

/// A provider is not told a resource's address, but the engine prints it above each message.
const ADDRESS: &str = "ADDRESS is the one after `with` above. With OpenTofu, write `tofu`.";

fn sentence(text: String) -> String {
    let mut letters = text.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

fn append(diagnostic: Diagnostic, paragraph: &str) -> Diagnostic {
    let detail = format!("{}\n\n{paragraph}", diagnostic.detail);
    diagnostic.detail(detail.trim_start())
}

/// A request that did not succeed.
pub fn failed(failure: &Failure) -> Diagnostic {
    let diagnostic = crate::failure(&failure.doing, &failure.error);
    let explanation = failure.error.api().and_then(|refusal| explain_bad_enum(&refusal.message));
    let diagnostic =
        explanation.iter().fold(diagnostic, |diagnostic, text| append(diagnostic, text));
    match failure.arguments.as_slice() {
        [] => diagnostic,
        arguments => {
            append(diagnostic, &format!("The request was for `{}`.", arguments.join("`, `")))
        }
    }
}

/// Adds the way to keep a resource that an error is about to taint.
pub fn with_untaint_step(diagnostic: Diagnostic, target: &Target) -> Diagnostic {
    let step = format!(
        "{} exists and is in state, but is now marked as tainted. To go on without rebuilding it, \
         run this and then apply again:\n\n    terraform untaint ADDRESS\n\n{ADDRESS}",
        sentence(describe(target))
    );
    append(diagnostic, &step)
}

/// Adds the way to take over a resource that exists, or may.
pub fn with_import_step(diagnostic: Diagnostic, target: &Target) -> Diagnostic {
    let step = format!(
        "If an apply that was cut short created it, run this and then apply again. It will not be \
         rebuilt:\n\n    terraform import ADDRESS {target}\n\n{ADDRESS}"
    );
    append(diagnostic, &step)
}

/// A create that meets a resource of the same name.
pub fn name_taken(target: &Target) -> Diagnostic {
    let new_name = match target {
        Target::Cluster(_) => "give the new cluster another `name`",
        Target::Pool(_) => "use `name_prefix` in place of `name`",
    };
    let diagnostic = Diagnostic::error(format!("{} already exists", sentence(describe(target))));
    let replacing = format!(
        "If this is a replacement under `create_before_destroy`, the old and the new one cannot \
         share a name, and nothing has been deleted. Either {new_name}, or destroy the old one \
         first with `terraform destroy -target=ADDRESS` and then apply."
    );
    append(with_import_step(diagnostic.detail("It has been left as it is."), target), &replacing)
        .at("name")
}

/// A create that the engine stopped.
pub fn interrupted(target: &Target) -> Diagnostic {
    Diagnostic::warning(format!("{} is not finished", sentence(describe(target))))
        .detail("GKE carries on creating it, and it is in state. The next apply waits for it and makes the remaining steps.")
}

/// A create that is complete but for deleting its empty default pool.
pub fn default_pool_left(failure: &Failure) -> Diagnostic {
    let detail = format!(
        "The cluster is ready, but its empty `default-pool` could not be deleted: {}. The next apply deletes it.",
        failure.error
    );
    Diagnostic::warning("The default pool is still there")
        .detail(detail)
        .at("remove_default_node_pool")
}

/// Why a plan replaces a resource.
pub fn reasons(forced: &[Forced]) -> String {
    forced.iter().map(|forced| forced.reason.as_str()).collect::<Vec<_>>().join("\n")
}

/// A destroy or a replacement that state forbids. `cause` says why it was asked for.
pub fn protected(what: &str, attribute: &str, action: &str, cause: &str) -> Diagnostic {
    let unlocked = if attribute == "deletion_policy" { "\"DELETE\"" } else { "false" };
    let detail = format!(
        "{cause}\n\nNothing has been deleted. If you mean to delete it, first apply \
         `{attribute} = {unlocked}` as the only change."
    );
    Diagnostic::error(format!("Cannot {action} {what}: `{attribute}` protects it"))
        .detail(detail.trim_start())
}

/// A delete that state forbids, which only a tainted resource gets as far as.
pub fn protected_at_apply(target: &Target, state: &Value) -> Option<Diagnostic> {
    let refusal = protected(&describe(target), frame::protection(state)?, "destroy", "");
    let untaint = "If it is marked as tainted, `terraform untaint ADDRESS` keeps it, and lets that change apply.";
    Some(append(refusal, untaint))
}

/// A resource whose status says that something is wrong.
pub fn troubled(target: &Target, trouble: &str) -> Diagnostic {
    Diagnostic::warning(format!("GKE reports a problem with {}", describe(target))).detail(trouble)
}

/// What was asked for and did not take, and resets that GKE answered with a value of its own.
pub fn of_verdict(goal: &Goal, verdict: &Verdict, root: &Path) -> Vec<Diagnostic> {
    let values = |change: &Change| {
        [&change.after, &change.before].map(|value| api_value(change.argument, value))
    };
    let unmet = verdict.unmet.iter().map(|change| {
        let [asked, held] = values(change).map(|json| if json.is_null() { "nothing".into() } else { json.to_string() });
        let update = match goal.table.can_update(change.argument) {
            true => "GKE accepted the request",
            false => "It was in the create request",
        };
        let detail = format!("{update}, but holds {held} where {asked} was asked for. It may not offer that with the other settings, or at this version.");
        let summary = format!("`{}` did not take effect", change.argument.path);
        Diagnostic::error(summary).detail(detail).at(change.argument.attribute_path(root))
    });
    let extras = verdict.unmet_extras.iter().map(|path| {
        let detail = format!("GKE does not hold the value that is given for `{path}`. Check its spelling against the API reference.");
        Diagnostic::error("`extra_api_fields` did not take effect").detail(detail).at(root.attr(super::extra::NAME))
    });
    let defaulted = verdict.defaulted.iter().map(|change| {
        let [_, held] = values(change);
        let detail = format!("The argument was removed, and GKE now holds {held}. That is taken to be its default. Set the argument to choose another value.");
        Diagnostic::warning(format!("GKE chose a value for `{}`", change.argument.path)).detail(detail)
    });
    unmet.chain(extras).chain(defaulted).collect()
}

/// Changes in `extra_api_fields` that no call can make. They never cause a replacement.
pub fn of_fixed_extras(goal: &Goal, held: &serde_json::Value, root: &Path) -> Vec<Diagnostic> {
    let fixed =
        goal.pending_extras(held).into_iter().filter(|path| goal.table.route(path).is_none());
    let report = |path| {
        let detail = format!(
            "`{path}` is fixed at creation, and this argument never causes a replacement. Undo the change, or plan with `-replace`."
        );
        Diagnostic::error("Cannot change this in `extra_api_fields`")
            .detail(detail)
            .at(root.attr(super::extra::NAME))
    };
    fixed.map(report).collect()
}

/// An import id in none of the `forms`.
pub fn bad_id(id: &str, forms: &str) -> Diagnostic {
    Diagnostic::error(format!("Cannot import {id:?}")).detail(format!("Write the id as {forms}."))
}

/// Entries that an import found and the configuration lacks. They may be another tool's.
pub fn of_unowned_entries(goal: &Goal, prior: &Value, root: &Path) -> Vec<Diagnostic> {
    let report = |argument: &Argument| {
        let keys = |value: &Value| -> Vec<String> {
            let value = value.dig(&argument.path);
            let of_blocks =
                value.items().iter().filter_map(|block| block.get("key").as_str().map(Into::into));
            value.entries().keys().cloned().chain(of_blocks).collect()
        };
        let (mut dropped, wanted) = (keys(prior), keys(&goal.wanted));
        dropped.retain(|key| {
            !wanted.contains(key) && goal.wanted.dig(&argument.path).is_wholly_known()
        });
        let detail = format!(
            "The import found `{}`, which the configuration lacks and another tool may have added. \
             To remove one, add it to the configuration, apply, and then take it out again.",
            dropped.join("`, `")
        );
        let warning =
            Diagnostic::warning(format!("Entries of `{}` are left as they are", argument.path));
        (!dropped.is_empty()).then(|| warning.detail(detail).at(argument.attribute_path(root)))
    };
    goal.asked()
        .filter(|argument| argument.shared && argument.omitted != Omitted::Derived)
        .filter_map(report)
        .collect()
}
