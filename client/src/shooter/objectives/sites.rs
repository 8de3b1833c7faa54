//! Keeps a model in the middle of each zone: a beacon whose gauge rises, a generator that is blown up, or a flare.

use bevy::prelude::*;
use sortie_shooter::Task;

use super::flyover::flyover;
use super::{Landmark, tasks_of};
use crate::camera::Viewpoint;
use crate::easing_clock::EasingClock;
use crate::model::{Model, Parts};
use crate::particles::{Emitter, ParticleBillboard, ParticleKind};
use crate::round::{Room, to_bevy};
use crate::shading::Highlight;
use crate::shooter::billboards::{BillboardShape, Billboards, RING_SHARE};
use crate::shooter::cuts::DespawnOnCut;
use crate::shooter::effects::emission_ages_s;
use crate::shooter::explosion::Explosion;
use crate::shooter::{GAME, ShooterRound, ShooterSystems};
use crate::theme::{GOLD, SLATE, TEAL, WHITE};
use crate::ui::set_visible;

/// A model grows as it appears, and shrinks as it goes, at this rate per second.
const GROWTH_RATE: f32 = 7.0;
/// A beacon's gauge rises from this height on its mast.
const GAUGE_FOOT_M: f32 = 0.7;
const BLAST_RADIUS_M: f32 = 4.5;
/// A wreck smokes for the first time, and stays for the second.
const WRECK_S: [f32; 2] = [10.0, 30.0];

const WRECK_SMOKE: ParticleKind = ParticleKind {
    colour: SLATE,
    size_m: 0.42,
    speed_mps: 0.8,
    drift_mps: vec3(0.2, 2.0, 0.0),
    ..ParticleKind::billow(30, 0.8)
};
const FLARE_SMOKE: ParticleKind = ParticleKind {
    colour: Color::srgba(0.35, 0.9, 0.82, 0.2),
    size_m: 1.1,
    speed_mps: 0.25,
    drift_mps: vec3(0.4, 2.6, 0.2),
    ..ParticleKind::billboard(ParticleBillboard::Puff, 1.5)
};
const CHEER: ParticleKind = ParticleKind {
    colour: TEAL,
    size_m: 0.07,
    speed_mps: 1.5,
    drift_mps: vec3(0.0, 7.0, 0.0),
    gravity_mps2: 6.0,
    ..ParticleKind::billboard(ParticleBillboard::Spark, 0.8)
};
const RIPPLE: ParticleKind =
    ParticleKind { colour: TEAL, ..ParticleKind::billboard(ParticleBillboard::Ripple, 0.8) };

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (update_sites, (place_models, draw_lights_and_smoke, answer_flares))
            .chain()
            .in_set(ShooterSystems::Draw),
    );
}

#[derive(Component)]
struct Site {
    landmark: Landmark,
    task: Task,
    /// The time since the work here was done, if it is.
    done_for_s: Option<f32>,
    has_just_finished: bool,
    /// Whether the rules have moved the task elsewhere, as they do with one that cannot be reached.
    is_abandoned: bool,
}

impl Site {
    fn new(landmark: Landmark, task: Task) -> Self {
        Self { landmark, task, done_for_s: None, has_just_finished: false, is_abandoned: false }
    }

    /// Whether the site stands for that task.
    fn shows(&self, (landmark, task): (Landmark, Task)) -> bool {
        landmark == self.landmark
            && task.zone == self.task.zone
            && self.done_for_s.is_none()
            && !self.is_abandoned
    }

    /// Updates the site from the objective's tasks. Returns whether its work has just been done. An objective ends
    /// with its last task, so the end of the objective counts too.
    fn follow(&mut self, tasks: &[(Landmark, Task)], seconds: f32) -> bool {
        if let Some(done_for_s) = &mut self.done_for_s {
            *done_for_s += seconds;
            return false;
        }
        match tasks.iter().find(|&&task| self.shows(task)) {
            Some(&(_, task)) => self.task = task,
            None if self.is_abandoned || tasks.iter().any(|&(landmark, _)| landmark == self.landmark) => {
                self.is_abandoned = true;
            }
            None => self.task.percent = 100,
        }
        self.done_for_s = (self.task.percent >= 100).then_some(0.0);
        self.done_for_s.is_some()
    }

    fn is_leaving(&self) -> bool {
        let stays_s = if self.landmark == Landmark::Generator { WRECK_S[1] } else { 1.0 };
        self.is_abandoned || self.done_for_s.is_some_and(|seconds| seconds > stays_s)
    }

    fn ground(&self) -> Vec3 {
        to_bevy(self.task.zone.centre.get())
    }
}

#[expect(clippy::too_many_arguments, reason = "a site follows the round, and goes off as it is finished")]
fn update_sites(
    round: Res<ShooterRound>,
    room: Res<Room>,
    time: Res<Time>,
    easing: Res<EasingClock>,
    mut sites: Query<&mut Site>,
    mut explosions: MessageWriter<Explosion>,
    mut emitter: Emitter,
    mut commands: Commands,
) {
    let tasks = tasks_of(round.objective());
    // A round that is lost takes its objective with it, undone.
    if round.has_stopped(&room) && tasks.is_empty() {
        return;
    }
    for mut site in &mut sites {
        site.has_just_finished = site.follow(&tasks, time.delta_secs());
        if site.has_just_finished {
            let radius_m = site.task.zone.radius_m();
            emitter.burst(ParticleKind { size_m: 2.0 * radius_m / RING_SHARE, ..RIPPLE }, site.ground(), 1);
            if site.landmark == Landmark::Generator {
                explosions.write(Explosion::new(site.ground() + Vec3::Y * 1.2, BLAST_RADIUS_M));
            } else {
                emitter.burst(ParticleKind { spread_m: radius_m, ..CHEER }, site.ground(), 40);
            }
        }
    }
    // A cut has removed every site. A generator that was blown up before it comes back as a cold wreck.
    let is_new = |&(landmark, task): &(Landmark, Task)| match task.percent {
        100.. => easing.has_jumped && landmark == Landmark::Generator && sites.is_empty(),
        _ => !sites.iter().any(|site| site.shows((landmark, task))),
    };
    for (landmark, task) in tasks.into_iter().filter(is_new) {
        let site =
            Site { done_for_s: (task.percent >= 100).then_some(WRECK_S[0]), ..Site::new(landmark, task) };
        let model = match landmark {
            Landmark::Beacon => "beacon",
            Landmark::Generator => "generator",
            Landmark::Flare => "flare",
        };
        let size = if easing.has_jumped { 1.0 } else { 0.1 };
        let place = Transform::from_translation(site.ground()).with_scale(Vec3::splat(size));
        commands.spawn((site, Model(model), Highlight::rim(WHITE), place, DespawnOnExit(GAME), DespawnOnCut));
    }
}

fn answer_flares(sites: Query<&Site>, viewpoint: Res<Viewpoint>, mut commands: Commands) {
    for site in sites.iter().filter(|site| site.landmark == Landmark::Flare && site.has_just_finished) {
        commands.spawn(flyover(site.ground(), *viewpoint.transform.forward()));
    }
}

fn place_models(
    easing: Res<EasingClock>,
    mut sites: Query<(Entity, &Site, &Parts, &mut Transform)>,
    mut nodes: Query<(&mut Transform, &mut Visibility), Without<Site>>,
    mut commands: Commands,
) {
    for (entity, site, parts, mut transform) in &mut sites {
        let size = Vec3::splat(f32::from(!site.is_leaving()));
        transform.scale.smooth_nudge(&size, GROWTH_RATE, easing.delta_s);
        if site.is_leaving() && transform.scale.x < 0.05 {
            commands.entity(entity).despawn();
        }
        let is_done = site.done_for_s.is_some();
        let has_begun = site.task.percent > 0;
        let shown = [
            ("machine", !is_done),
            ("charge", has_begun && !is_done),
            ("wreck", is_done),
            ("gauge", has_begun),
        ];
        for (name, is_shown) in shown {
            let Some((mut node, mut visibility)) = parts.get(name).and_then(|&it| nodes.get_mut(it).ok())
            else {
                continue;
            };
            set_visible(&mut visibility, is_shown);
            if name == "gauge" {
                node.translation.y = GAUGE_FOOT_M;
                node.scale.y = f32::from(site.task.percent.max(1)) / 100.0;
            }
        }
    }
}

fn draw_lights_and_smoke(
    time: Res<Time>,
    sites: Query<&Site>,
    mut billboards: Billboards,
    mut emitter: Emitter,
) {
    let now_s = time.elapsed_secs_wrapped();
    for site in sites.iter().filter(|site| !site.is_leaving()) {
        let at = |height_m: f32| site.ground() + Vec3::Y * height_m;
        let mut smoke = |kind, place| {
            for age_s in emission_ages_s(&time) {
                emitter.emit(kind, place, age_s);
            }
        };
        match (site.landmark, site.done_for_s) {
            (Landmark::Beacon, _) => {
                billboards.halo(if site.task.is_advancing { TEAL } else { GOLD }, at(2.7), 0.6);
            }
            (Landmark::Generator, None) => {
                // The coils run hotter as the charge is armed.
                let heat = f32::from(site.task.percent) / 100.0;
                let throb = 0.1 * (9.0 * now_s).sin() * f32::from(site.task.is_advancing);
                billboards.halo(GOLD.with_alpha(0.25 + 0.4 * heat + throb), at(1.6), 1.4 + heat);
            }
            (Landmark::Generator, Some(seconds)) if seconds < WRECK_S[0] => smoke(WRECK_SMOKE, at(0.6)),
            (Landmark::Generator, Some(_)) => {}
            (Landmark::Flare, _) => {
                billboards.facing_camera(BillboardShape::Star, TEAL, at(0.75), 0.9, 7.0 * now_s);
                billboards.on_ground(BillboardShape::Orb, TEAL.with_alpha(0.25), site.ground(), 4.0);
                smoke(FLARE_SMOKE, at(0.9));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use sortie_core::Coarse;
    use sortie_shooter::{Objective, Zone};

    use super::*;

    fn task(x: f32, percent: u8) -> Task {
        Task {
            zone: Zone { centre: Coarse::new(glam::Vec3::X * x), radius_dm: 25 },
            percent,
            is_advancing: true,
        }
    }

    /// Whether each of two generators, at 0 m and at 9 m, blows up as each of these objectives is shown in turn.
    fn blasts<const N: usize>(objectives: [Option<[Task; 2]>; N]) -> [[bool; 2]; N] {
        let mut sites = [0.0, 9.0].map(|x| Site::new(Landmark::Generator, task(x, 0)));
        objectives.map(|tasks| {
            let tasks = tasks_of(tasks.map(|tasks| Objective::Sabotage(tasks.into())).as_ref());
            sites.each_mut().map(|site| site.follow(&tasks, 0.1))
        })
    }

    #[test]
    fn each_generator_blows_up_once_and_the_last_does_though_its_objective_ends_first() {
        let at = |first, second| Some([task(0.0, first), task(9.0, second)]);
        assert_eq!(
            blasts([at(50, 0), at(100, 0), at(100, 98), None, None]),
            [[false; 2], [true, false], [false; 2], [false, true], [false; 2]]
        );
    }

    #[test]
    fn a_generator_that_is_moved_does_not_blow_up_where_it_stood() {
        assert_eq!(blasts([Some([task(4.0, 0), task(9.0, 0)]), None]), [[false; 2], [false, true]]);
    }
}
