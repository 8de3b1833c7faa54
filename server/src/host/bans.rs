//! Addresses that may not join, and the file that keeps them.

use std::io;
use std::net::IpAddr;
use std::path::{Path, PathBuf};

use ipnet::IpNet;
use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize, de};
use sortie_core::clean_text;
use sortie_protocol::MAX_CHAT_CHARS;

use super::store;
use crate::limits::Site;
use crate::{ConfigError, Document};

const FILE: &str = "bans.toml";
const VERSION: u32 = 1;
const MAX_FILE_BYTES: usize = 4 << 20;

/// One entry of a server's bans.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ban {
    /// The addresses that it covers.
    #[serde(deserialize_with = "network")]
    pub address: IpNet,
    /// Whom it was meant for, if they were playing.
    #[serde(default)]
    pub name: String,
    /// What they are told.
    #[serde(default)]
    pub reason: String,
    /// When it ends, if ever.
    pub until: Option<Timestamp>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ban: Vec<Ban>,
}

/// With no file, it lasts as long as the server.
#[derive(Default)]
pub(super) struct Bans {
    file: Option<PathBuf>,
    list: Vec<Ban>,
}

impl Ban {
    pub(super) fn covers(&self, address: IpAddr) -> bool {
        self.address.contains(&address.to_canonical())
    }

    pub(super) fn notice(&self) -> String {
        let until = self.until.map(|time| format!(" until {time}"));
        explained(&format!("You are banned from this server{}", until.unwrap_or_default()), &self.reason)
    }

    fn holds(&self, now: Timestamp) -> bool {
        self.until.is_none_or(|until| now < until)
    }
}

impl Bans {
    /// A file that cannot be read stops the server, which would otherwise let everyone in and write over it.
    pub(super) fn open(data_dir: &Path) -> Result<Self, ConfigError> {
        let mut bans = Self { file: Some(data_dir.join(FILE)), list: Vec::new() };
        bans.reread().map(|()| bans)
    }

    /// Call it before a change, which would otherwise undo those of an editor or of another server.
    pub(super) fn reread(&mut self) -> Result<(), ConfigError> {
        let Some(file) = &self.file else { return Ok(()) };
        let mut list = Vec::new();
        if file.try_exists().map_err(|cause| ConfigError::file(file, cause))? {
            let document = Document::read(file, MAX_FILE_BYTES)?;
            document.check_version(VERSION)?;
            list = document.decode::<File>()?.ban;
        }
        for ban in &mut list {
            ban.name = clean_text(&ban.name, MAX_CHAT_CHARS);
            ban.reason = clean_text(&ban.reason, MAX_CHAT_CHARS);
        }
        self.list = list;
        Ok(())
    }

    pub(super) fn find(&self, address: IpAddr, now: Timestamp) -> Option<&Ban> {
        self.list.iter().find(|ban| ban.covers(address) && ban.holds(now))
    }

    pub(super) fn in_force(&self, now: Timestamp) -> Vec<Ban> {
        self.list.iter().filter(|ban| ban.holds(now)).cloned().collect()
    }

    /// The list changes only once it is stored.
    pub(super) fn replace(&mut self, list: Vec<Ban>) -> io::Result<()> {
        let contents = File { version: VERSION, ban: list };
        let text = toml::to_string(&contents).map_err(io::Error::other)?;
        if text.len() > MAX_FILE_BYTES {
            return Err(io::Error::other(format!("{FILE} may have at most {MAX_FILE_BYTES} bytes")));
        }
        self.file.iter().try_for_each(|file| store::replace(file, &text))?;
        self.list = contents.ban;
        Ok(())
    }
}

/// One sentence, of what has happened and the operator's reason if there is one.
pub(super) fn explained(what: &str, reason: &str) -> String {
    if reason.is_empty() { format!("{what}.") } else { format!("{what}: {reason}") }
}

/// From an address, with or without the port that logs show, or from a range such as `10.0.0.0/8`.
pub(super) fn parse_network(text: &str) -> Option<IpNet> {
    let text = text.trim();
    let with_port = || text.parse::<std::net::SocketAddr>().map(|address| address.ip());
    let address = text.trim_matches(['[', ']']).parse().or_else(|_| with_port());
    address.map(|it| Site::of(it).0).ok().or_else(|| text.parse().ok().map(|range: IpNet| range.trunc()))
}

fn network<'de, D: Deserializer<'de>>(from: D) -> Result<IpNet, D::Error> {
    parse_network(&String::deserialize(from)?).ok_or_else(|| de::Error::custom("this is no address or range"))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    const VERSION_1: &str = r#"version = 1

[[ban]]
address = "192.0.2.7/32"
name = "Eve"
reason = "Spam"
until = "2030-01-01T00:00:00Z"

[[ban]]
address = "2001:db8::/64"
name = ""
reason = ""
"#;

    fn open(text: &str) -> (tempfile::TempDir, Result<Bans, ConfigError>) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join(FILE), text).unwrap();
        let bans = Bans::open(folder.path());
        (folder, bans)
    }

    #[test]
    fn a_ban_covers_its_site_until_its_end_and_is_stored_as_it_was_read() {
        let (folder, bans) = open(&VERSION_1.replace("T00:00:00Z", "T05:30:00+05:30"));
        let (mut bans, end) = (bans.unwrap(), Timestamp::constant(1_893_456_000, 0));
        let notice = |address: &str, now| bans.find(address.parse().unwrap(), now).map(Ban::notice);
        let eves = "You are banned from this server until 2030-01-01T00:00:00Z: Spam";
        assert_eq!(notice("::ffff:192.0.2.7", end - Duration::from_secs(1)).unwrap(), eves);
        assert_eq!(notice("2001:db8::beef", end).unwrap(), "You are banned from this server.");
        assert_eq!([notice("192.0.2.7", end), notice("192.0.2.8", Timestamp::UNIX_EPOCH)], [None, None]);
        assert_eq!(notice("2001:db8:0:1::", end), None);
        bans.replace(bans.in_force(Timestamp::UNIX_EPOCH)).unwrap();
        assert_eq!(std::fs::read_to_string(folder.path().join(FILE)).unwrap(), VERSION_1);
    }

    #[test]
    fn a_damaged_or_newer_file_is_refused_with_its_line() {
        for (text, words) in [
            ("", "missing field `version`"),
            ("version = 2\nlater = true", "line 1: version: the file is from a newer Sortie"),
            ("version = 1\n[[ban]]\naddress = \"Eve\"", "line 3: ban[0].address: this is no address"),
            (&VERSION_1[..40], "line 4"),
        ] {
            let error = open(text).1.err().unwrap().to_string();
            assert!(error.contains(words), "{error}");
        }
    }

    #[test]
    fn an_address_means_the_same_however_it_is_typed() {
        for typed in
            [" 192.0.2.7 ", "192.0.2.7:5000", "::ffff:192.0.2.7", "[::ffff:192.0.2.7]:1", "192.0.2.7/32"]
        {
            assert_eq!(parse_network(typed).unwrap().to_string(), "192.0.2.7/32");
        }
        assert_eq!(parse_network("[2001:db8::1]").unwrap().to_string(), "2001:db8::/64");
        assert_eq!(parse_network("10.1.2.3/8").unwrap().to_string(), "10.0.0.0/8");
        assert_eq!(parse_network("7"), None);
    }
}
