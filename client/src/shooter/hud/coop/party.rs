//! The party's health, under the radar. Of a large party it lists those who are down, and then the nearest.

use bevy::math::FloatOrd;
use bevy::prelude::*;
use sortie_core::PlayerId;
use sortie_shooter::{Fighter, Stance};

use crate::round::reset;
use crate::shooter::actors::{Actor, Side};
use crate::shooter::camera::FollowCamera;
use crate::shooter::hud::HudSystems;
use crate::shooter::hud::bindings::HudState;
use crate::shooter::hud::projection::PartyListHeight;
use crate::shooter::hud::slot::SlotContent;
use crate::shooter::{GAME, ShooterRound};
use crate::theme::{GOLD, INK, ORANGE, PANEL, SILVER, SLATE, SMALL, TEAL, WHITE};
use crate::ui::{Element, column, row};

const MAX_ROWS: usize = 5;
const MAX_COMPACT_ROWS: usize = 3;
const ROW_PX: f32 = 25.0;
const COMPACT_ROW_PX: f32 = 19.0;
const GAP_PX: f32 = 2.0;
/// A bar turns orange at this health.
const LOW_PERCENT: u8 = 30;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), (reset::<Party>, reset::<PartyListHeight>));
    app.add_systems(Update, gather.in_set(HudSystems::Tracking));
    app.add_systems(Update, draw.in_set(HudSystems::Panels));
}

#[derive(Component)]
pub(in crate::shooter::hud) struct PartyList;

/// The other players of a co-operative round: those who are down first, and the nearer before the farther.
#[derive(Resource, Default)]
pub(in crate::shooter::hud) struct Party(Vec<Mate>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::shooter::hud) struct Mate {
    pub(in crate::shooter::hud) player: PlayerId,
    pub(in crate::shooter::hud) feet: Vec3,
    pub(in crate::shooter::hud) distance_m: f32,
    pub(in crate::shooter::hud) condition: Condition,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::shooter::hud) enum Condition {
    /// They are on their feet, with that percentage of their health.
    Up(u8),
    Down,
    /// They are down, and have just called for help.
    Calling,
    BeingRevived,
}

impl Mate {
    fn is_up(&self) -> bool {
        matches!(self.condition, Condition::Up(_))
    }
}

impl Party {
    fn new(mut mates: Vec<Mate>) -> Self {
        mates.sort_by_key(|mate| (mate.is_up(), FloatOrd(mate.distance_m)));
        Self(mates)
    }

    /// Those who are down, the nearest first.
    pub(in crate::shooter::hud) fn downed(&self) -> impl Iterator<Item = &Mate> {
        self.0.iter().take_while(|mate| !mate.is_up())
    }

    /// Whether anyone else is on their feet.
    pub(in crate::shooter::hud) fn has_helper(&self) -> bool {
        self.0.iter().any(Mate::is_up)
    }

    /// The mates to list, by seat so that the rows stay still, and a line for any who are left out.
    fn shortlist(&self, max_rows: usize) -> (Vec<Mate>, Option<String>) {
        let rows = if self.0.len() > max_rows { max_rows - 1 } else { self.0.len() };
        let (listed, others) = self.0.split_at(rows);
        let mut listed = listed.to_vec();
        listed.sort_by_key(|mate| mate.player);
        let summary = match others.iter().filter(|mate| !mate.is_up()).count() {
            _ if others.is_empty() => None,
            0 => Some(format!("+{} more", others.len())),
            down => Some(format!("+{}, {down} down", others.len())),
        };
        (listed, summary)
    }
}

fn gather(
    round: Res<ShooterRound>,
    camera: Res<FollowCamera>,
    actors: Query<&Actor>,
    mut party: ResMut<Party>,
) {
    if !round.rules().is_cooperative() {
        return;
    }
    let mates = actors.iter().filter_map(|actor| {
        let (Side::Friend, Fighter::Player(player)) = (actor.side, actor.who) else { return None };
        let condition = match actor.is_alive() {
            true => Condition::Up(actor.body.from.health_percent),
            false if actor.stance().contains(Stance::BEING_HEALED) => Condition::BeingRevived,
            false if round.is_calling(player) => Condition::Calling,
            false => Condition::Down,
        };
        Some(Mate { player, feet: actor.feet, distance_m: actor.feet.distance(camera.feet), condition })
    });
    *party = Party::new(mates.collect());
}

fn plate(height_px: f32, colour: Color) -> Element {
    let node = Node {
        height: px(height_px),
        justify_content: JustifyContent::Center,
        padding: UiRect::horizontal(px(6)),
        border_radius: BorderRadius::all(px(5)),
        ..column(0.0)
    };
    Element::new((node, BackgroundColor(colour)))
}

/// A mate's name over their health. One who is down has a bright row instead, which says so.
fn mate_row(mate: &Mate, height_px: f32, size: f32, hud: &HudState) -> Element {
    let name = |colour| Element::word(hud.room.name_of(mate.player), size, colour).clipped();
    let (colour, state) = match mate.condition {
        Condition::Up(health) => {
            let fill = Element::pill(percent(health), 3.0, if health <= LOW_PERCENT { ORANGE } else { TEAL });
            return plate(height_px, PANEL)
                .child(Element::new(row(0.0)).child(name(hud.room.colour_of(mate.player).mix(&WHITE, 0.35))))
                .child(Element::pill(percent(100), 3.0, SLATE).child(fill));
        }
        Condition::Down => (GOLD, "DOWN"),
        Condition::Calling => (GOLD, "HELP!"),
        Condition::BeingRevived => (TEAL, "RISING"),
    };
    let line = Element::new(Node { justify_content: JustifyContent::SpaceBetween, ..row(4.0) });
    plate(height_px, colour).child(line.child(name(INK)).child(Element::word(state, size - 1.0, INK)))
}

fn draw(
    hud: HudState,
    party: Res<Party>,
    mut height: ResMut<PartyListHeight>,
    mut content: SlotContent<PartyList>,
) {
    let (max_rows, row_px, size) = match hud.viewport.is_compact() {
        true => (MAX_COMPACT_ROWS, COMPACT_ROW_PX, SMALL - 5.0),
        false => (MAX_ROWS, ROW_PX, SMALL - 2.0),
    };
    let (listed, summary) = party.shortlist(max_rows);
    height.0 = (listed.len() + usize::from(summary.is_some())) as f32 * (row_px + GAP_PX);
    let rows = listed.iter().map(|mate| mate_row(mate, row_px, size, &hud));
    let summary = summary.map(|words| plate(row_px, PANEL).child(Element::word(words, size, SILVER)));
    let list = Element::new(Node { width: percent(100), ..column(GAP_PX) }).children(rows).children(summary);
    content.show(Some(list));
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A party in which a higher seat is nearer.
    fn party(mates: u8, down: &[u8]) -> Party {
        let mate = |seat: u8| Mate {
            player: PlayerId(seat),
            feet: Vec3::ZERO,
            distance_m: f32::from(mates - seat),
            condition: if down.contains(&seat) { Condition::Down } else { Condition::Up(80) },
        };
        Party::new((0..mates).map(mate).collect())
    }

    fn listed(party: &Party) -> (Vec<u8>, Option<String>) {
        let (mates, summary) = party.shortlist(MAX_ROWS);
        (mates.iter().map(|mate| mate.player.0).collect(), summary)
    }

    #[test]
    fn a_small_party_is_listed_whole_and_keeps_its_order_when_someone_goes_down() {
        assert_eq!(listed(&party(0, &[])), (vec![], None));
        assert_eq!(listed(&party(5, &[3])), (vec![0, 1, 2, 3, 4], None));
    }

    #[test]
    fn a_large_party_lists_the_downed_and_then_the_nearest_and_counts_the_rest() {
        assert_eq!(listed(&party(254, &[7])), (vec![7, 251, 252, 253], Some("+250 more".into())));
        let routed = party(254, &[1, 2, 3, 4, 5, 6]);
        assert_eq!(listed(&routed), (vec![3, 4, 5, 6], Some("+250, 2 down".into())));
        assert_eq!(routed.downed().next().map(|mate| mate.player), Some(PlayerId(6)));
        assert!(routed.has_helper() && !party(2, &[0, 1]).has_helper());
    }
}
