//! A state that the user hands to a command.

use crate::{input, problem::problem};
use anyhow::{Context, Result, ensure};
use gkeform_value::state::State;
use serde_json::Value;
use std::path::Path;

/// Whether `document` is meant as a state, and not as some other kind of input.
pub fn is_state(document: &Value) -> bool {
    document["version"] == 4 && document["resources"].is_array()
}

/// The state in `path`, or on standard input for `-`, and the JSON that it was read from.
///
/// # Errors
/// It cannot be read, or holds anything else.
pub fn read(path: &Path) -> Result<(State, Value)> {
    let name = input::name_of(path);
    let not_a_state = || {
        problem(
            format!("{name} is not a state"),
            "pass what `terraform state pull` or `tofu state pull` prints. An encrypted file or the output of `show -json` will not do",
        )
    };
    let documents = input::read_documents(path)?;
    let hint =
        "if nothing has been applied yet, there is no cluster to copy. Use `gkeform sandbox apply`";
    ensure!(!documents.is_empty(), problem(format!("{name} is empty, and not a state"), hint));
    let [document] = <[Value; 1]>::try_from(documents).map_err(|_| not_a_state())?;
    Ok((State::from_json(&document).with_context(not_a_state)?, document))
}
