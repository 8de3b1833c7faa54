//! Hides the scene while the art loads, while a map downloads, and while a round's scene is being built.

use bevy::prelude::*;
use sortie_netclient::Transfer;

use super::canvas::{Canvas, Drawing};
use super::logo::Logo;
use super::{Layer, Step};
use crate::args::Args;
use crate::assets::Loading;
use crate::round::{ActiveGame, RoundLabels, SceneStatus};
use crate::session::Session;
use crate::theme::{BODY, INK, ORANGE, SILVER, SLATE, SMALL, TEAL, WHITE, label, paragraph};
use crate::ui::{column, whole_window};

const BAR_PX: f32 = 380.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, (show.in_set(Step::Draw), fail_screenshot));
}

#[derive(Component, PartialEq)]
enum Curtain {
    Loading {
        percent: u8,
    },
    Downloading {
        percent: u8,
        size: u64,
    },
    Failed(String),
    /// With the coming round's name and goal, once they are known.
    BetweenRounds(Option<[String; 2]>),
}

fn show(
    loading: Res<Loading>,
    (shown, game, legend): (Res<SceneStatus>, Res<State<ActiveGame>>, Res<RoundLabels>),
    session: Option<Res<Session>>,
    mut canvas: Canvas<Curtain>,
) {
    canvas.show(match &loading.failure {
        Some(cause) => Some(Curtain::Failed(failure(cause))),
        None if !loading.is_done => Some(Curtain::Loading { percent: (loading.progress * 100.0) as u8 }),
        None => session.filter(|_| !shown.is_ready()).map(|session| match session.online.transfer() {
            Some(Transfer { received, size }) if received < size => {
                Curtain::Downloading { percent: (received * 100 / size) as u8, size }
            }
            Some(_) | None => Curtain::BetweenRounds(
                (**game != ActiveGame::NONE)
                    .then(|| [format!("{}  •  {}", legend.title, legend.place), legend.goal.clone()]),
            ),
        }),
    });
}

fn failure(cause: &str) -> String {
    format!("The game's art or sound cannot be loaded ({cause}); build or download the game again.")
}

/// A script would wait for ever for a load that has failed.
fn fail_screenshot(args: Res<Args>, loading: Res<Loading>, mut exit: MessageWriter<AppExit>) {
    if let (Some(_), Some(cause)) = (&args.screenshot, &loading.failure) {
        crate::stderr::print(failure(cause));
        exit.write(AppExit::error());
    }
}

impl Drawing for Curtain {
    const LAYER: Layer = Layer::Curtain;

    fn draw(&self, root: &mut EntityCommands) {
        let bar = |width, colour| {
            (
                Node { width, height: px(10), border_radius: BorderRadius::MAX, ..default() },
                BackgroundColor(colour),
            )
        };
        root.insert((Node { row_gap: px(24), ..whole_window() }, BackgroundColor(INK))).with_children(
            |root| {
                root.spawn((Logo, Node::default()));
                match self {
                    Self::Loading { percent: done } => {
                        root.spawn((bar(px(BAR_PX), SLATE), children![bar(percent(*done), TEAL)]));
                        root.spawn(label(format!("Loading  {done}%"), SMALL, SILVER));
                    }
                    Self::Downloading { percent: done, size } => {
                        let text = format!("Downloading the map  {done}% of {:.1} MB", *size as f32 / 1e6);
                        root.spawn((bar(px(BAR_PX), SLATE), children![bar(percent(*done), TEAL)]));
                        root.spawn(label(text, SMALL, SILVER));
                    }
                    Self::Failed(message) => {
                        root.spawn((
                            Node { max_width: px(640), ..default() },
                            paragraph(message, BODY, ORANGE),
                        ));
                    }
                    Self::BetweenRounds(coming) => {
                        // Its height is kept, so that the logo stands still as the words come.
                        let [name, goal] = coming.clone().unwrap_or_default();
                        root.spawn((
                            Node { height: px(70), align_items: AlignItems::Center, ..column(4.0) },
                            children![label(name, BODY + 5.0, TEAL), label(goal, BODY - 2.0, WHITE)],
                        ));
                        root.spawn(label("Setting the scene", SMALL, SILVER));
                    }
                }
            },
        );
    }
}
