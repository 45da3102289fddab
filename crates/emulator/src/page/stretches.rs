//! Cuts a maintenance policy's windows into stretches, by the upgrades that each allows.

use gkeform_rules::maintenance::{Calendar, Exclusion, Period, Work};
use jiff::Timestamp;
use std::collections::BTreeSet;

/// The upgrades that GKE may start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Allowed {
    All,
    Patches,
    ControlPlanePatches,
    Nothing,
}

/// Each degree with the work that sets it apart from the next, which allows less.
const DEGREES: [(Allowed, Work); 3] = [
    (Allowed::All, Work::MinorUpgrade),
    (Allowed::Patches, Work::NodeUpgrade),
    (Allowed::ControlPlanePatches, Work::PatchUpgrade),
];

impl Allowed {
    pub fn during(exclusion: &Exclusion) -> Self {
        let degree = DEGREES.into_iter().find(|(_, work)| !exclusion.bars(*work));
        degree.map_or(Self::Nothing, |(allowed, _)| allowed)
    }
}

/// The windows within `span`, in order, each cut where an exclusion changes what is allowed.
pub fn stretches(calendar: &Calendar, span: Period) -> Vec<(Period, Allowed)> {
    let mut layers = Vec::new();
    for (allowed, work) in DEGREES {
        layers.push((allowed, calendar.open(span.start, span.end, work)));
    }
    let mut unbarred = calendar.clone();
    unbarred.exclusions.clear();
    layers.push((Allowed::Nothing, unbarred.open(span.start, span.end, Work::PatchUpgrade)));

    let mut cuts = BTreeSet::new();
    for period in layers.iter().flat_map(|(_, periods)| periods) {
        cuts.extend([period.start, period.end].map(|time| time.clamp(span.start, span.end)));
    }
    let mut stretches = Vec::new();
    for (&start, &end) in cuts.iter().zip(cuts.iter().skip(1)) {
        if let Some((allowed, _)) = layers.iter().find(|(_, periods)| covers(periods, start)) {
            stretches.push((Period { start, end }, *allowed));
        }
    }
    stretches
}

/// Whether the instant lies in one of these periods, which are in order and do not overlap.
fn covers(periods: &[Period], instant: Timestamp) -> bool {
    let next = periods.partition_point(|period| period.end <= instant);
    periods.get(next).is_some_and(|period| period.contains(instant))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn at(hour: u8) -> Timestamp {
        format!("2027-03-01T{hour:02}:00:00Z").parse().unwrap()
    }

    #[test]
    fn the_strictest_exclusion_decides_each_part_of_a_window() {
        let exclusion = |start, end, scope: &str| json!({"startTime": at(start), "endTime": at(end), "maintenanceExclusionOptions": {"scope": scope}});
        let policy = json!({"window": {
            "recurringWindow": {"window": {"startTime": at(2), "endTime": at(12)}, "recurrence": "FREQ=DAILY"},
            "maintenanceExclusions": {
                "minor": exclusion(4, 20, "NO_MINOR_UPGRADES"),
                "nodes": exclusion(6, 9, "NO_MINOR_OR_NODE_UPGRADES"),
                "all": exclusion(8, 10, "NO_UPGRADES"),
            },
        }});
        let calendar = Calendar::from_policy(&policy).unwrap();
        let expected = [
            (3, 4, Allowed::All),
            (4, 6, Allowed::Patches),
            (6, 8, Allowed::ControlPlanePatches),
            (8, 10, Allowed::Nothing),
            (10, 12, Allowed::Patches),
        ];
        let expected =
            expected.map(|(start, end, it)| (Period { start: at(start), end: at(end) }, it));
        assert_eq!(stretches(&calendar, Period { start: at(3), end: at(23) }), expected);
        let degrees: Vec<_> = calendar.exclusions.iter().map(Allowed::during).collect();
        assert_eq!(degrees, [Allowed::Patches, Allowed::ControlPlanePatches, Allowed::Nothing]);
    }
}
