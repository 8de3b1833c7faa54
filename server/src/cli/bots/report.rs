//! Tracks what each bot has done, and sums it up in a report.

use std::time::Duration;

use serde::Serialize;
use sortie_netclient::{Ended, Stats, UdpClient};
use sortie_protocol::Refusal;

use super::POLL_INTERVAL;
use crate::cli::rounded;

/// The result of a run. The counts are totals over all bots, and the rates and the round trip are means for
/// one bot.
#[derive(Serialize)]
pub(super) struct BotsReport {
    joined: usize,
    dropped: usize,
    resumes: u64,
    shots: u64,
    hits: u64,
    kills: u64,
    hurts: u64,
    score: i64,
    snapshots_per_s: f64,
    /// The lowest snapshot rate of any bot.
    snapshots_per_s_min: f64,
    down_bytes_per_s: f64,
    up_bytes_per_s: f64,
    corrections_per_min: f64,
    round_trip_ms: f64,
}

pub(super) struct Bot {
    remote: UdpClient,
    /// The times of the bot's first snapshot and of its last moment connected.
    played: Option<(Duration, Duration)>,
    /// The points that the bot scored in earlier rounds.
    earlier_points: i64,
    /// The current round's number, and the bot's points in it.
    current: (Option<u8>, i64),
}

impl Bot {
    pub(super) fn new(remote: UdpClient) -> Self {
        Self { remote, played: None, earlier_points: 0, current: (None, 0) }
    }

    pub(super) fn has_played(&self) -> bool {
        self.played.is_some()
    }

    pub(super) fn ended(&self) -> Option<&Ended> {
        self.remote.client.ended()
    }

    /// Why the bot was refused, if its seat was taken between its join and its connection.
    pub(super) fn refusal(&self) -> Option<&Refusal> {
        if let Some(Ended::Refused(refusal)) = self.ended() { Some(refusal) } else { None }
    }

    fn is_connected(&self) -> bool {
        self.ended().is_none() && !self.remote.client.is_resuming()
    }

    pub(super) fn poll(&mut self, now: Duration) {
        self.remote.poll(now);
        let client = &self.remote.client;
        let lobby = self.remote.client.room();
        if self.is_connected() && client.stats().snapshots > 0 {
            self.played.get_or_insert((now, now)).1 = now;
        }
        let Some(round) = lobby.round.map(|round| Some(round.number)) else { return };
        if round != self.current.0 {
            self.earlier_points += self.current.1;
        }
        self.current = (round, lobby.standing(lobby.me).map_or(0, |standing| standing.score.points.into()));
    }
}

pub(super) fn report(bots: &[Bot]) -> BotsReport {
    let played = bots.iter().filter_map(|bot| Some((bot.remote.client.stats(), bot.played?)));
    let played: Vec<(Stats, f64)> =
        played.map(|(stats, (from, to))| (stats, (to - from).max(POLL_INTERVAL).as_secs_f64())).collect();
    let total = |of: fn(&Stats) -> u64| played.iter().map(|(stats, _)| of(stats)).sum();
    let rates = |of: fn(&Stats) -> u64| played.iter().map(move |(stats, seconds)| of(stats) as f64 / seconds);
    let rate = |of| rates(of).sum::<f64>() / played.len() as f64;
    let round_trips = played.iter().map(|(stats, _)| f64::from(stats.round_trip_ms));
    BotsReport {
        joined: played.len(),
        dropped: bots.iter().filter(|bot| !bot.is_connected()).count(),
        resumes: total(|stats| stats.resumes),
        shots: total(|stats| stats.stat_counts.shots),
        hits: total(|stats| stats.stat_counts.hits),
        kills: total(|stats| stats.stat_counts.kills),
        hurts: total(|stats| stats.stat_counts.hurts),
        score: bots.iter().map(|bot| bot.earlier_points + bot.current.1).sum(),
        snapshots_per_s: rounded(rate(|stats| stats.snapshots)),
        snapshots_per_s_min: rounded(rates(|stats| stats.snapshots).fold(f64::INFINITY, f64::min)),
        down_bytes_per_s: rate(|stats| stats.down_bytes).round(),
        up_bytes_per_s: rate(|stats| stats.up_bytes).round(),
        corrections_per_min: rounded(rate(|stats| stats.corrections) * 60.0),
        round_trip_ms: (round_trips.sum::<f64>() / played.len() as f64).round(),
    }
}
