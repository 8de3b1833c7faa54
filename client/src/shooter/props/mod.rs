//! Keeps one entity for each grenade, rocket and barrel, whether predicted or interpolated, and reports what each
//! has just done.

mod models;

use std::collections::HashMap;

use bevy::prelude::*;
use sortie_core::{Between, EntityId, TICK_HZ, Tick};
use sortie_shooter::{Body, EntityKind, Explosive, Fighter, OwnProjectile, Stance};

use super::actors::{Actor, Side, update_actors};
use super::due_effects::release_effects;
use super::fuse::Fuse;
use super::own_projectiles::PredictedProjectiles;
use super::{GAME, ShooterRound, ShooterSystems};
use crate::easing_clock::EasingClock;
use crate::round::{Room, to_bevy};

/// The rate, per second, at which a measured velocity is smoothed. It is measured from rounded positions.
const VELOCITY_RATE: f32 = 20.0;
/// A grenade that is slower than this rolls, and does not bounce.
const MIN_BOUNCE_MPS: f32 = 1.5;
/// A grenade has bounced if its heading, a unit vector, changes by this much in a way that gravity cannot cause.
const MIN_BOUNCE_TURN: f32 = 0.25;
/// A barrel has been bumped if its velocity changes by this much in a way that gravity cannot cause.
const MIN_BUMP_MPS: f32 = 2.5;
/// One collision can show in several frames, so none is reported for this long after another.
const COLLISION_GAP_S: f32 = 0.15;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<PropChanged>();
    app.add_plugins(models::plugin);
    app.add_systems(
        Update,
        update_props.after(update_actors).after(release_effects).in_set(ShooterSystems::Actors),
    );
}

/// A grenade, a rocket or a barrel, as it is shown in this frame.
#[derive(Component, Clone, Copy)]
#[require(Transform, Visibility)]
pub(super) struct Prop {
    pub(super) explosive: Explosive,
    /// The side of whoever launched it. A barrel is an enemy's, as it can hurt anyone.
    pub(super) side: Side,
    /// The position of the centre.
    pub(super) position: Vec3,
    /// The position in the frame before.
    pub(super) previous: Vec3,
    pub(super) velocity: Vec3,
    /// The unit vector along a projectile's flight, or along a barrel's axis.
    pub(super) heading: Vec3,
    /// Whether a barrel is about to explode.
    pub(super) is_burning: bool,
    /// A grenade's fuse.
    pub(super) fuse: Fuse,
    /// The length of the path that it has been seen to travel.
    pub(super) travelled_m: f32,
    id: PropId,
    launched_by: Option<Fighter>,
    /// The moment at which the prop is shown.
    tick: f64,
    /// The time until another collision can be reported.
    quiet_s: f32,
}

/// What identifies a prop from one frame to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum PropId {
    /// The player's own projectile, by its kind and the tick of its launch.
    Predicted(Explosive, Tick),
    Replicated(EntityId),
    /// The map's barrel of that number, whose entity changes as it comes loose.
    Barrel(u8),
}

/// A change in a prop between two frames.
#[derive(Message, Clone, Copy)]
pub(super) struct PropChanged {
    pub(super) prop: Prop,
    pub(super) change: PropChange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PropChange {
    Collided,
    CaughtFire,
}

impl Prop {
    fn new(id: PropId, explosive: Explosive, position: Vec3, heading: Vec3, tick: f64) -> Self {
        Self {
            explosive,
            side: Side::Enemy,
            position,
            previous: position,
            velocity: Vec3::ZERO,
            heading: heading.normalize_or(Vec3::Y),
            is_burning: false,
            fuse: Fuse::default(),
            travelled_m: 0.0,
            id,
            launched_by: None,
            tick,
            quiet_s: 0.0,
        }
    }

    /// The prop for an entity, unless that is a fighter.
    fn replicated(id: EntityId, body: &Between<Body>, tick: f64) -> Option<Self> {
        let (id, explosive) = match body.from.kind {
            EntityKind::Grenade(_) | EntityKind::GuardGrenade => (PropId::Replicated(id), Explosive::Grenade),
            EntityKind::Rocket(_) => (PropId::Replicated(id), Explosive::Rocket),
            EntityKind::Barrel(number) => (PropId::Barrel(number), Explosive::Barrel),
            EntityKind::Player(_) | EntityKind::Guard(..) => return None,
        };
        let position = to_bevy(body.lerp(|body| body.position.get()));
        // A grenade's heading is not interpolated, or a bounce would be spread too thin to notice.
        let heading =
            if explosive == Explosive::Barrel { body.lerp(Body::direction) } else { body.from.direction() };
        Some(Self {
            is_burning: body.from.stance.contains(Stance::BURNING),
            launched_by: body.from.kind.launched_by().map(Fighter::Player),
            ..Self::new(id, explosive, position, to_bevy(heading), tick)
        })
    }

    fn predicted(own: OwnProjectile, round: &ShooterRound) -> Self {
        let id = PropId::Predicted(own.explosive, own.launched_at);
        Self {
            launched_by: Some(Fighter::Player(round.replica.me)),
            ..Self::new(id, own.explosive, to_bevy(own.position), to_bevy(own.velocity), round.view.tick)
        }
    }

    /// Whoever launched the prop. A guard's grenade does not say, so it is taken to be the nearest guard with a lit
    /// fuse.
    fn thrower<'a>(&self, actors: impl Iterator<Item = &'a Actor>) -> Option<&'a Actor> {
        let could_have = |actor: &&Actor| match self.launched_by {
            Some(by) => actor.who == by,
            None => actor.guard_kind().is_some() && actor.fuse.is_lit(),
        };
        let distance_m = |actor: &Actor| actor.feet.distance(self.position);
        actors.filter(could_have).min_by(|a, b| distance_m(a).total_cmp(&distance_m(b)))
    }

    /// Fills in the values that build up over time from the same prop's last frame, and returns what has happened
    /// since.
    fn follow(&mut self, before: &Self) -> Option<PropChange> {
        let seconds = ((self.tick - before.tick) / f64::from(TICK_HZ)).max(0.0) as f32;
        let moved = self.position - before.position;
        let measured = if seconds > 0.0 { moved / seconds } else { before.velocity };
        self.previous = before.position;
        self.travelled_m = before.travelled_m + moved.length();
        self.fuse = before.fuse.after(seconds);
        self.velocity = before.velocity;
        self.velocity.smooth_nudge(&measured, VELOCITY_RATE, seconds);
        self.quiet_s = before.quiet_s - seconds;

        let has_collided = match self.explosive {
            Explosive::Grenade => {
                before.velocity.length() > MIN_BOUNCE_MPS && has_bounced(before.heading, self.heading)
            }
            Explosive::Barrel => {
                let change = measured - before.velocity;
                change.with_y(change.y.max(0.0)).length() > MIN_BUMP_MPS
            }
            Explosive::Rocket => false,
        };
        if self.is_burning && !before.is_burning {
            Some(PropChange::CaughtFire)
        } else if has_collided && self.quiet_s <= 0.0 {
            self.quiet_s = COLLISION_GAP_S;
            Some(PropChange::Collided)
        } else {
            None
        }
    }
}

/// Gravity only bends a flight downward, so any turn upward or sideways is a bounce.
fn has_bounced(before: Vec3, after: Vec3) -> bool {
    let is_level_enough = before.xz().length().min(after.xz().length()) > MIN_BOUNCE_TURN;
    let sideways = before.xz().normalize_or_zero().distance(after.xz().normalize_or_zero());
    after.y - before.y > MIN_BOUNCE_TURN || (is_level_enough && sideways > MIN_BOUNCE_TURN)
}

/// The props among the replicated entities. A barrel may be there both at home and loose, and then it is loose.
fn replicated_props(others: &[(EntityId, Between<Body>)], tick: f64) -> HashMap<PropId, Prop> {
    let mut props = HashMap::new();
    for (id, body) in others {
        if let Some(prop) = Prop::replicated(*id, body, tick)
            && (body.from.stance.contains(Stance::LOOSE) || !props.contains_key(&prop.id))
        {
            props.insert(prop.id, prop);
        }
    }
    props
}

/// Spawns, updates and despawns props to match this frame's view of the round.
#[expect(clippy::too_many_arguments, reason = "props come from the round, the prediction and the actors")]
fn update_props(
    round: Res<ShooterRound>,
    room: Res<Room>,
    predicted: Res<PredictedProjectiles>,
    easing: Res<EasingClock>,
    actors: Query<&Actor>,
    mut props: Query<(Entity, &mut Prop)>,
    mut changes: MessageWriter<PropChanged>,
    mut commands: Commands,
) {
    let mut current = replicated_props(&round.view.others, round.view.others_tick);
    let own = predicted.iter(round.view.own.fraction).map(|own| Prop::predicted(own, &round));
    current.extend(own.map(|prop| (prop.id, prop)));
    // The round's clock stops when play ends, which would leave projectiles hanging in the air.
    current.retain(|_, prop| !round.has_stopped(&room) || prop.explosive == Explosive::Barrel);
    for prop in current.values_mut() {
        prop.side = prop.launched_by.map_or(Side::Enemy, |by| Side::of(by, &round));
    }
    for (entity, mut before) in &mut props {
        // Across a cut, a projectile's id may belong to another.
        let is_kept = !easing.has_jumped || before.explosive == Explosive::Barrel;
        let Some(mut prop) = is_kept.then(|| current.remove(&before.id)).flatten() else {
            commands.entity(entity).despawn();
            continue;
        };
        if !easing.has_jumped {
            changes.write_batch(prop.follow(&before).map(|change| PropChanged { prop, change }));
        }
        *before = prop;
    }
    for mut prop in current.into_values() {
        prop.fuse = prop.thrower(actors.iter()).map_or(prop.fuse, |thrower| thrower.fuse);
        commands.spawn((prop, DespawnOnExit(GAME)));
    }
}

#[cfg(test)]
mod tests {
    use sortie_core::Coarse;

    use super::*;

    /// Drops a prop that flies level from 2 m onto a floor, and returns the times of its collisions in a second.
    fn collisions(explosive: Explosive, frames_per_s: u16) -> Vec<f32> {
        let seen = |seconds: f32| {
            let (height_m, up_mps) = match seconds - 0.5 {
                ..0.0 => (2.0 - 8.0 * seconds * seconds, -16.0 * seconds),
                since_s => ((4.0 - 8.0 * since_s) * since_s, 4.0 - 16.0 * since_s),
            };
            let position = vec3(3.0 * seconds, height_m, 0.0);
            Prop::new(
                PropId::Barrel(0),
                explosive,
                position,
                vec3(3.0, up_mps, 0.0),
                f64::from(seconds) * 60.0,
            )
        };
        let mut before = Prop { velocity: Vec3::X * 3.0, ..seen(0.0) };
        let times = (1..frames_per_s).map(|frame| f32::from(frame) / f32::from(frames_per_s));
        let has_collided = |&seconds: &f32| {
            let mut prop = seen(seconds);
            let change = prop.follow(&before);
            before = prop;
            change == Some(PropChange::Collided)
        };
        times.filter(has_collided).collect()
    }

    #[test]
    fn a_bounce_is_reported_once_at_any_frame_rate_and_a_fall_is_not() {
        for explosive in [Explosive::Grenade, Explosive::Barrel] {
            for frames_per_s in [15, 60, 240] {
                let times = collisions(explosive, frames_per_s);
                assert!(matches!(times[..], [0.5..0.61]), "{explosive:?} at {frames_per_s}: {times:?}");
            }
        }
    }

    #[test]
    fn a_glance_off_a_wall_is_a_bounce() {
        assert!(has_bounced(vec3(0.8, 0.0, 0.6), vec3(0.96, 0.0, -0.28)));
    }

    #[test]
    fn a_barrel_that_is_sent_twice_is_shown_once_and_loose() {
        let barrel = |index, stance, x| {
            let position = Coarse::new(glam::Vec3::X * x);
            let body = Body { kind: EntityKind::Barrel(7), stance, position, ..default() };
            (EntityId { index, generation: 0 }, Between::at(body))
        };
        let home = barrel(1, Stance::empty(), 0.0);
        let loose = barrel(2, Stance::LOOSE, 3.0);
        let fighter = (EntityId::default(), Between::at(Body::default()));
        for others in [[fighter, home, loose], [loose, home, fighter]] {
            let places: Vec<_> =
                replicated_props(&others, 0.0).values().map(|prop| prop.position.x).collect();
            assert_eq!(places, [3.0]);
        }
    }
}
