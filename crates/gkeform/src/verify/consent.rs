//! Asking the user before a trial costs them money.

use crate::problem::problem;
use anyhow::{Result, ensure};
use std::io::{self, IsTerminal, Write};

/// Asks whether to go ahead.
pub fn agrees() -> Result<bool> {
    ensure!(
        io::stdin().is_terminal(),
        problem(
            "--create asks before it makes a cluster, and there is no terminal to ask on",
            "pass `--yes` to agree to the above. Nothing has been created",
        )
    );
    write!(io::stderr(), "Type `yes` to go ahead: ")?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(answer.trim().eq_ignore_ascii_case("yes"))
}
