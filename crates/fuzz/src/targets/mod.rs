//! The targets, one in each file.

mod emulator;
mod maintenance;
mod plan;
mod protocol;
mod saved_plan;
mod state;

use crate::target::Target;

/// Every target.
pub static TARGETS: [Target; 6] = [
    protocol::TARGET,
    plan::TARGET,
    saved_plan::TARGET,
    state::TARGET,
    emulator::TARGET,
    maintenance::TARGET,
];

#[cfg(test)]
mod tests {
    use super::*;

    /// A seed that its parser has come to refuse would leave the fuzzer at the door.
    #[test]
    fn every_seed_is_accepted_and_keeps_the_properties() {
        for target in &TARGETS {
            let seeds = (target.seeds)();
            assert!(!seeds.is_empty(), "{} has no seeds", target.name);
            for seed in seeds {
                let text = String::from_utf8_lossy(&seed);
                assert!((target.check)(&seed), "{} refuses {text}", target.name);
            }
        }
    }
}
