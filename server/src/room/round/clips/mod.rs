//! The clips that a round sends to people: a kill cam after each death, and the best moment behind its results.
//!
//! Both are cut from a few seconds of all-seeing frames, which are kept only while a person is there to be sent one.

mod best_moment;
mod footage;
mod history;
mod kill_cam;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use best_moment::BestMoment;
use footage::{ClipEncoder, Footage};
use history::History;
use kill_cam::KillCams;
use sortie_core::{HighlightKind, PlayerId, PlayerKind, Recorded};
use sortie_protocol::{ClipKind, MAX_CLIP_ENTITIES};
use sortie_replay::{Frame, Player};

use crate::net::Outgoing;
use crate::recording::RoundDescription;

/// The entities that a kill cam holds.
const KILL_CAM_ENTITIES: usize = 16;
/// The best moment is encoded with each of these counts of entities in turn, one a tick, until it is small enough.
const BEST_MOMENT_ENTITIES: [usize; 4] = [MAX_CLIP_ENTITIES, 24, 12, 4];
/// How many people are sent the best moment in one tick. A full room takes about a second.
const BEST_MOMENTS_PER_TICK: usize = 4;

/// One round's clips. A tick encodes at most one.
pub(super) struct Clips<G: Recorded> {
    players: BTreeMap<PlayerId, Player>,
    people: BTreeSet<PlayerId>,
    history: History<G>,
    kill_cams: KillCams<G>,
    best_moment: BestMoment<G>,
    encoder: ClipEncoder,
    finale: Finale<G>,
    /// The people who were there at the end, and have yet to be sent the best moment.
    awaiting_best_moment: BTreeSet<PlayerId>,
}

/// How far the best moment is on its way out.
enum Finale<G: Recorded> {
    /// The round goes on, or has no best moment to send.
    None,
    Encoding {
        footage: Footage<G>,
        /// What is left of [`BEST_MOMENT_ENTITIES`].
        entity_counts: &'static [usize],
    },
    /// It holds the encoded message.
    Sending(Vec<u8>),
}

impl<G: Recorded> Clips<G> {
    pub(super) fn new(description: RoundDescription) -> Self {
        Self {
            players: BTreeMap::new(),
            people: BTreeSet::new(),
            history: History::default(),
            kill_cams: KillCams::default(),
            best_moment: BestMoment::default(),
            encoder: ClipEncoder::new(description),
            finale: Finale::None,
            awaiting_best_moment: BTreeSet::new(),
        }
    }

    /// Whether anyone could be sent a clip.
    pub(super) fn are_wanted(&self) -> bool {
        G::HAS_CLIPS && !self.people.is_empty()
    }

    pub(super) fn join(&mut self, player: Player) {
        if player.kind == PlayerKind::Person {
            self.people.insert(player.id);
        }
        self.players.insert(player.id, player);
    }

    pub(super) fn leave(&mut self, player: PlayerId) {
        self.players.remove(&player);
        self.people.remove(&player);
        self.awaiting_best_moment.remove(&player);
        self.kill_cams.forget(player);
        self.best_moment.forget(player);
    }

    /// Adds the frame of the game as it is now.
    pub(super) fn push(&mut self, game: &G, frame: &Arc<Frame<G>>) {
        self.history.push(game, frame.clone());
        for (tick, effect) in &frame.effects {
            let Some(highlight) = G::highlight(effect) else { continue };
            // What was done in a seat that has just been taken may be the doing of whoever had it before.
            let is_settled = |id| frame.joined.iter().all(|player| player.id != id);
            let Some(player) = self.players.get(&highlight.player).filter(|it| is_settled(it.id)) else {
                continue;
            };
            self.best_moment.count(*tick, highlight, player);
            if let (HighlightKind::Kill, Some(victim)) = (highlight.kind, highlight.other)
                && self.people.contains(&victim)
                && is_settled(victim)
                && let Some(filter) = game.kill_cam(player.id, victim, &frame.effects)
            {
                self.kill_cams.queue(*tick, player.clone(), victim, filter);
            }
        }
        self.best_moment.keep_if_complete(&self.history, frame.tick);
    }

    /// Lets go of the frames and of the kill cams to come, as the round has ended or goes on with no person in it.
    pub(super) fn forget_history(&mut self) {
        if !self.history.is_empty() {
            self.best_moment.keep(&self.history);
            self.kill_cams = KillCams::default();
            self.history = History::default();
        }
    }

    /// Begins to send the best moment of a round that has ended, if it had one.
    pub(super) fn release_best_moment(&mut self) {
        if let Some(footage) = self.best_moment.take() {
            self.finale = Finale::Encoding { footage, entity_counts: &BEST_MOMENT_ENTITIES };
            self.awaiting_best_moment = self.people.clone();
        }
    }

    /// Encodes at most one clip, and queues those that are ready.
    pub(super) fn send(&mut self, outbox: &mut Vec<(PlayerId, Outgoing)>) {
        match &mut self.finale {
            Finale::None => {
                if let Some((victim, footage)) = self.kill_cams.cut_next(&self.history)
                    && let Some(message) = self.encoder.encode(ClipKind::KillCam, &footage, KILL_CAM_ENTITIES)
                {
                    outbox.push((victim, Outgoing::Droppable(message)));
                }
            }
            Finale::Encoding { footage, entity_counts } => {
                if let Some(&count) = entity_counts.split_off_first()
                    && let Some(message) = self.encoder.encode(ClipKind::BestMoment, footage, count)
                {
                    self.finale = Finale::Sending(message);
                }
            }
            Finale::Sending(message) => {
                let next = std::iter::from_fn(|| self.awaiting_best_moment.pop_first());
                for person in next.take(BEST_MOMENTS_PER_TICK) {
                    outbox.push((person, Outgoing::Droppable(message.clone())));
                }
            }
        }
    }
}
