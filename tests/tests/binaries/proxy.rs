//! The recipe in `deploy/nginx.conf`, with a real nginx, on a machine of the test's own.

use std::fs;
use std::net::{Ipv4Addr, TcpStream};
use std::process::Command;

use rustls::{ClientConnection, StreamOwned};
use serde::Serialize;
use serde_json::json;
use sortie_protocol::feed::{FeedMessage, FeedStatus};
use sortie_protocol::tunnel::{Handshake, ROUTE, TunnelAnswer, TunnelRequest};
use sortie_protocol::{Reason, RefusalCode};
use sortie_tests::{Finished, Guest, Island, Running, Served, eventually, server_command, skip};
use tempfile::TempDir;
use tungstenite::Message;
use tungstenite::client::ClientRequestBuilder;

use crate::web_client::{Answer, Authority, MODULE, PAGE, SITE, bundle, get, plain, post_join, send};
use crate::{repository, write};

const NGINX: &str = "/usr/sbin/nginx";
/// The island has these addresses. A connection to one of them also comes from it.
const ADA: Ipv4Addr = Ipv4Addr::new(192, 0, 2, 7);
const EVE: Ipv4Addr = Ipv4Addr::new(192, 0, 2, 8);

/// What Debian's `nginx.conf` puts round the recipe, with every file kept in the test's folder.
const MAIN_CONFIG: &str = "daemon off; master_process off; user root; pid nginx.pid; events {}
    http {
        access_log off; client_body_temp_path temp; proxy_temp_path temp;
        fastcgi_temp_path temp; scgi_temp_path temp; uwsgi_temp_path temp;
        include recipe.conf;
    }";

struct Proxied {
    served: Served,
    authority: Authority,
    _nginx: Running,
    _folder: TempDir,
}

impl Proxied {
    /// Starts the server as the recipe says to, and nginx before it. None if the test runs elsewhere, or is skipped.
    fn start(args: &str) -> Option<Self> {
        if !fs::exists(NGINX).unwrap() {
            skip("there is no nginx");
            return None;
        }
        Island::enter(&format!("{ADA} {SITE}\n"))?;
        for address in [ADA, EVE] {
            let added =
                Finished::of(Command::new("ip").args(["address", "add", &address.to_string(), "dev", "lo"]));
            assert_eq!(added.code, Some(0), "{added:?}");
        }
        let (folder, authority) = (bundle(), Authority::new());
        let [chain, key] = authority.issue(2200);
        write(&folder, "fullchain.pem", chain);
        write(&folder, "privkey.pem", key);
        let recipe = fs::read_to_string(repository().join("deploy/nginx.conf")).unwrap();
        write(&folder, "recipe.conf", recipe.replace(&format!("/etc/letsencrypt/live/{SITE}/"), ""));

        let flags = recipe.lines().find_map(|line| line.split_once("  sortie-server ")).unwrap().1;
        let mut command = server_command(&format!("{flags} --mode flight --web web {args}"));
        let served = Served::by(command.current_dir(&folder));
        let config = write(&folder, "nginx.conf", MAIN_CONFIG);
        let mut nginx = Command::new(NGINX);
        let mut nginx =
            Running::start(nginx.args(["-e", "stderr", "-p"]).arg(folder.path()).arg("-c").arg(config));
        eventually(|| {
            assert!(nginx.is_running(), "{:?}", nginx.finish());
            TcpStream::connect((ADA, 443)).is_ok()
        });
        Some(Self { served, authority, _nginx: nginx, _folder: folder })
    }

    fn connect(&self, player: Ipv4Addr) -> StreamOwned<ClientConnection, TcpStream> {
        self.authority.connect((player, 443).into())
    }

    /// Asks for a seat as the page does.
    fn join_by_websocket(&self, player: Ipv4Addr) -> TunnelAnswer {
        let request = TunnelRequest { join: Guest::person("Ada").request, offer: None };
        serde_json::from_slice(&self.ask_by_websocket(player, &request)()).unwrap()
    }

    /// Seals a request, and gives a reader of the messages that answer it. Each player claims to be a third address.
    fn ask_by_websocket<T: Serialize>(
        &self,
        player: Ipv4Addr,
        document: &T,
    ) -> impl FnMut() -> Vec<u8> + use<T> {
        let request = ClientRequestBuilder::new(format!("wss://{SITE}/{ROUTE}").parse().unwrap())
            .with_header("Origin", format!("https://{SITE}"))
            .with_header("X-Forwarded-For", "198.51.100.1");
        let (mut socket, _) = tungstenite::client(request, self.connect(player)).unwrap();
        let (handshake, hello) = Handshake::start();
        socket.send(Message::binary(hello)).unwrap();
        let mut seal = handshake.finish(&socket.read().unwrap().into_data()).unwrap();
        socket.send(Message::binary(seal.seal(document).unwrap())).unwrap();
        move || loop {
            if let Message::Binary(message) = socket.read().unwrap() {
                return seal.open_bytes(&message).unwrap();
            }
        }
    }
}

#[test]
fn the_page_and_its_websocket_pass_through_and_a_ban_sees_the_player() {
    let Some(mut proxied) = Proxied::start("") else { return };
    assert!(proxied.served.process.logged("link=").contains(&format!("link=https://{SITE}/")));
    assert_eq!(get(plain((ADA, 80).into()), "/", &[]).header("location"), format!("https://{SITE}/"));
    assert_eq!(get(proxied.connect(ADA), "/", &[]).text(), PAGE);
    assert_eq!(get(proxied.connect(ADA), MODULE, &["Accept-Encoding: gzip"]).text(), "compressed");

    assert!(matches!(proxied.join_by_websocket(EVE), TunnelAnswer::Admitted { .. }));
    proxied.served.admin(&format!("ban {EVE} --json")).json(0);
    let TunnelAnswer::Refused(refusal) = proxied.join_by_websocket(EVE) else { panic!("Eve got in") };
    assert_eq!(refusal.code, RefusalCode::Banned);
    assert!(matches!(proxied.join_by_websocket(ADA), TunnelAnswer::Admitted { .. }));

    // She gains nothing by going round the proxy and writing its headers herself.
    let claims = ["X-Forwarded-For: 198.51.100.1", "X-Forwarded-Proto: https"];
    assert_eq!(post_join(plain((EVE, 7777).into()), &claims).json()["reason"], "not_encrypted");
    let foreign = ["Origin: https://example.net", "X-Forwarded-Host: example.net"];
    assert_eq!(post_join(proxied.connect(ADA), &foreign).json()["reason"], "other_site");
}

#[test]
fn a_spectators_feed_flows_through_and_the_matches_take_the_password_that_came_over_https() {
    let Some(proxied) = Proxied::start("--password sesame") else { return };
    let request = json!({"watch": {"version": sortie_protocol::VERSION, "password": "sesame"}});
    let mut next_message = proxied.ask_by_websocket(EVE, &request);
    for _ in 0..3 {
        assert_eq!(next_message(), FeedMessage::Status(FeedStatus::NobodyPlaying).encode());
    }
    assert_eq!(proxied.served.admin("status --json").json(0)["spectators"][0]["address"], EVE.to_string());
    assert_eq!(get(proxied.connect(ADA), "/matches", &[]).status, 401);
    assert_eq!(get(proxied.connect(ADA), "/matches", &["Authorization: Basic OnNlc2FtZQ=="]).status, 200);
}

#[test]
fn each_player_has_their_own_limits() {
    let Some(proxied) = Proxied::start("--address-connections 2 --address-guesses 1 --password sesame")
    else {
        return;
    };
    let guess = |player| {
        let mut stream = proxied.connect(player);
        let body = json!({"version": sortie_protocol::VERSION, "password": "guess"});
        send(&mut stream, "POST /v1/join", &[], &body.to_string());
        Answer::head_from(&mut stream).status
    };
    assert_eq!([EVE, EVE, ADA].map(guess), [403, 429, 403]);

    let _downloads = [EVE, EVE, ADA].map(|player| {
        let mut stream = proxied.connect(player);
        send(&mut stream, &format!("GET {MODULE}"), &[], "");
        assert_eq!(Answer::head_from(&mut stream).status, 200);
        stream
    });
    assert_eq!(get(proxied.connect(EVE), "/", &[]).json()["reason"], json!(Reason::TooManyConnections));
    assert_eq!(get(proxied.connect(ADA), "/", &[]).text(), PAGE);
}

#[test]
fn the_desktop_game_is_sent_from_the_proxy_to_the_games_own_port_and_plays_there() {
    let Some(proxied) = Proxied::start("") else { return };
    let by_link = Finished::of(&mut server_command(&format!("bots --seconds 1 --connect https://{SITE}/")));
    assert!(by_link.complaint().ends_with(&format!("join {SITE}:7777.")), "{by_link:?}");

    let _bots = Running::start(&mut server_command(&format!("bots --connect {SITE}")));
    let mut status = json!(null);
    eventually(|| {
        status = proxied.served.admin("status --json").json(0);
        status["players"][0].is_object()
    });
    assert_eq!(status["players"][0]["address"], ADA.to_string());
}
