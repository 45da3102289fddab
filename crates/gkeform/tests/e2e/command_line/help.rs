//! `--help` and completions.

use super::*;

#[test]
fn every_help_has_an_example_of_its_own_command() -> Result<()> {
    let mut all = String::new();
    for (command, help) in every_help()? {
        let command = command.replace("sandbox rehearse", "rehearse");
        let examples = section(&help, "Example");
        assert!(examples.iter().any(|line| line.contains(&command)), "{command}: {help}");
        assert!(!help.contains("the engine"), "{command}: {help}");
        all += &format!("{}\n{help}\n", "-".repeat(100));
    }
    insta::assert_snapshot!(all);
    Ok(())
}

#[test]
fn bash_completes_commands_options_and_their_values() -> Result<()> {
    let script = gkeform("completions Bash")?.succeed()?.stdout;
    let complete = |line: &str| -> Result<String> {
        let ask = format!(
            "COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
             _gkeform gkeform \"${{COMP_WORDS[COMP_CWORD]}}\" \"${{COMP_WORDS[COMP_CWORD - 1]}}\"
             echo \"${{COMPREPLY[*]}}\""
        );
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, format!("{script}\n{ask}"))?;
        Ok(Command::new("bash").arg(file.path()).succeed()?.stdout.trim().into())
    };
    assert_eq!(complete("gkeform r")?, "review rehearse run");
    assert_eq!(complete("gkeform sand")?, "sandbox");
    assert_eq!(complete("gkeform sandbox ap")?, "apply");
    assert_eq!(complete("gkeform sandbox --en")?, "--engine");
    assert_eq!(complete("gkeform review --format ma")?, "markdown");
    Ok(())
}

#[test]
fn each_shell_gets_a_script_without_the_processes_that_gkeform_starts_for_itself() -> Result<()> {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = gkeform("completions")?.arg(shell).succeed()?.stdout;
        assert!(script.contains("fail-on") && !script.contains("watchdog"), "{shell}");
    }
    Ok(())
}
