//! Sound playback. Any system may request a sound with a [`Sound`] message, which is dropped if there is no
//! audio device.

mod fast_forward;
mod output;

use bevy::audio::{AudioLoader, Decodable};
use bevy::prelude::*;
use rodio::{Player, Source, SpatialPlayer};

use self::fast_forward::FastForward;
use self::output::AudioOutput;
use crate::assets::Library;
use crate::camera::Viewpoint;
use crate::round::Cut;
use crate::settings::Settings;

/// How many one-shot sounds may play at once. Beyond this, new positional sounds are dropped.
const MAX_VOICES: usize = 32;
/// The same limit for [urgent](Sound::is_urgent) sounds.
const MAX_URGENT_VOICES: usize = 48;
/// A positional sound has its full volume within this distance, and halves with each doubling of it.
const FULL_VOLUME_M: f32 = 5.0;
/// A positional sound is silent from this distance on.
const SILENT_M: f32 = 70.0;
const FADE_S: f32 = 1.0;
/// The ears' positions in the camera's space. They are swapped, because within a metre rodio makes the
/// farther ear the louder.
const LEFT_EAR: [f32; 3] = [0.15, 0.0, 0.0];
const RIGHT_EAR: [f32; 3] = [-0.15, 0.0, 0.0];

/// Replaces Bevy's `AudioPlugin`, of which only the asset loader is used.
pub(crate) fn plugin(app: &mut App) {
    app.insert_resource(AudioOutput::start());
    app.add_plugins((loading, playback));
}

fn loading(app: &mut App) {
    app.init_asset::<AudioSource>();
    app.init_asset_loader::<AudioLoader>();
    app.add_systems(PostUpdate, request_tracks.before(start_loops));
}

fn playback(app: &mut App) {
    app.add_message::<Sound>().add_message::<Cut>();
    app.init_resource::<Voices>();
    app.add_systems(
        PostUpdate,
        (
            handle_device_change,
            stop_world_sounds.run_if(on_message::<Cut>),
            play_one_shots,
            update_panning,
            start_loops,
            mix_loops,
        )
            .chain(),
    );
}

/// Plays a sound once.
#[derive(Message, Clone, Copy, Debug)]
pub(crate) struct Sound {
    /// The sound file's name without its extension.
    pub(crate) name: &'static str,
    /// Where the sound comes from in the world. With `None` it has no direction or falloff.
    pub(crate) place: Option<Vec3>,
    pub(crate) volume: f32,
    pub(crate) speed: f32,
    /// Whether the sound warns of an attack, and so must be heard even in a din.
    pub(crate) is_urgent: bool,
}

impl Sound {
    pub(crate) fn new(name: &'static str) -> Self {
        Self { name, place: None, volume: 1.0, speed: 1.0, is_urgent: false }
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

/// The player of a [`Looping`] sound. It exists while there is an audio device.
#[derive(Component)]
struct LoopPlayer {
    player: Player,
    /// How far the sound has faded in, from 0 to 1.
    fade: f32,
}

/// The one-shot sounds that are playing.
#[derive(Resource, Default)]
struct Voices {
    flat: Vec<Player>,
    positional: Vec<(SpatialPlayer, Vec3)>,
}

fn falloff(distance_m: f32) -> f32 {
    (FULL_VOLUME_M / distance_m).min(1.0) * (1.0 - (distance_m / SILENT_M).powi(2)).max(0.0)
}

fn decode(name: &str, library: &Library, files: &Assets<AudioSource>) -> Option<impl Source + use<>> {
    Some(files.get(library.sounds.get(name)?)?.decoder())
}

/// Drops all players when the audio device changes, so that the loops start again on the new one.
fn handle_device_change(
    mut output: ResMut<AudioOutput>,
    mut voices: ResMut<Voices>,
    loops: Query<Entity, With<LoopPlayer>>,
    mut commands: Commands,
) {
    if output.poll_device() {
        *voices = Voices::default();
        for entity in &loops {
            commands.entity(entity).try_remove::<LoopPlayer>();
        }
    }
}

/// Stops the sounds that have a place in the world. The others are short, or belong to a screen that is still there.
fn stop_world_sounds(mut voices: ResMut<Voices>) {
    voices.positional.clear();
}

#[expect(clippy::too_many_arguments, reason = "a sound's volume depends on all of these")]
fn play_one_shots(
    mut sounds: MessageReader<Sound>,
    output: Res<AudioOutput>,
    library: Res<Library>,
    files: Res<Assets<AudioSource>>,
    settings: Res<Settings>,
    viewpoint: Res<Viewpoint>,
    mut fast_forward: FastForward,
    mut voices: ResMut<Voices>,
) {
    voices.flat.retain(|player| !player.empty());
    voices.positional.retain(|(player, _)| !player.empty());
    for sound in sounds.read() {
        debug_assert!(library.sounds.contains_key(sound.name), "there is no sound called {}", sound.name);
        let attenuation =
            sound.place.map_or(1.0, |place| falloff(place.distance(viewpoint.transform.translation)));
        let volume = sound.volume * attenuation * settings.effects_volume * settings.master_volume;
        let max_voices = if sound.is_urgent { MAX_URGENT_VOICES } else { MAX_VOICES };
        let has_room = sound.place.is_none() || voices.flat.len() + voices.positional.len() < max_voices;
        let Some(mixer) = output.mixer.as_ref().filter(|_| volume > 0.005 && has_room) else { continue };
        let Some(gain) = fast_forward.admit(sound.name) else { continue };
        let Some(source) = decode(sound.name, &library, &files) else { continue };
        let source = source.speed(sound.speed).amplify(volume * gain);
        if let Some(place) = sound.place {
            let player =
                SpatialPlayer::connect_new(mixer, panning_position(place, &viewpoint), LEFT_EAR, RIGHT_EAR);
            player.append(source);
            voices.positional.push((player, place));
        } else {
            let player = Player::connect_new(mixer);
            player.append(source);
            voices.flat.push(player);
        }
    }
}

/// The position to give rodio for a sound at `place`, in the camera's space.
///
/// rodio's own falloff is the square of the distance, which would silence a shot across the map. So rodio
/// gets a nearby point in the right direction and only pans, and [`falloff`] sets the volume.
fn panning_position(place: Vec3, viewpoint: &Viewpoint) -> [f32; 3] {
    let direction = (place - viewpoint.transform.translation).normalize_or_zero();
    (viewpoint.transform.rotation.inverse() * direction * 0.8).to_array()
}

fn update_panning(viewpoint: Res<Viewpoint>, voices: Res<Voices>) {
    for (player, place) in &voices.positional {
        player.set_emitter_position(panning_position(*place, &viewpoint));
    }
}

fn request_tracks(
    loops: Query<&Looping, Added<Looping>>,
    server: Res<AssetServer>,
    mut library: ResMut<Library>,
) {
    for looping in &loops {
        library.request_track(looping.name, &server);
    }
}

/// Starts each loop once its file has loaded.
fn start_loops(
    output: Res<AudioOutput>,
    library: Res<Library>,
    files: Res<Assets<AudioSource>>,
    loops: Query<(Entity, &Looping), Without<LoopPlayer>>,
    mut commands: Commands,
) {
    for (entity, looping) in &loops {
        let Some(mixer) = &output.mixer else { continue };
        if let Some(source) = decode(looping.name, &library, &files) {
            let player = Player::connect_new(mixer);
            player.set_volume(0.0);
            player.append(source.repeat_infinite());
            commands.entity(entity).try_insert(LoopPlayer { player, fade: 0.0 });
        }
    }
}

/// Sets each loop's volume and speed. Music plays on while the game is paused, and effects do not.
fn mix_loops(
    settings: Res<Settings>,
    real_time: Res<Time<Real>>,
    game_time: Res<Time<Virtual>>,
    mut loops: Query<(&Looping, &mut LoopPlayer)>,
) {
    let is_paused = game_time.is_paused() || game_time.relative_speed() == 0.0;
    let effects = if is_paused { 0.0 } else { settings.effects_volume };
    for (looping, mut playing) in &mut loops {
        playing.fade = (playing.fade + real_time.delta_secs() / FADE_S).min(1.0);
        let group_volume = if looping.is_music { settings.music_volume } else { effects };
        playing.player.set_volume(looping.volume * playing.fade * group_volume * settings.master_volume);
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

    /// An app with one sound, "engine", and a sender through which a test connects audio devices.
    fn start() -> (App, Sender<Option<Mixer>>) {
        let (devices, changes) = mpsc::channel();
        let mut files = Assets::<AudioSource>::default();
        let mut library = Library::default();
        let bytes = include_bytes!("../../../assets/sounds/engine.ogg").as_slice().into();
        library.sounds.insert("engine", files.add(AudioSource { bytes }));
        let mut app = App::new();
        app.add_plugins(playback).insert_resource(AudioOutput::from_receiver(changes));
        app.insert_resource(files).insert_resource(library);
        app.init_resource::<Settings>().init_resource::<Viewpoint>();
        app.init_resource::<Time<Real>>().init_resource::<Time<Virtual>>();
        app.world_mut().resource_mut::<Time<Real>>().advance_by(Duration::from_secs(1));
        (app, devices)
    }

    fn plug_in(devices: &Sender<Option<Mixer>>) -> MixerSource {
        let (mixer, device) = rodio::mixer::mixer(NonZero::new(2).unwrap(), NonZero::new(44_100).unwrap());
        devices.send(Some(mixer)).unwrap();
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
        let (mut app, devices) = start();
        app.world_mut().spawn(Looping::music("engine"));
        for _ in 0..2 {
            devices.send(None).unwrap();
            app.update();
            let device = plug_in(&devices);
            app.update();
            assert!(peaks(device)[0] > 0.01);
        }
    }

    #[test]
    fn a_track_is_loaded_when_it_is_first_played() {
        let (devices, changes) = mpsc::channel();
        let mut app = App::new();
        crate::assets::register_sources(&mut app);
        app.add_plugins((TaskPoolPlugin::default(), AssetPlugin::default(), loading, playback));
        app.insert_resource(AudioOutput::from_receiver(changes)).init_resource::<Library>();
        app.init_resource::<Settings>().init_resource::<Viewpoint>();
        app.init_resource::<Time<Real>>().init_resource::<Time<Virtual>>();
        app.world_mut().resource_mut::<Time<Real>>().advance_by(Duration::from_secs(1));
        let device = plug_in(&devices);

        let music = app.world_mut().spawn(Looping::music("title_music")).id();
        while app.world().get::<LoopPlayer>(music).is_none() {
            app.update();
            let handle = &app.world().resource::<Library>().sounds["title_music"];
            let state = app.world().resource::<AssetServer>().load_state(handle);
            assert!(!state.is_failed(), "{state:?}");
        }
        assert!(peaks(device)[0] > 0.001);
    }

    #[test]
    fn a_sound_on_the_cameras_right_is_louder_on_the_right() {
        let (mut app, devices) = start();
        let device = plug_in(&devices);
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
