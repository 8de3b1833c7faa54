//! The loading screen. It covers the window while assets load, a map is baked or downloaded, or a round's
//! scene is built.

use bevy::prelude::*;
use sortie_netclient::DownloadProgress;

use super::logo::Logo;
use super::ui_root::{UiRoot, ViewModel};
use super::{ScreenLayer, ScreenSystems};
use crate::args::Args;
use crate::assets::Loading;
use crate::round::{ActiveGame, Continuity, RoundLabels, SceneStatus};
use crate::session::{AnySession, Bake, MapImport, PendingSession, Room};
use crate::theme::{BODY, INK, ORANGE, SILVER, SLATE, SMALL, TEAL, WHITE};
use crate::ui::{Element, column, whole_window};

const BAR_PX: f32 = 330.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (show.in_set(ScreenSystems::Draw), fail_screenshot));
}

#[derive(PartialEq)]
enum LoadingScreen {
    Assets {
        percent: u8,
    },
    Bake(Bake),
    Download {
        percent: u8,
        caption: String,
    },
    Failed(String),
    /// Nothing but black, between two scenes that run on into each other.
    Dark,
    /// The plain background of the card that says why a live room has nothing to show.
    Blank,
    /// The round's name and goal are empty until they are known.
    Scene {
        name: String,
        goal: String,
    },
}

impl LoadingScreen {
    const UNKNOWN_SCENE: Self = Self::Scene { name: String::new(), goal: String::new() };

    fn download(what: &str, progress: DownloadProgress) -> Self {
        Self::Download { percent: percent_of(progress), caption: describe_download(what, progress) }
    }
}

#[expect(clippy::too_many_arguments, reason = "it shows everything that loads")]
fn show(
    loading: Res<Loading>,
    scene: Res<SceneStatus>,
    game: Res<State<ActiveGame>>,
    labels: Res<RoundLabels>,
    continuity: Res<Continuity>,
    session: AnySession,
    pending: Option<Res<PendingSession>>,
    import: Res<MapImport>,
    room: Res<Room>,
    mut root: UiRoot<LoadingScreen>,
) {
    root.show(match (&loading.failure, pending) {
        (Some(cause), _) => Some(LoadingScreen::Failed(describe_failure(cause))),
        (None, Some(pending)) => Some(match pending.download.get() {
            Some(progress) => LoadingScreen::download("replay", progress),
            None => import.bake().map_or(LoadingScreen::UNKNOWN_SCENE, LoadingScreen::Bake),
        }),
        _ if !loading.is_done => Some(LoadingScreen::Assets { percent: (loading.progress * 100.0) as u8 }),
        _ => (session.is_open() && !scene.is_ready() && room.scene().is_none())
            .then(|| round_loading(&session, **game, &labels, &continuity)),
    });
}

/// The screen for a round that is not ready: first its map downloads, and then its scene is built.
fn round_loading(
    session: &AnySession,
    game: ActiveGame,
    labels: &RoundLabels,
    continuity: &Continuity,
) -> LoadingScreen {
    let download = match (&session.play, &session.watch) {
        (Some(session), _) => session.network.download_progress(),
        (None, Some(watch)) if watch.is_waiting() => return LoadingScreen::Blank,
        (None, watch) => watch.as_ref().and_then(|watch| watch.download_progress()),
    };
    match download {
        Some(progress) if progress.received < progress.size => LoadingScreen::download("map", progress),
        _ if continuity.skips_loading_screen => LoadingScreen::Dark,
        _ if game == ActiveGame::NONE => LoadingScreen::UNKNOWN_SCENE,
        _ => LoadingScreen::Scene {
            name: format!("{}  •  {}", labels.title, labels.place),
            goal: labels.goal.clone(),
        },
    }
}

fn percent_of(DownloadProgress { received, size }: DownloadProgress) -> u8 {
    (received.min(size) * 100 / size.max(1)) as u8
}

/// Such as "Downloading the map  40% of 2.5 MB".
pub(super) fn describe_download(what: &str, progress: DownloadProgress) -> String {
    format!("Downloading the {what}  {}% of {:.1} MB", percent_of(progress), progress.size as f32 / 1e6)
}

fn describe_failure(cause: &str) -> String {
    format!("The game's art or sound cannot be loaded ({cause}); build or download the game again.")
}

/// Exits if loading fails under `--screenshot`, because a script would otherwise wait for ever.
fn fail_screenshot(args: Res<Args>, loading: Res<Loading>, mut exit: MessageWriter<AppExit>) {
    if let (Some(_), Some(cause)) = (&args.screenshot, &loading.failure) {
        crate::stderr::print(describe_failure(cause));
        exit.write(AppExit::error());
    }
}

impl ViewModel for LoadingScreen {
    const LAYER: ScreenLayer = ScreenLayer::Loading;

    fn render(&self) -> Element {
        let screen = Element::new((
            Node { row_gap: px(24), padding: UiRect::horizontal(px(12)), ..whole_window() },
            BackgroundColor(INK),
        ))
        .child(Element::new((Logo, Node::default())));
        let caption = |text: &str| Element::label(text, SMALL, SILVER);
        let centred = |text: Element| text.with_built((), |()| TextLayout::justify(Justify::Center));
        match self {
            Self::Assets { percent } => {
                screen.child(progress_bar(*percent)).child(caption(&format!("Loading  {percent}%")))
            }
            Self::Dark => Element::new((whole_window(), BackgroundColor(Color::BLACK))),
            Self::Bake(bake) => screen.child(progress_bar(bake.percent)).child(caption(&bake.caption())),
            Self::Blank => Element::new((whole_window(), BackgroundColor(INK))),
            Self::Download { percent, caption: text } => {
                screen.child(progress_bar(*percent)).child(caption(text))
            }
            Self::Failed(message) => screen.child(
                Element::paragraph(message, BODY, ORANGE).with(Node { max_width: px(640), ..default() }),
            ),
            Self::Scene { name, goal } => {
                // The height is reserved, so that the logo does not move when the words appear.
                let round =
                    Element::new(Node { min_height: px(70), align_items: AlignItems::Center, ..column(4.0) })
                        .child(centred(Element::label(name, BODY + 5.0, TEAL)))
                        .child(centred(Element::label(goal, BODY - 2.0, WHITE)));
                screen.child(round).child(caption("Setting the scene"))
            }
        }
    }
}

pub(super) fn progress_bar(done: u8) -> Element {
    Element::pill(px(BAR_PX), 10.0, SLATE).child(Element::pill(percent(done), 10.0, TEAL))
}
