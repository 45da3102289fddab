//! The one lock around the world.

use crate::{
    options::Speed,
    state::{StoreKey, World},
};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct SharedWorld(Mutex<World>);

impl SharedWorld {
    pub fn new(world: World) -> Self {
        Self(Mutex::new(world))
    }

    /// The world, brought up to the clock's time. That time and the operations that it ended are
    /// saved first, so that a restart takes back nothing that a reader has seen.
    pub fn lock(&self) -> MutexGuard<'_, World> {
        let mut world = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        world.catch_up();
        // At the other speeds, a restart can work out the time from the last reading that it saved.
        if matches!(world.clock.speed(), Speed::Factor(_)) {
            world.mark_unsaved(StoreKey::Clock);
        }
        // What cannot be saved stays marked, and the next call of the API reports the failure.
        let _ = world.save();
        world
    }
}
