#!/bin/sh
# `cargo xtask fuzz` has Cargo compile each crate of the workspace through this script, which adds
# the counters that guide libFuzzer. Other people's crates stay as the tests have built them.

# The seeds and the mutations are not under test, and would only be slower with counters.
if [ "${CARGO_PKG_NAME:-}" = gkeform-fuzz ]; then
  exec "$@"
fi

exec "$@" -Cpasses=sancov-module \
  -Cllvm-args=-sanitizer-coverage-level=3 \
  -Cllvm-args=-sanitizer-coverage-inline-8bit-counters \
  -Cllvm-args=-sanitizer-coverage-pc-table \
  -Cllvm-args=-sanitizer-coverage-trace-compares
