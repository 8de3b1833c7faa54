//! The server under a stand-in for Agones's sidecar.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::json;
use sortie_netclient::Ended;
use sortie_tests::{Finished, Guest, Served, eventually, server_command};

use crate::{join, wait_for};

const SERVE: &str = "--bind 127.0.0.1 --port 0 --mode deathmatch";

/// A mock of the sidecar. With no state it hangs up on every caller, as if it had yet to start.
#[derive(Clone, Default)]
struct Sidecar(Arc<Mutex<Record>>);

#[derive(Default)]
struct Record {
    state: Option<&'static str>,
    pings: usize,
    changes: Vec<&'static str>,
}

impl Sidecar {
    fn serve(&self) -> Served {
        let (listener, sidecar) = (TcpListener::bind("127.0.0.1:0").unwrap(), self.clone());
        let port = listener.local_addr().unwrap().port();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                _ = sidecar.answer(&stream);
            }
        });
        serve(port)
    }

    fn with<T>(&self, action: impl FnOnce(&mut Record) -> T) -> T {
        action(&mut self.0.lock().unwrap())
    }

    fn await_pings(&self, more: usize) {
        let wanted = self.with(|it| it.pings + more);
        eventually(|| self.with(|it| it.pings >= wanted));
    }

    fn answer(&self, mut stream: &TcpStream) -> Option<()> {
        let mut reader = BufReader::new(stream);
        let head: Vec<_> =
            reader.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let body = std::io::read_to_string(reader.take(length.unwrap_or(0))).ok()?;
        let answer = self.with(|record| {
            let state = record.state?;
            let change = match (head.first()?.strip_suffix(" HTTP/1.1")?, body.as_str()) {
                ("GET /gameserver", "") => {
                    return Some(
                        json!({"object_meta": {"name": "one"}, "status": {"state": state, "ports": []}}),
                    );
                }
                ("POST /health", "{}") => {
                    record.pings += 1;
                    return Some(json!({}));
                }
                ("POST /ready", "{}") => "Ready",
                ("POST /allocate", "{}") => "Allocated",
                ("POST /shutdown", "{}") => "Shutdown",
                _ => "Error",
            };
            record.state = Some(change);
            record.changes.push(change);
            Some(json!({}))
        })?;
        write!(stream, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{answer}").ok()
    }
}

fn serve(sidecar_port: u16) -> Served {
    Served::by(server_command(SERVE).env("AGONES_SDK_HTTP_PORT", sidecar_port.to_string()))
}

#[test]
fn it_waits_for_the_sidecar_then_is_ready_allocated_by_a_client_and_shut_down() {
    let sidecar = Sidecar::default();
    let mut served = sidecar.serve();
    served.process.logged("waiting for Agones");
    sidecar.with(|it| it.state = Some("Scheduled"));
    sidecar.await_pings(3);
    // The room's fill-in bots are not clients.
    assert_eq!(sidecar.with(|it| it.changes.clone()), ["Ready"]);

    let ada = join(served.address, Guest::person("Ada"));
    sidecar.await_pings(3);
    assert_eq!(sidecar.with(|it| it.changes.clone()), ["Ready", "Allocated"]);

    served.process.signal("TERM");
    assert_eq!(served.process.finish().code, Some(0));
    assert_eq!(sidecar.with(|it| it.changes.clone()), ["Ready", "Allocated", "Shutdown"]);
    wait_for(&ada, |client| matches!(client.ended(), Some(Ended::Goodbye(_))));
}

#[test]
fn a_sidecar_that_never_answers_hinders_neither_play_nor_the_stop() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut served = serve(silent.local_addr().unwrap().port());
    let ada = join(served.address, Guest::person("Ada"));
    served.process.signal("TERM");
    assert_eq!(served.process.finish().code, Some(0));
    wait_for(&ada, |client| matches!(client.ended(), Some(Ended::Goodbye(_))));
}

#[test]
fn a_sidecar_port_that_is_no_port_is_named() {
    let finished = Finished::of(server_command(SERVE).env("AGONES_SDK_HTTP_PORT", "99999"));
    assert_eq!(finished.complaint(), "AGONES_SDK_HTTP_PORT is \"99999\", which is not a port.");
}

#[test]
#[ignore = "takes two minutes"]
fn allocated_from_outside_and_left_empty_it_asks_to_be_shut_down() {
    let sidecar = Sidecar::default();
    sidecar.with(|it| it.state = Some("Scheduled"));
    let mut served = sidecar.serve();
    sidecar.await_pings(2);
    let allocated = Instant::now();
    sidecar.with(|it| it.state = Some("Allocated"));
    eventually(|| sidecar.with(|it| it.changes == ["Ready", "Shutdown"]));
    assert!(allocated.elapsed().as_secs() >= 120);
    // Kubernetes would start it again if it exited before its pod is deleted.
    sidecar.await_pings(2);
    assert!(served.process.is_running());
}
