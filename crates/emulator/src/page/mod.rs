//! The emulator's page: its clusters, their pools, addresses and calendars, and what has happened.

mod addresses;
mod badge;
mod bar;
mod calendar;
mod cluster;
mod cluster_list;
mod layout;
mod link;
mod operations;
mod paging;
mod pools;
mod respond;
mod search;
mod start;
mod stretches;
mod words;

pub use respond::{asked_for, respond};
