//! Maintenance windows and exclusions.

use crate::{
    Source,
    grammar::{Grammar, seconds},
    maintenance::{
        AVAILABILITY_DAYS, Calendar, Period, PolicyError, Recurrence, SHORTEST_WINDOW, Shortfall,
        days, time_of_day,
    },
    reader::Reader,
    rule::declare_rules,
    sources::{CHANNELS, EXCLUSION_LIMITS, api, docs, gcloud},
};
use jiff::Timestamp;

const HOW_TO: Source = docs!("how-to/maintenance-windows-and-exclusions", "2026-10-13");

declare_rules! {
    /// A cluster has one kind of maintenance window.
    window_kinds: Cluster, Refused, [HOW_TO];
    /// A daily window starts at `HH:MM`.
    daily_start: Cluster, Refused, [api("`DailyMaintenanceWindow.startTime`")];
    /// A recurring window has its start, its end or duration, and its recurrence.
    window_incomplete: Cluster, Refused, [
        api("`RecurringMaintenanceWindow`"),
        gcloud!("--maintenance-window-start"),
    ];
    /// A recurring window lasts at least 4 hours.
    window_length: Cluster, Refused, [HOW_TO, api("`TimeWindow.endTime`")];
    /// A recurrence is an RFC 5545 rule without the `RRULE:` prefix, and at most daily.
    recurrence: Cluster, Refused, [api("`RecurringTimeWindow.recurrence`")];
    /// A recurrence does not end by `COUNT` or `UNTIL`.
    recurrence_finite: Cluster, Doubtful, [];
    /// A window that is given by time of day has a start date if its recurrence counts from one.
    window_anchor: Cluster, Refused, [api("`RecurringMaintenanceWindow.delayUntil`")];
    /// A window that is given by time of day has a valid time and date.
    window_time in window_anchor: Cluster, Refused, [api("`Date`, `TimeOfDay`")];
    /// Windows and exclusions leave 48 hours in any 92 days, in stretches of 4 hours or more.
    availability: Cluster, Refused, [HOW_TO];
    /// An exclusion has a start, and ends after it or at the end of support.
    exclusion_times: Cluster, Refused, [api("`TimeWindow.endTime`"), HOW_TO];
    /// There are at most 20 exclusions.
    exclusion_count: Cluster, Refused, [HOW_TO];
    /// At most 3 current or future exclusions block all upgrades.
    exclusion_freezes in exclusion_count: Cluster, Refused, [HOW_TO];
    /// An exclusion that blocks all upgrades lasts at most 90 days.
    exclusion_length: Cluster, Refused, [CHANNELS];
    /// An exclusion ends within the support of a minor version, which is about two years at most.
    exclusion_past_support: Cluster, Refused, [EXCLUSION_LIMITS, CHANNELS];
    /// An exclusion with a scope other than `NO_UPGRADES` needs a release channel.
    exclusion_channel: Cluster, Refused, [HOW_TO];
    /// A pool's exclusion needs a release channel.
    pool_exclusion_channel: Pool, Refused, [EXCLUSION_LIMITS];
    /// The interval between automatic upgrades is at most 90 days.
    disruption_budget: Cluster, Refused, [docs!("how-to/cluster-disruption-budget", "2026-10-22")];
}

const BY_INSTANTS: &str = "maintenancePolicy.window.recurringWindow";
const BY_TIME_OF_DAY: &str = "maintenancePolicy.window.recurringMaintenanceWindow";
const DAILY: &str = "maintenancePolicy.window.dailyMaintenanceWindow";
const EXCLUSIONS: &str = "maintenancePolicy.window.maintenanceExclusions";

fn period(window: Reader) -> Option<Period> {
    let instant = |path| window.at(path).str().parse::<Timestamp>().ok();
    Some(Period { start: instant("startTime")?, end: instant("endTime")? })
}

fn bars_everything(exclusion: Reader) -> bool {
    matches!(exclusion.at("maintenanceExclusionOptions.scope").str(), "" | "NO_UPGRADES")
}

fn lasts_while_supported(exclusion: Reader) -> bool {
    exclusion.at("maintenanceExclusionOptions.endTimeBehavior").str() == "UNTIL_END_OF_SUPPORT"
}

fn window_kinds(cluster: Reader) {
    for (one, other) in cluster.separately([
        (BY_INSTANTS, DAILY),
        (BY_TIME_OF_DAY, DAILY),
        (BY_TIME_OF_DAY, BY_INSTANTS),
    ]) {
        cluster.at(one).excludes(cluster.at(other));
    }
}

fn daily_start(cluster: Reader) {
    const TIME: Grammar = Grammar {
        name: "start of a daily window",
        form: "a UTC time from \"00:00\" to \"23:59\", or a recurring window for a date and a time",
        accepts: |text| time_of_day(text).is_some(),
    };
    if cluster.at(DAILY).is_present() {
        let start = cluster.at(DAILY).at("startTime");
        start.must_spell(start.str(), &TIME);
    }
}

fn window_incomplete(cluster: Reader) {
    const PARTS: [(&str, &[&str]); 2] = [
        (BY_INSTANTS, &["window.startTime", "window.endTime", "recurrence"]),
        (BY_TIME_OF_DAY, &["windowDuration", "recurrence"]),
    ];
    for (path, parts) in cluster.separately(PARTS) {
        if cluster.at(path).is_present() {
            for part in cluster.at(path).each_at(parts).filter(|part| !part.is_set()) {
                part.report(format!("A recurring window needs {part}."), "Add it.");
            }
        }
    }
}

fn window_length(cluster: Reader) {
    for duration in cluster.at(BY_TIME_OF_DAY).each_at(&["windowDuration"]) {
        if seconds(duration.str()).is_some_and(|length| length < SHORTEST_WINDOW.as_secs_f64()) {
            duration.report("The window is shorter than 4 hours.", "Give \"14400s\" or more.");
        }
    }
    let window = cluster.at(BY_INSTANTS).at("window");
    if let Some(first) = period(window).filter(|first| first.length() < SHORTEST_WINDOW) {
        let cause = match first.length() {
            length if length.is_positive() => {
                format!("The window lasts {length:#}, and GKE needs 4 hours.")
            }
            _ => "The window does not end after it starts.".into(),
        };
        let earliest = Period::lasting(first.start, SHORTEST_WINDOW).end;
        window.at("endTime").report(
            cause,
            format!("End it at {earliest} or later. The two times give the first occurrence."),
        );
    }
}

fn recurrence(cluster: Reader) {
    for window in cluster.each_at(&[BY_INSTANTS, BY_TIME_OF_DAY]) {
        let rule = window.at("recurrence");
        let Some(text) = rule.text() else { continue };
        // Parts that are valid alone can be wrong together. That shows only when the recurrence is
        // laid out from the window's start.
        let error = text.parse::<Recurrence>().err().or_else(|| match calendar(cluster) {
            Err(PolicyError::Recurrence(error)) => Some(error),
            _ => None,
        });
        if let Some(error) = error {
            rule.report(
                format!("{rule} cannot be used: {error}."),
                "Write a rule such as \"FREQ=WEEKLY;BYDAY=SA,SU\", with no \"RRULE:\" before it.",
            );
        }
    }
}

fn is_finite(window: Reader) -> bool {
    window.at("recurrence").str().parse::<Recurrence>().is_ok_and(|rule| rule.is_finite())
}

fn recurrence_finite(cluster: Reader) {
    for window in
        cluster.each_at(&[BY_INSTANTS, BY_TIME_OF_DAY]).filter(|window| is_finite(*window))
    {
        window.at("recurrence").report("The recurrence ends, and leaves no time for maintenance after that. GKE may refuse it.", "Remove COUNT or UNTIL.");
    }
}

fn window_anchor(cluster: Reader) {
    let window = cluster.at(BY_TIME_OF_DAY);
    let Ok(rule) = window.at("recurrence").str().parse::<Recurrence>() else { return };
    let needs_date = !rule.part("INTERVAL").is_empty()
        || (rule.part("FREQ") != ["DAILY"] && rule.part("BYDAY").is_empty());
    let date = window.at("delayUntil");
    if needs_date && !date.is_set() {
        date.report(
            "A recurrence with an INTERVAL, or without BYDAY, counts from a first day.",
            format!("Set {date}."),
        );
    }
}

fn window_time(cluster: Reader) {
    if let Err(PolicyError::Time { field: field @ ("delayUntil" | "windowStartTime"), .. }) =
        calendar(cluster)
    {
        let part = cluster.at(BY_TIME_OF_DAY).at(field);
        part.report(
            format!("{part} is out of range."),
            "Give a real date, and a time from 00:00:00 to 23:59:59.",
        );
    }
}

fn calendar(cluster: Reader) -> Result<Calendar, PolicyError> {
    cluster.at("maintenancePolicy.window").whole();
    Calendar::from_policy(cluster.at("maintenancePolicy").peek())
}

fn availability(cluster: Reader) {
    let window = cluster.at("maintenancePolicy.window");
    let recurring = cluster.at(BY_INSTANTS).or(cluster.at(BY_TIME_OF_DAY));
    if !window.is_newly_set() || is_finite(recurring) {
        return;
    }
    let shortfall = calendar(cluster).ok().and_then(|calendar| calendar.shortfall(cluster.now()));
    if let Some(Shortfall { period, available }) = shortfall {
        let culprit = if recurring.is_set() || !cluster.at(EXCLUSIONS).is_set() {
            recurring
        } else {
            cluster.at(EXCLUSIONS)
        };
        let from = period.start.strftime("%Y-%m-%d");
        culprit.refuse(
            format!("The {AVAILABILITY_DAYS} days from {from} leave {} hours for maintenance, and GKE needs 48, in stretches of 4 hours or more.", available.as_hours()),
            "Make the window longer or more frequent, or shorten the exclusions that bar all upgrades.",
            format!("maintenance policy would go longer than {AVAILABILITY_DAYS}d without 48h maintenance availability"),
        );
    }
}

fn exclusion_times(cluster: Reader) {
    for (name, exclusion) in cluster.at(EXCLUSIONS).each_entry() {
        let (start, end) = (exclusion.at("startTime"), exclusion.at("endTime"));
        if !start.is_set() {
            start.report(format!("The exclusion {name:?} has no start."), "Add one.");
        } else if !end.is_set() && !lasts_while_supported(exclusion) {
            end.report(
                format!("The exclusion {name:?} has no end."),
                "Add one, or make it last until the end of support.",
            );
        } else if period(exclusion).is_some_and(|period| period.end <= period.start) {
            end.report(
                format!("The exclusion {name:?} does not end after it starts."),
                "Give a later end.",
            );
        }
    }
}

fn exclusion_count(cluster: Reader) {
    let exclusions = cluster.at(EXCLUSIONS);
    if exclusions.count() > 20 {
        exclusions.refuse(
            format!("There are {} exclusions, and GKE takes 20.", exclusions.count()),
            "Remove some, beginning with those that have ended.",
            "Number of total maintenance exclusions exceeds limit (20).",
        );
    }
}

fn exclusion_freezes(cluster: Reader) {
    let exclusions = cluster.at(EXCLUSIONS);
    let has_ended = |exclusion| period(exclusion).is_some_and(|period| period.end <= cluster.now());
    let is_freeze = |exclusion| bars_everything(exclusion) && !has_ended(exclusion);
    let total = exclusions.entries().filter(|(_, exclusion)| is_freeze(*exclusion)).count();
    if total > 3 {
        exclusions.refuse(
            format!("{total} exclusions bar all upgrades, and GKE takes 3."),
            "Remove some, or give them a scope such as NO_MINOR_UPGRADES.",
            "Number of active maintenance exclusions exceeds limit (3).",
        );
    }
}

fn exclusion_length(cluster: Reader) {
    for (name, exclusion) in cluster.at(EXCLUSIONS).each_entry() {
        let too_long = lasts_while_supported(exclusion)
            || period(exclusion).is_some_and(|period| period.length() > days(90));
        if too_long && bars_everything(exclusion) {
            exclusion.at("endTime").report(
                format!("The exclusion {name:?} bars all upgrades for more than 90 days."),
                "Shorten it, or give it the scope NO_MINOR_UPGRADES or NO_MINOR_OR_NODE_UPGRADES.",
            );
        }
    }
}

fn exclusion_past_support(cluster: Reader) {
    // This allows 30 months, because a minor version spends some months in RAPID before its 24
    // months of support begin.
    let longest_support = days(30 * 30);
    for (name, exclusion) in cluster.at(EXCLUSIONS).each_entry() {
        let end = exclusion.at("endTime");
        let too_late = end
            .str()
            .parse::<Timestamp>()
            .is_ok_and(|end| end.duration_since(cluster.now()) > longest_support);
        if too_late && !bars_everything(exclusion) && !lasts_while_supported(exclusion) {
            end.report(
                format!(
                    "The exclusion {name:?} would outlast the support of any version on offer."
                ),
                "End it sooner, or replace its end time with the end time behavior \
                 UNTIL_END_OF_SUPPORT.",
            );
        }
    }
}

fn exclusion_channel(cluster: Reader) {
    for (name, exclusion) in cluster.at(EXCLUSIONS).each_entry() {
        if !bars_everything(exclusion) && cluster.is_outside_channels() {
            let channel = cluster.at("releaseChannel.channel");
            exclusion.at("maintenanceExclusionOptions.scope").refuse(
                format!("The scope of the exclusion {name:?} needs a release channel."),
                format!("Set {channel}, or use the scope NO_UPGRADES."),
                format!("MaintenancePolicy.maintenanceExclusions[{name:?}] could not apply to cluster in STATIC channel, only no_upgrades exclusions are allowed in STATIC channel."),
            );
        }
    }
}

fn pool_exclusion_channel(pool: Reader) {
    let switch = pool.at("maintenancePolicy.exclusionUntilEndOfSupport.enabled");
    if switch.is_newly_set() && pool.is_outside_channels() {
        let channel = pool.cluster().at("releaseChannel.channel");
        switch.report(
            "A pool's maintenance exclusion needs a cluster in a release channel.",
            format!("Set {channel}, or remove the exclusion."),
        );
    }
}

fn disruption_budget(cluster: Reader) {
    let budget = cluster.at("maintenancePolicy.disruptionBudget");
    for interval in
        budget.each_at(&["minorVersionDisruptionInterval", "patchVersionDisruptionInterval"])
    {
        interval.must_measure(seconds, "0s", "7776000s");
    }
}
