//! Four weeks of maintenance windows and exclusions, a cell for each day.

use super::{
    bar::bar,
    stretches::{Allowed, stretches},
    words,
};
use gkeform_rules::maintenance::{Calendar, Exclusion, Period, days};
use jiff::{Timestamp, tz::TimeZone};
use maud::{Markup, html};
use serde_json::Value;

const DAYS_SHOWN: i64 = 28;
const SECONDS_IN_A_DAY: i64 = 86_400;

pub fn render(policy: &Value, now: Timestamp) -> Markup {
    html! {
        section #maintenance {
            h2 { "Maintenance" }
            @match Calendar::from_policy(policy) {
                Ok(calendar) => (policy_in_time(&calendar, now)),
                Err(error) => p.message { "The maintenance policy cannot be read: " (error) "." },
            }
        }
    }
}

fn policy_in_time(calendar: &Calendar, now: Timestamp) -> Markup {
    let weekday = now.to_zoned_datetime(TimeZone::UTC).weekday().to_monday_zero_offset();
    let monday = now.as_second().div_euclid(SECONDS_IN_A_DAY) - i64::from(weekday);
    let start = Timestamp::from_second(monday * SECONDS_IN_A_DAY).unwrap_or(now);
    let span = Period::lasting(start, days(DAYS_SHOWN));
    let exclusions: Vec<_> =
        calendar.exclusions.iter().filter(|it| it.period.end > start).collect();
    if !calendar.has_window() && exclusions.is_empty() {
        return html! {
            p.quiet { "This cluster has no maintenance window and no exclusion, so GKE may upgrade it at any time." }
        };
    }
    let stretches = stretches(calendar, span);
    html! {
        p.quiet {
            @if calendar.has_window() { "GKE may start upgrades during these hours. " }
            @else { "This cluster has no maintenance window, so only its exclusions hold upgrades back. " }
            "All times are in UTC."
            @if !exclusions.is_empty() { " A line under a date marks an exclusion." }
        }
        div.calendar {
            @for name in ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"] { span.quiet { (name) } }
            @for index in 0..DAYS_SHOWN {
                (cell(Period::lasting(start + days(index), days(1)), &stretches, calendar, now))
            }
        }
        @for exclusion in exclusions { (explain(exclusion)) }
    }
}

fn cell(
    day: Period,
    stretches: &[(Period, Allowed)],
    calendar: &Calendar,
    now: Timestamp,
) -> Markup {
    let stretches = stretches.iter().filter(|(period, _)| period.overlaps(&day));
    let share = |time: Timestamp| time.duration_since(day.start).div_duration_f64(day.length());
    html! {
        div.day.today[day.contains(now)] {
            span.date { (day.start.strftime("%-d %b")) }
            // There is a line for each scope, so that exclusions that overlap can all be seen.
            @for allowed in [Allowed::Nothing, Allowed::ControlPlanePatches, Allowed::Patches] {
                @let on_day = |it: &&Exclusion| it.period.overlaps(&day) && Allowed::during(it) == allowed;
                @let exclusions: Vec<_> = calendar.exclusions.iter().filter(on_day).collect();
                @if !exclusions.is_empty() {
                    div.track.exclusion {
                        @for it in exclusions { (bar(class(allowed), share(it.period.start), share(it.period.end))) }
                    }
                }
            }
            @for (period, allowed) in stretches {
                div.hours.(class(*allowed)) {
                    span { (hours(*period, day)) }
                    @if *allowed != Allowed::All { small { (label(*allowed)) } }
                }
            }
        }
    }
}

/// The part of a period that lies in a day.
fn hours(period: Period, day: Period) -> Markup {
    let start = period.start.max(day.start).strftime("%H:%M");
    html! {
        @if period.start <= day.start && period.end >= day.end { "All day" }
        @else if period.end >= day.end { (start) "–" wbr; "24:00" }
        @else { (start) "–" wbr; (period.end.strftime("%H:%M")) }
    }
}

fn explain(exclusion: &Exclusion) -> Markup {
    let (allowed, period) = (Allowed::during(exclusion), exclusion.period);
    html! {
        p.explanation.(class(allowed)) {
            b { (exclusion.name) } " " code { (exclusion.scope) } br;
            "From " (words::time(period.start)) " until "
            @if period.end == Timestamp::MAX { "the end of support" } @else { (words::time(period.end)) }
            @match allowed {
                Allowed::All | Allowed::Patches => ", GKE may install patches but no new minor version.",
                Allowed::ControlPlanePatches => ", GKE may only patch the control plane.",
                Allowed::Nothing => ", GKE upgrades nothing.",
            }
        }
    }
}

fn class(allowed: Allowed) -> &'static str {
    match allowed {
        Allowed::All => "open",
        Allowed::Patches => "no-minor",
        Allowed::ControlPlanePatches => "no-nodes",
        Allowed::Nothing => "frozen",
    }
}

fn label(allowed: Allowed) -> &'static str {
    match allowed {
        Allowed::All => "open",
        Allowed::Patches => "patches only",
        Allowed::ControlPlanePatches => "control plane patches",
        Allowed::Nothing => "frozen",
    }
}
