//! Mistakes that the provider block alone shows.

use super::{DELETION_POLICIES, Settings};
use crate::timeouts::check_duration;
use gkeform_value::{Diagnostic, Path, Value};

const CHOICES: &[(&str, &[&str])] = &[
    ("api_version", &["v1", "v1beta1"]),
    ("deletion_policy", DELETION_POLICIES),
    ("terraform_attribution_label_addition_strategy", &["CREATION_ONLY", "PROACTIVE"]),
];

/// An error if the argument `name` holds anything but one of `choices`.
pub fn one_of(config: &Value, name: &str, choices: &[&str]) -> Option<Diagnostic> {
    let given = config.get(name).as_nonempty_str().filter(|given| !choices.contains(given))?;
    let error = Diagnostic::error(format!("`{name}` cannot be `{given}`"));
    Some(error.at(name).detail(format!("Use one of {}.", choices.join(", "))))
}

/// Every problem in a provider block.
pub fn validate(block: &Value) -> Vec<Diagnostic> {
    let choices = CHOICES.iter().filter_map(|(name, choices)| one_of(block, name, choices));
    let durations = ["request_timeout", "poll_interval"]
        .into_iter()
        .filter_map(|name| check_duration(block.get(name), name.into()));
    choices.chain(durations).chain(rival_credentials(block)).chain(unknown_rules(block)).collect()
}

fn rival_credentials(block: &Value) -> Option<Diagnostic> {
    let settings = Settings::of_this_process(block);
    let kinds = ["credentials", "access_token"].into_iter();
    let kinds = kinds.filter(|name| settings.is_written(name) && !block.get(name).is_unknown());
    let external = block.get("external_credentials").items().iter().map(|_| "external_credentials");
    let given: Vec<_> = kinds.chain(external).collect();
    let error = Diagnostic::error("More than one set of credentials is given").at(*given.get(1)?);
    Some(error.detail(format!("The block has {}. Keep one.", given.join(" and "))))
}

fn unknown_rules(block: &Value) -> impl Iterator<Item = Diagnostic> {
    block.get("disabled_rules").items().iter().enumerate().filter_map(|(index, id)| {
        let id = id.as_str().filter(|id| gkeform_rules::rule(id).is_none())?;
        let warning = Diagnostic::warning(format!("There is no rule `{id}`"));
        let detail = "Each message from a rule ends with its id. Copy it from there.";
        Some(warning.at(Path::from("disabled_rules").index(index)).detail(detail))
    })
}
