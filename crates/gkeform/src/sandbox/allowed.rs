//! What the user has made real with `--allow`.

use super::arguments::Invocation;
use crate::{problem::problem, providers::short_source};
use anyhow::{Result, ensure};
use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

/// The note on a saved plan has a dot, the plan's name, and this.
const NOTE_ENDING: &str = ".allowed";

pub struct Allowed(BTreeSet<String>);

impl Allowed {
    pub fn new(names: &[String]) -> Self {
        Self(
            names
                .iter()
                .map(|name| name.trim().into())
                .filter(|it: &String| !it.is_empty())
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `name` is the address of a block, or the name of a test file.
    pub fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    pub fn has_provider(&self, source: &str) -> bool {
        self.0.iter().any(|name| short_source(name) == short_source(source))
    }

    /// Notes what is allowed beside a plan that is to be saved, and refuses to apply one under other
    /// terms. A plan holds its own copy of the configuration, with the provisioners that were allowed.
    pub fn hold_saved_plans_to_it(&self, invocation: &Invocation, outputs: &Path) -> Result<()> {
        let names = Vec::from_iter(self.0.iter().map(String::as_str)).join(",");
        let note_of = |plan: &str| {
            outputs.join(format!(
                ".{}{NOTE_ENDING}",
                Path::new(plan).file_name().unwrap_or_default().display()
            ))
        };
        if let Some(plan) = invocation.plan_to_apply() {
            ensure!(
                fs::read_to_string(note_of(plan)).is_ok_and(|then| then == names),
                problem(
                    "this plan was saved with other things allowed",
                    "give `plan` and `apply` the same `--allow`"
                )
            );
        }
        if let Some(plan) = invocation.values("out").last() {
            // If this plan fails, the earlier one must not pass under the new note.
            _ = fs::remove_file(outputs.join(Path::new(plan).file_name().unwrap_or_default()));
            fs::write(note_of(plan), names)?;
        }
        Ok(())
    }
}

/// Each saved plan in `outputs`, and the note on it.
pub fn saved_plans_and_notes(outputs: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(outputs)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if let Some(plan) = name.strip_prefix('.').and_then(|it| it.strip_suffix(NOTE_ENDING)) {
            found.extend([outputs.join(plan), outputs.join(&name)]);
        }
    }
    found.retain(|path| path.is_file());
    Ok(found)
}
