//! The campaign's scenes. The server says when one shows. It then takes the place of the loading screen.

mod earnings;
mod script;
mod view;

use bevy::prelude::*;
use sortie_games::CampaignStage;
use sortie_netclient::DownloadProgress;
use sortie_protocol::{Scene, Story};

pub(in crate::screens) use self::script::chapter_title;
use self::script::{ENDING, ENDING_TITLE, Script};
use self::view::{SceneView, TEXT_DELAY_S};
use super::CurrentRound;
use super::ending::SoloEnding;
use super::records::NewBest;
use crate::assets::Loading;
use crate::audio::Sound;
use crate::controls::{Action, Controls, Device};
use crate::screens::ScreenSystems;
use crate::screens::stack::ScreenStack;
use crate::screens::ui_root::UiRoot;
use crate::session::{Room, Session, list_names};

/// A key skips nothing this early, as it was probably meant for the round that has just ended.
const GRACE_S: f32 = 0.7;
/// These keys are for the menu, the window or the desktop.
const OTHER_KEYS: [KeyCode; 8] = [
    KeyCode::Escape,
    KeyCode::Tab,
    KeyCode::AltLeft,
    KeyCode::AltRight,
    KeyCode::SuperLeft,
    KeyCode::SuperRight,
    KeyCode::PrintScreen,
    KeyCode::F11,
];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<ShownScene>();
    let systems = (follow_room, skip_on_any_key.run_if(resource_exists::<Session>)).chain();
    app.add_systems(Update, (systems.in_set(ScreenSystems::Navigate), show.in_set(ScreenSystems::Draw)));
}

/// The scene on screen, and for how long it has been there.
#[derive(Resource, Default)]
struct ShownScene {
    scene: Option<(CampaignStage, Scene)>,
    seconds: f32,
}

fn follow_room(
    room: Res<Room>,
    loading: Res<Loading>,
    time: Res<Time<Real>>,
    mut shown: ResMut<ShownScene>,
    mut sounds: MessageWriter<Sound>,
) {
    let scene = room.story_stage().zip(room.scene()).filter(|_| loading.is_done);
    if scene == shown.scene {
        shown.seconds += time.delta_secs();
        return;
    }
    *shown = ShownScene { scene, seconds: 0.0 };
    if let (Some((stage, Scene::BeforeStage)), Some(story)) = (scene, &room.story)
        && earnings::before(stage, story).is_some()
    {
        sounds.write(Sound::new("bonus"));
    }
}

#[expect(clippy::too_many_arguments, reason = "there is one for each kind of device")]
fn skip_on_any_key(
    session: Res<Session>,
    shown: Res<ShownScene>,
    screens: Res<ScreenStack>,
    ending: Res<SoloEnding>,
    controls: Res<Controls>,
    keys: Res<ButtonInput<KeyCode>>,
    buttons: Res<ButtonInput<MouseButton>>,
    touches: Res<Touches>,
    gamepads: Query<&Gamepad>,
) {
    // A solo game's ending has buttons, and stays until one is pressed.
    if shown.scene.is_none() || shown.seconds < GRACE_S || screens.visible().is_some() || ending.is_reached()
    {
        return;
    }
    let is_pressed = keys.get_just_pressed().any(|key| !OTHER_KEYS.contains(key))
        || buttons.get_just_pressed().next().is_some()
        || touches.any_just_pressed()
        || gamepads.iter().any(|pad| pad.get_just_pressed().next().is_some());
    let opens_a_screen = [Action::Pause, Action::Chat].into_iter().any(|action| controls.was_pressed(action));
    if is_pressed && !opens_a_screen {
        session.network.with(|client, _| client.skip_scene());
    }
}

fn show(
    round: CurrentRound,
    shown: Res<ShownScene>,
    controls: Res<Controls>,
    ending: Res<SoloEnding>,
    new_best: Res<NewBest>,
    server: Res<AssetServer>,
    mut root: UiRoot<SceneView>,
) {
    let (Some((stage, scene)), Some(story)) = (shown.scene, &round.room.story) else {
        return root.show(None);
    };
    let (script, caption, title, earnings) = match scene {
        Scene::BeforeStage => (
            Script::before(stage),
            format!("CHAPTER {}", stage.chapter.get()),
            chapter_title(stage.chapter),
            earnings::before(stage, story),
        ),
        Scene::Ending => {
            (&ENDING, "THE END".into(), ENDING_TITLE, Some(earnings::totals(story, &round.room, new_best.0)))
        }
    };
    let has_prompt = shown.seconds >= GRACE_S.max(TEXT_DELAY_S) && !ending.is_reached();
    root.show(Some(SceneView {
        caption,
        title,
        part: (scene == Scene::BeforeStage).then_some(stage.part),
        picture: server.load(format!("{}.jpg", script.picture)),
        lines: script.lines(&story.map),
        earnings,
        prompt: if has_prompt { prompt(&round, story, controls.device) } else { String::new() },
        has_buttons: ending.is_reached(),
        seconds: shown.seconds,
        viewport: *round.viewport,
    }));
}

/// Says how to skip the scene or, once the player has, what it still waits for.
fn prompt(round: &CurrentRound, story: &Story, device: Device) -> String {
    let download = round.session.as_ref().and_then(|session| session.network.download_progress());
    if let Some(DownloadProgress { received, size }) = download.filter(|it| it.received < it.size) {
        return format!("Downloading the map  {}%", received * 100 / size);
    }
    if story.watching.contains(&round.room.me) {
        return match device {
            Device::Keyboard => "Press any key to skip",
            Device::Touch => "Tap to skip",
            Device::Gamepad => "Press any button to skip",
        }
        .into();
    }
    let names: Vec<String> = story.watching.iter().map(|&id| round.room.name_of(id).into()).collect();
    match names.is_empty() {
        true if round.is_loaded() => "Waiting for the other players".into(),
        true => "Setting the scene".into(),
        false => format!("Waiting for {}", list_names(&names)),
    }
}
