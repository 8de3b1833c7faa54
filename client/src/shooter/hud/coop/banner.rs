//! The banner that announces a new objective, a finished one, or a turn in the fight.

use bevy::prelude::*;
use sortie_core::{TICK_HZ, Tick};

use super::orders::title;
use crate::shooter::cuts::reset_on_cut;
use crate::shooter::due_effects::WaveBegan;
use crate::shooter::hud::HudSystems;
use crate::shooter::hud::bindings::HudState;
use crate::shooter::hud::slot::SlotContent;
use crate::shooter::mission_news::MissionNews;
use crate::theme::{BODY, GOLD, LARGE, ORANGE, PANEL, TEAL, WHITE};
use crate::ui::Element;

const BANNER_S: f32 = 3.0;
/// Until this tick, the countdown's last word is in the banner's place.
const AFTER_COUNTDOWN: Tick = Tick(TICK_HZ);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(reset_on_cut::<Announcement>);
    app.add_systems(Update, (listen, draw).chain().in_set(HudSystems::Panels));
}

#[derive(Component)]
pub(super) struct MissionBanner;

/// The news on the banner, and for how much longer it is shown. Later news replaces it.
#[derive(Resource, Default)]
struct Announcement(Option<(MissionNews, f32)>);

fn listen(
    hud: HudState,
    time: Res<Time>,
    mut news: MessageReader<MissionNews>,
    mut waves: MessageReader<WaveBegan>,
    mut announcement: ResMut<Announcement>,
) {
    if let Some((_, left_s)) = announcement.0.as_mut().filter(|_| hud.now() >= AFTER_COUNTDOWN) {
        *left_s -= time.delta_secs();
    }
    announcement.0.take_if(|(_, left_s)| *left_s <= 0.0);
    // Two waves with the same objective and no rest between them differ only in their number.
    let waves = waves.read().map(|_| MissionNews::Began);
    let news = news.read().copied().filter(|it| !matches!(it, MissionNews::Advanced | MissionNews::Tell(_)));
    if let Some(latest) = waves.chain(news).last() {
        announcement.0 = Some((latest, BANNER_S));
    }
}

fn words(news: MissionNews, hud: &HudState) -> Option<(String, Color)> {
    let warning = ORANGE.mix(&WHITE, 0.2);
    Some(match news {
        MissionNews::Began => match title(hud.round.objective()?) {
            Some(title) => (title.into(), GOLD),
            None => (format!("WAVE {}", hud.status().wave), GOLD),
        },
        MissionNews::Done if hud.round.objective().is_some() => ("OBJECTIVE DONE".into(), TEAL),
        MissionNews::Done => (format!("WAVE {} COMPLETE", hud.status().wave), TEAL),
        MissionNews::Moved => ("THE OBJECTIVE HAS MOVED".into(), GOLD),
        MissionNews::CargoDropped => ("THE CELL IS DROPPED".into(), warning),
        MissionNews::BossPhase(phase) => (format!("THE WARDEN: PHASE {phase}"), warning),
        MissionNews::Advanced | MissionNews::Tell(_) => return None,
    })
}

fn draw(hud: HudState, announcement: Res<Announcement>, mut content: SlotContent<MissionBanner>) {
    let is_shown = hud.room.is_playing() && hud.now() >= AFTER_COUNTDOWN;
    let words = announcement.0.filter(|_| is_shown).and_then(|(news, _)| words(news, &hud));
    content.show(words.map(|(words, colour)| {
        let size = if hud.viewport.is_compact() { BODY - 2.0 } else { LARGE };
        let node = Node {
            padding: UiRect::axes(px(0.8 * size), px(0.15 * size)),
            border: UiRect::horizontal(px(4)),
            border_radius: BorderRadius::all(px(6)),
            ..default()
        };
        Element::new((node, BackgroundColor(PANEL), BorderColor::all(colour)))
            .child(Element::word(words, size, colour))
    }));
}
