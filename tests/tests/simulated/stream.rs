//! The client as a reader of a stream: with no predictor, and with no connection at all.

use std::fmt::Debug;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::json;
use sortie_core::{Between, EntityId, Game, Interest, PlayerId, TICK, TICK_HZ, Tick};
use sortie_crypt::{Crypt, Status};
use sortie_flight::Flight;
use sortie_games::{ModeName, games};
use sortie_netclient::{Client, Ended, Games, Notice, Playback, RoomState, StreamItem, Ticket};
use sortie_protocol::{EntityHistory, Phase, RoundStart, ServerMessage, SnapshotEncoder, encode};
use sortie_server::RoomConfig;
use sortie_shooter::Shooter;
use sortie_tests::{ELSEWHERE, Guest, Sim};

use crate::tally::{Count, Tally};
use crate::{HOME, HOME_WIFI, room, tunings};

/// The items of a stream, each with the time of its arrival.
type Recording = Vec<(Duration, StreamItem)>;

/// What a client showed after one update, apart from the viewer's own state. `R` is a summary of its replica.
#[derive(Debug, PartialEq)]
struct Frame<O, E, R> {
    room: RoomState,
    notices: Vec<Notice>,
    confirmed: Option<(Tick, O)>,
    others_tick: Option<f64>,
    others: Vec<(EntityId, Between<E>)>,
    replica: Option<R>,
}

/// Sums up a replica. It gives `None` while the player's unanswered commands are mixed in.
type Summarise<G, R> = fn(&<G as Game>::Replica) -> Option<R>;
type FrameOf<G, R> = Frame<<G as Game>::Own, <G as Game>::Entity, R>;

fn capture<G: Game, R>(client: &mut Client, now: Duration, summarise: Summarise<G, R>) -> FrameOf<G, R> {
    let view = client.view::<G>(now);
    Frame {
        room: client.room().clone(),
        notices: client.take_notices(),
        confirmed: view.as_ref().map(|view| view.confirmed),
        others_tick: view.as_ref().map(|view| view.others_tick),
        others: view.map(|view| view.others).unwrap_or_default(),
        replica: client.replica::<G>().and_then(summarise),
    }
}

/// One player's round, as it was played over a lossy link.
struct LiveRound<G: Game, R> {
    recording: Recording,
    frames: Vec<(Duration, FrameOf<G, R>)>,
}

/// Records Ada's client, from its first datagram until the second round is announced. Bob joins during play,
/// speaks, and leaves once someone has scored.
fn play_live<G: Game, R>(room: RoomConfig, ada: Guest, summarise: Summarise<G, R>) -> LiveRound<G, R> {
    let mut sim = Sim::of(room, 1);
    let ada = sim.dial(ada.over(HOME_WIFI)).unwrap();
    let (recorder, recorded) = mpsc::channel();
    sim[ada].record(move |at, item| recorder.send((at, item)).unwrap());

    let mut frames = Vec::new();
    let mut run_until = |sim: &mut Sim, is_done: fn(&RoomState) -> bool| {
        sim.until(120.0, |sim| {
            let now = sim.now();
            if frames.last().is_none_or(|(at, _)| *at < now) {
                frames.push((now, capture::<G, R>(&mut sim[ada], now, summarise)));
            }
            is_done(sim[ada].room())
        });
    };
    run_until(&mut sim, |room| matches!(room.phase, Phase::Playing { .. }));
    let bob = sim.dial(Guest::person("Bob").on_autopilot()).unwrap();
    run_until(&mut sim, |room| room.standings().iter().any(|(member, _)| member.name == "Bob"));
    sim[bob].say("Hello.");
    run_until(&mut sim, has_a_score);
    sim.leave(bob);
    run_until(&mut sim, |room| room.round.is_some_and(|round| round.serial == 2));
    LiveRound { recording: recorded.try_iter().collect(), frames }
}

fn has_a_score(room: &RoomState) -> bool {
    room.standings().iter().any(|(_, standing)| standing.score.points > 0)
}

fn playback_of(recording: &Recording, games: Games, now: Duration) -> Client {
    Client::without_predictor(Box::new(Playback::new(recording.clone())), games, now)
}

fn update_offline(client: &mut Client, now: Duration) {
    client.update(now, |_| panic!("a client with no connection has sent a datagram"));
}

/// Plays the recording back, with an update at each moment at which the live client had one. Requires the same
/// frames, and that they make up a whole round. Returns them.
fn follow<G: Game, R: Debug + PartialEq>(
    live: &LiveRound<G, R>,
    summarise: Summarise<G, R>,
) -> Vec<FrameOf<G, R>> {
    let (start, _) = live.recording[0];
    let mut client = playback_of(&live.recording, games(), start);
    let mut frames = Vec::new();
    for (now, expected) in live.frames.iter().filter(|(at, _)| *at >= start) {
        update_offline(&mut client, *now);
        let mut frame = capture::<G, R>(&mut client, *now, summarise);
        if expected.replica.is_none() {
            frame.replica = None;
        }
        assert_eq!(&frame, expected, "at {now:?}");
        frames.push(frame);
    }
    assert_eq!(client.ended(), Some(&Ended::EndOfRecording));
    assert_is_a_whole_round(&frames);
    frames
}

fn assert_is_a_whole_round<O, E, R>(frames: &[Frame<O, E, R>]) {
    let mut phases: Vec<Phase> = frames.iter().map(|frame| frame.room.phase).collect();
    phases.dedup();
    let is_whole = matches!(
        phases[..],
        [Phase::Waiting, Phase::Countdown { .. }, Phase::Playing { .. }, Phase::Results { .. }, ..]
    );
    assert!(is_whole, "{phases:?}");
    assert!(frames.iter().any(|frame| has_a_score(&frame.room)));

    let notices = frames.iter().flat_map(|frame| &frame.notices);
    let of_bob = notices.filter_map(|notice| match notice {
        Notice::Joined(member) if member.name == "Bob" => Some("joined"),
        Notice::Said(member, text) if member.name == "Bob" => Some(text.as_str()),
        Notice::Left(member) if member.name == "Bob" => Some("left"),
        _ => None,
    });
    assert_eq!(of_bob.collect::<Vec<_>>(), ["joined", "Hello.", "left"]);
}

fn is_in_motion<T: PartialEq>(state: &Between<T>) -> bool {
    state.from != state.to && state.fraction > 0.0 && state.fraction < 1.0
}

/// How many frames show some entity on its way from one snapshot's state to the next.
fn count_interpolated<O, E: PartialEq, R>(frames: &[Frame<O, E, R>]) -> usize {
    frames.iter().filter(|frame| frame.others.iter().any(|(_, state)| is_in_motion(state))).count()
}

fn live_deathmatch() -> LiveRound<Shooter, ()> {
    let tunings = tunings(&[("/shooter/deathmatch/time_limit_ticks", json!(20 * TICK_HZ))]);
    let room = RoomConfig::for_mode(ModeName::Deathmatch, Some("yard"), &tunings).unwrap();
    play_live(RoomConfig { bots: 8, ..room }, Guest::person("Ada").on_autopilot(), |_| Some(()))
}

#[test]
fn a_client_with_no_socket_and_no_predictor_follows_a_deathmatch_as_the_live_one_did() {
    let frames = follow(&live_deathmatch(), |_| Some(()));
    assert!(count_interpolated(&frames) > 1000, "{}", count_interpolated(&frames));
    assert!(frames.iter().any(|frame| frame.room.standings().len() == 8));
}

#[test]
fn a_client_with_no_socket_and_no_predictor_follows_a_flight_as_the_live_one_did() {
    let live = play_live::<Flight, ()>(room(ModeName::Flight, None), Guest::person("Ada"), |_| Some(()));
    let frames = follow(&live, |_| Some(()));
    assert!(count_interpolated(&frames) > 200, "{}", count_interpolated(&frames));
}

#[test]
fn a_client_with_no_socket_and_no_predictor_follows_a_crypt_race_as_the_live_one_did() {
    let board: Summarise<Crypt, _> = |replica| replica.is_settled().then(|| replica.board().clone());
    let race = RoomConfig { bots: 2, ..room(ModeName::Crypt, Some("first-steps")) };
    let frames = follow(&play_live::<Crypt, _>(race, Guest::person("Ada").on_autopilot(), board), board);
    assert!(frames.iter().flat_map(|frame| &frame.replica).any(|board| board.status() == Status::Won));
}

#[test]
fn a_recording_plays_at_any_later_time_and_frame_rate_and_its_players_own_state_is_interpolated() {
    const FRAME: Duration = Duration::from_millis(23);
    let live = live_deathmatch();
    let start = Duration::from_secs(5000);
    let mut client = playback_of(&live.recording, games(), start);
    let mut now = start;
    let mut frames_in_motion = 0;
    while client.ended().is_none() {
        now += FRAME;
        update_offline(&mut client, now);
        let Some(view) = client.view::<Shooter>(now) else { continue };
        assert_eq!(view.tick, view.others_tick);
        frames_in_motion += usize::from(is_in_motion(&view.own));
    }
    let (last_at, last_frame) = live.frames.last().unwrap();
    assert!((now - start).abs_diff(*last_at - live.recording[0].0) <= 2 * FRAME);
    assert_eq!(client.room(), &last_frame.room);
    assert!(frames_in_motion > 400, "{frames_in_motion}");
}

#[test]
fn a_live_client_with_no_predictor_acknowledges_its_snapshots_and_so_gets_deltas() {
    let bytes_per_snapshot = |has_predictor: bool| {
        let mut sim = Sim::of(room(ModeName::Assault, Some("yard")), 1);
        let guest = Guest::person("Ada");
        let answer = sim.server.coordinator.join(&guest.request, HOME).unwrap();
        let ada = sim.connect(guest, &answer);
        if !has_predictor {
            let transport = Ticket::new(&answer, ELSEWHERE).unwrap().into_transport();
            sim[ada] = Client::without_predictor(transport, games(), sim.now());
        }
        sim.run(10.0);
        assert!(matches!(sim[ada].room().phase, Phase::Playing { .. }) && sim[ada].ended().is_none());
        let stats = sim[ada].stats();
        stats.snapshot_bytes as f64 / stats.snapshots as f64
    };
    let [player, viewer] = [true, false].map(bytes_per_snapshot);
    assert!(viewer < 1.25 * player, "{viewer} bytes against {player}");
}

/// A perfect stream of one entity, from a room that sends a snapshot every 2 ticks, then every 4, and then every
/// 2 again, for ten seconds each.
fn stream_at_three_rates(is_announced: bool) -> Recording {
    let welcome = ServerMessage::Welcome { you: PlayerId(0), room: "a".into(), snapshot_interval: 2 };
    let round = RoundStart { number: 1, game: Tally::NAME.into(), stage: None, setup: encode(&()) };
    let opening =
        [welcome, ServerMessage::Round(round), ServerMessage::Phase(Phase::Playing { start: Tick(0) })];
    let mut recording: Recording =
        opening.map(|message| (Duration::ZERO, StreamItem::Message(message))).into();
    let mut encoder = SnapshotEncoder::new(1);
    let mut history = EntityHistory::default();
    let mut tick = Tick(0);
    for interval in [2, 4, 2] {
        if is_announced {
            recording.push((TICK * tick.0, StreamItem::Message(ServerMessage::SnapshotInterval(interval))));
        }
        for _ in 0..10 * TICK_HZ / u32::from(interval) {
            tick = tick + interval.into();
            history.capture(tick, [(EntityId::default(), ())].into_iter());
            let snapshot = encoder.encode(&mut history, Count::default(), None, |_, ()| Interest::Near);
            recording.push((TICK * tick.0, StreamItem::Snapshot(snapshot)));
        }
    }
    recording
}

#[test]
fn the_view_falls_back_when_the_server_says_that_it_has_halved_its_snapshots_and_catches_up_afterwards() {
    const UPDATES_PER_TICK: u32 = 4;
    // Gives the view's delay in ticks at the end of each rate, the frames that extrapolated, and the worst loss.
    let watch = |is_announced: bool| {
        let games = Games::default().with::<Tally>();
        let mut client = playback_of(&stream_at_three_rates(is_announced), games, Duration::ZERO);
        let mut delays = Vec::new();
        let mut extrapolated = 0;
        let mut worst_loss: f32 = 0.0;
        for update in 0..30 * TICK_HZ * UPDATES_PER_TICK {
            let now = TICK * update / UPDATES_PER_TICK;
            update_offline(&mut client, now);
            let Some(view) = client.view::<Tally>(now) else { continue };
            extrapolated += view.others.iter().filter(|(_, state)| state.fraction > 1.0).count();
            worst_loss = worst_loss.max(client.stats().loss);
            if (update + 1).is_multiple_of(10 * TICK_HZ * UPDATES_PER_TICK) {
                delays.push((now.div_duration_f64(TICK) - view.others_tick).round());
            }
        }
        (delays, extrapolated, worst_loss)
    };
    assert_eq!(watch(true), (vec![3.0, 5.0, 3.0], 0, 0.0));
    let (_, extrapolated, worst_loss) = watch(false);
    assert!(extrapolated > 0 && worst_loss > 0.3, "unannounced, the same stream looks lossy");
}
