//! The bands over and under a kill cam, and the caption of a best moment.

use bevy::prelude::*;
use sortie_netclient::ClipKind;

use super::{CurrentClip, SKIP};
use crate::controls::{ActionButton, Controls};
use crate::round::{Death, DeathReport};
use crate::screens::play::CurrentRound;
use crate::screens::ui_root::{UiRoot, ViewModel};
use crate::screens::{ScreenLayer, ScreenSystems};
use crate::theme::{BODY, GOLD, LARGE, ORANGE, PANEL, SILVER, SLATE, SMALL, WHITE};
use crate::ui::{Element, FINGER_PX, UiViewport, column, row, whole_window};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show.in_set(ScreenSystems::Draw));
}

#[derive(PartialEq)]
struct KillCamFrame {
    killer: String,
    means: Option<&'static str>,
    respawn_in_s: Option<u32>,
    skip_hint: String,
    viewport: UiViewport,
}

#[derive(PartialEq)]
struct BestMomentCaption {
    star: String,
    viewport: UiViewport,
}

fn show(
    round: CurrentRound,
    current: Res<CurrentClip>,
    report: Res<DeathReport>,
    controls: Res<Controls>,
    mut death: Local<Death>,
    mut frame: UiRoot<KillCamFrame>,
    mut caption: UiRoot<BestMomentCaption>,
) {
    let viewport = *round.viewport;
    let star_of = |kind| current.star_of(kind).filter(|_| round.is_uncovered());
    // A kill cam outlasts the player's return by a frame.
    *death = report.0.unwrap_or(*death);
    frame.show(star_of(ClipKind::KillCam).map(|killer| KillCamFrame {
        killer,
        means: death.means,
        respawn_in_s: death.respawn_in_s.map(|seconds| (seconds.ceil() as u32).max(1)),
        skip_hint: format!("{} to skip", controls.prompt(SKIP)),
        viewport,
    }));
    // In a short window, the scoreboard has the caption.
    let star = star_of(ClipKind::BestMoment).filter(|_| !viewport.is_short());
    caption.show(star.map(|star| BestMomentCaption { star, viewport }));
}

fn band(layout: Node, border: UiRect) -> Element {
    let node = Node { width: percent(100), justify_content: JustifyContent::Center, border, ..layout };
    Element::new((node, BackgroundColor(PANEL), BorderColor::all(ORANGE)))
}

/// The rest of a touch screen stays the stick's and the view's, so that thumbs can be in place for the return.
fn skip_button(size: f32) -> Element {
    let node = Node {
        height: px(FINGER_PX),
        padding: UiRect::horizontal(px(24)),
        border_radius: BorderRadius::all(px(10)),
        ..row(0.0)
    };
    Element::new((node, BackgroundColor(SLATE))).with_built((), |()| ActionButton(SKIP)).child(Element::word(
        "Skip",
        size + 2.0,
        WHITE,
    ))
}

impl ViewModel for KillCamFrame {
    const LAYER: ScreenLayer = ScreenLayer::Clip;

    fn render(&self) -> Element {
        let viewport = self.viewport;
        let (large, small, pad_px) =
            if viewport.is_compact() { (BODY + 1.0, SMALL - 2.0, 4.0) } else { (LARGE, BODY - 2.0, 10.0) };
        // The words keep clear of the touch screen's toolbar: beside it, or under it in a narrow window.
        let corner_px = viewport.toolbar_px();
        let (side_px, top_px) = if viewport.is_narrow() { (0.0, corner_px.y) } else { (corner_px.x, 0.0) };
        let padding = UiRect::axes(px(12.0 + side_px), px(pad_px)).with_top(px(pad_px + top_px));
        let whole = |words: &str, size, colour| {
            Element::word(words, size, colour).with(Node { flex_shrink: 0.0, ..default() })
        };
        let headline = Element::new(Node { max_width: percent(100), ..row(0.28 * large) })
            .child(whole("Killed by", large, WHITE))
            .child(Element::word(&self.killer, large, ORANGE.mix(&WHITE, 0.2)).clipped());
        let subtitle = self.means.map_or("KILL CAM".into(), |means| format!("KILL CAM  •  {means}"));
        let top =
            band(Node { padding, align_items: AlignItems::Center, ..column(0.0) }, UiRect::bottom(px(3)))
                .child(headline)
                .child(Element::word(subtitle, small, SILVER));
        let bottom =
            band(Node { padding: UiRect::vertical(px(pad_px)), ..row(2.0 * small) }, UiRect::top(px(3)))
                .children(
                    self.respawn_in_s.map(|seconds| whole(&format!("Back in {seconds}"), small + 4.0, GOLD)),
                )
                .child(if viewport.is_touch {
                    skip_button(small)
                } else {
                    whole(&self.skip_hint, small, SILVER)
                });
        Element::new(Node { justify_content: JustifyContent::SpaceBetween, ..whole_window() })
            .child(top)
            .child(bottom)
    }
}

impl ViewModel for BestMomentCaption {
    const LAYER: ScreenLayer = ScreenLayer::Clip;

    fn render(&self) -> Element {
        let (size, margin_px) = if self.viewport.is_compact() { (SMALL - 1.0, 8.0) } else { (BODY, 18.0) };
        let node = Node {
            position_type: PositionType::Absolute,
            top: px(margin_px),
            right: px(margin_px),
            max_width: percent(if self.viewport.is_narrow() { 55 } else { 38 }),
            padding: UiRect::axes(px(0.7 * size), px(0.36 * size)),
            border: UiRect::left(px(4)),
            border_radius: BorderRadius::all(px(6)),
            ..row(0.3 * size)
        };
        Element::new((node, BackgroundColor(PANEL), BorderColor::all(GOLD)))
            .child(Element::word("Best moment:", size, GOLD).with(Node { flex_shrink: 0.0, ..default() }))
            .child(Element::word(&self.star, size, WHITE).clipped())
    }
}
