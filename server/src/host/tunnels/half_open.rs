//! The limits on tunnels that have yet to connect.
//!
//! Each stage has a list of its own, and a player's tunnel is in none, so no number of handshakes can close it.
//! A newcomer is never turned away, as a browser could not show why. It takes the place of an older tunnel.

use prometheus::IntGauge;
use tokio::sync::oneshot;

use super::Counted;
use crate::AddressPrefix;
use crate::admission::first_of_commonest_prefix;

/// In each stage, from all addresses.
const MAX_HALF_OPEN: usize = 256;

/// The tunnels in one stage, oldest first. Dropping a sender evicts its tunnel.
pub(super) struct HalfOpen {
    tunnels: Vec<(AddressPrefix, oneshot::Sender<()>)>,
    gauge: IntGauge,
}

/// One tunnel's place in a stage, which it gives up by being dropped.
pub(super) struct Slot {
    eviction: oneshot::Receiver<()>,
    _counted: Counted,
}

impl HalfOpen {
    pub(super) fn new(gauge: &IntGauge) -> Self {
        Self { tunnels: Vec::new(), gauge: gauge.clone() }
    }

    /// An address that is at its limit loses its oldest. When the stage is full, so does the address with the most.
    pub(super) fn enter(&mut self, prefix: AddressPrefix, limit: usize) -> Slot {
        self.tunnels.retain(|(_, eviction)| !eviction.is_closed());
        let prefixes = || self.tunnels.iter().map(|(prefix, _)| *prefix);
        let evicted = if prefixes().filter(|other| *other == prefix).count() >= limit {
            prefixes().position(|other| other == prefix)
        } else if self.tunnels.len() >= MAX_HALF_OPEN {
            first_of_commonest_prefix(prefixes())
        } else {
            None
        };
        if let Some(index) = evicted {
            self.tunnels.remove(index);
        }
        let (sender, eviction) = oneshot::channel();
        self.tunnels.push((prefix, sender));
        Slot { eviction, _counted: Counted::new(&self.gauge) }
    }
}

impl Slot {
    /// Resolves when a newer tunnel has taken this place.
    pub(super) async fn evicted(self) {
        let Self { eviction, _counted } = self;
        _ = eviction.await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMIT: usize = 32;

    fn stage() -> HalfOpen {
        HalfOpen::new(&IntGauge::new("tunnels", "Tunnels.").unwrap())
    }

    fn enter(stage: &mut HalfOpen, host: u8) -> Slot {
        stage.enter(AddressPrefix::of([192, 0, 2, host].into()), LIMIT)
    }

    fn is_evicted(slot: &mut Slot) -> bool {
        slot.eviction.try_recv() == Err(oneshot::error::TryRecvError::Closed)
    }

    #[test]
    fn an_address_keeps_its_newest_and_those_that_have_gone_on_do_not_count() {
        let mut stage = stage();
        let mut first = enter(&mut stage, 1);
        for _ in 0..500 {
            drop(enter(&mut stage, 1));
        }
        assert!(!is_evicted(&mut first));
        let mut crowd: Vec<_> = (0..500).map(|_| enter(&mut stage, 1)).collect();
        assert!(is_evicted(&mut first));
        assert_eq!(crowd.iter_mut().map(is_evicted).position(|evicted| !evicted), Some(500 - LIMIT));
    }

    #[test]
    fn addresses_that_fill_a_stage_lose_their_own_places_and_a_newcomer_keeps_theirs() {
        let mut stage = stage();
        let mut crowd: Vec<_> = (1..=20).cycle().take(500).map(|host| enter(&mut stage, host)).collect();
        let mut newcomer = enter(&mut stage, 99);
        crowd.extend((1..=20).cycle().take(2000).map(|host| enter(&mut stage, host)));
        assert!(!is_evicted(&mut newcomer));
        assert_eq!(stage.tunnels.len(), MAX_HALF_OPEN);
    }
}
