//! All that a server can send, in a real session, carried on into prediction, a bot and what a picture asks.

use std::time::Duration;

use sortie_core::{EntityId, Game, Interest, TICK, Tick};
use sortie_crypt::Crypt;
use sortie_flight::Flight;
use sortie_netclient::{Client, Notice, View};
use sortie_protocol::{
    Acks, EncodedEffect, EntityHistory, InputPacket, MAX_NAME_CHARS, MAX_NOTICE_CHARS, MAX_UNRELIABLE_BYTES,
    Receipt, RoundStart, ServerMessage, SnapshotEncoder, decode, encode,
};
use sortie_shooter::{Effect, Shooter};

use super::assert_is_text;
use super::script::{join, numbers, record, step, steps, take};
use crate::{Impostor, Rogue, Sim, packet};

/// Anything that netcode would carry.
const PAYLOAD: u8 = 0;
/// A reliable message.
const MESSAGE: u8 = 1;
/// A round: the index of its game, and its set-up document.
const ROUND: u8 = 2;
/// An event of the round.
const EVENT: u8 = 3;
/// A snapshot, and the time until the next.
const SNAPSHOT: u8 = 4;
/// The player's own input.
const STEER: u8 = 5;
/// A sound snapshot of any state, which flipped bits would seldom make: the index of its game, the ticks
/// since the last, the numbers of the player's own state and of one entity, and an effect.
const STATE: u8 = 6;

const GAMES: [&str; 3] = [Shooter::NAME, Flight::NAME, Crypt::NAME];
/// The ticks of play before a seed's snapshots, in which the bots get going, and how many those then are.
const WARM_UP_TICKS: u32 = 240;
const SEED_SNAPSHOTS: usize = 8;
const MAX_EFFECT_BYTES: usize = 64;

/// An input's first byte says whether a bot plays.
pub(super) fn run(bytes: &[u8]) {
    let Some((&player, bytes)) = bytes.split_first() else { return };
    let (mut server, client) = Impostor::with_client();
    let mut client = if player % 2 == 1 { client.with_autopilot(1) } else { client };
    for (kind, body) in steps(bytes) {
        match (kind, body) {
            (PAYLOAD, _) => server.send(&mut client, body),
            (MESSAGE, _) => server.link.send_reliable(body),
            (ROUND, [game, setup @ ..]) => {
                let game = GAMES[usize::from(*game) % GAMES.len()].into();
                let start = RoundStart { number: 1, game, stage: None, setup: setup.into() };
                server.link.send_reliable(&encode(&ServerMessage::Round(start)));
            }
            (EVENT, _) => server.link.send_reliable(&encode(&ServerMessage::Event(body.into()))),
            (SNAPSHOT, _) => server.link.send_unreliable(body[..body.len().min(MAX_UNRELIABLE_BYTES)].into()),
            (STATE, [game, state @ ..]) => {
                let forge =
                    [forge::<Shooter>, forge::<Flight>, forge::<Crypt>][usize::from(*game) % GAMES.len()];
                server.link.send_unreliable(forge(&client, state));
            }
            (STEER, _) => {
                client.set_input::<Shooter>(|intent| *intent = record(body));
                client.set_input::<Flight>(|button| *button = record(body));
            }
            _ => {}
        }
        let now =
            server.run(&mut client, if matches!(kind, SNAPSHOT | STATE) { 2 * TICK } else { Duration::ZERO });
        read_text(&mut client);
        draw_shooter(&mut client, now);
        draw_flight(&client, now);
        draw_crypt(&client);
        if client.ended().is_some() {
            break;
        }
    }
}

fn forge<G: Game>(client: &Client, mut bytes: &[u8]) -> Vec<u8> {
    let last = client.view::<G>(Duration::ZERO).map_or(Tick(0), |view| view.confirmed.0);
    let (tick, own) = (last + take::<u32>(&mut bytes), take::<G::Own>(&mut bytes));
    let (mut encoder, mut frames) = (SnapshotEncoder::new(1), EntityHistory::default());
    frames.capture(tick, [(EntityId::default(), take::<G::Entity>(&mut bytes))].into_iter());
    decode::<G::Effect>(bytes)
        .iter()
        .for_each(|effect| encoder.push_effect(EncodedEffect::new(tick, effect)));
    encoder.encode(&mut frames, own, Some(Receipt { newest: last, arrived: tick }), |_, _| Interest::Near)
}

fn read_text(client: &mut Client) {
    assert_is_text(&client.room().room, MAX_NAME_CHARS);
    client.room().standings().iter().for_each(|(member, _)| assert_is_text(&member.name, MAX_NAME_CHARS));
    client.ended().iter().for_each(|ended| assert_is_text(&ended.to_string(), 2 * MAX_NOTICE_CHARS));
    for notice in client.take_notices() {
        if let Notice::Said(_, text) | Notice::Announced(text) = notice {
            assert_is_text(&text, MAX_NOTICE_CHARS);
        }
    }
}

/// The view, if there is one. A renderer is never to be handed a number that is not finite.
fn view<G: Game>(client: &Client, now: Duration) -> Option<(&G::Replica, View<G>)> {
    let view = client.view::<G>(now)?;
    assert!(view.tick.is_finite() && view.others_tick.is_finite() && view.correction.is_finite());
    assert!(view.own.fraction.is_finite() && view.others.iter().all(|(_, it)| it.fraction.is_finite()));
    Some((client.replica::<G>()?, view))
}

fn draw_shooter(client: &mut Client, now: Duration) {
    let effects = client.take_effects::<Shooter>();
    let Some((arena, view)) = view::<Shooter>(client, now) else { return };
    assert!(arena.auto_pitch(view.own.to.avatar.position.get(), view.input.yaw, &view.others).is_finite());
    for (_, effect) in effects {
        if let Effect::Shot(shot) = effect {
            assert_ne!(arena.pellets(shot).count(), 0);
        }
    }
}

fn draw_flight(client: &Client, now: Duration) {
    let Some((replica, view)) = view::<Flight>(client, now) else { return };
    replica.off_course(&view.own.to);
    assert!(
        replica.pool(&view.own.to, view.tick).all(|it| it.ahead_m.is_finite() && it.centre_m.is_finite())
    );
}

fn draw_crypt(client: &Client) {
    let Some(replica) = client.replica::<Crypt>() else { return };
    assert_is_text(replica.level().name(), MAX_NOTICE_CHARS);
    assert_eq!(replica.board().enemies().count(), replica.board().enemies_left());
    assert!(replica.standings().is_sorted_by_key(|(_, progress)| progress.rank()));
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let scripts = super::server::sessions().map(|(sim, rogue)| join(&eavesdrop(sim, rogue)));
    scripts.flat_map(|script| [step(0, &script), step(1, &script)]).collect()
}

/// What a real server says to a client that comes to, and begins to acknowledge, in mid-play.
fn eavesdrop(mut sim: Sim, mut rogue: Rogue) -> Vec<Vec<u8>> {
    let mut snapshots = Vec::new();
    rogue.run(&mut sim, WARM_UP_TICKS);
    while snapshots.len() < SEED_SNAPSHOTS {
        rogue.snapshot = None;
        rogue.run(&mut sim, 1);
        if let Some(snapshot) = &rogue.snapshot {
            snapshots.push(step(SNAPSHOT, snapshot));
            let now = sim.inspect().now;
            let acks = Acks { newest: now, earlier: 0 };
            rogue.send_inputs(&InputPacket { acks, ..packet::<()>(&sim, now + 1, &[]) });
        }
    }
    let tell = |message: &ServerMessage| match message {
        ServerMessage::Round(RoundStart { game, setup, .. }) => step(ROUND, &step(index_of(game), setup)),
        ServerMessage::Event(event) => step(EVENT, event),
        other => step(MESSAGE, &encode(other)),
    };
    let steer = step(STEER, &1i32.to_le_bytes().repeat(16));
    let (early, late) = snapshots.split_at(SEED_SNAPSHOTS / 2);
    let states = [state::<Shooter>, state::<Flight>, state::<Crypt>].map(|state| state(&sim, &rogue));
    let states: Vec<_> = states.into_iter().flatten().collect();
    rogue.told.iter().map(tell).chain([early, &[steer], late, &states, &states].concat()).collect()
}

fn state<G: Game>(sim: &Sim, rogue: &Rogue) -> Option<Vec<u8>> {
    let game: &G = sim.inspect().game?.downcast_ref()?;
    let entity = game.entities().last().map(|(_, entity)| entity).unwrap_or_default();
    let parts = [vec![index_of(G::NAME)], numbers(&2), numbers(&game.own(rogue.seat()?)), numbers(&entity)];
    // Some run of zeros is each game's first kind of effect.
    let mut zeros = (0..MAX_EFFECT_BYTES).map(|length| vec![0; length]);
    let effect = zeros.find(|bytes| decode::<G::Effect>(bytes).is_ok())?;
    Some(step(STATE, &[parts.concat(), effect].concat()))
}

fn index_of(game: &str) -> u8 {
    GAMES.iter().position(|&it| it == game).expect("every game is listed") as u8
}
