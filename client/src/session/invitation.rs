//! The links by which friends can join this game.

use std::time::Duration;

use bevy::prelude::*;

use super::Session;
use crate::platform;

/// A host's addresses are listed again this often, as a cable may be plugged in while friends are awaited.
const REFRESH_EVERY: Duration = Duration::from_secs(3);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Invitation>().add_systems(PreUpdate, refresh.run_if(resource_exists::<Session>));
}

#[derive(Resource, Default, PartialEq)]
pub(crate) struct Invitation {
    /// The best one is first. A guest has one, by which they came.
    pub(crate) links: Vec<InviteLink>,
    /// Whether this player hosts with no browser client, so that only the desktop game can join.
    pub(crate) lacks_browser_client: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct InviteLink {
    /// A URL or, for a game that no browser can join, an address.
    pub(crate) text: String,
    /// For whom it works, in a few words.
    pub(crate) audience: &'static str,
}

fn refresh(
    session: Res<Session>,
    time: Res<Time<Real>>,
    mut due: Local<Duration>,
    mut invitation: ResMut<Invitation>,
) {
    if session.solo().is_some() || (!session.is_changed() && time.elapsed() < *due) {
        return;
    }
    *due = time.elapsed() + REFRESH_EVERY;
    invitation.set_if_neq(match &session.server.embedded {
        Some(server) => server.invitation(),
        None => {
            let link = InviteLink {
                text: platform::link_to(&session.server.address),
                audience: "The link by which you came",
            };
            Invitation { links: vec![link], lacks_browser_client: false }
        }
    });
}
