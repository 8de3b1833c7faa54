//! The overdrive's state under the radar: when it next appears, that it is there, or who has it.

use bevy::prelude::*;
use sortie_core::{PlayerId, Tick};
use sortie_map::Supply;
use sortie_shooter::{Effect, Fighter};

use super::HudSystems;
use super::bindings::HudState;
use super::icons::{Icon, Icons, Plate, Symbol, side_style};
use super::slot::SlotContent;
use crate::round::{reset, to_bevy};
use crate::shooter::GAME;
use crate::shooter::due_effects::DueEffect;
use crate::theme::{PANEL, SILVER, SMALL, VIOLET, WHITE};
use crate::ui::{Element, clock, row};

/// The overdrive's place is marked from this long before it appears, so that there is time to get there.
const NOTICE_S: u32 = 10;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), reset::<Holder>);
    app.add_systems(Update, (track_holder, draw).chain().in_set(HudSystems::Panels));
}

/// The slot that the overdrive's state is shown in.
#[derive(Component)]
pub(super) struct OverdriveChip;

/// The player who last took the overdrive and is still alive, and when theirs ends.
#[derive(Resource, Default)]
struct Holder(Option<(PlayerId, Tick)>);

/// The overdrive's pickups, each with whether it is there to be taken.
fn pickups<'a>(hud: &'a HudState) -> impl Iterator<Item = (Vec3, bool)> + 'a {
    let status = *hud.status();
    let pickups = hud.round.replica.map.markers.pickups.iter().enumerate();
    let overdrives = pickups.filter(|(_, (supply, _))| *supply == Supply::Overdrive);
    overdrives.map(move |(index, &(_, place))| (to_bevy(place), status.has_pickup(index)))
}

/// The whole seconds until the overdrive appears. The tick is taken from the others' clock, as the player's own
/// runs ahead of the news that it has appeared.
fn seconds_to_next(hud: &HudState) -> Option<u32> {
    let next = hud.round.replica.next_overdrive(Tick(hud.round.view.others_tick as u32))?;
    Some(hud.whole_seconds(next))
}

/// The places at which an overdrive lies, or soon will.
pub(super) fn overdrive_places<'a>(hud: &'a HudState) -> impl Iterator<Item = Vec3> + 'a {
    let is_soon = seconds_to_next(hud).is_some_and(|seconds| seconds <= NOTICE_S);
    pickups(hud).filter(move |&(_, is_there)| is_there || is_soon).map(|(place, _)| place)
}

/// The player who took the overdrive, if that is what happened.
pub(super) fn taker(effect: Effect, hud: &HudState) -> Option<PlayerId> {
    let Effect::Pickup(player, index) = effect else { return None };
    let &(supply, _) = hud.round.replica.map.markers.pickups.get(usize::from(index))?;
    (supply == Supply::Overdrive).then_some(player)
}

fn track_holder(hud: HudState, mut effects: MessageReader<DueEffect>, mut holder: ResMut<Holder>) {
    for due in effects.read() {
        if let Some(player) = taker(due.effect, &hud) {
            holder.0 = Some((player, due.tick + hud.round.replica.overdrive_ticks()));
        } else if let Effect::Kill { victim, .. } = due.effect {
            holder.0.take_if(|(player, _)| victim == Fighter::Player(*player));
        }
    }
    holder.0.take_if(|(_, until)| hud.now() >= *until);
}

fn draw(hud: HudState, holder: Res<Holder>, mut icons: Icons, mut content: SlotContent<OverdriveChip>) {
    content.show(seconds_to_next(&hud).filter(|_| hud.room.is_playing()).map(|seconds| {
        // The player's own overdrive is shown with their health.
        let (plate, colour, name, state) = match holder
            .0
            .filter(|&(player, _)| player != hud.round.replica.me)
        {
            Some((player, until)) => {
                let (plate, colour) = side_style(!hud.round.replica.is_hostile(Fighter::Player(player)));
                (plate, colour, hud.room.name_of(player), format!("{} s", hud.whole_seconds(until)))
            }
            None if pickups(&hud).any(|(_, is_there)| is_there) => {
                (Plate::Bare, VIOLET, "Overdrive", "ready".into())
            }
            None => {
                (Plate::Bare, if seconds <= NOTICE_S { VIOLET } else { SILVER }, "Overdrive", clock(seconds))
            }
        };
        let is_compact = hud.viewport.is_compact();
        let size = if is_compact { SMALL - 3.0 } else { SMALL - 2.0 };
        let has_name = !is_compact || plate != Plate::Bare;
        // A compact chip has room for a name or for the seconds, but not for both.
        let has_state = !is_compact || !has_name;
        let node = Node {
            max_width: percent(100),
            padding: UiRect { left: px(4), right: px(8), top: px(2), bottom: px(2) },
            border_radius: BorderRadius::MAX,
            ..row(4.0)
        };
        Element::new((node, BackgroundColor(PANEL)))
            .child(icons.inline(Icon(plate, Symbol::Bolt), size + 5.0, colour))
            .children(has_name.then(|| Element::word(name, size, colour.mix(&WHITE, 0.3)).clipped()))
            .children(has_state.then(|| Element::word(state, size, WHITE)))
    }));
}
