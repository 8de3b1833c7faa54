//! Where each ping of the player's side is shown. One on an enemy follows that body only while it is in sight.

use bevy::prelude::*;
use sortie_shooter::{Effect, Fighter, Mark};

use super::HudSystems;
use super::bindings::HudState;
use super::sightings::Sightings;
use crate::round::to_bevy;
use crate::shooter::cuts::reset_on_seek;
use crate::shooter::is_clip;
use crate::shooter::news::News;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(reset_on_seek::<Pings>);
    app.add_systems(Update, track.run_if(not(is_clip)).in_set(HudSystems::Tracking));
}

#[derive(Resource, Default)]
pub(super) struct Pings(Vec<Ping>);

#[derive(Clone, Copy)]
pub(super) struct Ping {
    pub(super) mark: Mark,
    /// The marked place, or else where the marked enemy's head was last seen.
    pub(super) place: Vec3,
    /// Whether the marked enemy has died. The ping must not follow them into their next life.
    is_spent: bool,
}

impl Pings {
    pub(super) fn iter(&self) -> impl Iterator<Item = &Ping> {
        self.0.iter().filter(|ping| !ping.is_spent)
    }

    fn update(&mut self, marks: impl Iterator<Item = Mark>, visible_head: impl Fn(Fighter) -> Option<Vec3>) {
        let pings = marks.map(|mark| {
            let known = self.0.iter().find(|ping| ping.mark == mark).copied();
            let ping = known.unwrap_or(Ping { mark, place: to_bevy(mark.at.get()), is_spent: false });
            Ping { place: mark.enemy.and_then(&visible_head).unwrap_or(ping.place), ..ping }
        });
        self.0 = pings.collect();
    }

    fn end_those_on(&mut self, victim: Fighter) {
        for ping in &mut self.0 {
            ping.is_spent |= ping.mark.enemy == Some(victim);
        }
    }
}

fn track(hud: HudState, sightings: Res<Sightings>, mut news: MessageReader<News>, mut pings: ResMut<Pings>) {
    let marks = hud.round.replica.marks(hud.now()).copied();
    pings.update(marks, |enemy| sightings.of(enemy).map(|sighting| sighting.head));
    for news in news.read() {
        if let Effect::Kill { victim, .. } = news.effect {
            pings.end_those_on(victim);
        }
    }
    // Only its killer is told of a guard's death, but everyone is sent its body.
    let dead = hud.round.view.others.iter().filter(|(_, body)| !body.from.is_alive());
    for guard in dead.filter_map(|(_, body)| body.from.fighter()).filter(|it| matches!(it, Fighter::Guard(_)))
    {
        pings.end_those_on(guard);
    }
}

#[cfg(test)]
mod tests {
    use sortie_core::{Coarse, PlayerId, Tick};

    use super::*;

    const ENEMY: Fighter = Fighter::Player(PlayerId(7));

    fn mark(enemy: Option<Fighter>, made_at: u32) -> Mark {
        Mark {
            by: PlayerId(1),
            at: Coarse::new(glam::Vec3::ZERO),
            enemy,
            is_call: false,
            made_at: Tick(made_at),
        }
    }

    /// Where along x the ping is shown after a frame in which the enemy is seen at `seen_at`, or not at all.
    fn shown(pings: &mut Pings, mark: Mark, seen_at: Option<f32>) -> Option<f32> {
        pings.update([mark].into_iter(), |who| seen_at.filter(|_| who == ENEMY).map(|x| Vec3::X * x));
        pings.iter().next().map(|ping| ping.place.x)
    }

    #[test]
    fn a_ping_follows_an_enemy_in_sight_and_stays_where_they_were_last_seen() {
        let mut pings = Pings::default();
        let places = [None, Some(3.0), None, Some(9.0)].map(|x| shown(&mut pings, mark(Some(ENEMY), 0), x));
        assert_eq!(places, [0.0, 3.0, 3.0, 9.0].map(Some));
        assert_eq!(shown(&mut pings, mark(None, 5), Some(4.0)), Some(0.0));
    }

    #[test]
    fn a_ping_ends_with_its_enemys_life_and_a_new_one_starts_afresh() {
        let mut pings = Pings::default();
        shown(&mut pings, mark(Some(ENEMY), 0), Some(3.0));
        pings.end_those_on(Fighter::Guard(7));
        assert_eq!(shown(&mut pings, mark(Some(ENEMY), 0), None), Some(3.0));
        pings.end_those_on(ENEMY);
        assert_eq!(shown(&mut pings, mark(Some(ENEMY), 0), Some(40.0)), None);
        assert_eq!(shown(&mut pings, mark(Some(ENEMY), 200), None), Some(0.0));
    }
}
