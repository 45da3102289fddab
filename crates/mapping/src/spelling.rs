//! Texts that people and GKE write in more than one way.

use gkeform_model::{
    Kind,
    time::{format_duration, parse_duration},
};
use jiff::Timestamp;
use serde_json::Value as Json;

/// Where a resource lives, which completes a short name. Either part is `None` until it is known.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Site {
    /// The project.
    pub project: Option<String>,
    /// The region or zone.
    pub location: Option<String>,
}

/// The spellings of one kind of text.
pub struct Spelling {
    /// The text as GKE will report it, or `None` if only GKE can say.
    pub canonical: fn(&str, &Site) -> Option<String>,
    /// Whether the configured text asks for what GKE holds, though it is not the canonical one.
    pub accepts: fn(wanted: &str, held: &str) -> bool,
}

/// The spelling that every API field of this kind has.
pub(crate) fn of_kind(kind: Kind) -> Option<&'static Spelling> {
    match kind {
        Kind::Enum(_) => Some(&UPPER_CASE),
        Kind::Duration => Some(&DURATION),
        Kind::Time => Some(&INSTANT),
        _ => None,
    }
}

/// Enum names, and other names that GKE reports in capitals.
pub static UPPER_CASE: Spelling = Spelling {
    canonical: |text, _| Some(text.to_ascii_uppercase()),
    accepts: str::eq_ignore_ascii_case,
};

/// `4h` is `14400s`. Text that is no duration is left for the rules to report.
pub static DURATION: Spelling = Spelling {
    canonical: |text, _| match parse_duration(text) {
        Some(duration) => Some(format_duration(duration)),
        None => Some(text.into()),
    },
    accepts: |_, _| false,
};

/// GKE stores instants in UTC.
pub static INSTANT: Spelling = Spelling {
    canonical: |text, _| match text.parse::<Timestamp>() {
        Ok(instant) => Some(instant.to_string()),
        Err(_) => Some(text.into()),
    },
    accepts: |wanted, held| match (wanted.parse::<Timestamp>(), held.parse::<Timestamp>()) {
        (Ok(wanted), Ok(held)) => wanted == held,
        _ => false,
    },
};

/// JSON, however it is laid out.
pub static JSON: Spelling = Spelling {
    canonical: |text, _| Some(text.into()),
    accepts: |wanted, held| match (wanted.parse::<Json>(), held.parse::<Json>()) {
        (Ok(wanted), Ok(held)) => wanted == held,
        _ => false,
    },
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_take_the_form_that_gke_reports() {
        for (spelling, text, expected) in [
            (&DURATION, "1h30m", "5400s"),
            (&DURATION, "3.5s", "3.500s"),
            (&DURATION, "soon", "soon"),
            (&INSTANT, "2027-03-01T02:00:00+06:00", "2027-02-28T20:00:00Z"),
            (&INSTANT, "2027-03-01t02:00:00.000z", "2027-03-01T02:00:00Z"),
        ] {
            assert_eq!((spelling.canonical)(text, &Site::default()).as_deref(), Some(expected));
        }
    }
}
