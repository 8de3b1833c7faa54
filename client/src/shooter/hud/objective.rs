//! The round's progress at the top of the screen, and advice for the player at the bottom.

use bevy::prelude::*;
use sortie_core::Tick;
use sortie_shooter::{Cause, Effect, Fighter, FlagChange, Gun, Rules};

use super::bindings::{BoundWidth, HudState, ShownIf, bound_text, gauge};
use super::slot::Slot;
use super::team_score::TeamScorePanel;
use super::touch_controls::{THUMB_REACH_PX, thumb_lift_px};
use super::{HudLayer, Lifetime, cause_name, hud_root, name_of, stack, toolbar_row_px};
use crate::controls::Action;
use crate::round::Room;
use crate::shooter::due_effects::{DueEffect, WaveBegan};
use crate::shooter::{GAME, ShooterRound, ShooterSystems};
use crate::theme::{self, BODY, GOLD, HUGE, LARGE, ORANGE, SILVER, SMALL, TEAL, WHITE};
use crate::ui::{Responsive, UiViewport, clock, row};

const BANNER_S: f32 = 2.2;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn)
        .add_systems(Update, (announce_wave, announce_capture, name_killer).in_set(ShooterSystems::Draw));
}

#[derive(Component)]
struct TopPanel;

/// The label that says who last killed the player. The feed says so too, but in small type among everyone's
/// kills.
#[derive(Component)]
struct KillerLabel;

fn spawn(mut commands: Commands) {
    let body_size = || Responsive::font(BODY, SMALL - 1.0);
    let centred = TextLayout::justify(Justify::Center);
    let under_toolbar = || Responsive::node(|viewport, node| node.margin.top = px(toolbar_row_px(viewport)));
    let teams = (TeamScorePanel, Slot::default(), under_toolbar(), ShownIf(|hud| hud.team().is_some()));
    let standing = (
        theme::panel(row(14.0)),
        under_toolbar(),
        ShownIf(|hud| hud.team().is_none()),
        children![
            (bound_text(BODY, GOLD, headline), body_size()),
            (bound_text(BODY, WHITE, detail), body_size())
        ],
    );
    // The panel stays over an assault's results, which do not say how far the party got.
    let is_shown =
        ShownIf(|hud| hud.room.is_playing() || (hud.room.is_over() && hud.round.rules() == Rules::Assault));
    let top = hud_root(HudLayer::Panels, AlignItems::Center, JustifyContent::Start);
    commands.spawn((TopPanel, top, children![standing, teams])).insert(is_shown);

    let revive = gauge(180.0, 8.0, TEAL, BoundWidth(|hud| f32::from(hud.status().revive_percent) / 100.0));
    let advice = (
        theme::panel(stack(AlignItems::Center)),
        Responsive::node(place_advice),
        ShownIf(|hud| advice(hud).is_some()),
        children![
            (
                KillerLabel,
                theme::label("", BODY, GOLD),
                body_size(),
                centred,
                ShownIf(|hud| !hud.is_alive() && hud.status().respawn_at != Tick(0))
            ),
            (bound_text(BODY, WHITE, |hud| advice(hud).unwrap_or_default()), body_size(), centred),
            (
                bound_text(SMALL, SILVER, |hud| spectating(hud).unwrap_or_default()),
                Responsive::font(SMALL, SMALL - 2.0),
                centred,
                ShownIf(|hud| spectating(hud).is_some())
            ),
            (revive, ShownIf(|hud| hud.status().revive_percent > 0)),
        ],
    );
    commands.spawn((hud_root(HudLayer::Panels, AlignItems::Center, JustifyContent::End), children![advice]));
}

/// Puts the advice above the vitals. On a touch screen it goes between the thumbs, or above them if that is too narrow.
fn place_advice(viewport: UiViewport, node: &mut Node) {
    let (bottom_px, max_width) = match (viewport.is_touch, viewport.is_narrow()) {
        (true, true) => (thumb_lift_px(viewport) + THUMB_REACH_PX, percent(100)),
        (true, false) => (46.0, px(viewport.size.x - 2.0 * THUMB_REACH_PX)),
        (false, _) => (76.0, percent(100)),
    };
    node.margin.bottom = px(bottom_px);
    node.max_width = max_width;
}

fn headline(hud: &HudState) -> String {
    let replica = &hud.round.replica;
    match hud.round.rules() {
        Rules::Assault => format!("WAVE {} / {}", hud.status().wave.max(1), replica.waves()),
        _ => clock(hud.whole_seconds(replica.time_limit().unwrap_or_default())),
    }
}

fn detail(hud: &HudState) -> String {
    let status = hud.status();
    let replica = &hud.round.replica;
    match hud.round.rules() {
        Rules::Assault if hud.room.is_over() && status.guards_left == 0 => "Cleared!".into(),
        Rules::Assault if status.next_wave_at != Tick(0) && status.wave > 0 => {
            format!("Cleared! Next in {}", hud.whole_seconds(status.next_wave_at))
        }
        Rules::Assault if status.guards_left == 1 => "1 guard left".into(),
        Rules::Assault => format!("{} guards left", status.guards_left),
        _ => {
            let kills = hud.room.standing(replica.me).map_or(0, |line| line.score.tallies[0]);
            let rivals = hud.room.standings().into_iter().filter(|(member, _)| member.id != replica.me);
            let best = rivals.map(|(_, line)| line.score.tallies[0]).max().unwrap_or(0);
            format!(
                "You {kills}  ·  Best rival {best}  ·  Goal {}",
                replica.score_limit().unwrap_or_default()
            )
        }
    }
}

fn advice(hud: &HudState) -> Option<String> {
    let status = hud.status();
    let arsenal = hud.arsenal();
    Some(match hud.is_alive() {
        _ if !hud.room.is_playing() => return None,
        false if status.revive_percent > 0 => "A team-mate is helping you up".into(),
        false if status.respawn_at != Tick(0) => {
            format!("Back in {}", hud.whole_seconds(status.respawn_at).max(1))
        }
        false => "Down until helped up, or the wave ends".into(),
        true if status.revive_percent > 0 => "Reviving: stay close".into(),
        true if hud.whole_seconds(status.protected_until) > 0 => "Protected".into(),
        true if arsenal.rounds(arsenal.held()) == Some((0, 0)) => {
            "Out of ammunition: find a gold ring".into()
        }
        true => return None,
    })
}

fn spectating(hud: &HudState) -> Option<String> {
    let (_, who) = hud.camera.subject.filter(|&(_, who)| who != Fighter::Player(hud.round.replica.me))?;
    Some(format!(
        "Watching {}  ·  {} for another",
        name_of(who, &hud.room),
        hud.controls.prompt(Action::Fire)
    ))
}

fn name_killer(
    room: Res<Room>,
    mut effects: MessageReader<DueEffect>,
    mut text: Single<&mut Text, With<KillerLabel>>,
) {
    if let Some(words) = effects.read().filter_map(|due| cause_of_death(due.effect, &room)).last() {
        text.0 = words;
    }
}

fn cause_of_death(effect: Effect, room: &Room) -> Option<String> {
    let Effect::Kill { by, victim, cause } = effect else { return None };
    (victim == Fighter::Player(room.me)).then(|| match cause {
        Cause::Gun(Gun::Guard(_)) => "Killed by a guard".into(),
        Cause::Fall if by == victim => "You fell".into(),
        Cause::Fall => format!("Knocked off by {}", name_of(by, room)),
        Cause::Conceded => format!("You changed teams, so {} gets the kill", name_of(by, room)),
        _ if by == victim => "Caught in your own blast".into(),
        _ => format!("Killed by {}  ·  {}", name_of(by, room), cause_name(cause)),
    })
}

/// Shows a banner for each wave but the first, which begins while the countdown's last word is in the same
/// place.
fn announce_wave(
    round: Res<ShooterRound>,
    mut waves: MessageReader<WaveBegan>,
    top: Single<Entity, With<TopPanel>>,
    mut commands: Commands,
) {
    for &WaveBegan(wave) in waves.read().filter(|wave| wave.0 > 1) {
        let words = if wave == round.replica.waves() { "LAST WAVE".into() } else { format!("WAVE {wave}") };
        let place = Node { margin: UiRect::top(vh(8)), ..default() };
        commands.spawn((theme::label(words, HUGE, GOLD), place, Lifetime(BANNER_S), ChildOf(*top)));
    }
}

fn announce_capture(
    hud: HudState,
    mut effects: MessageReader<DueEffect>,
    top: Single<Entity, With<TopPanel>>,
    mut commands: Commands,
) {
    for due in effects.read() {
        let Effect::Flag(owner, FlagChange::Captured(_)) = due.effect else { continue };
        let (words, colour) =
            if hud.team() == Some(owner) { ("THE ENEMY SCORES", ORANGE) } else { ("YOUR TEAM SCORES", TEAL) };
        let banner = (theme::label(words, LARGE, colour), Responsive::font(LARGE, BODY));
        commands.spawn((theme::panel(default()), Lifetime(BANNER_S), ChildOf(*top), children![banner]));
    }
}

#[cfg(test)]
mod tests {
    use sortie_core::PlayerId;
    use sortie_shooter::Weapon;

    use super::*;

    #[test]
    fn only_the_players_own_death_is_given_a_cause() {
        let room = Room::default();
        let [me, rival] = [room.me, PlayerId(room.me.0 + 1)].map(Fighter::Player);
        let cause = |by, victim, cause| cause_of_death(Effect::Kill { by, victim, cause }, &room);
        let shotgun = Cause::Gun(Gun::Weapon(Weapon::Shotgun));
        assert_eq!(cause(rival, me, shotgun).as_deref(), Some("Killed by Someone  ·  Shotgun"));
        assert_eq!(cause(me, me, Cause::Fall).as_deref(), Some("You fell"));
        assert_eq!(cause(rival, me, Cause::Fall).as_deref(), Some("Knocked off by Someone"));
        let conceded = cause(rival, me, Cause::Conceded);
        assert_eq!(conceded.as_deref(), Some("You changed teams, so Someone gets the kill"));
        assert_eq!(cause(me, me, Cause::Grenade).as_deref(), Some("Caught in your own blast"));
        assert_eq!(cause(me, rival, shotgun), None);
    }
}
