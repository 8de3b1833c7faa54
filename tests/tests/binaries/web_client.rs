//! What the tests of the page share: a bundle, a certificate authority, and HTTP that is sent exactly as written.

use std::fs;
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use serde_json::{Value, json};
use sortie_protocol::VERSION;
use tempfile::TempDir;

pub(crate) const SITE: &str = "game.example.org";
pub(crate) const PAGE: &str = "<title>The page</title>";
pub(crate) const MODULE: &str = "/app/0123abcd/sortie_bg.wasm";
/// Far more than the sockets between two ends will hold.
pub(crate) const MODULE_BYTES: usize = 32 << 20;
/// Only a hang takes this long.
const TIMEOUT: Duration = Duration::from_secs(120);

/// A folder with a stand-in bundle in `web`. The server never unpacks a compressed copy, so these only say what
/// they are.
pub(crate) fn bundle() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let web = folder.path().join("web");
    fs::create_dir_all(web.join("app/0123abcd")).unwrap();
    for (path, text) in
        [("index.html", PAGE), ("app/0123abcd/main.js", "play()"), ("app/0123abcd/page.css", "")]
    {
        fs::write(web.join(path), text).unwrap();
    }
    fs::File::create(web.join(&MODULE[1..])).unwrap().set_len(MODULE_BYTES as u64).unwrap();
    fs::write(web.join(&MODULE[1..]).with_added_extension("gz"), "compressed").unwrap();
    folder
}

#[derive(Debug)]
pub(crate) struct Answer {
    pub(crate) status: u16,
    head: String,
    pub(crate) body: Vec<u8>,
}

impl Answer {
    /// Reads as far as the end of the head, and no further.
    pub(crate) fn head_from(stream: &mut impl Read) -> Self {
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") {
            let mut byte = [0];
            stream.read_exact(&mut byte).unwrap();
            head.extend(byte);
        }
        let head = String::from_utf8(head).unwrap().to_lowercase();
        Self { status: head.split(' ').nth(1).unwrap().parse().unwrap(), head, body: Vec::new() }
    }

    /// In lower case, or empty if there is none.
    pub(crate) fn header(&self, name: &str) -> &str {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap_or_default()
    }

    pub(crate) fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}

pub(crate) fn plain(address: SocketAddr) -> TcpStream {
    let stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(TIMEOUT)).unwrap();
    stream
}

/// Sends a request for [`SITE`]. `line` is its method and its path.
pub(crate) fn send(stream: &mut impl Write, line: &str, headers: &[&str], body: &str) {
    let headers: String = headers.iter().flat_map(|header| [header, "\r\n"]).collect();
    let length = body.len();
    let request = format!(
        "{line} HTTP/1.1\r\nHost: {SITE}\r\nConnection: close\r\nContent-Length: {length}\r\n{headers}\r\n{body}"
    );
    stream.write_all(request.as_bytes()).unwrap();
}

fn exchange(mut stream: impl Read + Write, line: &str, headers: &[&str], body: &str) -> Answer {
    send(&mut stream, line, headers, body);
    let mut answer = Answer::head_from(&mut stream);
    _ = stream.read_to_end(&mut answer.body);
    answer
}

pub(crate) fn get(stream: impl Read + Write, path: &str, headers: &[&str]) -> Answer {
    exchange(stream, &format!("GET {path}"), headers, "")
}

pub(crate) fn post_join(stream: impl Read + Write, headers: &[&str]) -> Answer {
    exchange(stream, "POST /v1/join", headers, &json!({"version": VERSION, "name": "Ada"}).to_string())
}

/// A root, and an intermediate that it has signed, as public authorities have.
pub(crate) struct Authority {
    root: CertifiedIssuer<'static, KeyPair>,
    intermediate: CertifiedIssuer<'static, KeyPair>,
}

impl Authority {
    pub(crate) fn new() -> Self {
        let named = |name: &str| {
            let mut params = CertificateParams::default();
            params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
            params.distinguished_name.push(DnType::CommonName, name);
            params
        };
        let root = CertifiedIssuer::self_signed(named("Root"), KeyPair::generate().unwrap()).unwrap();
        let intermediate = CertifiedIssuer::signed_by(named("Middle"), KeyPair::generate().unwrap(), &root);
        Self { intermediate: intermediate.unwrap(), root }
    }

    /// The texts of a new `fullchain.pem` and `privkey.pem` for [`SITE`], good until that year.
    pub(crate) fn issue(&self, last_year: i32) -> [String; 2] {
        let key = KeyPair::generate().unwrap();
        let mut params = CertificateParams::new(["*.example.org".into(), SITE.into()]).unwrap();
        params.not_after = rcgen::date_time_ymd(last_year, 1, 1);
        let leaf = params.signed_by(&key, &self.intermediate).unwrap();
        [leaf.pem() + &self.intermediate.pem(), key.serialize_pem()]
    }

    /// Connects as a browser does that trusts only this root. The handshake must succeed.
    #[expect(deprecated, reason = "ring is the provider that the programs link")]
    pub(crate) fn connect(&self, address: SocketAddr) -> StreamOwned<ClientConnection, TcpStream> {
        let mut roots = RootCertStore::empty();
        roots.add(self.root.der().clone()).unwrap();
        let mut config =
            ClientConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()))
                .with_safe_default_protocol_versions()
                .unwrap()
                .with_root_certificates(roots)
                .with_no_client_auth();
        config.alpn_protocols = vec![b"http/1.1".into()];
        let mut tls = ClientConnection::new(Arc::new(config), SITE.try_into().unwrap()).unwrap();
        let mut tcp = plain(address);
        tls.complete_io(&mut tcp).unwrap();
        StreamOwned::new(tls, tcp)
    }
}
