//! The end of a solo game. Nobody else is waiting, so its results stay until the player moves on.

use bevy::prelude::*;
use sortie_games::{ChapterNumber, ModeName};
use sortie_protocol::{Phase, Scene};

use crate::args::Args;
use crate::screens::ScreenSystems;
use crate::screens::menu::{Menu, PageLayout};
use crate::screens::pages::{Connect, follow_session};
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::session::{Room, Session, SessionRequest, SoloOptions};

/// The delay before the buttons appear, so that the last frantic clicks of a round do not press one.
const GRACE_S: f32 = 1.5;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SoloEnding>();
    let route = (find_follow_ups.run_if(resource_changed::<Room>), open).chain();
    app.add_systems(Update, route.in_set(ScreenSystems::Navigate).after(follow_session));
    app.add_systems(Update, show.in_set(ScreenSystems::BuildMenu).run_if(is_showing(Screen::Ending)));
}

/// The games that can follow the results on screen, each with its button's label.
#[derive(Resource, Default)]
pub(super) struct SoloEnding(Vec<(&'static str, SessionRequest)>);

impl SoloEnding {
    /// Whether the results wait for the player, and not for the server's clock.
    pub(super) fn is_reached(&self) -> bool {
        !self.0.is_empty()
    }
}

fn find_follow_ups(
    room: Res<Room>,
    args: Res<Args>,
    session: Option<Res<Session>>,
    mut ending: ResMut<SoloEnding>,
) {
    ending.0 = match (room.phase, session.filter(|it| !args.autopilot && !it.plays_folder_of_maps())) {
        (Phase::Results { .. }, Some(session)) => {
            let is_complete = room.scene() == Some(Scene::Ending);
            let options = |request| follow_ups(request, is_complete);
            session.solo_request().map(options).unwrap_or_default()
        }
        _ => Vec::new(),
    };
}

/// Lists what can be played next. The list is empty if only the running server knows, as in the middle of a campaign
/// or in the crypt, where one level follows another.
fn follow_ups(played: &SessionRequest, is_campaign_complete: bool) -> Vec<(&'static str, SessionRequest)> {
    match played {
        SessionRequest::Solo(SoloOptions { mode: ModeName::Campaign, .. }) if !is_campaign_complete => {
            Vec::new()
        }
        SessionRequest::Solo(SoloOptions { mode: ModeName::Campaign, .. }) => {
            vec![("Play again", played.at_chapter(ChapterNumber::FIRST))]
        }
        SessionRequest::Solo(SoloOptions { mode: ModeName::Crypt, .. }) => Vec::new(),
        _ => vec![("Play again", played.clone())],
    }
}

fn open(
    ending: Res<SoloEnding>,
    time: Res<Time<Real>>,
    mut shown_s: Local<f32>,
    mut screens: ResMut<ScreenStack>,
) {
    if !ending.is_reached() {
        *shown_s = 0.0;
        screens.close(Screen::Ending);
        return;
    }
    *shown_s += time.delta_secs();
    if *shown_s >= GRACE_S && screens.visible().is_none() {
        screens.open(Screen::Ending);
    }
}

fn show(
    ending: Res<SoloEnding>,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
    mut connect: MessageWriter<Connect>,
    mut commands: Commands,
) {
    menu.begin(PageLayout::Foot, "");
    menu.side_by_side(ending.0.len() + 1);
    for (label, request) in &ending.0 {
        if menu.button(label) {
            connect.write(Connect::Play(request.clone()));
        }
    }
    if menu.button("Leave the game") {
        commands.remove_resource::<Session>();
    }
    if menu.is_going_back() {
        screens.open(Screen::Pause);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn offered(mode: ModeName, is_complete: bool) -> Vec<String> {
        let played = SessionRequest::Solo(SoloOptions::new(mode, Some("yard".into()), default()));
        let describe = |(label, request)| match request {
            SessionRequest::Solo(SoloOptions { map: Some(map), .. }) => format!("{label}: {map}"),
            _ => panic!("{label} leads to no map of a solo game"),
        };
        follow_ups(&played, is_complete).into_iter().map(describe).collect()
    }

    #[test]
    fn a_campaign_waits_only_at_its_end_and_a_fight_after_every_round() {
        assert!(offered(ModeName::Campaign, false).is_empty());
        assert_eq!(offered(ModeName::Campaign, true), ["Play again: yard"]);
        assert_eq!(offered(ModeName::Deathmatch, false), ["Play again: yard"]);
    }

    #[test]
    fn the_crypt_never_waits_between_its_levels() {
        assert!(offered(ModeName::Crypt, false).is_empty());
    }

    #[test]
    fn the_buttons_come_after_a_moment_and_go_with_the_results() {
        let mut app = App::new();
        app.init_resource::<ScreenStack>().init_resource::<Time<Real>>().add_systems(Update, open);
        let mut is_open_a_second_later = |is_reached: bool| {
            let options = is_reached.then(|| ("Play again", SessionRequest::crypt_level("first-steps")));
            app.insert_resource(SoloEnding(options.into_iter().collect()));
            app.world_mut().resource_mut::<Time<Real>>().advance_by(Duration::from_secs(1));
            app.update();
            app.world().resource::<ScreenStack>().contains(Screen::Ending)
        };
        assert_eq!([true, true, false, true].map(&mut is_open_a_second_later), [false, true, false, false]);
    }
}
