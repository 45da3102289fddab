//! Lists that come in pages.

use crate::{
    edit::JsonEdit,
    reply::{Failure, Request, Result},
};
use serde_json::{Value, json};

/// One page of `items` under `field`. The token is the index of the page's first item.
pub fn page<T>(
    request: &Request,
    field: &str,
    largest: usize,
    items: impl Iterator<Item = T>,
    view: impl Fn(T) -> Value,
) -> Result<Value> {
    let number = |name: &str| {
        let invalid = |_| Failure::invalid(format!("Invalid value for field '{name}'."));
        request.parameter(name).map(|text| text.parse::<u32>().map_err(invalid)).transpose()
    };
    let start = number("pageToken")?.unwrap_or(0) as usize;
    let asked = number("maxResults")?.or(number("pageSize")?).filter(|size| *size > 0);
    let size = asked.map_or(largest, |size| largest.min(size as usize));
    let mut items = items.skip(start).fuse();
    let mut reply = json!({});
    reply.put(field, items.by_ref().take(size).map(view).collect::<Value>());
    reply.put("nextPageToken", items.next().map(|_| (start + size).to_string()));
    Ok(reply)
}
