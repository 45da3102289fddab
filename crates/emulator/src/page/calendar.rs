//! Four weeks of maintenance windows and exclusions, a cell for each day.

use super::bar::bar;
use gkeform_rules::maintenance::{Calendar, Period, days};
use jiff::{Timestamp, tz::TimeZone};
use maud::{Markup, html};
use serde_json::Value;

const DAY: i64 = 86_400;

pub fn render(policy: &Value, now: Timestamp) -> Markup {
    let calendar = match Calendar::from_policy(policy) {
        Ok(calendar) => calendar,
        Err(error) => return html! { p { (error) } },
    };
    let weekday = now.to_zoned_datetime(TimeZone::UTC).weekday().to_monday_zero_offset();
    let monday = now.as_second().div_euclid(DAY) - i64::from(weekday);
    let midnights = (monday..monday + 28).filter_map(|day| Timestamp::from_second(day * DAY).ok());
    let coming = calendar.exclusions.iter().filter(|exclusion| exclusion.period.end > now);
    html! {
        div.calendar {
            @for name in ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"] { span.quiet { (name) } }
            @for midnight in midnights { (cell(&calendar, Period::lasting(midnight, days(1)), now)) }
        }
        p.quiet {
            span.key.window {} @if calendar.has_window() { "window" } @else { "no window: any time" }
            span.key.exclusion {} "exclusion"
        }
        @for exclusion in coming {
            p.quiet {
                b { (exclusion.name) } ": " (exclusion.scope) ", " (exclusion.period.start.strftime("%-d %b %Y")) " to "
                @if exclusion.period.end == Timestamp::MAX { "the end of support" } @else { (exclusion.period.end.strftime("%-d %b %Y")) }
            }
        }
    }
}

fn cell(calendar: &Calendar, day: Period, now: Timestamp) -> Markup {
    let share = |time: Timestamp| time.duration_since(day.start).as_secs_f64() / DAY as f64;
    let stretch = |class, period: &Period| bar(class, share(period.start), share(period.end));
    let exclusions = calendar.exclusions.iter().filter(|exclusion| exclusion.period.overlaps(&day));
    html! {
        div.day.today[day.contains(now)] {
            (day.start.strftime("%-d %b"))
            div.track {
                @for window in calendar.windows(day.start, day.end) { (stretch("window", &window)) }
                @for exclusion in exclusions { (stretch("exclusion", &exclusion.period)) }
            }
        }
    }
}
