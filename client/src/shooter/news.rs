//! The effects that the HUD keeps a record of. They are always those of the player's own round: a clip's are no news, and
//! what happens behind a clip is told when it ends.

use std::collections::VecDeque;

use bevy::prelude::*;
use sortie_core::{TICK_HZ, Tick};
use sortie_shooter::{Effect, Shooter};

use super::due_effects::{DueEffect, release_effects};
use super::{GAME, ShooterRound, ShooterSystems};
use crate::round::{MissedEffect, reset};

/// Of the news behind one clip, only this many of the latest are told.
const MAX_MISSED: usize = 64;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<News>().add_systems(OnEnter(GAME), reset::<MissedNews>);
    app.add_systems(Update, tell.after(release_effects).in_set(ShooterSystems::Actors));
}

#[derive(Message, Clone, Copy)]
pub(super) struct News {
    pub(super) tick: Tick,
    pub(super) effect: Effect,
    /// How long a clip has held it back.
    pub(super) late_s: f32,
}

#[derive(Resource, Default)]
struct MissedNews(VecDeque<(Tick, Effect)>);

fn is_news(effect: Effect) -> bool {
    use Effect::{Answer, Flag, Kill, Mark, Pickup, Revive};
    matches!(effect, Kill { .. } | Revive { .. } | Flag(..) | Pickup(..) | Mark(_) | Answer(..))
}

impl MissedNews {
    fn hold(&mut self, tick: Tick, effect: Effect) {
        if is_news(effect) {
            self.0.push_back((tick, effect));
            self.0.drain(..self.0.len().saturating_sub(MAX_MISSED));
        }
    }

    fn release(&mut self, now: Tick) -> impl Iterator<Item = News> {
        let late_s = move |tick| now.since(tick) as f32 / TICK_HZ as f32;
        self.0.drain(..).map(move |(tick, effect)| News { tick, effect, late_s: late_s(tick) })
    }
}

fn tell(
    round: Res<ShooterRound>,
    mut effects: MessageReader<DueEffect>,
    mut hidden: MessageReader<MissedEffect<Shooter>>,
    mut missed: ResMut<MissedNews>,
    mut news: MessageWriter<News>,
) {
    for MissedEffect(hidden) in hidden.read() {
        missed.hold(hidden.tick, hidden.effect);
    }
    if round.is_clip() {
        effects.clear();
        return;
    }
    news.write_batch(missed.release(Tick(round.view.others_tick as u32)));
    let fresh = effects.read().filter(|due| is_news(due.effect));
    news.write_batch(fresh.map(|&DueEffect { tick, effect }| News { tick, effect, late_s: 0.0 }));
}

#[cfg(test)]
mod tests {
    use sortie_core::PlayerId;
    use sortie_shooter::Bearing;

    use super::*;

    #[test]
    fn the_news_behind_a_clip_is_told_once_with_its_age_and_no_din_crowds_it_out() {
        let mut missed = MissedNews::default();
        missed.hold(Tick(60), Effect::Revive { by: PlayerId(1), player: PlayerId(2) });
        for _ in 0..10 * MAX_MISSED {
            missed.hold(Tick(70), Effect::Rumble(Bearing::along(glam::Vec3::X)));
        }
        missed.hold(Tick(150), Effect::Pickup(PlayerId(1), 0));
        assert_eq!(Vec::from_iter(missed.release(Tick(180)).map(|news| news.late_s)), [2.0, 0.5]);
        assert_eq!(missed.release(Tick(181)).count(), 0);
    }
}
