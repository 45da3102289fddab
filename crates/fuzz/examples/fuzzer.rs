//! The program that `cargo xtask fuzz` runs. libFuzzer supplies its `main`.

#![no_main]

use gkeform_fuzz::{TARGET_VARIABLE, TARGETS, Target, mutate_json};
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use std::sync::LazyLock;

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var(TARGET_VARIABLE).unwrap_or_default();
    let target = TARGETS.iter().find(|target| target.name == name);
    target.unwrap_or_else(|| panic!("set {TARGET_VARIABLE} to a target's name"))
});

fuzz_target!(init: TARGET.write_seeds_and_dictionary(), |input: &[u8]| {
    (TARGET.check)(input);
});

fuzz_mutator!(|buffer: &mut [u8], length: usize, limit: usize, seed: u32| {
    match mutate_json(&buffer[..length], seed, mutate_bytes) {
        Some(mutated) if mutated.len() <= limit => {
            buffer[..mutated.len()].copy_from_slice(&mutated);
            mutated.len()
        }
        _ => fuzzer_mutate(buffer, length, limit),
    }
});

/// libFuzzer's own mutations use the dictionary, and the values that the code has compared.
fn mutate_bytes(bytes: &mut Vec<u8>) {
    let (length, limit) = (bytes.len(), bytes.len() + 32);
    bytes.resize(limit, 0);
    let mutated_length = fuzzer_mutate(bytes, length, limit);
    bytes.truncate(mutated_length);
}
