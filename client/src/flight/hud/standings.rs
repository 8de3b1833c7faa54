//! The standings: the best few pilots, always including the player.

use bevy::prelude::*;

use super::icons::{Icons, icon};
use super::{MARGIN_PX, hud_root};
use crate::flight::{FlightSystems, GAME, InRound};
use crate::round::{Member, Room, Standing};
use crate::theme::{GOLD, ORANGE, SILVER, SMALL, WHITE, label, panel};
use crate::ui::{clipped, column, row, shortlist};

const MAX_LINES: usize = 5;
const MAX_HEARTS: u32 = 3;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(Update, update_standings.in_set(InRound).in_set(FlightSystems::Draw));
}

#[derive(Component)]
struct StandingsPanel;

fn spawn(mut commands: Commands) {
    let position_type = PositionType::Absolute;
    let right = px(MARGIN_PX);
    let top = px(MARGIN_PX);
    commands.spawn((StandingsPanel, hud_root(), panel(Node { position_type, right, top, ..column(2.0) })));
}

fn update_standings(
    room: Res<Room>,
    icons: Res<Icons>,
    list: Single<(Entity, Ref<StandingsPanel>)>,
    mut commands: Commands,
) {
    let (list, marker) = list.into_inner();
    if !room.is_changed() && !marker.is_added() {
        return;
    }
    let ranked = room.standings().into_iter().enumerate();
    let listed = shortlist(ranked, MAX_LINES, |(_, (member, _))| member.id == room.me);
    // A lone pilot's line would only repeat their own score.
    let visibility = if listed.len() > 1 { Visibility::Inherited } else { Visibility::Hidden };
    commands.entity(list).insert(visibility).despawn_children().with_children(|list| {
        for (rank, pilot) in listed {
            list.spawn(standings_row(rank, pilot, &room, &icons));
        }
    });
}

fn standings_row(
    rank: usize,
    (member, standing): &(Member, Standing),
    room: &Room,
    icons: &Icons,
) -> impl Bundle + use<> {
    let [_, lives] = standing.score.tallies;
    let colour = match (member.id == room.me, lives) {
        (true, _) => GOLD,
        (false, 0) => SILVER.with_alpha(0.55),
        (false, _) => WHITE,
    };
    let cell = |width_px: f32, justify_content, text: String| {
        let node = Node { width: px(width_px), justify_content, ..default() };
        (node, children![clipped((label(text, SMALL, colour), TextLayout::no_wrap()))])
    };
    let swatch = Node { width: px(10), height: px(10), border_radius: BorderRadius::MAX, ..default() };
    let hearts: Vec<_> = (0..lives.min(MAX_HEARTS)).map(|_| icon(&icons.heart, 11.0, ORANGE)).collect();
    (
        row(6.0),
        children![
            cell(26.0, JustifyContent::Start, (rank + 1).to_string()),
            (swatch, BackgroundColor(room.colour_of(member.id))),
            cell(92.0, JustifyContent::Start, member.name.clone()),
            (Node { width: px(35), ..row(1.0) }, Children::spawn(hearts)),
            cell(44.0, JustifyContent::End, standing.score.points.to_string()),
        ],
    )
}
