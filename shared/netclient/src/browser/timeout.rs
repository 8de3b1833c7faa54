//! Timeouts that do not count the time for which the page was blocked.

use std::pin::pin;
use std::time::Duration;

use futures_util::future::{Either, select};
use gloo_timers::future::sleep;

const STEP: Duration = Duration::from_millis(250);

/// Gives up on `work` after `limit`.
///
/// The limit is counted in short timers, one after another. After a frame that took seconds, a single timer would be
/// due together with the answer that had been waiting all along, and could win.
pub(super) async fn within<T>(limit: Duration, work: impl Future<Output = T>) -> Option<T> {
    let countdown = async {
        for _ in 0..limit.as_millis().div_ceil(STEP.as_millis()) {
            sleep(STEP).await;
        }
    };
    match select(pin!(work), pin!(countdown)).await {
        Either::Left((result, _)) => Some(result),
        Either::Right(_) => None,
    }
}
