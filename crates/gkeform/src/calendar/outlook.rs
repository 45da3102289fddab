//! The days that are shown, and each cluster's maintenance within them.

use super::sources::Identity;
use crate::problem::problem;
use anyhow::{Context, Result, ensure};
use gkeform_rules::maintenance::{Calendar, Exclusion, Period, Shortfall, Work};
use jiff::{Timestamp, ToSpan, civil::Date, tz::TimeZone};

/// The days that are shown.
pub struct View {
    pub zone: TimeZone,
    pub first_day: Date,
    pub days: u16,
    pub period: Period,
}

impl View {
    /// The time zone defaults to this machine's, and the first day to today.
    pub fn new(time_zone: Option<&str>, from: Option<Date>, days: u16) -> Result<Self> {
        let zone = match time_zone {
            Some(name) => TimeZone::get(name).with_context(|| {
                problem(
                    format!("{name:?} is not a known time zone"),
                    "give an IANA name such as Europe/Berlin",
                )
            })?,
            None => TimeZone::system(),
        };
        let first_day = from.unwrap_or_else(|| zone.to_datetime(Timestamp::now()).date());
        ensure!(
            (2000..2200).contains(&first_day.year()),
            problem(format!("{first_day} is too far away"), "give a day from 2000 to 2199")
        );
        let midnight = |day: Date| zone.to_timestamp(day.into());
        let period = Period {
            start: midnight(first_day)?,
            end: midnight(first_day + i64::from(days).days())?,
        };
        Ok(Self { zone, first_day, days, period })
    }
}

/// One cluster's maintenance within the view.
pub struct Outlook {
    pub cluster: Identity,
    pub calendar: Calendar,
    pub shortfall: Option<Shortfall>,
}

impl Outlook {
    /// The stretches in which at least patches of the control plane can happen.
    pub fn open(&self, view: &View) -> Vec<Period> {
        let mut open = self.calendar.open(view.period.start, view.period.end, Work::PatchUpgrade);
        open.retain(|stretch| stretch.overlaps(&view.period));
        open
    }

    /// The exclusions that have not ended before the view.
    pub fn exclusions(&self, view: &View) -> impl Iterator<Item = &Exclusion> {
        self.calendar.exclusions.iter().filter(|exclusion| exclusion.period.end > view.period.start)
    }
}
