//! Tests that a flag is never lost or doubled, whatever becomes of its carrier, and that every client knows where
//! it is.

use glam::Vec3;
use serde_json::json;
use sortie_core::{Game, Outcome, PlayerKind, Team};
use sortie_games::ModeName;
use sortie_netclient::Faults;
use sortie_protocol::Phase;
use sortie_server::RoomConfig;
use sortie_shooter::{Flag, Look, Shooter};
use sortie_tests::{Peer, Sim};

use crate::teams::{FIELD, join_teams};
use crate::{avatar, team, tunings};

const MIDFIELD: Vec3 = Vec3::new(5.0, 0.0, 0.0);
const RETURN_S: f64 = 20.0;

/// A round in which a player of the Sun has carried the Moon's flag to [`MIDFIELD`].
struct Raid {
    sim: Sim,
    carrier: Peer,
    escort: Peer,
    defender: Peer,
}

impl Raid {
    fn new() -> Self {
        let tunings = tunings(&[
            ("/shooter/ctf/capture_limit", json!(1)),
            ("/shooter/ctf/return_ticks", json!(60 * RETURN_S as u32)),
        ]);
        let mut sim = Sim::of(FIELD.room(ModeName::Ctf, &tunings), 1);
        let [suns, moons] = join_teams(&mut sim, &FIELD, 4);
        sim.until_playing();
        sim.leave(moons[1]);
        let mut raid = Self { sim, carrier: suns[0], escort: suns[1], defender: moons[0] };
        raid.walk(raid.carrier, base(Team::Moon));
        raid.walk(raid.carrier, MIDFIELD);
        assert_eq!(raid.flag().carrier(), Some(raid.sim[raid.carrier].room().me));
        raid
    }

    fn walk(&mut self, peer: Peer, to: Vec3) {
        self.sim.until(10.0, |sim| {
            let way = (to - sim.view::<Shooter>(peer).own.to.avatar.position.get()).with_y(0.0);
            let is_there = way.length() < 0.5 || !matches!(sim[peer].room().phase, Phase::Playing { .. });
            sim[peer].set_input::<Shooter>(|intent| {
                intent.yaw = Look::along(way).yaw;
                intent.set_run(0.0, f32::from(!is_there));
            });
            is_there
        });
    }

    /// The Moon's flag, once things have settled. Every client that is connected must agree with the server on it,
    /// and the Sun's must be at home.
    #[track_caller]
    fn flag(&mut self) -> Flag {
        self.sim.run(0.3);
        let teams = self.sim.game::<Shooter>().setup(self.sim[self.defender].room().me).teams;
        for peer in [self.carrier, self.escort, self.defender] {
            if self.sim[peer].ended().is_none() && !self.sim[peer].is_resuming() {
                assert_eq!(self.sim[peer].replica::<Shooter>().unwrap().setup.teams, teams);
            }
        }
        let [suns, moons] = teams.flags.unwrap();
        assert_eq!(suns, Flag::Home);
        moons
    }

    #[track_caller]
    fn assert_flag_lies_at_midfield(&mut self) {
        let flag = self.flag();
        assert!(matches!(flag, Flag::Dropped { at, .. } if at.get().distance(MIDFIELD) < 1.5), "{flag:?}");
    }

    /// Has the escort carry the flag home from the floor, which must win the round by exactly one capture.
    #[track_caller]
    fn assert_escort_can_capture(mut self) {
        self.walk(self.escort, MIDFIELD);
        self.walk(self.escort, base(Team::Sun));
        assert_eq!(self.flag(), Flag::Home);
        let client = &self.sim[self.defender];
        assert!(matches!(client.room().phase, Phase::Results { outcome: Outcome::TeamWon(Team::Sun), .. }));
        assert_eq!(client.replica::<Shooter>().unwrap().setup.teams.scores, [1, 0]);
    }
}

fn base(team: Team) -> Vec3 {
    FIELD.map().markers.bases[team]
}

#[test]
fn a_carrier_who_dies_drops_the_flag_and_does_not_respawn_with_it() {
    let mut raid = Raid::new();
    let carrier = raid.carrier;
    raid.sim[carrier].set_input::<Shooter>(|intent| intent.throws.press());
    raid.sim.until(4.0, |sim| {
        sim[carrier].set_input::<Shooter>(|intent| intent.cooking = true);
        !avatar(sim, carrier).is_alive()
    });
    raid.assert_flag_lies_at_midfield();
    raid.sim.until(10.0, |sim| avatar(sim, carrier).is_alive());
    raid.walk(carrier, base(Team::Sun));
    raid.assert_flag_lies_at_midfield();
    raid.assert_escort_can_capture();
}

#[test]
fn a_flag_that_falls_out_of_the_map_goes_home() {
    let mut raid = Raid::new();
    let carrier = raid.carrier;
    raid.sim.until(10.0, |sim| {
        sim[carrier].set_input::<Shooter>(|intent| {
            intent.yaw = Look::along(Vec3::X).yaw;
            intent.set_run(0.0, 1.0);
        });
        !avatar(sim, carrier).is_alive()
    });
    assert_eq!(raid.flag(), Flag::Home);
}

#[test]
fn a_carrier_who_leaves_drops_the_flag_and_whoever_takes_their_seat_does_not_get_it() {
    let mut raid = Raid::new();
    let seat = raid.sim[raid.carrier].room().me;
    raid.sim.leave(raid.carrier);
    raid.assert_flag_lies_at_midfield();
    let joined = ["Eve", "Fay"].map(|name| raid.sim.join(FIELD.guest(name)));
    raid.carrier = joined.into_iter().find(|&peer| raid.sim[peer].room().me == seat).unwrap();
    raid.assert_flag_lies_at_midfield();
    raid.assert_escort_can_capture();
}

#[test]
fn a_carrier_who_resumes_does_not_get_back_a_flag_that_was_returned_meanwhile() {
    let mut raid = Raid::new();
    let carrier = raid.carrier;
    raid.sim.set_faults(carrier, Faults { loss: 1.0, ..Faults::default() });
    raid.sim.run(5.5);
    raid.assert_flag_lies_at_midfield();
    raid.walk(raid.defender, MIDFIELD);
    assert_eq!(raid.flag(), Flag::Home);

    raid.sim.set_faults(carrier, Faults::default());
    raid.sim.until(5.0, |sim| sim[carrier].stats().resumes == 1);
    raid.sim.run(0.5);
    raid.walk(carrier, base(Team::Sun));
    assert_eq!(raid.flag(), Flag::Home);
    assert_eq!(raid.sim[carrier].replica::<Shooter>().unwrap().setup.teams.scores, [0, 0]);
}

#[test]
fn a_carrier_who_resumes_at_once_finds_the_one_flag_at_their_feet() {
    let mut raid = Raid::new();
    let carrier = raid.carrier;
    raid.sim.change_address(carrier);
    raid.sim.until(10.0, |sim| sim[carrier].stats().resumes == 1);
    assert_eq!(raid.flag().carrier(), Some(raid.sim[carrier].room().me));
    raid.walk(carrier, base(Team::Sun));
    assert_eq!(raid.flag(), Flag::Home);
    assert_eq!(raid.sim[carrier].replica::<Shooter>().unwrap().setup.teams.scores, [1, 0]);
}

#[test]
fn a_carrier_who_changes_team_drops_the_flag_and_it_goes_home_in_time() {
    let mut raid = Raid::new();
    raid.sim[raid.carrier].choose_team(Team::Moon);
    raid.assert_flag_lies_at_midfield();
    assert_eq!(team(&raid.sim, raid.carrier), Team::Moon);
    raid.sim.run(RETURN_S - 1.0);
    raid.assert_flag_lies_at_midfield();
    raid.sim.run(1.0);
    assert_eq!(raid.flag(), Flag::Home);
}

/// A bot learns of the teams and the flags from events alone, so it can capture only if it is sent them.
#[test]
fn a_fill_in_bot_captures_a_flag() {
    let tunings =
        tunings(&[("/shooter/ctf/capture_limit", json!(1)), ("/shooter/rifle/gun/damage", json!(0))]);
    let mut sim = Sim::of(RoomConfig { bots: 4, ..FIELD.room(ModeName::Ctf, &tunings) }, 1);
    let ada = sim.join(FIELD.guest("Ada"));
    sim.until(120.0, |sim| matches!(sim[ada].room().phase, Phase::Results { .. }));
    let summary = sim[ada].replica::<Shooter>().unwrap().setup.summary.as_ref().unwrap();
    let standings = sim[ada].room().standings();
    let capturers = standings.iter().filter(|(member, _)| summary.of(member.id).unwrap().captures > 0);
    assert_eq!(capturers.map(|(member, _)| member.kind).collect::<Vec<_>>(), [PlayerKind::FillIn]);
}

#[test]
fn a_bot_that_carries_a_flag_is_the_last_to_give_up_its_seat() {
    let tunings = tunings(&[("/shooter/rifle/gun/damage", json!(0))]);
    for seed in 0..3 {
        let mut sim = Sim::of(RoomConfig { bots: 6, ..FIELD.room(ModeName::Ctf, &tunings) }, seed);
        let ada = sim.join(FIELD.guest("Ada"));
        let carriers = |sim: &Sim| -> Vec<_> {
            let flags = sim.game::<Shooter>().setup(sim[ada].room().me).teams.flags.unwrap();
            flags.into_iter().filter_map(Flag::carrier).collect()
        };
        sim.until(60.0, |sim| !carriers(sim).is_empty());
        let before = carriers(&sim);
        sim.server.coordinator.set_bots(None, 1 + before.len() as u8).unwrap();
        sim.run(0.05);
        assert_eq!(sim.inspect().standings.len(), 1 + before.len());
        assert_eq!(carriers(&sim), before, "seed {seed}");
    }
}
