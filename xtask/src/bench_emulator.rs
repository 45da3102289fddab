//! `cargo xtask bench-emulator`: start-up, memory, reads and writes of `gkeform emulator --data`.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    time::Instant,
};

const REGIONS: [&str; 11] = [
    "us-central1",
    "us-east1",
    "us-east4",
    "us-west1",
    "us-west2",
    "europe-west1",
    "europe-west2",
    "europe-west3",
    "europe-west4",
    "asia-east1",
    "asia-northeast1",
];
const POOLS_EACH: usize = 10;
const SAMPLES: usize = 501;

#[derive(clap::Args)]
pub struct Args {
    /// A folder with `gkeform` [default: what `cargo install` makes of the last commit]
    #[arg(long, value_name = "DIR")]
    bin_dir: Option<PathBuf>,
}

struct Server {
    process: Child,
    connection: BufReader<TcpStream>,
    clusters: usize,
}

impl Server {
    /// Returns once the first request has been answered.
    fn start(program: &Path, data: &Path) -> Result<Self> {
        let mut command = Command::new(program);
        command.args(["emulator", "--listen", "0", "--data"]).arg(data);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let url = BufReader::new(process.stdout.take().context("no pipe")?).lines().next();
        let stream = TcpStream::connect(
            url.context("the emulator did not start")??.trim_start_matches("http://"),
        )?;
        stream.set_nodelay(true)?;
        let mut server = Self { process, connection: BufReader::new(stream), clusters: 0 };
        server.call("GET", "/v1/projects/p", &Value::Null)?;
        Ok(server)
    }

    /// The milliseconds until the whole of a successful answer has arrived.
    fn call(&mut self, verb: &str, path: &str, body: &Value) -> Result<f64> {
        let body = body.to_string();
        let request = format!(
            "{verb} {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        let start = Instant::now();
        self.connection.get_mut().write_all(request.as_bytes())?;
        let lines = self.connection.by_ref().lines();
        let head: Vec<String> = lines
            .take_while(|line| !line.as_ref().is_ok_and(String::is_empty))
            .collect::<io::Result<_>>()?;
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: "));
        let mut answer = vec![0; length.context("an answer has no length")?.parse()?];
        self.connection.read_exact(&mut answer)?;
        let elapsed = milliseconds(start);
        ensure!(head[0].contains(" 200 "), "{verb} {path}: {}", String::from_utf8_lossy(&answer));
        Ok(elapsed)
    }

    fn create(&mut self, index: usize) -> Result<f64> {
        let pools: Vec<_> = (0..POOLS_EACH)
            .map(|pool| json!({"name": format!("p{pool}"), "initialNodeCount": 1}))
            .collect();
        self.call(
            "POST",
            &parent(index),
            &json!({"cluster": {"name": format!("c{index}"), "nodePools": pools}}),
        )
    }

    fn grow_to(&mut self, clusters: usize) -> Result<()> {
        (self.clusters..clusters).try_for_each(|index| self.create(index).map(drop))?;
        self.clusters = clusters;
        Ok(())
    }

    /// A different cluster for each sample, so that no cache hides the size.
    fn some_cluster(&self, sample: usize) -> String {
        cluster(sample * 37 % self.clusters)
    }

    fn peak_mebibytes(&self) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.id()));
        let status = status.context("memory is measured on Linux only")?;
        let peak =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
        Ok(peak.context("no peak is reported")?.parse::<f64>()? / 1024.0)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

fn parent(index: usize) -> String {
    format!("/v1beta1/projects/p/locations/{}/clusters", REGIONS[index % REGIONS.len()])
}

fn cluster(index: usize) -> String {
    format!("{}/c{index}", parent(index))
}

fn milliseconds(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e3
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

type Work = fn(&mut Server, usize) -> Result<f64>;

const WRITES: [(&str, Work); 2] = [
    ("resize a pool", |server, sample| {
        let path = format!("{}/nodePools/p0:setSize", server.some_cluster(sample));
        server.call("POST", &path, &json!({"nodeCount": 2 + sample % 7}))
    }),
    ("create a cluster of 10 pools", |server, _| {
        let elapsed = server.create(server.clusters)?;
        server.call("DELETE", &cluster(server.clusters), &Value::Null).map(|_| elapsed)
    }),
];

/// The median on each server. They take turns, so both meet the same load on the machine.
fn medians(servers: &mut [Server; 2], work: Work) -> Result<[f64; 2]> {
    let mut samples = [Vec::new(), Vec::new()];
    for sample in 0..SAMPLES {
        for (server, samples) in servers.iter_mut().zip(&mut samples) {
            samples.push(work(server, sample)?);
        }
    }
    Ok(samples.map(median))
}

pub fn run(args: &Args) -> Result<()> {
    let program = args.bin_dir.clone().map_or_else(crate::installed::from_git, Ok)?.join("gkeform");
    let folder = tempfile::tempdir()?;
    let start = |name: &str| Server::start(&program, &folder.path().join(name));
    let timed_start = |name: &str| {
        let began = Instant::now();
        start(name).map(|_server| milliseconds(began))
    };
    let mut all_met = true;
    let mut report = |work: &str, value: f64, unit: &str, limit: Option<f64>| {
        let target = limit.map(|limit| {
            format!("under {limit} {unit}: {}", if value < limit { "met" } else { "**missed**" })
        });
        println!("| {work} | {value:.2} {unit} | {} |", target.unwrap_or_default());
        all_met &= limit.is_none_or(|limit| value < limit);
    };

    let starts = (0..21).map(|run| timed_start(&format!("empty{run}"))).collect::<Result<_>>()?;
    report("start to first answer, empty", median(starts), "ms", Some(50.0));
    let mut servers = [start("small")?, start("large")?];
    servers[0].grow_to(100)?;
    servers[1].grow_to(1_000)?;
    let read: Work =
        |server, sample| server.call("GET", &server.some_cluster(sample), &Value::Null);
    report("read one of 1,000 clusters", medians(&mut servers, read)?[1], "ms", Some(2.0));
    for (name, write) in WRITES {
        let [small, large] = medians(&mut servers, write)?;
        report(&format!("{name}, among 1,000 clusters"), large, "ms", None);
        report("the same, against among 100", large / small, "times", Some(2.0));
    }
    report(
        "peak memory, 1,000 clusters and 10,000 pools",
        servers[1].peak_mebibytes()?,
        "MiB",
        Some(500.0),
    );
    drop(servers);
    report("start to first answer, with those on disk", timed_start("large")?, "ms", Some(300.0));
    ensure!(all_met, "a target was missed");
    Ok(())
}
