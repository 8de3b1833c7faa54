//! The connection to a server, which may be one inside this process.

mod activity;
mod errand;
mod plan;

use std::time::{Duration, Instant};

use anyhow::bail;
use bevy::prelude::*;
use sortie_core::PlayerId;
use sortie_games::ModeName;
use sortie_netclient::{Client, Files, Notice, Online, Remote, RoomState};
use sortie_protocol::{JoinRequest, Member, Phase, VERSION};
use sortie_shooter::Difficulty;

pub(crate) use self::errand::Errand;
pub(crate) use self::plan::{Hosting, Plan, Venue};
use crate::args::Args;
use crate::settings::{DataDir, FileTroubles, Progress, Settings};
use crate::theme::{PLAYER_COLOURS, SILVER};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Room>().add_message::<RoomNotice>();
    app.add_systems(First, (read_room, remember_server.run_if(resource_exists_and_changed::<Session>)));
    app.add_plugins(activity::plugin);
}

/// Who takes the seat.
pub(crate) struct Player {
    name: String,
    colour: Option<u8>,
    has_autopilot: bool,
}

impl Player {
    pub(crate) fn new(args: &Args, settings: &Settings) -> Self {
        let name = args.name.as_ref().unwrap_or(&settings.name).clone();
        Self { name, colour: settings.colour, has_autopilot: args.autopilot }
    }
}

/// A live connection. Removing it hangs up, and stops the server if that is ours.
#[derive(Resource)]
pub(crate) struct Session {
    pub(crate) online: Online,
    venue: Venue,
    solo: Option<Plan>,
    /// Why the server's certificate could not be stored, if it could not.
    store_failure: Option<String>,
}

/// The room as it was at the start of this frame. With no session it is empty.
#[derive(Resource, Default, Deref, PartialEq)]
pub(crate) struct Room(pub(crate) RoomState);

impl Room {
    pub(crate) fn is_playing(&self) -> bool {
        matches!(self.phase, Phase::Playing { .. })
    }

    /// Whether the round's results are up.
    pub(crate) fn is_over(&self) -> bool {
        matches!(self.phase, Phase::Results { .. })
    }

    /// Whether the round is the one that ends a campaign.
    pub(crate) fn is_last_stage(&self) -> bool {
        self.round.and_then(|round| round.stage).is_some_and(|(stage, of)| stage == of)
    }

    pub(crate) fn name_of(&self, player: PlayerId) -> &str {
        self.member(player).map_or("Someone", |member| &member.name)
    }

    pub(crate) fn colour_of(&self, player: PlayerId) -> Color {
        self.member(player).map_or(SILVER, Self::colour_worn_by)
    }

    /// Also for one who has left.
    pub(crate) fn colour_worn_by(member: &Member) -> Color {
        PLAYER_COLOURS[usize::from(member.colour) % PLAYER_COLOURS.len()]
    }
}

/// Someone spoke, came or went.
#[derive(Message)]
pub(crate) struct RoomNotice(pub(crate) Notice);

impl Session {
    /// Blocks until the room has answered over UDP. An error is one sentence for the player.
    pub(crate) fn open(plan: Plan, player: Player, data: &DataDir) -> anyhow::Result<Self> {
        let seed = getrandom::u64().map_err(anyhow::Error::msg)?;
        let solo = matches!(plan, Plan::Solo { .. }).then(|| plan.clone());
        let (venue, room) = plan.prepare(seed, &player.name, data)?;
        let (Player { name, colour, has_autopilot }, password) = (player, venue.password.clone());
        let dialler = venue.dialler(data);
        let contact = dialler.contact()?;
        let ticket =
            contact.join(&JoinRequest { version: VERSION, name, room, password, colour, ..default() })?;
        let server = ticket.server();
        let client = Client::new(ticket, sortie_games::games(), Duration::ZERO).with_resume();
        let client = if has_autopilot { client.with_autopilot(seed) } else { client };
        // The map of a server of our own is on this disk already.
        let files = Files::new(venue.host.is_none().then_some(&data.0));
        let online = Online::spawn(Remote::new(client, server)?.with_files(files).with_dialler(dialler))?;
        await_round(&online)?;
        Ok(Self { online, venue, solo, store_failure: contact.store_failure.map(|it| it.to_string()) })
    }

    pub(crate) fn venue(&self) -> &Venue {
        &self.venue
    }

    /// How to join the same room afresh, unless the server was our own.
    pub(crate) fn way_back(&self) -> Option<Plan> {
        let room = Some(self.online.with(|client, _| client.room().room.clone()));
        self.venue.host.is_none().then(|| Plan::Join { venue: self.venue.clone(), room })
    }

    /// What is being played, if nobody else can join.
    pub(crate) fn solo(&self) -> Option<(ModeName, Difficulty)> {
        match self.solo {
            Some(Plan::Solo { mode, difficulty, .. }) => Some((mode, difficulty)),
            Some(Plan::Join { .. } | Plan::Host(_)) | None => None,
        }
    }

    /// How to begin the same solo game afresh.
    pub(crate) fn solo_plan(&self) -> Option<&Plan> {
        self.solo.as_ref()
    }

    /// Stops or restarts a server of our own, and the client's clock with it.
    pub(crate) fn set_paused(&self, is_paused: bool) {
        if let Some(host) = &self.venue.host {
            host.set_paused(is_paused);
            self.online.set_paused(is_paused);
        }
    }
}

fn await_round(online: &Online) -> anyhow::Result<()> {
    let deadline = Instant::now() + Duration::from_secs(15);
    while Instant::now() < deadline {
        match online.with(|client, _| (client.ended().cloned(), client.room().round)) {
            (Some(ended), _) => bail!(ended),
            (None, Some(_)) => return Ok(()),
            (None, None) => std::thread::sleep(Duration::from_millis(5)),
        }
    }
    bail!("The server let you in but never started a round.")
}

/// Joins at once if the command line says where.
pub(crate) fn join_from_args(app: &mut App) -> anyhow::Result<()> {
    let (args, settings) = (app.world().resource::<Args>(), app.world().resource::<Settings>());
    let plan = match (args.connect.clone(), args.solo) {
        (Some(address), _) => {
            let mut venue = Venue::at(address, args.password.clone().or_else(password_variable));
            venue.accepted_certificate = args.trust;
            Plan::Join { venue, room: args.room.clone() }
        }
        (None, Some(mode)) => Plan::Solo { mode, map: args.map.clone(), difficulty: args.difficulty },
        (None, None) => return Ok(()),
    };
    let session = Session::open(plan, Player::new(args, settings), app.world().resource())?;
    app.insert_resource(session);
    Ok(())
}

/// A variable from a file that was saved on Windows ends in a carriage return.
fn password_variable() -> Option<String> {
    Some(std::env::var("SORTIE_PASSWORD").ok()?.trim_end_matches(['\r', '\n']).to_owned())
}

fn read_room(session: Option<Res<Session>>, mut room: ResMut<Room>, mut noticed: MessageWriter<RoomNotice>) {
    let read = |client: &mut Client, _| (client.room().clone(), client.take_notices());
    let (lobby, notices) = session.map(|session| session.online.with(read)).unwrap_or_default();
    room.set_if_neq(Room(lobby));
    noticed.write_batch(notices.into_iter().map(RoomNotice));
}

fn remember_server(
    session: Res<Session>,
    mut progress: ResMut<Progress>,
    mut troubles: ResMut<FileTroubles>,
) {
    troubles.0.extend(session.store_failure.clone());
    if session.venue.host.is_none() {
        progress.record_server(&session.venue.address);
    }
}
