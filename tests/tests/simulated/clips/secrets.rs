//! Reads every kill cam of a busy match as a modified client would, and finds nothing in it that the victim may not know.

use std::collections::BTreeMap;

use sortie_core::{Audience, EntityId, Game, Interest, PlayerId, Recorded, Replica, Tick};
use sortie_games::ModeName;
use sortie_protocol::{ClipKind, EncodedClip};
use sortie_replay::{Frame, Part};
use sortie_server::RoomConfig;
use sortie_shooter::{
    Body, Cause, ClientSetup, Effect, EntityKind, Event, Fighter, Own, Shooter, ShooterReplica, Status,
    Weapon,
};
use sortie_tests::{Guest, Sim};

use super::{Inbox, game_tick, is_over, seat, unpack};
use crate::room;

/// What a player's own stream tells them after one tick.
struct Knowledge {
    setup: ClientSetup,
    status: Status,
    entities: Vec<(EntityId, Body)>,
}

/// How often the kill cams had something to hide, so that the checks are known to have had work to do.
#[derive(Debug, Default)]
struct Temptations {
    kill_cams: u32,
    unknown_pickups: u32,
    hits_on_others: u32,
}

/// One match, as the server had it.
#[derive(Default)]
struct Truth {
    known: BTreeMap<(PlayerId, Tick), Knowledge>,
    seats: BTreeMap<(PlayerId, Tick), Own>,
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
        for (member, _) in sim.inspect().standings {
            self.seats.insert((member.id, tick), game.recorded_own(member.id));
        }
    }

    fn check(&self, clip: &EncodedClip, victim: PlayerId, temptations: &mut Temptations) {
        let killer = clip.player;
        assert_eq!(clip.other, Some(victim));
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
        let life = self.seats[&(killer, killed_at)].avatar.life;
        let mut replica = ShooterReplica::open(keyframe.setup, killer).unwrap();
        for frame in &frames {
            assert!(frame.joined.is_empty());
            let [(id, seat)] = &frame.seats[..] else { panic!("there are {} seats", frame.seats.len()) };
            let truth = self.seats[&(killer, frame.tick)];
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
        }
        temptations.kill_cams += 1;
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
    let mut sim = Sim::of(RoomConfig { bots: 12, ..room(mode, Some("foundry")) }, 2);
    let peers = ["Ada", "Ben", "Cy", "Di"].map(|name| sim.join(Guest::person(name).on_autopilot()));
    let people = peers.map(|peer| seat(&sim, peer));
    let inboxes = peers.map(|peer| Inbox::of(&mut sim, peer));
    let mut truth = Truth::default();
    let mut hits = Vec::new();
    while game_tick(&sim) < Some(Tick(2400)) && !is_over(&sim) {
        sim.run_a_tick();
        truth.note(&sim, &people);
        for peer in peers {
            let effects = sim[peer].take_effects::<Shooter>().into_iter();
            hits.extend(effects.filter(|(_, effect)| matches!(effect, Effect::Hit { .. })));
        }
    }

    let mut temptations = Temptations::default();
    for (inbox, victim) in inboxes.iter().zip(people) {
        for clip in inbox.take().iter().filter(|clip| clip.kind == ClipKind::KillCam) {
            truth.check(clip, victim, &mut temptations);
            let frames = unpack::<Shooter>(&clip.replay).frames;
            let is_on_another = |(tick, hit): &&(Tick, Effect)| {
                let pair = [clip.player, victim].map(Fighter::Player);
                (frames[0].tick..frames[frames.len() - 1].tick).contains(tick)
                    && matches!(hit, Effect::Hit { by, victim, .. } if *by == pair[0] && !pair.contains(victim))
            };
            temptations.hits_on_others += hits.iter().filter(is_on_another).count() as u32;
        }
    }
    let Temptations { kill_cams, unknown_pickups, hits_on_others } = temptations;
    assert!(kill_cams >= 6 && unknown_pickups > 0 && hits_on_others > 0, "{temptations:?}");
}

#[test]
fn in_a_deathmatch_a_kill_cam_holds_the_killer_the_victim_and_nobody_else() {
    check_match(ModeName::Deathmatch);
}

#[test]
fn in_capture_the_flag_it_holds_no_team_mate_of_either() {
    check_match(ModeName::Ctf);
}
