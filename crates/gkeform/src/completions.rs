//! `gkeform completions`: the script with which a shell completes gkeform's commands and options.

use crate::terminal;
use anyhow::Result;
use clap_complete::Shell;

const EXAMPLES: &str = "\
Examples:
  Add the line for your shell to ~/.bashrc, ~/.zshrc or ~/.config/fish/config.fish.
  eval \"$(gkeform completions bash)\"
  eval \"$(gkeform completions zsh)\"
  gkeform completions fish | source";

/// The arguments of `gkeform completions`.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell that the script is for
    #[arg(ignore_case = true)]
    shell: Shell,
}

/// Prints the script for `commands`.
///
/// # Errors
/// Standard output cannot be written.
pub fn run(args: &Args, commands: clap::Command) -> Result<()> {
    // The parser passes `plan` and its like on unread, so it does not know them as commands.
    #[cfg(unix)]
    let commands = commands.mut_subcommand("sandbox", |sandbox| {
        sandbox.subcommands(crate::sandbox::engine_commands().map(clap::Command::new))
    });
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut { commands }, "gkeform", &mut script);
    terminal::print(&String::from_utf8(script)?)
}
