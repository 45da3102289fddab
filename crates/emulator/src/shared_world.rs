//! The one lock around the world.

use crate::state::World;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct SharedWorld(Mutex<World>);

impl SharedWorld {
    pub fn new(world: World) -> Self {
        Self(Mutex::new(world))
    }

    /// The world, brought up to the clock's time.
    pub fn lock(&self) -> MutexGuard<'_, World> {
        let mut world = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        world.catch_up();
        world
    }
}
