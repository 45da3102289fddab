//! Durations and times of day, as people write them and as GKE does.

use jiff::{SignedDuration, civil::Time};

/// The longest duration that protobuf allows: ten thousand years.
const LONGEST_WIRE_SECONDS: u64 = 315_576_000_000;

/// Reads a duration such as `90s`, `1.5h`, `1h30m`, `PT4H` or `0`, in any case. It may be negative.
///
/// The largest unit is the hour, as in Go.
pub fn parse_duration(text: &str) -> Option<SignedDuration> {
    let text = text.trim().to_ascii_lowercase();
    if text == "0" {
        return Some(SignedDuration::ZERO);
    }
    text.parse().ok()
}

/// Reads a duration only in the form that GKE's API takes: seconds, such as `3.5s`.
pub fn parse_wire_duration(text: &str) -> Option<SignedDuration> {
    let number = text.strip_suffix('s')?;
    let unsigned = number.strip_prefix('-').unwrap_or(number);
    if !unsigned.chars().all(|c| c.is_ascii_digit() || c == '.') {
        return None;
    }
    parse_duration(text).filter(|it| it.as_secs().unsigned_abs() <= LONGEST_WIRE_SECONDS)
}

/// Writes a duration as GKE does: in seconds, with no, three, six or nine decimals.
pub fn format_duration(duration: SignedDuration) -> String {
    let sign = if duration.is_negative() { "-" } else { "" };
    let seconds = duration.as_secs().unsigned_abs();
    let nanos = duration.subsec_nanos().unsigned_abs();
    if nanos == 0 {
        format!("{sign}{seconds}s")
    } else if nanos.is_multiple_of(1_000_000) {
        format!("{sign}{seconds}.{:03}s", nanos / 1_000_000)
    } else if nanos.is_multiple_of(1_000) {
        format!("{sign}{seconds}.{:06}s", nanos / 1_000)
    } else {
        format!("{sign}{seconds}.{nanos:09}s")
    }
}

/// Reads a time of day in whole minutes: `03:00`, `3:00` or `03:00:00`.
pub fn parse_time_of_day(text: &str) -> Option<Time> {
    Time::strptime("%H:%M", text).or_else(|_| Time::strptime("%H:%M:00", text)).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_read_in_many_forms_and_written_in_one() {
        for (text, written) in [
            ("1h30m", "5400s"),
            (" 1.5H ", "5400s"),
            ("PT4H", "14400s"),
            ("0", "0s"),
            ("3.5s", "3.500s"),
            ("-250ms", "-0.250s"),
            ("1500us", "0.001500s"),
            ("315576000000.000000001s", "315576000000.000000001s"),
        ] {
            assert_eq!(parse_duration(text).map(format_duration).as_deref(), Some(written));
        }
        for text in ["", "30", "1d", "soon", "99999999999999999999h"] {
            assert_eq!(parse_duration(text), None, "{text}");
        }
    }

    #[test]
    fn the_api_takes_only_seconds() {
        assert_eq!(parse_wire_duration("3.5s"), Some(SignedDuration::from_millis(3500)));
        assert_eq!(parse_wire_duration("-1s"), Some(SignedDuration::from_secs(-1)));
        for text in ["4h", "5ms", "1m30s", "0", "s", " 1s", "1S", "NaNs", "1e3s", "315576000001s"] {
            assert_eq!(parse_wire_duration(text), None, "{text}");
        }
    }

    #[test]
    fn a_time_of_day_is_in_whole_minutes() {
        for text in ["3:05", "03:05", "03:05:00"] {
            assert_eq!(parse_time_of_day(text), Some(Time::constant(3, 5, 0, 0)), "{text}");
        }
        for text in ["", "3", "24:00", "03:60", "03:05:30", "3pm"] {
            assert_eq!(parse_time_of_day(text), None, "{text}");
        }
    }
}
