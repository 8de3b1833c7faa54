//! Copies the room's roster, phase and notices from the connection, once a frame.

use bevy::prelude::*;
use sortie_core::PlayerId;
use sortie_games::CampaignStage;
use sortie_netclient::{Client, Notice, RoomState};
use sortie_protocol::{Member, Phase, Scene};

use super::{Session, Watching};
use crate::theme::{PLAYER_COLOURS, SILVER};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Room>().add_message::<RoomNotice>();
    app.add_systems(First, copy_room.in_set(CopyRoom));
}

/// Fills in [`Room`]. A watched round is advanced before this, so that the room and the round agree.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CopyRoom;

/// The room as it was at the start of this frame. With no session it is empty.
#[derive(Resource, Default, Deref, PartialEq)]
pub(crate) struct Room(pub(crate) RoomState);

impl Room {
    pub(crate) fn is_playing(&self) -> bool {
        matches!(self.phase, Phase::Playing { .. })
    }

    /// Whether the round's results are being shown.
    pub(crate) fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Results { .. })
    }

    /// Whether the round is the one that ends a campaign.
    pub(crate) fn is_last_stage(&self) -> bool {
        self.round.and_then(|round| round.stage).is_some_and(|(stage, of)| stage == of)
    }

    /// The room's stage, if it plays the built-in campaign.
    pub(crate) fn story_stage(&self) -> Option<CampaignStage> {
        CampaignStage::numbered(self.story.as_ref()?.stage)
    }

    /// The campaign's scene that is showing, if one is.
    pub(crate) fn scene(&self) -> Option<Scene> {
        self.story_stage().and(self.story.as_ref()?.scene)
    }

    pub(crate) fn name_of(&self, player: PlayerId) -> &str {
        self.member(player).map_or("Someone", |member| &member.name)
    }

    pub(crate) fn colour_of(&self, player: PlayerId) -> Color {
        self.member(player).map_or(SILVER, Self::colour_worn_by)
    }

    /// A member's colour. Unlike [`Self::colour_of`], it works for a member who has left.
    pub(crate) fn colour_worn_by(member: &Member) -> Color {
        PLAYER_COLOURS[usize::from(member.colour) % PLAYER_COLOURS.len()]
    }
}

/// A chat line, an announcement, or the news that a player joined or left.
#[derive(Message)]
pub(crate) struct RoomNotice(pub(crate) Notice);

fn copy_room(
    session: Option<Res<Session>>,
    watching: Option<Res<Watching>>,
    mut room: ResMut<Room>,
    mut writer: MessageWriter<RoomNotice>,
) {
    if let Some(watching) = watching.filter(|watching| !watching.kind().is_clip()) {
        room.set_if_neq(Room(watching.viewer().room()));
        return;
    }
    let read = |client: &mut Client, _| (client.room().clone(), client.take_notices());
    let (state, notices) = session.map(|session| session.network.with(read)).unwrap_or_default();
    room.set_if_neq(Room(state));
    writer.write_batch(notices.into_iter().map(RoomNotice));
}
