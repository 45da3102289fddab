//! Says what a text is that was meant as a plan. Nothing here quotes it, since it can hold secrets.

use gkeform_value::{ReadError, plan::Action};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::Value as Json;

pub const HOW_TO_PLAN: &str = "run `terraform plan -out=tfplan`, and pass tfplan or the output of \
    `terraform show -json tfplan`. With OpenTofu, write `tofu`";

const UNCHANGED: &str = "pass the saved plan, or the output of `terraform show -json tfplan` as it \
    is, with no filter such as jq or ConvertTo-Json in between";

const ONLY_THE_PLAN: &str = "pass the saved plan, or only the standard output of `terraform show \
    -json tfplan`. With the setup-terraform action, set `terraform_wrapper: false`";

/// Each is in what `plan` or `show` prints for people, in one of its outcomes.
const SENTENCES: [&str; 4] =
    ["will perform the following actions", "No changes.", "Changes to Outputs", " to destroy."];

/// What the file is, in words that follow its name, and what to do about it.
type Mistake = (String, &'static str);

/// A new minor version only adds to the format. Version 0.1 may lack the marks on sensitive values.
pub fn is_known_version(version: &str) -> bool {
    version == "0.2" || version.split('.').next() == Some("1")
}

/// The members by which other output of the engines is known.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Signs {
    format_version: Json,
    lineage: Option<IgnoredAny>,
    encrypted_data: Option<IgnoredAny>,
    remote_plan_format: Option<IgnoredAny>,
    values: Option<IgnoredAny>,
    planned_values: Option<IgnoredAny>,
    resource_changes: Option<IgnoredAny>,
}

/// Why `text`, which gave this `error` or else has a version that we do not know, is refused.
pub fn explain(text: &str, error: Option<ReadError>) -> Mistake {
    let text = text.trim();
    let mut documents = serde_json::Deserializer::from_str(text).into_iter::<Signs>();
    match documents.next() {
        None => (
            "is empty, so the command that was to write it has probably failed".into(),
            HOW_TO_PLAN,
        ),
        // A wrapper may print lines of its own first.
        _ if text.lines().any(|line| line.starts_with("{\"@level\"")) => (
            "is the stream of events that `plan -json` prints, which lacks the planned values"
                .into(),
            HOW_TO_PLAN,
        ),
        Some(Ok(signs)) if text.starts_with('{') => {
            explain_object(text, &signs, documents.byte_offset() < text.len(), error)
        }
        _ => explain_text(text, error),
    }
}

/// For a text that starts with a whole JSON object.
fn explain_object(text: &str, signs: &Signs, has_more: bool, error: Option<ReadError>) -> Mistake {
    let is_plan = signs.planned_values.is_some() || signs.resource_changes.is_some();
    let version = signs.format_version.as_str();
    // An empty state is shown as its format version alone.
    let is_empty_state = version.is_some() && !text.contains(',');

    if signs.encrypted_data.is_some() {
        let hint = "pass the output of `tofu show -json tfplan`, which decrypts a saved plan";
        ("is encrypted".into(), hint)
    } else if signs.remote_plan_format.is_some() {
        let hint = "pass the output of `terraform show -json tfplan`, which fetches the plan";
        ("only names a plan that HCP Terraform or Terraform Enterprise holds".into(), hint)
    } else if signs.lineage.is_some() {
        ("is a state file, which describes no change".into(), HOW_TO_PLAN)
    } else if !is_plan && (signs.values.is_some() || is_empty_state) {
        ("is a state as `show -json` prints it when it is given no plan file".into(), HOW_TO_PLAN)
    } else if let Some(version) = version.filter(|version| !is_known_version(version)) {
        let is_number = version.len() < 8 && version.parse::<f64>().is_ok();
        let version = if is_number { version } else { "unknown" };
        (
            format!("has format version {version}, and this gkeform reads 0.2 and 1.x"),
            "for a later version, upgrade gkeform; for an earlier one, run `terraform show -json tfplan` with Terraform 1.0 or later",
        )
    } else if !is_plan {
        ("is JSON, but not a plan".into(), HOW_TO_PLAN)
    } else if has_more {
        ("has more text after the plan, or a second plan".into(), ONLY_THE_PLAN)
    } else if has_unknown_action(text) {
        ("has an action that this gkeform does not know".into(), "upgrade gkeform")
    } else if let Some(error) = error {
        unreadable(&error)
    } else {
        ("has no `format_version`".into(), UNCHANGED)
    }
}

fn explain_text(text: &str, error: Option<ReadError>) -> Mistake {
    if text.starts_with("PK\x03\x04") {
        let hint = "pass the path of the saved plan: PowerShell's pipes change binary files";
        ("is a saved plan that has been converted as if it were text".into(), hint)
    } else if text.starts_with('{') && error == Some(ReadError::Truncated) {
        (
            "is truncated: it ends in the middle of its JSON".into(),
            "write it again with `terraform show -json tfplan`, and check that the whole of it arrives",
        )
    } else if let (true, Some(error)) = (text.starts_with('{'), error) {
        unreadable(&error)
    } else if text.contains("\"format_version\"") {
        ("has other text before the plan".into(), ONLY_THE_PLAN)
    } else if SENTENCES.iter().any(|sentence| text.contains(sentence)) {
        ("is a plan as it is printed for people, which leaves values out".into(), HOW_TO_PLAN)
    } else if text.starts_with('\x1f') {
        ("is compressed with gzip".into(), "run `gunzip -c FILE | gkeform review -`")
    } else {
        ("is neither a saved plan nor the JSON of one".into(), HOW_TO_PLAN)
    }
}

pub fn unreadable(error: &ReadError) -> Mistake {
    (format!("is not a plan that gkeform can read: {error}"), UNCHANGED)
}

pub fn wrong_encoding() -> Mistake {
    (
        "is neither UTF-8 nor UTF-16 text".into(),
        "pass the saved plan, or run `terraform show -json tfplan > plan.json`",
    )
}

fn has_unknown_action(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Plan {
        resource_changes: Vec<Entry>,
    }
    #[derive(Deserialize)]
    struct Entry {
        change: Change,
    }
    #[derive(Deserialize)]
    struct Change {
        actions: Vec<String>,
    }
    let Ok(Plan { resource_changes }) = serde_json::from_str(text) else { return false };
    resource_changes.into_iter().any(|entry| Action::try_from(entry.change.actions).is_err())
}
