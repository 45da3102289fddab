//! One page of a long list, and the links to the others.

use super::{
    link::{Link, View},
    words,
};
use maud::{Markup, html};

const PAGE_SIZE: usize = 25;

pub struct Page<'a, T> {
    pub items: &'a [T],
    view: &'a View,
    number: usize,
    last: usize,
    total: usize,
}

impl<'a, T> Page<'a, T> {
    /// A link to a page beyond the end gives the last one, since lists shrink.
    pub fn of(all: &'a [T], link: &'a Link) -> Self {
        let last = all.len().div_ceil(PAGE_SIZE).max(1);
        let number = link.page.clamp(1, last);
        let items = all.chunks(PAGE_SIZE).nth(number - 1).unwrap_or_default();
        Self { items, view: &link.view, number, last, total: all.len() }
    }

    /// A list that fits on one page needs no links.
    pub fn links(&self) -> Markup {
        let skipped = (self.number - 1) * PAGE_SIZE;
        let link = |label: &str, number: usize| {
            html! {
                @if number == self.number { span.quiet { (label) } }
                @else { a href=(self.view.url_of_page(number)) { (label) } }
            }
        };
        html! {
            @if self.last > 1 {
                nav.pages aria-label="Pages" {
                    span.shown {
                        (words::number(skipped + 1)) "–" (words::number(skipped + self.items.len()))
                        " of " (words::number(self.total))
                    }
                    (link("First", 1))
                    (link("Previous", (self.number - 1).max(1)))
                    (link("Next", (self.number + 1).min(self.last)))
                    (link("Last", self.last))
                }
            }
        }
    }
}
