//! Version constraints, such as `~> 6.4`.

use std::cmp::Ordering;

/// Whether `version` meets all of `constraints`, or `None` if either is not plain numbers.
pub fn meets(version: &str, constraints: &str) -> Option<bool> {
    let own = numbers(version)?;
    for constraint in constraints.split(',').map(str::trim) {
        let (operator, bound) = constraint.split_at(constraint.find(|c: char| c.is_ascii_digit())?);
        let mut bound = numbers(bound)?;
        // `~>` lets only the last number grow, and a major version alone lets the minor one.
        let fixed = (bound.len() - 1).max(1);
        bound.resize(own.len(), 0);
        let order = own.cmp(&bound);
        let is_met = match operator.trim() {
            "" | "=" => order == Ordering::Equal,
            "!=" => order != Ordering::Equal,
            ">" => order == Ordering::Greater,
            ">=" => order != Ordering::Less,
            "<" => order == Ordering::Less,
            "<=" => order != Ordering::Greater,
            "~>" => order != Ordering::Less && own.get(..fixed) == bound.get(..fixed),
            _ => return None,
        };
        if !is_met {
            return Some(false);
        }
    }
    Some(true)
}

fn numbers(version: &str) -> Option<Vec<u64>> {
    version.split('.').map(|number| number.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constraints_mean_what_they_mean_to_the_engine() {
        for met in ["6.49.2", "= 6.49.2", ">= 6, < 7", "~> 6", "~> 6.4", "~>6.49.0", "!= 6.49"] {
            assert_eq!(meets("6.49.2", met), Some(true), "{met}");
        }
        for unmet in ["6.49", "> 6.49.2", ">= 5, < 6", "~> 5", "~> 6.50", "~> 6.48.0", "<= 6"] {
            assert_eq!(meets("6.49.2", unmet), Some(false), "{unmet}");
        }
        for unclear in ["", "latest", "7.0.0-rc1", "^7"] {
            assert_eq!(meets("6.49.2", unclear), None, "{unclear}");
        }
    }
}
