//! The life of a round: waiting for clients to load, the countdown, play, and the results.

use sortie_core::{Outcome, Score, TICK_HZ, Tick};
use sortie_protocol::{MAX_CLIP_TICKS, Phase, ServerMessage, Standing};

use super::Room;
use crate::recording::{CountedOutcomes, RoomRecordings, RoundDescription};

/// How long a round waits for slow loaders once someone has loaded it.
const MAX_WAIT_TICKS: u32 = 10 * TICK_HZ;
const COUNTDOWN_TICKS: u32 = 3 * TICK_HZ;
const RESULTS_TICKS: u32 = 7 * TICK_HZ;
const SEAMLESS_RESULTS_TICKS: u32 = 5 * TICK_HZ / 2;

impl Room {
    /// Starts the playlist's current round, with everyone who is seated. A room that is in its lobby stays there,
    /// and everyone must ready up again.
    pub(super) fn begin_round(&mut self) {
        self.round_number = self.round_number.wrapping_add(1);
        let party = self.roster.client_count();
        let mut round = self.config.playlist.start(self.rng.seed(), party, self.round_number);
        let recordings = self.recordings.as_mut().map(RoomRecordings::next_round);
        round.capture(self.describe_round(), recordings, self.settings.snapshot_interval.into());
        self.round = Some(round);
        if !self.is_in_lobby() {
            self.phase = Phase::Waiting;
        }
        self.first_loaded_at = None;

        for reservation in &mut self.roster.reserved {
            reservation.saved = None;
            reservation.seat.standing.score = Score::default();
        }
        let begins_campaign = self.config.playlist.begins_campaign();
        for seat in self.roster.all_seats_mut() {
            seat.has_loaded = seat.client.is_none();
            seat.is_ready = false;
            seat.has_skipped_scene = false;
            if begins_campaign {
                seat.campaign_total = 0;
            }
        }

        self.publish_story();
        for id in self.order_of_entry() {
            self.enter_round(id, None);
        }
        self.publish_standings();
        self.publish_lobby();
        if self.is_in_lobby() {
            self.roster.broadcast(&ServerMessage::Phase(self.phase));
        }
    }

    /// Moves to the next phase if this one is over, and tells the clients.
    pub(super) fn advance_phase(&mut self) {
        let outcome = self.round.as_ref().and_then(|round| round.outcome());
        self.phase = match (self.phase, outcome) {
            (Phase::Lobby, _) if self.is_everyone_ready() => return self.start_play(),
            (Phase::Waiting, _) if self.has_waited_enough() && !self.is_scene_running() => {
                self.close_scene();
                if self.is_seamless() || self.is_story_crypt() {
                    Phase::Playing { start: self.now }
                } else {
                    Phase::Countdown { start: self.now + COUNTDOWN_TICKS }
                }
            }
            (Phase::Countdown { start }, _) if self.now >= start => Phase::Playing { start },
            (Phase::Playing { start }, Some(outcome)) => {
                self.record_result(outcome);
                let length = Tick(self.now.since(start));
                self.record_story(outcome, length);
                let usual = if self.is_seamless() { SEAMLESS_RESULTS_TICKS } else { RESULTS_TICKS };
                let until = self.now + self.story_results_ticks().unwrap_or(usual);
                // Brief results would cut the clip off before its point.
                if until.since(self.now) > MAX_CLIP_TICKS {
                    self.with_round(|round, _| round.release_best_moment());
                }
                Phase::Results { outcome, length, until }
            }
            (Phase::Results { outcome, until, .. }, _) if self.now >= until && !self.is_scene_running() => {
                self.advance_playlist(outcome);
                return self.begin_round();
            }
            _ => return,
        };
        if matches!(self.phase, Phase::Countdown { .. } | Phase::Playing { .. }) {
            self.grant_chosen_teams();
        }
        self.publish_story();
        self.roster.broadcast(&ServerMessage::Phase(self.phase));
    }

    /// Moves on from a round that ended so, to the next that suits the players who are here.
    pub(super) fn advance_playlist(&mut self, outcome: Outcome) {
        self.config.playlist.advance(outcome);
        self.config.skip_unsuited_maps(self.roster.client_count());
    }

    /// Tells the clients of the scores that have changed. While the results are shown they stand as they were,
    /// whoever leaves.
    pub(super) fn publish_standings(&mut self) {
        let Some(round) = &self.round else { return };
        if matches!(self.phase, Phase::Results { .. }) {
            return;
        }
        let mut changed = Vec::new();
        for (&player, seat) in &mut self.roster.seats {
            let standing = Standing { player, score: round.score(player), total: seat.campaign_total };
            if seat.standing != standing {
                seat.standing = standing;
                changed.push(standing);
            }
        }
        if !changed.is_empty() {
            self.roster.broadcast(&ServerMessage::Standings(changed));
        }
    }

    fn describe_round(&self) -> RoundDescription {
        let playlist = &self.config.playlist;
        RoundDescription {
            room: self.config.name.clone(),
            mode: playlist.current().mode,
            map: playlist.current().map.clone(),
            stage: playlist.progress(),
            map_file: playlist.current_file(),
            counted: CountedOutcomes {
                defeat: playlist.adds_to_total(Outcome::Lost),
                others: playlist.adds_to_total(Outcome::Won),
            },
        }
    }

    /// Whether the round starts with no countdown, and its results last only a moment.
    fn is_seamless(&self) -> bool {
        self.config.playlist.progress().is_none() && self.round.as_ref().is_some_and(|it| it.is_seamless())
    }

    fn has_waited_enough(&self) -> bool {
        let has_everyone_loaded = self.roster.seats.values().all(|seat| seat.has_loaded || seat.is_idle());
        has_everyone_loaded
            || self.first_loaded_at.is_some_and(|since| self.now.since(since) >= MAX_WAIT_TICKS)
    }

    /// Takes a finished round back out of the campaign's totals, as it is about to be played again.
    pub(super) fn retract_result(&mut self) {
        if matches!(self.phase, Phase::Results { outcome, .. } if self.config.playlist.adds_to_total(outcome))
        {
            for seat in self.roster.all_seats_mut() {
                seat.campaign_total =
                    seat.campaign_total.saturating_sub(seat.standing.score.campaign_score.into());
            }
        }
    }

    /// Adds the round to the campaign's totals, publishes the final scores, and logs who did best.
    fn record_result(&mut self, outcome: Outcome) {
        if let Some(round) = self.round.as_ref().filter(|_| self.config.playlist.adds_to_total(outcome)) {
            for (&id, seat) in &mut self.roster.seats {
                seat.campaign_total += u32::from(round.score(id).campaign_score);
            }
            for reservation in &mut self.roster.reserved {
                reservation.seat.campaign_total += u32::from(reservation.seat.standing.score.campaign_score);
            }
        }
        self.publish_standings();

        let entry = self.config.playlist.current();
        let best = self.roster.seats.values().rev().max_by_key(|seat| seat.standing.score.points);
        let winning_team = if let Outcome::TeamWon(team) = outcome { Some(team.name()) } else { None };
        tracing::info!(
            room = self.config.name,
            mode = entry.mode,
            map = entry.map,
            ?outcome,
            winning_team,
            best = best.map(|seat| &seat.member.name),
            points = best.map(|seat| seat.standing.score.points),
            "round over"
        );
    }
}
