//! The folder that the engine runs in: the user's as it would see it, less every way to real state.
//!
//! The root module's files are copies without their backend and credentials. Everything else is a
//! link, in as many of the parent folders as relative paths can reach.

use super::{folder, hazards};
use crate::config::{Edit, File, Module};
use anyhow::{Context, Result};
use std::{
    collections::BTreeSet,
    ffi::OsStr,
    fs,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

pub const LOCK_FILE: &str = ".terraform.lock.hcl";

/// Settings that say where state lives, or that call a key service to read it.
const STATE_SETTINGS: [&str; 4] = ["backend", "cloud", "encryption", "state_store"];

pub struct Stage {
    pub dir: PathBuf,
    ignored: BTreeSet<String>,
}

impl Stage {
    /// Builds the stage for the folder `real` under `top`. `edit` gives further edits for each
    /// file.
    pub fn build(
        real: &Path,
        root: &Module,
        parents: usize,
        top: &Path,
        edit: impl Fn(&File) -> Vec<Edit>,
    ) -> Result<Self> {
        let mut chain: Vec<_> = real.ancestors().take(parents + 1).collect();
        chain.reverse();
        let mut dir = top.to_owned();
        for (index, original) in chain.iter().enumerate() {
            dir.extend(original.file_name());
            fs::create_dir_all(&dir)?;
            let is_staged = |name: &OsStr| match chain.get(index + 1) {
                Some(next) => next.file_name() == Some(name),
                None => root.files.iter().any(|file| file.name() == name),
            };
            // A parent folder that we may not list is left empty in the stage.
            for entry in fs::read_dir(original).into_iter().flatten().flatten() {
                let name = entry.file_name();
                if !is_staged(&name) && !is_private(&name.to_string_lossy()) {
                    symlink(entry.path(), dir.join(name))?;
                }
            }
        }
        let mut stage = Self { dir, ignored: BTreeSet::new() };
        for file in &root.files {
            let edits = [stage.edits(root, file), edit(file)].concat();
            stage.write(file.name(), &file.edited(edits))?;
        }
        Ok(stage)
    }

    fn edits(&mut self, root: &Module, file: &File) -> Vec<Edit> {
        let mut edits = Vec::new();
        for block in &file.items {
            if block.name == "terraform" {
                let settings = STATE_SETTINGS.iter().flat_map(|name| block.all(name));
                edits.extend(settings.map(|setting| setting.erase.clone()));
            }
            for argument in hazards::real_access(root, block) {
                self.ignored.insert(argument.name.clone());
                edits.push(argument.erase.clone());
            }
        }
        edits
    }

    /// Writes a file of the stage's own, and never through a link to one of the user's.
    pub fn write(&self, name: impl AsRef<Path>, text: &str) -> Result<()> {
        let path = self.dir.join(name);
        _ = fs::remove_file(&path);
        fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn say_what_is_ignored(&self) {
        if !self.ignored.is_empty() {
            let names = Vec::from_iter(self.ignored.iter().map(String::as_str));
            eprintln!("note: the sandbox ignores the provider's {}", names.join(", "));
        }
    }
}

/// Whether the engine would read or write this by itself.
fn is_private(name: &str) -> bool {
    [folder::NAME, ".terraform", LOCK_FILE, "crash.log"].contains(&name)
        || name.contains(".tfstate")
}

/// How many parents of `real` a relative path may reach: those within its Git checkout, and as many
/// as any path in `texts` climbs.
pub fn parents_in_reach<'a>(real: &Path, texts: impl Iterator<Item = &'a str>) -> usize {
    let paths = texts.flat_map(|text| text.split(|c| c != '.' && c != '/'));
    let climbs = paths.map(|path| path.split('/').filter(|part| *part == "..").count());
    let checkout = real.ancestors().position(|folder| folder.join(".git").exists());
    climbs.chain(checkout).max().unwrap_or(0)
}
