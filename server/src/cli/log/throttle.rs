//! Rate-limits the log lines that anyone on the network can cause.
//!
//! Each such line has an `address` field, or is an error. Every kind of line has a budget of its own, so that
//! a flood of chat hides no wrong password. One address may use only a fifth of a budget, so that it hides no
//! other address.

use std::fmt::Debug;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use prometheus::IntCounter;
use sortie_core::{Rate, RateLimiter};
use sortie_server::AddressPrefix;
use tracing::field::{Field, Visit};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::Layer;
use tracing_subscriber::layer::Context;

const LINES_OF_A_KIND: Rate = Rate::per_minute(300);
const LINES_FROM_AN_ADDRESS: Rate = Rate::per_minute(60);

/// The kind of line, and the address prefix for a budget of one address. A kind is a place in the source, by
/// the name that `tracing` gives it.
type BudgetKey = (&'static str, Option<AddressPrefix>);

pub(super) struct LogThrottle {
    budgets: Mutex<RateLimiter<BudgetKey>>,
    start: Instant,
    dropped: IntCounter,
}

impl LogThrottle {
    pub(super) fn new(dropped: IntCounter) -> Self {
        Self { budgets: Mutex::default(), start: Instant::now(), dropped }
    }

    fn allows(&self, kind: &'static str, prefix: Option<AddressPrefix>, now: Duration) -> bool {
        let mut budgets = vec![((kind, None), LINES_OF_A_KIND)];
        budgets.extend(prefix.map(|prefix| ((kind, Some(prefix)), LINES_FROM_AN_ADDRESS)));
        let mut limiter = self.budgets.lock().unwrap_or_else(PoisonError::into_inner);
        let is_allowed = limiter.try_spend_all(&budgets, now);
        if is_allowed {
            limiter.forget(now);
        } else {
            self.dropped.inc();
        }
        is_allowed
    }
}

impl<S: Subscriber> Layer<S> for LogThrottle {
    fn event_enabled(&self, event: &Event<'_>, _: Context<'_, S>) -> bool {
        let mut address = AddressField(None);
        event.record(&mut address);
        let is_limited = address.0.is_some() || *event.metadata().level() == Level::ERROR;
        !is_limited || self.allows(event.metadata().name(), address.0, self.start.elapsed())
    }
}

struct AddressField(Option<AddressPrefix>);

impl Visit for AddressField {
    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        if field.name() == "address" {
            self.0 = format!("{value:?}").parse().ok().map(AddressPrefix::of);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_keeps_to_its_rate_and_hides_neither_another_address_nor_another_kind() {
        let throttle = LogThrottle::new(IntCounter::new("dropped", "help").unwrap());
        let prefix = |host| Some(AddressPrefix::of([192, 0, 2, host].into()));
        let moments = || (0..60_000).map(Duration::from_millis);
        let written = moments().filter(|&now| throttle.allows("chat", prefix(1), now)).count();
        assert_eq!((written, throttle.dropped.get()), (60 + 59, 60_000 - 119));

        let minute = Duration::from_secs(60);
        assert!(throttle.allows("chat", prefix(2), minute) && throttle.allows("refused", prefix(1), minute));
        let crowd = moments().zip((0..=255).cycle());
        assert_eq!(
            crowd.filter(|&(now, host)| throttle.allows("joined", prefix(host), now)).count(),
            300 + 299
        );
    }
}
