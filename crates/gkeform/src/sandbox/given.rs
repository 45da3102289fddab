//! The values that the user gives to stand-ins, with `--values` and `--remote-state`.

use super::cloud::Settings;
use crate::{input, problem::problem, secrets::Secrets};
use anyhow::{Context, Result, anyhow, ensure};
use gkeform_front::{Given, REMOTE_STATE_ADDRESS, REMOTE_STATE_TYPE};
use gkeform_value::{Address, Value};
use serde::Deserialize;
use serde_json::{Map, Value as Json};
use std::path::Path;

#[derive(Default)]
pub struct GivenValues {
    /// Those of `--values` come first, so that their places are the numbers of their entries.
    pub entries: Vec<Given>,
    /// The outputs that their files call sensitive.
    sensitive: Vec<Json>,
}

impl GivenValues {
    pub fn read(settings: &Settings) -> Result<Self> {
        let mut given = Self::default();
        for file in &settings.values {
            given.add_values(file).with_context(|| {
                problem(
                    format!("cannot read the values in {}", file.display()),
                    "write a list, each entry of which has `type:` and `values:`, and may have `where:`",
                )
            })?;
        }
        for option in &settings.remote_state {
            given.add_remote_state(option)?;
        }
        Ok(given)
    }

    fn add_values(&mut self, file: &Path) -> Result<()> {
        for document in input::read_documents(file)?.into_iter().filter(|it| !it.is_null()) {
            for entry in document.as_array().context("it is not a list")? {
                // The library's message may quote a value, which may be a secret.
                let malformed = |_| anyhow!("entry {} is malformed", self.entries.len() + 1);
                self.entries.push(Given::deserialize(entry).map_err(malformed)?);
            }
        }
        Ok(())
    }

    fn add_remote_state(&mut self, option: &str) -> Result<()> {
        let malformed = || {
            problem(
                "--remote-state needs the address of a terraform_remote_state block, and a file",
                "write it as in `--remote-state data.terraform_remote_state.network=outputs.json`",
            )
        };
        let end_of_key = option.find("]=").map(|place| place + 1);
        let (address, file) =
            option.split_at(end_of_key.or(option.find('=')).with_context(malformed)?);
        let (address, file) = (address.trim(), Path::new(&file[1..]));
        let parts = Address::parse(address).with_context(malformed)?;
        ensure!(parts.resource.starts_with(&format!("{REMOTE_STATE_TYPE}.")), malformed());
        ensure!(
            parts.modules.iter().all(|(_, key)| key.is_empty()),
            problem(
                "--remote-state cannot tell the instances of a module apart",
                "leave the module's key out, or choose by `config` with `where:` in a file for `--values`"
            )
        );

        let unusable = || {
            problem(
                format!("{} holds no outputs", file.display()),
                "pass what `terraform output -json` or `terraform state pull` prints for that state",
            )
        };
        let [document] =
            <[Json; 1]>::try_from(input::read_documents(file)?).map_err(|_| unusable())?;
        let outputs = if document["version"] == 4 { &document["outputs"] } else { &document };
        let mut values = Map::new();
        for (name, output) in outputs.as_object().with_context(unusable)? {
            let value = output.get("value").with_context(unusable)?;
            self.sensitive.extend((output["sensitive"] == true).then(|| value.clone()));
            values.insert(name.clone(), value.clone());
        }
        self.entries.push(Given {
            name: REMOTE_STATE_TYPE.into(),
            arguments: Map::from_iter([(REMOTE_STATE_ADDRESS.into(), address.into())]),
            values: Map::from_iter([("outputs".into(), values.into())]),
        });
        Ok(())
    }

    /// The addresses that `--remote-state` names.
    pub fn remote_states(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().filter_map(|entry| entry.arguments.get(REMOTE_STATE_ADDRESS)?.as_str())
    }

    /// How the user knows the entry at `place`.
    pub fn describe(&self, place: usize) -> String {
        let entry = &self.entries[place];
        match entry.arguments.get(REMOTE_STATE_ADDRESS).and_then(Json::as_str) {
            Some(address) => format!("--remote-state {address}"),
            None => format!("entry {} of --values, for {}", place + 1, entry.name),
        }
    }

    pub fn add_secrets_to(&self, secrets: &mut Secrets) {
        self.sensitive.iter().for_each(|value| secrets.add(&Value::from(value)));
        for entry in &self.entries {
            secrets.add_named(&Value::from(&Json::from(entry.values.clone())));
        }
    }
}
