//! One line of advice for each new kind of guard as it first comes into sight, and one for each relic.

use std::collections::VecDeque;

use bevy::prelude::*;
use sortie_shooter::{GuardKind, Relic};

use super::held::relic_icon;
use crate::shooter::GAME;
use crate::shooter::actors::Actor;
use crate::shooter::hud::bindings::HudState;
use crate::shooter::hud::icons::{Icon, Icons, Plate, Symbol};
use crate::shooter::hud::sightings::Sightings;
use crate::shooter::hud::slot::SlotContent;
use crate::shooter::hud::{HudSystems, guard_name};
use crate::theme::{BODY, GOLD, ORANGE, PANEL, SMALL, WHITE};
use crate::ui::{Element, row};

const SHOWN_S: f32 = 7.0;
/// Swarmers are too many to look for one by one, so they count as met once one is this near.
const SWARM_MET_M: f32 = 20.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Tips>();
    app.add_systems(OnExit(GAME), |mut tips: ResMut<Tips>| tips.waiting.clear());
    app.add_systems(Update, (notice, draw).chain().in_set(HudSystems::Panels));
}

#[derive(Component)]
pub(in crate::shooter::hud) struct TipLine;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Topic {
    Guard(GuardKind),
    Relic(Relic),
}

/// It lasts from round to round, so that a tip is given once each time the game is started.
#[derive(Resource, Default)]
struct Tips {
    given: Vec<Topic>,
    /// The first of these is on screen.
    waiting: VecDeque<Topic>,
    shown_s: f32,
}

impl Topic {
    fn advice(self) -> Option<&'static str> {
        Some(match self {
            Self::Guard(GuardKind::ShieldBearer) => {
                "Its shield stops bullets. Get behind it, or use a grenade."
            }
            Self::Guard(GuardKind::Sniper) => "When its beam is on you, take cover or step aside.",
            Self::Guard(GuardKind::Medic) => "It heals the other guards. Kill it first.",
            Self::Guard(GuardKind::Swarmer) => "One hit kills each. Sprint away, and use blasts.",
            Self::Guard(GuardKind::Warden) => "Shoot the core on its back, or fire while its armour is open.",
            Self::Guard(GuardKind::Rifleman | GuardKind::Rusher | GuardKind::Heavy) => return None,
            Self::Relic(relic) => relic.description(),
        })
    }
}

impl Tips {
    fn meet(&mut self, topic: Topic) {
        if topic.advice().is_some() && !self.given.contains(&topic) && !self.waiting.contains(&topic) {
            self.waiting.push_back(topic);
        }
    }

    /// A tip counts as given only once it has had all of its time.
    fn advance(&mut self, seconds: f32) {
        self.shown_s = if self.waiting.is_empty() { 0.0 } else { self.shown_s + seconds };
        if self.shown_s >= SHOWN_S {
            self.given.extend(self.waiting.pop_front());
            self.shown_s = 0.0;
        }
    }
}

/// A downed player has other things to read, so the tips wait for them. A watcher is given none.
fn can_read(hud: &HudState) -> bool {
    hud.room.is_playing() && hud.is_alive() && !hud.round.is_watched()
}

fn notice(
    hud: HudState,
    time: Res<Time>,
    sightings: Res<Sightings>,
    actors: Query<&Actor>,
    mut tips: ResMut<Tips>,
) {
    if !can_read(&hud) {
        return;
    }
    tips.advance(time.delta_secs());
    for &relic in hud.round.relics() {
        tips.meet(Topic::Relic(relic));
    }
    for actor in actors.iter().filter(|actor| actor.is_alive()) {
        let Some(kind) = actor.guard_kind() else { continue };
        let is_near = kind == GuardKind::Swarmer && actor.feet.distance(hud.camera.feet) <= SWARM_MET_M;
        if is_near || sightings.of(actor.who).is_some() {
            tips.meet(Topic::Guard(kind));
        }
    }
}

fn draw(hud: HudState, tips: Res<Tips>, mut icons: Icons, mut content: SlotContent<TipLine>) {
    content.show(tips.waiting.front().filter(|_| can_read(&hud)).map(|&topic| {
        let (icon, colour, name) = match topic {
            Topic::Guard(kind) => (Icon(Plate::Diamond, Symbol::Alert), ORANGE, guard_name(kind)),
            Topic::Relic(relic) => (relic_icon(relic), GOLD, relic.name()),
        };
        let size = if hud.viewport.is_compact() { SMALL - 3.0 } else { BODY - 2.0 };
        let words = Element::paragraph(format!("{name}:  "), size, colour.mix(&WHITE, 0.3))
            .child(Element::span(topic.advice().unwrap_or_default(), size, WHITE));
        let plate = Node {
            max_width: percent(100),
            padding: UiRect::axes(px(10), px(4)),
            border_radius: BorderRadius::all(px(8)),
            ..row(6.0)
        };
        Element::new((plate, BackgroundColor(PANEL)))
            .child(icons.inline(icon, 1.4 * size, colour))
            .child(words)
    }));
}

#[cfg(test)]
mod tests {
    use GuardKind::{Medic, Rifleman, Sniper};

    use super::*;

    #[test]
    fn each_new_kind_gets_one_tip_in_turn_however_often_it_is_seen() {
        let mut tips = Tips::default();
        let mut shown = Vec::new();
        for _ in 0..6 {
            for kind in [Rifleman, Sniper, Medic, Sniper] {
                tips.meet(Topic::Guard(kind));
            }
            shown.push(tips.waiting.front().copied());
            tips.advance(SHOWN_S / 2.0);
        }
        let [sniper, medic] = [Sniper, Medic].map(|kind| Some(Topic::Guard(kind)));
        assert_eq!(shown, [sniper, sniper, medic, medic, None, None]);
    }
}
