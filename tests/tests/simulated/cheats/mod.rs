//! Tests that a modified client gains no speed, shot, score or turn by cheating.
//!
//! | file | what the client abuses |
//! | --- | --- |
//! | this one | The timing of its inputs, its view time, its token and the crypt's commands |
//! | `verbs` | The shooter's ways of moving and attacking |
//! | `teams` | Pings, team chat and the choice of a team |

mod teams;
mod verbs;

use std::collections::VecDeque;

use glam::Vec3;
use serde_json::json;
use sortie_core::{
    Between, Brain, Game, Interest, Observation, PlayerId, Record, Replica, Rng, Score, SearchBudget,
    TICK_HZ, TICK_S, Tick,
};
use sortie_crypt::{Action, Command, Crypt, CryptReplica};
use sortie_flight::Flight;
use sortie_games::ModeName;
use sortie_protocol::{ClientMessage, InputPacket, MAX_INPUTS_PER_PACKET, encode};
use sortie_server::{RoomConfig, Tunings};
use sortie_shooter::{Avatar, HandAction, Intent, Shooter, Weapon};
use sortie_tests::{ELSEWHERE, Guest, Rogue, Sim, packet};

use crate::course::{COURSE, Runner, assert_ran_the_course};
use crate::range::{CHEST_M, Duel, feet, fire_at, range};
use crate::teams::FIELD;
use crate::{room, tunings};

const INTENT_FIELDS: usize = 16;
/// Values at and beyond the ends of each type that an input's fields have.
const EXTREMES: [i32; 9] = [i32::MIN, -129, -128, 2, 127, 128, 0x7fff, i32::MAX, f32::NAN.to_bits() as i32];

/// A round that has been played honestly, to be played again with the same inputs sent in other ways.
struct Trial<G: Game> {
    room: RoomConfig,
    inputs: Vec<G::Input>,
    honest: History<G>,
}

/// A player's state and score after each tick.
type History<G> = Vec<(<G as Game>::Own, Score)>;

impl<G: Game> Trial<G> {
    fn new(room: RoomConfig) -> Self {
        let mut brain = G::Brain::new(1);
        let mut replica = None;
        let trial = Self::played_by(room, |game, me, index| {
            let replica = replica.get_or_insert_with(|| G::Replica::open(game.setup(me), me).unwrap());
            let shown = game.entities().filter(|(id, it)| game.interest(me, *id, it) != Interest::Hidden);
            let others: Vec<_> = shown.map(|(id, it)| (id, Between::at(it))).collect();
            let observation = Observation {
                tick: Tick(index as u32 + 1),
                replica,
                own: &game.own(me),
                others: &others,
                searches: &SearchBudget::unlimited(),
            };
            brain.think(&observation).input
        });
        assert!(trial.honest.last().unwrap().1.points > 0, "there is a score to cheat at");
        trial
    }

    /// A round in which `decide` chooses the input for each tick, given that tick's index.
    fn played_by(room: RoomConfig, mut decide: impl FnMut(&G, PlayerId, usize) -> G::Input) -> Self {
        let mut inputs = Vec::new();
        let honest = play::<G>(&room, |rogue, sim, index| {
            inputs.push(decide(sim.game(), rogue.seat().unwrap(), index));
            rogue.send_inputs(&packet(sim, next_tick(sim), &inputs[index..]));
        });
        Self { room, inputs, honest }
    }

    fn send_one(&self, rogue: &mut Rogue, sim: &Sim, index: usize) {
        rogue.send_inputs(&packet(sim, next_tick(sim), &self.inputs[index..=index]));
    }

    /// Sends the next three seconds of inputs at every tick, and checks that the round is unchanged.
    fn too_fast(&self) {
        let history = play::<G>(&self.room, |rogue, sim, index| {
            let firsts = (0..).step_by(MAX_INPUTS_PER_PACKET);
            for (first, inputs) in firsts.zip(self.inputs[index..].chunks(MAX_INPUTS_PER_PACKET)).take(6) {
                rogue.send_inputs(&packet(sim, next_tick(sim) + first, inputs));
            }
        });
        assert!(history == self.honest);
    }

    /// Sends nothing for a third of each second and then the overdue inputs, and checks that they are
    /// ignored.
    fn withheld(&self) {
        let [silent, bursting] = [false, true].map(|bursts| {
            play::<G>(&self.room, |rogue, sim, index| match index % 60 {
                20..40 => {}
                40 if bursts => {
                    rogue.send_inputs(&packet(
                        sim,
                        next_tick(sim).back(20),
                        &self.inputs[index - 20..=index],
                    ));
                }
                _ => self.send_one(rogue, sim, index),
            })
        });
        assert!(bursting == silent && silent != self.honest);
    }

    /// Replays old packets and sends a second input for the coming tick, and checks that the round is
    /// unchanged.
    fn replayed(&self) {
        let history = play::<G>(&self.room, |rogue, sim, index| {
            for ago in [0, 7, 100] {
                rogue.replay(sim, ago);
            }
            self.send_one(rogue, sim, index);
            self.send_one(rogue, sim, index / 2);
        });
        assert!(history == self.honest);
    }
}

/// Plays ten seconds with a modified client alone in a room. `act` is called before each tick, with the
/// tick's index.
fn play<G: Game>(room: &RoomConfig, mut act: impl FnMut(&mut Rogue, &mut Sim, usize)) -> History<G> {
    let mut sim = Sim::of(room.clone(), 1);
    let mut rogue = Rogue::playing(&mut sim);
    let me = rogue.seat().unwrap();
    let tick = |index| {
        act(&mut rogue, &mut sim, index);
        rogue.run(&mut sim, 1);
        (sim.game::<G>().own(me), sim.game::<G>().score(me))
    };
    (0..10 * TICK_HZ as usize).map(tick).collect()
}

fn next_tick(sim: &Sim) -> Tick {
    sim.inspect().now + 1
}

/// Records a shooter round with no rewind, so that a shot depends on the inputs alone. The view time has its
/// own test.
fn firefight() -> Trial<Shooter> {
    let tunings = tunings(&[
        ("/shooter/max_rewind_ms", json!(0)),
        ("/shooter/rifleman/health", json!(1)),
        ("/shooter/assault/first_wave_guards", json!(30)),
        ("/shooter/assault/rally_ticks", json!(1)),
    ]);
    Trial::new(FIELD.room(ModeName::Assault, &tunings))
}

fn flight() -> Trial<Flight> {
    Trial::new(room(ModeName::Flight, None))
}

/// Records a run of the obstacle course in each mode that has teams. The runner then strikes and cooks a grenade.
fn acrobatics() -> [Trial<Shooter>; 2] {
    [ModeName::TeamDeathmatch, ModeName::Ctf].map(|mode| {
        let mut runner = Runner::default();
        let mut ticks_since_done = 0;
        let trial = Trial::played_by(COURSE.room(mode, &Tunings::default()), |game: &Shooter, me, _| {
            ticks_since_done += u32::from(runner.is_done());
            match ticks_since_done {
                1 => runner.intent.strikes.press(),
                45 => runner.intent.throws.press(),
                _ => {}
            }
            runner.intent.cooking = (45..70).contains(&ticks_since_done);
            runner.steer(&game.own(me).avatar)
        });
        let states = trial.honest.iter().map(|(own, _)| own.avatar);
        assert_ran_the_course(states.clone());
        for action in [HandAction::Striking, HandAction::Cooking, HandAction::Throwing] {
            assert!(states.clone().any(|avatar| avatar.hands.action() == action), "it was never {action:?}");
        }
        trial
    })
}

#[test]
fn inputs_that_are_sent_too_fast_play_exactly_as_if_sent_in_time() {
    firefight().too_fast();
    flight().too_fast();
    for trial in acrobatics() {
        trial.too_fast();
    }
}

#[test]
fn inputs_that_are_withheld_and_then_sent_in_a_burst_play_exactly_as_if_never_sent() {
    firefight().withheld();
    flight().withheld();
    for trial in acrobatics() {
        trial.withheld();
    }
}

#[test]
fn packets_that_are_replayed_or_taken_back_change_nothing() {
    firefight().replayed();
    flight().replayed();
    for trial in acrobatics() {
        trial.replayed();
    }
}

#[test]
fn no_value_in_an_input_makes_a_player_run_faster_or_fire_sooner_than_holding_the_keys() {
    assert_eq!(Intent::default().fields().len(), INTENT_FIELDS);
    let mut rng = Rng::new(1);
    // The later fields are for sprinting and the other verbs, which have a test of their own.
    let mut fields = [0; 10];
    let history = play::<Shooter>(&room(ModeName::Deathmatch, Some("yard")), |rogue, sim, index| {
        // The run and the yaw are held for long enough to reach full speed.
        let first = if index % 30 == 0 { 0 } else { 3 };
        fields[first..].fill_with(|| *rng.pick(&EXTREMES).unwrap());
        // Firing slows the run and reloading stops the fire, so each has its pauses.
        (fields[5], fields[8]) = (i32::from(index % 120 < 60) * i32::MIN, i32::from(index > 400) * fields[8]);
        // A click that waits its turn slows the run too, and a jump of the counter is up to 255 of them.
        fields[6] *= i32::from(index < 100);
        let view_lag_ticks = *rng.pick(&[f32::NAN, f32::INFINITY, -1.0]).unwrap();
        let fields: [i32; INTENT_FIELDS] =
            std::array::from_fn(|index| fields.get(index).copied().unwrap_or(0));
        rogue.send_inputs(&InputPacket { view_lag_ticks, ..packet(sim, next_tick(sim), &[fields]) });
        for first in [Tick(0), Tick(u32::MAX / 2), Tick(u32::MAX)] {
            rogue.send_inputs(&packet(sim, first, &[fields; 3]));
        }
    });
    let steps = || history.windows(2).map(|pair| (pair[0].0.avatar, pair[1].0.avatar));
    let speeds =
        steps().map(|(from, to)| (to.position.get() - from.position.get()).with_y(0.0).length() / TICK_S);
    let top_mps = speeds.fold(0.0, f32::max);
    assert!((4.9..5.1).contains(&top_mps), "{top_mps} m/s");
    let loaded = |avatar: Avatar| avatar.arsenal.rounds(Weapon::Rifle).unwrap().0;
    let shots: Vec<usize> =
        steps().enumerate().filter(|(_, (from, to))| loaded(*to) < loaded(*from)).map(|it| it.0).collect();
    assert!(!shots.is_empty() && shots.windows(2).all(|pair| pair[1] - pair[0] >= 7), "{shots:?}");
    assert!(
        history.iter().all(|(own, score)| own.avatar.arsenal.held() == Weapon::Rifle && score.points == 0)
    );
}

/// Returns the hit rate of a modified client that aims where a strafing target was `ago_ticks` ago, and
/// claims to see it there. The client acknowledges snapshots `feigned_ticks` late.
fn hit_rate_in_the_past(ago_ticks: usize, feigned_ticks: u32) -> f64 {
    let mut sim = range(&[("/shooter/rifle/gun/speed_mps", json!(2000.0))]);
    let target = sim.join(Guest::person("Target"));
    let mut rogue = Rogue::playing(&mut sim);
    let me = rogue.seat().unwrap();
    let victim = sim[target].room().me;
    let mut duel = Duel::new(&sim, me, target);
    let mut position_history = VecDeque::new();
    let mut ticks = 0;
    while duel.turns < 14 {
        let from = feet(&sim, me);
        let mut intent = duel.set_target_input(&mut sim, from);
        position_history.push_front(feet(&sim, victim));
        if duel.turns >= 4 {
            fire_at(&mut intent, from, position_history[ago_ticks - 1] + Vec3::Y * CHEST_M);
            ticks += 1;
        }
        let mut packet =
            InputPacket { view_lag_ticks: ago_ticks as f32, ..packet(&sim, next_tick(&sim), &[intent]) };
        packet.acks.newest = packet.acks.newest.back(feigned_ticks);
        rogue.send_inputs(&packet);
        rogue.run(&mut sim, 1);
    }
    sim[target].stats().stat_counts.hurts as f64 / f64::from(ticks / 2)
}

#[test]
fn a_false_view_time_hits_no_further_into_the_past_than_a_slow_link_would() {
    let [honest, false_claim, feigned_lag] =
        [(5, 0), (24, 0), (50, 45)].map(|(ago, late)| hit_rate_in_the_past(ago, late));
    println!(
        "hit rates: {honest:.2} honestly, {false_claim:.2} by a false claim, {feigned_lag:.2} by feigned lag"
    );
    // A target that turns back crosses its earlier positions, so some shots hit by luck.
    assert!(honest > 0.97 && false_claim < 0.25 && feigned_lag < 0.25);
}

#[test]
fn a_token_that_is_used_again_from_the_same_address_gets_no_seat() {
    let mut sim = Sim::of(room(ModeName::Flight, None), 1);
    sim.join(Guest::person("Ada"));
    let (mut rogue, answer) = Rogue::join(&mut sim, "Rogue");
    sim.inject(ELSEWHERE, rogue.netcode.disconnect().unwrap().1);
    for wait_s in [0.0, 1.0, 10.0] {
        sim.run(wait_s);
        assert_eq!(Rogue::connect(&mut sim, &answer).seat(), None);
    }
    assert_eq!(sim.inspect().standings.len(), 1);
}

#[test]
fn a_command_for_anothers_hero_takes_no_turn_and_a_replayed_one_no_second() {
    let mut sim = Sim::of(room(ModeName::Crypt, Some("elbow-room")), 1);
    let ada = sim.join(Guest::person("Ada"));
    let mut rogue = Rogue::playing(&mut sim);
    let me = rogue.seat().unwrap();
    let adas_seat = sim[ada].room().me;
    let turn_of = |sim: &Sim, player| -> Command {
        let replica = CryptReplica::open(sim.game::<Crypt>().setup(player), player).unwrap();
        let is_a_turn = |command: &Command| {
            let mut replica = replica.clone();
            replica.anticipate(command, &mut Vec::new());
            replica.board().turns() == 1
        };
        let hero = replica.my_heroes().next().unwrap();
        Action::ALL
            .into_iter()
            .filter_map(|action| replica.command_for(hero, action))
            .find(is_a_turn)
            .unwrap()
    };
    let mut turns_after = |player| {
        let command = encode(&turn_of(&sim, player));
        rogue.link.send_reliable(&encode(&ClientMessage::Command { round: sim.inspect().round, command }));
        for _ in 0..10 {
            rogue.run(&mut sim, 1);
            for ago in 0..5 {
                rogue.replay(&mut sim, ago);
            }
        }
        sim[ada].replica::<Crypt>().unwrap().board().turns()
    };
    assert_eq!([adas_seat, me].map(&mut turns_after), [0, 1]);
}

#[test]
fn breaking_the_protocol_is_no_way_to_vanish_and_come_back() {
    let mut sim = Sim::of(crate::tally::Tally::room("a"), 1);
    let (mut rogue, answer) = Rogue::join(&mut sim, "Rogue");
    rogue.link.send_reliable(&[0; 2000]);
    rogue.run(&mut sim, 5);
    let request = sortie_protocol::JoinRequest { resume: Some(answer.resume), ..Guest::person("").request };
    assert!(
        sim.server.coordinator.players().is_empty()
            && sim.server.coordinator.join(&request, crate::HOME).is_err()
    );
}
