//! The examples in the docs, so that tests can run them.

use crate::checkout;
use anyhow::{Context, Result, ensure};
use std::fs;

/// The HCL code blocks of a page, which is relative to the checkout.
///
/// # Errors
/// The page cannot be read, or has none.
pub fn hcl_blocks(page: &str) -> Result<Vec<String>> {
    code_blocks(page, "hcl")
}

/// The one code block of a page that is in this language and holds `text`.
///
/// # Errors
/// The page cannot be read, or has no such block, or several.
pub fn code_block(page: &str, language: &str, text: &str) -> Result<String> {
    let mut blocks = code_blocks(page, language)?;
    blocks.retain(|block| block.contains(text));
    ensure!(blocks.len() == 1, "{page} has {} blocks with `{text}`", blocks.len());
    Ok(blocks.remove(0))
}

/// The code blocks of a page that are in this language.
///
/// # Errors
/// The page cannot be read, or has none.
pub fn code_blocks(page: &str, language: &str) -> Result<Vec<String>> {
    let text = fs::read_to_string(checkout().join(page)).with_context(|| format!("no {page}"))?;
    let fence = format!("```{language}\n");
    let starts = text.split(&fence).skip(1);
    let blocks: Vec<_> = starts.filter_map(|rest| Some(rest.split_once("```")?.0.into())).collect();
    ensure!(!blocks.is_empty(), "{page} has no block of {language}");
    Ok(blocks)
}
