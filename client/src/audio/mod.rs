//! Sound. Anything may ask for it by message; with no audio device, nothing comes of that.

mod output;

use bevy::audio::{AudioLoader, Decodable};
use bevy::prelude::*;
use rodio::{Player, Source, SpatialPlayer};

use self::output::Output;
use crate::assets::Library;
use crate::camera::Viewpoint;
use crate::settings::Settings;

/// Effects that may play at once. Placed ones give way beyond it.
const MAX_VOICES: usize = 32;
/// A placed sound has its full volume within this, and is halved with each doubling of distance.
const FULL_VOLUME_M: f32 = 5.0;
const SILENT_M: f32 = 70.0;
const FADE_S: f32 = 1.0;
/// In the camera's own space. Within a metre, rodio makes the farther ear the louder, so they are swapped.
const LEFT_EAR: [f32; 3] = [0.15, 0.0, 0.0];
const RIGHT_EAR: [f32; 3] = [-0.15, 0.0, 0.0];

/// It takes the place of Bevy's `AudioPlugin`, of which only the loader is used.
pub(crate) fn plugin(app: &mut App) {
    app.init_asset::<AudioSource>().init_asset_loader::<AudioLoader>();
    app.insert_resource(Output::start()).add_plugins(playback);
}

fn playback(app: &mut App) {
    app.add_message::<Sound>().init_resource::<Voices>();
    app.add_systems(PostUpdate, (follow_device, play, follow_ears, start_loops, mix_loops).chain());
}

/// Plays a sound once.
#[derive(Message, Clone, Copy, Debug)]
pub(crate) struct Sound {
    /// The stem of its file.
    pub(crate) name: &'static str,
    /// Where it comes from, if from anywhere.
    pub(crate) place: Option<Vec3>,
    pub(crate) volume: f32,
    pub(crate) speed: f32,
}

impl Sound {
    pub(crate) fn new(name: &'static str) -> Self {
        Self { name, place: None, volume: 1.0, speed: 1.0 }
    }

    pub(crate) fn at(self, place: Vec3) -> Self {
        Self { place: Some(place), ..self }
    }
}

/// Plays a sound over and over for as long as its entity lives. Its volume and speed may be changed.
#[derive(Component, Clone, Copy)]
pub(crate) struct Looping {
    name: &'static str,
    is_music: bool,
    pub(crate) volume: f32,
    pub(crate) speed: f32,
}

impl Looping {
    pub(crate) fn effect(name: &'static str) -> Self {
        Self { name, is_music: false, volume: 1.0, speed: 1.0 }
    }

    pub(crate) fn music(name: &'static str) -> Self {
        Self { is_music: true, ..Self::effect(name) }
    }
}

/// On a [`Looping`] sound while a device plays it.
#[derive(Component)]
struct LoopPlayer {
    player: Player,
    /// How far it has faded in, from 0 to 1.
    fade: f32,
}

/// The sounds that are playing once.
#[derive(Resource, Default)]
struct Voices {
    unplaced: Vec<Player>,
    placed: Vec<(SpatialPlayer, Vec3)>,
}

fn falloff(distance_m: f32) -> f32 {
    (FULL_VOLUME_M / distance_m).min(1.0) * (1.0 - (distance_m / SILENT_M).powi(2)).max(0.0)
}

fn decode(name: &str, library: &Library, files: &Assets<AudioSource>) -> Option<impl Source + use<>> {
    Some(files.get(library.sounds.get(name)?)?.decoder())
}

/// Forgets the players of a device that has gone, so that the loops begin again on the next one.
fn follow_device(
    mut output: ResMut<Output>,
    mut voices: ResMut<Voices>,
    loops: Query<Entity, With<LoopPlayer>>,
    mut commands: Commands,
) {
    if output.refresh() {
        *voices = Voices::default();
        for entity in &loops {
            commands.entity(entity).try_remove::<LoopPlayer>();
        }
    }
}

fn play(
    mut sounds: MessageReader<Sound>,
    output: Res<Output>,
    library: Res<Library>,
    files: Res<Assets<AudioSource>>,
    settings: Res<Settings>,
    viewpoint: Res<Viewpoint>,
    mut voices: ResMut<Voices>,
) {
    voices.unplaced.retain(|player| !player.empty());
    voices.placed.retain(|(player, _)| !player.empty());
    for sound in sounds.read() {
        debug_assert!(library.sounds.contains_key(sound.name), "there is no sound called {}", sound.name);
        let reach = sound.place.map_or(1.0, |place| falloff(place.distance(viewpoint.transform.translation)));
        let volume = sound.volume * reach * settings.effects_volume * settings.master_volume;
        let has_room = sound.place.is_none() || voices.unplaced.len() + voices.placed.len() < MAX_VOICES;
        let Some(mixer) = output.mixer.as_ref().filter(|_| volume > 0.005 && has_room) else { continue };
        let Some(source) = decode(sound.name, &library, &files) else { continue };
        let source = source.speed(sound.speed).amplify(volume);
        if let Some(place) = sound.place {
            let player = SpatialPlayer::connect_new(mixer, toward(place, &viewpoint), LEFT_EAR, RIGHT_EAR);
            player.append(source);
            voices.placed.push((player, place));
        } else {
            let player = Player::connect_new(mixer);
            player.append(source);
            voices.unplaced.push(player);
        }
    }
}

/// The mixer's own falloff is the square of the distance, which silences a shot across the yard. So it
/// is given a point close by in the right direction, and only pans.
fn toward(place: Vec3, viewpoint: &Viewpoint) -> [f32; 3] {
    let direction = (place - viewpoint.transform.translation).normalize_or_zero();
    (viewpoint.transform.rotation.inverse() * direction * 0.8).to_array()
}

fn follow_ears(viewpoint: Res<Viewpoint>, voices: Res<Voices>) {
    for (player, place) in &voices.placed {
        player.set_emitter_position(toward(*place, &viewpoint));
    }
}

fn start_loops(
    output: Res<Output>,
    library: Res<Library>,
    files: Res<Assets<AudioSource>>,
    loops: Query<(Entity, &Looping), Without<LoopPlayer>>,
    mut commands: Commands,
) {
    for (entity, looping) in &loops {
        debug_assert!(library.sounds.contains_key(looping.name), "there is no sound called {}", looping.name);
        let Some(mixer) = &output.mixer else { continue };
        if let Some(source) = decode(looping.name, &library, &files) {
            let player = Player::connect_new(mixer);
            player.set_volume(0.0);
            player.append(source.repeat_infinite());
            commands.entity(entity).try_insert(LoopPlayer { player, fade: 0.0 });
        }
    }
}

/// Music plays on through a pause, and effects do not.
fn mix_loops(
    settings: Res<Settings>,
    real: Res<Time<Real>>,
    game: Res<Time<Virtual>>,
    mut loops: Query<(&Looping, &mut LoopPlayer)>,
) {
    let effects = if game.is_paused() { 0.0 } else { settings.effects_volume };
    for (looping, mut playing) in &mut loops {
        playing.fade = (playing.fade + real.delta_secs() / FADE_S).min(1.0);
        let group = if looping.is_music { settings.music_volume } else { effects };
        playing.player.set_volume(looping.volume * playing.fade * group * settings.master_volume);
        playing.player.set_speed(looping.speed);
    }
}

#[cfg(test)]
mod tests {
    use std::num::NonZero;
    use std::sync::mpsc::{self, Sender};
    use std::time::Duration;

    use rodio::mixer::{Mixer, MixerSource};

    use super::*;

    /// The mixer with one sound, "engine", and a socket to plug devices into.
    fn start() -> (App, Sender<Option<Mixer>>) {
        let (socket, changes) = mpsc::channel();
        let mut files = Assets::<AudioSource>::default();
        let mut library = Library::default();
        let bytes = include_bytes!("../../../assets/sounds/engine.ogg").as_slice().into();
        library.sounds.insert("engine", files.add(AudioSource { bytes }));
        let mut app = App::new();
        app.add_plugins(playback).insert_resource(Output::fed_by(changes));
        app.insert_resource(files).insert_resource(library);
        app.init_resource::<Settings>().init_resource::<Viewpoint>();
        app.init_resource::<Time<Real>>().init_resource::<Time<Virtual>>();
        app.world_mut().resource_mut::<Time<Real>>().advance_by(Duration::from_secs(1));
        (app, socket)
    }

    fn plug_in(socket: &Sender<Option<Mixer>>) -> MixerSource {
        let (mixer, device) = rodio::mixer::mixer(NonZero::new(2).unwrap(), NonZero::new(44_100).unwrap());
        socket.send(Some(mixer)).unwrap();
        device
    }

    /// The loudest sample on the left and on the right, over a tenth of a second. Rodio mixes a sound's first
    /// milliseconds in mono, so they are left out.
    fn peaks(device: MixerSource) -> [f32; 2] {
        let mut peaks = [0.0_f32; 2];
        for (index, sample) in device.skip(4410).take(8820).enumerate() {
            peaks[index % 2] = peaks[index % 2].max(sample.abs());
        }
        peaks
    }

    #[test]
    fn a_loop_plays_on_each_device_that_is_plugged_in() {
        let (mut app, socket) = start();
        app.world_mut().spawn(Looping::music("engine"));
        for _ in 0..2 {
            socket.send(None).unwrap();
            app.update();
            let device = plug_in(&socket);
            app.update();
            assert!(peaks(device)[0] > 0.01);
        }
    }

    #[test]
    fn a_sound_on_the_cameras_right_is_louder_on_the_right() {
        let (mut app, socket) = start();
        let device = plug_in(&socket);
        let camera = Transform::from_xyz(9.0, 0.0, 0.0).looking_to(Vec3::Z, Vec3::Y);
        app.world_mut().resource_mut::<Viewpoint>().transform = camera;
        app.world_mut().write_message(Sound::new("engine").at(camera.translation + camera.right() * 3.0));
        app.update();
        let [left, right] = peaks(device);
        assert!(right > 1.5 * left, "{left} {right}");
    }

    #[test]
    fn a_placed_sound_fades_with_distance_to_nothing() {
        let volumes = [0.0, 10.0, 20.0, 40.0, SILENT_M].map(falloff);
        assert!(volumes.is_sorted_by(|near, far| near > far), "{volumes:?}");
        assert_eq!((volumes[0], volumes[4], falloff(500.0)), (1.0, 0.0, 0.0));
    }
}
