//! Carries lines to a thread that writes them, and drops those that do not fit or cannot be written.
//!
//! `tracing-appender` does much the same, but it does not count a write that fails, and as it stops it can
//! block on the very pipe that nobody is reading.

use std::io::{self, ErrorKind, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use prometheus::IntCounter;

const MAX_QUEUED_LINES: usize = 1024;
/// The least time between two lines that say how many were dropped.
const REPORT_INTERVAL: Duration = Duration::from_secs(10);

pub(super) struct LogQueue {
    lines: SyncSender<Vec<u8>>,
    /// Lines that are queued or being written.
    in_flight: Arc<AtomicUsize>,
    unwritten: IntCounter,
}

impl LogQueue {
    /// Starts the thread. It calls `report` every so often.
    pub(super) fn start(
        out: impl Write + Send + 'static,
        unwritten: IntCounter,
        mut report: impl FnMut() + Send + 'static,
    ) -> io::Result<Self> {
        let (sender, lines) = mpsc::sync_channel::<Vec<u8>>(MAX_QUEUED_LINES);
        let queue = Self { lines: sender, in_flight: Arc::default(), unwritten: unwritten.clone() };
        let in_flight = queue.in_flight.clone();
        thread::Builder::new().name("log".into()).spawn(move || {
            let mut out = LineWriter { out, is_mid_line: false };
            let mut reported_at = Instant::now();
            loop {
                match lines.recv_timeout(REPORT_INTERVAL.saturating_sub(reported_at.elapsed())) {
                    Ok(line) => {
                        unwritten.inc_by(out.write_line(&line).is_err().into());
                        in_flight.fetch_sub(1, Ordering::Release);
                    }
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => return,
                }
                if reported_at.elapsed() >= REPORT_INTERVAL {
                    report();
                    reported_at = Instant::now();
                }
            }
        })?;
        Ok(queue)
    }

    /// Queues a line, or drops it if the queue is full. It never blocks.
    pub(super) fn push(&self, line: Vec<u8>) {
        self.in_flight.fetch_add(1, Ordering::Relaxed);
        if self.lines.try_send(line).is_err() {
            self.in_flight.fetch_sub(1, Ordering::Relaxed);
            self.unwritten.inc();
        }
    }

    /// Waits until every line has been written or dropped, or the time is up.
    pub(super) fn flush_within(&self, timeout: Duration) {
        let start = Instant::now();
        while self.in_flight.load(Ordering::Acquire) > 0 && start.elapsed() < timeout {
            thread::sleep(Duration::from_millis(1));
        }
    }
}

/// The formatter hands over each line in one call.
impl Write for &LogQueue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.push(line.to_vec());
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Logs the counts of dropped lines whenever they have risen. They are totals since the start, as a report
/// can be lost too.
pub(super) fn report_drops(over_rate: IntCounter, unwritten: IntCounter) -> impl FnMut() {
    let mut reported = [0, 0];
    move || {
        let totals @ [rate, unwritten] = [over_rate.get(), unwritten.get()];
        if std::mem::replace(&mut reported, totals) != totals {
            tracing::warn!(rate, unwritten, "log lines dropped so far");
        }
    }
}

/// Writes whole lines. If a disk fills in the middle of one, it ends that line before it writes the next.
struct LineWriter<W> {
    out: W,
    is_mid_line: bool,
}

impl<W: Write> LineWriter<W> {
    fn write_line(&mut self, mut line: &[u8]) -> io::Result<()> {
        if self.is_mid_line {
            self.out.write_all(b"\n")?;
            self.is_mid_line = false;
        }
        while !line.is_empty() {
            match self.out.write(line) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()),
                Ok(count) => {
                    line = &line[count..];
                    self.is_mid_line = !line.is_empty();
                }
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};

    use super::*;

    #[test]
    fn lines_that_nobody_reads_are_dropped_and_counted_and_the_rest_come_out_whole() {
        const LINES: u64 = 5000;
        let (reader, writer) = io::pipe().unwrap();
        let unwritten = IntCounter::new("unwritten", "help").unwrap();
        let queue = LogQueue::start(writer, unwritten.clone(), || {}).unwrap();
        for number in 0..LINES {
            queue.push(format!("{number:0>200}\n").into_bytes());
        }
        drop(queue);
        let written: Vec<u64> =
            BufReader::new(reader).lines().map(|it| it.unwrap().parse().unwrap()).collect();
        assert!(unwritten.get() > 0 && written.is_sorted());
        assert_eq!(written.len() as u64 + unwritten.get(), LINES);
    }

    #[test]
    fn a_line_that_a_full_disk_cut_short_does_not_run_into_the_next() {
        let (mut small, mut large) = ([0; 7], [0; 6]);
        let mut writer = LineWriter { out: small.as_mut_slice(), is_mid_line: false };
        let results = ["one\n", "three\n", "four\n"].map(|line| writer.write_line(line.as_bytes()).is_ok());
        writer.out = large.as_mut_slice();
        writer.write_line(b"five\n").unwrap();
        assert_eq!((results, &small, &large), ([true, false, false], b"one\nthr", b"\nfive\n"));
    }
}
