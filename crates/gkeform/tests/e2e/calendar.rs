//! `gkeform calendar`, on each kind of input and against python-dateutil.

use anyhow::Result;
use gkeform_testkit::{Emulator, Engine, Options, Output, Provider, Run, Workspace, binary, tools};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use std::{fs, process::Command};

fn calendar(input: impl AsRef<[u8]>, args: &str) -> Result<Output> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, input)?;
    let mut command = Command::new(binary("gkeform")?);
    command.env("TZ", "Europe/Berlin").args(["calendar", "--from=2027-03-20"]).arg(file.path());
    command.args(args.split_whitespace()).capture()
}

const DESCRIBED: &str = "\
location: europe-west1
maintenancePolicy:
  window:
    maintenanceExclusions:
      Easter, and more:
        endTime: '2027-03-29T00:00:00Z'
        startTime: '2027-03-28T03:00:00Z'
      minor:
        maintenanceExclusionOptions:
          endTimeBehavior: UNTIL_END_OF_SUPPORT
          scope: NO_MINOR_UPGRADES
        startTime: '2027-04-01T00:00:00Z'
    recurringWindow:
      recurrence: FREQ=WEEKLY;BYDAY=SA,SU
      window:
        endTime: '2026-01-10T07:00:00Z'
        startTime: '2026-01-10T01:00:00Z'
name: prod
";

#[test]
fn the_drawing_follows_the_local_clock_across_daylight_saving() -> Result<()> {
    let expected = r#"prod in europe-west1, times in Europe/Berlin

                  00    03    06    09    12    15    18    21
  Sat 2027-03-20  ....############................................  02:00 to 08:00
  Sun 2027-03-21  ....############................................  02:00 to 08:00
  Sat 2027-03-27  ....############................................  02:00 to 08:00
  Sun 2027-03-28  ....  ####xxxxxxxx..............................  03:00 to 09:00
  Sat 2027-04-03  ......++++++++++++..............................  03:00 to 09:00

  Exclusion "Easter, and more": NO_UPGRADES from Sun 2027-03-28 05:00 to Mon 2027-03-29 02:00.
  Exclusion "minor": NO_MINOR_UPGRADES from Thu 2027-04-01 02:00 to the end of support.
  Availability holds: at least 48 hours in any 92 days.

# any maintenance   + only some upgrades   x barred by an exclusion   . no window
"#;
    let windows = format!("\u{feff}{}", DESCRIBED.replace('\n', "\r\n"));
    let powershell: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [DESCRIBED.as_bytes(), windows.as_bytes(), &powershell] {
        assert_eq!(calendar(input, "--days 15 --check")?.success()?.stdout, expected);
    }
    Ok(())
}

#[test]
fn icalendar_holds_open_stretches_and_exclusions() -> Result<()> {
    let text = calendar(DESCRIBED, "--days 9 --format ics")?.success()?.stdout.replace("\r\n ", "");
    assert_eq!(text.matches("BEGIN:VEVENT\r\n").count(), 5);
    assert!(
        text.contains("DTSTART:20270328T010000Z\r\n")
            && text.contains("DTEND:20270328T030000Z\r\n")
    );
    assert!(
        text.contains(r"SUMMARY:GKE exclusion Easter\, and more (NO_UPGRADES): prod in"),
        "{text}"
    );
    Ok(())
}

#[test]
fn too_little_time_and_bad_input_are_told_apart() -> Result<()> {
    let monthly = calendar(DESCRIBED.replace("WEEKLY;", "MONTHLY;BYSETPOS=1;"), "--check")?;
    assert!(
        monthly.code == Some(3) && monthly.stdout.contains("Availability FAILS: 12 hours"),
        "{}",
        monthly.text()
    );
    for (input, args, words) in [
        (
            DESCRIBED.replace("SA,", "SAT,"),
            "",
            r#"prod in europe-west1 caused by: "BYDAY=SAT,SU" is not"#,
        ),
        (DESCRIBED.into(), "--time-zone Berlin", "hint: give an IANA name"),
        ("name: other\n".into(), "", "holds no GKE cluster"),
    ] {
        let error = calendar(input, args)?.failure()?;
        assert!(error.contains(words), "{error}");
    }
    Ok(())
}

#[test]
fn a_plan_a_state_and_the_api_give_the_same_calendar() -> Result<()> {
    let emulator = Emulator::start(Options::default())?;
    let workspace = Workspace::new(Engine::Tofu, Provider::Ours, &emulator)?;
    let configuration = |start: &str| {
        format!(
            r#"resource "terraform_data" "later" {{ input = "03:00" }}
               resource "google_container_cluster" "main" {{
                 name             = "main"
                 location         = "europe-west1"
                 enable_autopilot = true
                 maintenance_policy {{
                   daily_maintenance_window {{ start_time = {start} }}
                   maintenance_exclusion {{
                     exclusion_name = "freeze"
                     start_time     = "2027-03-21T02:00:00+02:00"
                     end_time       = "2027-03-22T00:00:00Z"
                   }}
                 }}
               }}"#
        )
    };
    workspace.configure(&configuration("terraform_data.later.output"))?;
    let error = calendar(workspace.plan()?.json.to_string(), "")?.failure()?;
    assert!(error.contains("is not known until apply"), "{error}");

    workspace.configure(&configuration(r#""03:00""#))?;
    let plan = workspace.apply()?.json;
    let shown = workspace.run(&["show", "-json"])?.json()?;
    let open = json!([{"start": "2027-03-20T03:00:00Z", "end": "2027-03-20T07:00:00Z"},
        {"start": "2027-03-22T03:00:00Z", "end": "2027-03-22T07:00:00Z"}]);
    let documents = [plan, shown, workspace.state()?, emulator.clusters().into()];
    let saved_plan = fs::read(workspace.dir().join("saved.tfplan"))?;
    for input in documents.map(|it| it.to_string().into_bytes()).into_iter().chain([saved_plan]) {
        let printed = calendar(input, "--days 3 --format json")?.success()?.json()?;
        assert_eq!(printed["clusters"].as_array().map(Vec::len), Some(1));
        assert_eq!(printed["clusters"][0]["open"], open);
    }
    Ok(())
}

fn random_rule(random: &mut fastrand::Rng) -> String {
    const DAYS: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];
    let mut some = |values: &[&str]| {
        let count = random.usize(1..=values.len().min(3));
        random.choose_multiple(values.iter().copied(), count).join(",")
    };
    let shapes = [
        "DAILY".to_owned(),
        "WEEKLY".to_owned(),
        "MONTHLY".to_owned(),
        format!("DAILY;BYDAY={}", some(&DAYS)),
        format!("WEEKLY;BYDAY={}", some(&DAYS)),
        format!("WEEKLY;WKST=SU;BYDAY={}", some(&DAYS)),
        format!("WEEKLY;BYDAY=MO,{};BYSETPOS={}", some(&DAYS), some(&["1", "-1"])),
        format!("MONTHLY;BYDAY={}", some(&DAYS)),
        format!("MONTHLY;BYDAY={}", some(&["1SA", "+2TU", "-1FR", "4SU", "-2MO"])),
        format!("MONTHLY;BYDAY={};BYSETPOS={}", some(&DAYS), some(&["1", "2", "4", "-1"])),
        format!("MONTHLY;BYMONTHDAY={}", some(&["1", "15", "29", "31", "-1", "-10"])),
        format!("YEARLY;BYMONTH={};BYDAY={}", some(&["1", "2", "6", "12"]), some(&DAYS)),
        format!("DAILY;BYHOUR={}", some(&["0", "6", "23"])),
    ];
    let interval = ["", "", ";INTERVAL=2", ";INTERVAL=3", ";INTERVAL=5"][random.usize(..5)];
    let end = ["", "", "", "", ";COUNT=40", ";UNTIL=20270915T120000Z"][random.usize(..6)];
    format!("FREQ={}{interval}{end}", shapes[random.usize(..shapes.len())])
}

/// Prints the windows of each cluster that overlap a period, in the calendar's JSON form.
const DATEUTIL: &str = r#"
import json, sys
from dateutil.parser import isoparse
from dateutil.rrule import rrulestr

def windows(recurring):
    start, end = (isoparse(recurring["window"][key]) for key in ("startTime", "endTime"))
    since, until = isoparse(sys.argv[2]) - (end - start), isoparse(sys.argv[3])
    for opening in rrulestr(recurring["recurrence"], dtstart=start).between(since, until):
        yield {"start": f"{opening:%FT%TZ}", "end": f"{opening + (end - start):%FT%TZ}"}

clusters = json.load(open(sys.argv[1]))
print(json.dumps([list(windows(c["maintenancePolicy"]["window"]["recurringWindow"])) for c in clusters]))
"#;

#[test]
fn a_thousand_rules_expand_as_in_python_dateutil() -> Result<()> {
    let mut random = fastrand::Rng::with_seed(5545);
    let earliest: Timestamp = "2025-01-01T00:00:00Z".parse()?;
    let cluster = |_| {
        let start = earliest + SignedDuration::from_mins(random.i64(0..1_400_000));
        let window = json!({"startTime": start, "endTime": start + SignedDuration::from_hours(random.i64(4..60))});
        let recurring = json!({"window": window, "recurrence": random_rule(&mut random)});
        json!({"name": "c", "maintenancePolicy": {"window": {"recurringWindow": recurring}}})
    };
    let clusters: Value = (0..1000).map(cluster).collect();
    let ours = calendar(clusters.to_string(), "--days 400 --format json")?.success()?.json()?;

    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, clusters.to_string())?;
    let period = ["start", "end"].map(|key| ours["period"][key].as_str().unwrap_or_default());
    let theirs = Command::new(tools::python()?)
        .args(["-c", DATEUTIL])
        .arg(file.path())
        .args(period)
        .succeed()?
        .json()?;
    let mut windows = 0;
    for index in 0..1000 {
        assert_eq!(ours["clusters"][index]["windows"], theirs[index], "{}", clusters[index]);
        windows += theirs[index].as_array().map_or(0, Vec::len);
    }
    assert!(windows > 30_000, "only {windows} windows were compared");
    Ok(())
}
