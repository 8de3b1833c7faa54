//! What has happened, told at the moment when the picture reaches it.

use bevy::prelude::*;
use sortie_core::Tick;
use sortie_map::Supply;
use sortie_shooter::{Effect, Fighter, Shooter};

use super::{Fight, GAME, Step};
use crate::round::{GameEffect, reset, to_bevy};

/// After a stall of the picture, gunfire older than this is dropped, or it would all go off at once.
const STALE_TICKS: f64 = 60.0;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Cue>().add_message::<Collected>().add_message::<WaveBegan>().add_message::<Impact>();
    app.add_systems(OnEnter(GAME), reset::<Prompter>).add_systems(Update, prompt.in_set(Step::Cast));
}

/// An effect that is now due.
#[derive(Message, Clone, Copy)]
pub(super) struct Cue {
    pub(super) tick: Tick,
    pub(super) effect: Effect,
}

/// The player took a pickup.
#[derive(Message, Clone, Copy)]
pub(super) struct Collected {
    pub(super) supply: Supply,
    pub(super) place: Vec3,
}

#[derive(Message, Clone, Copy)]
pub(super) struct WaveBegan(pub(super) u8);

/// A drawn bullet ended on something.
#[derive(Message, Clone, Copy)]
pub(super) struct Impact {
    pub(super) place: Vec3,
    /// The way that it flew.
    pub(super) direction: Vec3,
    pub(super) is_on_body: bool,
}

#[derive(Resource, Default)]
struct Prompter {
    waiting: Vec<Cue>,
    wave: u8,
}

/// Another player's shot waits until they are drawn where they fired it. All else is urgent.
fn prompt(
    (fight, mut prompter): (Res<Fight>, ResMut<Prompter>),
    mut happened: MessageReader<GameEffect<Shooter>>,
    (mut cues, mut collected, mut waves): (
        MessageWriter<Cue>,
        MessageWriter<Collected>,
        MessageWriter<WaveBegan>,
    ),
) {
    let news = happened.read().map(|&GameEffect { tick, effect }| Cue { tick, effect });
    prompter.waiting.extend(news.filter(|cue| {
        !matches!(cue.effect, Effect::Shot(_) | Effect::Gunfire(_) | Effect::Hit { .. })
            || fight.view.others_tick - f64::from(cue.tick.0) < STALE_TICKS
    }));
    let is_due = |cue: &mut Cue| match cue.effect {
        Effect::Shot(shot) if matches!(shot.by, Fighter::Player(by) if by != fight.replica.me) => {
            f64::from(cue.tick.0) <= fight.view.others_tick
        }
        Effect::Gunfire(_) => f64::from(cue.tick.0) <= fight.view.others_tick,
        _ => true,
    };
    for cue in prompter.waiting.extract_if(.., is_due) {
        if let Effect::Pickup(_, index) = cue.effect
            && let Some(&(supply, place)) = fight.replica.map.markers.pickups.get(usize::from(index))
        {
            collected.write(Collected { supply, place: to_bevy(place) });
        }
        cues.write(cue);
    }
    let wave = fight.own().status.wave;
    if std::mem::replace(&mut prompter.wave, wave) < wave {
        waves.write(WaveBegan(wave));
    }
}
