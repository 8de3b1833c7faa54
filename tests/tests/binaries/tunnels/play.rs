//! Playing, changing path, leaving, resuming and being removed.

use sortie_netclient::{Ended, Notice};
use sortie_protocol::RefusalCode;
use sortie_protocol::tunnel::Path;
use sortie_tests::{Blocked, Guest, Served, Tab, eventually};

use super::{OPEN, PATHS, loopback, metric, play_on, player, tunnels, wait_for_status};
use crate::{join, wait_for};

#[test]
fn players_on_all_three_transports_share_a_room_and_are_counted_apart() {
    let served = Served::start("--mode flight");
    let desktop = join(served.address, Guest::person("Ada"));
    let tabs = PATHS.map(|path| play_on(path, &served, Guest::person(&format!("{path:?}")).on_autopilot()));
    for (tab, path) in tabs.iter().zip(PATHS) {
        wait_for_status(&served, &format!("{path:?}"), path);
        tab.state().client.say("hello");
        wait_for(&desktop, |client| {
            client.take_notices().iter().any(|it| format!("{it:?}").contains("hello"))
        });
        assert_eq!(tab.state().client.room().standings().len(), 3);
    }
    assert_eq!(player(&served, "Ada")["transport"], "udp");
    assert_eq!(player(&served, "Channel")["address"], "127.0.0.1");
    eventually(|| served.admin("status").stdout.contains(" webrtc     127.0.0.1        Channel\n"));
    for transport in ["udp", "webrtc", "websocket"] {
        let of = |name: &str| metric(&served, &format!("transport_{name}{{transport=\"{transport}\"}}"));
        eventually(|| of("players") == 1.0);
        assert!(of("sent_bytes_total") > of("sent_datagrams_total") && of("received_datagrams_total") > 0.0);
    }
    assert_eq!([tunnels(&served, "live"), metric(&served, "channel_failures_total")], [2.0, 0.0]);
}

#[test]
fn play_moves_to_the_websocket_when_udp_fails_either_way_and_back_when_it_mends() {
    let served = Served::start("--mode flight");
    let tab = play_on(Path::Channel, &served, Guest::person("Ada"));
    for (up, down) in [(true, false), (false, true), (true, true)] {
        for (blocked, path) in [(Blocked { up, down }, Path::Socket), (OPEN, Path::Channel)] {
            tab.state().block_udp(blocked);
            tab.wait_to_play_on(path);
            wait_for_status(&served, "Ada", path);
        }
    }
    assert_eq!(player(&served, "Ada")["id"], 1, "it is the same connection");
}

#[test]
fn a_browser_whose_udp_is_blocked_from_the_start_plays_on_its_websocket() {
    let served = Served::start("--mode flight");
    let tab =
        Tab::open(served.address, Guest::person("Ada"), Some(Blocked { up: true, down: true })).unwrap();
    tab.wait_to_play_on(Path::Socket);
    wait_for_status(&served, "Ada", Path::Socket);
}

#[test]
fn a_tab_that_says_goodbye_frees_its_seat_and_one_that_vanishes_keeps_it() {
    let served = Served::start("--mode flight");
    let [polite, vanishing] = ["Ada", "Bob"].map(|name| play_on(Path::Channel, &served, Guest::person(name)));
    polite.state().leave();
    drop((polite, vanishing));
    eventually(|| player(&served, "Bob")["away"] == true);
    assert!(player(&served, "Ada").is_null());
    assert_eq!(tunnels(&served, "live"), 0.0);
}

#[test]
fn a_tab_that_is_cut_off_resumes_through_a_new_tunnel_without_the_password() {
    let served = Served::start("--mode flight --password sesame");
    let tabs = PATHS.map(|path| {
        let mut guest = Guest::person(&format!("{path:?}")).resuming();
        guest.request.password = Some("sesame".into());
        play_on(path, &served, guest)
    });
    let seats = tabs.each_ref().map(|tab| tab.state().client.room().me);
    for tab in &tabs {
        tab.state().cut();
    }
    for ((tab, path), seat) in tabs.iter().zip(PATHS).zip(seats) {
        eventually(|| player(&served, &format!("{path:?}"))["id"].as_u64() > Some(2));
        tab.wait_to_play_on(path);
        assert_eq!(tab.state().client.room().me, seat);
    }
    tabs[0].wait_for(|state| state.client.room().standings().len() == 2);
}

#[test]
fn a_kick_and_a_ban_reach_a_player_on_either_path_and_end_the_tunnel() {
    let served = Served::start("--mode flight");
    for (path, host) in PATHS.into_iter().zip([2, 3]) {
        let guest = Guest { address: loopback(host), ..Guest::person("Eve").resuming() };
        for (command, notice) in
            [("kick", "The host has removed you."), ("ban", "You are banned from this server.")]
        {
            let tab = play_on(path, &served, guest.clone());
            served.admin(&format!("{command} Eve --json")).json(0);
            tab.wait_for(|state| state.client.ended() == Some(&Ended::Goodbye(notice.into())));
            eventually(|| tunnels(&served, "live") == 0.0);
        }
        assert_eq!(Tab::open(served.address, guest, None).err().unwrap().code, RefusalCode::Banned);
    }
    assert_eq!(metric(&served, "refusals_total{reason=\"banned\"}"), 2.0);
    play_on(Path::Socket, &served, Guest::person("Ada"));
}

#[test]
fn an_address_has_one_share_of_seats_and_of_guesses_over_all_transports() {
    let mut served = Served::start("--mode flight --address-clients 2 --address-guesses 1 --password sesame");
    let guest = |name: &str, host, password: &str| {
        let mut guest = Guest { address: loopback(host), ..Guest::person(name) };
        guest.request.password = Some(password.into());
        guest
    };
    let refusal = |guest| Tab::open(served.address, guest, None).err().unwrap().code;
    let _ada = join(served.address, guest("Ada", 1, "sesame"));
    let _bob = play_on(Path::Channel, &served, guest("Bob", 1, "sesame"));
    assert_eq!(refusal(guest("Cy", 1, "sesame")), RefusalCode::TooMany);
    let _di = play_on(Path::Socket, &served, guest("Di", 2, "sesame"));
    assert_eq!(refusal(guest("Eve", 3, "guess")), RefusalCode::Password);
    assert_eq!(refusal(guest("Eve", 3, "sesame")), RefusalCode::TooMany);
    assert!(served.process.logged("refused address=127.0.0.3").contains("Password"));
}

#[test]
fn a_server_that_stops_tells_its_browsers_why() {
    let mut served = Served::start("--mode flight");
    let tabs = PATHS.map(|path| play_on(path, &served, Guest::person("Ada").resuming()));
    served.admin("say Bye --json").json(0);
    for tab in &tabs {
        tab.wait_for(|state| state.client.take_notices().contains(&Notice::Announced("Bye".into())));
    }
    served.process.signal("TERM");
    for tab in &tabs {
        tab.wait_for(|state| {
            state.client.ended() == Some(&Ended::Goodbye("The server is shutting down.".into()))
        });
    }
    assert_eq!(served.process.finish().code, Some(0));
}
