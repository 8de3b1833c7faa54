//! Who is sent a kill cam, when, and of what.

use std::sync::{Arc, LazyLock};

use glam::Vec3;
use serde_json::{Value, json};
use sortie_core::{Game, Highlight, HighlightKind, Tick};
use sortie_games::ModeName;
use sortie_map_import::Blockout;
use sortie_netclient::ClipKind;
use sortie_server::Config;
use sortie_shooter::{Effect, EntityKind, Fighter, Look, Shooter, Stance};
use sortie_tests::{Arena, Guest, Peer, Recordings, Sim};

use super::{Inbox, game_tick, play, seat, span, unpack};
use crate::range::{CHEST_M, fire_at};
use crate::{avatar, tunings};

/// Each is a step from an edge, and has a barrel at its side.
const SPAWNS: [Vec3; 2] = [Vec3::new(0.0, 0.0, 9.0), Vec3::new(0.0, 0.0, -9.0)];
const TO_BARREL: Vec3 = Vec3::new(1.5, 0.0, 0.0);

pub(super) static FIELD: LazyLock<Arena> = LazyLock::new(|| {
    Arena::new(Blockout::floor(20.0), &SPAWNS, |markers| {
        markers.barrels = SPAWNS.map(|place| place + TO_BARREL).into();
    })
});

/// A deathmatch on a host's own map, in which Ada and Ben face each other.
pub(super) struct Duel {
    pub(super) sim: Sim,
    pub(super) ada: Peer,
    pub(super) ben: Peer,
}

impl Duel {
    pub(super) fn new() -> Self {
        Self::of(config(&[]), FIELD.guest("Ben"))
    }

    fn of(config: Config, ben: Guest) -> Self {
        let mut sim = Sim::new(config);
        let [ada, ben] = [FIELD.guest("Ada"), ben].map(|guest| sim.join(guest));
        sim.until_playing();
        sim.run(2.5);
        Self { sim, ada, ben }
    }

    /// Has Ada kill Ben, and returns the tick of that.
    pub(super) fn kill(&mut self) -> Tick {
        let ben = self.ben;
        self.fire(self.ada, self.feet(ben) + Vec3::Y * CHEST_M, |sim| !avatar(sim, ben).is_alive())
    }

    fn fire(&mut self, shooter: Peer, mark: Vec3, is_done: impl Fn(&Sim) -> bool) -> Tick {
        let feet = self.feet(shooter);
        self.sim.until(5.0, |sim| {
            sim[shooter].set_input::<Shooter>(|intent| fire_at(intent, feet, mark));
            is_done(sim)
        });
        self.sim[shooter].set_input::<Shooter>(|intent| intent.firing = false);
        game_tick(&self.sim).unwrap()
    }

    fn feet(&self, peer: Peer) -> Vec3 {
        avatar(&self.sim, peer).position.get()
    }

    /// Runs until Ben would have had a kill cam, and returns whether he has been sent one.
    fn is_ben_sent_one(&mut self) -> bool {
        let inbox = Inbox::of(&mut self.sim, self.ben);
        self.sim.run(3.0);
        !inbox.take().is_empty()
    }
}

fn config(changes: &[(&str, Value)]) -> Config {
    Config::new(vec![FIELD.room(ModeName::Deathmatch, &tunings(changes))], 1)
}

#[test]
fn the_victim_sees_the_kill_as_the_killer_aimed_it_and_is_done_before_the_respawn() {
    for (is_recorded, snapshot_interval) in [(false, 2), (true, 2), (false, 1), (false, 6)] {
        let mut config = Config { snapshot_interval, ..config(&[]) };
        let _recordings = is_recorded.then(|| Recordings::of(&mut config));
        let mut duel = Duel::of(config, FIELD.guest("Ben").round_trip_ms(60));
        let to_ben = Look::along(duel.feet(duel.ben) - duel.feet(duel.ada));
        let killed_at = duel.kill().0;
        let Duel { mut sim, ada, ben } = duel;
        let mut clip = None;
        sim.until(0.6, |sim| {
            clip = sim[ben].take_clip();
            clip.is_some()
        });
        let mut clip = clip.unwrap();
        let highlight =
            Highlight { kind: HighlightKind::Kill, player: seat(&sim, ada), other: Some(seat(&sim, ben)) };
        assert_eq!((clip.kind, clip.highlight), (ClipKind::KillCam, highlight));
        assert_eq!(clip.viewer.seat(), Some(highlight.player));
        assert!(Arc::ptr_eq(&clip.viewer.replica::<Shooter>().unwrap().map, FIELD.map()));

        let [first, last] = span(&clip.viewer);
        assert!(
            (120..=150).contains(&(last - first)) && (12..=18).contains(&(last - killed_at)),
            "{first} {last}"
        );
        assert!(game_tick(&sim).unwrap().0 + last - first < killed_at + 180);
        let effects = play::<Shooter>(&mut clip.viewer);
        let hits = effects.iter().filter(|(_, effect)| matches!(effect, Effect::Hit { .. })).count();
        let kills = effects.iter().filter(|(_, effect)| matches!(effect, Effect::Kill { .. }));
        assert_eq!((hits, kills.map(|(tick, _)| tick.0).collect()), (8, vec![killed_at]));
        let view = clip.viewer.view::<Shooter>().unwrap();
        assert_eq!((view.input.yaw, view.own.to.avatar.position), (to_ben.yaw, avatar(&sim, ada).position));
        let victim = view.others.iter().find(|(_, body)| body.to.kind == EntityKind::Player(seat(&sim, ben)));
        assert!(!victim.unwrap().1.to.is_alive());

        sim.until(3.0, |sim| avatar(sim, ben).is_alive());
        assert_eq!(game_tick(&sim), Some(Tick(killed_at + 180)));
        assert!(sim[ada].take_clip().is_none() && sim[ben].take_clip().is_none());
    }
}

#[test]
fn a_kill_cam_shrinks_to_fit_a_quick_respawn_or_is_left_out() {
    for (respawn_ticks, lengths) in [(120, Some(70..=84)), (60, None), (600, Some(130..=144))] {
        let config = config(&[("/shooter/deathmatch/respawn_ticks", json!(respawn_ticks))]);
        let mut duel = Duel::of(config, FIELD.guest("Ben"));
        duel.kill();
        duel.sim.run(0.5);
        let length =
            duel.sim[duel.ben].take_clip().map(|clip| span(&clip.viewer)).map(|[first, last]| last - first);
        assert_eq!(length.is_some(), lengths.is_some());
        assert!(length.zip(lengths).is_none_or(|(length, lengths)| lengths.contains(&length)), "{length:?}");
    }
}

#[test]
fn a_bot_is_sent_none() {
    let mut bot = FIELD.guest("Ben");
    bot.request.bot = true;
    let mut duel = Duel::of(config(&[]), bot);
    duel.kill();
    assert!(!duel.is_ben_sent_one());
}

#[test]
fn there_is_none_of_a_killer_who_has_left_even_if_their_seat_is_taken_at_once() {
    for bots in [0, 2] {
        let mut config = config(&[]);
        config.rooms[0].bots = bots;
        let mut duel = Duel::of(config, FIELD.guest("Ben"));
        duel.kill();
        duel.sim.leave(duel.ada);
        let inbox = Inbox::of(&mut duel.sim, duel.ben);
        duel.sim.run(2.0);
        assert_eq!((inbox.take(), duel.sim.inspect().standings.len()), (vec![], bots.max(1).into()));
    }
}

#[test]
fn there_is_none_of_a_fall_or_of_ones_own_grenade_although_an_attacker_is_credited() {
    for is_fall in [true, false] {
        let mut duel = Duel::new();
        let (ada, ben) = (duel.ada, duel.ben);
        let feet = duel.feet(ben);
        duel.fire(ada, feet + Vec3::Y * CHEST_M, |sim| avatar(sim, ben).health < 100);
        duel.sim[ben].set_input::<Shooter>(|intent| {
            if !is_fall {
                intent.throws.press();
            }
        });
        duel.sim.until(3.5, |sim| {
            sim[ben].set_input::<Shooter>(|intent| {
                intent.yaw = Look::along(feet).yaw;
                intent.set_run(0.0, f32::from(is_fall));
                intent.cooking = true;
            });
            !avatar(sim, ben).is_alive()
        });
        assert_eq!(duel.sim.game::<Shooter>().score(seat(&duel.sim, ada)).tallies, [1, 0]);
        assert!(!duel.is_ben_sent_one());
    }
}

#[test]
fn a_kill_cam_begins_no_earlier_than_the_killers_life() {
    let mut duel =
        Duel::of(config(&[("/shooter/deathmatch/protection_ticks", json!(0))]), FIELD.guest("Ben"));
    let (ada, ben) = (duel.ada, duel.ben);
    let died_at = duel.fire(ben, duel.feet(ada) + Vec3::Y * CHEST_M, |sim| !avatar(sim, ada).is_alive());
    duel.sim.until(4.0, |sim| avatar(sim, ada).is_alive());
    let killed_at = duel.kill();
    duel.sim.run(0.5);
    let [first, _] = span(&duel.sim[ben].take_clip().unwrap().viewer);
    let spawned_at = died_at.0 + 180;
    assert!(killed_at.0 - spawned_at < 90 && (spawned_at..=spawned_at + 13).contains(&first), "{first}");
}

#[test]
fn a_barrel_that_kills_is_seen_to_burn_and_explode_and_another_loose_one_is_not_seen() {
    let mut duel = Duel::new();
    let (ada, ben) = (duel.ada, duel.ben);
    let barrel_by = |duel: &Duel, peer| duel.feet(peer) + TO_BARREL + Vec3::Y * 0.5;
    let burning_barrels = |sim: &Sim| {
        let bodies = sim.game::<Shooter>().entities();
        bodies.filter(|(_, body)| body.stance.contains(Stance::BURNING)).count()
    };
    let fatal = barrel_by(&duel, ben);
    let own = barrel_by(&duel, ada);
    duel.fire(ada, own, |sim| {
        sim.game::<Shooter>().entities().any(|(_, it)| it.stance.contains(Stance::LOOSE))
    });
    duel.fire(ada, fatal, |sim| burning_barrels(sim) > 0);
    let inbox = Inbox::of(&mut duel.sim, ben);
    duel.sim.run(1.0);

    let [clip] = inbox.take().try_into().unwrap();
    let frames = unpack::<Shooter>(&clip.replay).frames;
    let bodies = frames.iter().flat_map(|frame| &frame.entities).map(|(_, body)| body);
    let barrels: Vec<_> = bodies.filter(|body| matches!(body.kind, EntityKind::Barrel(_))).collect();
    assert!(barrels.iter().any(|body| body.stance.contains(Stance::BURNING)));
    assert!(barrels.iter().all(|body| body.position.get().distance(fatal) < 1.0));
    let effects = frames.iter().flat_map(|frame| &frame.effects);
    let by = Fighter::Player(seat(&duel.sim, ada));
    assert_eq!(effects.filter(|(_, it)| matches!(it, Effect::Blast(blast) if blast.by == by)).count(), 1);
}
