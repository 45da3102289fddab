//! A state that the user hands to a command.

use crate::{input, problem::problem};
use anyhow::{Context, Result};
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
    let not_a_state = || {
        problem(
            format!("{} is not a state", path.display()),
            "pass what `terraform state pull` or `tofu state pull` prints. An encrypted file or the output of `show -json` will not do",
        )
    };
    let documents = input::read_documents(path)?;
    let [document] = <[Value; 1]>::try_from(documents).map_err(|_| not_a_state())?;
    Ok((State::from_json(&document).with_context(not_a_state)?, document))
}
