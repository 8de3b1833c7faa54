//! Shows that a long bake is under way: as a bar on a terminal, and otherwise as lines in the log.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use sortie_server::{BakeProgress, ImportObserver};

/// The directive that lets this module's lines into a log that otherwise has only warnings.
pub(crate) const LOG_FILTER: &str = concat!(module_path!(), "=info");

const STEPS: u64 = 1000;
const BAR_TEMPLATE: &str = "Baking {msg} [{bar:30}] {percent:>3}% {elapsed}";
const BAR_DELAY: Duration = Duration::from_millis(500);
const BAR_INTERVAL: Duration = Duration::from_millis(100);
/// A map that breaks a limit is refused sooner than this, so that its cause is the only line.
const LOG_DELAY: Duration = Duration::from_secs(3);
const LOG_INTERVAL: Duration = Duration::from_secs(5);

/// Where the progress of a long bake goes.
#[derive(Clone, Copy)]
pub(crate) enum ProgressOutput {
    Bar,
    Log,
}

impl ProgressOutput {
    /// A bar if stderr is a terminal that can draw one, and the log is not JSON.
    pub(crate) fn for_stderr() -> Self {
        if ProgressDrawTarget::stderr().is_hidden() || super::log::is_json() { Self::Log } else { Self::Bar }
    }

    /// Shows the position of a hidden bar from time to time, until the bake ends.
    fn show(self, bar: &ProgressBar, name: String, ended: &Receiver<()>) {
        let is_baking_after = |wait| ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
        match self {
            Self::Bar if is_baking_after(BAR_DELAY) => {
                let style = ProgressStyle::with_template(BAR_TEMPLATE).expect("the template is valid");
                bar.set_style(style.progress_chars("=> "));
                bar.set_message(name);
                bar.set_draw_target(ProgressDrawTarget::stderr());
                while is_baking_after(BAR_INTERVAL) {
                    bar.tick();
                }
                bar.finish_and_clear();
            }
            Self::Bar => {}
            Self::Log => {
                let mut wait = LOG_DELAY;
                while is_baking_after(wait) {
                    tracing::info!(map = name, percent = bar.position() * 100 / STEPS, "baking the map");
                    wait = LOG_INTERVAL;
                }
            }
        }
    }
}

impl ImportObserver for ProgressOutput {
    fn will_bake(&self, name: &str) -> BakeProgress {
        let display = ProgressDisplay::start(*self, name.into());
        Box::new(move |share| display.advance_to(share))
    }
}

/// The thread that shows one bake. Dropping this clears the bar, before anything else is printed.
struct ProgressDisplay {
    bar: ProgressBar,
    end: Sender<()>,
    thread: Option<JoinHandle<()>>,
}

impl ProgressDisplay {
    fn start(output: ProgressOutput, name: String) -> Self {
        let bar = ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::hidden());
        let (end, ended) = mpsc::channel();
        let shown = bar.clone();
        let show = move || output.show(&shown, name, &ended);
        // With no thread to spare, the bake goes on unseen.
        Self { bar, end, thread: thread::Builder::new().name("progress".into()).spawn(show).ok() }
    }

    fn advance_to(&self, share: f32) {
        let position = (share * STEPS as f32) as u64;
        self.bar.update(|state| state.set_pos(state.pos().max(position)));
    }
}

impl Drop for ProgressDisplay {
    fn drop(&mut self) {
        _ = self.end.send(());
        if let Some(thread) = self.thread.take() {
            _ = thread.join();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_that_lags_does_not_take_the_bar_back() {
        let display = ProgressDisplay::start(ProgressOutput::Log, "docks".into());
        let position_after = |share| {
            display.advance_to(share);
            display.bar.position()
        };
        assert_eq!([0.25, 0.5, 0.375, 1.0].map(position_after), [250, 500, 500, STEPS]);
    }
}
