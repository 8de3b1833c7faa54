//! The HTML of the page of matches. Every link is relative, so the page also works under a path of a reverse proxy.

use std::fmt::{self, Display, Formatter};

use jiff::Timestamp;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sortie_core::PlayerKind;
use sortie_games::ModeName;
use sortie_protocol::Reason;

use super::{Listing, LiveRoom};
use crate::host::archive::{ListedMatch, MatchRecord, PlayerLine};

/// What a name must escape to stand in a URL's path or fragment, and so in an attribute too.
const URL_ESCAPES: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

/// Enough to span a wide screen. The fixed style sheet cannot name the picture, whose folder changes with each build.
const SKYLINE_TILES: usize = 8;

/// Text that is to show as it is, in an element or in a quoted attribute.
struct Text<'a>(&'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for letter in self.0.chars() {
            match letter {
                '&' | '<' | '>' | '"' | '\'' => write!(f, "&#{};", u32::from(letter))?,
                _ => write!(f, "{letter}")?,
            }
        }
        Ok(())
    }
}

/// The page. `app` is the folder of the browser client's pictures, if the server has one.
pub(super) fn listing(listing: &Listing, app: Option<&str>, now: Timestamp) -> String {
    let mut body = String::new();
    if !listing.live.is_empty() {
        let rooms: String = listing.live.iter().map(|room| live_room(room, app)).collect();
        body += &format!("<h2 class=\"live\">Playing now</h2>\n<ul>\n{rooms}</ul>\n");
    }
    body += "<h2>Recent matches</h2>\n";
    if listing.matches.is_empty() {
        body += "<section class=\"notice\"><h3>No matches yet</h3>\
                 <p>Each round is listed here when it ends, with its scores and its replay.</p>\
                 <a class=\"button main\" href=\"./\">Play one</a></section>\n";
    } else {
        let rounds: String = listing.matches.iter().map(|listed| finished_round(listed, app, now)).collect();
        body += &format!("<ul>\n{rounds}</ul>\n");
    }
    if listing.more {
        let count = listing.matches.len();
        body += &format!(
            "<p class=\"foot\">These are the newest {count}. The host has the records of older ones.</p>\n"
        );
    }
    document(&listing.name, app, &body)
}

/// The page for someone who may not see the matches. `host` is the host and port that they asked for.
pub(super) fn refusal(server_name: &str, reason: &Reason, host: Option<&str>) -> String {
    let explanation = match reason {
        Reason::PasswordNeeded | Reason::PasswordWrong => "<h3>This server has a password</h3>\
             <p>Give it when your browser asks. The user name does not matter.</p>\
             <a class=\"button main\" href=\"matches\">Give the password</a>"
            .into(),
        Reason::PasswordNeedsHttps => {
            let link = host.map(|host| {
                format!(
                    "<a class=\"button main\" href=\"https://{}/matches\">Open with HTTPS</a>",
                    Text(host)
                )
            });
            format!(
                "<h3>This server has a password</h3>\
                 <p>Anyone on the network could read a password that is sent to this page, so it takes one only at \
                 its https:// address. Your browser may warn that the server signs its own certificate.</p>{}",
                link.unwrap_or_default()
            )
        }
        other => format!("<h3>The matches cannot be shown</h3><p>{}</p>", Text(&other.to_string())),
    };
    document(server_name, None, &format!("<section class=\"notice\">{explanation}</section>\n"))
}

fn document(server_name: &str, app: Option<&str>, body: &str) -> String {
    let name = Text(server_name);
    let (icon, skyline, logo) = match app.map(Text) {
        Some(app) => (
            format!("<link rel=\"icon\" href=\"{app}/icon.svg\" type=\"image/svg+xml\">\n"),
            format!("<img src=\"{app}/skyline.svg\" alt=\"\">").repeat(SKYLINE_TILES),
            format!("<img src=\"{app}/logo.svg\" alt=\"Sortie\" width=\"520\" height=\"150\">"),
        ),
        None => (String::new(), String::new(), "SORTIE".into()),
    };
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta name=\"theme-color\" content=\"#1b1e2b\">\n<meta name=\"color-scheme\" content=\"dark\">\n\
         <meta name=\"robots\" content=\"noindex\">\n<title>Matches · {name}</title>\n{icon}\
         <link rel=\"stylesheet\" href=\"matches.css\">\n\
         <header><div class=\"skyline\">{skyline}</div><nav><a class=\"logo\" href=\"./\">{logo}</a>\
         <a class=\"button\" href=\"./\">Play</a></nav></header>\n\
         <main>\n<h1>{name}</h1>\n{body}</main>\n</html>\n"
    )
}

fn live_room(LiveRoom { room, mode, map, players }: &LiveRoom, app: Option<&str>) -> String {
    format!(
        "<li>{}<div class=\"about\">{}<p class=\"facts\">{players} playing · room <bdi>{}</bdi></p></div>\
         <div class=\"links\"><a class=\"button live\" href=\"./#room={}&amp;spectate\">Watch live</a></div></li>\n",
        picture(mode, app),
        heading(mode, map),
        Text(room),
        utf8_percent_encode(room, URL_ESCAPES),
    )
}

fn finished_round(listed: &ListedMatch, app: Option<&str>, now: Timestamp) -> String {
    let record = &listed.record;
    let links = match record.replay.as_deref().map(|name| utf8_percent_encode(name, URL_ESCAPES)) {
        Some(_) if listed.replay_deleted => "<p class=\"facts\">Replay deleted</p>".into(),
        Some(name) => format!(
            "<a class=\"button main\" href=\"./#replay={name}\">Watch</a>\
             <a class=\"button\" href=\"v1/replays/{name}\">Download</a>"
        ),
        None => "<p class=\"facts\">No replay</p>".into(),
    };
    let seconds = record.seconds.round() as u64;
    let stage =
        record.stage.map(|(stage, stages)| format!(" · stage {stage} of {stages}")).unwrap_or_default();
    format!(
        "<li>{}<div class=\"about\">{}<p class=\"result\">{}</p>\
         <p class=\"facts\"><time datetime=\"{}\">{}</time> · lasted {}:{:02}{stage}</p></div>\
         <div class=\"links\">{links}</div>{}</li>\n",
        picture(&record.mode, app),
        heading(&record.mode, &record.map),
        Text(&record.verdict()),
        record.ended,
        age(record.ended, now),
        seconds / 60,
        seconds % 60,
        scoreboard(record),
    )
}

fn scoreboard(record: &MatchRecord) -> String {
    let tally_names = record.tally_names();
    let has_teams = record.players.iter().any(|line| line.team.is_some());
    let row = |line: &PlayerLine| {
        let bot = if line.kind == PlayerKind::Person { "" } else { " <small>bot</small>" };
        let left = if line.left_early { " <small>left</small>" } else { "" };
        let mut cells = format!("<th scope=\"row\"><bdi>{}</bdi>{bot}{left}", Text(&line.name));
        if has_teams {
            cells += &format!("<td>{}", line.team.map_or("", |team| team.name()));
        }
        cells += &format!("<td>{}", line.points);
        for name in tally_names {
            cells += &format!("<td>{}", line.tallies.get(name).copied().unwrap_or_default());
        }
        format!("<tr>{cells}")
    };
    let columns =
        ["player"].into_iter().chain(has_teams.then_some("team")).chain(["points"]).chain(tally_names);
    format!(
        "<details><summary>Scoreboard</summary><table><thead><tr>{}<tbody>{}</table>\
         <p class=\"facts\">Played in the room <bdi>{}</bdi>, from {} UTC</p></details>",
        columns.map(|name| format!("<th>{}", Text(&name.replace('_', " ")))).collect::<String>(),
        record.players.iter().map(row).collect::<String>(),
        Text(&record.room),
        record.started.strftime("%-d %B %Y, %H:%M"),
    )
}

fn heading(mode: &str, map: &str) -> String {
    let title = match ModeName::named(mode) {
        Some(ModeName::Ctf) => "capture the flag".into(),
        _ => mode.replace('-', " "),
    };
    format!("<h3>{} <span>· <bdi>{}</bdi></span></h3>", Text(&title), Text(map))
}

fn picture(mode: &str, app: Option<&str>) -> String {
    let image = |(app, mode): (&str, ModeName)| {
        format!("<img class=\"mode\" src=\"{}/{}.svg\" alt=\"\">", Text(app), mode.as_str())
    };
    app.zip(ModeName::named(mode)).map(image).unwrap_or_default()
}

/// How long ago that was. With no script the page cannot know its reader's time zone.
fn age(then: Timestamp, now: Timestamp) -> String {
    const MINUTES_PER_DAY: i64 = 24 * 60;
    match (now.as_second() - then.as_second()) / 60 {
        ..1 => "Just now".into(),
        minutes @ 1..60 => format!("{minutes} min ago"),
        minutes @ 60..MINUTES_PER_DAY => format!("{} h ago", minutes / 60),
        _ => then.strftime("%-d %b %Y").to_string(),
    }
}
