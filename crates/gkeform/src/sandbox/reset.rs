//! `gkeform sandbox reset`: back to an empty state and an empty emulator.

use super::{
    allowed,
    folder::{self, Folder},
};
use crate::{engine::SELECTED_WORKSPACE, terminal::say};
use anyhow::{Context, Result};
use std::{fs, path::Path};

/// Empties the sandbox of the folder `real`. Its downloads stay, and so do logs and the other files
/// that the user has asked for.
pub fn run(real: &Path) -> Result<()> {
    if real.is_dir() && !real.join(folder::NAME).exists() {
        say("This folder has no sandbox, so there is nothing to reset.");
        return Ok(());
    }
    let folder = Folder::open(real)?;
    if !folder.mark_of_nothing_real().exists() {
        set_state_aside(&folder)?;
    }
    let mut paths = vec![
        folder.state(),
        folder.emulator_data(),
        folder.engine_data().join(SELECTED_WORKSPACE),
        folder.kubernetes_programs(),
        folder.home(),
    ];
    paths.extend(allowed::saved_plans_and_notes(&folder.outputs())?);
    for path in paths {
        let Ok(found) = fs::symlink_metadata(&path) else { continue };
        let removed =
            if found.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) };
        removed.with_context(|| format!("cannot delete {}", path.display()))?;
    }
    say("The sandbox is empty again: it has no state, no clusters and no saved plans.");
    Ok(())
}

/// The state may be the only record of something real, which its owner still has to destroy.
fn set_state_aside(folder: &Folder) -> Result<()> {
    let place = tempfile::Builder::new()
        .prefix("state-before-reset-")
        .tempdir_in(folder.real.join(folder::NAME))?
        .keep();
    fs::rename(folder.state(), &place).context("cannot set the sandbox's state aside")?;
    say(format_args!(
        "warning: this sandbox may have run with --allow, and a reset does not destroy what that made real\n\
         hint: the state that lists it is kept in {}",
        place.display()
    ));
    Ok(())
}
