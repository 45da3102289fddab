//! The folder in which the engine keeps its providers, its modules and its choice of workspace.

use std::{fs, path::Path};

/// Its name, unless the engine is told otherwise.
pub const DATA: &str = ".terraform";

/// The file in it that names the selected workspace.
pub const SELECTED_WORKSPACE: &str = "environment";

/// The workspace of an engine whose data folder is `data`, and whose `TF_WORKSPACE` is `named`.
pub fn workspace_in(data: &Path, named: Option<String>) -> String {
    let selected = fs::read_to_string(data.join(SELECTED_WORKSPACE)).ok();
    let mut names = named.into_iter().chain(selected);
    names.find(|name| !name.trim().is_empty()).unwrap_or("default".into()).trim().into()
}
