//! The official providers in the user's lock file, checked as the engine would check them.

use super::{cache, checksum, line::Line, versions};
use crate::{
    config::{self, Item},
    engine::lock::{self, LOCK_FILE},
    problem::problem,
    providers::{Package, short_source},
};
use anyhow::{Context, Result, bail, ensure};
use gkeform_front::{Installed, Role};
use serde::{Deserialize, Serialize};
use std::{ops::RangeInclusive, path::PathBuf};

/// The major versions whose state the tests have taken back and forth.
const SUPPORTED: RangeInclusive<u32> = 5..=7;

/// An official provider that may be run.
#[derive(Deserialize, Serialize)]
pub struct Checked {
    pub installed: Installed,
    /// Where its schemas are kept between runs.
    pub schemas: Option<PathBuf>,
}

/// Each of `google` and `google-beta` that the lock file has.
pub fn find(line: &Line) -> Result<Vec<Checked>> {
    let path = line.folder.join(LOCK_FILE);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let file = lock::read(&path)?;
    let entries = file.items.iter();
    let official = entries.filter(|it| Role::of(&short_source(it.label())) == Some(Role::Google));
    official.map(|entry| check(entry, line)).collect()
}

fn check(entry: &Item, line: &Line) -> Result<Checked> {
    let package = lock::package_of(entry);
    let name = format!("{} {}", short_source(&package.source), package.version);
    let program = line.program();
    refuse_other_majors(&package, &name)?;
    if let Some(constraint) = versions::unmet_constraint(&line.folder, &package) {
        bail!(problem(
            format!("the lock file has {name}, and the configuration asks for {constraint:?}"),
            format!("run `{program} init -upgrade`")
        ));
    }
    let missing = || problem(format!("{name} is not installed"), format!("run `{program} init`"));
    let data = std::path::absolute(line.data())?;
    let installed = lock::installed_in(&data, &package).with_context(missing)?;

    let (cache, folder) = (cache::folder(), installed.binary.with_file_name(""));
    let found = checksum::of(&folder, cache.as_deref()).with_context(missing)?;
    let listed = entry.all("hashes").next().map(|hashes| config::literals(&hashes.value));
    // A lock file with no checksums takes any build, and one that cannot be read takes none.
    let is_listed = listed.is_none_or(|hashes| {
        hashes.is_some_and(|all| all.items().is_empty() || all.strs().any(|it| it == found))
    });
    ensure!(
        is_listed,
        problem(
            format!("the installed {name} matches none of the checksums in the lock file"),
            format!(
                "remove {} and run `{program} init`; if it is a link to a plugin cache, remove the \
                 copy there too",
                folder.display()
            )
        )
    );
    let file = format!("{}.schemas", checksum::name_for(&found));
    Ok(Checked { installed, schemas: cache.map(|cache| cache.join(file)) })
}

fn refuse_other_majors(package: &Package, name: &str) -> Result<()> {
    let major = package.version.split('.').next().and_then(|major| major.parse().ok());
    let (first, last) = (SUPPORTED.start(), SUPPORTED.end());
    ensure!(
        major.is_some_and(|major| SUPPORTED.contains(&major)),
        problem(
            format!(
                "the lock file has {name}, and gkeform is known to share state safely only with \
                 versions {first} to {last}"
            ),
            "use one of those versions, or run without gkeform and pass the plan to `gkeform \
             review`"
        )
    );
    Ok(())
}
