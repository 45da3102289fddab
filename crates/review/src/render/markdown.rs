//! A report for a comment on a pull request.

use super::{
    outline::{Item, Outline, Part},
    spans::{Span, spans},
};
use crate::{
    checks::Section,
    words::{count, one_line},
};

/// GitHub takes 65,536 characters in a comment. The rest is room for what a workflow adds.
const SIZE_LIMIT: usize = 60_000;
/// The most places and details of one item, and the most bytes in each of its lines.
const MOST_PLACES: usize = 5;
const MOST_DETAILS: usize = 12;
const LONGEST_LINE: usize = 1_000;
/// Room for what surrounds a part's title, and for the line that counts what is left out of it.
const FRAME_SIZE: usize = 200;
/// Each part shows this many items before a worse part takes the rest of the room.
const FIRST_ITEMS: usize = 3;
/// A part with over twice this many items folds the rest away, so that the next part is in sight.
const UNFOLDED_ITEMS: usize = 5;

pub fn render(outline: &Outline) -> String {
    let mut out = format!("### {}\n", markdown_text(&outline.headline));
    if let Some(lead) = &outline.lead {
        out += &format!("\n{}\n", markdown_text(lead));
    }
    let frames: usize = outline.parts.iter().map(|part| part.title.len() + FRAME_SIZE).sum();
    let mut room = SIZE_LIMIT.saturating_sub(out.len() + frames);
    let mut shown = vec![Vec::<String>::new(); outline.parts.len()];
    for most in [FIRST_ITEMS, usize::MAX] {
        for (part, shown) in outline.parts.iter().zip(&mut shown) {
            for item in part.items.iter().take(most).skip(shown.len()) {
                let text = of_item(item);
                let Some(left) = room.checked_sub(text.len()) else { break };
                room = left;
                shown.push(text);
            }
        }
    }
    for (part, shown) in outline.parts.iter().zip(shown) {
        out += &of_part(part, &shown);
    }
    out
}

/// A part with those of its items for which there is room.
fn of_part(part: &Part, shown: &[String]) -> String {
    // What is lost and what fails is never hidden behind a click.
    let is_grave = matches!(part.section, Some(Section::Lost | Section::Fails));
    let is_folded = !is_grave && shown.len() > 2 * UNFOLDED_ITEMS;
    let (open, folded) = shown.split_at(if is_folded { UNFOLDED_ITEMS } else { shown.len() });

    let mut text = format!("\n#### {}\n\n{}", part.title, open.concat());
    if is_folded {
        text += &format!(
            "\n<details><summary>{} more</summary>\n\n{}\n</details>\n",
            folded.len(),
            folded.concat()
        );
    }
    if shown.len() < part.items.len() {
        let left = count(part.items.len() - shown.len(), "more item");
        text +=
            &format!("\n**A comment has no room for {left}.** The text report lists everything.\n");
    }
    text
}

fn of_item(item: &Item) -> String {
    let mut text = format!("- {}\n", markdown_text(&item.line));
    if !item.places.is_empty() {
        text += &format!("  - In {}\n", first_of(&item.places, MOST_PLACES).join(", "));
    }
    for detail in first_of(&item.details, MOST_DETAILS) {
        text += &format!("  - {detail}\n");
    }
    text
}

/// The first `most` lines as Markdown, and then the number of the others.
fn first_of(lines: &[String], most: usize) -> Vec<String> {
    let mut texts: Vec<_> = lines.iter().take(most).map(|line| markdown_text(line)).collect();
    if lines.len() > most {
        texts.push(format!("and {} more", lines.len() - most));
    }
    texts
}

/// Any text as one line of Markdown that shows it and does nothing else. What stands between
/// backticks goes in a code span, and a text of over 1,000 bytes is cut short.
pub fn markdown_text(text: &str) -> String {
    let line = one_line(text);
    let end = line.floor_char_boundary(LONGEST_LINE);
    let ellipsis = if end < line.len() { "…" } else { "" };
    let (mut out, mut in_span) = (String::new(), false);
    let mut add = |text: &str, is_code: bool| {
        // Two spans that touch would read as one fence of two backticks, so they are joined.
        if is_code != in_span {
            out.push('`');
            in_span = is_code;
        }
        for c in text.chars() {
            if !is_code && ("\\*_[]<>#|~&".contains(c) || would_begin_a_block(&out, c)) {
                out.push('\\');
            }
            out.push(c);
        }
    };
    for Span { text, is_name } in spans(&line[..end]) {
        if is_name {
            add(&text, true);
            continue;
        }
        for (index, word) in text.split(' ').enumerate() {
            if index > 0 {
                add(" ", false);
            }
            // The stop after an address is not part of it.
            let (word, stop) = word.split_at(word.trim_end_matches(['.', ',', ';']).len());
            if !word.is_empty() {
                add(word, is_live(word));
            }
            if !stop.is_empty() {
                add(stop, false);
            }
        }
    }
    add(ellipsis, false);
    // An item with nothing in it would turn the line above it into a heading.
    if out.is_empty() { "(empty)".into() } else { out }
}

/// Whether `c`, after `start` on a line, would begin a list, a rule or one of GitLab's commands.
fn would_begin_a_block(start: &str, c: char) -> bool {
    if start.is_empty() {
        return "-+=/".contains(c);
    }
    ".)".contains(c) && start.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether GitHub or GitLab would make a mention, a link, a formula or an emoji of this word. They
/// look for these after the escapes are gone, so only a code span stops them.
fn is_live(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let has_number_after = |sign: &str| {
        word.split(sign).skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    ["#", "!", "%", "gh-"].into_iter().any(has_number_after)
        || word.ends_with("www")
        || ["@", "$", "://", "www."].into_iter().any(|sign| word.contains(sign))
        || word.matches(':').count() > 1
}

#[cfg(test)]
mod tests {
    use super::markdown_text;
    use crate::{Format, Report, checks, render, report::Finding};

    #[test]
    fn only_what_needs_it_is_escaped() {
        for (text, markdown) in [
            ("pool `web`: 6 nodes (about 2 min).", "pool `web`: 6 nodes (about 2 min)."),
            ("<img src=x>\n\n# [a](b)", r"\<img src=x\> \# \[a\](b)"),
            ("ask @all about #12 at https://a.b.", "ask `@all` about `#12` at `https://a.b`."),
            ("1. first", r"1\. first"),
            ("www``.a.b", "`www.a.b`"),
        ] {
            assert_eq!(markdown_text(text), markdown);
        }
    }

    #[test]
    fn a_long_report_fits_a_comment_and_keeps_every_section() {
        let mut report = Report::default();
        for check in [&checks::POOL_DELETED, &checks::PROTECTED, &checks::NOT_CHECKED] {
            let finding = |number| Finding::new(check, format!("{number} {}", "é*".repeat(number)));
            report.findings.extend((0..1000).map(finding));
        }
        let text = render(&report, Format::Markdown).unwrap();
        assert!((50_000..=60_000).contains(&text.len()), "{}", text.len());
        assert_eq!(text.matches("\n- 1 é").count(), 3);
        assert_eq!(text.matches("A comment has no room for").count(), 3);
    }

    #[test]
    fn a_long_part_is_folded_unless_it_is_grave() {
        for (check, is_folded) in [(&checks::POOL_DELETED, false), (&checks::EXTRA_NODES, true)] {
            let findings =
                (0..11).map(|number| Finding::new(check, format!("n{number}"))).collect();
            let text = render(&Report { findings, ..Report::default() }, Format::Markdown).unwrap();
            let fold = "- n4\n\n<details><summary>6 more</summary>\n\n- n5\n";
            assert_eq!(text.contains(fold), is_folded, "{text}");
            assert!(text.contains("- n10\n"), "{text}");
        }
    }
}
