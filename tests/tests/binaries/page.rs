//! The game's port serves the browser client, and the server says where.

use std::io::Read;
use std::{fs, io};

use serde_json::{Value, json};
use sortie_tests::{Finished, Guest, Served, eventually, server_command};
use tempfile::TempDir;

use crate::web_client::{Answer, MODULE, MODULE_BYTES, PAGE, bundle, get, plain, post_join, send};
use crate::{join, write};

const SERVE: &str = "--bind 127.0.0.1 --port 0 --mode flight";
const DOWNLOADS_PER_ADDRESS: usize = 16;

fn serve(folder: &TempDir) -> Served {
    Served::by(server_command(SERVE).arg("--web").arg(folder.path().join("web")))
}

#[test]
fn the_page_is_never_cached_and_its_files_are_for_ever_compressed_and_of_the_right_type() {
    let folder = bundle();
    let served = serve(&folder);
    let get = |path: &str, headers: &[&str]| get(plain(served.address), path, headers);

    let page = get("/?from=chat", &["If-Modified-Since: Fri, 01 Jan 2100 00:00:00 GMT"]);
    assert_eq!((page.status, page.text()), (200, PAGE));
    assert_eq!(["content-type", "cache-control"].map(|name| page.header(name)), ["text/html", "no-store"]);
    let policy = page.header("content-security-policy");
    assert!(policy.contains("frame-ancestors 'none'") && !policy.contains("'unsafe-"), "{policy}");
    assert_eq!(page.header("x-content-type-options"), "nosniff");

    for (path, kind) in [("main.js", "text/javascript"), ("page.css", "text/css")] {
        assert_eq!(get(&format!("/app/0123abcd/{path}"), &[]).header("content-type"), kind);
    }
    let module = get(MODULE, &["Accept-Encoding: gzip, deflate"]);
    assert_eq!(module.text(), "compressed");
    assert_eq!(
        ["content-type", "content-encoding", "vary", "cache-control"].map(|name| module.header(name)),
        ["application/wasm", "gzip", "accept-encoding", "public, max-age=31536000, immutable"]
    );
    assert_eq!(get(MODULE, &[]).body.len(), MODULE_BYTES);
    assert_eq!(get(MODULE, &["Range: bytes=-5"]).body.len(), 5);

    let stale = get("/app/ffffffff/main.js", &[]);
    assert_eq!((stale.status, stale.header("cache-control")), (404, "no-store"));
}

#[test]
#[cfg(unix)]
fn no_file_outside_the_bundle_is_served() {
    let folder = bundle();
    let secret = write(&folder, "secret", "the secret");
    write(&folder, "web/notes.txt", "the secret");
    write(&folder, "web/app/.hidden", "the secret");
    for link in ["link", "main.js.gz"] {
        std::os::unix::fs::symlink(&secret, folder.path().join("web/app/0123abcd").join(link)).unwrap();
    }
    let served = serve(&folder);
    let absolute = format!("/app/{}", secret.display());
    let paths = "/../secret /app/../../secret /app/%2e%2e/%2e%2e/secret /app/..%2f..%2fsecret /app/..%5c..%5csecret \
                 /notes.txt /app/../notes.txt /app/.hidden /app/0123abcd/link /app/0123abcd/main.js /app/0123abcd \
                 /app/0123abcd/ /app/ /app/%00 /app/%ff";
    for path in paths.split(' ').chain([absolute.as_str()]) {
        let answer = get(plain(served.address), path, &["Accept-Encoding: gzip"]);
        assert!(
            [400, 404].contains(&answer.status) && !answer.text().contains("secret"),
            "{path}: {answer:?}"
        );
    }
}

#[test]
fn with_no_bundle_the_log_and_the_page_say_how_to_get_one_and_it_is_served_once_it_is_there() {
    let (folder, built) = (tempfile::tempdir().unwrap(), bundle());
    let config = write(&folder, "sortie.toml", "web = 'client'");
    let mut served = Served::by(server_command(SERVE).arg("--config").arg(config));
    let warning = served.process.logged("no browser client");
    assert!(warning.contains("make web") && warning.contains(folder.path().join("client").to_str().unwrap()));
    assert!(get(plain(served.address), "/", &[]).text().contains("make web"));

    fs::rename(built.path().join("web"), folder.path().join("client")).unwrap();
    assert_eq!(get(plain(served.address), "/", &[]).text(), PAGE);
}

#[test]
fn readers_that_stall_hold_up_only_their_own_large_files_and_only_until_they_are_cut_off() {
    let folder = bundle();
    let served = serve(&folder);
    let stall = |_| {
        let mut stream = plain(served.address);
        send(&mut stream, &format!("GET {MODULE}"), &[], "");
        assert_eq!(Answer::head_from(&mut stream).status, 200);
        stream
    };
    let stalled: Vec<_> = (0..DOWNLOADS_PER_ADDRESS).map(stall).collect();
    assert_eq!(get(plain(served.address), "/", &[]).text(), PAGE);
    join(served.address, Guest::person("Ada"));

    assert_eq!(get(plain(served.address), MODULE, &[]).body.len(), MODULE_BYTES);
    let is_cut_off = |stream: std::net::TcpStream| {
        let read = io::copy(&mut stream.take(MODULE_BYTES as u64), &mut io::sink());
        !read.is_ok_and(|bytes| bytes == MODULE_BYTES as u64)
    };
    assert!(stalled.into_iter().any(is_cut_off));
}

#[test]
fn a_join_over_plain_http_is_refused_in_words_whatever_its_sender_claims() {
    let served = Served::start("--mode flight");
    for headers in [&[][..], &["X-Forwarded-Proto: https", "X-Forwarded-For: 192.0.2.7"]] {
        let answer = post_join(plain(served.address), headers);
        assert_eq!((answer.status, &answer.json()["reason"]), (400, &json!("not_encrypted")));
        assert!(answer.text().contains("https://") && !answer.text().contains("token"), "{}", answer.text());
    }
}

#[test]
fn the_rooms_list_who_is_in_them_unless_there_is_a_password() {
    for (args, names) in [("", json!(["Ada", "Bot"])), ("--password sesame", json!([]))] {
        let served = Served::start(&format!("--mode flight --bots 4 {args}"));
        let _players = [("Bot", true), ("Ada", false)].map(|(name, is_bot)| {
            let mut guest = Guest::person(name);
            guest.request.bot = is_bot;
            guest.request.password = Some("sesame".into());
            join(served.address, guest)
        });
        eventually(|| {
            let room = &get(plain(served.address), "/v1/info", &[]).json()["rooms"][0];
            room["players"] == 2 && room["names"] == names
        });
    }
}

/// The links in the log of a server that is started with these arguments and variables, and its port.
fn links_of(args: &str, variables: &[(&str, &str)]) -> (Vec<String>, u16) {
    let mut command = server_command(&format!("{SERVE} --log-format json {args}"));
    let mut served = Served::by(command.envs(variables.iter().copied()));
    served.process.logged("play on this machine");
    served.process.signal("TERM");
    let log = served.process.finish().stderr;
    let lines = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    (lines.filter_map(|line| Some(line["link"].as_str()?.to_owned())).collect(), served.address.port())
}

#[test]
#[cfg(unix)]
fn the_log_gives_the_links_and_in_a_container_the_port_that_is_published() {
    let (links, port) = links_of("--public-url https://Example.org/sortie", &[]);
    assert_eq!(links, ["https://example.org/sortie/".into(), format!("http://localhost:{port}/")]);
    let (links, _) = links_of("", &[("container", "docker"), ("SORTIE_HOST_PORT", "9000")]);
    assert_eq!(links, ["http://localhost:9000/"]);
}

#[test]
fn bots_take_the_link_that_the_server_prints() {
    let mut served = Served::start("--mode flight");
    let line = served.process.logged("link=");
    let link = line.split("link=").nth(1).unwrap().trim();
    for link in [link.to_owned(), format!("{link}#room=flight&name=Ada")] {
        let bots = Finished::of(server_command("bots --json --seconds 1 --connect").arg(link));
        assert_eq!(bots.json(0)["joined"], 1);
    }
}
