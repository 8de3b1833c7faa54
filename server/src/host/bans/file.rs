//! Reads and writes `bans.toml`.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sortie_core::clean_text;
use sortie_protocol::MAX_CHAT_CHARS;
use sortie_storage::LockedFile;

use super::{Ban, BanList};
use crate::{ConfigError, TomlFile};

pub(super) const NAME: &str = "bans.toml";
const VERSION: u32 = 1;
const MAX_FILE_BYTES: usize = 4 << 20;

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    version: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ban: Vec<Ban>,
}

/// Reads the bans. A missing file gives an empty list.
pub(super) fn read(path: &Path) -> Result<BanList, ConfigError> {
    if !path.try_exists().map_err(|cause| ConfigError::file(path, cause))? {
        return Ok(BanList::default());
    }
    let document = TomlFile::read(path, MAX_FILE_BYTES)?;
    document.check_version(VERSION)?;
    let mut bans = document.decode::<Contents>()?.ban;
    for ban in &mut bans {
        ban.name = clean_text(&ban.name, MAX_CHAT_CHARS);
        ban.reason = clean_text(&ban.reason, MAX_CHAT_CHARS);
    }
    Ok(BanList(bans))
}

/// Rereads and changes the file under a lock, so that no other server's change is lost. A file that cannot be
/// read is left alone. Returns the list as it was stored.
pub(super) fn update(path: &Path, change: impl FnOnce(&mut BanList)) -> Result<BanList, ConfigError> {
    let locked = LockedFile::lock(path).map_err(|cause| ConfigError::file(path, cause))?;
    let mut list = read(path)?;
    change(&mut list);
    write(&locked, &list).map_err(|cause| ConfigError::file(path, cause))?;
    Ok(list)
}

fn write(file: &LockedFile, list: &BanList) -> io::Result<()> {
    let text =
        toml::to_string(&Contents { version: VERSION, ban: list.0.clone() }).map_err(io::Error::other)?;
    if text.len() > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it may have at most {MAX_FILE_BYTES} bytes")));
    }
    file.replace(&text)
}
