//! Provider functions: the official ones, which take ids apart, and our own.

mod attributes;
mod ids;

use gkeform_plugin::{Accepts, Function, FunctionError, Parameter};
use gkeform_rules::{
    capacity::{nodes_in_pod_range, pod_block_prefix, prefix_of},
    maintenance::{RecurringWindow, WeeklyError, weekly_window},
};
use gkeform_value::{Type, Value};

const WINDOW_ATTRIBUTES: [&str; 3] = ["start_time", "end_time", "recurrence"];

pub fn all() -> Vec<Function> {
    let parameter = |name, ty| Parameter { name, accepts: Accepts::Value(ty) };
    let mut functions = ids::all();
    functions.push(Function {
        name: "maintenance_window",
        summary: "Builds a recurring maintenance window from days of the week, a start time, a \
                  length in hours and a time zone.",
        parameters: vec![
            parameter("days", Type::list(Type::String)),
            parameter("start", Type::String),
            parameter("hours", Type::Number),
            parameter("time_zone", Type::String),
        ],
        returns: Type::Object(WINDOW_ATTRIBUTES.map(|name| (name.into(), Type::String)).into()),
    });
    functions.push(Function {
        name: "pod_range_nodes",
        summary: "Returns how many nodes fit in a pod range, at a given maximum of pods per node.",
        parameters: vec![
            parameter("range", Type::String),
            parameter("max_pods_per_node", Type::Number),
        ],
        returns: Type::Number,
    });
    functions.push(attributes::function());
    functions
}

pub fn call(name: &str, arguments: &[Value]) -> Result<Value, FunctionError> {
    match (name, arguments) {
        ("maintenance_window", [days, start, hours, zone]) => {
            maintenance_window(days, text(start), hours, text(zone))
        }
        ("pod_range_nodes", [range, max_pods]) => pod_range_nodes(text(range), max_pods),
        (attributes::NAME, [written, ty]) => attributes::check(written, ty),
        _ => ids::call(name, arguments.first().map_or("", text)),
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn wrong(argument: u8, text: impl ToString) -> FunctionError {
    FunctionError { text: text.to_string(), argument: Some(argument) }
}

fn maintenance_window(
    days: &Value,
    start: &str,
    hours: &Value,
    zone: &str,
) -> Result<Value, FunctionError> {
    let days: Vec<_> = days.items().iter().map(text).collect();
    let window = weekly_window(&days, start, hours.as_f64().unwrap_or_default(), zone);
    let RecurringWindow { first, recurrence } = window.map_err(|error| match error {
        WeeklyError::Day(_) | WeeklyError::NoDays => wrong(0, error),
        WeeklyError::Start(_) => wrong(1, error),
        WeeklyError::Length => wrong(2, error),
        WeeklyError::Zone(_) => wrong(3, error),
    })?;
    let values = [first.start.to_string(), first.end.to_string(), recurrence];
    Ok(Value::object(WINDOW_ATTRIBUTES.into_iter().zip(values.map(Value::from))))
}

fn pod_range_nodes(range: &str, max_pods: &Value) -> Result<Value, FunctionError> {
    let prefix = prefix_of(range.trim()).ok_or_else(|| {
        wrong(
            0,
            format!("{range:?} is not an IPv4 range. Write one such as \"10.4.0.0/14\" or \"/14\""),
        )
    })?;
    let pods = max_pods.as_i64().filter(|pods| (8..=512).contains(pods));
    let pods = pods.ok_or_else(|| wrong(1, "GKE takes a whole number from 8 to 512"))?;
    Ok(nodes_in_pod_range(prefix, pod_block_prefix(pods, true)).cast_signed().into())
}
