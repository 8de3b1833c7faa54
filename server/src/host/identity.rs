//! The certificate by which clients recognise a server.

use std::error::Error;
use std::io;
use std::path::{Path, PathBuf};

use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::CertifiedKey;
use sortie_netclient::Fingerprint;

use super::store;
use crate::HostError;

/// The certificate and its key, in PEM. They share a file so that one rename stores both.
const FILE: &str = "identity.pem";

type Failure = Box<dyn Error>;

/// The dedicated server's data folder, unless it is given another.
pub fn usual_data_dir() -> Option<PathBuf> {
    Some(directories::ProjectDirs::from("", "", "sortie-server")?.data_dir().to_owned())
}

/// The data folder of a server that is hosted from the game's menu, given the game's own.
pub fn hosted_data_dir(game_data_dir: &Path) -> PathBuf {
    game_data_dir.join("host")
}

/// The certificates of the servers that this user runs from their usual data folders, or from `other_data_dir`.
pub fn own_certificates(other_data_dir: Option<&Path>) -> Vec<Fingerprint> {
    let folders = usual_folders().into_iter().chain(other_data_dir.map(Path::to_owned));
    let fingerprint_in = |folder: PathBuf| {
        let pem = store::read(&folder.join(FILE)).ok()??;
        Some(Fingerprint::of(&CertificateDer::from_pem_slice(pem.as_bytes()).ok()?))
    };
    folders.filter_map(fingerprint_in).collect()
}

/// The certificate in `data_dir`, which is made on first start. A damaged one is an error and is
/// left alone: replacing it would make every player's client distrust the server.
pub(super) fn load(data_dir: Option<&Path>) -> Result<(CertifiedKey, Fingerprint), HostError> {
    let file = data_dir.unwrap_or(Path::new("")).join(FILE);
    let pem = match data_dir {
        Some(folder) => store::read_or_create(&file, || borrow_for(folder).map_or_else(generate, Ok)),
        None => generate(),
    };
    pem.map_err(Failure::from)
        .and_then(|pem| parse(&pem))
        .map_err(|cause| HostError::Identity(file, cause.to_string()))
}

/// Those of the dedicated server, and of games hosted from the menu.
fn usual_folders() -> Vec<PathBuf> {
    let game = directories::ProjectDirs::from("", "", "sortie");
    usual_data_dir().into_iter().chain(game.map(|dirs| hosted_data_dir(dirs.data_dir()))).collect()
}

/// Friends reach a user's dedicated server and their hosted games at one address. So whichever starts second
/// copies the certificate of the first.
fn borrow_for(folder: &Path) -> Option<String> {
    let usual = usual_folders();
    if !usual.iter().any(|it| it == folder) {
        return None;
    }
    let identity_in = |folder: &PathBuf| store::read(&folder.join(FILE)).ok()?;
    usual.iter().filter_map(identity_in).find(|pem| parse(pem).is_ok())
}

fn generate() -> io::Result<String> {
    let identity = rcgen::generate_simple_self_signed(["sortie".to_owned()]).map_err(io::Error::other)?;
    Ok(identity.cert.pem() + &identity.signing_key.serialize_pem())
}

fn parse(pem: &str) -> Result<(CertifiedKey, Fingerprint), Failure> {
    let damaged = |cause| format!("it is damaged ({cause}); restore it, or delete it to make a new one");
    let certificate = CertificateDer::from_pem_slice(pem.as_bytes()).map_err(damaged)?;
    let key = PrivateKeyDer::from_pem_slice(pem.as_bytes()).map_err(damaged)?;
    let fingerprint = Fingerprint::of(&certificate);
    Ok((CertifiedKey::from_der(vec![certificate], key, &provider())?, fingerprint))
}

#[expect(deprecated, reason = "ring lacks post-quantum key exchange, as netcode does")]
pub(super) fn provider() -> CryptoProvider {
    rustls::crypto::ring::default_provider()
}
