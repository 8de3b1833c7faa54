//! The platform's services in a browser.

mod audio;
mod canvas;
mod capture;
mod clipboard;
mod dom;
mod files;
mod fonts;
mod keyboard;
mod maps;
mod network;
mod page;
mod replays;
mod task;
mod tracks;
mod window;

pub(crate) use self::audio::keep_audio_open;
pub(crate) use self::clipboard::SystemClipboard;
pub(crate) use self::files::{LockedFile, read_text, set_aside, usual_data_dir};
pub(crate) use self::keyboard::unmodified_key;
pub(crate) use self::maps::map_source;
pub(crate) use self::network::{Connection, Dialler, LanBrowser, link_to};
pub(crate) use self::replays::{
    delete_replay, find_replay_map, keep_replay, list_replays, open_replay, replay_folder,
};
pub(crate) use self::task::{BackgroundTask, sleep};
pub(crate) use self::tracks::track_source;
pub(crate) use self::window::{add_bevy_plugins, report_failure};
