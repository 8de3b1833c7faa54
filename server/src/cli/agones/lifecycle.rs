//! Decides which calls to make to Agones, and when. It has no socket and no clock.
//!
//! The sidecar only queues a change of state, and others change the state too. So each decision starts from
//! the state that Agones reports, and is repeated until that changes.

use std::time::Duration;

use serde::Deserialize;
use sortie_protocol::RESUME_WITHIN_S;

/// How long an allocated server may stay empty. It is longer than a disconnected player's seat is kept.
const MAX_EMPTY: Duration = Duration::from_secs(2 * RESUME_WITHIN_S as u64);

/// A `GameServer`'s `status.state`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub(super) enum AgonesState {
    Ready,
    Reserved,
    Allocated,
    /// The server is starting or stopping.
    #[serde(other)]
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SdkCall {
    Health,
    Ready,
    Allocate,
    Shutdown,
}

#[derive(Default)]
pub(super) struct Lifecycle {
    has_said_ready: bool,
    /// The time since which the server has been both allocated and empty.
    empty_since: Option<Duration>,
}

impl Lifecycle {
    /// The calls to make now. `clients` is `None` while the tick is stuck, and then there are none.
    pub(super) fn calls(&mut self, now: Duration, state: AgonesState, clients: Option<u32>) -> Vec<SdkCall> {
        let Some(clients) = clients else { return Vec::new() };
        self.empty_since =
            (state == AgonesState::Allocated && clients == 0).then(|| self.empty_since.unwrap_or(now));
        let change = match state {
            // Saying `ready` now would offer the server to a second group of players.
            AgonesState::Allocated => {
                self.empty_since.is_some_and(|since| now - since >= MAX_EMPTY).then_some(SdkCall::Shutdown)
            }
            _ if !self.has_said_ready => Some(SdkCall::Ready),
            AgonesState::Ready | AgonesState::Reserved => (clients > 0).then_some(SdkCall::Allocate),
            AgonesState::Other => None,
        };
        [SdkCall::Health].into_iter().chain(change).collect()
    }

    /// Records that the sidecar has accepted a call.
    pub(super) fn delivered(&mut self, call: SdkCall) {
        self.has_said_ready |= call == SdkCall::Ready;
    }
}

#[cfg(test)]
mod tests {
    use super::AgonesState::{Allocated, Other, Ready, Reserved};
    use super::*;

    /// Plays stretches of so many seconds, state and clients, and lists all calls but `health` with their
    /// seconds.
    fn changes(stretches: &[(usize, AgonesState, u32)]) -> Vec<(u64, SdkCall)> {
        let mut lifecycle = Lifecycle::default();
        let mut changes = Vec::new();
        let seconds = stretches.iter().flat_map(|&(length, state, clients)| vec![(state, clients); length]);
        for (second, (state, clients)) in (0..).zip(seconds) {
            let calls = lifecycle.calls(Duration::from_secs(second), state, Some(clients));
            assert_eq!(calls[0], SdkCall::Health);
            for &call in &calls {
                lifecycle.delivered(call);
            }
            changes.extend(calls[1..].iter().map(|call| (second, *call)));
        }
        changes
    }

    #[test]
    fn a_server_that_nobody_takes_stays_ready() {
        assert_eq!(changes(&[(2, Other, 0), (1000, Ready, 0), (1000, Reserved, 0)]), [(0, SdkCall::Ready)]);
    }

    #[test]
    fn ready_is_repeated_until_delivered_but_never_undoes_an_allocation() {
        let mut lifecycle = Lifecycle::default();
        let mut calls = |state| lifecycle.calls(Duration::ZERO, state, Some(0));
        assert_eq!([calls(Other), calls(Other)], [[SdkCall::Health, SdkCall::Ready]; 2]);
        assert_eq!(calls(Allocated), [SdkCall::Health]);
    }

    #[test]
    fn a_client_allocates_it_once_it_is_ready_and_until_that_shows() {
        assert_eq!(
            changes(&[(3, Other, 1), (1, Ready, 1), (1, Reserved, 1), (1000, Allocated, 2), (9, Other, 2)]),
            [(0, SdkCall::Ready), (3, SdkCall::Allocate), (4, SdkCall::Allocate)]
        );
    }

    #[test]
    fn allocated_from_outside_it_waits_two_minutes_for_its_players() {
        assert_eq!(
            changes(&[(500, Ready, 0), (121, Allocated, 0), (9, Other, 0)]),
            [(0, SdkCall::Ready), (620, SdkCall::Shutdown)]
        );
    }

    #[test]
    fn a_player_who_comes_back_starts_the_wait_again() {
        assert_eq!(
            changes(&[(10, Allocated, 1), (120, Allocated, 0), (1, Allocated, 1), (121, Allocated, 0)]),
            [(251, SdkCall::Shutdown)]
        );
    }

    #[test]
    fn a_stuck_server_says_nothing() {
        for state in [Other, Ready, Reserved, Allocated] {
            assert_eq!(Lifecycle::default().calls(Duration::ZERO, state, None), []);
        }
    }
}
