//! The passing of time: operations end, and GKE starts upgrades of its own.

use crate::{
    options::Speed,
    state::{StoreKey, World},
};
use jiff::Timestamp;

/// Whether GKE starts automatic upgrades while time passes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Upgrades {
    Happen,
    Wait,
}

impl World {
    /// Brings the world to the clock's time.
    pub fn catch_up(&mut self) {
        // Only a clock that runs by a factor is meant to show a cluster ageing. At the other speeds
        // a test expects to find its cluster as it left it.
        let upgrades = match self.clock.speed() {
            Speed::Factor(_) => Upgrades::Happen,
            _ => Upgrades::Wait,
        };
        self.run_until(self.clock.now(), upgrades);
    }

    /// Moves the clock on until no operation is running.
    pub fn finish_operations(&mut self) {
        while let Some(end) = self.operations.next_end() {
            self.skip_to(end, Upgrades::Wait);
        }
    }

    pub fn skip_to(&mut self, time: Timestamp, upgrades: Upgrades) {
        self.run_until(time, upgrades);
        self.clock.skip_to(time);
        self.mark_unsaved(StoreKey::Clock);
    }

    /// Lets events happen in their order, up to `time`.
    fn run_until(&mut self, time: Timestamp, upgrades: Upgrades) {
        loop {
            let end = self.operations.next_end().filter(|at| *at <= time);
            let check = match upgrades {
                Upgrades::Happen => self.upgrade_checks.next().filter(|at| *at <= time),
                Upgrades::Wait => None,
            };
            let Some(at) = [end, check].into_iter().flatten().min() else { break };
            self.now = self.now.max(at);
            if end == Some(at) {
                self.finish_next_operation();
            } else {
                self.check_next_upgrade();
            }
        }
        self.now = self.now.max(time);
    }
}
