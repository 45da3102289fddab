//! HTTP requests to an emulator that holds a cluster, served in this process with no socket.
//!
//! An input is a JSON list of requests. Each has a `line` such as `GET /v1/…`, and may have a `body`.

use crate::{
    cases::Call,
    material::{now, rule_cases, seed_of},
    target::Target,
};
use axum::{
    Router,
    body::{Body, to_bytes},
    http::Request,
};
use futures_util::FutureExt;
use gkeform_emulator::{Options, Speed, service};
use gkeform_model::{api, json::JsonPath};
use serde_json::{Value as Json, json};
use tower_service::Service;

pub const TARGET: Target = Target { name: "emulator", check, seeds, words: WORDS };

const WORDS: &[&[u8]] = &[
    b"GET",
    b"POST",
    b"PUT",
    b"PATCH",
    b"DELETE",
    b"/v1",
    b"/locations/-",
    b"%2F",
    b"%00",
    b"%C3%A9",
    b"?filter=",
    b"&pageToken=",
    b"&pageSize=",
    b"&maxResults=",
    b"+eq+",
    b"+AND+",
    b"4294967295",
    b"/0",
    b"/32",
    b"1.35",
    b"latest",
    LAST_OPERATION.as_bytes(),
];

/// In a line, this stands for the name of the last operation, which no fuzzer could guess.
const LAST_OPERATION: &str = "LAST_OPERATION";

/// With more, one input would take the time of many.
const MOST_REQUESTS: usize = 8;

const CLUSTERS: &str = "/v1beta1/projects/p/locations/us-central1/clusters";

/// Requests that build on each other, and those to the other services and the emulator's controls.
const SEQUENCES: &str = include_str!("../../seeds/requests.json");

struct Emulator {
    router: Router,
    last_operation: String,
    /// A fault may have been asked for, so that a 503 is no longer a failure of ours.
    may_have_faults: bool,
}

impl Emulator {
    fn with_a_cluster() -> Self {
        // Ids are random, and a fault has to repeat.
        fastrand::seed(0);
        let pools = json!([{"name": "a", "initialNodeCount": 1}]);
        let options = Options {
            clusters: vec![json!({"selfLink": format!("{CLUSTERS}/c"), "nodePools": pools})],
            speed: Speed::Stepped,
            start_time: Some(now()),
            ..Options::default()
        };
        let router = service(options).unwrap();
        Self { router, last_operation: String::new(), may_have_faults: false }
    }

    /// The status of the answer, or `None` if the line is not one that HTTP allows.
    fn send(&mut self, line: &str, body: &Json) -> Option<u16> {
        let line = line.replace(LAST_OPERATION, &self.last_operation);
        let (method, target) = line.split_once(' ')?;
        let bytes = if body.is_null() { Body::empty() } else { body.to_string().into() };
        let request = Request::builder().method(method).uri(target).body(bytes).ok()?;
        self.may_have_faults |= body.has("fault");

        // With no latency set, the emulator never waits, and so needs no runtime.
        let Ok(response) = self.router.call(request).now_or_never().unwrap();
        let status = response.status().as_u16();
        let answer = to_bytes(response.into_body(), usize::MAX).now_or_never().unwrap();
        // 501 says that the emulator lacks a method, which is an answer like any other.
        let is_meant = status == 501 || (status == 503 && self.may_have_faults);
        assert!(status < 500 || is_meant, "{line}: {status} {answer:?}");

        if method != "GET"
            && let Ok(answer) = serde_json::from_slice::<Json>(&answer.unwrap_or_default())
            && answer.has("operationType")
        {
            self.last_operation = answer.str_at("name").into();
        }
        Some(status)
    }
}

fn check(input: &[u8]) -> bool {
    let Ok(requests) = serde_json::from_slice::<Vec<Json>>(input) else { return false };
    let mut emulator = Emulator::with_a_cluster();
    let (mut is_served, mut has_changed) = (true, false);
    for request in requests.iter().take(MOST_REQUESTS) {
        let line = request.str_at("line");
        let status = emulator.send(line, &request["body"]);
        is_served &= status.is_some();
        has_changed |= status == Some(200) && !line.starts_with("GET");
    }
    if has_changed {
        check_what_is_left(&mut emulator);
    }
    is_served
}

/// Whatever the emulator has accepted, it can finish it and show the result.
fn check_what_is_left(emulator: &mut Emulator) {
    for command in ["clearFaults", "finishOperations"] {
        assert_eq!(emulator.send("POST /emulator/control", &json!(command)), Some(200));
    }
    assert_eq!(emulator.send("GET /", &Json::Null), Some(200));
    emulator.send("GET /v1/projects/p/locations/-/clusters", &Json::Null);
    // The seeds create their clusters under the second name.
    for name in ["c", "main"] {
        let line = format!("GET /cluster?project=p&location=us-central1&name={name}");
        emulator.send(&line, &Json::Null);
    }
}

fn seeds() -> Vec<Vec<u8>> {
    let mut inputs: Vec<Json> = serde_json::from_str(SEQUENCES).unwrap();
    for method in api::METHODS.iter() {
        let item = if method.id.contains("operations.") { LAST_OPERATION } else { "c" };
        let mut variables = ["p", "us-central1", item, "a"].into_iter();
        let mut line = format!("{} /v1beta1", method.verb);
        for segment in method.path.split('/') {
            line += &match segment.split_once('}') {
                Some((_, verb)) => format!("/{}{verb}", variables.next().unwrap()),
                None => format!("/{segment}"),
            };
        }
        inputs.push(json!([{"line": line, "body": {}}]));
    }
    inputs.extend(rule_cases().into_iter().map(creation));
    inputs.iter().map(seed_of).collect()
}

fn creation(case: Call) -> Json {
    if case.cluster.is_some() {
        json!([{"line": format!("POST {CLUSTERS}/c/nodePools"), "body": {"nodePool": case.wanted}}])
    } else {
        let line = format!("POST {}", CLUSTERS.replace("us-central1", &case.location));
        json!([{"line": line, "body": {"cluster": case.wanted}}])
    }
}
