//! Advice for the player at the bottom of the screen: how they died, when they return, whom to
//! revive and what they lack.

use bevy::prelude::*;
use sortie_core::Tick;
use sortie_shooter::{Cause, Effect, Fighter};

use super::bindings::{BoundWidth, HudState, ShownIf, bound_text, gauge};
use super::coop::party::Condition;
use super::coop::tips::TipLine;
use super::slot::Slot;
use super::touch_controls::{THUMB_REACH_PX, thumb_lift_px};
use super::{HudAudience, HudLayer, cause_name, hud_root, name_of, stack};
use crate::controls::{Action, Device};
use crate::easing_clock::EasingClock;
use crate::round::Room;
use crate::shooter::news::News;
use crate::shooter::{GAME, ShooterSystems, is_clip};
use crate::theme::{self, BODY, GOLD, SILVER, SMALL, TEAL, WHITE};
use crate::ui::{Responsive, UiViewport, set_shown, set_text};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(GAME), spawn);
    app.add_systems(Update, show_cause_of_death.run_if(not(is_clip)).in_set(ShooterSystems::Draw));
}

/// The label that says what ended the player's life. The feed says so too, but in small type among everyone's
/// kills.
#[derive(Component, Default)]
struct CauseOfDeath {
    words: Option<String>,
    /// The life that the words are about.
    life: u8,
}

impl CauseOfDeath {
    /// Takes in a frame's news. A change of team ends a life with no kill, so no cause may outlast its life.
    fn update(&mut self, life: u8, news: Option<String>) {
        let earlier = self.words.take().filter(|_| life == self.life);
        *self = Self { words: news.or(earlier), life };
    }
}

fn spawn(mut commands: Commands) {
    let body_size = || Responsive::font(BODY, SMALL - 1.0);
    let centred = TextLayout::justify(Justify::Center);
    let revive = gauge(180.0, 8.0, TEAL, BoundWidth(|hud| f32::from(hud.status().revive_percent) / 100.0));
    let advice = (
        theme::panel(Node { max_width: percent(100), ..stack(AlignItems::Center) }),
        ShownIf(|hud| advice(hud).is_some()),
        children![
            (CauseOfDeath::default(), theme::label("", BODY, GOLD), body_size(), centred),
            (bound_text(BODY, WHITE, |hud| advice(hud).unwrap_or_default()), body_size(), centred),
            (
                bound_text(SMALL, SILVER, |hud| detail(hud).unwrap_or_default()),
                Responsive::font(SMALL, SMALL - 2.0),
                centred,
                ShownIf(|hud| detail(hud).is_some())
            ),
            (
                Node { border_radius: BorderRadius::all(px(3)), ..default() },
                Outline::new(px(1), px(1), SILVER),
                ShownIf(|hud| hud.status().revive_percent > 0),
                children![revive]
            ),
        ],
    );
    let tip = (TipLine, Slot::default(), Node { max_width: percent(100), ..default() });
    commands.spawn((
        hud_root(HudLayer::Panels, HudAudience::FirstPerson, AlignItems::Center, JustifyContent::End),
        children![
            (stack(AlignItems::Center), Responsive::node(limit_width), children![tip, advice]),
            (Node::default(), Responsive::node(leave_room_below), ShownIf(needs_room_below)),
        ],
    ));
}

/// On a touch screen the advice goes between the thumbs, unless that is too narrow.
fn limit_width(viewport: UiViewport, node: &mut Node) {
    let is_between_thumbs = viewport.is_touch && !viewport.is_narrow();
    node.max_width =
        if is_between_thumbs { px(viewport.size.x - 2.0 * THUMB_REACH_PX) } else { percent(100) };
}

/// Sizes the gap that puts the advice above the vitals, or above the thumbs in a narrow window.
fn leave_room_below(viewport: UiViewport, node: &mut Node) {
    node.height = px(match viewport.is_narrow() {
        true if viewport.is_touch => thumb_lift_px(viewport) + THUMB_REACH_PX,
        false if viewport.is_touch || viewport.is_short() => 53.0,
        _ => 71.0,
    });
}

/// A downed player has no vitals, so their advice sinks to the edge and leaves their body in view.
fn needs_room_below(hud: &HudState) -> bool {
    !hud.round.is_down() || hud.controls.is_in_menu() || (hud.viewport.is_touch && hud.viewport.is_narrow())
}

fn advice(hud: &HudState) -> Option<String> {
    let status = hud.status();
    let arsenal = hud.arsenal();
    let waiting_mate = hud.party.downed().find(|mate| mate.condition != Condition::BeingRevived);
    Some(match hud.is_alive() {
        _ if !hud.room.is_playing() => return None,
        _ if hud.round.is_watched() => return commentary(hud),
        false if status.revive_percent > 0 => "A team-mate is helping you up".into(),
        false if hud.round.is_down() && hud.party.has_helper() => {
            "Crawl to a team-mate, who can revive you".into()
        }
        false if hud.round.is_down() => "You are down".into(),
        false if status.respawn_at != Tick(0) => {
            format!("Back in {}", hud.whole_seconds(status.respawn_at).max(1))
        }
        false => return None,
        true if status.revive_percent > 0 => "Reviving: stay close".into(),
        true if waiting_mate.is_some() => {
            format!("{} is down: stand by them to revive", hud.room.name_of(waiting_mate?.player))
        }
        true if hud.whole_seconds(status.protected_until) > 0 => "Protected".into(),
        true if arsenal.rounds(arsenal.held()) == Some((0, 0)) => {
            "Out of ammunition: find a gold ring".into()
        }
        true => return None,
    })
}

/// What a watcher is told of the player whom they follow.
fn commentary(hud: &HudState) -> Option<String> {
    let status = hud.status();
    let name = hud.room.name_of(hud.round.replica.me);
    Some(match hud.is_alive() {
        true if status.revive_percent > 0 => format!("{name} is reviving"),
        true => return None,
        false if status.revive_percent > 0 => format!("{name} is getting up"),
        false if hud.round.is_down() || status.respawn_at == Tick(0) => format!("{name} is down"),
        false => format!("{name} is back in {}", hud.whole_seconds(status.respawn_at).max(1)),
    })
}

/// The smaller line under the advice.
fn detail(hud: &HudState) -> Option<String> {
    match hud.round.is_down() {
        _ if hud.round.is_watched() => None,
        true => ways_back_up(hud),
        false => spectating(hud),
    }
}

/// How a downed player calls for help, and when they return without any.
fn ways_back_up(hud: &HudState) -> Option<String> {
    let status = hud.status();
    if status.revive_percent > 0 || !hud.party.has_helper() {
        return None;
    }
    let call = match hud.controls.device {
        _ if hud.round.is_calling(hud.round.replica.me) => "You have called for help".into(),
        Device::Touch => "Tap the pin to call for help".into(),
        _ => format!("{} to call for help", hud.controls.prompt(Action::Ping)),
    };
    Some(match status.respawn_at {
        Tick(0) => call,
        tick => format!("{call}  ·  Back in {}", hud.whole_seconds(tick).max(1)),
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

fn show_cause_of_death(
    hud: HudState,
    easing: Res<EasingClock>,
    mut news: MessageReader<News>,
    label: Single<(&mut CauseOfDeath, &mut Text, &mut Node)>,
) {
    let (mut cause, mut text, mut node) = label.into_inner();
    let describe = if hud.round.is_watched() { watched_cause_of_death } else { cause_of_death };
    if hud.round.is_watched() && easing.has_jumped {
        *cause = CauseOfDeath::default();
    }
    let news = news.read().filter_map(|news| describe(news.effect, &hud.room)).last();
    cause.update(hud.round.own().avatar.life, news.filter(|_| !hud.is_alive()));
    let words = cause.words.as_deref().filter(|_| !hud.is_alive());
    set_text(&mut text, words.unwrap_or_default());
    set_shown(&mut node, words.is_some());
}

fn cause_of_death(effect: Effect, room: &Room) -> Option<String> {
    let Effect::Kill { by, victim, cause } = effect else { return None };
    (victim == Fighter::Player(room.me)).then(|| match cause {
        _ if matches!(by, Fighter::Guard(_)) => format!("Downed  ·  {}", cause_name(cause)),
        Cause::Fall if by == victim => "You fell".into(),
        Cause::Fall => format!("Knocked off by {}", name_of(by, room)),
        Cause::Conceded => format!("You changed teams, so {} gets the kill", name_of(by, room)),
        _ if by == victim => "Caught in your own blast".into(),
        _ => format!("Killed by {}  ·  {}", name_of(by, room), cause_name(cause)),
    })
}

/// The same for a watcher, who is not the one who died.
fn watched_cause_of_death(effect: Effect, room: &Room) -> Option<String> {
    let words = cause_of_death(effect, room)?;
    Some(match effect {
        Effect::Kill { cause: Cause::Conceded, .. } => "Changed teams".into(),
        Effect::Kill { by, victim, cause: Cause::Fall } if by == victim => "Fell".into(),
        Effect::Kill { by, victim, .. } if by == victim => "Caught in their own blast".into(),
        _ => words,
    })
}

#[cfg(test)]
mod tests {
    use sortie_core::PlayerId;
    use sortie_shooter::{Gun, Weapon};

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

    #[test]
    fn a_cause_of_death_is_forgotten_with_the_next_life() {
        let mut cause = CauseOfDeath::default();
        let has_words = [(1, Some("You fell")), (1, None), (2, None)].map(|(life, news)| {
            cause.update(life, news.map(Into::into));
            cause.words.is_some()
        });
        assert_eq!(has_words, [true, true, false]);
    }
}
