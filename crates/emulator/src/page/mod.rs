//! The page at `/`: clusters, their pools and addresses, the calendar, and what has happened.

mod bar;
mod calendar;
mod cluster;
mod document;
mod timeline;

pub use document::{POLICY, render};
