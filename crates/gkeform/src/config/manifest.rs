//! The engine's list of the modules that it has installed.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

/// The list.
#[derive(Default, Deserialize, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Manifest {
    /// The root module, and one record for each call.
    pub modules: Vec<Record>,
}

/// One module.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "PascalCase")]
pub struct Record {
    /// The names of the calls that lead to the module, joined by dots.
    pub key: String,
    /// The `source` of its call, evaluated.
    #[serde(default)]
    pub source: String,
    /// Its folder, from that of the root module.
    pub dir: PathBuf,
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

impl Manifest {
    /// Where the list is in the engine's data folder.
    pub const PATH: &str = "modules/modules.json";

    /// The list in the engine's `data` folder. It is empty if there is none.
    ///
    /// # Errors
    /// It is there, and malformed.
    pub fn read(data: &Path) -> Result<Self> {
        let Ok(bytes) = fs::read(data.join(Self::PATH)) else { return Ok(Self::default()) };
        serde_json::from_slice(&bytes).context("cannot read the list of modules that `init` wrote")
    }
}
