//! Numbers and times, written for people.

use crate::address_use::rounded;
use jiff::Timestamp;

/// `20000` as `20,000`.
pub fn number(count: impl ToString) -> String {
    let mut text = count.to_string();
    for position in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(position, ',');
    }
    text
}

/// `1 node` or `2 nodes`.
pub fn count(count: impl ToString, noun: &str) -> String {
    let count = number(count);
    if count == "1" { format!("1 {noun}") } else { format!("{count} {noun}s") }
}

/// A share as a percentage, with the digits that the API gives.
pub fn percent(share: f64) -> String {
    if share > 0.0 && rounded(share) == 0.0 {
        return "<0.01%".into();
    }
    let digits = format!("{:.2}", rounded(share) * 100.0);
    format!("{}%", digits.trim_end_matches('0').trim_end_matches('.'))
}

/// An instant in UTC, to the minute.
pub fn time(instant: Timestamp) -> String {
    instant.strftime("%-d %b %Y, %H:%M").to_string()
}

/// A length of time in its two largest units.
pub fn duration(seconds: u64) -> String {
    let (large, large_unit, small, small_unit) = match seconds {
        0..60 => return format!("{seconds} s"),
        60..3_600 => (seconds / 60, "min", seconds % 60, "s"),
        3_600..86_400 => (seconds / 3_600, "h", seconds / 60 % 60, "min"),
        _ => (seconds / 86_400, "d", seconds / 3_600 % 24, "h"),
    };
    if small == 0 {
        format!("{large} {large_unit}")
    } else {
        format!("{large} {large_unit} {small} {small_unit}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_by_thousands() {
        let numbers = [0, 999, 1_000, 20_000, 100_000, 1_234_567].map(number);
        assert_eq!(numbers, ["0", "999", "1,000", "20,000", "100,000", "1,234,567"]);
    }

    #[test]
    fn a_percentage_is_neither_empty_nor_full_by_rounding() {
        let shares = [0.0, 0.00001, 0.0078, 0.5, 27.0 / 28.0, 0.9996, 1.0, 1.25].map(percent);
        assert_eq!(shares, ["0%", "<0.01%", "0.78%", "50%", "96.43%", "99.96%", "100%", "125%"]);
    }

    #[test]
    fn durations_name_their_units() {
        let lengths = [5, 240, 370, 3_725, 90_000].map(duration);
        assert_eq!(lengths, ["5 s", "4 min", "6 min 10 s", "1 h 2 min", "1 d 1 h"]);
    }
}
