//! What a command prints: data on standard output, and messages and progress on standard error.
//!
//! `println` and `eprintln` panic once their reader has gone, so commands use these functions.

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};
use std::{
    fmt::{self, Display},
    io::{self, ErrorKind, Write},
    sync::LazyLock,
    time::Duration,
};

/// The style of an error, or of a check that has failed.
pub const BAD: Style = AnsiColor::Red.on_default().bold();
/// The style of something that calls for a second look.
pub const MIND: Style = AnsiColor::Yellow.on_default().bold();
/// The style of a check that has passed.
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
const ASIDE: Style = AnsiColor::Cyan.on_default().bold();

/// The words that a line of a message may start with, and the style of each.
const LABELS: [(&str, Style); 4] =
    [("error:", BAD), ("warning:", MIND), ("note:", ASIDE), ("hint:", ASIDE)];

/// Work that ends sooner than this shows no progress, which would only flicker.
const PATIENCE: Duration = Duration::from_secs(1);

/// Draws the progress lines, unless standard error is not a terminal.
static PROGRESS_LINES: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Prints data on standard output as it is.
///
/// # Errors
/// It cannot be written. A reader such as `head` that has seen enough is no error, so that the exit
/// code still tells the command's result.
pub fn print(text: &str) -> Result<()> {
    write_data(io::stdout(), text)
}

/// Prints text that has colours. They are dropped if `NO_COLOR` is set, or if standard output is not
/// a terminal.
///
/// # Errors
/// As [`print()`].
pub fn print_coloured(text: &str) -> Result<()> {
    write_data(anstream::stdout(), text)
}

fn write_data(mut stream: impl Write, text: &str) -> Result<()> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Prints a message on standard error, with labels such as `error:` in colour on a terminal.
pub fn say(message: impl Display) {
    let text: String = message.to_string().trim_end_matches('\n').split('\n').map(line).collect();
    // A clean-up has to go on after the terminal is gone, so a failure to write is ignored.
    PROGRESS_LINES.suspend(|| _ = anstream::stderr().write_all(text.as_bytes()));
}

fn line(text: &str) -> String {
    for (label, style) in LABELS {
        if let Some(rest) = text.strip_prefix(label) {
            return format!("{style}{label}{style:#}{rest}\n");
        }
    }
    format!("{text}\n")
}

/// A line on the terminal that says what is taking long. It goes away when this is dropped.
#[must_use = "the line goes away as soon as this is dropped"]
pub struct Progress {
    _line: Option<ProgressBar>,
}

impl Progress {
    /// Shows `doing` and the time so far, once a second has passed. Only a terminal gets it.
    pub fn show(doing: &str) -> Self {
        if PROGRESS_LINES.is_hidden() {
            return Self { _line: None };
        }
        let doing = doing.to_owned();
        let write = move |state: &ProgressState, out: &mut dyn fmt::Write| {
            if state.elapsed() >= PATIENCE {
                let seconds = state.elapsed().as_secs();
                _ = write!(out, "{doing}... {}:{:02}", seconds / 60, seconds % 60);
            }
        };
        let style = ProgressStyle::with_template("{doing}").expect("the template is a constant");
        let line = ProgressBar::new_spinner()
            .with_style(style.with_key("doing", write))
            .with_finish(ProgressFinish::AndClear);
        let line = PROGRESS_LINES.add(line);
        line.enable_steady_tick(PATIENCE / 4);
        Self { _line: Some(line) }
    }

    /// The same for work that may take minutes, of which a log gets one plain line.
    pub fn announce(doing: &str) -> Self {
        if PROGRESS_LINES.is_hidden() {
            say(format_args!("{doing}..."));
        }
        Self::show(doing)
    }
}
