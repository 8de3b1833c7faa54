//! The shooter's input, rendering, sound and HUD.
//!
//! `actors` and `props` turn each frame's view into entities, and `due_effects` holds effects back until the
//! moment to show them. `guard_kinds` and `mission_news` follow a co-operative round. The scene, characters, visual
//! effects, sound and HUD read only those, the camera and the round, so none of them depends on another.
//! `cuts` drops what a jump in a replay has made untrue, and `news` keeps the HUD to the player's own round.

mod actors;
mod billboards;
mod camera;
mod characters;
mod cuts;
mod due_effects;
mod effects;
mod explosion;
mod flags;
mod floor_marks;
mod fuse;
mod guard_kinds;
mod hud;
mod input;
mod mission_news;
mod news;
mod objectives;
mod overview;
mod own_projectiles;
mod props;
mod scene;
mod sound;
#[cfg(feature = "hosting")]
#[cfg(test)]
mod testing;
mod view_angles;
mod warm_up;

use bevy::prelude::*;
use sortie_core::{PlayerId, TICK_HZ, Tick, clean_text};
use sortie_shooter::{BossState, Fighter, Objective, Own, Relic, Rules, Shooter};

use crate::round::{ActiveGame, Cut, MAX_NAME_CHARS, Room, Round, RoundLabels, WatchKind, to_bevy, to_rules};

const GAME: ActiveGame = ActiveGame::of::<Shooter>();
/// The scoreboard's headings when players fight the guards.
const PARTY_COLUMNS: [&str; 3] = ["Points", "Kills", "Downs"];
/// The scoreboard's headings when players fight each other.
const VERSUS_COLUMNS: [&str; 3] = ["Points", "Kills", "Deaths"];

type ShooterRound = Round<Shooter>;

/// The command-line options that the shooter heeds. They must be inserted before its plugin is added.
#[derive(Resource)]
pub(crate) struct ShooterOptions {
    /// Whether a bot plays. The camera then follows its aim, and the pointer stays free.
    pub(crate) is_autopilot: bool,
    /// Whether the camera shows the whole map, instead of following the player.
    pub(crate) is_overview: bool,
}

pub(crate) fn plugin(app: &mut App) {
    crate::round::add_game::<Shooter>(app);
    let sets = (
        ShooterSystems::Cut.run_if(on_message::<Cut>),
        ShooterSystems::ViewAngles,
        ShooterSystems::Actors,
        ShooterSystems::Camera,
        ShooterSystems::Input,
        ShooterSystems::Draw,
        ShooterSystems::Flush,
    );
    app.configure_sets(Update, sets.chain().run_if(in_state(GAME)));
    app.add_systems(OnEnter(GAME), set_round_labels);
    app.add_plugins((
        cuts::plugin,
        view_angles::plugin,
        actors::plugin,
        due_effects::plugin,
        news::plugin,
        guard_kinds::plugin,
        mission_news::plugin,
        props::plugin,
        camera::plugin,
        input::plugin,
    ));
    app.add_plugins((billboards::plugin, scene::plugin, flags::plugin, characters::plugin, effects::plugin));
    app.add_plugins((sound::plugin, hud::plugin, objectives::plugin, overview::plugin, warm_up::plugin));
}

/// The order of a frame. Mouse movement reaches the camera, and the camera reaches the input, within one
/// frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum ShooterSystems {
    /// Drops what earlier frames have left. It runs only at a cut.
    Cut,
    /// Turns the view by the player's controls.
    ViewAngles,
    /// Updates the actors and the props from the round, and releases the effects that are due.
    Actors,
    /// Places the camera.
    Camera,
    /// Aims through the camera, and sends the input.
    Input,
    /// Updates the scene, the sound and the HUD.
    Draw,
    /// Applies the billboards and the HUD bindings that drawing has left.
    Flush,
}

impl ShooterRound {
    /// The player's newest state.
    fn own(&self) -> &Own {
        &self.view.own.to
    }

    fn is_watched(&self) -> bool {
        self.watched.is_some()
    }

    /// Whether this is a kill cam or a best moment, behind which the player's own round goes on.
    fn is_clip(&self) -> bool {
        self.watched.is_some_and(WatchKind::is_clip)
    }

    /// Whether this is a replay or a live room, in which the watcher has no seat.
    fn is_spectating(&self) -> bool {
        self.is_watched() && !self.is_clip()
    }

    /// Whether the round is seen and heard as that fighter does.
    fn is_me(&self, who: Fighter) -> bool {
        who == Fighter::Player(self.replica.me) && !self.is_free_camera
    }

    /// Whether the round's clock runs. A best moment's does, though the room shows its results.
    fn is_running(&self, room: &Room) -> bool {
        room.is_playing() || self.is_clip()
    }

    /// Whether the round's clock has stopped at its end.
    fn has_stopped(&self, room: &Room) -> bool {
        room.is_over() && !self.is_clip()
    }

    fn rules(&self) -> Rules {
        self.replica.setup.rules
    }

    /// What the party must do now. There is nothing between two waves, or in a contest between players.
    fn objective(&self) -> Option<&Objective> {
        self.replica.setup.mission.objective.as_ref()
    }

    /// The state of the round's boss, while killing it is the objective.
    fn boss_state(&self) -> Option<BossState> {
        if let Some(&Objective::Boss(state)) = self.objective() { Some(state) } else { None }
    }

    /// Whether the player is down in a co-operative round, and so can crawl, call and be revived.
    fn is_down(&self) -> bool {
        !self.own().avatar.is_alive() && self.rules().is_cooperative()
    }

    /// The relics that the party has brought from earlier chapters of a campaign.
    fn relics(&self) -> &[Relic] {
        let relics = self.replica.setup.chapter.as_ref().map_or(&[][..], |chapter| &chapter.relics);
        // A server may send any number.
        &relics[..relics.len().min(Relic::ALL.len())]
    }

    /// Whether that player has just called for help.
    fn is_calling(&self, player: PlayerId) -> bool {
        self.replica.marks(Tick(self.view.tick as u32)).any(|mark| mark.by == player && mark.is_call)
    }

    /// How long a grenade's fuse burns.
    fn fuse_s(&self) -> f32 {
        self.replica.fuse_ticks() as f32 / TICK_HZ as f32
    }

    /// The ground under a place, if it is no farther down than `max_drop_m`.
    fn ground_under(&self, place: Vec3, max_drop_m: f32) -> Option<Vec3> {
        let drop_m = self.replica.map.solid.ray(to_rules(place), glam::Vec3::NEG_Y, max_drop_m)?;
        Some(place - Vec3::Y * drop_m)
    }

    /// The lowest and the highest corner of the box round the walkable ground.
    fn ground_bounds(&self) -> [Vec3; 2] {
        let ground = || self.replica.map.navmesh.centres().iter().copied().map(to_bevy);
        [ground().fold(Vec3::MAX, Vec3::min), ground().fold(Vec3::MIN, Vec3::max)]
    }

    /// The time until `tick` on the player's predicted clock. It is 0 once that tick has passed.
    fn seconds_until(&self, tick: Tick) -> f32 {
        ((f64::from(tick.0) - self.view.tick) / f64::from(TICK_HZ)).max(0.0) as f32
    }
}

/// A run condition for [`ShooterRound::is_spectating`]. The round exists only while the game is active.
fn is_spectating(round: Option<Res<ShooterRound>>) -> bool {
    round.is_some_and(|round| round.is_spectating())
}

/// A run condition for [`ShooterRound::is_clip`].
fn is_clip(round: Option<Res<ShooterRound>>) -> bool {
    round.is_some_and(|round| round.is_clip())
}

/// A run condition for [`ShooterRound::is_running`].
fn is_running(round: Option<Res<ShooterRound>>, room: Res<Room>) -> bool {
    round.is_some_and(|round| round.is_running(&room))
}

/// A run condition that holds if someone here works the player's controls.
fn is_played_by_hand(round: Res<ShooterRound>, options: Res<ShooterOptions>) -> bool {
    !options.is_autopilot && !round.is_spectating()
}

fn set_round_labels(round: Res<ShooterRound>, mut commands: Commands) {
    let replica = &round.replica;
    let limit = |noun: &str| match replica.score_limit().unwrap_or_default() {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    };
    let (title, goal, columns) = match round.rules() {
        Rules::Assault => ("Assault", assault_goal(replica.waves()), PARTY_COLUMNS),
        Rules::Survival => ("Survival", "The waves never end. Last as long as you can".into(), PARTY_COLUMNS),
        Rules::Deathmatch => ("Deathmatch", format!("Be the first to {}", limit("kill")), VERSUS_COLUMNS),
        Rules::TeamDeathmatch => {
            ("Team deathmatch", format!("Be the first team to {}", limit("kill")), VERSUS_COLUMNS)
        }
        Rules::CaptureTheFlag => {
            ("Capture the flag", format!("Be the first team to {}", limit("capture")), VERSUS_COLUMNS)
        }
    };
    let map = &replica.setup.map;
    let place =
        if map.is_builtin() { format!("The {}", map.name) } else { clean_text(&map.name, MAX_NAME_CHARS) };
    commands.insert_resource(RoundLabels { title: title.into(), place, goal, columns });
}

/// Each wave of an assault has one objective, and the last is the boss.
fn assault_goal(waves: u8) -> String {
    match waves.saturating_sub(1) {
        0 => "Destroy the Warden".into(),
        1 => "Finish the objective, then destroy the Warden".into(),
        objectives => format!("Finish {objectives} objectives, then destroy the Warden"),
    }
}
