//! The link to a server's page, as people paste it into the desktop game.

use std::str::FromStr;

use sortie_core::clean_text;
use sortie_protocol::MAX_NAME_CHARS;
use url::form_urlencoded;

use crate::address::split_fragment;
use crate::{Address, AddressError};

/// The longest name that a file system gives a file.
const MAX_FILE_NAME_CHARS: usize = 255;

/// `http://HOST:PORT/#room=R&name=N&autopilot`, `#room=R&spectate` or `#replay=FILE`, or any shorter form down to a
/// bare [`Address`]. The part after the `#` is read as the page reads it, and keys that are not known here are ignored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JoinLink {
    /// The server. With no port, `http://` means 80 and `https://` means 443.
    pub address: Address,
    /// The room to join.
    pub room: Option<String>,
    /// The name to play under.
    pub name: Option<String>,
    /// Whether a bot plays the seat.
    pub autopilot: bool,
    /// Whether to watch the room, and take no seat.
    pub spectate: bool,
    /// The file name of the server's replay to watch.
    pub replay: Option<String>,
}

impl FromStr for JoinLink {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let (_, fragment) = split_fragment(text);
        let value_of = |wanted: &str| {
            form_urlencoded::parse(fragment.as_bytes()).find(|(key, _)| key == wanted).map(|(_, value)| value)
        };
        let text_of = |key: &str, max_chars| {
            value_of(key).map(|value| clean_text(&value, max_chars)).filter(|text| !text.is_empty())
        };
        Ok(Self {
            address: text.parse()?,
            room: text_of("room", MAX_NAME_CHARS),
            name: text_of("name", MAX_NAME_CHARS),
            autopilot: value_of("autopilot").is_some(),
            spectate: value_of("spectate").is_some(),
            replay: text_of("replay", MAX_FILE_NAME_CHARS),
        })
    }
}

#[cfg(test)]
mod tests {
    use sortie_core::Rng;

    use super::*;

    #[test]
    fn a_link_names_a_room_and_a_player_as_the_page_reads_them() {
        let link: JoinLink =
            "http://192.0.2.1:7777/#name=Ada+%E6%9D%8E&replay=x&room=flight&room=crypt&autopilot \r\n"
                .parse()
                .unwrap();
        assert_eq!(link.address.to_string(), "192.0.2.1:7777");
        assert_eq!((link.room.as_deref(), link.name.as_deref()), (Some("flight"), Some("Ada 李")));
        assert!(link.autopilot);

        for plain in ["example.org", "https://example.org/#", "example.org#room=&name=%00"] {
            let link: JoinLink = plain.parse().unwrap();
            assert_eq!((link.room, link.name, link.autopilot), (None, None, false), "{plain}");
        }
    }

    #[test]
    fn a_link_may_name_a_replay_or_ask_to_spectate() {
        let read = |text: &str| text.parse::<JoinLink>().map(|link| (link.replay, link.spectate)).unwrap();
        let name = "2027-01-01-045000-team-deathmatch-foundry.sortie";
        assert_eq!(read(&format!("http://example.org/#replay={name}")), (Some(name.into()), false));
        assert_eq!(read("example.org#replay=our+final%21.sortie"), (Some("our final!.sortie".into()), false));
        assert_eq!(read("example.org#room=ctf&spectate&replay="), (None, true));
    }

    #[test]
    fn every_way_of_writing_a_link_gives_its_host_port_room_and_name() {
        let mut rng = Rng::new(14);
        for _ in 0..2000 {
            let mut pick = |options: &[&'static str]| *rng.pick(options).unwrap();
            let host = pick(&["localhost", "game.example.org", "192.0.2.7", "[2001:db8::1]", "[::1]"]);
            let scheme = pick(&["", "http://", "https://", "Http://"]);
            let port = pick(&["", ":80", ":443", ":7777", ":65535"]);
            let path = pick(&["", "/", "/index.html", "/?from=chat&room=attic"]);
            let room = pick(&["flight", "big yard", "a&b=c", "#1", "50%/?"]);
            let name = pick(&["Ada", "Ольга 李", "<b>\"x\"", "a+b", "http://x"]);
            let [before, after] = [pick(&["", " ", "\t<", "\""]), pick(&["", "  ", "\r\n", "> ", "\""])];
            let fragment = form_urlencoded::Serializer::new(String::new())
                .extend_pairs([("room", room), ("name", name)])
                .finish();
            let text = format!("{before}{scheme}{host}{port}{path}#{fragment}{after}");

            let usual_port = match scheme {
                "" => ":7777",
                "https://" => ":443",
                _ => ":80",
            };
            let link: JoinLink = text.parse().unwrap();
            let meant = format!("{host}{}", if port.is_empty() { usual_port } else { port });
            assert_eq!(link.address.to_string(), meant, "{text}");
            assert_eq!((link.room.as_deref(), link.name.as_deref()), (Some(room), Some(name)), "{text}");
        }
    }
}
