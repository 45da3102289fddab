//! The command line's manners: its help, its output, and its choice of program.

mod engine_choice;
mod help;
mod output;
mod terminal;

use anyhow::Result;
use gkeform_testkit::{Output, Run, binary};
use std::process::Command;

/// `gkeform` with these words and an empty environment, not yet started.
fn gkeform(words: &str) -> Result<Command> {
    let mut command = Command::new(binary("gkeform")?);
    command.env_clear().args(words.split_whitespace());
    Ok(command)
}

/// The help of `gkeform` and of every command under it, each with the words that lead to it.
pub fn every_help() -> Result<Vec<(String, String)>> {
    let (mut waiting, mut found) = (vec![String::new()], Vec::new());
    while let Some(words) = waiting.pop() {
        let Output { stdout: help, .. } = gkeform(&words)?.arg("--help").succeed()?;
        for line in section(&help, "Commands:").iter().rev() {
            // A description that is too long for one line goes on further to the right.
            let name = line.split(' ').next().unwrap_or_default();
            if !["", "help"].contains(&name) {
                waiting.push(format!("{words} {name}"));
            }
        }
        found.push((format!("gkeform{words}"), help));
    }
    Ok(found)
}

/// The lines under a heading of a help text, without their first two blanks.
pub fn section<'a>(help: &'a str, heading: &str) -> Vec<&'a str> {
    let lines = help.lines().skip_while(|line| !line.starts_with(heading)).skip(1);
    lines.map_while(|line| line.strip_prefix("  ")).collect()
}
