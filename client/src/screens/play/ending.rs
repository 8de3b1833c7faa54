//! The end of a solo game. Nobody else is waiting, so its results stay until the player moves on.

use bevy::prelude::*;
use sortie_core::Outcome;
use sortie_crypt::builtin;
use sortie_games::ModeName;
use sortie_protocol::Phase;

use super::records::shipped_level;
use crate::args::Args;
use crate::screens::Step;
use crate::screens::menu::{Frame, Menu};
use crate::screens::pages::{Connect, route_by_session};
use crate::screens::trail::{Screen, Trail, on};
use crate::session::{Plan, Room, Session};

/// The last frantic clicks of a lost round must not press a button.
const GRACE_S: f32 = 1.5;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Ending>();
    let route = (find.run_if(resource_changed::<Room>), open).chain();
    app.add_systems(Update, route.in_set(Step::Route).after(route_by_session));
    app.add_systems(Update, show.in_set(Step::Declare).run_if(on(Screen::Ending)));
}

/// The games that the results on screen lead to, each with its button's label.
#[derive(Resource, Default)]
pub(super) struct Ending(Vec<(&'static str, Plan)>);

impl Ending {
    /// Whether the results wait for the player, and not for the server's clock.
    pub(super) fn is_reached(&self) -> bool {
        !self.0.is_empty()
    }
}

fn find((room, args): (Res<Room>, Res<Args>), session: Option<Res<Session>>, mut ending: ResMut<Ending>) {
    ending.0 = match (room.phase, session.filter(|_| !args.autopilot)) {
        (Phase::Results { outcome, .. }, Some(session)) => {
            let is_complete = outcome == Outcome::Won && room.is_last_stage();
            let ways = |plan| ways_on(plan, is_complete, shipped_level(&session));
            session.solo_plan().map(ways).unwrap_or_default()
        }
        _ => Vec::new(),
    };
}

/// None where only the running server knows what comes next: within a campaign, or a folder of levels.
fn ways_on(played: &Plan, is_campaign_complete: bool, level: Option<usize>) -> Vec<(&'static str, Plan)> {
    match played {
        Plan::Solo { mode: ModeName::Campaign, .. } if !is_campaign_complete => Vec::new(),
        Plan::Solo { mode: ModeName::Crypt, .. } => {
            let way = |(label, index): (_, usize)| Some((label, Plan::level(builtin().get(index)?.id)));
            let ways = level.into_iter().flat_map(|level| [("Next level", level + 1), ("Play again", level)]);
            ways.filter_map(way).collect()
        }
        _ => vec![("Play again", played.clone())],
    }
}

fn open(ending: Res<Ending>, time: Res<Time<Real>>, mut shown_s: Local<f32>, mut trail: ResMut<Trail>) {
    if !ending.is_reached() {
        *shown_s = 0.0;
        return trail.close(Screen::Ending);
    }
    *shown_s += time.delta_secs();
    if *shown_s >= GRACE_S && trail.seen().is_none() {
        trail.open(Screen::Ending);
    }
}

fn show(
    ending: Res<Ending>,
    (mut menu, mut trail): (ResMut<Menu>, ResMut<Trail>),
    mut connect: MessageWriter<Connect>,
    mut commands: Commands,
) {
    menu.begin(Frame::Foot, "");
    menu.side_by_side(ending.0.len() + 1);
    for (label, plan) in &ending.0 {
        if menu.button(label) {
            connect.write(Connect(plan.clone()));
        }
    }
    if menu.button("Leave the game") {
        commands.remove_resource::<Session>();
    }
    if menu.is_backing_out() {
        trail.open(Screen::Pause);
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn offered(mode: ModeName, is_complete: bool, level: Option<usize>) -> Vec<String> {
        let played = Plan::Solo { mode, map: Some("yard".into()), difficulty: default() };
        let describe = |(label, plan)| match plan {
            Plan::Solo { map: Some(map), .. } => format!("{label}: {map}"),
            _ => panic!("{label} leads to no map of a solo game"),
        };
        ways_on(&played, is_complete, level).into_iter().map(describe).collect()
    }

    #[test]
    fn a_campaign_waits_only_at_its_end_and_a_fight_after_every_round() {
        assert!(offered(ModeName::Campaign, false, None).is_empty());
        assert_eq!(offered(ModeName::Campaign, true, Some(3)), ["Play again: yard"]);
        assert_eq!(offered(ModeName::Deathmatch, false, None), ["Play again: yard"]);
    }

    #[test]
    fn a_shipped_level_leads_to_the_next_if_there_is_one() {
        let (id, last) = (|index: usize| builtin()[index].id, builtin().len() - 1);
        assert_eq!(
            offered(ModeName::Crypt, false, Some(0)),
            [format!("Next level: {}", id(1)), format!("Play again: {}", id(0))]
        );
        assert_eq!(offered(ModeName::Crypt, false, Some(last)), [format!("Play again: {}", id(last))]);
        assert!(offered(ModeName::Crypt, false, None).is_empty());
    }

    #[test]
    fn the_buttons_come_after_a_moment_and_go_with_the_results() {
        let mut app = App::new();
        app.init_resource::<Trail>().init_resource::<Time<Real>>().add_systems(Update, open);
        let mut is_open_a_second_later = |is_reached: bool| {
            let ways = is_reached.then(|| ("Play again", Plan::level("first-steps")));
            app.insert_resource(Ending(ways.into_iter().collect()));
            app.world_mut().resource_mut::<Time<Real>>().advance_by(Duration::from_secs(1));
            app.update();
            app.world().resource::<Trail>().has(Screen::Ending)
        };
        assert_eq!([true, true, false, true].map(&mut is_open_a_second_later), [false, true, false, false]);
    }
}
