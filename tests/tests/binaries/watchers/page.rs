//! The page of matches, and its JSON.

use std::fs;

use serde_json::json;
use sortie_tests::{Served, eventually};

use super::{PASSWORD, abandon_round, play, visit};
use crate::downloads::https;

const NAME: &str = "<b a='\"'>Ada&";

#[test]
fn the_page_links_to_each_round_and_room_and_a_name_stays_text() {
    let served = Served::start("--mode flight --name <i>Ours");
    let empty = visit(&served, "/matches");
    assert!(empty.text().contains("No matches yet") && !empty.text().contains("Watch"), "{}", empty.text());
    assert!(empty.header("content-security-policy").starts_with("default-src 'none'; style-src 'self';"));
    assert!(visit(&served, "/matches.css").header("content-type").starts_with("text/css"));

    let _ada = play(&served, NAME);
    let record = abandon_round(&served);
    let name = record["replay"].as_str().unwrap();
    eventually(|| visit(&served, "/matches").text().contains(name));
    let page = visit(&served, "/matches").text().to_owned();
    for link in
        [format!("./#replay={name}"), format!("v1/replays/{name}"), "./#room=flight&amp;spectate".into()]
    {
        assert!(page.contains(&format!("href=\"{link}\"")), "no {link} in {page}");
    }
    assert!(
        page.contains("&#60;b a=&#39;&#34;&#39;&#62;Ada&#38;") && page.contains("&#60;i&#62;Ours"),
        "{page}"
    );
    assert!(["<b ", "<i>", "<script", "=\"/", "127.0.0.1"].iter().all(|it| !page.contains(it)), "{page}");

    let listing = visit(&served, "/v1/matches").json();
    assert_eq!(listing["live"], json!([{"room": "flight", "mode": "flight", "map": "sky", "players": 1}]));
    assert_eq!((&listing["matches"][0], &listing["more"]), (&record, &json!(false)));

    fs::remove_file(served.data_dir.join("replays").join(name)).unwrap();
    eventually(|| visit(&served, "/matches").text().contains("Replay deleted"));
    assert!(!visit(&served, "/matches").text().contains(name));
}

#[test]
fn a_locked_server_asks_for_its_password_only_where_nobody_can_listen_and_counts_wrong_ones() {
    let served = Served::start(&format!("--mode flight --password {PASSWORD} --address-guesses 2"));
    let _ada = play(&served, "Lovelace");
    abandon_round(&served);
    let ask = |scheme: &str, path: &str, password: Option<&str>, header: Option<(&str, &str)>| {
        let mut request = https().get(format!("{scheme}://{}{path}", served.address));
        if password.is_some() {
            request = request.basic_auth("anyone", password);
        }
        if let Some((name, value)) = header {
            request = request.header(name, value);
        }
        let response = request.send().unwrap();
        let is_asked = response.headers().contains_key("www-authenticate");
        (response.status().as_u16(), is_asked, response.text().unwrap().contains("Lovelace"))
    };
    for path in ["/matches", "/v1/matches"] {
        for scheme in ["https", "http"] {
            assert_eq!(ask(scheme, path, None, None), (401, true, false), "{scheme} {path}");
            assert_eq!(ask(scheme, path, Some(PASSWORD), None), (200, false, true), "{scheme} {path}");
        }
        // These come from loopback too, through a proxy that the server was not told of.
        for header in [("host", "game.example.org"), ("x-forwarded-for", "192.0.2.7")] {
            for password in [None, Some(PASSWORD), Some("guess")] {
                assert_eq!(
                    ask("http", path, password, Some(header)),
                    (403, false, false),
                    "{header:?} {path}"
                );
            }
        }
    }
    assert!(visit(&served, "/matches").text().contains("href=\"https://game.example.org/matches\""));
    let statuses =
        ["guess", "guess", PASSWORD].map(|password| ask("https", "/matches", Some(password), None).0);
    assert_eq!(statuses, [401, 401, 429]);
}
