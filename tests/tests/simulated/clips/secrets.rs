//! Reads every kill cam of a busy match as a modified client would, and finds nothing in it that the victim may not know.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec3;
use serde_json::json;
use sortie_core::{Audience, Coarse, EntityId, Game, Interest, PlayerId, Recorded, Replica, Tick};
use sortie_games::ModeName;
use sortie_protocol::{ClipKind, EncodedClip};
use sortie_replay::{Frame, Part};
use sortie_server::RoomConfig;
use sortie_shooter::{
    Body, Cause, ClientSetup, Effect, EntityKind, Event, Explosive, Fighter, Gun, Own, Shooter,
    ShooterReplica, Status, Weapon,
};
use sortie_tests::{Guest, Recordings, Sim};

use super::kill_cam::Duel;
use super::{Inbox, game_tick, is_over, seat, unpack};
use crate::room;

const KILL_CAMS_PER_MATCH: usize = 20;

/// What a player's own stream tells them after one tick.
struct Knowledge {
    setup: ClientSetup,
    status: Status,
    entities: Vec<(EntityId, Body)>,
}

/// How often the kill cams had something to hide, so that the checks are known to have had work to do.
#[derive(Debug, Default)]
struct Temptations {
    unknown_pickups: u32,
    hits_on_others: u32,
}

/// One match, as the server had it.
#[derive(Default)]
struct Truth {
    known: BTreeMap<(PlayerId, Tick), Knowledge>,
    frames: BTreeMap<Tick, Arc<Frame<Shooter>>>,
}

fn pickups(status: &Status) -> Vec<bool> {
    (0..64).map(|index| status.has_pickup(index)).collect()
}

impl Truth {
    fn note(&mut self, sim: &Sim, people: &[PlayerId]) {
        let Some(tick) = game_tick(sim) else { return };
        let game = sim.game::<Shooter>();
        for &id in people {
            let sent =
                game.entities().filter(|(entity, body)| game.interest(id, *entity, body) != Interest::Hidden);
            let knowledge =
                Knowledge { setup: game.setup(id), status: game.own(id).status, entities: sent.collect() };
            self.known.insert((id, tick), knowledge);
        }
    }

    fn check(&self, clip: &EncodedClip, victim: PlayerId, temptations: &mut Temptations) {
        let killer = clip.player;
        assert_eq!((clip.kind, clip.other), (ClipKind::KillCam, Some(victim)));
        let Part { keyframe, frames } = unpack::<Shooter>(&clip.replay);
        let keyframe = keyframe.unwrap();
        assert_eq!(keyframe.players.iter().map(|player| player.id).collect::<Vec<_>>(), [killer]);
        assert_eq!(keyframe.setup, self.known[&(victim, frames[0].tick)].setup);

        let kill_in = |frame: &Frame<Shooter>| {
            frame.effects.iter().find_map(|(_, effect)| match *effect {
                Effect::Kill { victim: fallen, cause, .. } if fallen == Fighter::Player(victim) => {
                    Some(cause)
                }
                _ => None,
            })
        };
        let (killed_at, cause) = frames.iter().find_map(|frame| Some((frame.tick, kill_in(frame)?))).unwrap();
        let known = &self.known[&(victim, killed_at)];
        let life = self.frames[&killed_at].seat(killer).unwrap().own.avatar.life;
        let mut replica = ShooterReplica::open(keyframe.setup, killer).unwrap();
        for frame in &frames {
            assert!(frame.joined.is_empty());
            let [(id, seat)] = &frame.seats[..] else { panic!("there are {} seats", frame.seats.len()) };
            let truth = self.frames[&frame.tick].seat(killer).unwrap().own;
            assert_eq!((*id, truth.avatar.life), (killer, life));
            check_killer(&seat.own, &truth, &known.status);
            check_entities(frame, [killer, victim], known, cause);
            check_effects(frame, [killer, victim]);
            for (audience, event) in &frame.events {
                assert!(*audience == Audience::Everyone && matches!(event, Event::Teams(_)), "{event:?}");
                replica.apply(event.clone(), &mut Vec::new());
            }
            assert_eq!(replica.setup, self.known[&(victim, frame.tick)].setup);
            temptations.unknown_pickups += u32::from(pickups(&truth.status) != pickups(&known.status));
            for (_, effect) in &self.frames[&frame.tick].effects {
                if let Effect::Hit { by: Fighter::Player(by), victim: Fighter::Player(hurt), .. } = *effect {
                    temptations.hits_on_others +=
                        u32::from(by == killer && ![killer, victim].contains(&hurt));
                }
            }
        }
    }
}

fn check_killer(shown: &Own, truth: &Own, victims: &Status) {
    let picture =
        |Own { avatar, .. }: &Own| (avatar.position, avatar.health, avatar.gait(), avatar.arsenal.held());
    assert_eq!(picture(shown), picture(truth));
    let arsenal = shown.avatar.arsenal;
    assert_eq!(
        Weapon::ALL.into_iter().filter(|&it| arsenal.rounds(it).is_some()).collect::<Vec<_>>(),
        [arsenal.held()]
    );
    assert_eq!((shown.avatar.hands.grenades(), shown.status.respawn_at), (0, Tick(0)));
    assert_eq!(pickups(&shown.status), pickups(victims));
}

fn check_entities(frame: &Frame<Shooter>, pair: [PlayerId; 2], known: &Knowledge, cause: Cause) {
    assert!(frame.entities.iter().any(|(_, body)| body.kind == EntityKind::Player(pair[1])));
    let mut unknown_barrels = 0;
    for entity @ (_, body) in &frame.entities {
        match body.kind {
            EntityKind::Player(id) | EntityKind::Grenade(id) | EntityKind::Rocket(id) => {
                assert!(pair.contains(&id), "{body:?}");
            }
            EntityKind::Barrel(_) => unknown_barrels += u32::from(!known.entities.contains(entity)),
            EntityKind::Guard(..) | EntityKind::GuardGrenade => panic!("{body:?}"),
        }
    }
    assert!(unknown_barrels == 0 || cause == Cause::Barrel);
}

fn check_effects(frame: &Frame<Shooter>, pair: [PlayerId; 2]) {
    for (_, effect) in &frame.effects {
        let named = match *effect {
            Effect::Shot(shot) => [shot.by; 2],
            Effect::Blast(blast) => [blast.by; 2],
            Effect::Hit { by, victim, .. } | Effect::Kill { by, victim, .. } => [by, victim],
            _ => panic!("{effect:?}"),
        };
        assert!(named.iter().all(|who| pair.map(Fighter::Player).contains(who)), "{effect:?}");
    }
}

fn check_match(mode: ModeName) {
    let (mut sim, mut recordings) =
        Recordings::sim_of(RoomConfig { bots: 12, ..room(mode, Some("foundry")) }, 2);
    let peers =
        ["Ada", "Ben", "Cy", "Di", "Ed", "Flo"].map(|name| sim.join(Guest::person(name).on_autopilot()));
    let people = peers.map(|peer| seat(&sim, peer));
    let inboxes = peers.map(|peer| Inbox::of(&mut sim, peer));
    let mut truth = Truth::default();
    let mut clips = Vec::new();
    while clips.len() < KILL_CAMS_PER_MATCH {
        assert!(!is_over(&sim), "the match had only {} kill cams", clips.len());
        sim.run_a_tick();
        truth.note(&sim, &people);
        recordings.collect();
        for (inbox, victim) in inboxes.iter().zip(people) {
            clips.extend(inbox.take().into_iter().map(|clip| (victim, clip)));
        }
    }
    drop(sim);
    let frames = unpack::<Shooter>(&recordings.replays()[0]).frames;
    truth.frames = frames.into_iter().map(|frame| (frame.tick, frame)).collect();

    let mut temptations = Temptations::default();
    for (victim, clip) in &clips {
        truth.check(clip, *victim, &mut temptations);
    }
    assert!(temptations.unknown_pickups > 0 && temptations.hits_on_others > 0, "{temptations:?}");
}

#[test]
fn in_a_deathmatch_a_kill_cam_holds_the_killer_the_victim_and_nobody_else() {
    check_match(ModeName::Deathmatch);
}

#[test]
fn in_capture_the_flag_it_holds_no_team_mate_of_either() {
    check_match(ModeName::Ctf);
}

#[test]
fn a_blast_of_the_killers_that_marks_only_a_third_player_or_a_barrel_is_left_out() {
    let Duel { sim, ada, ben } = Duel::new();
    let [killer, victim] = [ada, ben].map(|peer| seat(&sim, peer));
    let [by, fallen, third] = [killer, victim, PlayerId(9)].map(Fighter::Player);
    let centre = Coarse::new(Vec3::X);
    let hit = |victim, cause, at| (Tick(1), Effect::Hit { by, victim, cause, head: false, at, from_yaw: 0 });
    let kill = (Tick(1), Effect::Kill { by, victim: fallen, cause: Cause::Melee });
    let game = sim.game::<Shooter>();
    let filter = game.kill_cam(killer, victim, &[hit(fallen, Cause::Melee, centre), kill]).unwrap();

    let rocket = Cause::Gun(Gun::Weapon(Weapon::Launcher));
    for (owner, explosive, hits, is_shown) in [
        (by, Explosive::Grenade, vec![], true),
        (by, Explosive::Grenade, vec![hit(third, Cause::Grenade, centre)], false),
        (by, Explosive::Rocket, vec![hit(third, rocket, Coarse::default())], false),
        (
            by,
            Explosive::Rocket,
            vec![hit(fallen, rocket, Coarse::default()), hit(third, rocket, centre)],
            true,
        ),
        (by, Explosive::Barrel, vec![hit(fallen, Cause::Barrel, Coarse::default())], false),
        (by, Explosive::Barrel, vec![hit(fallen, Cause::Barrel, centre)], true),
        (fallen, Explosive::Grenade, vec![], true),
        (third, Explosive::Grenade, vec![], false),
    ] {
        let blast = json!({"by": owner, "explosive": explosive, "at": centre, "launched_at": 0});
        let blast = (Tick(1), Effect::Blast(serde_json::from_value(blast).unwrap()));
        let shown = filter.effects(&[&[blast], &hits[..]].concat());
        assert_eq!(shown.contains(&blast), is_shown, "{blast:?} {hits:?}");
    }
}
