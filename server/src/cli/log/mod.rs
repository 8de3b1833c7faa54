//! The log, on stderr. It is bounded and lossy, so that nothing about it can stop or slow a match.

mod queue;
mod throttle;

use std::io::{IsTerminal, Write, stderr};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::ensure;
use prometheus::{IntCounterVec, Opts};
use queue::LogQueue;
use throttle::LogThrottle;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::EnvFilter;
use tracing_subscriber::prelude::*;

use super::settings::LogFormat;

/// The longest that a program which is exiting waits for its last lines to be written.
const FLUSH_TIMEOUT: Duration = Duration::from_millis(400);

static LOG: OnceLock<Log> = OnceLock::new();

struct Log {
    format: LogFormat,
    queue: LogQueue,
    dropped: IntCounterVec,
}

/// Writes the last lines as it is dropped, also when the main thread panics.
pub(crate) struct FlushOnExit;

impl Drop for FlushOnExit {
    fn drop(&mut self) {
        if let Some(log) = LOG.get() {
            log.queue.flush_within(FLUSH_TIMEOUT);
        }
    }
}

/// Starts the log. `default_filter` applies unless `SORTIE_LOG` gives a filter.
pub(crate) fn start(default_filter: &str, format: LogFormat) -> anyhow::Result<()> {
    let given = super::variables::get("SORTIE_LOG").unwrap_or_default().to_string_lossy().replace(' ', "");
    let wanted = if given.is_empty() { default_filter } else { &given };
    // A word that is not a level would be taken for a crate's name, and would silence every other crate.
    let is_valid =
        |part: &str| part.rsplit('=').next().is_some_and(|level| level.parse::<LevelFilter>().is_ok());
    ensure!(
        wanted.split(',').all(is_valid),
        "SORTIE_LOG must be a level such as debug, or a list of crate=level."
    );
    // These log each bad datagram, which would let anyone flood the log. Those of WebRTC also trace its passwords.
    let silenced = "renetcode=off,renet=off,str0m=off,is=off,dimpl=off,sctp_proto=off,tungstenite=off";
    let filter = EnvFilter::new(format!("{silenced},{wanted}"));

    let dropped = Opts::new("log_dropped_lines_total", "Log lines that were left out.");
    let dropped = IntCounterVec::new(dropped, &["reason"])?;
    let [over_rate, unwritten] = ["rate", "unwritten"].map(|reason| dropped.with_label_values(&[reason]));
    let throttle = LogThrottle::new(over_rate.clone());
    let queue = LogQueue::start(stderr(), unwritten.clone(), queue::report_drops(over_rate, unwritten))?;
    let log = LOG.get_or_init(|| Log { format, queue, dropped });

    let lines = tracing_subscriber::fmt::layer().with_target(false).with_writer(|| &log.queue);
    // The layer would report a failure with `eprintln!`, which panics when stderr is closed.
    let lines = lines.log_internal_errors(false);
    let lines = match format {
        LogFormat::Plain => lines.with_ansi(stderr().is_terminal()).boxed(),
        LogFormat::Json => lines.json().flatten_event(true).boxed(),
    };
    tracing_subscriber::registry().with(filter).with(throttle).with(lines).init();
    // The default hook writes to stderr itself, from the thread of the room that has panicked.
    std::panic::set_hook(Box::new(|panic| {
        let backtrace = std::backtrace::Backtrace::capture();
        match backtrace.status() {
            std::backtrace::BacktraceStatus::Captured => tracing::error!(%backtrace, "{panic}"),
            _ => tracing::error!("{panic}"),
        }
    }));
    Ok(())
}

/// The count of lines that were left out, once the log has started.
pub(crate) fn metric() -> Option<IntCounterVec> {
    LOG.get().map(|log| log.dropped.clone())
}

/// Whether a program is reading the log, so that nothing else may go to stderr.
pub(crate) fn is_json() -> bool {
    LOG.get().is_some_and(|log| log.format == LogFormat::Json)
}

/// Says why the program is about to exit: in one bare line, unless a program is reading the log.
pub(crate) fn fatal(error: &anyhow::Error) {
    let line = format!("{error:#}\n");
    match LOG.get() {
        Some(Log { format: LogFormat::Json, .. }) => tracing::error!("{error:#}"),
        Some(Log { format: LogFormat::Plain, queue, .. }) => queue.push(line.into_bytes()),
        None => _ = stderr().write_all(line.as_bytes()),
    }
}
