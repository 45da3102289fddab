//! Pieces of text that several messages share.

use gkeform_model::{ClusterName, PoolName, Target};
use gkeform_value::Diagnostic;

/// A provider is not told a resource's address, but the engine prints it above each message.
pub const ADDRESS: &str = "For ADDRESS, write the resource's address, which follows `with` at the \
                           top of this message. With OpenTofu, write `tofu` for `terraform`.";

/// `text` with a capital first letter.
pub fn capitalized(mut text: String) -> String {
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

/// Adds a paragraph to a message.
pub fn append(diagnostic: Diagnostic, paragraph: &str) -> Diagnostic {
    let detail = format!("{}\n\n{paragraph}", diagnostic.detail);
    diagnostic.detail(detail.trim_start())
}

/// Adds the way to take over a resource that exists, or may.
pub fn with_import_step(diagnostic: Diagnostic, target: &Target) -> Diagnostic {
    let step = format!(
        "If an interrupted apply created it, run this and then apply again. It will not be \
         rebuilt:\n\n    terraform import ADDRESS {target}\n\n{ADDRESS}"
    );
    append(diagnostic, &step)
}

/// The command that deletes a pool which no resource manages, on a line of its own.
pub fn delete_command(PoolName { cluster, pool }: &PoolName) -> String {
    let ClusterName { project, location, cluster } = cluster;
    format!(
        "\n\n    gcloud container node-pools delete {pool} --cluster {cluster} \
         --location {location} --project {project}"
    )
}
