//! One measurement beside what it is compared with, and whether it meets its target.

use anyhow::Result;
use gkeform_testkit::Engine;

/// The table that a figure stands in. Each compares with something else.
#[derive(Clone, Copy, PartialEq)]
pub enum Table {
    Time,
    Cost,
    Operations,
    Changes,
    Growth,
    Sandbox,
    Review,
    ReviewGrowth,
    Front,
    RehearsalGrowth,
    Run,
    Module,
    ModuleGrowth,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Seconds,
    Mebibytes,
    Count,
}

#[derive(Clone, Copy)]
pub enum Target {
    None,
    /// The other figure is at least this many times ours.
    Times(f64),
    AtMost(f64),
    /// Ours is at most this many times the other figure.
    GrowsAtMost(f64),
    /// Ours exceeds the other figure by less than this.
    AddsUnder(f64),
}

pub struct Figure {
    pub table: Table,
    pub work: String,
    pub engine: Engine,
    pub unit: Unit,
    /// Ours, then what it is compared with.
    pub values: [f64; 2],
    pub target: Target,
}

impl Figure {
    /// Work, engine, the two values, how they compare, and the target.
    pub fn cells(&self) -> [String; 6] {
        let [ours, other] = self.values.map(|value| self.show(value));
        [self.work.clone(), self.engine.to_string(), ours, other, self.comparison(), self.verdict()]
    }

    pub fn comparison(&self) -> String {
        let [ours, other] = self.values;
        match self.table {
            Table::Sandbox => format!("{:+.0} ms", (ours - other) * 1e3),
            Table::Growth | Table::ReviewGrowth | Table::RehearsalGrowth => {
                format!("{:.1}x", ours / other)
            }
            Table::Front => format!("{:.2}x", ours / other),
            _ if ours == 0.0 => String::new(),
            _ => format!("{:.1}x", other / ours),
        }
    }

    /// The target in words, and whether it is met.
    fn judged(&self) -> Option<(String, bool)> {
        let [ours, other] = self.values;
        match self.target {
            Target::None => None,
            Target::Times(times) => Some((format!("{times}x"), other >= ours * times)),
            Target::AtMost(most) => Some((format!("at most {}", self.show(most)), ours <= most)),
            Target::GrowsAtMost(times) => {
                Some((format!("at most {times}x"), ours <= other * times))
            }
            Target::AddsUnder(extra) => {
                Some((format!("under +{} ms", extra * 1e3), ours - other < extra))
            }
        }
    }

    pub fn is_missed(&self) -> bool {
        self.judged().is_some_and(|(_, is_met)| !is_met)
    }

    pub fn verdict(&self) -> String {
        let Some((target, is_met)) = self.judged() else { return String::new() };
        format!("{target}: {}", if is_met { "met" } else { "**missed**" })
    }

    pub fn show(&self, value: f64) -> String {
        match self.unit {
            Unit::Seconds if value < 1.0 => format!("{:.0} ms", value * 1e3),
            Unit::Seconds => format!("{value:.2} s"),
            Unit::Mebibytes => format!("{value:.0} MiB"),
            Unit::Count => format!("{value}"),
        }
    }
}

/// The median of each side's samples.
pub fn medians(samples: &[[f64; 2]]) -> [f64; 2] {
    [0, 1].map(|side| {
        let mut values: Vec<_> = samples.iter().map(|sample| sample[side]).collect();
        values.sort_by(f64::total_cmp);
        f64::midpoint(values[(values.len() - 1) / 2], values[values.len() / 2])
    })
}

/// The medians of this many runs of `sample`.
pub fn median_of(runs: usize, mut sample: impl FnMut() -> Result<[f64; 2]>) -> Result<[f64; 2]> {
    Ok(medians(&(0..runs).map(|_| sample()).collect::<Result<Vec<_>>>()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ratio_that_only_rounds_up_to_its_target_misses_it() {
        let values = medians(&[[0.1, 0.499], [9.0, 9.0], [0.0, 0.0]]);
        let (table, unit, target) = (Table::Time, Unit::Seconds, Target::Times(5.0));
        let figure = Figure { table, work: "a".into(), engine: Engine::Tofu, unit, values, target };
        assert_eq!(figure.cells(), ["a", "tofu", "100 ms", "499 ms", "5.0x", "5x: **missed**"]);
    }
}
