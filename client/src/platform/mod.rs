//! Everything that differs between the desktop and a browser. Other modules have no `cfg` for the target: they
//! use these names, and [`IS_BROWSER`] to choose their plugins and defaults.
//!
//! `desktop` and `browser` export the same names, from files of the same names:
//!
//! | file | seam | on the desktop | in a browser |
//! | --- | --- | --- | --- |
//! | `network` | [`Dialler`], [`Connection`] | HTTPS, and UDP on a thread | the tunnel to the page's server |
//! | `files` | [`read_text`], [`LockedFile`] | the data folder | `localStorage` |
//! | `replays` | [`open_replay`], [`list_replays`] | files | none |
//! | `task` | [`BackgroundTask`], [`sleep`] | a thread | a future on the page's event loop |
//! | `audio` | [`keep_audio_open`] | the default device | Web Audio |
//! | `tracks` | [`track_source`] | embedded | files on the page's server |
//! | `maps` | [`map_source`] | embedded | files on the page's server |
//! | `clipboard` | [`SystemClipboard`] | Bevy's | the `copy` and `paste` events |
//! | `keyboard` | [`unmodified_key`], [`SystemLayout`] | winit and X11 | key events |
//! | `window` | [`add_bevy_plugins`] | a window | the page's canvas |
//!
//! What only a browser has is behind the trait [`Page`]. The clock needs no seam of ours, as Bevy's `Time` and
//! `Instant` work on both.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod embedded;
mod page;
#[cfg(any(target_family = "wasm", test))]
mod shortcuts;
mod stored_replay;

use bevy::prelude::*;

#[cfg(target_family = "wasm")]
pub(crate) use self::browser::*;
#[cfg(not(target_family = "wasm"))]
pub(crate) use self::desktop::*;
pub(crate) use self::embedded::embedded_source;
#[cfg(target_family = "wasm")]
use self::page::Page;
#[cfg(test)]
pub(crate) use self::page::fake::FakePage;
pub(crate) use self::page::{PageRequest, WebPage};
pub(crate) use self::stored_replay::StoredReplay;

/// Whether this is the browser's build. It is a constant, so the branch that is not taken adds nothing to the program.
pub(crate) const IS_BROWSER: bool = cfg!(target_family = "wasm");

/// What each key types, plain and with Shift. It is empty where the system does not say.
#[derive(Resource, Default, PartialEq)]
pub(crate) struct SystemLayout(pub(crate) Vec<(KeyCode, char, char)>);
