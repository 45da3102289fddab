//! The figures as Markdown, and their places in the manual.

use super::{
    chart,
    figure::{Figure, Table},
};
use anyhow::{Context, Result, ensure};
use gkeform_testkit::{
    Engine, checkout,
    tools::{CHECKOV_VERSION, OFFICIAL_VERSION, TRIVY_VERSION},
};
use std::fs;
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

/// The page with what a user would compare.
const USERS: &str = "docs/performance.md";
/// The page with what only a maintainer needs.
const MAINTAINERS: &str = "docs/benchmarks.md";

const END_MARKER: &str = "<!-- end of figures -->";
/// The name of the part that gives the hardware and the versions.
const SETTING: &str = "setting";
const GROWTH: &str = "At this size | At a tenth of it | Growth";

/// A table, its page, the name in its marker, and the headings of its values and their comparison.
type Layout = (Table, &'static str, &'static str, &'static str);

const LAYOUTS: [Layout; 13] = [
    (Table::Operations, USERS, "operations", "gkeform | Official | Times fewer"),
    (Table::Time, USERS, "time", "gkeform | Official | Times as fast"),
    (Table::Cost, USERS, "cost", "gkeform | Official | Times less"),
    (Table::Run, USERS, "run", "With `gkeform run` | Without | Times as fast"),
    (Table::Module, USERS, "module", "gkeform's module | Upstream module | Times as fast"),
    (Table::Review, USERS, "review", "gkeform | The other tool | Times as fast"),
    (Table::Sandbox, USERS, "sandbox", "In the sandbox | Without | Difference"),
    (Table::Front, USERS, "front", "In the sandbox | Without | Times as long"),
    (Table::Changes, MAINTAINERS, "changes", "gkeform | Official | Times fewer"),
    (Table::Growth, MAINTAINERS, "provider growth", GROWTH),
    (Table::ModuleGrowth, MAINTAINERS, "module growth", "100 pools | The other | Times as fast"),
    (Table::ReviewGrowth, MAINTAINERS, "review growth", GROWTH),
    (Table::RehearsalGrowth, MAINTAINERS, "rehearsal growth", GROWTH),
];

/// Every table that has figures, each under its name.
pub fn tables(figures: &[Figure]) -> String {
    let named = |&(table, _, name, headings): &Layout| {
        Some(format!("\n## {name}\n\n{}", markdown(&in_order(figures, table), headings)?))
    };
    LAYOUTS.iter().filter_map(named).collect()
}

/// A table with one line for each piece of work. Where both engines did the work, the line has
/// Terraform's values, and OpenTofu's comparison beside them.
fn markdown(figures: &[&Figure], headings: &str) -> Option<String> {
    let works: Vec<_> = figures.chunk_by(|one, next| one.work == next.work).collect();
    let has_both = works.iter().map(|engines| engines.len()).max()? > 1;
    let (heading, rule) = if has_both { (" On OpenTofu |", "--:|") } else { ("", "") };
    let mut text = format!("| Work | {headings} |{heading} Goal |\n|---|--:|--:|--:|{rule}---|\n");
    for engines in works {
        let (last, earlier) = engines.split_last()?;
        let [work, _, ours, other, comparison, _] = last.cells();
        let mut cells = vec![work, ours, other, comparison];
        if has_both {
            cells.push(earlier.first().map(|tofu| tofu.comparison()).unwrap_or_default());
        }
        // A goal that either engine misses is missed.
        cells.push(engines.iter().find(|figure| figure.is_missed()).unwrap_or(last).verdict());
        text += &format!("| {} |\n", cells.join(" | "));
    }
    Some(text)
}

/// The figures of one table, with the engines of each piece of work together.
fn in_order(figures: &[Figure], table: Table) -> Vec<&Figure> {
    let found: Vec<_> = figures.iter().filter(|figure| figure.table == table).collect();
    let mut sorted = found.clone();
    sorted.sort_by_key(|figure| found.iter().position(|first| first.work == figure.work));
    sorted
}

/// Writes each table that has figures into its page, and the chart and the setting with them.
pub fn write(figures: &[Figure], runs: usize) -> Result<()> {
    for (table, page, name, headings) in LAYOUTS {
        if let Some(text) = markdown(&in_order(figures, table), headings) {
            write_part(page, name, &text)?;
        }
    }
    let mut charted = in_order(figures, Table::Time);
    charted.retain(|figure| figure.engine == Engine::Terraform);
    if !charted.is_empty() {
        fs::write(checkout().join("docs/performance.svg"), chart::render(&charted))?;
    }
    write_part(USERS, SETTING, &setting(runs)?)
}

/// The manual states one setting for all figures, so some of them can be replaced only in that one.
pub fn check_setting(runs: usize) -> Result<()> {
    let ([_, stated, _], setting) = (split(USERS, SETTING)?, setting(runs)?);
    ensure!(
        stated.trim() == setting.trim(),
        "{USERS} states another setting than this one, so write all rows:\n{setting}"
    );
    Ok(())
}

/// A page's text before, in and after the part with this name.
fn split(page: &str, name: &str) -> Result<[String; 3]> {
    let text = fs::read_to_string(checkout().join(page))?;
    let start = format!("<!-- written by cargo xtask bench: {name} -->\n");
    let lost = || format!("{page} has lost the markers of `{name}`");
    let (before, rest) = text.split_once(&start).with_context(lost)?;
    let (part, after) = rest.split_once(END_MARKER).with_context(lost)?;
    Ok([format!("{before}{start}"), part.into(), format!("{END_MARKER}{after}")])
}

fn write_part(page: &str, name: &str, text: &str) -> Result<()> {
    let [before, _, after] = split(page, name)?;
    Ok(fs::write(checkout().join(page), format!("{before}\n{text}\n{after}"))?)
}

fn setting(runs: usize) -> Result<String> {
    let wanted = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
    let system =
        System::new_with_specifics(wanted.with_memory(MemoryRefreshKind::nothing().with_ram()))?;
    Ok(format!(
        "The figures were measured on {} cores of {} with {:.0} GiB ({}). A short command's time is the median of {runs} runs.\n\
         The versions were official provider {OFFICIAL_VERSION}, Terraform {}, OpenTofu {}, trivy {TRIVY_VERSION} and checkov {CHECKOV_VERSION}.\n",
        system.cpus().len(),
        system.cpus().first().map_or("an unknown processor", |cpu| cpu.brand().trim()),
        system.total_memory() as f64 / f64::from(1 << 30),
        gkeform::providers::platform(),
        Engine::Terraform.version(),
        Engine::Tofu.version(),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::figure::{Target, Unit};

    #[test]
    fn every_table_has_its_place_in_the_manual() -> Result<()> {
        for (_, page, name, headings) in LAYOUTS {
            let [_, part, _] = split(page, name)?;
            assert!(part.contains(headings), "{name}");
        }
        split(USERS, SETTING).map(drop)
    }

    #[test]
    fn both_engines_share_a_line_and_either_can_miss_its_goal() {
        let (table, unit, target) = (Table::Time, Unit::Seconds, Target::Times(3.0));
        let figure =
            |engine, values| Figure { table, work: "Plan".into(), engine, unit, values, target };
        let figures = [figure(Engine::Tofu, [1.0, 2.0]), figure(Engine::Terraform, [1.0, 4.0])];
        let text = tables(&figures);
        assert!(text.ends_with("| Plan | 1.00 s | 4.00 s | 4.0x | 2.0x | 3x: **missed** |\n"));
    }
}
