//! The field in which the player types a line of chat.

use bevy::prelude::*;
use sortie_protocol::MAX_CHAT_CHARS;

use super::ChatAudience;
use crate::controls::{Action, Controls, Device};
use crate::screens::ScreenSystems;
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::play::scoreboard::ScoreboardBottom;
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::session::{Room, Session};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ChatAudience>();
    // Solo play has no chat, since a stray key would take the controls away while the game went on.
    let has_listeners = |session: Option<Res<Session>>| session.is_some_and(|it| it.solo().is_none());
    app.add_systems(
        Update,
        (reset_audience, open.run_if(has_listeners)).chain().in_set(ScreenSystems::Navigate),
    );
    let is_typing = is_showing(Screen::Chat).and_then(resource_exists::<Session>);
    app.add_systems(Update, type_line.in_set(ScreenSystems::BuildMenu).run_if(is_typing));
}

impl ChatAudience {
    /// This audience, or everyone if the player has no team to talk to.
    fn or_everyone(self, has_team: bool) -> Self {
        if has_team { self } else { Self::Everyone }
    }
}

/// A field that a menu opens is for everyone, whomever the last line was for.
fn reset_audience(screens: Res<ScreenStack>, mut audience: ResMut<ChatAudience>) {
    if !screens.contains(Screen::Chat) {
        *audience = ChatAudience::Everyone;
    }
}

fn open(controls: Res<Controls>, mut audience: ResMut<ChatAudience>, mut screens: ResMut<ScreenStack>) {
    let wants_team = controls.was_pressed(Action::TeamChat);
    if (wants_team || controls.was_pressed(Action::Chat)) && screens.visible().is_none() {
        *audience = if wants_team { ChatAudience::Team } else { ChatAudience::Everyone };
        screens.open(Screen::Chat);
    }
}

/// In a round with no teams a line goes to everyone, however the field was opened, and the field says so.
#[expect(clippy::too_many_arguments, reason = "the field depends on all of these")]
fn type_line(
    session: Res<Session>,
    room: Res<Room>,
    controls: Res<Controls>,
    scoreboard_bottom: Res<ScoreboardBottom>,
    mut audience: ResMut<ChatAudience>,
    mut draft: Local<String>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
) {
    let has_team = room.team_of(room.me).is_some();
    *audience = audience.or_everyone(has_team);
    let (label, switch_label, other_audience) = match *audience {
        ChatAudience::Team => ("To team", "All", ChatAudience::Everyone),
        ChatAudience::Everyone => (if has_team { "To all" } else { "Say" }, "Team", ChatAudience::Team),
    };
    // A finger has no key for going back, and only a keyboard has one for each audience.
    let has_close = controls.device == Device::Touch;
    let has_switch = has_team && controls.device != Device::Keyboard;
    menu.begin(if scoreboard_bottom.0.is_some() { PageLayout::FootStrip } else { PageLayout::Strip }, "");
    menu.side_by_side(1 + usize::from(has_close) + usize::from(has_switch));
    let is_sent = menu.field(label, &mut draft, MAX_CHAT_CHARS);
    if has_switch && menu.button(switch_label) {
        *audience = other_audience;
    }
    let is_closed = has_close && menu.button("Close");
    if is_sent && !draft.trim().is_empty() {
        session.network.with(|client, _| match *audience {
            ChatAudience::Everyone => client.say(&draft),
            ChatAudience::Team => client.say_to_team(&draft),
        });
    }
    if is_sent || is_closed || menu.is_going_back() {
        draft.clear();
        screens.back();
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;

    use super::ChatAudience::{Everyone, Team};
    use super::*;

    #[test]
    fn a_line_is_for_the_team_only_while_the_player_has_one() {
        assert_eq!([true, false].map(|has_team| Team.or_everyone(has_team)), [Team, Everyone]);
        assert_eq!(Everyone.or_everyone(true), Everyone);
    }

    #[test]
    fn the_audience_lasts_only_while_the_field_is_open() {
        let mut world = World::new();
        world.insert_resource(Team);
        world.init_resource::<ScreenStack>();
        world.resource_mut::<ScreenStack>().open(Screen::Chat);
        for expected in [Team, Everyone] {
            world.run_system_once(reset_audience).unwrap();
            assert_eq!(*world.resource::<ChatAudience>(), expected);
            world.resource_mut::<ScreenStack>().close(Screen::Chat);
        }
    }
}
