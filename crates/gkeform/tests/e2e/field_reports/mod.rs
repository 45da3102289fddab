//! What goes wrong for people who run GKE from Terraform today, each with the right behaviour.

mod automation;
mod collisions;
mod destruction;
mod mistakes;
mod new_fields;
mod quiet_plans;
mod unfinished;

use crate::site::*;
use anyhow::Result;
use gkeform_emulator::{Command, Fault};
use gkeform_model::json::JsonPath;
use gkeform_testkit::{Engine, Provider};
use serde_json::Value;
