//! The action's inputs, which `action.yml` hands over in the environment.

use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};

/// The token has no flag, since other users of a machine can read a command line.
pub const TOKEN_VARIABLE: &str = "INPUT_TOKEN";

const EXAMPLE: &str = "\
Example:
  gkeform github-action --plan tfplan --fail-on replacement

The GitHub Action runs this for you. The token is read from INPUT_TOKEN, and the repository and the
pull request from the variables that GitHub's runner sets.";

/// The arguments of `gkeform github-action`. An input that a workflow leaves out arrives empty.
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct Inputs {
    /// A saved plan, or what `show -json` prints for one
    #[arg(long, env = "INPUT_PLAN")]
    pub(super) plan: String,
    /// The folder of the configuration, to which the other paths are relative
    #[arg(long, env = "INPUT_WORKING_DIRECTORY", default_value = "")]
    pub(super) working_directory: String,
    /// The effects that fail the step: replacement, recreation or node-loss, separated by commas or spaces
    #[arg(long, env = "INPUT_FAIL_ON", default_value = "")]
    pub(super) fail_on: String,
    /// Files with gcloud's output for clusters that are not in the plan, one on each line
    #[arg(long, env = "INPUT_CLUSTERS", default_value = "")]
    pub(super) clusters: String,
    /// The file that switches rules off
    #[arg(long, env = "INPUT_SETTINGS", default_value = "")]
    pub(super) settings: String,
    /// A name that keeps this plan's comment apart from those of other plans [default: the working directory]
    #[arg(long, env = "INPUT_KEY", default_value = "")]
    key: String,
    /// Whether to comment on the pull request
    #[arg(long, env = "INPUT_COMMENT", default_value = "true", action = clap::ArgAction::Set)]
    pub(super) comment: bool,
    /// The number of the pull request [default: the event's]
    #[arg(long, env = "INPUT_PULL_REQUEST", default_value = "")]
    pub(super) pull_request: String,
}

impl Inputs {
    /// The path of a file that an input names.
    pub(super) fn path(&self, file: &str) -> PathBuf {
        Path::new(&self.working_directory).join(file.trim())
    }

    /// The name of this plan among those of a pull request. It may be empty.
    pub(super) fn key(&self) -> &str {
        let folder = self.working_directory.trim_start_matches("./").trim_end_matches('/');
        if !self.key.is_empty() {
            &self.key
        } else if folder == "." {
            ""
        } else {
            folder
        }
    }

    /// The key in a form that is safe in a file's name and in an HTML comment.
    pub(super) fn key_id(&self) -> String {
        Sha256::digest(self.key())[..8].iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
