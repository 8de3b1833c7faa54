//! The card between two rooms, which sets the turns against par. It stands in for the scoreboard when the next room
//! simply comes.

use bevy::prelude::*;
use sortie_crypt::Crypt;

use super::{HudLayer, hud_root};
use crate::audio::Sound;
use crate::crypt::ghost::GhostRace;
use crate::crypt::quest::Quest;
use crate::crypt::{CryptSystems, GHOST_COLOUR, has_relic};
use crate::easing::ramp;
use crate::easing_clock::EasingClock;
use crate::round::{Continuity, Room, Round, RoundReport};
use crate::theme::{self, label};
use crate::ui::{Responsive, column, whole_window};

/// The card waits for the knight to go through the door, and then springs up.
const DELAY_S: f32 = 0.25;
const SPRING_S: f32 = 0.25;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (remove_card.run_if(|clock: Res<EasingClock>| clock.has_jumped), spawn_card, grow_card)
            .chain()
            .in_set(CryptSystems::Overlay),
    );
}

#[derive(Component, Default)]
struct ResultCard {
    age_s: f32,
}

/// The card may be another seat's, or another moment's.
fn remove_card(card: Single<&ChildOf, With<ResultCard>>, mut commands: Commands) {
    commands.entity(card.parent()).despawn();
}

fn headline(round: &Round<Crypt>, room: &Room) -> String {
    match (round.replica.run(), round.replica.winning_turns()) {
        (Some(run), _) if run.is_last_room() && round.watched.is_some() => {
            Quest::of(room).watched_triumph.into()
        }
        (Some(run), _) if run.is_last_room() => Quest::of(room).triumph.into(),
        (Some(run), Some(_)) => format!("Room {} of {} cleared", run.room, run.rooms),
        (Some(_), None) => "The party moves on".into(),
        (None, _) => "Level cleared".into(),
    }
}

/// The turns against par, and the colour to show them in.
fn against_par(turns: u32, par: Option<u32>) -> (String, Color) {
    let turns_text = if turns == 1 { "1 turn".into() } else { format!("{turns} turns") };
    match par {
        Some(par) if turns <= par => (format!("{turns_text}  •  right on par"), theme::GOLD),
        Some(par) => (format!("{turns_text}  •  par {par}"), theme::SILVER),
        None => (turns_text, theme::SILVER),
    }
}

#[expect(clippy::too_many_arguments, reason = "the card sums up all that is known of the room")]
fn spawn_card(
    round: Res<Round<Crypt>>,
    room: Res<Room>,
    continuity: Res<Continuity>,
    report: Res<RoundReport>,
    race: Res<GhostRace>,
    clock: Res<EasingClock>,
    card: Option<Single<&ChildOf, With<ResultCard>>>,
    mut sounds: MessageWriter<Sound>,
    mut commands: Commands,
) {
    let replica = &round.replica;
    let is_leaving = replica.leaves_at().is_some() && !room.is_over();
    let has_won_alone = continuity.is_seamless && room.is_over() && replica.winning_turns().is_some();
    match (is_leaving || has_won_alone, card) {
        (true, None) => {}
        (false, Some(root)) => return commands.entity(root.parent()).despawn(),
        _ => return,
    }
    // The results of a round have their own sound, and those of a run come next.
    if is_leaving && !has_relic(replica) && !clock.has_jumped {
        sounds.write(Sound { volume: 0.6, ..Sound::new("win") });
    }
    let (detail, colour) = match replica.winning_turns() {
        Some(turns) => against_par(turns, replica.level().par()),
        None => ("The others have found the way".into(), theme::SILVER),
    };
    let layout = Node { align_items: AlignItems::Center, ..column(2.0) };
    let hidden = UiTransform::from_scale(Vec2::ZERO);
    commands.spawn((hud_root(HudLayer::Card), whole_window())).with_children(|root| {
        root.spawn((ResultCard::default(), theme::panel(Node::default()), hidden)).with_children(|panel| {
            panel.spawn(Node { margin: UiRect::axes(px(18), px(8)), ..layout }).with_children(|lines| {
                let size = Responsive::font(theme::LARGE, theme::BODY + 3.0);
                lines.spawn((label(headline(&round, &room), theme::LARGE, theme::WHITE), size));
                lines.spawn(label(detail, theme::BODY, colour));
                if let Some(verdict) = race.verdict() {
                    lines.spawn(label(verdict, theme::BODY, GHOST_COLOUR));
                }
                if report.is_new_best {
                    lines.spawn(label("A new best!", theme::BODY, theme::GOLD));
                }
            });
        });
    });
}

fn grow_card(
    time: Res<Time<Real>>,
    clock: Res<EasingClock>,
    card: Single<(&mut ResultCard, &mut UiTransform)>,
) {
    let (mut card, mut transform) = card.into_inner();
    card.age_s += time.delta_secs().max(clock.delta_s);
    let scale = EaseFunction::BackOut.sample_clamped(ramp(DELAY_S, DELAY_S + SPRING_S, card.age_s));
    transform.set_if_neq(UiTransform::from_scale(Vec2::splat(scale)));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_par_is_gold() {
        assert_eq!(against_par(7, Some(7)), ("7 turns  •  right on par".into(), theme::GOLD));
        assert_eq!(against_par(9, Some(7)), ("9 turns  •  par 7".into(), theme::SILVER));
        assert_eq!(against_par(1, None), ("1 turn".into(), theme::SILVER));
    }
}
