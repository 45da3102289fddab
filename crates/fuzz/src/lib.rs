//! Fuzz targets for gkeform's parsers. `docs/fuzzing.md` says how to run them.
//!
//! A [`Target`] is an ordinary function that panics on a fault, so nothing here needs libFuzzer.

#[path = "../../rules/tests/rules/cases.rs"]
#[allow(dead_code, reason = "the rules' own tests read more of each case")]
mod cases;
mod material;
mod msgpack;
mod mutation;
mod plans;
mod target;
mod targets;
mod vocabulary;

pub use mutation::mutate_json;
pub use target::{CORPUS, DICTIONARY, TARGET_VARIABLE, Target};
pub use targets::TARGETS;
