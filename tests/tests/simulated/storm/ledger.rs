//! One game's true history, to hold clients to.

use std::collections::{BTreeMap, BTreeSet};

use sortie_core::{AvatarPlace, EntityId, Interest, PlayerId, Replica, Score, TICK_HZ, Tick};
use sortie_netclient::View;
use sortie_protocol::{Member, Phase};
use sortie_server::Inspection;
use sortie_tests::{Peer, Sim};

use super::audit::{Agreement, FRESH_TICKS};
use super::games::StormGame;

/// How far from the server's present a client may show itself and the others. Its clocks allow for the
/// worst of the last two seconds, so this is what the worst link needs.
const MAX_SHIFT_TICKS: u32 = 3 * TICK_HZ / 4;

/// A [`Ledger`] of whichever game. Each method does nothing while another game is on.
pub(super) trait AnyLedger {
    fn record(&mut self, room: &Inspection, is_comparing: bool);

    /// A client may be behind, but it never has anything that was not true.
    fn check(&mut self, sim: &mut Sim, peer: Peer);

    fn compare(&mut self, sim: &Sim, peer: Peer) -> Agreement;
}

pub(super) struct Ledger<G: StormGame> {
    frames: BTreeMap<Tick, Frame<G>>,
    /// Every state that each entity has had, in order.
    lives: BTreeMap<EntityId, Vec<G::Entity>>,
    clients: BTreeMap<Peer, Follower>,
}

struct Frame<G: StormGame> {
    round: u8,
    is_playing: bool,
    seats: BTreeMap<PlayerId, Seat<G>>,
}

struct Seat<G: StormGame> {
    member: Member,
    own: G::Own,
    due: Option<Due<G>>,
}

/// The rest of what a player should come to know of a tick.
struct Due<G: StormGame> {
    score: Score,
    others: Vec<(EntityId, G::Entity)>,
    told: Option<G::Told>,
}

#[derive(Default)]
struct Follower {
    confirmed: Tick,
    effects: BTreeSet<String>,
    /// Where it has predicted its avatar, at ticks that the server has yet to reach.
    foretold: BTreeMap<Tick, AvatarPlace>,
    /// When it last had the server's answer to all of its commands.
    settled: Tick,
}

impl<G: StormGame> Ledger<G> {
    pub(super) fn boxed() -> Box<dyn AnyLedger> {
        Box::new(Self { frames: BTreeMap::new(), lives: BTreeMap::new(), clients: BTreeMap::new() })
    }

    fn was_due(&self, to: PlayerId, since: Tick, matches: impl Fn(&Due<G>) -> bool) -> bool {
        self.frames.range(since..).filter_map(|(_, frame)| frame.seats.get(&to)?.due.as_ref()).any(matches)
    }

    /// The client has a recent snapshot, and what it predicts comes true.
    fn compare_own(&mut self, sim: &Sim, peer: Peer, view: &View<G>, now: Tick) -> Agreement {
        let (lobby, replica) = (sim[peer].room(), sim[peer].replica::<G>().unwrap());
        let age = now.since(view.confirmed.0);
        ensure(age <= FRESH_TICKS, || format!("has no snapshot of the last {age} ticks"))?;
        let (Phase::Playing { start }, frame) = (lobby.phase, &self.frames[&now]) else { return Ok(()) };
        let newest = start + (view.tick + 1.0 - f64::from(view.own.fraction)).round() as u32;
        let is_just_ahead = (now..=now + MAX_SHIFT_TICKS).contains(&newest);
        ensure(is_just_ahead, || format!("predicts {newest:?} at {now:?}"))?;

        let foretold = &mut self.clients.entry(peer).or_default().foretold;
        foretold.extend(replica.anchor(&view.own.to).map(|anchor| (newest, anchor)));
        let seat = frame.seats.get(&lobby.me).ok_or("has lost its seat")?;
        let truth = replica.anchor(&seat.own).filter(|_| frame.is_playing);
        match foretold.remove(&now).zip(truth).filter(|(guess, truth)| guess.life == truth.life) {
            Some((guess, truth)) => ensure(guess == truth, || format!("predicted {guess:?} for {truth:?}")),
            None => Ok(()),
        }
    }

    /// It shows exactly those that it should, as they were at one recent tick, and guesses at none.
    fn compare_others(&self, me: PlayerId, view: &View<G>, now: Tick) -> Agreement {
        ensure(view.others.iter().all(|(_, it)| it.fraction <= 1.0), || "extrapolates the others".into())?;
        let shown: Vec<_> = view.others.iter().map(|(id, it)| (*id, it.from)).collect();
        let is_true = self.was_due(me, now.back(MAX_SHIFT_TICKS), |due| due.others == shown);
        ensure(is_true, || format!("shows {shown:?} for tick {}", view.others_tick))
    }

    fn compare_told(&mut self, sim: &Sim, peer: Peer, now: Tick) -> Agreement {
        let (lobby, settled) = (sim[peer].room(), &mut self.clients.entry(peer).or_default().settled);
        let Some(told) = G::told(sim[peer].replica::<G>().unwrap()) else {
            return ensure(now.since(*settled) <= MAX_SHIFT_TICKS, || "awaits an answer".into());
        };
        *settled = now;
        let is_true = self.was_due(lobby.me, now.back(FRESH_TICKS), |due| due.told.as_ref() == Some(&told));
        ensure(is_true, || format!("has {told:?}"))
    }
}

impl<G: StormGame> AnyLedger for Ledger<G> {
    fn record(&mut self, room: &Inspection, is_comparing: bool) {
        let Some(game) = room.game.and_then(|game| game.downcast_ref::<G>()) else { return };
        let mut entities: Vec<_> = game.entities().collect();
        entities.sort_by_key(|(id, _)| *id);
        for (id, state) in &entities {
            let life = self.lives.entry(*id).or_default();
            life.extend((life.last() != Some(state)).then_some(*state));
        }
        let due = |to| Due {
            score: game.score(to),
            others: entities
                .iter()
                .filter(|(id, it)| game.interest(to, *id, it) != Interest::Hidden)
                .copied()
                .collect(),
            told: G::due(game, to),
        };
        let before = self.frames.get(&room.now.back(1)).filter(|frame| frame.round == room.round);
        let mut seats = BTreeMap::new();
        for (member, _) in &room.standings {
            let own = game.own(member.id);
            if let Some(seat) =
                before.and_then(|it| it.seats.get(&member.id)).filter(|it| it.member == *member)
            {
                assert!(G::may_follow(&seat.own, &own), "{own:?} after {:?}", seat.own);
            }
            seats.insert(
                member.id,
                Seat { member: member.clone(), own, due: is_comparing.then(|| due(member.id)) },
            );
        }
        let is_playing = matches!(room.phase, Phase::Playing { .. });
        self.frames.insert(room.now, Frame { round: room.round, is_playing, seats });
    }

    fn check(&mut self, sim: &mut Sim, peer: Peer) {
        let Some(View { confirmed: (tick, own), others, .. }) = sim.try_view::<G>(peer) else { return };
        let (client, effects) = (self.clients.entry(peer).or_default(), sim[peer].take_effects::<G>());
        let lobby = sim[peer].room();
        if let Phase::Playing { start } = lobby.phase {
            for (at, effect) in effects.iter().filter(|(at, effect)| G::is_unique(effect) && *at > Tick(0)) {
                let effect = format!("{effect:?} at {:?}", start + at.0);
                assert!(client.effects.insert(effect.clone()), "{peer:?} showed {effect} twice");
            }
        }
        assert!(tick >= client.confirmed, "{peer:?} went back to {tick:?}");
        if std::mem::replace(&mut client.confirmed, tick) == tick {
            return;
        }
        assert_eq!(own, self.frames[&tick].seats[&lobby.me].own, "{peer:?} at {tick:?}");
        for (id, shown) in others {
            let mut life = self.lives[&id].iter().rev().skip_while(|it| **it != shown.to);
            assert!(life.any(|it| *it == shown.from), "{peer:?} shows {id:?} as it never was: {shown:?}");
        }
    }

    fn compare(&mut self, sim: &Sim, peer: Peer) -> Agreement {
        let (now, lobby) = (sim.inspect().now, sim[peer].room());
        // A round's first moments have nothing yet to be shown.
        let rounds = [now, now.back(MAX_SHIFT_TICKS)].map(|tick| self.frames.get(&tick).map(|it| it.round));
        if rounds[0].is_none() || rounds[0] != rounds[1] {
            return Ok(());
        }
        let view = sim.try_view::<G>(peer).ok_or("has nothing to show")?;
        self.compare_own(sim, peer, &view, now)?;
        self.compare_others(lobby.me, &view, now)?;
        self.compare_told(sim, peer, now)?;
        let score = lobby.standing(lobby.me).unwrap().score;
        let is_true = self.was_due(lobby.me, now.back(MAX_SHIFT_TICKS), |due| due.score == score);
        ensure(is_true || matches!(lobby.phase, Phase::Results { .. }), || format!("has a stale {score:?}"))
    }
}

fn ensure(holds: bool, otherwise: impl FnOnce() -> String) -> Agreement {
    if holds { Ok(()) } else { Err(otherwise()) }
}
