//! Maintenance policies with their recurrence rules, and the texts of durations.
//!
//! An input is a cluster's `maintenancePolicy` as JSON, or else the text of a rule or a duration.

use crate::{
    material::{now, rule_cases, seed_of},
    target::Target,
};
use gkeform_model::time::{format_duration, parse_duration};
use gkeform_rules::{
    Input, check_cluster,
    maintenance::{Calendar, Period, Recurrence, Work, days, same_recurrence},
};
use jiff::Timestamp;
use serde_json::{Value as Json, json};

pub const TARGET: Target = Target { name: "maintenance", check, seeds, words: WORDS };

const WORDS: &[&[u8]] = &[
    b"DAILY",
    b"WEEKLY",
    b"MONTHLY",
    b"YEARLY",
    b";INTERVAL=65535",
    b";COUNT=3",
    b";UNTIL=20280101T000000Z",
    b";WKST=SU",
    b";BYDAY=-1SA",
    b";BYMONTH=2",
    b";BYMONTHDAY=30",
    b";BYYEARDAY=366",
    b";BYWEEKNO=53",
    b";BYSETPOS=-366",
    b";BYHOUR=0,23",
    b";BYMINUTE=59",
    b";BYSECOND=59",
    b",MO",
    b"1970-01-01",
    b"9999-12-30",
    b"+05:30",
];

fn check(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    match serde_json::from_str(&text) {
        Ok(policy) => {
            check_policy(&policy);
            true
        }
        Err(_) => check_duration(&text) || check_rule(&text),
    }
}

fn check_duration(text: &str) -> bool {
    let Some(duration) = parse_duration(text) else { return false };
    assert_eq!(parse_duration(&format_duration(duration)), Some(duration));
    true
}

fn check_rule(text: &str) -> bool {
    if text.parse::<Recurrence>().is_err() {
        return false;
    }
    assert!(same_recurrence(text, &text.to_ascii_lowercase()));
    let window = json!({"startTime": "2026-01-03T02:00:00Z", "endTime": "2026-01-03T08:00:00Z"});
    check_policy(&json!({"window": {"recurringWindow": {"recurrence": text, "window": window}}}));
    true
}

fn check_policy(policy: &Json) {
    let cluster = json!({"name": "a", "maintenancePolicy": policy});
    check_cluster(Input { location: "us-central1", wanted: &cluster, held: None, now: now() });

    let Ok(calendar) = Calendar::from_policy(policy) else { return };
    let month = Period::lasting(now(), days(31));
    let windows = calendar.windows(month.start, month.end);
    assert!(windows.is_sorted(), "{windows:?}");
    assert!(windows.iter().all(|window| window.overlaps(&month)), "{windows:?}");
    let mut from_the_first = calendar.windows(Timestamp::MIN, month.end);
    from_the_first.retain(|window| window.end > month.start);
    assert!(!calendar.has_window() || windows == from_the_first, "skipping the past moves windows");

    let open = calendar.open(month.start, month.end, Work::MinorUpgrade);
    assert!(open.is_sorted_by(|earlier, later| earlier.end < later.start), "{open:?}");
    for exclusion in calendar.exclusions.iter().filter(|it| it.period.start < it.period.end) {
        let is_kept = !open.iter().any(|stretch| stretch.overlaps(&exclusion.period));
        assert!(is_kept || !exclusion.bars(Work::MinorUpgrade), "{open:?}");
    }
    if let Some(stretch) = open.last() {
        assert!(calendar.allows(stretch.start, Work::MinorUpgrade), "{stretch:?}");
    }
}

fn seeds() -> Vec<Vec<u8>> {
    let texts = [
        "FREQ=WEEKLY;INTERVAL=2;BYDAY=SA,SU;WKST=SU",
        "FREQ=MONTHLY;BYSETPOS=1,-1;BYDAY=SA;BYHOUR=2",
        "FREQ=YEARLY;BYWEEKNO=1,20;BYDAY=MO;UNTIL=20300101T000000Z",
        "1h30m",
        "PT4.5H",
    ];
    let mut seeds = Vec::from(texts.map(Vec::from));
    let cases = rule_cases();
    seeds.extend(cases.iter().filter_map(|case| case.wanted.get("maintenancePolicy")).map(seed_of));
    seeds
}
