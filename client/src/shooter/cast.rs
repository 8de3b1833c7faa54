//! Everyone in the round as an entity, whether predicted or interpolated, and what they have just done.

use std::collections::HashMap;

use bevy::prelude::*;
use sortie_core::{Angle, Between, Coarse, TICK_HZ};
use sortie_shooter::{Body, Fighter, Figure, GuardKind, Stance, Weapon};

use super::gaze::Gaze;
use super::{Fight, GAME, Step};
use crate::round::Room;
use crate::round::{to_bevy, to_rules};

/// Smooths the steps in a velocity that is measured from rounded positions, per second.
const VELOCITY_RATE: f32 = 14.0;
/// The bone that the upper body pitches about.
const SPINE_M: Vec3 = Vec3::Y;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Acted>().add_systems(Update, follow_view.in_set(Step::Cast));
}

/// One life of a player or a guard, at this frame's moment.
#[derive(Component, Clone, Copy)]
#[require(Transform, Visibility)]
pub(super) struct Actor {
    pub(super) who: Fighter,
    pub(super) side: Side,
    pub(super) body: Between<Body>,
    pub(super) feet: Vec3,
    pub(super) velocity: Vec3,
    pub(super) yaw: f32,
    pub(super) pitch: f32,
    pub(super) is_airborne: bool,
    pub(super) dead_for_s: f32,
    /// Sent, but not to be drawn, as only a faded wall or the high camera would show it.
    pub(super) is_concealed: bool,
    life: u8,
    /// The moment at which it is shown.
    tick: f64,
    /// Counts footfalls.
    paces: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Side {
    Me,
    Friend,
    Enemy,
}

/// A change in an actor between two frames.
#[derive(Message, Clone, Copy)]
pub(super) struct Acted {
    pub(super) entity: Entity,
    pub(super) actor: Actor,
    pub(super) act: Act,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Act {
    Arrived,
    Stepped,
    Jumped,
    Landed,
    BeganReload,
    Switched,
    RoomNotice,
    Flinched,
    Died,
}

impl Actor {
    pub(super) fn figure(&self) -> Figure {
        self.body.from.figure
    }

    pub(super) fn stance(&self) -> Stance {
        self.body.from.stance
    }

    pub(super) fn is_alive(&self) -> bool {
        !self.stance().is_dead
    }

    /// A player who is this one's enemy, and so is sent only while they may be in sight.
    pub(super) fn is_rival(&self) -> bool {
        self.side == Side::Enemy && self.figure() == Figure::Trooper
    }

    /// Whether a newcomer to the picture is also new to the world, and has not merely come into sight.
    fn has_spawned(&self) -> bool {
        if self.is_rival() { self.stance().is_protected } else { self.is_alive() }
    }

    pub(super) fn facing(&self) -> Quat {
        Quat::from_rotation_y(self.yaw)
    }

    pub(super) fn chest(&self) -> Vec3 {
        self.feet + Vec3::Y * 1.1
    }

    /// The end of the model's barrel. The rules' muzzle is farther back, inside the body.
    pub(super) fn barrel(&self) -> Vec3 {
        let at_rest = match (self.figure(), self.body.from.weapon) {
            (Figure::Guard(GuardKind::Heavy), _) => vec3(0.23, 1.55, -1.17),
            (Figure::Guard(GuardKind::Rusher), _) => vec3(0.2, 1.35, -0.72),
            (Figure::Trooper, Weapon::Marksman) => vec3(0.2, 1.35, -1.22),
            _ => vec3(0.2, 1.35, -0.92),
        };
        self.feet + self.facing() * (SPINE_M + Quat::from_rotation_x(self.pitch) * (at_rest - SPINE_M))
    }

    fn new(who: Fighter, life: u8, side: Side, body: Between<Body>, tick: f64) -> Self {
        let angle = |of: fn(&Body) -> i8| {
            let [from, to] = [body.from, body.to].map(|body| Angle::from_coarse(of(&body)));
            from.radians() + from.radians_to(to) * body.fraction
        };
        Self {
            who,
            side,
            body,
            feet: to_bevy(body.lerp(|body| body.position.get())),
            velocity: Vec3::ZERO,
            yaw: angle(|body| body.yaw),
            pitch: angle(|body| body.pitch),
            is_airborne: body.from.stance.is_airborne,
            dead_for_s: 0.0,
            is_concealed: false,
            life,
            tick,
            paces: 0.0,
        }
    }

    fn me(fight: &Fight, gaze: &Gaze) -> Self {
        let (view, avatar) = (&fight.view, &fight.own().avatar);
        let is_same_life = view.own.from.avatar.life == avatar.life;
        let own = if is_same_life { view.own } else { Between::at(view.own.to) };
        let feet = to_bevy(own.lerp(|own| own.avatar.position.get()) + view.correction);
        let stance = Stance::of_player(avatar, fight.seconds_until(own.to.status.protected_until) > 0.0);
        let body = Body {
            position: Coarse::new(to_rules(feet)),
            health_percent: (u32::from(avatar.health) * 100 / u32::from(fight.replica.full_health())) as u8,
            stance,
            weapon: avatar.arsenal.held(),
            ..default()
        };
        Self {
            feet,
            velocity: to_bevy(avatar.velocity.get()),
            yaw: gaze.heading,
            pitch: view.input.aim().pitch.radians(),
            ..Self::new(
                Fighter::Player(fight.replica.me),
                avatar.life,
                Side::Me,
                Between::at(body),
                view.tick,
            )
        }
    }

    /// Carries on from the same actor's last frame.
    fn after(mut self, before: &Self) -> Self {
        let seconds = ((self.tick - before.tick) / f64::from(TICK_HZ)).max(0.0) as f32;
        let moved = self.feet - before.feet;
        self.is_concealed = before.is_concealed;
        if self.side != Side::Me {
            self.velocity = before.velocity;
            self.velocity.smooth_nudge(&(moved / seconds.max(1e-4)), VELOCITY_RATE, seconds);
        }
        // As far as a foot carries in the clips, from a walk to a run.
        let pace_m = (self.velocity.length() * 0.3).clamp(0.7, 1.5);
        self.paces = before.paces + if self.is_airborne { 0.0 } else { moved.xz().length() / pace_m };
        if !self.is_alive() {
            (self.yaw, self.pitch, self.dead_for_s) = (before.yaw, 0.0, before.dead_for_s + seconds);
        }
        self
    }

    fn acts_since(&self, before: &Self) -> Vec<Act> {
        let (old, new) = (before.body.from, self.body.from);
        let became = |flag: fn(Stance) -> bool| flag(new.stance) && !flag(old.stance);
        if !self.is_alive() {
            return Vec::from_iter(became(|it| it.is_dead).then_some(Act::Died));
        }
        let acts = [
            (Act::Stepped, self.paces.floor() > before.paces.floor()),
            (Act::Jumped, self.is_airborne && !before.is_airborne && self.feet.y > before.feet.y),
            (Act::Landed, !self.is_airborne && before.is_airborne),
            (Act::BeganReload, became(|it| it.is_reloading)),
            (Act::Switched, new.weapon != old.weapon),
            (Act::RoomNotice, became(|it| it.is_hostile)),
            (Act::Flinched, new.health_percent < old.health_percent),
        ];
        acts.into_iter().filter_map(|(act, is_so)| is_so.then_some(act)).collect()
    }
}

fn follow_view(
    (fight, gaze, room): (Res<Fight>, Res<Gaze>, Res<Room>),
    mut actors: Query<(Entity, &mut Actor)>,
    mut acted: MessageWriter<Acted>,
    mut commands: Commands,
) {
    let others = fight.view.others.iter().map(|&(id, body)| {
        let is_enemy = fight.replica.is_target(&Body { stance: Stance::default(), ..body.from });
        let side = if is_enemy { Side::Enemy } else { Side::Friend };
        Actor::new(Fighter::of(id), id.generation, side, body, fight.view.others_tick)
    });
    let mut known: HashMap<_, _> = actors.iter_mut().map(|it| ((it.1.who, it.1.life), it)).collect();
    for mut actor in others.chain([Actor::me(&fight, &gaze)]) {
        let Some((entity, mut before)) = known.remove(&(actor.who, actor.life)) else {
            let entity = commands.spawn((actor, DespawnOnExit(GAME))).id();
            acted.write_batch(actor.has_spawned().then_some(Acted { entity, actor, act: Act::Arrived }));
            continue;
        };
        actor = actor.after(&before);
        if room.is_over() {
            // Time has stopped, and whoever was running would run on the spot.
            (actor.velocity, actor.is_airborne) = (Vec3::ZERO, false);
        }
        acted.write_batch(actor.acts_since(&before).into_iter().map(|act| Acted { entity, actor, act }));
        *before = actor;
    }
    known.into_values().for_each(|(entity, _)| commands.entity(entity).despawn());
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guard(tick: f64, body: Body) -> Actor {
        Actor::new(Fighter::Guard(0), 0, Side::Enemy, Between::at(body), tick)
    }

    #[test]
    fn a_run_has_the_same_speed_and_footfalls_at_any_frame_rate() {
        for frames_per_s in [5, 60, 240] {
            let (mut actor, mut steps) = (guard(0.0, default()), 0);
            for frame in 1..=6 * frames_per_s {
                let seconds = frame as f32 / frames_per_s as f32;
                let seen = guard(f64::from(seconds) * 60.0, default());
                let next = Actor { feet: Vec3::X * 5.0 * seconds, ..seen }.after(&actor);
                steps += next.acts_since(&actor).len();
                actor = next;
            }
            assert!((actor.velocity.x - 5.0).abs() < 0.01 && steps == 20, "{steps} at {frames_per_s}");
        }
    }

    #[test]
    fn a_rival_who_comes_round_a_corner_is_not_heralded_as_a_spawn() {
        let rival = |stance| Actor {
            who: Fighter::Player(sortie_core::PlayerId(1)),
            ..guard(0.0, Body { stance, ..default() })
        };
        let has_spawned = |is_protected| rival(Stance { is_protected, ..default() }).has_spawned();
        assert_eq!([false, true].map(has_spawned), [false, true]);
    }

    #[test]
    fn a_jump_during_a_reload_and_under_protection_is_shown_and_does_not_begin_the_reload_again() {
        let states = [(false, false), (true, false), (true, true), (true, false)].map(
            |(is_reloading, is_airborne)| {
                let stance = Stance { is_reloading, is_airborne, is_protected: true, ..default() };
                let position = Coarse::new(glam::Vec3::Y * f32::from(is_airborne));
                guard(0.0, Body { position, stance, ..default() })
            },
        );
        let acts: Vec<_> = states.windows(2).map(|pair| pair[1].acts_since(&pair[0])).collect();
        assert_eq!(acts, [[Act::BeganReload], [Act::Jumped], [Act::Landed]]);
    }

    #[test]
    fn a_wound_is_a_flinch_and_a_death_is_told_once() {
        let hostile = Stance { is_hostile: true, ..default() };
        let dead = Stance { is_dead: true, ..default() };
        let states = [(100, default()), (60, hostile), (0, dead), (0, dead)]
            .map(|(health_percent, stance)| guard(0.0, Body { health_percent, stance, ..default() }));
        let acts: Vec<_> = states.windows(2).map(|pair| pair[1].acts_since(&pair[0])).collect();
        assert_eq!(acts, [vec![Act::RoomNotice, Act::Flinched], vec![Act::Died], vec![]]);
    }
}
