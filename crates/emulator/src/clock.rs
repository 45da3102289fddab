//! The emulator's time, which can run fast, stand still or jump ahead.

use crate::options::Speed;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// The clock stops in the year 9000, so that adding any modelled duration stays in range.
const END: Timestamp = Timestamp::constant(221_845_392_000, 0);

pub const DAY: Duration = Duration::from_secs(86_400);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clock {
    speed: Speed,
    /// What this clock read when the machine's clock read `wall`.
    reading: Timestamp,
    wall: Timestamp,
    /// The first reading.
    pub started: Timestamp,
}

impl Clock {
    pub fn new(speed: Speed, start: Option<Timestamp>) -> Self {
        let wall = Timestamp::now();
        let reading = start.unwrap_or(wall).min(END);
        Self { speed, reading, wall, started: reading }
    }

    /// Goes on after a restart. While the emulator was down, time passed at the real rate.
    pub fn resume(mut self, speed: Speed) -> Self {
        // `set_speed` counts the time since the last reading at the old speed.
        if let Speed::Factor(_) = self.speed {
            self.speed = Speed::Instant;
        }
        self.set_speed(speed);
        self
    }

    pub fn speed(&self) -> Speed {
        self.speed
    }

    pub fn set_speed(&mut self, speed: Speed) {
        self.skip_to(self.now());
        self.speed = speed;
    }

    pub fn now(&self) -> Timestamp {
        let rate = match self.speed {
            Speed::Stepped => 0.0,
            Speed::Factor(factor) => factor,
            Speed::Instant | Speed::Fixed(_) => 1.0,
        };
        let passed = Timestamp::now().duration_since(self.wall).max(SignedDuration::ZERO);
        let passed = Duration::try_from_secs_f64(passed.as_secs_f64() * rate);
        after(self.reading, passed.unwrap_or_default())
    }

    pub fn skip_to(&mut self, time: Timestamp) {
        (self.reading, self.wall) = (time.max(self.now()), Timestamp::now());
    }

    /// How long an operation takes on this clock.
    pub fn length_of(&self, modelled: Duration) -> Duration {
        match self.speed {
            Speed::Instant => Duration::ZERO,
            Speed::Fixed(length) => length,
            Speed::Factor(_) | Speed::Stepped => modelled,
        }
    }
}

/// `time` plus `duration`, but no later than the clock can go.
pub fn after(time: Timestamp, duration: Duration) -> Timestamp {
    time.checked_add(duration).map_or(END, |later| later.min(END))
}
