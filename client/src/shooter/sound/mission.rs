//! The sounds of a party's mission: its objectives, the boss, upgrades, and music that follows the director's pace.

use bevy::prelude::*;
use sortie_shooter::{BossAttack, Effect, Mission, Objective, Pace};

use super::{Music, carried_to};
use crate::audio::{Looping, Sound};
use crate::camera::Viewpoint;
use crate::round::to_bevy;
use crate::shooter::cuts::reset_on_cut;
use crate::shooter::due_effects::DueEffect;
use crate::shooter::mission_news::MissionNews;
use crate::shooter::{ShooterRound, ShooterSystems};

/// The boss is heard this many times as far as other sounds.
const BOSS_CARRY: f32 = 5.0;
/// A new phase of the boss sounds the wave's horns at this speed.
const BOSS_PHASE_SPEED: f32 = 0.75;
/// The rate, per second, at which the music's volume follows the pace.
const MUSIC_RATE: f32 = 0.8;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(reset_on_cut::<LastUpgradeCount>);
    app.add_systems(
        Update,
        (play_news, play_boss_attacks, play_picks, follow_pace).in_set(ShooterSystems::Draw),
    );
}

/// How many upgrades the player had in the last frame.
#[derive(Resource, Default)]
struct LastUpgradeCount(Option<usize>);

/// The sounds of an attack's tell and of its impact, and the place on its floor that is nearest to the listener.
fn boss_sounds(attack: BossAttack, viewpoint: &Viewpoint) -> ([&'static str; 2], Vec3) {
    let (names, places) = match attack {
        BossAttack::Slam(zone) => (["tell_slam", "boss_slam"], vec![zone.centre]),
        BossAttack::Barrage(zones) => {
            (["tell_barrage", "boss_barrage"], zones.map(|zone| zone.centre).into())
        }
        BossAttack::Charge { from, to } => (["tell_charge", "boss_charge"], vec![from, to.centre]),
    };
    let ear = viewpoint.transform.translation;
    let places = places.into_iter().map(|place| to_bevy(place.get()));
    let nearest = places.min_by(|a, b| a.distance(ear).total_cmp(&b.distance(ear))).unwrap_or(ear);
    (names, carried_to(viewpoint, nearest, BOSS_CARRY))
}

fn play_news(
    viewpoint: Res<Viewpoint>,
    mut news: MessageReader<MissionNews>,
    mut sounds: MessageWriter<Sound>,
) {
    for news in news.read() {
        sounds.write(match *news {
            MissionNews::Began | MissionNews::Moved => Sound::new("objective_start"),
            MissionNews::Advanced => Sound::new("objective_progress"),
            MissionNews::CargoDropped => Sound::new("flag_dropped"),
            MissionNews::Done => Sound::new("objective_done"),
            MissionNews::BossPhase(_) => Sound { speed: BOSS_PHASE_SPEED, ..Sound::new("wave") },
            MissionNews::Tell(tell) => {
                let ([name, _], place) = boss_sounds(tell.attack, &viewpoint);
                Sound { is_urgent: true, ..Sound::new(name) }.at(place)
            }
        });
    }
}

fn play_boss_attacks(
    viewpoint: Res<Viewpoint>,
    mut effects: MessageReader<DueEffect>,
    mut sounds: MessageWriter<Sound>,
) {
    for due in effects.read() {
        if let Effect::BossAttack(attack) = due.effect {
            let ([_, name], place) = boss_sounds(attack, &viewpoint);
            sounds.write(Sound { is_urgent: true, ..Sound::new(name) }.at(place));
        }
    }
}

fn play_picks(
    round: Res<ShooterRound>,
    mut last: ResMut<LastUpgradeCount>,
    mut sounds: MessageWriter<Sound>,
) {
    let count = round.own().avatar.upgrades.iter().count();
    if last.0.replace(count).is_some_and(|before| count > before) {
        sounds.write(Sound::new("upgrade_pick"));
    }
}

/// The music all but stops between waves, and is loudest at a peak and against the boss.
fn music_volume(mission: &Mission) -> f32 {
    match (&mission.objective, mission.pace) {
        (None, _) => 0.3,
        (Some(Objective::Boss(_)), _) | (_, Pace::Peak) => 1.3,
        (_, Pace::BuildUp) => 0.85,
        (_, Pace::Rest) => 0.5,
    }
}

fn follow_pace(round: Res<ShooterRound>, time: Res<Time>, mut music: Single<&mut Looping, With<Music>>) {
    if round.rules().is_cooperative() {
        music.volume.smooth_nudge(
            &music_volume(&round.live().replica.setup.mission),
            MUSIC_RATE,
            time.delta_secs(),
        );
    }
}
