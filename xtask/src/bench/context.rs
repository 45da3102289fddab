//! What the rows of one run have in common.

use super::fleet;
use gkeform_testkit::Engine;

pub struct Bench {
    pub runs: usize,
    pub engines: Vec<Engine>,
    pub fleets: fleet::Cache,
}

impl Bench {
    /// The engine for rows that are too slow to run on both, or that only count.
    pub fn one_engine(&self) -> Engine {
        self.engines[self.engines.len() - 1]
    }
}
