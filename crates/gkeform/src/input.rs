//! Files that users hand to a command.

use crate::problem::problem;
use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::Value;
use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read},
    path::Path,
};

/// The limit for a file that is parsed whole.
pub const SIZE_LIMIT: u64 = 512 << 20;

/// What a message calls `path`.
pub fn name_of(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

/// The bytes of `path`, or of standard input for `-`.
///
/// # Errors
/// It cannot be read, or has more than `limit` bytes.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let name = path.display();
    let too_large = || format!("{name} is over {} MiB", limit >> 20);
    let cannot_read = || problem(format!("cannot read {name}"), "check the path");
    let mut bytes = Vec::new();
    let source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        let file = File::open(path).with_context(cannot_read)?;
        let size = file.metadata().with_context(cannot_read)?.len();
        ensure!(size <= limit, too_large());
        bytes.reserve_exact(usize::try_from(size)? + 1);
        Box::new(file)
    };
    source.take(limit + 1).read_to_end(&mut bytes).with_context(cannot_read)?;
    ensure!(bytes.len() as u64 <= limit, too_large());
    Ok(bytes)
}

/// `bytes` as text, and whether any of them were malformed. A byte order mark selects UTF-16, which
/// is what a redirection in Windows PowerShell writes.
pub fn decode_lossily(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (text, is_malformed)
}

/// The `bytes` of `path` as text.
///
/// # Errors
/// They are not text.
pub fn decode<'a>(bytes: &'a [u8], path: &Path) -> Result<Cow<'a, str>> {
    let (text, is_malformed) = decode_lossily(bytes);
    ensure!(
        !is_malformed,
        problem(format!("{} is not UTF-8 text", path.display()), "save it as UTF-8")
    );
    Ok(text)
}

/// The text of `path`, or of standard input for `-`.
///
/// # Errors
/// It cannot be read, is not text, or is over 512 MiB.
pub fn read_text(path: &Path) -> Result<String> {
    Ok(decode(&read_bytes(path, SIZE_LIMIT)?, path)?.into_owned())
}

/// The documents in a JSON or YAML file. gcloud's YAML lists hold one document for each item.
///
/// # Errors
/// As [`read_text`], or the text is neither.
pub fn read_documents(path: &Path) -> Result<Vec<Value>> {
    parse_documents(&read_text(path)?, path)
}

/// The documents in the `text` of `path`.
///
/// # Errors
/// It is neither JSON nor YAML.
pub fn parse_documents(text: &str, path: &Path) -> Result<Vec<Value>> {
    let documents = if text.trim_start().starts_with(['{', '[']) {
        serde_json::Deserializer::from_str(text)
            .into_iter()
            .collect::<Result<_, _>>()
            .map_err(anyhow::Error::new)
    } else {
        // Text that is copied from a page may have one. YAML would take key and value for one text.
        let is_joined =
            |line: &str| line.split_once(':').is_some_and(|it| it.1.starts_with('\u{a0}'));
        if let Some(index) = text.lines().position(is_joined) {
            let line = index + 1;
            let message =
                format!("in {}, line {line} has a no-break space after its colon", path.display());
            bail!(problem(message, "type an ordinary space there"));
        }
        // The parser's own messages quote the file, which can hold secrets.
        let options = serde_saphyr::options! {
            with_snippet: false,
            strict_booleans: true,
            budget: serde_saphyr::budget! {
                max_documents: 100_000,
                max_nodes: 20_000_000,
                max_events: 40_000_000,
                max_total_scalar_bytes: SIZE_LIMIT as usize,
            },
        };
        serde_saphyr::from_multiple_with_options(text, options).map_err(|error| anyhow!("{error}"))
    };
    let hint = "pass the command's output as it is, as JSON or YAML";
    documents.with_context(|| problem(format!("cannot parse {}", path.display()), hint))
}
