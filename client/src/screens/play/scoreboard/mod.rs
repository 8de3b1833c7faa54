//! The scoreboard. It is shown on request during a round, and as the round's results afterwards.

mod awards;
mod layout;
mod table;
mod verdict;

use bevy::prelude::*;
use bevy::ui::UiSystems;
use sortie_core::Outcome;
use sortie_netclient::FeedStatus;
use sortie_protocol::Phase;

use self::awards::AwardTile;
pub(super) use self::layout::WIDTH_PX;
use self::layout::{MARGIN_PX, clearances_px};
use self::table::Table;
pub(super) use self::table::name_colour;
use self::verdict::{play_result_sound, verdict, watchers_verdict};
use super::CurrentRound;
use super::clips::CurrentClip;
use super::ending::SoloEnding;
use super::records::NewBest;
use super::survival::{SurvivalRun, WaveRecord};
use crate::controls::{Action, Controls, Device};
use crate::round::{PlayerReport, RoundReport};
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::screens::ui_root::{UiRoot, ViewModel};
use crate::screens::{ScreenLayer, ScreenSystems};
use crate::theme::{BODY, GOLD, LARGE, SILVER, SMALL, TEAL, WHITE, translucent_card};
use crate::ui::{Element, UiViewport, column, row, whole_window};

/// In a narrow window, the player's own figures take a line of this height to themselves.
const OWN_LINE_PX: f32 = 20.0;
/// The board has this opacity over the round's best moment, whose middle it covers.
const OVER_CLIP_OPACITY: f32 = 0.8;
/// Until it has been laid out, the board is taken to reach below any window.
const UNMEASURED_PX: f32 = 10_000.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        show_back_button.in_set(ScreenSystems::BuildMenu).run_if(is_showing(Screen::Scoreboard)),
    );
    app.add_systems(Update, open_on_tap.in_set(ScreenSystems::Navigate));
    app.add_systems(Update, (show, play_result_sound).in_set(ScreenSystems::Draw));
    app.init_resource::<ScoreboardBottom>()
        .add_systems(Update, update_visibility.in_set(ScreenSystems::ReadInput));
    app.add_systems(PostUpdate, measure.after(UiSystems::Layout));
}

/// While the scoreboard is shown: how far its lower edge is from the window's top, in the interface's pixels.
#[derive(Resource, Default)]
pub(super) struct ScoreboardBottom(pub(super) Option<f32>);

#[derive(Component, Clone, PartialEq)]
struct ScoreboardCard;

/// Decides whether the scoreboard is shown. It runs before anything is drawn, so that the chat moves aside
/// in the board's first frame.
fn update_visibility(round: CurrentRound, controls: Res<Controls>, mut bottom: ResMut<ScoreboardBottom>) {
    let is_asked_for =
        controls.is_held(Action::Scores) || round.screens.visible() == Some(Screen::Scoreboard);
    let has_results = (round.room.is_over() && !round.continuity.is_seamless) || round.is_watched_to_end();
    let is_shown = round.is_uncovered() && (is_asked_for || has_results);
    bottom.0 = is_shown.then(|| bottom.0.unwrap_or(UNMEASURED_PX));
}

fn measure(
    card: Single<(&ComputedNode, &UiGlobalTransform), With<ScoreboardCard>>,
    mut bottom: ResMut<ScoreboardBottom>,
) {
    let (node, transform) = *card;
    bottom.0 = Some((transform.translation.y + node.size.y / 2.0) * node.inverse_scale_factor);
}

#[derive(PartialEq)]
struct Scoreboard {
    heading: (String, Color),
    subtitle: String,
    table: Table,
    awards: Vec<AwardTile>,
    /// The player's own accuracy and best streak, on the results of a game that has them.
    own_figures: Option<String>,
    footer: String,
    is_new_best: bool,
    viewport: UiViewport,
    /// Whether a menu has buttons or a field under the board.
    is_over_menu: bool,
    /// Whose best moment plays behind the board, if one does.
    star: Option<String>,
}

/// A finger would cover the board that it held open, so on a touch screen one tap opens it as a screen.
fn open_on_tap(controls: Res<Controls>, mut screens: ResMut<ScreenStack>) {
    if controls.device == Device::Touch && controls.was_pressed(Action::Scores) && screens.visible().is_none()
    {
        screens.open(Screen::Scoreboard);
    }
}

/// The pause menu opens the scoreboard as a screen, for players who have no key to hold. That screen is one button.
fn show_back_button(mut menu: ResMut<Menu>, mut screens: ResMut<ScreenStack>) {
    menu.begin(PageLayout::Foot, "");
    if menu.back_button("Back") {
        screens.back();
    }
}

#[expect(clippy::too_many_arguments, reason = "the results gather all of these")]
fn show(
    round: CurrentRound,
    bottom: Res<ScoreboardBottom>,
    report: Res<RoundReport>,
    new_best: Res<NewBest>,
    survival: Res<SurvivalRun>,
    ending: Res<SoloEnding>,
    clip: Res<CurrentClip>,
    mut root: UiRoot<Scoreboard>,
) {
    let is_new_best = round.session.is_some() && (new_best.0 || report.is_new_best);
    let board = bottom.0.map(|_| build_scoreboard(&round, &report, is_new_best, survival.0, &ending));
    root.show(board.map(|board| Scoreboard { star: clip.best_moments_star(), ..board }));
}

fn build_scoreboard(
    round: &CurrentRound,
    report: &RoundReport,
    is_new_best: bool,
    survival: Option<WaveRecord>,
    ending: &SoloEnding,
) -> Scoreboard {
    let room = &*round.room;
    let stage = room.round.and_then(|round| round.stage);
    let survival = survival.filter(|_| room.is_over());
    let is_last_of_story = room.story_stage().is_some_and(|stage| stage.is_last());
    let (heading, footer) = match room.phase {
        _ if round.is_watched_to_end() => {
            let status = round.watch.as_ref().and_then(|watch| watch.status());
            (watchers_verdict(room, status.is_some()), status.map(what_follows).unwrap_or_default())
        }
        Phase::Results { outcome, .. }
            if ending.is_reached() || (is_last_of_story && outcome != Outcome::Lost) =>
        {
            (verdict(room, outcome), String::new())
        }
        Phase::Results { outcome, until, .. } => {
            let next = match (stage, outcome) {
                (Some(_), Outcome::Lost) if survival.is_none() => "Another try",
                (Some((stage, of)), _) if stage < of => "Next stage",
                _ => "Next round",
            };
            (verdict(room, outcome), format!("{next} in {}", round.seconds_until(until).max(1)))
        }
        _ => (("Scores".into(), WHITE), format!("{} in the room", room.standings().len())),
    };
    let viewport = *round.viewport;
    let awards = awards::tiles(room, report, viewport);
    let watched_name = round.watch.is_some().then(|| room.name_of(room.me));
    let own_figures = report.players.get(&room.me).map(|report| own_figures(report, watched_name));
    let awards_px = if awards.is_empty() { 0.0 } else { awards::ROW_PX };
    let own_line_px = if own_figures.is_some() && viewport.is_narrow() { OWN_LINE_PX } else { 0.0 };
    Scoreboard {
        heading: survival.map_or(heading, survival_verdict),
        subtitle: round.subtitle(true),
        table: Table::new(
            room,
            report,
            round.labels.columns,
            viewport,
            awards_px + own_line_px,
            watched_name.is_some(),
        ),
        awards,
        own_figures,
        footer,
        is_new_best: is_new_best || survival.is_some_and(WaveRecord::is_new_best),
        viewport,
        star: None,
        is_over_menu: round.screens.visible().is_some(),
    }
}

/// What a spectator is told under a round's results. The status is by then that of the next round.
fn what_follows(status: FeedStatus) -> String {
    match status {
        FeedStatus::StartsIn { seconds } => format!("Next round in {}", seconds.max(1)),
        FeedStatus::Showing | FeedStatus::BetweenRounds => "Waiting for the next round".into(),
        FeedStatus::NobodyPlaying | FeedStatus::Paused => status.to_string(),
    }
}

fn survival_verdict(record: WaveRecord) -> (String, Color) {
    match record.earlier_best.filter(|_| !record.is_new_best()) {
        Some(best) => (format!("Wave {}  •  Best {best}", record.wave), WHITE),
        None => (format!("Wave {} reached", record.wave), GOLD),
    }
}

/// A watcher is given the figures of the player whom they follow.
fn own_figures(report: &PlayerReport, watched_name: Option<&str>) -> String {
    let accuracy = match (report.accuracy_percent, watched_name) {
        (Some(percent), None) => format!("Your accuracy {percent}%"),
        (Some(percent), Some(name)) => format!("{name}: accuracy {percent}%"),
        (None, None) => "No shots fired".into(),
        (None, Some(name)) => format!("{name}: no shots fired"),
    };
    format!("{accuracy}  •  Best streak {}", report.best_streak)
}

impl ViewModel for Scoreboard {
    const LAYER: ScreenLayer = ScreenLayer::Round;

    fn render(&self) -> Element {
        let viewport = self.viewport;
        let (above_px, below_px) = clearances_px(viewport, self.is_over_menu);
        let padding = UiRect::horizontal(px(MARGIN_PX)).with_top(px(above_px)).with_bottom(px(below_px));
        let (heading, colour) = &self.heading;
        let heading_size = match heading.chars().count() {
            _ if viewport.is_compact() => LARGE * 0.8,
            19.. => LARGE * 0.9,
            _ => LARGE * 1.3,
        };
        let headline = match viewport.is_narrow() {
            true => column(4.0),
            false => Node { justify_content: JustifyContent::SpaceBetween, ..row(16.0) },
        };
        // A short window has no room for the clip's own caption.
        let subtitle = match self.star.as_ref().filter(|_| viewport.is_short()) {
            Some(star) => Element::word(format!("Best moment: {star}"), SMALL, GOLD),
            None => Element::word(&self.subtitle, SMALL, TEAL),
        };
        let headline = Element::new(headline)
            .child(Element::word(heading, heading_size, *colour).clipped())
            .child(subtitle.clipped());
        let opacity = if self.star.is_some() { OVER_CLIP_OPACITY } else { 1.0 };
        let card = Element::new((
            ScoreboardCard,
            translucent_card(self.table.layout.card_px, viewport.is_compact(), opacity),
        ))
        .child(headline)
        .child(self.table.render())
        .children((!self.awards.is_empty()).then(|| awards::render(&self.awards, viewport)))
        .child(self.render_footer());
        Element::new(Node { padding, ..whole_window() }).child(card)
    }
}

impl Scoreboard {
    fn render_footer(&self) -> Element {
        let size = if self.viewport.is_compact() { SMALL } else { BODY - 2.0 };
        let at_right = Node { margin: UiRect::left(Val::Auto), ..default() };
        Element::new(Node { flex_wrap: FlexWrap::Wrap, ..row(14.0) })
            .children(self.own_figures.as_ref().map(|figures| Element::word(figures, size, WHITE)))
            .children(self.is_new_best.then(|| Element::word("A new best!", size, GOLD)))
            .child(Element::word(&self.footer, size, SILVER).with(at_right))
    }
}
