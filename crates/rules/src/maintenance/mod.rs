//! When a cluster's maintenance policy lets GKE work on it.

mod period;
mod recurrence;
mod weekly;

pub use period::Period;
pub use recurrence::{Recurrence, RecurrenceError, same_recurrence};
pub use weekly::{RecurringWindow, WeeklyError, weekly_window};

use gkeform_model::{
    json::JsonPath,
    time::{parse_duration, parse_time_of_day},
};
use jiff::{SignedDuration, Timestamp, civil, tz::Offset};
use recurrence::Starts;
use serde_json::Value;

/// The shortest window, and the shortest stretch that counts as available.
pub const SHORTEST_WINDOW: SignedDuration = SignedDuration::from_hours(4);
/// GKE needs this much time for maintenance in every [`AVAILABILITY_DAYS`].
pub const NEEDED_AVAILABILITY: SignedDuration = SignedDuration::from_hours(48);
/// The length of the rolling period of the availability rule.
pub const AVAILABILITY_DAYS: i64 = 92;
/// How far ahead availability is judged.
const HORIZON_DAYS: i64 = 3 * 366;

/// Whole days of 24 hours.
pub const fn days(count: i64) -> SignedDuration {
    SignedDuration::from_hours(24 * count)
}

/// Why a policy cannot be read.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PolicyError {
    /// A time is missing or malformed.
    #[error("{field} is {text:?}, which is not a valid time")]
    Time {
        /// The API field.
        field: &'static str,
        /// What it holds.
        text: String,
    },
    /// A window ends before it starts.
    #[error("the window does not end after it starts")]
    Empty,
    /// The recurrence rule is wrong.
    #[error(transparent)]
    Recurrence(#[from] RecurrenceError),
}

/// A kind of automatic maintenance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// A new patch of the control plane.
    PatchUpgrade,
    /// A new minor version, of the control plane or of nodes.
    MinorUpgrade,
    /// A new patch of nodes.
    NodeUpgrade,
}

/// A time in which some maintenance is barred.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exclusion {
    /// The user's name for it.
    pub name: String,
    /// When it holds. The end is [`Timestamp::MAX`] if GKE has yet to set it to the end of support.
    pub period: Period,
    /// What it bars, as the API names it.
    pub scope: String,
}

impl Exclusion {
    /// Whether it bars this kind of work.
    pub fn bars(&self, work: Work) -> bool {
        match self.scope.as_str() {
            "NO_MINOR_UPGRADES" => work == Work::MinorUpgrade,
            "NO_MINOR_OR_NODE_UPGRADES" => work != Work::PatchUpgrade,
            _ => true,
        }
    }
}

/// A rolling period with too little time for maintenance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shortfall {
    /// The worst such period.
    pub period: Period,
    /// The time that it leaves.
    pub available: SignedDuration,
}

#[derive(Clone, Debug)]
struct Schedule {
    first: Period,
    starts: Starts,
}

/// A maintenance policy, laid out in time.
#[derive(Clone, Debug)]
pub struct Calendar {
    schedule: Option<Schedule>,
    /// The exclusions, by start.
    pub exclusions: Vec<Exclusion>,
}

impl Calendar {
    /// Reads a cluster's `maintenancePolicy`. Null allows maintenance at any time.
    ///
    /// # Errors
    /// If a time or the recurrence rule is malformed.
    pub fn from_policy(policy: &Value) -> Result<Self, PolicyError> {
        let window = policy.at("window");
        let schedule = match first_window(window)? {
            Some((first, _)) if first.end <= first.start => return Err(PolicyError::Empty),
            Some((first, rule)) => {
                Some(Schedule { first, starts: rule.parse::<Recurrence>()?.starting(first.start)? })
            }
            None => None,
        };
        let named = window.at("maintenanceExclusions").as_object().into_iter().flatten();
        let mut exclusions =
            named.map(|(name, value)| exclusion(name, value)).collect::<Result<Vec<_>, _>>()?;
        exclusions.sort_by_key(|exclusion| exclusion.period);
        Ok(Self { schedule, exclusions })
    }

    /// Whether the policy has a window. Without one, any time outside exclusions will do.
    pub fn has_window(&self) -> bool {
        self.schedule.is_some()
    }

    /// The whole windows that overlap a time, in order, exclusions aside. A policy with no window
    /// gives that time itself.
    pub fn windows(&self, from: Timestamp, to: Timestamp) -> Vec<Period> {
        let Some(Schedule { first, starts }) = &self.schedule else {
            return vec![Period { start: from, end: to }];
        };
        let earliest = from.checked_sub(first.length()).unwrap_or(Timestamp::MIN);
        let windows = starts
            .near(earliest)
            .take_while(|start| *start < to)
            .map(|start| Period::lasting(start, first.length()));
        windows.filter(|window| window.end > from).collect()
    }

    /// The stretches of [`Self::windows`] that no exclusion bars to this work, joined where they touch.
    pub fn open(&self, from: Timestamp, to: Timestamp, work: Work) -> Vec<Period> {
        let barring = self.exclusions.iter().filter(|exclusion| exclusion.bars(work));
        let holes = barring.map(|exclusion| exclusion.period).filter(|hole| hole.start < hole.end);
        period::subtract(&period::merge(self.windows(from, to)), &period::merge(holes.collect()))
    }

    /// Whether GKE may start this work at an instant.
    pub fn allows(&self, instant: Timestamp, work: Work) -> bool {
        let moment = Period::lasting(instant, SignedDuration::from_nanos(1));
        self.open(moment.start, moment.end, work).iter().any(|open| open.contains(instant))
    }

    /// Where the next three years break GKE's availability rule, if they do.
    pub fn shortfall(&self, now: Timestamp) -> Option<Shortfall> {
        // A schedule that has not begun is judged from its beginning.
        let from = self.schedule.as_ref().map_or(now, |schedule| schedule.first.start.max(now));
        let to = Period::lasting(from, days(HORIZON_DAYS + AVAILABILITY_DAYS + 1)).end;
        let mut open = self.open(from, to, Work::PatchUpgrade);
        open.retain(|stretch| stretch.length() >= SHORTEST_WINDOW);
        let starts = Period::lasting(from, days(HORIZON_DAYS));
        let (period, available) = period::leanest(&open, starts, days(AVAILABILITY_DAYS));
        (available < NEEDED_AVAILABILITY).then_some(Shortfall { period, available })
    }
}

/// Reads `HH:MM`, or `H:MM` as the official provider allows. GKE takes no seconds.
pub(crate) fn time_of_day(text: &str) -> Option<civil::Time> {
    let (hours, minutes) = text.split_once(':')?;
    if hours.len() > 2 || minutes.len() != 2 {
        return None;
    }
    parse_time_of_day(text)
}

fn bad_time(field: &'static str, value: &Value) -> PolicyError {
    let given = value.at(field);
    PolicyError::Time { field, text: given.as_str().map_or_else(|| given.to_string(), Into::into) }
}

fn instant(value: &Value, field: &'static str) -> Result<Timestamp, PolicyError> {
    value.str_at(field).parse().map_err(|_| bad_time(field, value))
}

/// The first day of a schedule that names none. Any day in the past would do.
const ANY_PAST_DAY: civil::Date = civil::date(2018, 1, 1);

/// The first occurrence and the rule, from whichever kind of window there is.
fn first_window(window: &Value) -> Result<Option<(Period, &str)>, PolicyError> {
    let in_utc = |time: civil::DateTime| Offset::UTC.to_timestamp(time).ok();
    if let recurring @ Value::Object(_) = window.at("recurringWindow") {
        let (start, end) =
            (instant(recurring, "window.startTime")?, instant(recurring, "window.endTime")?);
        Ok(Some((Period { start, end }, recurring.str_at("recurrence"))))
    } else if let recurring @ Value::Object(_) = window.at("recurringMaintenanceWindow") {
        let part = |path| i8::try_from(recurring.int_at(path).unwrap_or_default()).unwrap_or(-1);
        let day = match recurring.int_at("delayUntil.year").unwrap_or_default() {
            0 => Some(ANY_PAST_DAY),
            year => year.try_into().ok().and_then(|year| {
                civil::Date::new(year, part("delayUntil.month"), part("delayUntil.day")).ok()
            }),
        };
        let day = day.ok_or_else(|| bad_time("delayUntil", recurring))?;
        let [hours, minutes, seconds] =
            ["windowStartTime.hours", "windowStartTime.minutes", "windowStartTime.seconds"]
                .map(part);
        let start = civil::Time::new(hours, minutes, seconds, 0)
            .ok()
            .and_then(|time| in_utc(day.to_datetime(time)));
        let start = start.ok_or_else(|| bad_time("windowStartTime", recurring))?;
        let length = parse_duration(recurring.str_at("windowDuration"))
            .ok_or_else(|| bad_time("windowDuration", recurring))?;
        Ok(Some((Period::lasting(start, length), recurring.str_at("recurrence"))))
    } else if let daily @ Value::Object(_) = window.at("dailyMaintenanceWindow") {
        let start = time_of_day(daily.str_at("startTime"))
            .and_then(|time| in_utc(ANY_PAST_DAY.to_datetime(time)));
        let start = start.ok_or_else(|| bad_time("startTime", daily))?;
        Ok(Some((Period::lasting(start, SHORTEST_WINDOW), "FREQ=DAILY")))
    } else {
        Ok(None)
    }
}

fn exclusion(name: &str, value: &Value) -> Result<Exclusion, PolicyError> {
    let options = value.at("maintenanceExclusionOptions");
    let open_ended = options.str_at("endTimeBehavior") == "UNTIL_END_OF_SUPPORT"
        && value.str_at("endTime").is_empty();
    let end = if open_ended { Timestamp::MAX } else { instant(value, "endTime")? };
    let scope =
        Some(options.str_at("scope")).filter(|scope| !scope.is_empty()).unwrap_or("NO_UPGRADES");
    Ok(Exclusion {
        name: name.into(),
        period: Period { start: instant(value, "startTime")?, end },
        scope: scope.into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn at(text: &str) -> Timestamp {
        format!("2027-{text}:00Z").parse().unwrap()
    }

    fn saturdays(exclusions: Value) -> Calendar {
        let window =
            json!({"startTime": "2022-01-01T22:00:00Z", "endTime": "2022-01-02T02:00:00Z"});
        let recurring = json!({"window": window, "recurrence": "FREQ=WEEKLY;BYDAY=SA"});
        let policy =
            json!({"window": {"recurringWindow": recurring, "maintenanceExclusions": exclusions}});
        Calendar::from_policy(&policy).unwrap()
    }

    #[test]
    fn a_window_runs_past_midnight_and_scopes_bar_their_own_work() {
        let calendar = saturdays(
            json!({"freeze": {"startTime": at("01-05T00:00"), "endTime": at("01-10T00:00"),
            "maintenanceExclusionOptions": {"scope": "NO_MINOR_UPGRADES"}}}),
        );
        let allows = |time, work| calendar.allows(at(time), work);
        assert!(
            allows("01-03T01:59", Work::MinorUpgrade) && !allows("01-03T02:00", Work::MinorUpgrade)
        );
        assert!(
            allows("01-09T22:00", Work::NodeUpgrade) && !allows("01-09T22:00", Work::MinorUpgrade)
        );
        assert!(allows("01-10T00:00", Work::MinorUpgrade));
    }

    #[test]
    fn four_hours_a_week_spares_one_window_and_not_two() {
        let barred_until = |end| {
            let calendar =
                saturdays(json!({"x": {"startTime": at("06-01T00:00"), "endTime": at(end)}}));
            calendar.shortfall(at("01-01T00:00")).map(|shortfall| shortfall.available.as_hours())
        };
        assert_eq!(barred_until("06-12T22:00"), None);
        // What is left of the second window is under four hours, so it does not count.
        assert_eq!(barred_until("06-12T22:01"), Some(44));
    }

    #[test]
    fn the_three_kinds_of_window_agree() {
        let windows = |window| {
            let calendar = Calendar::from_policy(&json!({"window": window})).unwrap();
            calendar.windows(at("03-01T00:00"), at("03-02T00:00"))
        };
        let expected = [Period { start: at("03-01T03:30"), end: at("03-01T07:30") }];
        assert_eq!(windows(json!({"dailyMaintenanceWindow": {"startTime": "3:30"}})), expected);
        assert_eq!(
            windows(json!({"recurringMaintenanceWindow": {"recurrence": "FREQ=DAILY",
            "windowStartTime": {"hours": 3, "minutes": 30}, "windowDuration": "14400s"}})),
            expected
        );
        assert_eq!(
            windows(json!({"recurringWindow": {"recurrence": "FREQ=DAILY", "window":
            {"startTime": "2019-01-01T09:00:00+05:30", "endTime": "2019-01-01T07:30:00Z"}}})),
            expected
        );
    }
}
