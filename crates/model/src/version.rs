//! GKE's Kubernetes versions, such as `1.34.8-gke.1278000`, and the aliases that stand for them.

use std::{cmp::Ordering, fmt, str::FromStr};

/// Text that is not a GKE version.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a GKE version such as 1.34, 1.34.8 or 1.34.8-gke.1278000")]
pub struct InvalidVersion(pub String);

/// A whole version. Newer versions sort later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    /// Kubernetes' major number.
    pub major: u32,
    /// Kubernetes' minor number.
    pub minor: u32,
    /// Kubernetes' patch number.
    pub patch: u32,
    /// GKE's build number.
    pub build: u32,
}

impl FromStr for Version {
    type Err = InvalidVersion;

    fn from_str(text: &str) -> Result<Self, InvalidVersion> {
        match text.parse()? {
            VersionPrefix { major, minor, patch: Some(patch), build: Some(build) } => {
                Ok(Self { major, minor, patch, build })
            }
            _ => Err(InvalidVersion(text.into())),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}-gke.{}", self.major, self.minor, self.patch, self.build)
    }
}

/// A version that may stop after the minor or the patch number, as GKE's aliases do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VersionPrefix {
    /// Kubernetes' major number.
    pub major: u32,
    /// Kubernetes' minor number.
    pub minor: u32,
    /// Kubernetes' patch number, if given.
    pub patch: Option<u32>,
    /// GKE's build number, if given.
    pub build: Option<u32>,
}

impl VersionPrefix {
    /// How this prefix compares with `version`, on the parts that it gives.
    pub fn compare(&self, version: &Version) -> Ordering {
        self.compare_prefix(&Self::from(*version))
    }

    /// How this prefix compares with `other`, on the parts that both give.
    pub fn compare_prefix(&self, other: &Self) -> Ordering {
        let if_both_given = |own: Option<u32>, other: Option<u32>| match (own, other) {
            (Some(own), Some(other)) => own.cmp(&other),
            _ => Ordering::Equal,
        };
        (self.major, self.minor)
            .cmp(&(other.major, other.minor))
            .then(if_both_given(self.patch, other.patch))
            .then(if_both_given(self.build, other.build))
    }

    /// Whether `version` starts with this prefix.
    pub fn matches(&self, version: &Version) -> bool {
        self.compare(version).is_eq()
    }
}

impl From<Version> for VersionPrefix {
    fn from(Version { major, minor, patch, build }: Version) -> Self {
        Self { major, minor, patch: Some(patch), build: Some(build) }
    }
}

impl FromStr for VersionPrefix {
    type Err = InvalidVersion;

    fn from_str(text: &str) -> Result<Self, InvalidVersion> {
        let invalid = || InvalidVersion(text.into());
        let number = |part: &str| part.parse::<u32>().map_err(|_| invalid());
        let (kubernetes, build) = match text.split_once("-gke.") {
            Some((kubernetes, build)) => (kubernetes, Some(number(build)?)),
            None => (text, None),
        };
        let numbers: Vec<u32> = kubernetes.split('.').map(number).collect::<Result<_, _>>()?;
        match (numbers.as_slice(), build) {
            (&[major, minor], None) => Ok(Self { major, minor, patch: None, build }),
            (&[major, minor, patch], _) => Ok(Self { major, minor, patch: Some(patch), build }),
            _ => Err(invalid()),
        }
    }
}

/// What a configuration or a request may give in place of a version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VersionRequest {
    /// `latest`: the highest version on offer.
    Latest,
    /// `-`: the default version for a control plane, and the control plane's version for nodes.
    /// The API reads empty text in the same way.
    Default,
    /// The highest version on offer that starts with these numbers.
    Prefix(VersionPrefix),
}

impl FromStr for VersionRequest {
    type Err = InvalidVersion;

    fn from_str(text: &str) -> Result<Self, InvalidVersion> {
        match text {
            "latest" => Ok(Self::Latest),
            "-" | "" => Ok(Self::Default),
            _ => text.parse().map(Self::Prefix),
        }
    }
}

/// Whether `text` is `latest` or `-`. These name no numbers, so only GKE can say which version
/// they mean. Empty text asks for nothing, and is not floating.
pub fn is_floating(text: &str) -> bool {
    !text.is_empty() && matches!(text.parse(), Ok(VersionRequest::Latest | VersionRequest::Default))
}

/// Whether every version that starts with `version_or_prefix` is older than `whole_version`.
/// It is false if either text is anything else.
pub fn is_older(version_or_prefix: &str, whole_version: &str) -> bool {
    compare(version_or_prefix, whole_version) == Some(Ordering::Less)
}

/// Whether `whole_version` starts with `version_or_prefix`, number by number.
/// It is false if either text is anything else.
pub fn matches(version_or_prefix: &str, whole_version: &str) -> bool {
    compare(version_or_prefix, whole_version) == Some(Ordering::Equal)
}

fn compare(version_or_prefix: &str, whole_version: &str) -> Option<Ordering> {
    let prefix: VersionPrefix = version_or_prefix.parse().ok()?;
    Some(prefix.compare(&whole_version.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prefixes_compare_by_number_on_the_parts_given() {
        let version: Version = "1.34.10-gke.900".parse().unwrap();
        let compare = |prefix: &str| prefix.parse::<VersionPrefix>().unwrap().compare(&version);
        assert!(compare("1.34").is_eq() && compare("1.34.10").is_eq());
        assert!(compare("1.34.9").is_lt() && compare("1.4").is_lt());
        assert!(compare("1.34.10-gke.1000").is_gt());
        assert_eq!(version.to_string(), "1.34.10-gke.900");
    }

    #[test]
    fn two_prefixes_compare_on_the_parts_that_both_give() {
        let prefix = |text: &str| text.parse::<VersionPrefix>().unwrap();
        assert!(prefix("1.34.2").compare_prefix(&prefix("1.34")).is_eq());
        assert!(prefix("1.34.2-gke.5").compare_prefix(&prefix("1.34.1")).is_gt());
    }

    #[test]
    fn only_numbers_are_older_than_a_version_or_match_it() {
        let held = "1.34.8-gke.1";
        for (text, expected) in [
            ("latest", [true, false, false]),
            ("-", [true, false, false]),
            ("", [false, false, false]),
            ("1.3", [false, true, false]),
            ("1.34", [false, false, true]),
            (held, [false, false, true]),
            ("1.35", [false, false, false]),
        ] {
            let found = [is_floating(text), is_older(text, held), matches(text, held)];
            assert_eq!(found, expected, "{text}");
        }
        assert!(!is_older("1.33", "1.34") && !matches("1.34", "1.34"));
    }

    #[test]
    fn other_text_is_refused() {
        for text in ["", "latest", "1", "1.34-gke.1", "1.34.1.2", "v1.34"] {
            assert_eq!(text.parse::<VersionPrefix>(), Err(InvalidVersion(text.into())));
        }
        assert!("1.34".parse::<Version>().is_err());
    }
}
