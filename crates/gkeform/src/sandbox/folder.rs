//! `.gkeform/`: everything that the sandbox keeps, in the hands of one command at a time.

use super::processes::{MARK, Processes};
use crate::{config, engine::workspace_in, loopback, problem::problem, terminal::Progress};
use anyhow::{Context, Result, ensure};
use std::{
    fs::{self, DirBuilder, File},
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
};

pub const NAME: &str = ".gkeform";

/// The user's folder, with the lock on its sandbox.
pub struct Folder {
    /// The user's own folder, which is only ever read.
    pub real: PathBuf,
    pub processes: Processes,
    own: PathBuf,
}

impl Folder {
    /// Opens a folder for the engine, which would take one with no configuration as an order to
    /// destroy everything. `endings` are those of the files that count.
    pub fn open_configured(real: &Path, endings: &[&str]) -> Result<Self> {
        let hint = if real.join("terragrunt.hcl").exists() {
            "in a Terragrunt unit, use `terragrunt exec --in-download-dir -- gkeform …`"
        } else {
            "run in the folder that has your .tf files"
        };
        ensure!(
            !config::paths_in(real, endings)?.is_empty(),
            problem(
                format!("{} holds no configuration", std::path::absolute(real)?.display()),
                hint
            )
        );
        Self::open(real)
    }

    pub fn open(real: &Path) -> Result<Self> {
        ensure!(
            std::env::var_os(MARK).is_none(),
            problem(
                "a sandbox cannot start inside another",
                "run the commands one after the other"
            )
        );
        let real =
            real.canonicalize().with_context(|| format!("cannot open {}", real.display()))?;
        let own = real.join(NAME);
        let lock = create(&own).with_context(|| {
            problem(
                format!("cannot write to {}", own.display()),
                "run in a folder that you can write to",
            )
        })?;
        if lock.try_lock().is_err() {
            let _progress =
                Progress::announce("Waiting for the other sandbox command in this folder to end");
            lock.lock().context("cannot lock the sandbox")?;
        }
        let scratch = own.join("scratch");
        // The watchdog removes this folder. An earlier run's is still there if the machine stopped,
        // or if the watchdog was killed too.
        _ = fs::remove_dir_all(&scratch);
        let folder = Self { processes: Processes::watched(lock, &scratch)?, real, own };
        if folder.state_files()?.is_empty() {
            fs::write(folder.mark_of_nothing_real(), "")?;
        }
        Ok(folder)
    }

    /// Removed when the command ends, so that no link to the user's files stays for others to follow.
    pub fn scratch(&self) -> PathBuf {
        self.own.join("scratch")
    }

    /// The engine's `TF_DATA_DIR`, with the sandbox's lock file beside the providers.
    pub fn engine_data(&self) -> PathBuf {
        self.own.join("engine")
    }

    pub fn emulator_data(&self) -> PathBuf {
        self.own.join("emulator")
    }

    pub fn kubernetes_programs(&self) -> PathBuf {
        self.own.join("kubernetes.json")
    }

    pub fn state(&self) -> PathBuf {
        self.own.join("state")
    }

    /// The state of the workspace that is selected in the sandbox.
    pub fn state_file(&self) -> PathBuf {
        match workspace_in(&self.engine_data(), loopback::users_workspace()).as_str() {
            "default" => self.state().join("terraform.tfstate"),
            name => self.state().join(name).join("terraform.tfstate"),
        }
    }

    /// The state of each workspace that has one.
    pub fn state_files(&self) -> Result<Vec<PathBuf>> {
        let mut files = vec![self.state().join("terraform.tfstate")];
        for entry in fs::read_dir(self.state())? {
            files.push(entry?.path().join("terraform.tfstate"));
        }
        files.retain(|file| file.is_file());
        Ok(files)
    }

    /// A file that is there for as long as the state is known to hold nothing that `--allow` has
    /// made real.
    pub fn mark_of_nothing_real(&self) -> PathBuf {
        self.own.join("nothing-real")
    }

    pub fn home(&self) -> PathBuf {
        self.own.join("home")
    }

    /// Saved plans, and other files that the engine was asked to write.
    pub fn outputs(&self) -> PathBuf {
        self.own.join("out")
    }
}

fn create(own: &Path) -> std::io::Result<File> {
    for name in ["engine", "out", "state"] {
        DirBuilder::new().recursive(true).mode(0o700).create(own.join(name))?;
    }
    let ignore = own.join(".gitignore");
    if !fs::read(&ignore).is_ok_and(|text| text == b"*\n") {
        fs::write(ignore, "*\n")?;
    }
    File::create(own.join("lock"))
}
