//! Fuzzes a client with all that a server can send in a real session. The input reaches prediction, the
//! autopilot, playback with no predictor, and the calls that a renderer makes.

use std::sync::mpsc;
use std::time::Duration;

use sortie_core::{EntityId, Game, Interest, TICK, Team, Tick};
use sortie_crypt::Crypt;
use sortie_flight::Flight;
use sortie_netclient::{Client, Notice, Playback, StreamItem, View};
use sortie_protocol::{
    Acks, EncodedEffect, EntityHistory, InputPacket, MAX_NAME_CHARS, MAX_NOTICE_CHARS, MAX_UNRELIABLE_BYTES,
    Receipt, RoundStart, ServerMessage, SnapshotEncoder, decode, encode,
};
use sortie_shooter::{Effect, Event, Fighter, Intent, Own, OwnProjectiles, Shooter, ShooterReplica};

use super::assert_is_text;
use super::script::{join, record, record_bytes, step, steps, take};
use crate::{Impostor, Rogue, Sim, packet};

// The kinds of step in an input.
/// Any payload that netcode would carry.
const PAYLOAD: u8 = 0;
/// A reliable message.
const MESSAGE: u8 = 1;
/// A round: the index of its game, and its set-up document.
const ROUND: u8 = 2;
/// An event of the round.
const EVENT: u8 = 3;
/// An encoded snapshot. Two ticks then pass.
const SNAPSHOT: u8 = 4;
/// The player's own input.
const INPUT: u8 = 5;
/// A valid snapshot of any state, which flipped bits would seldom make. The step holds the game's index, the
/// ticks since the last snapshot, the fields of the player's own state and of one entity, and an effect.
const STATE: u8 = 6;

// The first byte of an input picks one of these, modulo their count.
/// A person plays the seat.
const PERSON: u8 = 0;
/// A bot plays the seat.
const AUTOPILOT: u8 = 1;
/// A person plays the seat, and the stream is then played back to a client with no predictor.
const PLAYBACK: u8 = 2;
const CLIENT_KINDS: [u8; 3] = [PERSON, AUTOPILOT, PLAYBACK];

const GAMES: [&str; 3] = [Shooter::NAME, Flight::NAME, Crypt::NAME];
/// The ticks that pass before a seed's snapshots, so that the bots are under way.
const WARM_UP_TICKS: u32 = 240;
/// How many real snapshots a seed holds.
const SEED_SNAPSHOTS: usize = 8;
const MAX_EFFECT_BYTES: usize = 64;
/// The index of [`Event::Summary`] on the wire.
const SUMMARY_EVENT: u8 = 3;

pub(super) fn run(bytes: &[u8]) {
    let Some((&first, bytes)) = bytes.split_first() else { return };
    let client_kind = CLIENT_KINDS[usize::from(first) % CLIENT_KINDS.len()];
    let (mut server, client) = Impostor::with_client();
    let mut client = if client_kind == AUTOPILOT { client.with_autopilot(1) } else { client };
    let (recorder, recorded) = mpsc::channel();
    if client_kind == PLAYBACK {
        client.record(move |at, item| _ = recorder.send((at, item)));
    }
    let mut projectiles = OwnProjectiles::default();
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
                let encode_snapshot =
                    [encode_state::<Shooter>, encode_state::<Flight>, encode_state::<Crypt>]
                        [usize::from(*game) % GAMES.len()];
                server.link.send_unreliable(encode_snapshot(&client, state));
            }
            (INPUT, _) => {
                client.set_input::<Shooter>(|intent| *intent = record(body));
                client.set_input::<Flight>(|button| *button = record(body));
            }
            _ => {}
        }
        let now =
            server.run(&mut client, if matches!(kind, SNAPSHOT | STATE) { 2 * TICK } else { Duration::ZERO });
        draw(&mut client, &mut projectiles, now);
        if client.ended().is_some() {
            break;
        }
    }
    play_back(recorded.try_iter().collect());
}

/// Plays a recording to its end, or until it waits for a file.
fn play_back(recording: Vec<(Duration, StreamItem)>) {
    let mut now = Duration::ZERO;
    let mut client =
        Client::without_predictor(Box::new(Playback::new(recording)), sortie_games::games(), now);
    let mut projectiles = OwnProjectiles::default();
    while client.ended().is_none() && client.required_file().is_none() {
        now += 2 * TICK;
        client.update(now, |_| {});
        draw(&mut client, &mut projectiles, now);
    }
}

/// Reads from the client all that a renderer would.
fn draw(client: &mut Client, projectiles: &mut OwnProjectiles, now: Duration) {
    read_text(client);
    draw_shooter(client, projectiles, now);
    draw_flight(client, now);
    draw_crypt(client);
}

/// Encodes the snapshot that a [`STATE`] step describes.
fn encode_state<G: Game>(client: &Client, mut bytes: &[u8]) -> Vec<u8> {
    let last = client.view::<G>(Duration::ZERO).map_or(Tick(0), |view| view.confirmed.0);
    let tick = last + take::<u32>(&mut bytes);
    let own = take::<G::Own>(&mut bytes);
    let mut encoder = SnapshotEncoder::new(1);
    let mut history = EntityHistory::default();
    history.capture(tick, [(EntityId::default(), take::<G::Entity>(&mut bytes))].into_iter());
    if let Ok(effect) = decode::<G::Effect>(bytes) {
        encoder.push_effect(EncodedEffect::new(tick, &effect));
    }
    encoder.encode(&mut history, own, Some(Receipt { newest: last, arrived: tick }), |_, _| Interest::Near)
}

fn read_text(client: &mut Client) {
    assert_is_text(&client.room().room, MAX_NAME_CHARS);
    for (member, _) in client.room().standings() {
        assert_is_text(&member.name, MAX_NAME_CHARS);
    }
    if let Some(lobby) = &client.room().lobby {
        assert_is_text(&lobby.mode, MAX_NAME_CHARS);
        assert_is_text(&lobby.bot_skill, MAX_NAME_CHARS);
        assert_is_text(&lobby.map, MAX_NOTICE_CHARS);
        assert!(lobby.ready.is_sorted_by(|a, b| a < b) && lobby.idle.is_sorted_by(|a, b| a < b));
    }
    if let Some(ended) = client.ended() {
        assert_is_text(&ended.to_string(), 2 * MAX_NOTICE_CHARS);
    }
    for notice in client.take_notices() {
        if let Notice::Said(_, text) | Notice::SaidToTeam(_, text) | Notice::Announced(text) = notice {
            assert_is_text(&text, MAX_NOTICE_CHARS);
        }
    }
}

/// Returns the replica and the view, if there is a view. Checks that a renderer would be given only finite
/// numbers.
fn view<G: Game>(client: &Client, now: Duration) -> Option<(&G::Replica, View<G>)> {
    let view = client.view::<G>(now)?;
    assert!(view.tick.is_finite() && view.others_tick.is_finite() && view.correction.is_finite());
    assert!(view.own.fraction.is_finite() && view.others.iter().all(|(_, it)| it.fraction.is_finite()));
    Some((client.replica::<G>()?, view))
}

fn draw_shooter(client: &mut Client, projectiles: &mut OwnProjectiles, now: Duration) {
    let effects = client.take_effects::<Shooter>();
    let Some((replica, view)) = view::<Shooter>(client, now) else { return };
    assert!(replica.auto_pitch(view.own.to.avatar.position.get(), view.input.yaw, &view.others).is_finite());
    query_shooter(replica, projectiles, &view.own.to, &view.input, Tick(view.tick as u32));
    for (_, effect) in effects {
        match effect {
            Effect::Shot(shot) => assert_ne!(replica.pellets(shot).count(), 0),
            Effect::Blast(blast) => _ = projectiles.confirm(replica, &blast),
            _ => {}
        }
    }
}

/// Asks the shooter's replica all that a renderer does about a player's own state, the teams and the results. It
/// panics if a renderer would be given a number that is not finite.
pub fn query_shooter(
    replica: &ShooterReplica,
    projectiles: &mut OwnProjectiles,
    own: &Own,
    intent: &Intent,
    tick: Tick,
) {
    projectiles.update(replica, &own.avatar, &[], tick);
    assert!(projectiles.iter(0.5).all(|it| it.position.is_finite() && it.velocity.is_finite()));
    assert!(replica.throw_arc(&own.avatar, intent, &[]).iter().all(|point| point.is_finite()));
    assert!(own.avatar.muzzle(intent).is_finite());
    own.avatar.hands.explodes_at(&replica.setup.tuning);
    own.avatar.can_boost_slide(tick, &replica.setup.tuning);
    replica.next_overdrive(tick);
    assert!(replica.marks(tick).all(|mark| mark.at.get().is_finite()));
    for carrier in Team::ALL.into_iter().filter_map(|team| replica.flag(team)?.carrier()) {
        replica.is_hostile(Fighter::Player(carrier));
    }
    if let Some(summary) = &replica.setup.summary {
        for (_, winner, _) in summary.awards() {
            assert!(summary.of(winner).is_some_and(|it| it.accuracy_percent().unwrap_or(0) <= 100));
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
    assert!(replica.winning_turns().is_none() || replica.undo_command().is_none());
    assert!(replica.standings().is_sorted_by_key(|(_, progress)| progress.rank()));
}

pub(super) fn seeds() -> Vec<Vec<u8>> {
    let scripts = super::server::sessions().map(|(sim, rogue)| join(&record_steps(sim, rogue)));
    scripts.flat_map(|script| CLIENT_KINDS.map(|kind| step(kind, &script))).collect()
}

/// The steps that a real server sends to a client which begins to acknowledge snapshots in the middle of play.
fn record_steps(mut sim: Sim, mut rogue: Rogue) -> Vec<Vec<u8>> {
    let mut snapshots = Vec::new();
    for message in super::server::team_messages(&sim) {
        rogue.send_message(&message);
    }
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
    let message_step = |message: &ServerMessage| match message {
        ServerMessage::Round(RoundStart { game, setup, .. }) => step(ROUND, &step(index_of(game), setup)),
        ServerMessage::Event(event) => step(EVENT, event),
        other => step(MESSAGE, &encode(other)),
    };
    // No seed's round lasts to its end, so its summary is made here: one player, all of whose figures are 30.
    let summary = [&[SUMMARY_EVENT, 1, 1, 0][..], &[30; 9]].concat();
    let is_shooter = sim.inspect().game.is_some_and(|game| game.is::<Shooter>());
    assert!(matches!(decode(&summary), Ok(Event::Summary(_))));
    let ending: Vec<_> = is_shooter.then(|| step(EVENT, &summary)).into_iter().collect();
    let input = step(INPUT, &1i32.to_le_bytes().repeat(16));
    let (early, late) = snapshots.split_at(SEED_SNAPSHOTS / 2);
    let states =
        [state_step::<Shooter>, state_step::<Flight>, state_step::<Crypt>].map(|make| make(&sim, &rogue));
    let states: Vec<_> = states.into_iter().flatten().collect();
    rogue
        .told
        .iter()
        .map(message_step)
        .chain([early, &[input], late, &states, &states, &ending].concat())
        .collect()
}

/// A [`STATE`] step with the state that the server has now, if it is playing `G`.
fn state_step<G: Game>(sim: &Sim, rogue: &Rogue) -> Option<Vec<u8>> {
    let game: &G = sim.inspect().game?.downcast_ref()?;
    let entity = game.entities().last().map(|(_, entity)| entity).unwrap_or_default();
    let parts = [
        vec![index_of(G::NAME)],
        record_bytes(&2),
        record_bytes(&game.own(rogue.seat()?)),
        record_bytes(&entity),
    ];
    // In each game, zeros of the right length decode as its first kind of effect.
    let mut zeros = (0..MAX_EFFECT_BYTES).map(|length| vec![0; length]);
    let effect = zeros.find(|bytes| decode::<G::Effect>(bytes).is_ok())?;
    Some(step(STATE, &[parts.concat(), effect].concat()))
}

fn index_of(game: &str) -> u8 {
    GAMES.iter().position(|&it| it == game).expect("every game is listed") as u8
}
