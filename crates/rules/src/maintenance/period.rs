//! Stretches of time, and the arithmetic behind the availability rule.

use jiff::{SignedDuration, Timestamp};

/// The time from `start` up to but not including `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Period {
    /// The first instant.
    pub start: Timestamp,
    /// The first instant after it.
    pub end: Timestamp,
}

impl Period {
    /// The period of a given length, cut short at the end of time.
    pub fn lasting(start: Timestamp, length: SignedDuration) -> Self {
        Self { start, end: start.checked_add(length).unwrap_or(Timestamp::MAX) }
    }

    /// How long it lasts.
    pub fn length(&self) -> SignedDuration {
        self.end.duration_since(self.start)
    }

    /// Whether the instant lies in it.
    pub fn contains(&self, instant: Timestamp) -> bool {
        (self.start..self.end).contains(&instant)
    }

    /// Whether the two share an instant.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}

/// Sorts periods, and joins those that touch.
pub(super) fn merge(mut periods: Vec<Period>) -> Vec<Period> {
    periods.sort();
    periods.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
    periods
}

/// What is left of `periods` outside `holes`. Both are merged.
pub(super) fn subtract(periods: &[Period], holes: &[Period]) -> Vec<Period> {
    let mut left = Vec::new();
    for &Period { mut start, end } in periods {
        let later = &holes[holes.partition_point(|hole| hole.end <= start)..];
        for hole in later.iter().take_while(|hole| hole.start < end) {
            left.push(Period { start, end: hole.start });
            start = hole.end;
        }
        left.push(Period { start, end });
    }
    left.retain(|period| period.start < period.end);
    left
}

/// The first `span` that starts within `starts` and holds the least of the merged `periods`, and
/// how much it holds.
pub(super) fn leanest(
    periods: &[Period],
    starts: Period,
    span: SignedDuration,
) -> (Period, SignedDuration) {
    let mut totals = vec![SignedDuration::ZERO];
    for period in periods {
        totals.push(totals[totals.len() - 1] + period.length());
    }
    let before = |instant: Timestamp| {
        let whole = periods.partition_point(|period| period.end <= instant);
        let part = periods.get(whole).map(|period| instant.duration_since(period.start));
        totals[whole] + part.unwrap_or_default().max(SignedDuration::ZERO)
    };
    let measure = |start| {
        let range = Period::lasting(start, span);
        (range, before(range.end) - before(range.start))
    };
    // As the range slides later, the time that it holds falls only while its start is inside a
    // period. So the least is at the first start, or where a period ends.
    let ends = periods.iter().map(|period| period.end).filter(|end| starts.contains(*end));
    let mut least = measure(starts.start);
    for (range, held) in ends.map(measure) {
        if held < least.1 {
            least = (range, held);
        }
    }
    least
}
