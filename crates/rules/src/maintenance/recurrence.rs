//! RFC 5545 recurrence rules, expanded in UTC by the `rrule` crate.
//!
//! The text is split here, because that crate's own parser compiles regular expressions, skips
//! some mistakes in silence, and reads a date in the machine's time zone.

use chrono::{Days, Month, Months, Weekday};
use jiff::{Timestamp, civil, tz::Offset};
use rrule::{Frequency, NWeekday, RRule, RRuleSet, Tz, Unvalidated};
use std::{collections::BTreeMap, str::FromStr};

/// With this limit and no start before 1970, every expansion is short.
const MOST_STARTS_A_DAY: usize = 24;
const LONGEST_TEXT: usize = 1024;

/// The days of the week as rules spell them, from Monday.
pub(super) const DAYS: [&str; 7] = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"];

/// Why a recurrence cannot be used.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RecurrenceError {
    /// One `NAME=VALUE` part is wrong.
    #[error("{0:?} is not a valid part of a recurrence rule")]
    Part(String),
    /// There is no `FREQ`.
    #[error("the recurrence rule has no FREQ")]
    NoFrequency,
    /// `FREQ` is below a day.
    #[error("GKE does not take FREQ=HOURLY, MINUTELY or SECONDLY")]
    TooFrequent,
    /// The rule is past what we expand.
    #[error(
        "the recurrence rule is over {LONGEST_TEXT} bytes, starts over {MOST_STARTS_A_DAY} times a day, or starts before 1970"
    )]
    TooLarge,
    /// The parts do not go together.
    #[error("the recurrence rule breaks RFC 5545: {0}")]
    Combination(String),
}

/// A parsed rule. Two spellings of one rule are equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recurrence {
    /// Each part's values, sorted, with defaults left out.
    parts: BTreeMap<String, Vec<String>>,
}

impl FromStr for Recurrence {
    type Err = RecurrenceError;

    fn from_str(text: &str) -> Result<Self, RecurrenceError> {
        if text.len() > LONGEST_TEXT {
            return Err(RecurrenceError::TooLarge);
        }
        let mut parts = BTreeMap::new();
        for part in text.trim().to_ascii_uppercase().split(';').filter(|part| !part.is_empty()) {
            let wrong = || RecurrenceError::Part(part.into());
            let (name, values) = part.split_once('=').ok_or_else(wrong)?;
            let mut values: Vec<String> =
                values.split(',').map(|v| v.strip_prefix('+').unwrap_or(v).into()).collect();
            values.sort();
            values.dedup();
            // Each part is tried here, so that an error quotes it as it was written.
            with_part(RRule::default(), name, &values).ok_or_else(wrong)?;
            if parts.insert(name.to_owned(), values).is_some() {
                return Err(wrong());
            }
        }
        let mut recurrence = Self { parts };
        recurrence.rule()?;
        recurrence.simplify();
        Ok(recurrence)
    }
}

impl Recurrence {
    /// The values of a part such as `BYDAY`, or none.
    pub fn part(&self, name: &str) -> &[String] {
        self.parts.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether the rule stops by itself.
    pub fn is_finite(&self) -> bool {
        self.parts.contains_key("COUNT") || self.parts.contains_key("UNTIL")
    }

    fn simplify(&mut self) {
        self.parts.retain(|name, values| {
            !matches!((&**name, &*values[0]), ("INTERVAL", "1") | ("WKST", "MO"))
        });
        let all_week = DAYS.iter().all(|day| self.part("BYDAY").iter().any(|given| given == day));
        if all_week && self.parts.len() == 2 {
            self.parts = [("FREQ".into(), vec!["DAILY".into()])].into();
        }
    }

    fn rule(&self) -> Result<RRule<Unvalidated>, RecurrenceError> {
        let mut rule = RRule::default();
        for (name, values) in &self.parts {
            rule = with_part(rule, name, values)
                .ok_or_else(|| RecurrenceError::Part(format!("{name}={}", values.join(","))))?;
        }
        let starts = ["BYHOUR", "BYMINUTE", "BYSECOND"].map(|name| self.part(name).len().max(1));
        let numbers_a_day = self.part("BYDAY").iter().any(|day| weekday(day).is_none());
        let has_several_weeks =
            rule.get_freq() < Frequency::Weekly && self.part("BYWEEKNO").is_empty();
        if self.part("FREQ").is_empty() {
            Err(RecurrenceError::NoFrequency)
        } else if rule.get_freq() > Frequency::Daily {
            Err(RecurrenceError::TooFrequent)
        } else if starts.iter().product::<usize>() > MOST_STARTS_A_DAY {
            Err(RecurrenceError::TooLarge)
        } else if numbers_a_day && !has_several_weeks {
            // The crate would drop such a day, and then open a window on every day.
            Err(RecurrenceError::Combination(
                "a numbered day such as 1SA needs FREQ=MONTHLY, or FREQ=YEARLY without BYWEEKNO"
                    .into(),
            ))
        } else {
            Ok(rule)
        }
    }

    /// Ties the rule to its first start.
    pub(super) fn starting(&self, first: Timestamp) -> Result<Starts, RecurrenceError> {
        let first = to_chrono(first).ok_or(RecurrenceError::TooLarge)?;
        // This also fills in the day and the time that the rule leaves to its first start.
        let rule = self.rule()?.validate(first);
        let rule = rule.map_err(|error| RecurrenceError::Combination(error.to_string()))?;
        Ok(Starts { rule, first })
    }
}

/// The instants at which a rule's windows open.
#[derive(Clone, Debug)]
pub(super) struct Starts {
    rule: RRule,
    first: chrono::DateTime<Tz>,
}

impl Starts {
    /// Every start from `from` on, after some earlier ones.
    pub fn near(&self, from: Timestamp) -> impl Iterator<Item = Timestamp> {
        let beginning = self.later_beginning(from).unwrap_or(self.first);
        let starts = RRuleSet::new(beginning).rrule(self.rule.clone()).limit().into_iter();
        starts.map_while(|start| Timestamp::from_second(start.timestamp()).ok())
    }

    /// The first start, moved towards `from` by whole intervals, which leaves the later starts where
    /// they are. The emulator asks about each day in turn, and must not expand decades each time.
    fn later_beginning(&self, from: Timestamp) -> Option<chrono::DateTime<Tz>> {
        // `COUNT` counts from the real beginning.
        if self.rule.get_count().is_some() {
            return None;
        }
        let days_passed = u32::try_from((to_chrono(from)? - self.first).num_days()).ok()?;
        let interval = u32::from(self.rule.get_interval());
        // The period that an expansion begins in lacks its earlier starts, so one is kept in hand.
        let periods =
            |most_days: u32| (days_passed / most_days / interval).saturating_sub(1) * interval;
        match self.rule.get_freq() {
            Frequency::Yearly => self.first.checked_add_months(Months::new(12 * periods(366))),
            Frequency::Monthly => self.first.checked_add_months(Months::new(periods(31))),
            Frequency::Weekly => self.first.checked_add_days(Days::new((7 * periods(7)).into())),
            _ => self.first.checked_add_days(Days::new(periods(1).into())),
        }
    }
}

fn to_chrono(instant: Timestamp) -> Option<chrono::DateTime<Tz>> {
    let seconds = Some(instant.as_second()).filter(|seconds| *seconds >= 0)?;
    Some(chrono::DateTime::from_timestamp(seconds, 0)?.with_timezone(&Tz::UTC))
}

fn with_part(
    rule: RRule<Unvalidated>,
    name: &str,
    values: &[String],
) -> Option<RRule<Unvalidated>> {
    let only = if let [only] = values { only.as_str() } else { "" };
    Some(match name {
        "FREQ" => rule.freq(only.parse().ok()?),
        "INTERVAL" => rule.interval(only.parse().ok().filter(|interval| *interval > 0)?),
        "COUNT" => rule.count(only.parse().ok().filter(|count| *count > 0)?),
        "UNTIL" => rule.until(to_chrono(until(only)?)?),
        "WKST" => rule.week_start(weekday(only)?),
        "BYDAY" => {
            rule.by_weekday(values.iter().map(|day| nth_weekday(day)).collect::<Option<_>>()?)
        }
        "BYMONTH" => {
            let months = numbers::<u8>(values, 1, 12)?.into_iter().flat_map(Month::try_from);
            rule.by_month(&months.collect::<Vec<_>>())
        }
        "BYMONTHDAY" => rule.by_month_day(numbers(values, -31, 31)?),
        "BYYEARDAY" => rule.by_year_day(numbers(values, -366, 366)?),
        "BYWEEKNO" => rule.by_week_no(numbers(values, -53, 53)?),
        "BYSETPOS" => rule.by_set_pos(numbers(values, -366, 366)?),
        "BYHOUR" => rule.by_hour(numbers(values, 0, 23)?),
        "BYMINUTE" => rule.by_minute(numbers(values, 0, 59)?),
        "BYSECOND" => rule.by_second(numbers(values, 0, 59)?),
        _ => return None,
    })
}

/// Numbers within bounds. Parts that can count from the end have no zero.
fn numbers<T: TryFrom<i32>>(values: &[String], least: i32, most: i32) -> Option<Vec<T>> {
    let valid = |number: &i32| (least..=most).contains(number) && (*number != 0 || least == 0);
    values.iter().map(|value| value.parse().ok().filter(valid)?.try_into().ok()).collect()
}

fn weekday(text: &str) -> Option<Weekday> {
    Weekday::try_from(DAYS.iter().position(|day| *day == text)? as u8).ok()
}

fn nth_weekday(text: &str) -> Option<NWeekday> {
    let (nth, day) = text.split_at_checked(text.len().checked_sub(2)?)?;
    let nth = match nth {
        "" => None,
        _ => Some(numbers(&[nth.into()], -53, 53)?[0]),
    };
    Some(NWeekday::new(nth, weekday(day)?))
}

fn until(text: &str) -> Option<Timestamp> {
    let time: civil::DateTime = text.trim_end_matches('Z').parse().ok()?;
    Offset::UTC.to_timestamp(time).ok()
}

/// Whether two texts are the same rule, as `FREQ=DAILY` and a weekly rule on all seven days are.
pub fn same_recurrence(a: &str, b: &str) -> bool {
    a == b || a.parse::<Recurrence>().is_ok_and(|a| b.parse() == Ok(a))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_rule_are_the_same() {
        assert!(same_recurrence("FREQ=DAILY", "FREQ=WEEKLY;BYDAY=SU,MO,TU,WE,TH,FR,SA"));
        assert!(same_recurrence("byday=su,sa;freq=weekly;", "FREQ=WEEKLY;INTERVAL=1;BYDAY=SA,SU"));
        assert!(!same_recurrence(
            "FREQ=DAILY;INTERVAL=2",
            "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,TU,WE,TH,FR,SA,SU"
        ));
        assert!(!same_recurrence("FREQ=WEEKLY;BYDAY=SA", "FREQ=WEEKLY;BYDAY=SU"));
    }

    #[test]
    fn an_expansion_skips_the_distant_past_and_finds_the_same_starts() {
        let first: Timestamp = "1972-01-31T22:30:00Z".parse().unwrap();
        for text in [
            "FREQ=DAILY;INTERVAL=5;BYHOUR=0,23",
            "FREQ=WEEKLY;INTERVAL=3",
            "FREQ=WEEKLY;BYDAY=SU,MO,FR;BYSETPOS=2;WKST=SU",
            "FREQ=MONTHLY",
            "FREQ=MONTHLY;INTERVAL=7;BYDAY=1SA",
            "FREQ=YEARLY;INTERVAL=2;BYWEEKNO=1,53;BYDAY=MO",
        ] {
            let starts = text.parse::<Recurrence>().unwrap().starting(first).unwrap();
            for days in (19_000..20_500).step_by(97) {
                let from = first + super::super::days(days);
                let next = |near| starts.near(near).filter(|start| *start >= from).take(5);
                assert!(next(from).eq(next(first)), "{text} from {from}");
                let earlier = starts.near(from).take_while(|start| *start < from).count();
                assert!(earlier < 20, "{text} expands {earlier} starts before {from}");
            }
        }
    }

    #[test]
    fn a_count_runs_from_the_first_start() {
        let rule: Recurrence = "FREQ=DAILY;COUNT=3".parse().unwrap();
        let starts = rule.starting(Timestamp::UNIX_EPOCH).unwrap();
        let last = starts.near(Timestamp::MAX).last().unwrap();
        assert_eq!(last.to_string(), "1970-01-03T00:00:00Z");
    }

    #[test]
    fn a_numbered_day_needs_a_month_or_a_year() {
        for rest in ["WEEKLY", "DAILY", "YEARLY;BYWEEKNO=2"] {
            let parsed = format!("BYDAY=SU,1SA;FREQ={rest}").parse::<Recurrence>();
            assert!(matches!(parsed, Err(RecurrenceError::Combination(_))), "{rest}");
        }
        for rest in ["MONTHLY", "YEARLY"] {
            assert!(format!("BYDAY=1SA;FREQ={rest}").parse::<Recurrence>().is_ok(), "{rest}");
        }
    }

    #[test]
    fn the_wrong_part_is_named() {
        for part in [
            "BYDAY=SAT",
            "BYDAY=SA, SU",
            "BYDAY=XSA",
            "BYDAY=é",
            "INTERVAL=0",
            "BYMONTHDAY=0",
            "FREQ=DAILY",
            "X",
        ] {
            let error = format!("FREQ=WEEKLY;{part}").parse::<Recurrence>().unwrap_err();
            assert_eq!(error, RecurrenceError::Part(part.into()));
        }
    }
}
