//! Starts a new round when a solo game's map is exported again, and tells its author how that went.

use bevy::prelude::*;

use super::loading::progress_bar;
use super::ui_root::{UiRoot, ViewModel};
use super::{ScreenLayer, ScreenSystems};
use crate::round::SceneStatus;
use crate::session::{Bake, MapImport, ReloadOutcome, Session};
use crate::theme::{BODY, GOLD, INK, ORANGE, SMALL, TEAL, WHITE};
use crate::ui::{Element, column, whole_window};

/// How long the news of a reload stays once its map is drawn, and how much longer for each line of warnings.
const NEWS_S: f32 = 3.0;
const WARNING_S: f32 = 4.0;
const MAX_SHOWN_WARNINGS: usize = 3;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<MapReload>();
    app.add_systems(Update, (follow.in_set(ScreenSystems::Navigate), show.in_set(ScreenSystems::Draw)));
}

#[derive(Resource, Default)]
pub(super) struct MapReload {
    /// The serial number of the round that a reload has ended, until the next round is drawn.
    replaced_round: Option<u32>,
    notice: Option<ReloadNotice>,
    /// How long the notice has been over a game that is not paused.
    shown_s: f32,
}

impl MapReload {
    /// Whether the server must run for a new map to appear. The game pauses when its author switches to an
    /// editor, which is just when the map changes.
    pub(super) fn is_changing_round(&self) -> bool {
        self.replaced_round.is_some()
    }
}

#[derive(Clone, PartialEq)]
enum ReloadNotice {
    Baking(Bake),
    Reloaded {
        warnings: Vec<String>,
    },
    /// It stays until the files are mended.
    Failed {
        cause: String,
    },
}

fn follow(
    session: Option<Res<Session>>,
    import: Res<MapImport>,
    scene: Res<SceneStatus>,
    time: Res<Time<Virtual>>,
    mut reload: ResMut<MapReload>,
) {
    let Some(session) = session.filter(|session| !session.is_added()) else {
        // The warnings about a game's first map go only to the terminal.
        import.take_warnings();
        *reload = MapReload::default();
        return;
    };
    // Changes wait for the round to be drawn, as one would take away the file that the client is downloading.
    let Some(drawn) = scene.drawn_round().filter(|&drawn| Some(drawn) != reload.replaced_round) else {
        return;
    };
    reload.replaced_round = None;
    reload.shown_s += time.delta_secs();
    match session.apply_map_reload() {
        Some(ReloadOutcome::NewRound) => {
            let notice = Some(ReloadNotice::Reloaded { warnings: abridged(import.take_warnings()) });
            *reload = MapReload { replaced_round: Some(drawn), notice, shown_s: 0.0 };
        }
        Some(ReloadOutcome::Unchanged) => reload.notice = None,
        Some(ReloadOutcome::Failed(cause)) => {
            crate::stderr::print(&cause);
            import.take_warnings();
            reload.notice = Some(ReloadNotice::Failed { cause });
        }
        None => {}
    }
    if let Some(ReloadNotice::Reloaded { warnings }) = &reload.notice
        && reload.shown_s > NEWS_S + WARNING_S * warnings.len() as f32
    {
        reload.notice = None;
    }
}

fn abridged(mut warnings: Vec<String>) -> Vec<String> {
    let hidden = warnings.len().saturating_sub(MAX_SHOWN_WARNINGS);
    if hidden > 0 {
        warnings.truncate(MAX_SHOWN_WARNINGS);
        warnings.push(format!("And {hidden} more; sortie-server check lists them all."));
    }
    warnings
}

fn show(
    session: Option<Res<Session>>,
    import: Res<MapImport>,
    reload: Res<MapReload>,
    mut root: UiRoot<ReloadNotice>,
) {
    let baking = session.and_then(|_| import.bake()).map(ReloadNotice::Baking);
    root.show(baking.or_else(|| reload.notice.clone()));
}

impl ViewModel for ReloadNotice {
    const LAYER: ScreenLayer = ScreenLayer::MapReload;

    fn render(&self) -> Element {
        let card = Node {
            max_width: px(760),
            padding: UiRect::axes(px(16), px(10)),
            border_radius: BorderRadius::all(px(10)),
            ..column(4.0)
        };
        let card = Element::new((card, BackgroundColor(INK)));
        let card = match self {
            Self::Baking(bake) => {
                card.child(Element::label(bake.caption(), SMALL, WHITE)).child(progress_bar(bake.percent))
            }
            Self::Reloaded { warnings } => card
                .child(Element::label("The map is reloaded", BODY, TEAL))
                .children(warnings.iter().map(|warning| Element::paragraph(warning, SMALL, GOLD))),
            Self::Failed { cause } => card
                .child(Element::label("The map cannot be reloaded, so the old one plays on", BODY, ORANGE))
                .child(Element::paragraph(cause, SMALL, WHITE)),
        };
        let foot =
            Node { justify_content: JustifyContent::End, padding: UiRect::all(px(12)), ..whole_window() };
        Element::new(foot).child(card)
    }
}
