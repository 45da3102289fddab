//! The emulator under Google's own clients, and as a command.

mod command;
#[cfg(target_os = "linux")]
pub mod dns_endpoint;
mod environment;
mod gcloud;
mod kubernetes;
mod official;
mod old_official;
mod page;
mod python;

use anyhow::{Context, Result};
use gkeform_testkit::{Output, Run, binary};
use serde_json::Value;
use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Command, Stdio},
};

const CLUSTERS: &str = "/v1/projects/p/locations/us-central1/clusters";

fn gkeform_emulator(args: &[&str]) -> Result<Command> {
    let mut command = Command::new(binary("gkeform")?);
    command.arg("emulator").args(args);
    Ok(command)
}

/// `gkeform emulator` on a free port. Dropping it is a `kill -9`.
struct Server {
    process: Child,
    url: String,
}

impl Server {
    fn start(args: &[&str]) -> Result<Self> {
        let mut command = gkeform_emulator(&["--listen", "0"])?;
        let mut process =
            command.args(args).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let line = BufReader::new(process.stdout.take().context("no pipe")?).lines().next();
        Ok(Self { url: line.context("the emulator did not start")??, process })
    }

    fn control(&self, args: &[&str]) -> Result<Output> {
        gkeform_emulator(args)?.env("GKEFORM_EMULATOR", &self.url).capture()
    }

    fn call(&self, verb: &str, path: &str, body: &Value) -> Result<Value> {
        call(&self.url, verb, path, body)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn call(url: &str, verb: &str, path: &str, body: &Value) -> Result<Value> {
    let mut stream = TcpStream::connect(url.trim_start_matches("http://"))?;
    let body = body.to_string();
    stream.write_all(
        format!("{verb} {path} HTTP/1.0\r\nContent-Length: {}\r\n\r\n{body}", body.len())
            .as_bytes(),
    )?;
    let mut answer = String::new();
    stream.read_to_string(&mut answer)?;
    Ok(answer.split_once("\r\n\r\n").context("no answer")?.1.parse()?)
}
