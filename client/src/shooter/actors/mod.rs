//! Keeps one entity for each player and guard, whether predicted or interpolated, and reports what each has
//! just done.

mod changes;

use std::collections::HashMap;
use std::f32::consts::{PI, TAU};

use bevy::prelude::*;
use sortie_core::{Angle, Between, Coarse, EntityId, TICK_HZ};
use sortie_shooter::{Body, BossState, EntityKind, Fighter, GuardKind, Stance, Weapon, muzzle};

pub(super) use self::changes::{ActorChange, ActorChanged};
use super::fuse::Fuse;
use super::view_angles::ViewAngles;
use super::{GAME, ShooterRound, ShooterSystems};
use crate::easing_clock::EasingClock;
use crate::round::{Room, to_bevy, to_rules};

/// The rate, per second, at which a measured velocity is smoothed. It is measured from rounded positions.
const VELOCITY_RATE: f32 = 14.0;
/// The position of the bone that the upper body pitches about.
const SPINE_M: Vec3 = Vec3::Y;
/// The heights of a standing body's chest and head, and how far a crouch lowers them.
const CHEST_M: f32 = 1.1;
const HEAD_M: f32 = 1.6;
const CROUCH_M: f32 = 0.75;
/// The length of a step in a crouch, and in a sprint.
const CROUCHED_STEP_M: f32 = 0.667;
const SPRINTING_STEP_M: f32 = 1.93;
/// Above this speed a downed player turns to face the way that they crawl, at that rate per second.
const CRAWLING_MPS: f32 = 0.3;
const CRAWL_TURN_RATE: f32 = 6.0;
/// After a cut, the dead are taken to have been so for this long, which is enough to have fallen, and to
/// have turned to watching a team-mate.
const FALLEN_S: f32 = 2.5;
/// An actor keeps its velocity across a cut of up to this many ticks, such as a step back.
const SHORT_CUT_TICKS: f64 = 15.0;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<ActorChanged>();
    app.add_systems(Update, update_actors.in_set(ShooterSystems::Actors));
}

/// One life of a player or a guard, as it is shown in this frame.
#[derive(Component, Clone, Copy)]
#[require(Transform, Visibility)]
pub(super) struct Actor {
    pub(super) who: Fighter,
    pub(super) side: Side,
    pub(super) body: Between<Body>,
    /// The size of the hitbox and of the model, where a player's is 1.
    pub(super) scale: f32,
    /// The state of the boss, if this is it. It is kept after the boss's death.
    pub(super) boss: Option<BossState>,
    pub(super) feet: Vec3,
    pub(super) velocity: Vec3,
    pub(super) yaw: f32,
    pub(super) pitch: f32,
    pub(super) is_airborne: bool,
    /// Whether the actor's latest change of height was upward.
    pub(super) is_rising: bool,
    pub(super) dead_for_s: f32,
    /// The fuse of the grenade that the actor holds, or has just let go of.
    pub(super) fuse: Fuse,
    /// Whether the actor must not be drawn, because only a faded wall or the raised camera would show it.
    pub(super) is_concealed: bool,
    /// Whether the actor goes down instead of dying.
    can_be_revived: bool,
    id: ActorId,
    /// The moment at which the actor is shown.
    tick: f64,
    /// The number of steps that the actor has taken, with a fraction for the one under way.
    footsteps: f32,
}

/// What identifies an actor from one frame to the next.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ActorId {
    /// The player's own avatar, in that life.
    Predicted {
        life: u8,
    },
    Replicated(EntityId),
}

/// How an actor stands toward the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Me,
    Friend,
    Enemy,
}

impl Side {
    pub(super) fn of(who: Fighter, round: &ShooterRound) -> Self {
        let is_free_for_all = round.rules().has_hostile_players() && !round.rules().has_teams();
        if round.is_me(who) {
            Self::Me
        } else if round.replica.is_hostile(who) || is_free_for_all {
            Self::Enemy
        } else {
            Self::Friend
        }
    }
}

impl Actor {
    pub(super) fn kind(&self) -> EntityKind {
        self.body.from.kind
    }

    pub(super) fn stance(&self) -> Stance {
        self.body.from.stance
    }

    pub(super) fn is_alive(&self) -> bool {
        self.body.from.is_alive()
    }

    /// Whether this is a player who is down, and can crawl until they are revived.
    pub(super) fn is_downed(&self) -> bool {
        self.can_be_revived && !self.is_alive()
    }

    pub(super) fn guard_kind(&self) -> Option<GuardKind> {
        if let EntityKind::Guard(_, kind) = self.kind() { Some(kind) } else { None }
    }

    pub(super) fn is_swarmer(&self) -> bool {
        self.guard_kind() == Some(GuardKind::Swarmer)
    }

    pub(super) fn is_warden(&self) -> bool {
        self.guard_kind() == Some(GuardKind::Warden)
    }

    /// Whether this is a hostile player. The server sends such a player only while they may be in sight.
    pub(super) fn is_rival(&self) -> bool {
        self.side == Side::Enemy && self.kind().is_player()
    }

    pub(super) fn facing(&self) -> Quat {
        Quat::from_rotation_y(self.yaw)
    }

    pub(super) fn chest(&self) -> Vec3 {
        self.feet + Vec3::Y * (CHEST_M - self.lowered_m()) * self.scale
    }

    /// The centre of the head's hitbox.
    pub(super) fn head(&self) -> Vec3 {
        self.feet + Vec3::Y * (HEAD_M - self.lowered_m()) * self.scale
    }

    /// How far the actor has crouched, from 0 to 1.
    pub(super) fn crouch_share(&self) -> f32 {
        let Between { from, to, fraction } = self.body;
        from.height.crouch_share().lerp(to.height.crouch_share(), fraction.min(1.0))
    }

    /// How far a crouch has lowered the chest and the head, before scaling.
    pub(super) fn lowered_m(&self) -> f32 {
        CROUCH_M * self.crouch_share()
    }

    /// The place from which the rules fire the actor's shots. It is inside the body.
    pub(super) fn muzzle(&self) -> Vec3 {
        let yaw = Angle::from_radians(self.yaw);
        to_bevy(muzzle(to_rules(self.feet), yaw, self.body.from.height, self.stance().shoulder()))
    }

    /// The end of the model's barrel.
    pub(super) fn barrel(&self) -> Vec3 {
        let ahead = |distance_m: f32| vec3(0.2, 1.35, -distance_m);
        let at_rest = match (self.guard_kind(), self.body.from.weapon) {
            (Some(GuardKind::Warden), _) => vec3(0.52, 1.12, -1.09),
            (Some(GuardKind::Heavy), _) => ahead(1.02),
            (Some(GuardKind::Rusher | GuardKind::ShieldBearer | GuardKind::Medic), _) => ahead(0.72),
            (Some(GuardKind::Sniper), _) => ahead(1.62),
            (None, Weapon::Marksman) => ahead(1.22),
            _ => ahead(0.92),
        };
        let from_spine = (at_rest - SPINE_M) * vec3(self.stance().shoulder().sign(), 1.0, 1.0);
        let spine = SPINE_M - Vec3::Y * self.lowered_m();
        self.feet + (spine + self.facing() * Quat::from_rotation_x(self.pitch) * from_spine) * self.scale
    }

    /// Fills in the values that come from the round's set-up and mission.
    fn in_round(self, round: &ShooterRound) -> Self {
        Self {
            scale: self.guard_kind().map_or(1.0, |kind| round.replica.guard_scale(kind)),
            boss: round
                .boss_state()
                .filter(|boss| self.kind() == EntityKind::Guard(boss.guard, GuardKind::Warden)),
            can_be_revived: self.kind().is_player() && round.rules().is_cooperative(),
            ..self
        }
    }

    fn new(id: ActorId, who: Fighter, side: Side, body: Between<Body>, tick: f64) -> Self {
        let angle = |of: fn(&Body) -> i8| {
            let [from, to] = [body.from, body.to].map(|body| Angle::from_coarse(of(&body)));
            from.radians() + from.radians_to(to) * body.fraction
        };
        Self {
            who,
            side,
            body,
            scale: 1.0,
            boss: None,
            feet: to_bevy(body.lerp(|body| body.position.get())),
            velocity: Vec3::ZERO,
            yaw: angle(|body| body.yaw),
            pitch: angle(|body| body.pitch),
            is_airborne: body.from.stance.contains(Stance::AIRBORNE),
            is_rising: false,
            dead_for_s: 0.0,
            fuse: Fuse::default(),
            is_concealed: false,
            can_be_revived: false,
            id,
            tick,
            footsteps: 0.0,
        }
    }

    /// The player's own actor, from the predicted avatar, or else the followed player's.
    fn me(round: &ShooterRound, angles: &ViewAngles) -> Self {
        let view = &round.view;
        let avatar = &round.own().avatar;
        let is_same_life = view.own.from.avatar.life == avatar.life;
        let own = if is_same_life { view.own } else { Between::at(view.own.to) };
        let feet = to_bevy(own.lerp(|own| own.avatar.position.get()) + view.correction);
        let is_protected = round.seconds_until(own.to.status.protected_until) > 0.0;
        let mut stance = Stance::of_player(avatar, is_protected);
        if own.to.status.revive_percent > 0 {
            stance |= if avatar.is_alive() { Stance::HEALING } else { Stance::BEING_HEALED };
        }
        let body = Body {
            position: Coarse::new(to_rules(feet)),
            health_percent: (u32::from(avatar.health) * 100 / u32::from(round.replica.full_health())) as u8,
            kind: EntityKind::Player(round.replica.me),
            stance,
            weapon: avatar.arsenal.held(),
            height: avatar.height,
            ..default()
        };
        let id = ActorId::Predicted { life: avatar.life };
        let who = Fighter::Player(round.replica.me);
        let yaw = match round.is_watched() {
            false => angles.body_yaw,
            true if view.input.is_blank() => own.to.status.spawn_yaw.radians(),
            true => view.input.yaw.radians(),
        };
        Self {
            feet,
            velocity: to_bevy(avatar.velocity.get()),
            yaw,
            pitch: view.input.aim().pitch.radians(),
            ..Self::new(id, who, Side::of(who, round), Between::at(body), view.tick)
        }
    }

    /// Fills in the values that build up over time, from the same actor's last frame.
    pub(super) fn after(mut self, before: &Self) -> Self {
        let seconds = ((self.tick - before.tick) / f64::from(TICK_HZ)).max(0.0) as f32;
        let moved = self.feet - before.feet;
        self.is_concealed = before.is_concealed;
        self.boss = self.boss.or(before.boss.map(|boss| BossState { tell: None, ..boss }));
        if self.side != Side::Me {
            self.velocity = before.velocity;
            self.velocity.smooth_nudge(&(moved / seconds.max(1e-4)), VELOCITY_RATE, seconds);
        }
        self.footsteps = before.footsteps + self.step_m().map_or(0.0, |step_m| moved.xz().length() / step_m);
        let sunk = self.crouch_share() - before.crouch_share();
        self.is_rising = if sunk == 0.0 { before.is_rising } else { sunk < 0.0 };
        // A death frees the hands a snapshot before the grenade that falls from them arrives to take over the fuse.
        let has_died_holding = before.stance().contains(Stance::DEAD) && before.fuse.is_lit();
        let had_grenade = has_died_holding || before.stance().intersects(Stance::COOKING | Stance::THROWING);
        let has_new_grenade = (self.stance() - before.stance()).contains(Stance::COOKING);
        if had_grenade && !has_new_grenade {
            self.fuse = before.fuse.after(seconds);
        }
        if !self.is_alive() {
            self.yaw = before.yaw;
            self.pitch = 0.0;
            self.dead_for_s = before.dead_for_s + seconds;
        }
        if self.is_downed() && self.velocity.xz().length() > CRAWLING_MPS {
            let heading = (-self.velocity.x).atan2(-self.velocity.z);
            let turn = (heading - self.yaw + PI).rem_euclid(TAU) - PI;
            self.yaw += turn * (1.0 - (-CRAWL_TURN_RATE * seconds).exp());
        }
        self
    }

    /// Fills in the values that build up over time, where the last frame says little of them.
    fn after_cut(mut self, before: Option<&Self>) -> Self {
        if let Some(before) = before.filter(|before| (self.tick - before.tick).abs() <= SHORT_CUT_TICKS) {
            self.velocity = before.velocity;
        }
        if !self.is_alive() {
            self.pitch = 0.0;
            self.dead_for_s = FALLEN_S;
        }
        self
    }

    /// The length of a step in the animation clips, if the actor is on its feet. A swarmer takes no steps.
    fn step_m(&self) -> Option<f32> {
        if self.is_swarmer()
            || self.is_airborne
            || self.stance().intersects(Stance::SLIDING | Stance::MANTLING)
        {
            None
        } else if self.crouch_share() > 0.5 {
            Some(CROUCHED_STEP_M)
        } else if self.stance().contains(Stance::SPRINTING) {
            Some(SPRINTING_STEP_M)
        } else {
            Some((self.velocity.length() * 0.3).clamp(0.7 * self.scale, 1.5 * self.scale))
        }
    }
}

/// Spawns, updates and despawns actors to match this frame's view of the round.
pub(super) fn update_actors(
    round: Res<ShooterRound>,
    angles: Res<ViewAngles>,
    room: Res<Room>,
    easing: Res<EasingClock>,
    mut actors: Query<(Entity, &mut Actor)>,
    mut changes: MessageWriter<ActorChanged>,
    mut commands: Commands,
) {
    let others = round.view.others.iter().filter_map(|&(id, body)| {
        let who = body.from.fighter()?;
        Some(Actor::new(ActorId::Replicated(id), who, Side::of(who, &round), body, round.view.others_tick))
    });
    let mut unmatched: HashMap<_, _> = actors
        .iter_mut()
        .map(|(entity, actor)| ((actor.id, actor.who, actor.guard_kind()), (entity, actor)))
        .collect();
    for mut actor in others.chain([Actor::me(&round, &angles)]).map(|actor| actor.in_round(&round)) {
        // Across a cut, an id may belong to someone else.
        let known = unmatched.remove(&(actor.id, actor.who, actor.guard_kind()));
        if easing.has_jumped {
            actor = actor.after_cut(known.as_ref().map(|(_, before)| &**before));
            if let Some((_, mut before)) = known {
                *before = actor;
                continue;
            }
            let entity = commands.spawn((actor, DespawnOnExit(GAME))).id();
            // The one change that a cut can stand for is the player's return, which ends a kill cam.
            if !round.is_watched() && actor.side == Side::Me && actor.stance().contains(Stance::PROTECTED) {
                changes.write(ActorChanged { entity, actor, change: ActorChange::Spawned });
            }
            continue;
        }
        let Some((entity, mut before)) = known else {
            let entity = commands.spawn((actor, DespawnOnExit(GAME))).id();
            if actor.has_spawned() {
                changes.write(ActorChanged { entity, actor, change: ActorChange::Spawned });
            }
            continue;
        };
        actor = actor.after(&before);
        if round.has_stopped(&room) {
            // The round's time has stopped, so an actor who was running would run on the spot.
            actor.velocity = Vec3::ZERO;
            actor.is_airborne = false;
        }
        // The others go back a little as a watcher leaves the free camera for a player's view.
        if !round.is_watched() || actor.tick >= before.tick {
            for change in actor.changes_since(&before, &round.replica.map.markers.pads) {
                changes.write(ActorChanged { entity, actor, change });
            }
        }
        *before = actor;
    }
    for (entity, _) in unmatched.into_values() {
        commands.entity(entity).despawn();
    }
}

#[cfg(test)]
impl Actor {
    /// An enemy with that body, as it is first seen at that tick.
    pub(super) fn enemy(tick: f64, body: Body) -> Self {
        let who = body.fighter().expect("an actor is a fighter");
        Self::new(ActorId::Replicated(default()), who, Side::Enemy, Between::at(body), tick)
    }

    /// A player who is down, as they are first seen at that tick.
    pub(super) fn downed(tick: f64) -> Self {
        Self { can_be_revived: true, ..Self::enemy(tick, Body { stance: Stance::DEAD, ..default() }) }
    }
}

#[cfg(test)]
mod tests {
    use sortie_shooter::Height;

    use super::*;

    fn enemy(tick: f64, body: Body) -> Actor {
        Actor::enemy(tick, body)
    }

    #[test]
    fn the_barrel_sinks_with_a_crouch_and_changes_sides_with_the_shoulder() {
        let usual = enemy(0.0, default()).barrel();
        let body = Body { stance: Stance::LEFT_SHOULDER, height: Height::CROUCHED, ..default() };
        assert!(enemy(0.0, body).barrel().abs_diff_eq(vec3(-usual.x, usual.y - 0.75, usual.z), 1e-5));
    }

    #[test]
    fn a_downed_player_turns_to_face_their_crawl_and_a_corpse_that_slides_does_not() {
        let facing_after_a_second = |can_be_revived| {
            let seen = (0..=60u8).map(|tick| {
                let feet = Vec3::X * f32::from(tick) / 60.0;
                Actor { feet, can_be_revived, ..Actor::downed(tick.into()) }
            });
            seen.reduce(|before, next| next.after(&before)).unwrap().facing() * Vec3::NEG_Z
        };
        assert!(facing_after_a_second(true).abs_diff_eq(Vec3::X, 0.02));
        assert_eq!(facing_after_a_second(false), Vec3::NEG_Z);
    }

    #[test]
    fn a_run_has_the_same_speed_and_footfalls_at_any_frame_rate() {
        for frames_per_s in [5, 60, 240] {
            let mut actor = enemy(0.0, default());
            let mut steps = 0;
            for frame in 1..=6 * frames_per_s {
                let seconds = frame as f32 / frames_per_s as f32;
                let seen = enemy(f64::from(seconds) * 60.0, default());
                let next = Actor { feet: Vec3::X * 5.0 * seconds, ..seen }.after(&actor);
                steps += next.changes_since(&actor, &[]).len();
                actor = next;
            }
            assert!((actor.velocity.x - 5.0).abs() < 0.01 && steps == 20, "{steps} at {frames_per_s}");
        }
    }

    #[test]
    fn the_fuse_of_a_grenade_in_hand_burns_on_after_its_holders_death() {
        let fuse_after = |stances: [Stance; 4]| {
            let ticks = [0.0, 30.0, 60.0, 90.0].into_iter();
            let seen = ticks.zip(stances).map(|(tick, stance)| {
                let health_percent = if stance == Stance::DEAD { 0 } else { 100 };
                enemy(tick, Body { stance, health_percent, ..default() })
            });
            seen.reduce(|before, next| next.after(&before)).unwrap().fuse
        };
        let [cooking, dead] = [Stance::COOKING, Stance::DEAD];
        assert_eq!(fuse_after([cooking, cooking, dead, dead]), fuse_after([cooking; 4]));
        assert_eq!(fuse_after([Stance::empty(), dead, dead, dead]), Fuse::default());
    }

    #[test]
    fn after_a_cut_the_dead_have_fallen_and_only_a_step_keeps_a_runners_pace() {
        let dead = Actor::enemy(900.0, Body { stance: Stance::DEAD, ..default() }).after_cut(None);
        assert!(dead.dead_for_s >= 0.5 && dead.changes_since(&dead, &[]).is_empty());
        let runner = Actor { velocity: Vec3::X, ..Actor::enemy(900.0, Body::default()) };
        let velocity = |tick| Actor::enemy(tick, Body::default()).after_cut(Some(&runner)).velocity;
        assert_eq!([velocity(898.0), velocity(600.0)], [Vec3::X, Vec3::ZERO]);
    }
}
