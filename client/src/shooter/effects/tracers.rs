//! Tracers. A bullet's position is computed from its shot and the time, so nothing is simulated here.

use bevy::prelude::*;
use sortie_core::{Angle, Coarse, TICK_HZ, Tick};
use sortie_shooter::{CatchUp, Cause, Effect, EntityKind, Fighter, GuardKind, Gun, Look, Pellet, Weapon};

use super::{BITE, FRIENDLY_FIRE, HOSTILE_FIRE, fire_colour};
use crate::round::{Room, to_bevy};
use crate::shooter::actors::Actor;
use crate::shooter::billboards::{BillboardShape, Billboards};
use crate::shooter::cuts::reset_on_cut;
use crate::shooter::due_effects::{DueEffect, Impact};
use crate::shooter::{ShooterRound, ShooterSystems};

/// The distance from the muzzle that the rules use to the end of a model's barrel.
const BARREL_M: f32 = 0.6;
/// The launcher fires a prop, and no bullet.
const LAUNCHER: Gun = Gun::Weapon(Weapon::Launcher);
const FAST_STREAK_M: f32 = 7.0;
const SLOW_STREAK_M: f32 = 1.8;
/// A sniper's bullet is too fast to watch, so it leaves a streak that points back at the sniper.
const SNIPER_STREAK_M: f32 = 40.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(reset_on_cut::<Tracers>);
    app.add_systems(Update, (spawn_tracers, update_tracers).chain().in_set(ShooterSystems::Draw));
}

#[derive(Resource, Default)]
struct Tracers(Vec<Tracer>);

struct Tracer {
    pellet: Pellet,
    by: Fighter,
    gun: Gun,
    fired: Tick,
    catch_up: CatchUp,
    flown_m: f32,
}

impl Tracer {
    /// Guards' bullets can be dodged, and players' cannot.
    fn is_slow(&self) -> bool {
        matches!(self.by, Fighter::Guard(_))
    }

    /// The time since the shot. A guard's bullet is timed by the player's predicted clock, so that a dodge on
    /// screen is a miss on the server.
    fn age_s(&self, round: &ShooterRound) -> f32 {
        let is_on_my_clock = self.is_slow() || self.by == Fighter::Player(round.replica.me);
        let now = if is_on_my_clock { round.view.tick } else { round.view.others_tick };
        ((now - f64::from(self.fired.0)) / f64::from(TICK_HZ)) as f32
    }

    /// Moves the tracer to `age_s`. Returns the distances between which it has flown since the last frame.
    fn advance(&mut self, age_s: f32) -> (f32, f32) {
        let shown_m = self.pellet.speed_mps * self.catch_up.shown_age_s(age_s);
        // The player's own shot is reported a tick before their clock reaches it, and must show at once.
        let min_m = if self.is_slow() { BARREL_M } else { 3.0 * BARREL_M };
        let from_m = self.flown_m;
        self.flown_m = shown_m.max(min_m).max(from_m).min(self.pellet.reach_m);
        (from_m, self.flown_m)
    }

    /// A fast bullet's streak covers all that it crossed in this frame, so it is seen at any speed and frame
    /// rate.
    fn draw(&self, from_m: f32, to_m: f32, colour: Color, billboards: &mut Billboards) {
        let tail_m = match self.gun {
            Gun::Guard(GuardKind::Sniper) => from_m.min(to_m - SNIPER_STREAK_M),
            Gun::Guard(_) => to_m - SLOW_STREAK_M,
            Gun::Weapon(_) => from_m.min(to_m - FAST_STREAK_M),
        };
        let [tail, head] =
            [tail_m.max(BARREL_M).min(to_m), to_m].map(|distance_m| to_bevy(self.pellet.after(distance_m)));
        let camera_distance_m = billboards.camera_distance_m(tail.midpoint(head));
        match self.gun {
            Gun::Guard(GuardKind::Sniper) => {
                billboards.streak(colour, tail, head, (0.014 * camera_distance_m).max(0.2));
            }
            Gun::Guard(kind) => {
                let girth = if kind == GuardKind::Warden { 1.5 } else { 1.0 };
                let size_m = girth * (0.018 * camera_distance_m).max(0.45);
                billboards.streak(colour.with_alpha(0.6), tail, head, 0.2 * girth);
                billboards.facing_camera(BillboardShape::Orb, colour, head, size_m, 0.0);
            }
            Gun::Weapon(_) => billboards.streak(colour, tail, head, (0.006 * camera_distance_m).max(0.07)),
        }
    }
}

fn spawn_tracers(
    round: Res<ShooterRound>,
    mut effects: MessageReader<DueEffect>,
    mut tracers: ResMut<Tracers>,
    mut impacts: MessageWriter<Impact>,
) {
    for due in effects.read() {
        // A shot from a hidden gun gets no tracer, which would give away the shooter's position.
        if let Effect::Gunfire(heard) = due.effect
            && ![LAUNCHER, BITE].contains(&heard.gun)
        {
            let direction = -to_bevy(heard.bearing.direction());
            let impact = |place: Coarse| Impact { place: to_bevy(place.get()), direction, is_on_body: false };
            impacts.write_batch(heard.lands.map(impact));
        }
        // The player's own tracers only guess at the spread, so sparks on a body wait for the server to
        // confirm the hit.
        if let Effect::Hit { by, at, from_yaw, cause: cause @ (Cause::Gun(_) | Cause::Melee), .. } =
            due.effect
            && cause != Cause::Gun(LAUNCHER)
            && by == Fighter::Player(round.replica.me)
        {
            let direction = -to_bevy(Look::level(Angle::from_coarse(from_yaw)).forward());
            impacts.write(Impact { place: to_bevy(at.get()), direction, is_on_body: true });
        }
        let Effect::Shot(shot) = due.effect else { continue };
        if [LAUNCHER, BITE].contains(&shot.gun) {
            continue;
        }
        tracers.0.extend(round.replica.pellets(shot).map(|pellet| {
            let tracer = Tracer {
                pellet,
                by: shot.by,
                gun: shot.gun,
                fired: due.tick,
                catch_up: default(),
                flown_m: 0.0,
            };
            let late_s = if tracer.is_slow() { tracer.age_s(&round) } else { 0.0 };
            Tracer { catch_up: CatchUp::new(&pellet, late_s, round.own().avatar.position.get()), ..tracer }
        }));
    }
}

/// Moves and draws each tracer, and reports its impact when it reaches a body, a barrel or a wall.
fn update_tracers(
    round: Res<ShooterRound>,
    room: Res<Room>,
    mut tracers: ResMut<Tracers>,
    actors: Query<&Actor>,
    mut impacts: MessageWriter<Impact>,
    mut billboards: Billboards,
) {
    let bodies = round.view.others.iter().map(|(_, body)| body);
    let barrels: Vec<_> = bodies.filter(|body| matches!(body.from.kind, EntityKind::Barrel(_))).collect();
    tracers.0.retain_mut(|tracer| {
        let (from_m, to_m) = tracer.advance(tracer.age_s(&round));
        let pellet = tracer.pellet;
        let is_touched = |body: &_| round.replica.touches(body, pellet.after(from_m), pellet.after(to_m));
        let surface_m =
            |centre: Vec3| ((centre - to_bevy(pellet.origin)).dot(to_bevy(pellet.direction)) - 0.3).max(0.0);
        let body_hit_m = actors
            .iter()
            .filter(|actor| round.replica.setup.teams.hostility.are_hostile(tracer.by, actor.who))
            .filter(|actor| is_touched(&actor.body))
            .map(|actor| surface_m(actor.chest()))
            .reduce(f32::min);
        let barrel_hit_m = barrels
            .iter()
            .filter(|barrel| is_touched(barrel))
            .map(|barrel| surface_m(to_bevy(barrel.from.position.get())))
            .reduce(f32::min);
        let end_m = body_hit_m.into_iter().chain(barrel_hit_m).reduce(f32::min).unwrap_or(to_m);
        let is_mine = round.is_me(tracer.by);
        let colour = if round.replica.is_hostile(tracer.by) { HOSTILE_FIRE } else { FRIENDLY_FIRE };
        let shooter = actors.iter().find(|actor| actor.who == tracer.by);
        tracer.draw(from_m, end_m, shooter.map_or(colour, fire_colour), &mut billboards);

        let is_on_body = body_hit_m == Some(end_m);
        let is_on_barrel = barrel_hit_m == Some(end_m);
        let is_at_end = is_on_barrel || to_m >= pellet.reach_m;
        let has_impact =
            if is_on_body { !is_mine } else { is_on_barrel || (is_at_end && pellet.strikes_map) };
        if has_impact {
            let place = to_bevy(pellet.after(end_m));
            let direction = to_bevy(pellet.direction);
            impacts.write(Impact { place, direction, is_on_body });
        }
        // The round's clock stops when play ends, which would leave tracers hanging in the air.
        round.is_running(&room) && !is_on_body && !is_at_end
    });
}

#[cfg(test)]
mod tests {
    use sortie_core::PlayerId;

    use super::*;

    fn tracer(by: Fighter, speed_mps: f32, reach_m: f32) -> Tracer {
        let pellet =
            Pellet { origin: default(), direction: glam::Vec3::X, speed_mps, reach_m, strikes_map: true };
        Tracer {
            pellet,
            by,
            gun: Gun::Weapon(Weapon::Marksman),
            fired: Tick(0),
            catch_up: default(),
            flown_m: 0.0,
        }
    }

    #[test]
    fn the_fastest_bullet_crosses_a_visible_stretch_in_its_first_frame_and_stops_at_the_wall() {
        for age_s in [-0.016, 0.0, 0.004, 0.5] {
            let (from_m, to_m) = tracer(Fighter::Player(PlayerId(0)), 600.0, 5.0).advance(age_s);
            assert!(from_m == 0.0 && to_m > BARREL_M + 1.0 && to_m <= 5.0, "{to_m} at {age_s}");
        }
    }
}
