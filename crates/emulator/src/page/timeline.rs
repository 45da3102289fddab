//! The latest operations, each with a bar for its modelled duration.

use super::bar::bar;
use crate::journal::OperationRecord;
use maud::{Markup, html};

const MAX_OPERATIONS: usize = 50;

pub fn render<'a>(newest_first: impl Iterator<Item = &'a OperationRecord>) -> Markup {
    let operations: Vec<_> = newest_first.take(MAX_OPERATIONS).collect();
    let Some(longest) = operations.iter().map(|operation| operation.modelled_seconds).max() else {
        return html! {};
    };
    html! {
        section.timeline {
            h2 { "Operations" }
            table {
                tr { th { "Started" } th { "Type" } th { "Target" } th { "What" } th colspan="2" { "Modelled duration" } }
                @for operation in operations {
                    @let seconds = operation.modelled_seconds;
                    @let class = if operation.error.is_some() { "bad" } else if operation.done { "used" } else { "busy" };
                    tr {
                        td { (operation.start.strftime("%-d %b %H:%M")) }
                        td { (operation.operation_type) }
                        td { b { (operation.target()) } }
                        td.text { (operation.summary()) }
                        td.wide { div.track { (bar(class, 0.0, seconds as f64 / longest.max(1) as f64)) } }
                        td.number { (format!("{}:{:02}", seconds / 60, seconds % 60)) }
                    }
                }
            }
        }
    }
}
