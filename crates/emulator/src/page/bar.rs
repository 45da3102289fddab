//! The bars that show a share or a stretch of time.

use maud::{Markup, html};

/// A stretch of a track, from `start` to `end` as shares of its length.
pub fn bar(class: &str, start: f64, end: f64) -> Markup {
    let [start, end] = [start, end].map(|share| 100.0 * share.clamp(0.0, 1.0));
    html! { i class=(class) style=(format!("left:{start:.2}%;width:{:.2}%", end - start)) {} }
}
