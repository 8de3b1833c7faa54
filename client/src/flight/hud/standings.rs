//! The standings: the best few pilots, always including the player.

use bevy::prelude::*;

use super::icons::{Icons, icon};
use super::{HiddenDuringClip, hud_root, margin_px};
use crate::flight::{FlightSystems, GAME, InRound};
use crate::round::{Member, Room, Standing};
use crate::theme::{GOLD, ORANGE, SILVER, SMALL, WHITE, label, panel};
use crate::ui::{Responsive, UiViewport, clipped, column, row, shortlist, whole_window};

const MAX_LINES: usize = 5;
const MAX_COMPACT_LINES: usize = 3;
/// In a narrow window the score takes the corner, and the standings start this far down.
const UNDER_SCORE_PX: f32 = 70.0;
const MAX_HEARTS: u32 = 3;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(Update, update_standings.in_set(InRound).in_set(FlightSystems::Draw));
}

#[derive(Component)]
struct StandingsPanel;

fn spawn(mut commands: Commands) {
    let place = Responsive::node(|viewport, node| {
        node.right = px(margin_px(viewport));
        node.top = if viewport.is_narrow() { px(UNDER_SCORE_PX) } else { node.right };
    });
    let panel = panel(Node { position_type: PositionType::Absolute, ..column(2.0) });
    commands.spawn((HiddenDuringClip, hud_root(), whole_window(), children![(StandingsPanel, panel, place)]));
}

fn update_standings(
    room: Res<Room>,
    icons: Res<Icons>,
    viewport: Res<UiViewport>,
    list: Single<(Entity, Ref<StandingsPanel>)>,
    mut commands: Commands,
) {
    let (list, marker) = list.into_inner();
    if !room.is_changed() && !viewport.is_changed() && !marker.is_added() {
        return;
    }
    let ranked = room.standings().into_iter().enumerate();
    let most = if viewport.is_compact() { MAX_COMPACT_LINES } else { MAX_LINES };
    let listed = shortlist(ranked, most, |(_, (member, _))| member.id == room.me);
    // A lone pilot's line would only repeat their own score.
    let visibility = if listed.len() > 1 { Visibility::Inherited } else { Visibility::Hidden };
    commands.entity(list).insert(visibility).despawn_children().with_children(|list| {
        for (rank, pilot) in listed {
            list.spawn(standings_row(rank, pilot, &room, &icons, viewport.is_compact()));
        }
    });
}

fn standings_row(
    rank: usize,
    (member, standing): &(Member, Standing),
    room: &Room,
    icons: &Icons,
    is_compact: bool,
) -> impl Bundle + use<> {
    let [_, lives] = standing.score.tallies;
    let colour = match (member.id == room.me, lives) {
        (true, _) => GOLD,
        (false, 0) => SILVER.with_alpha(0.55),
        (false, _) => WHITE,
    };
    let (size, [rank_px, name_px, points_px]) =
        if is_compact { (SMALL - 2.0, [16.0, 60.0, 26.0]) } else { (SMALL, [26.0, 92.0, 44.0]) };
    let cell = |width_px: f32, justify_content, text: String| {
        let node = Node { width: px(width_px), justify_content, ..default() };
        (node, children![clipped((label(text, size, colour), TextLayout::no_wrap()))])
    };
    let swatch = Node { width: px(10), height: px(10), border_radius: BorderRadius::MAX, ..default() };
    let hearts: Vec<_> = (0..lives.min(MAX_HEARTS)).map(|_| icon(&icons.heart, 11.0, ORANGE)).collect();
    (
        row(6.0),
        children![
            cell(rank_px, JustifyContent::Start, (rank + 1).to_string()),
            (swatch, BackgroundColor(room.colour_of(member.id))),
            cell(name_px, JustifyContent::Start, member.name.clone()),
            (Node { width: px(35), ..row(1.0) }, Children::spawn(hearts)),
            cell(points_px, JustifyContent::End, standing.score.points.to_string()),
        ],
    )
}
