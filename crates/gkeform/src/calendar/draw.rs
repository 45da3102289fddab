//! The calendar as text: a row for each day that has a window.

use super::{
    outlook::{Outlook, View},
    sources::printable,
};
use crate::terminal::{BAD, GOOD, MIND};
use gkeform_rules::maintenance::{AVAILABILITY_DAYS, Exclusion, Period, Shortfall, Work};
use jiff::{SignedDuration, Timestamp, ToSpan, civil::Date};

const HOURS: &str = "00    03    06    09    12    15    18    21";
const CELL: SignedDuration = SignedDuration::from_mins(30);

pub fn legend() -> String {
    let [open, limited, barred] = ['#', '+', 'x'].map(coloured);
    format!(
        "{open} any maintenance   {limited} only some upgrades   {barred} barred by an exclusion   . no window\n"
    )
}

fn coloured(mark: char) -> String {
    let style = match mark {
        '#' => GOOD,
        '+' => MIND,
        'x' => BAD,
        _ => return mark.into(),
    };
    format!("{style}{mark}{style:#}")
}

pub fn cluster(outlook: &Outlook, view: &View) -> String {
    let zone = view.zone.iana_name().unwrap_or("local time");
    let mut lines = vec![format!("{}, times in {zone}", outlook.cluster), String::new()];
    let windows = outlook.calendar.windows(view.period.start, view.period.end);
    let days = view.first_day.series(1.day()).take(view.days.into());
    let rows: Vec<_> = days.filter_map(|day| row(outlook, view, &windows, day)).collect();
    if rows.is_empty() {
        lines.push(format!("  No window opens in these {} days.", view.days));
    } else {
        lines.push(format!("{:18}{HOURS}", ""));
        lines.extend(rows);
    }
    lines.push(String::new());
    if !outlook.calendar.has_window() {
        lines.push("  There is no window, so GKE may work at any time outside exclusions.".into());
    }
    lines.extend(outlook.exclusions(view).map(|exclusion| describe(exclusion, view)));
    lines.push(match outlook.shortfall {
        None => format!("  {GOOD}Availability holds{GOOD:#}: at least 48 hours in any {AVAILABILITY_DAYS} days."),
        Some(Shortfall { period, available }) => format!(
            "  {BAD}Availability FAILS{BAD:#}: {} hours in the {AVAILABILITY_DAYS} days from {}, and GKE needs 48.",
            available.as_hours(),
            view.zone.to_datetime(period.start).date()
        ),
    });
    lines.join("\n") + "\n\n"
}

fn row(outlook: &Outlook, view: &View, windows: &[Period], day: Date) -> Option<String> {
    let midnight = |day: Date| view.zone.to_timestamp(day.into()).ok();
    let whole_day = Period { start: midnight(day)?, end: midnight(day + 1.day())? };
    // All windows have the same length, so they end in the order in which they start.
    let windows = &windows[windows.partition_point(|window| window.end <= whole_day.start)..];
    let windows = &windows[..windows.partition_point(|window| window.start < whole_day.end)];
    if windows.is_empty() {
        return None;
    }
    let cells = (0..48).map(|cell| {
        let middle = day.at(0, 15, 0, 0) + CELL * cell;
        // The hour that daylight saving skips is left blank.
        let instant = view
            .zone
            .to_timestamp(middle)
            .ok()
            .filter(|instant| view.zone.to_datetime(*instant) == middle);
        instant.map_or(' ', |instant| mark(outlook, windows, instant))
    });
    let opening = windows
        .iter()
        .filter(|window| outlook.calendar.has_window() && whole_day.contains(window.start));
    let times: Vec<_> = opening.map(|window| clock_times(window, view)).collect();
    let row = format!(
        "  {}  {}  {}",
        day.strftime("%a %Y-%m-%d"),
        cells.map(coloured).collect::<String>(),
        times.join(", ")
    );
    Some(row.trim_end().into())
}

fn mark(outlook: &Outlook, windows: &[Period], instant: Timestamp) -> char {
    let mut in_force =
        outlook.calendar.exclusions.iter().filter(|exclusion| exclusion.period.contains(instant));
    if !windows.iter().any(|window| window.contains(instant)) {
        '.'
    } else if in_force.clone().any(|exclusion| exclusion.bars(Work::PatchUpgrade)) {
        'x'
    } else if in_force.next().is_some() {
        '+'
    } else {
        '#'
    }
}

fn clock_times(window: &Period, view: &View) -> String {
    let [start, end] = [window.start, window.end].map(|instant| view.zone.to_datetime(instant));
    let end_form = if start.date() == end.date() { "%H:%M" } else { "%a %H:%M" };
    format!("{} to {}", start.strftime("%H:%M"), end.strftime(end_form))
}

fn describe(exclusion: &Exclusion, view: &View) -> String {
    let local = |instant| {
        if instant == Timestamp::MAX {
            "the end of support".into()
        } else {
            view.zone.to_datetime(instant).strftime("%a %Y-%m-%d %H:%M").to_string()
        }
    };
    let Exclusion { name, period, scope } = exclusion;
    printable(&format!(
        "  Exclusion \"{name}\": {scope} from {} to {}.",
        local(period.start),
        local(period.end)
    ))
}
