//! The shooter's own checks in a storm: no flag is lost or doubled, and nothing that is withheld from a player
//! reaches their client.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use sortie_core::{EntityId, Game, Interest, PlayerId, PlayerKind, Replica, Team, Tick};
use sortie_map::{JumpPad, Supply};
use sortie_netclient::{Client, Notice};
use sortie_protocol::Phase;
use sortie_server::Inspection;
use sortie_shooter::{
    Avatar, Body, Effect, EntityKind, Fighter, Flag, Shooter, ShooterReplica, Teams, Upgrade,
};

use super::games::is_launch;
use super::history::MAX_UNCROWDED_ENTITIES;
use super::history::{Auditor, Coverage, News};

/// The longest that a dropped flag lies on the floor in a storm.
pub(super) const RETURN_TICKS: u32 = 300;
/// The default reach of a pickup, and a little for rounding.
const PICKUP_REACH_M: f32 = 1.21;

#[derive(Default)]
pub(super) struct ShooterAuditor {
    frames: BTreeMap<Tick, Frame>,
    /// The names of those who have lost their seat while they carried a flag.
    absent_carriers: BTreeSet<String>,
}

/// The server's round at one of the room's ticks.
struct Frame {
    round: u8,
    /// The game's tick, if it stepped.
    game_tick: Option<Tick>,
    teams: Teams,
    /// The players by name, which unlike a seat stays theirs through a resume.
    players: BTreeMap<String, Player>,
}

struct Player {
    id: PlayerId,
    team: Option<Team>,
    avatar: Avatar,
    /// The entities that the player may be sent.
    sent: Vec<(EntityId, Body)>,
}

impl Frame {
    fn seated(&self, id: PlayerId) -> Option<(&String, &Player)> {
        self.players.iter().find(|(_, player)| player.id == id)
    }

    fn team_of(&self, name: &str) -> Option<Team> {
        self.players.get(name)?.team
    }

    /// Checks that whoever has been launched in this tick stood on a jump pad.
    fn check_launches(&self, before: &Self, game: &Shooter) {
        for (name, player) in &self.players {
            let Some(old) = before.players.get(name).filter(|old| is_launch(&old.avatar, &player.avatar))
            else {
                continue;
            };
            let map = ShooterReplica::open(game.setup(player.id), player.id).unwrap().map;
            let is_on =
                |pad: &JumpPad| pad.position.distance(old.avatar.position.get()) < JumpPad::RADIUS_M + 0.5;
            assert!(map.markers.pads.iter().any(is_on), "{name} was launched from {:?}", old.avatar.position);
        }
    }

    /// Checks that whoever has gained armour or the overdrive in this tick stood by such a pickup, unless an upgrade
    /// gave it.
    fn check_prizes(&self, before: &Self, game: &Shooter, coverage: &mut Coverage) {
        let has_war_cry = self.players.values().any(|player| player.avatar.upgrades.has(Upgrade::WarCry));
        for (name, Player { id, avatar: new, .. }) in &self.players {
            let old = before.players.get(name).map(|player| &player.avatar);
            let Some(old) = old.filter(|old| old.life == new.life && new.is_alive()) else { continue };
            let gains = [
                (
                    Supply::Armour,
                    new.armour > old.armour && !new.upgrades.has(Upgrade::DigIn),
                    "armour is taken",
                ),
                (
                    Supply::Overdrive,
                    new.overdrive_until > old.overdrive_until && !has_war_cry,
                    "the overdrive is taken",
                ),
            ];
            for (supply, _, what) in gains.into_iter().filter(|&(_, is_gained, _)| is_gained) {
                let map = ShooterReplica::open(game.setup(*id), *id).unwrap().map;
                let is_by = |&(it, place): &(Supply, Vec3)| {
                    it == supply && place.distance(new.position.get()) < PICKUP_REACH_M
                };
                assert!(
                    map.markers.pickups.iter().any(is_by),
                    "{name} took {supply:?} at {:?}",
                    new.position
                );
                coverage.insert(what.into());
            }
            if new.armour < old.armour {
                coverage.insert("armour absorbs a hit".into());
            }
            if old.has_overdrive() && !new.has_overdrive() {
                coverage.insert("the overdrive runs out".into());
            }
        }
    }

    /// Checks that each flag is in a place from which it can be won back.
    fn check_flags(&self, now: Tick) {
        let Some(flags) = self.teams.flags else { return };
        for team in Team::ALL {
            match flags[team] {
                Flag::Home => {}
                Flag::Carried { by, .. } => {
                    let (_, carrier) = self.seated(by).expect("a flag's carrier is in the room");
                    assert!(carrier.avatar.is_alive(), "the dead carry {team:?}'s flag at {now:?}");
                    assert_eq!(carrier.team, Some(team.other()), "{team:?}'s flag at {now:?}");
                }
                Flag::Dropped { at, returns_at } => {
                    assert!((now..=now + RETURN_TICKS).contains(&returns_at), "{returns_at:?} at {now:?}");
                    assert!(at.get().y > -1.0, "{team:?}'s flag lies below the floor, at {at:?}");
                }
            }
        }
    }
}

impl ShooterAuditor {
    /// Checks that each flag has come to where it is by a legal move, and that only a capture scores.
    fn check_flag_moves(&mut self, before: &Frame, after: &Frame, coverage: &mut Coverage) {
        let Some((old_flags, new_flags)) = before.teams.flags.zip(after.teams.flags) else { return };
        for team in Team::ALL {
            let (old, new) = (old_flags[team], new_flags[team]);
            let captures = after.teams.scores[team.other()] - before.teams.scores[team.other()];
            let carrier = old.carrier().and_then(|id| before.seated(id));
            let is_capture = carrier.is_some() && new == Flag::Home && captures == 1;
            assert!(
                captures == 0 || is_capture,
                "{captures} captures as the flag went from {old:?} to {new:?}"
            );
            let Some((name, _)) = carrier else {
                assert!(
                    new == old || !matches!(new, Flag::Dropped { .. }),
                    "{old:?} became {new:?} by itself"
                );
                continue;
            };
            // A carrier who resumes within a tick drops the flag and picks it up again.
            let has_kept_it = new.carrier().and_then(|id| after.seated(id)).is_some_and(|(it, _)| it == name);
            let how = match after.players.get(name) {
                _ if has_kept_it => continue,
                _ if is_capture => "a capture",
                None => {
                    self.absent_carriers.insert(name.clone());
                    "a carrier leaves"
                }
                Some(player) if player.team == Some(team) => "a carrier changes team",
                Some(player) if !player.avatar.is_alive() => "a carrier dies",
                Some(_) => "a carrier resumes",
            };
            coverage.insert(how.into());
        }
    }

    /// The frames of the ticks up to `last`, from the newest back, each with the player of that name.
    fn frames_with<'a>(&'a self, name: &'a str, last: Tick) -> impl Iterator<Item = (&'a Frame, &'a Player)> {
        self.frames.range(..=last).rev().filter_map(move |(_, frame)| Some((frame, frame.players.get(name)?)))
    }

    /// Checks that an effect of the room's tick `at` gives away nobody who is withheld from the player.
    fn check_effect(&self, name: &str, at: Tick, effect: &Effect, coverage: &mut Coverage) {
        match *effect {
            Effect::Shot(shot) => {
                let Some(me) = self.frames.get(&at).and_then(|frame| frame.players.get(name)) else { return };
                let is_sent = me.sent.iter().any(|(_, body)| body.fighter() == Some(shot.by));
                let has_left =
                    matches!(shot.by, Fighter::Player(id) if self.frames[&at].seated(id).is_none());
                assert!(is_sent || has_left || shot.by == Fighter::Player(me.id), "{name} was sent {shot:?}");
                coverage.insert(format!("{:?}", shot.gun));
            }
            Effect::Mark(mark) => {
                // A mark is made between two ticks, and so is any change of team or of seat just before it.
                let is_then = |frame: &Frame| {
                    frame.game_tick.is_some_and(|tick| (mark.made_at..=mark.made_at + 1).contains(&tick))
                };
                let mut frames = self.frames_with(name, Tick(u32::MAX)).filter(|(frame, _)| is_then(frame));
                let is_friend = |(frame, me): (&Frame, &Player)| {
                    !frame.teams.hostility.are_hostile(Fighter::Player(me.id), Fighter::Player(mark.by))
                };
                assert!(mark.made_at == Tick(0) || frames.any(is_friend), "{name} was sent {mark:?}");
                coverage.insert(if mark.is_call { "a call for help" } else { "a ping" }.into());
            }
            Effect::Answer(..) => _ = coverage.insert("an answer".into()),
            Effect::Blast(blast) => _ = coverage.insert(format!("{:?}", blast.explosive)),
            Effect::Gunfire(_) => _ = coverage.insert("a withheld shot".into()),
            _ => {}
        }
    }
}

impl Auditor<Shooter> for ShooterAuditor {
    fn record(&mut self, room: &Inspection, game: &Shooter, coverage: &mut Coverage) {
        let entities: Vec<_> = game.entities().collect();
        let mut players = BTreeMap::new();
        for (member, _) in &room.standings {
            let is_sent =
                |(id, body): &(EntityId, Body)| game.interest(member.id, *id, body) != Interest::Hidden;
            let sent = entities.iter().copied().filter(is_sent).collect();
            let avatar = game.own(member.id).avatar;
            coverage.extend([format!("{:?}", avatar.gait()), format!("{:?}", avatar.hands.action())]);
            coverage.insert(format!("{:?} shoulder", avatar.shoulder));
            if !avatar.upgrades.is_empty() {
                coverage.insert("an upgrade".into());
            }
            if self.absent_carriers.remove(&member.name) && member.kind != PlayerKind::FillIn {
                coverage.insert("a carrier resumes".into());
            }
            players.insert(
                member.name.clone(),
                Player { id: member.id, team: game.score(member.id).team, avatar, sent },
            );
        }
        let setup = game.setup(PlayerId(0));
        coverage.insert(format!("{:?}", setup.rules));
        let game_tick = room.phase.game_tick_at(room.now);
        let frame = Frame { round: room.round, game_tick, teams: setup.teams, players };

        if let Some(now) = game_tick {
            frame.check_flags(now);
            if let Some((tick, before)) = self.frames.pop_last() {
                if before.round == frame.round {
                    self.check_flag_moves(&before, &frame, coverage);
                    frame.check_launches(&before, game);
                    frame.check_prizes(&before, game, coverage);
                }
                self.frames.insert(tick, before);
            }
        }
        self.frames.insert(room.now, frame);
    }

    fn check(
        &mut self,
        client: &Client,
        News { view, effects, notices }: News<Shooter>,
        coverage: &mut Coverage,
    ) {
        let room = client.room();
        let name = &room.member(room.me).unwrap().name;
        for (id, shown) in &view.others {
            // In a crowd, an entity that is about to disappear is held where it had been extrapolated to.
            let is_held_in = |sent: &[(EntityId, Body)]| {
                shown.from == shown.to
                    && sent.len() > MAX_UNCROWDED_ENTITIES
                    && sent.iter().any(|(it, _)| it == id)
            };
            let mut frames = self.frames_with(name, view.confirmed.0);
            let was_sent = frames.any(|(_, me)| me.sent.contains(&(*id, shown.to)) || is_held_in(&me.sent));
            assert!(was_sent, "{name} shows {:?}, which was withheld", shown.to);
            assert_ne!(shown.to.kind, EntityKind::Grenade(room.me));
        }
        if let Phase::Playing { start } = room.phase {
            for (at, effect) in effects.iter().filter(|(at, _)| *at > Tick(0)) {
                self.check_effect(name, start + at.0, effect, coverage);
            }
        }
        for notice in notices {
            let Notice::SaidToTeam(speaker, text) = notice else { continue };
            // Each line is the room's tick at which it was typed.
            let since_typed = self.frames.range(Tick(text.parse().unwrap())..).map(|(_, frame)| frame);
            let mut teams = since_typed.map(|frame| (frame.team_of(name), frame.team_of(&speaker.name)));
            assert!(teams.any(|(mine, theirs)| mine.is_some() && mine == theirs), "{name} heard {speaker:?}");
            if speaker.name != *name {
                coverage.insert("team chat".into());
            }
        }
    }
}
