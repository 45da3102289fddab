//! Keeping the state's secrets out of a report, which quotes messages that we did not write.

use super::report::Report;
use anyhow::Result;
use gkeform_value::{Value, state::State};
use serde_json::Value as Json;
use std::{cmp::Reverse, collections::BTreeSet};

/// Older engines do not record which attributes a provider calls sensitive, so names count too.
const SECRET_NAMES: [&str; 6] =
    ["client_key", "password", "private_key", "secret", "secret_data", "token"];

/// Anything shorter is no secret, and hiding it would garble the report.
const SHORTEST: usize = 6;

/// Longest first, so that no part of one is left by hiding another.
#[derive(Default)]
pub struct Secrets(BTreeSet<(Reverse<usize>, String)>);

impl Secrets {
    pub fn of(state: &State) -> Result<Self> {
        let mut secrets = Self::default();
        for instance in state.instances() {
            secrets.add(&instance.attributes.value()?, false);
            for value in instance.sensitive_values()? {
                secrets.add(&value, true);
            }
        }
        for output in state.outputs.values() {
            secrets.add(&output.value.value()?, output.is_sensitive);
        }
        Ok(secrets)
    }

    fn add(&mut self, value: &Value, is_secret: bool) {
        match value {
            Value::String(text) if is_secret => {
                let quoted = Json::from(text.as_str()).to_string();
                let forms = text.lines().map(str::trim).chain([&quoted[1..quoted.len() - 1]]);
                let forms = forms.filter(|form| form.len() >= SHORTEST);
                self.0.extend(forms.map(|form| (Reverse(form.len()), form.to_owned())));
            }
            Value::List(items) => items.iter().for_each(|item| self.add(item, is_secret)),
            Value::Map(fields) => fields.iter().for_each(|(name, field)| {
                let is_named =
                    SECRET_NAMES.iter().any(|it| name.to_ascii_lowercase().ends_with(it));
                self.add(field, is_secret || is_named && field.as_str().is_some());
            }),
            _ => {}
        }
    }

    pub fn hide_in(&self, report: &Report) -> Result<Report> {
        let mut json = serde_json::to_value(report)?;
        self.hide(&mut json);
        Ok(serde_json::from_value(json)?)
    }

    fn hide(&self, value: &mut Json) {
        match value {
            Json::String(text) => {
                for (_, secret) in &self.0 {
                    if text.contains(secret) {
                        *text = text.replace(secret, "(sensitive)");
                    }
                }
            }
            Json::Array(items) => items.iter_mut().for_each(|item| self.hide(item)),
            // `action` is one of our own words, and decides the exit code.
            Json::Object(fields) => {
                fields
                    .iter_mut()
                    .filter(|(name, _)| *name != "action")
                    .for_each(|(_, it)| self.hide(it));
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn marked_named_and_output_secrets_are_hidden() {
        let path = json!([
            {"type": "get_attr", "value": "list"},
            {"type": "index", "value": {"value": 1, "type": "number"}},
        ]);
        let attributes =
            json!({"list": ["public", "marked"], "root_password": "one-line\ntwo-line"});
        let state = json!({
            "version": 4,
        "outputs": {"a": {"sensitive": true, "value": {"b": "output"}}},
            "resources": [{"mode": "managed", "type": "t", "name": "n", "instances": [{"attributes": attributes, "sensitive_attributes": [path]}]}],
        });
        let errors = vec!["public marked two-line output".into()];
        let report = Secrets::of(&State::from_json(&state).unwrap())
            .unwrap()
            .hide_in(&Report { errors, ..Report::default() })
            .unwrap();
        assert_eq!(report.errors, ["public (sensitive) (sensitive) (sensitive)"]);
    }
}
