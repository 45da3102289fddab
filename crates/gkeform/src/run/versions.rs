//! Whether the version in a lock file meets the root module's `required_providers`. The engine
//! leaves that unchecked for a provider that is already running.

use crate::{
    config::{File, MODULE_FILES, Module, paths_in},
    engine::constraint::meets,
    providers::{Package, short_source},
};
use regex_lite::Regex;
use std::{fs, path::Path};

/// The constraint in `folder` that `package` does not meet, if there is one. What cannot be read is
/// left for the engine to report.
pub fn unmet_constraint(folder: &Path, package: &Package) -> Option<String> {
    let module = Module { files: files_with_requirements(folder)? };
    let required = module.all("terraform").flat_map(|block| block.all("required_providers"));
    let argument = Regex::new(r#"\bversion"?\s*[=:]\s*"([^"]*)""#).ok()?;
    for entry in required.flat_map(|block| &block.children) {
        if module.provider_source(&entry.name) != short_source(&package.source) {
            continue;
        }
        let lines = entry.value.lines().filter(|it| !it.trim().starts_with(['#', '/']));
        let text = Vec::from_iter(lines).join("\n");
        let constraint = if text.starts_with('{') {
            argument.captures(&text).map(|found| found[1].to_owned())
        } else {
            entry.literal.clone()
        };
        if let Some(constraint) = constraint.filter(|it| meets(&package.version, it) == Some(false))
        {
            return Some(constraint);
        }
    }
    None
}

/// It gives nothing if one file may take the place of another's requirements.
fn files_with_requirements(folder: &Path) -> Option<Vec<File>> {
    let mut files = Vec::new();
    for path in paths_in(folder, &MODULE_FILES).ok()? {
        let (name, text) = (path.file_name()?.to_str()?, fs::read_to_string(&path).ok()?);
        let has_requirements = text.contains("required_providers");
        if name.contains(".tofu") || (has_requirements && name.contains("override.tf")) {
            return None;
        }
        if has_requirements {
            files.push(File::parse(&path, &text).ok()?);
        }
    }
    Some(files)
}
