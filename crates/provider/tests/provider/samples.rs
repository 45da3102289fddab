//! Test cases for the arguments that any two values of their type would not do for.

use serde_json::Value as Json;
use std::sync::LazyLock;

/// In `values` and `needed`, a key names the arguments whose path ends with it. In `cluster` and
/// `pool` it names those whose path starts with it, and gives the configuration that they need.
static SAMPLES: LazyLock<Json> =
    LazyLock::new(|| serde_json::from_str(include_str!("samples.json")).unwrap());

fn ending(section: &str, path: &str) -> Option<&'static Json> {
    let suffixes =
        std::iter::once(path).chain(path.match_indices('.').map(|(dot, _)| &path[dot + 1..]));
    suffixes.into_iter().find_map(|suffix| SAMPLES[section].get(suffix))
}

/// The first and the second value to set.
pub fn values(path: &str) -> Option<[Json; 2]> {
    ending("values", path).map(|pair| [pair[0].clone(), pair[1].clone()])
}

/// Whether its surroundings stay valid without it.
pub fn can_be_left_out(path: &str) -> bool {
    ending("needed", path).is_none()
}

/// Whether no valid configuration sets and changes it. The file says why.
pub fn is_exempt(path: &str) -> bool {
    ending("exempt", path).is_some()
}

/// The arguments that must stand beside it, by address.
pub fn surroundings(address: &str, path: &str) -> Vec<&'static Json> {
    let all = SAMPLES[address].as_object().unwrap().iter();
    let applying =
        all.filter(|(prefixes, _)| prefixes.split(", ").any(|prefix| path.starts_with(prefix)));
    applying.map(|(_, part)| part).collect()
}
