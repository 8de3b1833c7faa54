//! `--tls-cert` and `--tls-key`: a certificate for browsers, beside the server's own.

use std::fs;
use std::process::Command;

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use sortie_tests::{Finished, Guest, Served, server_command, skip};
use tempfile::TempDir;

use crate::web_client::{Authority, PAGE, SITE, bundle, get, plain, post_join};
use crate::{dialler, write};

const FAR_OFF_YEAR: i32 = 2200;
const SERVE: &str = "--bind 127.0.0.1 --port 0 --mode flight --web web";

/// A server with those texts for its two files.
fn command(folder: &TempDir, [chain, key]: &[String; 2]) -> Command {
    write(folder, "fullchain.pem", chain);
    write(folder, "privkey.pem", key);
    let mut command = server_command(&format!("{SERVE} --tls-cert fullchain.pem --tls-key privkey.pem"));
    command.current_dir(folder);
    command
}

#[test]
fn a_browser_gets_the_page_with_or_without_tls_and_only_this_sites_page_may_join() {
    let (folder, authority) = (bundle(), Authority::new());
    let mut served = Served::by(&mut command(&folder, &authority.issue(FAR_OFF_YEAR)));
    let link = format!("link=https://{SITE}:{}/", served.address.port());
    assert!(served.process.logged("link=").contains(&link));
    assert_eq!(get(authority.connect(served.address), "/", &[]).text(), PAGE);
    assert_eq!(get(plain(served.address), "/", &[]).text(), PAGE);

    let join_from = |page: &str| post_join(authority.connect(served.address), &[&format!("Origin: {page}")]);
    assert!(join_from(&format!("https://{SITE}")).json()["token"].is_string());
    for page in ["https://example.net", "null"] {
        assert_eq!(join_from(page).json()["reason"], "other_site");
    }
}

#[test]
fn a_renewal_reaches_browsers_with_no_restart_and_the_desktop_game_never_sees_it() {
    let (folder, authority) = (bundle(), Authority::new());
    let [old, new] = [(); 2].map(|()| authority.issue(FAR_OFF_YEAR));
    let mut served = Served::by(&mut command(&folder, &old));
    let address = served.address;
    let is_shown = |[chain, _]: &[String; 2]| {
        let leaf = CertificateDer::from_pem_slice(chain.as_bytes()).unwrap();
        authority.connect(address).conn.peer_certificates().unwrap()[0] == leaf
    };
    let desktop = dialler(address).remembering_in(folder.path());
    desktop.join(&Guest::person("Ada").request).unwrap();
    let known = fs::read_to_string(folder.path().join("known_servers")).unwrap();
    let listening = served.process.logged("listening");
    assert!(known.contains(listening.split("fingerprint=").nth(1).unwrap().trim()), "{known} {listening}");

    write(&folder, "fullchain.pem", &new[0]);
    assert!(served.process.logged("stays in use").contains("not the key of the first certificate"));
    assert!(is_shown(&old));
    write(&folder, "privkey.pem", &new[1]);
    served.process.logged("certificate renewed");
    assert!(is_shown(&new));
    desktop.join(&Guest::person("Ada").request).unwrap();
}

#[test]
fn a_certificate_that_has_expired_is_named_in_the_log() {
    let folder = bundle();
    let mut served = Served::by(&mut command(&folder, &Authority::new().issue(2001)));
    assert!(served.process.logged("expired").contains("fullchain.pem expired at 2001-01-01"));
}

#[test]
fn a_fault_in_either_file_stops_the_server_with_the_files_name_and_what_to_do() {
    let (folder, authority) = (bundle(), Authority::new());
    let [[chain, key], [_, other_key]] = [(); 2].map(|()| authority.issue(FAR_OFF_YEAR));
    for (chain, key, words) in [
        (key.clone(), chain.clone(), "fullchain.pem for TLS: it has no BEGIN CERTIFICATE"),
        (chain.clone(), chain.clone(), "privkey.pem for TLS: it has no private key"),
        (chain.clone(), other_key, "privkey.pem for TLS: it is not the key of the first certificate"),
        (chain[..200].into(), key.clone(), "fullchain.pem for TLS: it is damaged"),
        (chain.clone(), key.replace("PRIVATE", "ENCRYPTED PRIVATE"), "the key has a passphrase"),
    ] {
        let finished = Finished::of(&mut command(&folder, &[chain, key]));
        assert!(finished.complaint().contains(words), "{finished:?}");
    }
    let run = |args: &str| Finished::of(server_command(args).current_dir(&folder));
    assert!(run(&format!("{SERVE} --tls-cert fullchain.pem")).complaint().contains("go together"));
    write(&folder, "sortie.toml", "mode = 'flight'\ntls_cert = 'gone.pem'\ntls_key = 'privkey.pem'");
    assert!(
        run("check --config sortie.toml").complaint().contains("gone.pem for TLS: there is no such file")
    );
}

#[test]
fn each_form_of_pem_that_tools_write_is_read() {
    if Command::new("openssl").arg("version").output().is_err() {
        return skip("there is no openssl");
    }
    let folder = bundle();
    let certify =
        format!("openssl req -x509 -key key -subj /CN=x -addext subjectAltName=DNS:{SITE} -out cert");
    for (make_key, rewrite) in [
        ("genpkey -algorithm RSA", ":"),
        ("genrsa -traditional", "sed -i 's/$/\\r/' cert key"),
        ("ecparam -genkey -name prime256v1", "cat key cert > both; cp both key; cp both cert"),
        ("ecparam -genkey -name secp384r1", "openssl x509 -text -in cert > both; cp both cert"),
        ("genpkey -algorithm ed25519", "printf '\\357\\273\\277' | cat - cert > both; cp both cert"),
    ] {
        let script = format!("openssl {make_key} > key; {certify}; {rewrite}");
        let made = Finished::of(Command::new("sh").args(["-ec", &script]).current_dir(&folder));
        assert_eq!(made.code, Some(0), "{made:?}");
        let texts = ["cert", "key"].map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
        assert!(
            Served::by(&mut command(&folder, &texts)).process.logged("link=").contains(SITE),
            "{make_key}"
        );
    }
}
