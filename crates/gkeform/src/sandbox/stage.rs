//! The folder that the engine runs in: the user's as it would see it, less every way to real state.
//!
//! It starts as links to the user's files, in as many of the parent folders as relative paths can
//! reach. A file that has to differ is a copy, in a folder that has become the stage's own.

use super::folder;
use crate::{
    config::{Edit, File, MODULE_FILES, Module, TEST_FILES},
    engine::{DATA, lock::LOCK_FILE},
};
use anyhow::{Context, Result};
use std::{
    fs::{self, DirEntry},
    io,
    os::unix::fs::symlink,
    path::{Path, PathBuf},
};

/// Settings that say where state lives, or that call a key service to read it.
const STATE_SETTINGS: [&str; 4] = ["backend", "cloud", "encryption", "state_store"];

pub struct Stage {
    /// The root module's folder.
    pub dir: PathBuf,
    /// The highest of the user's folders that the stage has, and its place in the stage.
    highest: (PathBuf, PathBuf),
}

impl Stage {
    /// Builds the stage for the folder `real` under `top`.
    pub fn build(real: &Path, root: &Module, parents: usize, top: &Path) -> Result<Self> {
        let mut chain: Vec<_> = real.ancestors().take(parents + 1).collect();
        chain.reverse();
        let highest = (chain[0].to_owned(), top.join(chain[0].file_name().unwrap_or_default()));
        let mut dir = top.to_owned();
        for (index, original) in chain.iter().enumerate() {
            dir.extend(original.file_name());
            fs::create_dir_all(&dir)?;
            let next = chain.get(index + 1).and_then(|next| next.file_name());
            // A parent folder that we may not list is left empty in the stage.
            for entry in fs::read_dir(original).into_iter().flatten().flatten() {
                let name = entry.file_name();
                if Some(name.as_os_str()) != next && !is_private(&name.to_string_lossy()) {
                    link_into(&dir, &entry)?;
                }
            }
        }
        let stage = Self { dir, highest };
        for file in &root.files {
            stage.write(file.name(), file.edited(state_settings(file)))?;
        }
        Ok(stage)
    }

    /// The path from the root module's folder to the stage's place for one of the user's folders,
    /// if it has one. The engine would know the folder by the same path outside the sandbox.
    pub fn way_to(&self, folder: &Path) -> Option<PathBuf> {
        let (real, staged) = &self.highest;
        let place = staged.join(folder.strip_prefix(staged).or(folder.strip_prefix(real)).ok()?);
        let (ups, rest) = self
            .dir
            .ancestors()
            .enumerate()
            .find_map(|(ups, parent)| Some((ups, place.strip_prefix(parent).ok()?)))?;
        let way: PathBuf = std::iter::repeat_n(Path::new(".."), ups).chain([rest]).collect();
        if way.iter().any(|name| is_private(&name.to_string_lossy())) {
            return None;
        }
        Some(if way.as_os_str().is_empty() { ".".into() } else { way.iter().collect() })
    }

    /// Writes a file of the stage's own, and never through a link to one of the user's.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<()> {
        let place = self.clear(path)?;
        fs::write(&place, content).with_context(|| format!("cannot write {}", place.display()))
    }

    /// Makes `path` a link to `target`.
    pub fn link(&self, path: impl AsRef<Path>, target: &Path) -> Result<()> {
        Ok(symlink(target, self.clear(path)?)?)
    }

    /// Takes what is at `path` off the stage, and gives its place. Each link on the way there
    /// becomes a folder of links, so that nothing of the user's is touched.
    pub fn clear(&self, path: impl AsRef<Path>) -> Result<PathBuf> {
        let path = path.as_ref();
        let climbs = path.iter().take_while(|name| *name == "..").count();
        let start = self.dir.ancestors().nth(climbs).filter(|it| it.starts_with(&self.highest.1));
        let names = path.iter().skip(climbs).filter(|name| *name != ".");
        let is_inside = path.is_relative() && names.clone().all(|name| name != "..");
        let outside = || format!("{} is outside the sandbox", path.display());
        let mut place = start.filter(|_| is_inside).with_context(outside)?.to_owned();
        for name in names {
            if let Ok(original) = fs::read_link(&place) {
                fs::remove_file(&place)?;
                fs::create_dir(&place)?;
                for entry in fs::read_dir(original)? {
                    link_into(&place, &entry?)?;
                }
            }
            fs::create_dir_all(&place)?;
            place.push(name);
        }
        _ = fs::remove_file(&place).or_else(|_| fs::remove_dir_all(&place));
        Ok(place)
    }
}

/// Makes one of the user's files or folders appear in a `folder` of the stage.
fn link_into(folder: &Path, entry: &DirEntry) -> io::Result<()> {
    let place = folder.join(entry.file_name());
    let name = entry.file_name().to_string_lossy().into_owned();
    // The engine passes over a folder called `old.tf`, but takes a link of that name for a file.
    let is_named_like_a_file = name.contains(".tf") || name.contains(".tofu");
    if !is_named_like_a_file || !entry.file_type()?.is_dir() {
        return symlink(entry.path(), place);
    }
    fs::create_dir(&place)?;
    for inner in fs::read_dir(entry.path()).into_iter().flatten() {
        link_into(&place, &inner?)?;
    }
    Ok(())
}

/// The edits that take the backend and its like out of a file of the root module.
pub fn state_settings(file: &File) -> Vec<Edit> {
    let blocks = file.items.iter().filter(|block| block.name == "terraform");
    let settings = blocks.flat_map(|block| STATE_SETTINGS.iter().flat_map(|name| block.all(name)));
    settings.map(|setting| setting.erase.clone()).collect()
}

/// Whether this is a state, or something that the engine would read or write by itself.
fn is_private(name: &str) -> bool {
    // A copy of a state may have any ending, but a file of the configuration has to be seen.
    let endings = [&MODULE_FILES[..], &TEST_FILES, &[".tfvars", ".tfvars.json"]].concat();
    let is_state = name.contains(".tfstate") && !endings.iter().any(|it| name.ends_with(it));
    is_state || [folder::NAME, DATA, LOCK_FILE, "crash.log"].contains(&name)
}

/// How many parents of `real` a relative path may reach: those within its Git checkout, and as many
/// as any path in `texts` climbs.
pub fn parents_in_reach<'a>(real: &Path, texts: impl Iterator<Item = &'a str>) -> usize {
    let paths = texts.flat_map(|text| text.split(|c| c != '.' && c != '/'));
    let climbs = paths.map(|path| path.split('/').filter(|part| *part == "..").count());
    let checkout = real.ancestors().position(|folder| folder.join(".git").exists());
    climbs.chain(checkout).max().unwrap_or(0)
}
