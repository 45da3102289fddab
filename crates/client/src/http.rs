//! One attempt at one request.

use crate::{Error, Method, Result, error::root_cause};
use gkeform_model::ApiError;
use reqwest::{RequestBuilder, redirect::Policy};
use serde_json::Value;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use url::Url;

/// A cluster with 1,000 pools is about 3 MB.
const MAX_REPLY: usize = 256 << 20;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Connections, made on first use.
pub struct Http {
    timeout: Duration,
    secure: OnceLock<Result<reqwest::Client, String>>,
    loopback: OnceLock<Result<reqwest::Client, String>>,
    has_connected: AtomicBool,
}

/// A reply's status and JSON. A body that is not JSON is null.
pub struct Reply {
    pub status: u16,
    pub body: Value,
    pub bytes: usize,
}

pub fn server_of(url: &Url) -> String {
    url.origin().ascii_serialization()
}

impl Http {
    pub fn new(timeout: Duration) -> Self {
        let (secure, loopback) = Default::default();
        Self { timeout, secure, loopback, has_connected: false.into() }
    }

    /// Whether an API has answered yet. Until one has, silence suggests a wrong address.
    pub fn has_connected(&self) -> bool {
        self.has_connected.load(Ordering::Relaxed)
    }

    /// Records that an API has answered. An answer from a token server does not count.
    pub fn set_connected(&self) {
        self.has_connected.store(true, Ordering::Relaxed);
    }

    /// Sends a request. The URL must have come from `safe_url`.
    pub async fn exchange(
        &self,
        method: Method,
        url: &Url,
        prepare: impl FnOnce(RequestBuilder) -> RequestBuilder,
    ) -> Result<Reply> {
        let unreachable = |cause, sent| Error::Unreachable { server: server_of(url), cause, sent };
        let failed = |error: reqwest::Error| {
            if error.is_builder() {
                Error::Invalid {
                    problem: "a request header would hold a line break or a control character"
                        .into(),
                    hint: "Check the access token, `billing_project` and `request_reason`.",
                }
            } else {
                unreachable(root_cause(&error), !error.is_connect())
            }
        };
        let client =
            self.client(url).as_ref().map_err(|cause| unreachable(cause.clone(), false))?;
        let request = prepare(client.request(method, url.clone()));
        let mut response = request.send().await.map_err(failed)?;
        let status = response.status().as_u16();
        let mut body = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(failed)? {
            body.extend_from_slice(&chunk);
            if body.len() > MAX_REPLY {
                return Err(Error::BadReply {
                    server: server_of(url),
                    status,
                    problem: "over 256 MiB",
                });
            }
        }
        let bytes = body.len();
        Ok(Reply { status, body: serde_json::from_slice(&body).unwrap_or_default(), bytes })
    }

    fn client(&self, url: &Url) -> &Result<reqwest::Client, String> {
        let builder = || {
            reqwest::Client::builder()
                .user_agent(concat!("gkeform/", env!("CARGO_PKG_VERSION")))
                .redirect(Policy::none())
                .connect_timeout(CONNECT_TIMEOUT)
                .timeout(self.timeout)
        };
        let build = |builder: reqwest::ClientBuilder| builder.build().map_err(|e| root_cause(&e));
        match url.scheme() {
            // Plain HTTP goes only to loopback. It skips the proxy, which would see the token, and
            // the system's TLS roots, which take milliseconds to load.
            "http" => self.loopback.get_or_init(|| build(builder().no_proxy().tls_certs_only([]))),
            _ => self.secure.get_or_init(|| build(builder())),
        }
    }
}

impl Reply {
    /// The reply if it is a success with a JSON object, else the error that it stands for.
    pub fn checked(self, url: &Url) -> Result<Self> {
        let status = self.status;
        let bad = |problem| Error::BadReply { server: server_of(url), status, problem };
        match status {
            200..300 if self.body.is_object() => Ok(self),
            200..300 => Err(bad("something other than a JSON object")),
            _ => Err(ApiError::from_reply(status, &self.body)
                .map_or_else(|| bad("something other than an error of Google's"), Error::Api)),
        }
    }
}
