//! What the provider says when a cluster or a pool cannot be made, changed or deleted.

use super::executor::Failure;
use crate::types::failure;
use gkeform_gke::{
    ChangeSet, Step, Work,
    common::describe,
    explain_bad_enum,
    wording::{ADDRESS, append, capitalized, delete_command, with_import_step},
};
use gkeform_mapping::Forced;
use gkeform_model::Target;
use gkeform_value::Diagnostic;

/// A step that did not succeed.
pub fn failed(failed: &Failure) -> Diagnostic {
    let mut diagnostic = failure(&failed.doing, &failed.error);
    if let Some(explanation) = failed.error.api().and_then(|it| explain_bad_enum(&it.message)) {
        diagnostic = append(diagnostic, &explanation);
    }
    if !failed.arguments.is_empty() {
        let arguments = failed.arguments.join("`, `");
        diagnostic = append(diagnostic, &format!("The request was for `{arguments}`."));
    }
    diagnostic
}

/// A setting that a create did not leave as it was asked for, and that no update could mend.
pub fn setting_refused(refusal: &Failure) -> Diagnostic {
    let Diagnostic { summary, detail, .. } = failed(refusal);
    append(
        Diagnostic::warning(summary).detail(detail),
        "It has been created, and runs without that change.",
    )
}

/// Why a step failed, and which old pools stay because of it.
pub fn step_failed(changes: &ChangeSet, failed_step: &Step, failure: &Failure) -> Diagnostic {
    let diagnostic = failed(failure);
    let later = changes.steps.iter().filter(|step| step.stage > failed_step.stage);
    let deletions = later.filter(|step| matches!(step.work, Work::Delete));
    let kept: Vec<&str> = deletions.filter_map(|step| step.target.pool()).collect();
    let is_about_a_successor =
        matches!(failed_step.work, Work::Create(_) | Work::AwaitHealthy | Work::Grow(_));
    if is_about_a_successor && !kept.is_empty() {
        with_old_pool_kept(diagnostic, &kept)
    } else {
        diagnostic
    }
}

/// Adds the way to keep a resource that an error is about to taint.
pub fn with_untaint_step(diagnostic: Diagnostic, target: &Target) -> Diagnostic {
    let step = format!(
        "{} exists and is in state, but is now marked as tainted. To go on without rebuilding it, \
         run this and then apply again:\n\n    terraform untaint ADDRESS\n\n{ADDRESS}",
        capitalized(describe(target))
    );
    append(diagnostic, &step)
}

/// A plan that would replace a cluster by one of the same name, and create that one first.
pub fn cannot_replace_under_its_name(target: &Target, forced: &[Forced]) -> Diagnostic {
    let reasons = Vec::from_iter(forced.iter().map(|forced| forced.reason.as_str())).join("\n");
    let error = Diagnostic::error(format!("GKE cannot make this change to {}", describe(target)));
    error.at(forced[0].path.clone()).detail(format!(
        "{reasons}\n\nThe change needs a new cluster. This module creates a new cluster before it \
         deletes the old one, and the two cannot share a name. Undo the change, or give the new \
         cluster another `name`, or destroy the old one first. Either of the last two loses all \
         that runs in the cluster, and needs `deletion_protection = false`."
    ))
}

/// A create that meets a resource of the same name.
pub fn name_taken(target: &Target) -> Diagnostic {
    let way_out = match target {
        Target::Cluster(_) => {
            "Either give the new cluster another `name`, or destroy the old one first with \
             `terraform destroy -target=ADDRESS` and then apply."
                .into()
        }
        // `destroy -target` would also take an older pool that still waits for its successor.
        Target::Pool(name) => format!(
            "Give the new pool another `name`, or use `name_prefix`. If the existing pool of this \
             name is a replacement that is broken, or that an interrupted apply left behind, \
             delete it with gcloud and apply again:{}",
            delete_command(name)
        ),
    };
    let diagnostic = Diagnostic::error(format!("{} already exists", capitalized(describe(target))));
    let replacing = format!(
        "If this is a replacement under `create_before_destroy`, the old and the new one cannot \
         share a name, and nothing has been deleted. {way_out}"
    );
    append(with_import_step(diagnostic.detail("It has been left as it is."), target), &replacing)
        .at("name")
}

/// A resize that would drain nodes, beyond those that the plan named.
pub fn grown_since_plan(pool: &str) -> Diagnostic {
    Diagnostic::error(format!("Node pool `{pool}` has grown since the plan")).detail(
        "Resizing it to the planned size would now drain nodes that the plan did not warn of. \
         Nothing has been changed. Plan again, with a refresh.",
    )
}

/// A resize of a pool that may have grown since the plan.
pub fn cannot_count(pool: &str) -> Diagnostic {
    Diagnostic::error(format!("Cannot tell how many nodes pool `{pool}` has now")).detail(
        "GKE or Compute Engine did not report the pool's size, so resizing it might drain nodes \
         that the plan did not warn of. Nothing has been changed. Plan again, with a refresh.",
    )
}

/// A create that the engine stopped.
pub fn interrupted(target: &Target) -> Diagnostic {
    Diagnostic::warning(format!("{} is not finished", capitalized(describe(target)))).detail(
        "The apply was interrupted. GKE carries on creating it, and it is in state. The next \
         apply waits for it and finishes the remaining steps.",
    )
}

/// A create that is complete but for deleting its default pool.
pub fn default_pool_left(failure: &Failure) -> Diagnostic {
    let detail = format!(
        "The cluster is ready, but its `default-pool` could not be deleted: {}. The next apply deletes it.",
        failure.error
    );
    Diagnostic::warning("The default pool is still there")
        .detail(detail)
        .at("remove_default_node_pool")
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

/// The same for a resource that is marked as tainted, of which the engine tells a provider nothing.
pub fn protected_and_tainted(target: &Target, attribute: &str) -> Diagnostic {
    let cause = "It exists and is in state, but the plan does not keep it, as happens when it is \
                 marked as tainted. To keep it, run this with its address and then apply \
                 again:\n\n    terraform untaint ADDRESS\n\nWith OpenTofu, write `tofu`. Untaint \
                 it too before you turn its protection off.";
    protected(&describe(target), attribute, "replace", cause)
}

/// Adds that an old pool has not been deleted.
fn with_old_pool_kept(diagnostic: Diagnostic, old: &[&str]) -> Diagnostic {
    let kept = format!(
        "gkeform deletes an old pool only once the pool that replaces it is healthy, so `{}` has \
         been left as it is. Fix the cause, and apply again.",
        old.join("`, `")
    );
    append(diagnostic, &kept)
}

/// A resource whose status says that something is wrong.
pub fn troubled(target: &Target, status: &str) -> Diagnostic {
    Diagnostic::warning(format!("GKE reports a problem with {}", describe(target))).detail(status)
}
