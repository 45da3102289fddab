//! Printing the report of a review or a rehearsal, and the gates that decide the exit code.

use crate::{secrets::Secrets, terminal};
use anyhow::Result;
use gkeform_review::{Report, render, report::OWN_FIELDS};

/// The exit code for a plan that has an error, or that fails a gate.
pub const STOPPED: u8 = 3;

/// The options that a review and a rehearsal share.
#[derive(clap::Args)]
pub struct Output {
    /// How to print the report
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,
    /// Exit with code 3 if the change does one of these things, or if gkeform cannot rule it out
    #[arg(long, value_enum, value_delimiter = ',', ignore_case = true, value_name = "EFFECT")]
    fail_on: Vec<Gate>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For a terminal, in colour unless NO_COLOR is set
    Text,
    /// For a comment on a pull request
    Markdown,
    /// For programs
    Json,
    /// For code scanning
    Sarif,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Gate {
    /// A cluster or a node pool is replaced or deleted
    Replacement,
    /// Nodes are recreated, now or in a later maintenance window, or drained from a pool that stays
    Recreation,
    /// Any node is recreated or deleted, in whatever way
    NodeLoss,
}

impl Output {
    /// Prints `report` with the `secrets` hidden. `source` is the file that it was made from.
    ///
    /// # Errors
    /// Standard output cannot be written.
    pub fn print(&self, report: &Report, secrets: &Secrets, source: &str) -> Result<()> {
        let format = match self.format {
            Format::Text => gkeform_review::Format::Text,
            Format::Markdown => gkeform_review::Format::Markdown,
            Format::Json => gkeform_review::Format::Json,
            Format::Sarif => gkeform_review::Format::Sarif { plan_file: source, category: None },
        };
        let text = if secrets.is_empty() {
            render(report, format)?
        } else {
            render(&secrets.hide_in(report, &OWN_FIELDS)?, format)?
        };
        match self.format {
            Format::Text => terminal::print_coloured(&text),
            _ => terminal::print(&text),
        }
    }

    /// Whether the report fails one of the gates that the user has asked for.
    pub fn fails_a_gate(&self, report: &Report) -> bool {
        self.fail_on.iter().any(|gate| match gate {
            Gate::Replacement => report.gates.replacement,
            Gate::Recreation => report.gates.recreation,
            Gate::NodeLoss => report.gates.node_loss,
        })
    }
}
