//! How a command fails: the error, its causes, then the way out.

use crate::terminal::say;
use std::{fmt::Write, process::ExitCode};

/// A failure whose fix we know. Return it as the error, or add it to one with `context`.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    message: String,
    hint: String,
}

/// What went wrong, and what to do about it.
pub fn problem(message: impl Into<String>, hint: impl Into<String>) -> Problem {
    Problem { message: message.into(), hint: hint.into() }
}

/// Prints `error` to stderr and gives the code to exit with.
pub fn report(error: &anyhow::Error) -> ExitCode {
    say(render(error));
    ExitCode::FAILURE
}

/// `error` with `edit` applied to its message and to that of each cause. The hint stays.
///
/// # Errors
/// As `edit`.
pub fn edit_messages(
    error: &anyhow::Error,
    edit: impl FnOnce(Vec<&mut String>) -> anyhow::Result<()>,
) -> anyhow::Result<anyhow::Error> {
    let mut messages: Vec<String> = error.chain().map(ToString::to_string).collect();
    edit(messages.iter_mut().collect())?;
    let innermost = messages.pop().unwrap_or_default();
    let mut edited = match error.downcast_ref::<Problem>() {
        Some(Problem { hint, .. }) => problem(innermost, hint).into(),
        None => anyhow::Error::msg(innermost),
    };
    for message in messages.into_iter().rev() {
        edited = edited.context(message);
    }
    Ok(edited)
}

/// A word of a command line, for a message. What follows `=` is left out, as it may be a secret.
pub fn without_value(word: &str) -> String {
    match word.split_once('=') {
        Some((name, _)) => format!("{name}=…"),
        None => word.into(),
    }
}

/// The error, its causes and the hint, each on a line.
pub fn render(error: &anyhow::Error) -> String {
    let mut text = format!("error: {error}\n");
    for cause in error.chain().skip(1) {
        _ = writeln!(text, "  caused by: {cause}");
    }
    if let Some(problem) = error.downcast_ref::<Problem>() {
        _ = writeln!(text, "hint: {}", problem.hint);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hint_follows_the_causes_at_any_depth() {
        let error = anyhow::anyhow!("disk full")
            .context(problem("cannot write", "free some space"))
            .context("cannot install");
        assert_eq!(
            render(&error),
            "error: cannot install\n  caused by: cannot write\n  caused by: disk full\n\
             hint: free some space\n"
        );
        let edited = edit_messages(&error, |messages| {
            messages.into_iter().for_each(|message| message.truncate(4));
            Ok(())
        });
        assert_eq!(
            render(&edited.unwrap()),
            "error: cann\n  caused by: cann\n  caused by: disk\nhint: free some space\n"
        );
    }
}
