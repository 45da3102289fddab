//! The official provider's functions, which take resource ids apart.

use gkeform_model::{is_zone, region_of};
use gkeform_plugin::{Accepts, Function, FunctionError, Parameter};
use gkeform_value::{Type, Value};

/// What a function takes from its one argument.
#[derive(Clone, Copy)]
enum Part {
    /// The segment after this one.
    After(&'static str),
    Name,
    Region,
}

const FUNCTIONS: [(&str, &str, Part); 6] = [
    ("project_from_id", "The project in an id or link.", Part::After("projects")),
    ("location_from_id", "The location in an id or link.", Part::After("locations")),
    ("region_from_id", "The region in an id or link.", Part::After("regions")),
    ("zone_from_id", "The zone in an id or link.", Part::After("zones")),
    ("name_from_id", "The short name at the end of an id or link.", Part::Name),
    ("region_from_zone", "The region that holds a zone.", Part::Region),
];

pub fn all() -> Vec<Function> {
    let describe = |(name, summary, part)| {
        let parameter = if matches!(part, Part::Region) { "zone" } else { "id" };
        let parameters = vec![Parameter { name: parameter, accepts: Accepts::Value(Type::String) }];
        Function { name, summary, parameters, returns: Type::String }
    };
    FUNCTIONS.map(describe).into()
}

pub fn call(name: &str, argument: &str) -> Result<Value, FunctionError> {
    let part = FUNCTIONS.iter().find(|(known, ..)| *known == name).map(|(.., part)| *part);
    let (found, expected) = match part {
        Some(Part::After(kind)) => (
            argument.split('/').skip_while(|segment| *segment != kind).nth(1),
            format!("an id that holds `{kind}/NAME`"),
        ),
        Some(Part::Name) => {
            (argument.rsplit_once('/').map(|(_, name)| name), "an id that ends in `/NAME`".into())
        }
        Some(Part::Region) => {
            (is_zone(argument).then(|| region_of(argument)), "a zone such as us-east1-b".into())
        }
        None => {
            return Err(FunctionError { text: format!("no function `{name}`"), argument: None });
        }
    };
    found.filter(|part| !part.is_empty()).map(Value::from).ok_or_else(|| FunctionError {
        text: format!("`{argument}` is not {expected}"),
        argument: Some(0),
    })
}

#[cfg(test)]
mod tests {
    use super::call;

    #[test]
    fn each_function_takes_its_part_or_says_what_is_missing() {
        let id = "projects/p/locations/us-east1-b/clusters/c";
        assert_eq!(call("project_from_id", id), Ok("p".into()));
        assert_eq!(call("location_from_id", id), Ok("us-east1-b".into()));
        assert_eq!(call("name_from_id", id), Ok("c".into()));
        assert_eq!(call("region_from_zone", "us-east1-b"), Ok("us-east1".into()));
        assert!(call("zone_from_id", id).unwrap_err().text.ends_with("holds `zones/NAME`"));
        assert!(call("region_from_zone", "us-east1").is_err());
    }
}
