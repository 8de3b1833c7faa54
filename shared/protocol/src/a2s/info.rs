//! The reply to `A2S_INFO`.

use super::fields::{FieldReader, FieldWriter};
use crate::Malformed;

/// The version of the reply's layout, as Source servers give it.
const LAYOUT: u8 = 17;
/// Server browsers tell games apart by this field.
const FOLDER: &str = "sortie";
const GAME: &str = "Sortie";
/// We have no Steam id. It cannot be 0, as qstat takes a low byte under 200 for a game from before Source,
/// and then misreads a reply in parts.
const APP_ID: u16 = u16::MAX;
const DEDICATED: u8 = b'd';
pub(super) const SYSTEM: u8 = if cfg!(windows) {
    b'w'
} else if cfg!(target_os = "macos") {
    b'm'
} else {
    b'l'
};
const NO_ANTI_CHEAT: u8 = 0;
/// Of the optional fields, only the keywords follow.
const HAS_KEYWORDS: u8 = 0x20;

/// A summary of a Sortie server. Its counts stop at 255.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Info {
    /// The name that its host gave it.
    pub name: String,
    /// The map of its busiest room.
    pub map: String,
    /// The mode of its busiest room.
    pub mode: String,
    /// The players in all rooms, bots included.
    pub players: u8,
    /// Seats in all rooms.
    pub max_players: u8,
    /// How many of the players are bots.
    pub bots: u8,
    /// Whether joining takes a password.
    pub password: bool,
    /// The [`VERSION`](crate::VERSION) that it speaks.
    pub protocol: u32,
    /// A random number, new at each start. It shows that replies from several addresses are one server's.
    pub instance: u64,
}

impl Info {
    pub(super) fn write(&self, out: &mut FieldWriter) {
        out.bytes(&[LAYOUT]).text(&self.name).text(&self.map).text(FOLDER).text(GAME);
        out.bytes(&APP_ID.to_le_bytes()).bytes(&[self.players, self.max_players, self.bots]);
        out.bytes(&[DEDICATED, SYSTEM, self.password.into(), NO_ANTI_CHEAT]).text(env!("CARGO_PKG_VERSION"));
        let Self { protocol, instance, mode, .. } = self;
        out.bytes(&[HAS_KEYWORDS]).text(&format!("protocol:{protocol},instance:{instance:x},mode:{mode}"));
    }

    /// Other games use the same ports and the same query, and their replies are malformed here.
    pub(super) fn read(reader: &mut FieldReader) -> Result<Self, Malformed> {
        let [_layout] = reader.bytes()?;
        let name = reader.text()?;
        let map = reader.text()?;
        let folder = reader.text()?;
        let _game = reader.text()?;
        if folder != FOLDER {
            return Err(Malformed);
        }
        let [_, _, players, max_players, bots, _dedicated, _system, password, _anti_cheat] =
            reader.bytes()?;
        let _version = reader.text()?;
        reader.expect(&[HAS_KEYWORDS])?;
        let keywords = reader.text()?;
        let keyword = |key| keywords.split(',').find_map(|word| word.strip_prefix(key)).ok_or(Malformed);
        Ok(Self {
            name,
            map,
            mode: keyword("mode:")?.into(),
            players,
            max_players,
            bots,
            password: password != 0,
            protocol: keyword("protocol:")?.parse().map_err(|_| Malformed)?,
            instance: u64::from_str_radix(keyword("instance:")?, 16).map_err(|_| Malformed)?,
        })
    }
}
