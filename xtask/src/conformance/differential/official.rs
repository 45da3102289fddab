//! The official provider's run of a case, which is slow and so is kept on disk.

use super::snapshot::{Snapshot, applied_steps};
use crate::conformance::cases::{corpus::Case, rig::Rig};
use anyhow::Result;
use gkeform_testkit::{Engine, Options, Provider, checkout, tools::OFFICIAL_VERSION};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

/// The crates that decide what the emulator answers.
const EMULATOR_SOURCES: [&str; 3] = ["crates/emulator/src", "crates/model/src", "crates/rules/src"];

#[derive(Serialize, Deserialize)]
pub struct Recording {
    stamp: u64,
    /// One for each applied step, or why the official provider cannot run the case.
    pub steps: Result<Vec<Snapshot>, String>,
    /// The state file at the end.
    pub state: Value,
}

pub struct Cache {
    folder: PathBuf,
    stamp: u64,
    stale_ok: bool,
}

impl Cache {
    /// Recordings last until the emulator's code changes, unless `stale_ok`.
    pub fn new(folder: PathBuf, stale_ok: bool) -> Result<Self> {
        let mut hasher = DefaultHasher::new();
        OFFICIAL_VERSION.hash(&mut hasher);
        EMULATOR_SOURCES
            .iter()
            .try_for_each(|path| hash_files(&checkout().join(path), &mut hasher))?;
        Ok(Self { folder, stamp: hasher.finish(), stale_ok })
    }

    /// The emulator's data as the official provider left it.
    pub fn emulator_data(&self, case: &Case, engine: Engine) -> PathBuf {
        self.folder.join(engine.to_string()).join(&case.name)
    }

    pub fn recording(&self, case: &Case, engine: Engine) -> Result<Recording> {
        let data = self.emulator_data(case, engine);
        let file = data.with_extension("json");
        let kept =
            fs::read(&file).ok().and_then(|bytes| serde_json::from_slice::<Recording>(&bytes).ok());
        if let Some(kept) = kept.filter(|kept| self.stale_ok || kept.stamp == self.stamp) {
            return Ok(kept);
        }
        if data.exists() {
            fs::remove_dir_all(&data)?;
        }
        fs::create_dir_all(&data)?;
        let rig = Rig::new(
            case,
            engine,
            Provider::Official,
            Options { data: Some(data), ..Options::default() },
        )?;
        rig.provide_assumed()?;
        let steps: Result<Vec<_>> =
            applied_steps(case).map(|step| Snapshot::after(&rig, step)).collect();
        let recording = Recording {
            stamp: self.stamp,
            steps: steps.map_err(|error| format!("{error:#}")),
            state: rig.workspace.state()?,
        };
        fs::write(file, serde_json::to_vec(&recording)?)?;
        Ok(recording)
    }
}

fn hash_files(path: &Path, hasher: &mut DefaultHasher) -> Result<()> {
    if path.is_file() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut paths =
        fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    paths.iter().try_for_each(|path| hash_files(path, hasher))
}
