//! The reference of the module's inputs.

use anyhow::Result;
use gkeform_testkit::{Input, module_inputs};

const INTRODUCTION: &str = "\
# The module's inputs

<!-- Written by `cargo xtask generate` from the module's variables and types. -->

These are the inputs of [`modules/gke`](module.md). The first table has the simple ones, and each input that is an object
has a section of its own.

- If the Default column is empty, leaving the attribute out gives GKE's default, or a value that
  [follows from other inputs](module.md#inputs-that-imply-others).
- An attribute that is marked Required has to be given whenever the object that holds it is.
- Values are written as the GKE API writes them: names such as `COS_CONTAINERD`, and durations such as `\"3600s\"`.
- `[*]` stands for each element of a list or a map.
";

pub fn render() -> Result<String> {
    let (plain, nested): (Vec<_>, Vec<_>) =
        module_inputs()?.into_iter().partition(|input| input.attributes.is_empty());
    let mut page =
        format!("{INTRODUCTION}\n| Input | Type | Default | Meaning |\n|---|---|---|---|\n");
    for input in &plain {
        page += &format!("{} {} |\n", row(&input.name, input), input.description);
    }
    for input in &nested {
        page += &format!("\n## `{}`\n\n{}\n\n", input.name, input.description);
        page += "| Attribute | Type | Default |\n|---|---|---|\n";
        for (path, attribute) in input.attributes.iter().flat_map(Input::with_descendants) {
            page += &(row(&path.replace(".x.", "[*].").replace(".0.", "[*]."), attribute) + "\n");
        }
    }
    Ok(page)
}

fn row(path: &str, input: &Input) -> String {
    let default = match &input.default {
        _ if input.is_required => "Required".into(),
        Some(default) => format!("`{default}`"),
        None => String::new(),
    };
    format!("| `{path}` | `{}` | {default} |", input.kind)
}
