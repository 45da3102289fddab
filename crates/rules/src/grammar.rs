//! The forms of names, references and amounts.

use gkeform_model::time::parse_duration;
use jiff::SignedDuration;

/// A form that text must have.
pub(crate) struct Grammar {
    /// What such a text is, after "a valid".
    pub name: &'static str,
    /// How to write it, after "Use".
    pub form: &'static str,
    pub accepts: fn(&str) -> bool,
}

/// Whether text has 1 to `longest` bytes, each an ASCII letter, a digit or one of `extra`.
pub(crate) fn is_word(text: &str, longest: usize, extra: &str) -> bool {
    (1..=longest).contains(&text.len())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || extra.contains(c))
}

/// As [`is_word`], with a letter or a digit at each end.
fn is_bounded_word(text: &str, longest: usize, extra: &str) -> bool {
    is_word(text, longest, extra) && text.trim_matches(|c| extra.contains(c)) == text
}

fn is_lowercase(text: &str) -> bool {
    !text.chars().any(char::is_uppercase)
}

fn is_rfc1035(text: &str, longest: usize) -> bool {
    is_bounded_word(text, longest, "-")
        && is_lowercase(text)
        && text.starts_with(char::is_alphabetic)
}

fn is_domain(text: &str) -> bool {
    text.len() <= 253 && text.split('.').all(|label| is_bounded_word(label, 63, "-"))
}

/// Whether text fits a pattern such as `projects/*/topics/*`.
pub(crate) fn fits(text: &str, pattern: &str) -> bool {
    let mut given = text.split('/');
    let matches = |wanted| {
        given.next().is_some_and(|given| !given.is_empty() && (wanted == "*" || wanted == given))
    };
    pattern.split('/').all(matches) && given.next().is_none()
}

/// Google Cloud's labels take lowercase and caseless letters of any script.
fn is_cloud_label(text: &str) -> bool {
    text.chars().count() <= 63
        && is_lowercase(text)
        && text.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
}

pub(crate) const CLUSTER_NAME: Grammar = Grammar {
    name: "cluster name",
    form: "at most 40 lowercase letters, digits and hyphens, with a letter first and no hyphen last",
    accepts: |text| is_rfc1035(text, 40),
};

pub(crate) const COMPUTE_NAME: Grammar = Grammar {
    name: "name",
    form: "at most 63 lowercase letters, digits and hyphens, with a letter first and no hyphen last",
    accepts: |text| is_rfc1035(text, 63),
};

/// Whether a pool's name may be made of these characters, whatever its length.
pub fn is_pool_name(text: &str) -> bool {
    is_rfc1035(text, usize::MAX)
}

pub(crate) const POOL_NAME: Grammar = Grammar {
    name: "pool name",
    form: "lowercase letters, digits and hyphens, with a letter first and no hyphen last",
    accepts: is_pool_name,
};

pub(crate) const CLOUD_LABEL_KEY: Grammar = Grammar {
    name: "Google Cloud label key",
    form: "1 to 63 lowercase letters, digits, underscores and hyphens, with a letter first",
    accepts: |text| is_cloud_label(text) && text.starts_with(char::is_alphabetic),
};

pub(crate) const CLOUD_LABEL_VALUE: Grammar = Grammar {
    name: "Google Cloud label value",
    form: "at most 63 lowercase letters, digits, underscores and hyphens",
    accepts: is_cloud_label,
};

pub(crate) const KUBERNETES_KEY: Grammar = Grammar {
    name: "Kubernetes key",
    form: "an optional lowercase domain and a slash, then 1 to 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end",
    accepts: |text| match text.split_once('/') {
        Some((prefix, name)) => {
            is_domain(prefix) && is_lowercase(prefix) && is_bounded_word(name, 63, "-_.")
        }
        None => is_bounded_word(text, 63, "-_."),
    },
};

pub(crate) const KUBERNETES_VALUE: Grammar = Grammar {
    name: "Kubernetes label or taint value",
    form: "at most 63 letters, digits, `-`, `_` and `.`, with a letter or digit at each end",
    accepts: |text| is_bounded_word(text, 63, "-_."),
};

pub(crate) const METADATA_KEY: Grammar = Grammar {
    name: "metadata key",
    form: "1 to 127 letters, digits, hyphens and underscores",
    accepts: |text| is_word(text, 127, "-_"),
};

pub(crate) const DOMAIN: Grammar = Grammar {
    name: "domain name",
    form: "letters, digits and hyphens between dots, such as \"prod.example.com\"",
    accepts: |text| is_domain(text.strip_suffix('.').unwrap_or(text)),
};

pub(crate) const HOST_AND_PORT: Grammar = Grammar {
    name: "registry host",
    form: "a domain name or an address and an optional port, with no scheme, path or wildcard",
    accepts: |text| is_word(text, 260, "-_.:[]"),
};

pub(crate) const KMS_KEY: Grammar = Grammar {
    name: "Cloud KMS key",
    form: "projects/PROJECT/locations/LOCATION/keyRings/RING/cryptoKeys/KEY",
    accepts: |text| fits(text, "projects/*/locations/*/keyRings/*/cryptoKeys/*"),
};

pub(crate) const KMS_KEY_VERSION: Grammar = Grammar {
    name: "Cloud KMS key version",
    form: "projects/PROJECT/locations/LOCATION/keyRings/RING/cryptoKeys/KEY/cryptoKeyVersions/N",
    accepts: |text| {
        fits(text, "projects/*/locations/*/keyRings/*/cryptoKeys/*/cryptoKeyVersions/*")
    },
};

pub(crate) const SECRET_VERSION: Grammar = Grammar {
    name: "Secret Manager version",
    form: "projects/PROJECT/secrets/SECRET/versions/VERSION, with locations/REGION after the project for a regional secret",
    accepts: |text| {
        fits(text, "projects/*/secrets/*/versions/*")
            || fits(text, "projects/*/locations/*/secrets/*/versions/*")
    },
};

/// The seconds in a duration as the kubelet reads it, such as `300ms` or `1m30s`: numbers with
/// Go's units, in any order, and nothing between them.
pub(crate) fn seconds(text: &str) -> Option<f64> {
    let is_numeric = |c: char| c.is_ascii_digit() || c == '.';
    let mut total = SignedDuration::ZERO;
    let mut rest = text;
    loop {
        let (number, tail) = rest.split_at(rest.find(|c| !is_numeric(c))?);
        let (unit, tail) = tail.split_at(tail.find(is_numeric).unwrap_or(tail.len()));
        if number.is_empty() || !["ns", "us", "µs", "ms", "s", "m", "h"].contains(&unit) {
            return None;
        }
        // Go allows `.5s`, which our parser takes only with a zero in front.
        let zero = if number.starts_with('.') { "0" } else { "" };
        total = total.checked_add(parse_duration(&format!("{zero}{number}{unit}"))?)?;
        if tail.is_empty() {
            return Some(total.as_secs_f64());
        }
        rest = tail;
    }
}

/// The MiB in a size such as `100Mi`.
pub(crate) fn mebibytes(text: &str) -> Option<f64> {
    [("Ki", 1.0 / 1024.0), ("Mi", 1.0), ("Gi", 1024.0)]
        .into_iter()
        .find_map(|(unit, scale)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * scale))
}

/// The number in a percentage such as `8.5%`.
pub(crate) fn percent(text: &str) -> Option<f64> {
    text.strip_suffix('%')?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_read_as_the_kubelet_reads_them() {
        let expected = [Some(182.5), Some(0.001), Some(5400.0), None, None, None];
        assert_eq!(["3m2.5s", "1000us", "1.5h", "30", "1d", "s"].map(seconds), expected);
        assert_eq!([".5s", "30s1m", "5 mins"].map(seconds), [Some(0.5), Some(90.0), None]);
    }
}
