//! The overdrive's state under the radar: when it next appears, that it is there, or who has it.

use bevy::prelude::*;
use sortie_core::{PlayerId, Team, Tick};
use sortie_map::Supply;
use sortie_shooter::{Effect, Fighter};

use super::HudSystems;
use super::bindings::HudState;
use super::icons::{Icon, Icons, Plate, Symbol, side_style};
use super::slot::SlotContent;
use crate::round::{Room, to_bevy};
use crate::shooter::cuts::reset_on_seek;
use crate::shooter::news::News;
use crate::theme::{PANEL, SILVER, SMALL, VIOLET, WHITE};
use crate::ui::{Element, clock, row};

/// The overdrive's place is marked from this long before it appears, so that there is time to get there.
const NOTICE_S: u32 = 10;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(reset_on_seek::<CurrentHolder>);
    app.add_systems(Update, (track_holder, draw).chain().in_set(HudSystems::Panels));
}

/// The slot that the overdrive's state is shown in.
#[derive(Component)]
pub(super) struct OverdriveChip;

/// Whoever last took the overdrive, for as long as they have it.
#[derive(Resource, Default)]
struct CurrentHolder(Option<Holder>);

/// A player as they were when they took the overdrive.
struct Holder {
    player: PlayerId,
    /// It tells them from a newcomer to their seat.
    name: String,
    team: Option<Team>,
    until: Tick,
}

impl Holder {
    fn new(player: PlayerId, until: Tick, room: &Room) -> Self {
        Self { player, name: room.name_of(player).into(), team: room.team_of(player), until }
    }

    /// Leaving or changing teams ends the overdrive too, and no kill need say so.
    fn has_lost_it(&self, now: Tick, name_in_seat: Option<&str>, team: Option<Team>) -> bool {
        now >= self.until || name_in_seat != Some(&self.name) || team != self.team
    }
}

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

fn track_holder(hud: HudState, mut news: MessageReader<News>, mut holder: ResMut<CurrentHolder>) {
    for news in news.read() {
        if let Some(player) = taker(news.effect, &hud) {
            holder.0 = Some(Holder::new(player, news.tick + hud.round.replica.overdrive_ticks(), &hud.room));
        } else if let Effect::Kill { victim, .. } = news.effect {
            holder.0.take_if(|holder| victim == Fighter::Player(holder.player));
        }
    }
    holder.0.take_if(|holder| {
        let name_in_seat = hud.room.member(holder.player).map(|member| member.name.as_str());
        holder.has_lost_it(hud.now(), name_in_seat, hud.room.team_of(holder.player))
    });
}

fn draw(
    hud: HudState,
    holder: Res<CurrentHolder>,
    mut icons: Icons,
    mut content: SlotContent<OverdriveChip>,
) {
    content.show(seconds_to_next(&hud).filter(|_| hud.room.is_playing()).map(|seconds| {
        // The player's own overdrive is shown with their health.
        let other_holder = holder.0.as_ref().filter(|holder| holder.player != hud.round.replica.me);
        let (plate, colour, name, state) = match other_holder {
            // One that is there to be taken is the more urgent news.
            _ if pickups(&hud).any(|(_, is_there)| is_there) => {
                (Plate::Bare, VIOLET, "Overdrive", "ready".into())
            }
            Some(&Holder { player, until, .. }) => {
                let (plate, colour) = side_style(!hud.round.replica.is_hostile(Fighter::Player(player)));
                (plate, colour, hud.room.name_of(player), format!("{} s", hud.whole_seconds(until)))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_holder_loses_it_with_time_with_their_seat_or_with_their_team() {
        let [sun, moon] = Team::ALL.map(Some);
        let holder = Holder { player: PlayerId(1), name: "Bob".into(), team: sun, until: Tick(9) };
        assert!(!holder.has_lost_it(Tick(8), Some("Bob"), sun));
        for (now, name, team) in
            [(9, Some("Bob"), sun), (8, None, sun), (8, Some("Cy"), sun), (8, Some("Bob"), moon)]
        {
            assert!(holder.has_lost_it(Tick(now), name, team), "{now} {name:?} {team:?}");
        }
    }
}
