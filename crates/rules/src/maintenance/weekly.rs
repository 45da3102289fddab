//! Turns local days and a local time into the UTC window that GKE wants.

use super::{Period, SHORTEST_WINDOW, days, recurrence::DAYS, time_of_day};
use jiff::{
    SignedDuration, Timestamp, civil,
    tz::{TimeZone, TimeZoneDatabase},
};

/// A Monday. A window starts in this week, so that it never depends on the day it is computed.
const FIRST_WEEK: civil::Date = civil::date(2026, 1, 5);
/// The first of January and of July of that year: each is winter in one hemisphere.
const MIDSEASONS: [Timestamp; 2] =
    [Timestamp::constant(1_767_225_600, 0), Timestamp::constant(1_782_864_000, 0)];

const DAY_NAMES: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// A `recurringWindow`.
#[derive(Debug, PartialEq, Eq)]
pub struct RecurringWindow {
    /// The first occurrence.
    pub first: Period,
    /// The rule, with UTC weekdays.
    pub recurrence: String,
}

/// What is wrong with a description of a weekly window.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum WeeklyError {
    /// A day is not one of the week.
    #[error("{0:?} is not a day of the week. Write a name such as \"Saturday\", \"Sat\" or \"SA\"")]
    Day(String),
    /// There are no days.
    #[error("The list of days is empty. Give at least one, such as \"Saturday\"")]
    NoDays,
    /// The start is not a time of day.
    #[error("{0:?} is not a time of day. Write it on the 24-hour clock, such as \"02:00\"")]
    Start(String),
    /// The length is out of bounds.
    #[error("A window lasts from 4 hours, the least that GKE takes, to 168 hours")]
    Length,
    /// The time zone is not in the database.
    #[error("{0:?} is not a known time zone. Write an IANA name such as \"Europe/Berlin\"")]
    Zone(String),
}

/// The window that opens on `local_days` at `start` in the zone's standard (winter) time. GKE
/// keeps it fixed in UTC, so it opens later by the clock while daylight saving is on.
///
/// # Errors
/// If an argument is malformed.
pub fn weekly_window(
    local_days: &[&str],
    start: &str,
    hours: f64,
    zone: &str,
) -> Result<RecurringWindow, WeeklyError> {
    let time = time_of_day(start.trim()).ok_or_else(|| WeeklyError::Start(start.into()))?;
    let length = SignedDuration::try_from_secs_f64((hours * 3600.0).round()).ok();
    let length = length
        .filter(|length| (SHORTEST_WINDOW..=days(7)).contains(length))
        .ok_or(WeeklyError::Length)?;
    let unknown_zone = |_| WeeklyError::Zone(zone.into());
    // We use the bundled time zone database and not the system's, so that every machine gives the
    // same answer.
    let rules = TimeZoneDatabase::bundled().get(zone.trim()).map_err(unknown_zone)?;
    let [january, july] = MIDSEASONS.map(|instant| rules.to_offset(instant));
    let standard = january.min(july);
    let monday = standard.to_timestamp(FIRST_WEEK.to_datetime(time)).map_err(unknown_zone)?;

    let starts = local_days.iter().map(|day| Ok(monday + days(day_number(day)?)));
    let starts = starts.collect::<Result<Vec<_>, WeeklyError>>()?;
    let first = *starts.iter().min().ok_or(WeeklyError::NoDays)?;
    let mut in_utc = [None; 7];
    for start in starts {
        let day = TimeZone::UTC.to_datetime(start).weekday().to_monday_zero_offset() as usize;
        in_utc[day] = Some(DAYS[day]);
    }
    let by_day: Vec<&str> = in_utc.into_iter().flatten().collect();
    Ok(RecurringWindow {
        first: Period::lasting(first, length),
        recurrence: format!("FREQ=WEEKLY;BYDAY={}", by_day.join(",")),
    })
}

/// Days since Monday. Any two or more leading letters of a name are enough to tell.
fn day_number(day: &str) -> Result<i64, WeeklyError> {
    let given = day.trim().to_lowercase();
    let found = DAY_NAMES.iter().position(|name| given.len() >= 2 && name.starts_with(&given));
    found.map(|number| number as i64).ok_or_else(|| WeeklyError::Day(day.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn window(days: &[&str], start: &str, zone: &str) -> String {
        let RecurringWindow { first, recurrence } = weekly_window(days, start, 6.0, zone).unwrap();
        format!("{} {recurrence}", first.start)
    }

    #[test]
    fn weekdays_move_with_the_offset() {
        let weekend = ["Sunday", "sat"];
        assert_eq!(
            window(&weekend, "02:00", "Europe/Berlin"),
            "2026-01-10T01:00:00Z FREQ=WEEKLY;BYDAY=SA,SU"
        );
        assert_eq!(
            window(&["MO"], "2:00", "Asia/Kolkata"),
            "2026-01-04T20:30:00Z FREQ=WEEKLY;BYDAY=SU"
        );
        assert_eq!(
            window(&weekend, "22:00", "America/New_York"),
            "2026-01-11T03:00:00Z FREQ=WEEKLY;BYDAY=MO,SU"
        );
    }

    #[test]
    fn standard_time_is_winter_in_either_hemisphere() {
        assert!(window(&["Sat"], "12:00", "Australia/Sydney").starts_with("2026-01-10T02:00"));
        assert!(window(&["Sat"], "12:00", "Europe/Dublin").starts_with("2026-01-10T12:00"));
    }

    #[test]
    fn each_argument_has_its_error() {
        let error = |days, start, hours, zone| weekly_window(days, start, hours, zone).unwrap_err();
        assert_eq!(error(&["S"], "02:00", 6.0, "UTC"), WeeklyError::Day("S".into()));
        assert_eq!(error(&[], "02:00", 6.0, "UTC"), WeeklyError::NoDays);
        assert_eq!(error(&["SA"], "2am", 6.0, "UTC"), WeeklyError::Start("2am".into()));
        assert_eq!(error(&["SA"], "02:00", 3.9, "UTC"), WeeklyError::Length);
        assert_eq!(error(&["SA"], "02:00", 6.0, "Berlin"), WeeklyError::Zone("Berlin".into()));
    }
}
