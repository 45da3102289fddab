//! `gkeform.yaml`, in which a team switches rules off.

use super::repository;
use crate::{input, problem::problem};
use anyhow::{Context, Result, ensure};
use gkeform_review::{Switch, Switches};
use serde::Deserialize;
use serde_json::Value as Json;
use std::path::Path;

const FILE_NAMES: [&str; 2] = ["gkeform.yaml", "gkeform.yml"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    disabled_rules: Option<Vec<Json>>,
}

/// The switches of the nearest settings file: in `folder`, or above it in the same repository.
///
/// # Errors
/// There is such a file, and it cannot be read.
pub fn switches_in(folder: &Path) -> Result<Switches> {
    let cannot_open = || problem(format!("cannot open {}", folder.display()), "check the path");
    let folder = folder.canonicalize().with_context(cannot_open)?;
    // Outside a repository, a file further up may be anybody's.
    let root = repository::root_of(&folder).unwrap_or(&folder);
    let places = folder.ancestors().take_while(|it| it.starts_with(root));
    let mut files = places.flat_map(|place| FILE_NAMES.map(|name| place.join(name)));
    files.find(|file| file.is_file()).map_or(Ok(Switches::default()), |file| read(&file))
}

pub fn read(file: &Path) -> Result<Switches> {
    let malformed = || {
        problem(
            format!("cannot read the settings in {}", file.display()),
            "write `disabled_rules:` followed by a list; each entry is either a rule's id, or a \
             map with `rule:` and `resource:`",
        )
    };
    let mut switches = Vec::new();
    for document in input::read_documents(file).with_context(malformed)? {
        let settings = Option::<Settings>::deserialize(document).with_context(malformed)?;
        for entry in settings.and_then(|it| it.disabled_rules).unwrap_or_default() {
            let place = format!("in entry {} of `disabled_rules`", switches.len() + 1);
            switches.push(switch(&entry).context(place).with_context(malformed)?);
        }
    }
    Switches::new(switches).map_err(|unknown| {
        let hint = format!(
            "the nearest id is {:?}; the report shows the id beside each finding that can be \
             switched off",
            unknown.nearest
        );
        anyhow::Error::new(unknown)
            .context(problem(format!("cannot use the settings in {}", file.display()), hint))
    })
}

fn switch(entry: &Json) -> Result<Switch> {
    let keys = entry.as_object().into_iter().flat_map(|members| members.keys());
    for key in keys {
        ensure!(["rule", "resource", "reason"].contains(&key.as_str()), "{key:?} is not a key");
    }
    // A `resource:` with nothing after it would switch the rule off everywhere.
    if let Some(resource) = entry.get("resource") {
        let is_address = resource.as_str().is_some_and(|text| !text.trim().is_empty());
        ensure!(is_address, "`resource` has to be one address");
    }
    Switch::deserialize(entry).ok().context("`rule` has to be one id, and `reason` a text")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_is_named_with_its_entry_or_its_line() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let outcome = |entry: &str| {
            std::fs::write(&file, format!("disabled_rules:\n- taints\n- {entry}\n")).unwrap();
            read(file.path()).map(drop).map_err(|error| format!("{error:#}"))
        };
        assert_eq!(outcome("{rule: taints, resource: module.a, reason: why}"), Ok(()));
        for (entry, cause) in [
            ("{rule: taints, resources: a}", "entry 2 of `disabled_rules`: \"resources\" is not"),
            ("{rule: taints, resource: }", "`resource` has to be one address"),
            ("{resource: module.a}", "`rule` has to be one id"),
            ("rule:\u{a0}taints", "line 3 has a no-break space"),
            ("taint", "\"taint\" is not the id of a rule"),
        ] {
            assert!(outcome(entry).unwrap_err().contains(cause), "{:?}", outcome(entry));
        }
    }
}
