//! How often each thing has really happened, so that the test cannot pass by drawing nothing.

use std::{collections::BTreeMap, sync::Mutex};

/// Each thing that is counted, and the fewest times that it may happen in 100 seeds.
const LEAST: &[(&str, usize)] = &[
    ("Autopilot", 8),
    ("autoscaled unevenly", 15),
    ("block succeeded", 15),
    ("block with a prefix", 70),
    ("blocks and resources together", 60),
    ("blocks in a new order", 2),
    ("botched hand-over", 8),
    ("cluster deleted", 10),
    ("cluster imported", 10),
    ("cluster tainted", 5),
    ("deposed object in a later plan", 1),
    ("engine killed", 7),
    ("failed create", 3),
    ("failed update or delete", 4),
    ("hand-over to a block", 10),
    ("hand-over to a resource", 7),
    ("interrupt", 7),
    ("loss that was named as a risk", 1),
    ("migrated state", 15),
    ("named deletion", 50),
    ("named drain", 10),
    ("named move of all pools", 1),
    ("named recreation", 35),
    ("named recreation of all pools", 15),
    ("node taints", 150),
    ("pool imported", 8),
    ("pool tainted", 4),
    ("prefix of a prefix", 3),
    ("protected cluster tainted", 2),
    ("provider killed", 6),
    ("rename", 25),
    ("resource succeeded", 6),
    ("resource with a prefix", 60),
    ("step: destroy", 2),
    ("step: import", 1),
    ("step: untaint", 4),
    ("successor that has to be large", 4),
    ("unhealthy create", 4),
    ("unknown labels", 10),
    ("unknown list of blocks", 5),
    ("unknown machine type", 10),
    ("unknown name of a block", 3),
    ("unknown node count", 8),
    ("unknown spot", 7),
    ("unknown zones", 12),
];

/// Fewer seeds than this are a search for one fault, and cannot be expected to draw everything.
const ENOUGH_SEEDS: usize = 100;

#[derive(Debug, Default)]
pub struct Tally(Mutex<BTreeMap<&'static str, usize>>);

impl Tally {
    pub fn count(&self, thing: &'static str) {
        *self.0.lock().unwrap().entry(thing).or_default() += 1;
    }

    pub fn count_if(&self, has_happened: bool, thing: &'static str) {
        if has_happened {
            self.count(thing);
        }
    }

    /// What has happened too seldom for this many seeds.
    pub fn shortfalls(&self, seeds: usize) -> Vec<String> {
        let counts = self.0.lock().unwrap();
        let mut shortfalls = Vec::new();
        for (thing, least) in LEAST {
            let (count, least) = (*counts.get(thing).unwrap_or(&0), least * (seeds / ENOUGH_SEEDS));
            if count < least {
                shortfalls.push(format!("{thing}: {count} times, and not {least}"));
            }
        }
        shortfalls
    }
}
