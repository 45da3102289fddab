//! A report as SARIF 2.1.0, in the form that GitHub's code scanning takes.

use crate::words::one_line;
use crate::{
    checks::{self, Section},
    report::{Finding, Report},
    words::count,
};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};
use std::collections::HashMap;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/// GitHub refuses a run that has more.
const MOST_RESULTS: usize = 25_000;

/// The characters of a file's path that are escaped in a URI.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Error,
    Warning,
    Note,
}

pub fn log(report: &Report, plan_file: &str, category: Option<&str>) -> Json {
    let mut findings: Vec<&Finding> = report.findings.iter().collect();
    findings.sort_by_key(|finding| level(finding));
    findings.truncate(MOST_RESULTS);

    let plan_uri = plan_uri(plan_file);
    let (mut rules, mut indexes, mut results) = (Vec::new(), HashMap::new(), Vec::new());
    for (finding, fingerprints) in findings.iter().zip(fingerprints(&findings)) {
        let index = *indexes.entry(&finding.rule).or_insert_with(|| {
            rules.push(rule(&finding.rule));
            rules.len() - 1
        });
        results.push(json!({
            "ruleId": finding.rule,
            "ruleIndex": index,
            "level": level(finding),
            "message": message(&sentences(finding)),
            "locations": [location(finding, &plan_uri)],
            "partialFingerprints": fingerprints,
            "properties": {"section": finding.section},
        }));
    }
    let driver = json!({"name": "gkeform", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    let mut run = json!({
        "tool": {"driver": driver},
        "invocations": [invocation(report)],
        "columnKind": "unicodeCodePoints",
        "properties": {"headline": report.headline()},
    });
    if let Some(category) = category {
        // GitHub takes what precedes the last slash for the category.
        run["automationDetails"] = json!({"id": format!("{category}/")});
    }
    // `json!` would copy the results, which can be many.
    run["results"] = results.into();
    let mut log = json!({"$schema": SCHEMA, "version": "2.1.0"});
    log["runs"] = vec![run].into();
    log
}

fn rule(id: &str) -> Json {
    let summary = message(checks::summary_of(id));
    json!({"id": id, "shortDescription": summary, "fullDescription": summary, "help": summary})
}

/// Whether the work was done, and what kept it from being whole.
fn invocation(report: &Report) -> Json {
    let mut notes = Vec::new();
    let mut note = |level: Level, text: &str| {
        notes.push(json!({"level": level, "message": message(text)}));
    };
    if let Some(rehearsal) = &report.rehearsal {
        for error in rehearsal.errors.iter().chain(&rehearsal.refused_by_gke) {
            note(Level::Error, error);
        }
        for host in &rehearsal.refused_hosts {
            note(Level::Error, &format!("The change needs `{host}`, which is not emulated."));
        }
    }
    if report.findings.len() > MOST_RESULTS {
        let left = count(report.findings.len() - MOST_RESULTS, "more finding");
        note(
            Level::Warning,
            &format!("A SARIF run has no room for {left}. The JSON report lists everything."),
        );
    }
    let succeeded = report.rehearsal.as_ref().is_none_or(|rehearsal| rehearsal.succeeded);
    json!({"executionSuccessful": succeeded, "toolExecutionNotifications": notes})
}

fn level(finding: &Finding) -> Level {
    match finding.section {
        Section::Lost | Section::Fails => Level::Error,
        _ if finding.is(&checks::CANNOT_TELL) || finding.is(&checks::POD_RANGE_FULL) => {
            Level::Warning
        }
        Section::Disturbed | Section::Avoidable | Section::Doubtful => Level::Warning,
        Section::Peak | Section::Unjudged => Level::Note,
    }
}

/// All that a finding says. A viewer with little room shows only the first sentence.
fn sentences(finding: &Finding) -> String {
    let mut text = match &finding.address {
        Some(address) => format!("`{address}`: {}.", finding.message),
        None => format!("{}.", finding.message),
    };
    if finding.section == Section::Unjudged {
        text = format!("Could not be judged: {text}");
    }
    format!("{text} {}", finding.details.join(" "))
}

/// In a message, braces make a placeholder (section 3.11.5) and `[text](target)` a link (section
/// 3.11.6). Brackets have an escape only inside a link, so a blank keeps one from forming.
fn message(text: &str) -> Json {
    json!({"text": one_line(text).replace("](", "] (").replace('{', "{{").replace('}', "}}")})
}

fn location(finding: &Finding, plan_uri: &str) -> Json {
    let uri = finding.file.as_deref().map_or_else(|| plan_uri.into(), uri);
    let line = finding.line.unwrap_or(1);
    let region = json!({"startLine": line, "startColumn": 1, "endLine": line});
    let mut location =
        json!({"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}});
    if let Some(address) = &finding.address {
        location["logicalLocations"] = json!([{"fullyQualifiedName": address, "kind": "resource"}]);
    }
    location
}

/// The URI of a path that has forward slashes.
fn uri(path: &str) -> String {
    let escaped = |path| utf8_percent_encode(path, ESCAPED);
    if path.starts_with('/') {
        format!("file://{}", escaped(path))
    } else if let Some((drive, rest)) = path.split_once(":/").filter(|(drive, _)| drive.len() == 1)
    {
        format!("file:///{}:/{}", escaped(drive), escaped(rest))
    } else {
        escaped(path).to_string()
    }
}

/// GitHub opens a new alert whenever a path changes. A folder outside the repository may differ on
/// each run, so only the name of a plan in one is kept.
fn plan_uri(plan_file: &str) -> String {
    let path = plan_file.replace('\\', "/");
    let names: Vec<_> = path.split('/').filter(|name| !["", "."].contains(name)).collect();
    let is_outside = path.starts_with('/') || path.contains(":/") || names.contains(&"..");
    match names.last() {
        None | Some(&"-") => "standard-input".into(),
        Some(name) if is_outside => uri(name),
        Some(_) => uri(&names.join("/")),
    }
}

/// For each finding, what tells it from the others, and stays the same when lines move or numbers
/// in its message change.
fn fingerprints(findings: &[&Finding]) -> Vec<Json> {
    let mut on_line = HashMap::<_, usize>::new();
    for it in findings {
        *on_line.entry((&it.rule, &it.file, it.line)).or_default() += 1;
    }
    let (mut seen, mut all) = (HashMap::<_, usize>::new(), Vec::new());
    for it in findings {
        let digest = Sha256::digest(json!([it.rule, it.address, it.argument]).to_string());
        let hash: String = digest[..8].iter().map(|byte| format!("{byte:02x}")).collect();
        let number = seen.entry(hash.clone()).or_default();
        *number += 1;
        let fingerprint = format!("{hash}:{number}");
        let mut fingerprints = json!({"finding/v1": fingerprint});
        // GitHub reads only this key. Its upload action fills it with a hash of the line, and warns
        // if it is filled already, so we set it only where the line does not identify the finding.
        if it.file.is_none() || on_line[&(&it.rule, &it.file, it.line)] > 1 {
            fingerprints["primaryLocationLineHash"] = fingerprint.into();
        }
        all.push(fingerprints);
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use gkeform_value::Path;

    fn run(findings: Vec<Finding>) -> Json {
        log(&Report { findings, ..Report::default() }, "plan.json", None)["runs"][0].take()
    }

    #[test]
    fn a_message_has_no_link_and_no_placeholder() {
        assert_eq!(
            message("pools[\"a\"] {0}\n[here](https://a.b)")["text"],
            "pools[\"a\"] {{0}} [here] (https://a.b)"
        );
    }

    #[test]
    fn every_place_is_a_uri() {
        for (plan_file, expected) in [
            ("./env/my plan.json", "env/my%20plan.json"),
            ("a:b#c", "a%3Ab%23c"),
            ("-", "standard-input"),
            ("/tmp/x81/plan.json", "plan.json"),
            ("../plan.json", "plan.json"),
            (r"C:\Temp\plan.json", "plan.json"),
            (r"env\plan.json", "env/plan.json"),
        ] {
            assert_eq!(plan_uri(plan_file), expected);
        }
        assert_eq!(uri("/srv/é.tf"), "file:///srv/%C3%A9.tf");
        assert_eq!(uri("C:/a b/main.tf"), "file:///C:/a%20b/main.tf");
    }

    #[test]
    fn every_rule_has_a_description_that_github_takes() {
        let own = checks::ALL.iter().map(|check| check.id);
        for id in own.chain(gkeform_rules::rules().map(|rule| rule.id)) {
            let length = rule(id)["fullDescription"]["text"].as_str().unwrap().len();
            assert!((1..=1024).contains(&length), "{id}");
        }
    }

    #[test]
    fn past_githubs_limit_the_mildest_findings_give_way() {
        let mut findings = vec![Finding::new(&checks::EXTRA_NODES, "x".into()); MOST_RESULTS];
        findings.push(Finding::new(&checks::CANNOT_TELL, "y".into()));
        let run = run(findings);
        assert_eq!(run["results"].as_array().unwrap().len(), MOST_RESULTS);
        assert_eq!(run["results"][0]["ruleId"], "cannot_tell");
        assert!(run["invocations"].to_string().contains("no room for 1 more finding."));
    }

    #[test]
    fn findings_on_one_line_stay_apart_and_keep_their_fingerprints_when_it_moves() {
        let prints = |first_line: usize| {
            let findings = [("a[0]", 0), ("a[1]", 0), ("b", 9)].map(|(address, offset)| Finding {
                file: Some("main.tf".into()),
                line: Some(first_line + offset),
                ..Finding::new(&checks::POOL_DELETED, format!("{first_line} nodes"))
                    .at(address, &Path::root())
            });
            let run = run(findings.into());
            [0, 1, 2].map(|index| run["results"][index]["partialFingerprints"].clone())
        };
        assert_eq!(prints(1), prints(5));
        let [first, second, alone] = prints(1).map(|it| it["primaryLocationLineHash"].clone());
        assert!(first.is_string() && second.is_string() && first != second && alone.is_null());
    }
}
