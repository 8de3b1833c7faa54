//! One game's true history on the server, and the checks of clients against it.

use std::collections::{BTreeMap, BTreeSet};

use sortie_core::{AvatarPlace, EntityId, Interest, PlayerId, Replica, Score, TICK_HZ, Tick};
use sortie_netclient::{Client, Notice, View};
use sortie_protocol::{Member, Phase};
use sortie_server::Inspection;
use sortie_tests::{Peer, Sim};

use super::checker::{Comparison, MAX_AGE_TICKS};
use super::games::{StormGame, is_settled};

/// How far from the server's tick a client may show its own avatar and the other entities. Its clocks allow for
/// the worst delay of the last two seconds, so this is what the worst link needs.
const MAX_SHIFT_TICKS: u32 = 3 * TICK_HZ / 4;
/// The longest that a client may go without having the server's answers to all of its commands.
pub(super) const MAX_UNSETTLED_TICKS: u32 = 3 * TICK_HZ / 4;

/// The kinds of thing that have happened in a storm, so that a test can tell that its checks had something to check.
pub(super) type Coverage = BTreeSet<String>;

/// A client with more entities than this gets the far ones only every 100 ms.
pub(super) const MAX_UNCROWDED_ENTITIES: usize = 64;
const MAX_CROWD_DELAY_TICKS: u32 = 6;

/// Checks that are one game's own. The unit type has none.
pub(super) trait Auditor<G: StormGame>: Default {
    /// Checks and records the server's newest tick.
    fn record(&mut self, _room: &Inspection, _game: &G, _coverage: &mut Coverage) {}

    /// Checks all that a client shows, and the effects and the notices that it has got since the last call.
    fn check(&mut self, _client: &Client, _news: News<G>, _coverage: &mut Coverage) {}
}

impl<G: StormGame> Auditor<G> for () {}

/// What a client has to show after a tick.
pub(super) struct News<'a, G: StormGame> {
    pub(super) view: &'a View<G>,
    pub(super) effects: &'a [(Tick, G::Effect)],
    pub(super) notices: &'a [Notice],
}

/// A [`GameHistory`] of whichever game. Each method does nothing while another game is on.
pub(super) trait AnyGameHistory {
    /// Records the server's newest tick, and checks that it follows from the one before.
    fn record(&mut self, room: &Inspection, is_comparing: bool);

    /// Checks what holds even during faults: a client may be behind, but all that it has was once true.
    fn check(&mut self, sim: &mut Sim, peer: Peer);

    /// Checks that a client is up to date.
    fn compare(&mut self, sim: &Sim, peer: Peer) -> Comparison;

    /// What the game's [`Auditor`] has seen happen.
    fn coverage(&self) -> &Coverage;
}

pub(super) struct GameHistory<G: StormGame> {
    frames: BTreeMap<Tick, Frame<G>>,
    /// Every state that each entity has had, in order.
    entity_states: BTreeMap<EntityId, Vec<G::Entity>>,
    clients: BTreeMap<Peer, ClientHistory>,
    auditor: G::Auditor,
    coverage: Coverage,
}

/// The server's state at one tick.
struct Frame<G: StormGame> {
    round: u8,
    is_playing: bool,
    seats: BTreeMap<PlayerId, Seat<G>>,
    entities: Vec<(EntityId, G::Entity)>,
}

struct Seat<G: StormGame> {
    member: Member,
    own: G::Own,
    /// The last tick at which the player may have been moved by something that no client predicts.
    disturbed_at: Tick,
    /// It is recorded only while clients are being compared.
    expected: Option<Expected<G>>,
}

/// What a player's client should come to know of a tick, besides its own state.
struct Expected<G: StormGame> {
    score: Score,
    others: Vec<(EntityId, G::Entity)>,
    event_state: Option<G::EventState>,
}

/// What one client has been seen to do.
#[derive(Default)]
struct ClientHistory {
    /// The tick of its newest snapshot.
    confirmed: Tick,
    /// The effects that it has shown.
    effects: BTreeSet<String>,
    /// Where it has predicted its avatar, at ticks that the server has yet to reach, and from the snapshot of which
    /// tick.
    predictions: BTreeMap<Tick, (AvatarPlace, Tick)>,
    /// When it last had the server's answers to all of its commands.
    settled_at: Tick,
}

impl<G: StormGame> GameHistory<G> {
    pub(super) fn boxed() -> Box<dyn AnyGameHistory> {
        Box::new(Self {
            frames: BTreeMap::new(),
            entity_states: BTreeMap::new(),
            clients: BTreeMap::new(),
            auditor: G::Auditor::default(),
            coverage: Coverage::new(),
        })
    }

    /// Whether what `player` should know `matches` at any tick from `since` on.
    fn was_expected(&self, player: PlayerId, since: Tick, matches: impl Fn(&Expected<G>) -> bool) -> bool {
        let frames = self.frames.range(since..).map(|(_, frame)| frame);
        frames.filter_map(|frame| frame.seats.get(&player)?.expected.as_ref()).any(matches)
    }

    /// Checks that the client has a recent snapshot, and that its predictions come true.
    fn compare_own(&mut self, sim: &Sim, peer: Peer, view: &View<G>, now: Tick) -> Comparison {
        let room = sim[peer].room();
        let replica = sim[peer].replica::<G>().unwrap();
        let age = now.since(view.confirmed.0);
        ensure(age <= MAX_AGE_TICKS, || format!("has no snapshot of the last {age} ticks"))?;
        let Phase::Playing { start } = room.phase else { return Ok(()) };
        let newest = start + (view.tick + 1.0 - f64::from(view.own.fraction)).round() as u32;
        let is_just_ahead = (now..=now + MAX_SHIFT_TICKS).contains(&newest);
        ensure(is_just_ahead, || format!("predicts {newest:?} at {now:?}"))?;

        let predictions = &mut self.clients.entry(peer).or_default().predictions;
        if let Some(place) = replica.avatar_place(&view.own.to) {
            predictions.insert(newest, (place, view.confirmed.0));
        }
        let frame = &self.frames[&now];
        let seat = frame.seats.get(&room.me).ok_or("has lost its seat")?;
        let truth = replica.avatar_place(&seat.own).filter(|_| frame.is_playing);
        match predictions.remove(&now).zip(truth) {
            Some(((predicted, from), truth)) if predicted.life == truth.life && seat.disturbed_at <= from => {
                ensure(predicted == truth, || format!("predicted {predicted:?} for {truth:?}"))
            }
            _ => Ok(()),
        }
    }

    /// Checks that the client shows exactly the entities that it should, as they were at one recent tick, and
    /// extrapolates none.
    fn compare_others(&self, me: PlayerId, view: &View<G>, now: Tick) -> Comparison {
        let since = now.back(MAX_SHIFT_TICKS + MAX_CROWD_DELAY_TICKS);
        if self.was_expected(me, since, |it| it.others.len() > MAX_UNCROWDED_ENTITIES) {
            return self.compare_crowd(me, view, since);
        }
        ensure(view.others.iter().all(|(_, it)| it.fraction <= 1.0), || "extrapolates the others".into())?;
        let shown: Vec<_> = view.others.iter().map(|(id, it)| (*id, it.from)).collect();
        let is_true = self.was_expected(me, now.back(MAX_SHIFT_TICKS), |it| it.others == shown);
        ensure(is_true, || format!("shows {shown:?} for tick {}", view.others_tick))
    }

    /// In a crowd, such as a swarm, far entities are sent less often, so they are not all of one tick. Each must
    /// still have a state that it has had `since`, and none that was there all that time may be missing.
    fn compare_crowd(&self, me: PlayerId, view: &View<G>, since: Tick) -> Comparison {
        for (id, shown) in &view.others {
            let is_recent = self.was_expected(me, since, |it| it.others.contains(&(*id, shown.to)));
            ensure(is_recent, || format!("shows a stale {shown:?} in a crowd"))?;
        }
        let newest = self.frames.values().next_back().into_iter().flat_map(|frame| &frame.entities);
        for (id, _) in newest.filter(|(id, _)| view.others.iter().all(|(shown, _)| shown != id)) {
            let was_absent =
                self.was_expected(me, since, |it| it.others.iter().all(|(other, _)| other != id));
            ensure(was_absent, || format!("lacks {id:?} in a crowd"))?;
        }
        Ok(())
    }

    /// Checks what the client has learnt from events. That cannot be done while its own unanswered commands are
    /// mixed in, so those must not last.
    fn compare_event_state(&self, sim: &Sim, peer: Peer, now: Tick) -> Comparison {
        let Some(state) = G::event_state(sim[peer].replica::<G>().unwrap()) else {
            let waited = now.since(self.clients[&peer].settled_at);
            return ensure(waited <= MAX_UNSETTLED_TICKS, || {
                format!("has awaited answers for {waited} ticks")
            });
        };
        let is_expected = |it: &Expected<G>| it.event_state.as_ref() == Some(&state);
        let is_true = self.was_expected(sim[peer].room().me, now.back(MAX_AGE_TICKS), is_expected);
        ensure(is_true, || format!("has {state:?}"))
    }
}

impl<G: StormGame> AnyGameHistory for GameHistory<G> {
    fn record(&mut self, room: &Inspection, is_comparing: bool) {
        let Some(game) = room.game.and_then(|game| game.downcast_ref::<G>()) else { return };
        let mut entities: Vec<_> = game.entities().collect();
        entities.sort_by_key(|(id, _)| *id);
        for (id, state) in &entities {
            let states = self.entity_states.entry(*id).or_default();
            if states.last() != Some(state) {
                states.push(*state);
            }
        }
        let expected_of = |player| Expected {
            score: game.score(player),
            others: entities
                .iter()
                .filter(|(id, it)| game.interest(player, *id, it) != Interest::Hidden)
                .copied()
                .collect(),
            event_state: G::expected_event_state(game, player),
        };
        let previous = self.frames.get(&room.now.back(1)).filter(|frame| frame.round == room.round);
        let mut seats = BTreeMap::new();
        for (member, _) in &room.standings {
            let own = game.own(member.id);
            let mut disturbed_at = Tick(0);
            if let Some(frame) = previous
                && let Some(seat) = frame.seats.get(&member.id).filter(|seat| seat.member == *member)
            {
                let is_disturbed = G::is_disturbed((&seat.own, &frame.entities), (&own, &entities));
                assert!(G::is_legal_step(&seat.own, &own, is_disturbed), "{own:?} after {:?}", seat.own);
                disturbed_at = if is_disturbed { room.now } else { seat.disturbed_at };
            }
            let expected = is_comparing.then(|| expected_of(member.id));
            seats.insert(member.id, Seat { member: member.clone(), own, disturbed_at, expected });
        }
        let is_playing = matches!(room.phase, Phase::Playing { .. });
        self.frames.insert(room.now, Frame { round: room.round, is_playing, seats, entities });
        self.auditor.record(room, game, &mut self.coverage);
    }

    fn check(&mut self, sim: &mut Sim, peer: Peer) {
        let Some(view) = sim.try_view::<G>(peer) else { return };
        let client = self.clients.entry(peer).or_default();
        if is_settled(&sim[peer]) {
            client.settled_at = sim.inspect().now;
        }
        let effects = sim[peer].take_effects::<G>();
        let notices = sim[peer].take_notices();
        self.auditor.check(
            &sim[peer],
            News { view: &view, effects: &effects, notices: &notices },
            &mut self.coverage,
        );
        let View { confirmed: (tick, own), others, .. } = view;
        let room = sim[peer].room();
        if let Phase::Playing { start } = room.phase {
            for (at, effect) in effects.iter().filter(|(at, effect)| G::is_unique(effect) && *at > Tick(0)) {
                let effect = format!("{effect:?} at {:?}", start + at.0);
                assert!(client.effects.insert(effect.clone()), "{peer:?} showed {effect} twice");
            }
        }
        assert!(tick >= client.confirmed, "{peer:?} went back to {tick:?}");
        if tick == client.confirmed {
            return;
        }
        client.confirmed = tick;
        assert_eq!(own, self.frames[&tick].seats[&room.me].own, "{peer:?} at {tick:?}");
        // In a crowd, a far entity is drawn on from where it had been extrapolated to, which is no state of its own.
        // If it is about to disappear, it is held there.
        let mut recent = self.frames.range(tick.back(MAX_SHIFT_TICKS + MAX_CROWD_DELAY_TICKS)..);
        let is_crowded = recent.any(|(_, frame)| frame.entities.len() > MAX_UNCROWDED_ENTITIES);
        for (id, shown) in others.into_iter().filter(|(_, shown)| !is_crowded || shown.from != shown.to) {
            let mut earlier = self.entity_states[&id].iter().rev().skip_while(|it| **it != shown.to);
            assert!(
                earlier.any(|it| is_crowded || *it == shown.from),
                "{peer:?} shows {id:?} as it never was: {shown:?}"
            );
        }
    }

    fn compare(&mut self, sim: &Sim, peer: Peer) -> Comparison {
        let now = sim.inspect().now;
        let room = sim[peer].room();
        // In a round's first moments, a client may rightly have nothing to show yet.
        let round_at = |tick| self.frames.get(&tick).map(|frame| frame.round);
        if round_at(now).is_none() || round_at(now) != round_at(now.back(MAX_SHIFT_TICKS)) {
            return Ok(());
        }
        let view = sim.try_view::<G>(peer).ok_or("has nothing to show")?;
        self.compare_own(sim, peer, &view, now)?;
        self.compare_others(room.me, &view, now)?;
        self.compare_event_state(sim, peer, now)?;
        let score = room.standing(room.me).unwrap().score;
        let is_true = self.was_expected(room.me, now.back(MAX_SHIFT_TICKS), |it| it.score == score);
        ensure(is_true || matches!(room.phase, Phase::Results { .. }), || format!("has a stale {score:?}"))
    }

    fn coverage(&self) -> &Coverage {
        &self.coverage
    }
}

fn ensure(holds: bool, mismatch: impl FnOnce() -> String) -> Comparison {
    if holds { Ok(()) } else { Err(mismatch()) }
}
