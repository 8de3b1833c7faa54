//! Trust on first use. Servers sign their own certificates, so what a client can check is that a server
//! is the one that it met before.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, CryptoProvider};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, Error, SignatureScheme};
use sha2::{Digest, Sha256};

use crate::Address;

/// A later format says so in a line of `version N`.
const FILE_VERSION: u32 = 1;

/// The fingerprint stored for `address`, in a file with a line of `HOST:PORT FINGERPRINT` for each server.
pub(super) fn recall(file: &Path, address: &Address) -> io::Result<Option<String>> {
    let text = match fs::read_to_string(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        other => other?,
    };
    let mut lines = text.trim_start_matches('\u{feff}').lines();
    let version_in = |line: &str| line.trim().strip_prefix("version ")?.trim().parse().ok();
    if lines.clone().find_map(version_in) > Some(FILE_VERSION) {
        return Err(io::Error::other("it is from a newer Sortie; update the game"));
    }
    let fingerprint_in = |line: &str| {
        let (host, fingerprint) = line.trim().split_once(char::is_whitespace)?;
        (host.parse().as_ref() == Ok(address)).then(|| fingerprint.trim().to_ascii_lowercase())
    };
    Ok(lines.find_map(fingerprint_in))
}

/// Appends, so that two clients at once lose nothing. The line break goes first, as an editor may have
/// left none at the end.
pub(super) fn remember(file: &Path, address: &Address, fingerprint: &str) -> io::Result<()> {
    file.parent().map(fs::create_dir_all).transpose()?;
    OpenOptions::new()
        .create(true)
        .append(true)
        .open(file)?
        .write_all(format!("\n{address} {fingerprint}").as_bytes())
}

/// Notes the certificate's fingerprint, and ends the handshake, before any request is sent, if it is
/// not the one required.
#[derive(Debug)]
pub(super) struct Verifier {
    required: Option<String>,
    pub(super) seen: OnceLock<String>,
    provider: Arc<CryptoProvider>,
}

impl Verifier {
    #[expect(
        deprecated,
        reason = "ring lacks post-quantum key exchange, as netcode does; aws-lc takes minutes to build"
    )]
    pub(super) fn new(required: Option<String>) -> Arc<Self> {
        Arc::new(Self {
            required,
            seen: OnceLock::new(),
            provider: Arc::new(crypto::ring::default_provider()),
        })
    }

    pub(super) fn has_refused(&self) -> bool {
        self.required.as_ref().zip(self.seen.get()).is_some_and(|(required, seen)| required != seen)
    }

    pub(super) fn tls(self: &Arc<Self>) -> ClientConfig {
        ClientConfig::builder_with_provider(self.provider.clone())
            .with_protocol_versions(&[&rustls::version::TLS13])
            .expect("ring supports TLS 1.3")
            .dangerous()
            .with_custom_certificate_verifier(self.clone())
            .with_no_client_auth()
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let fingerprint = hex::encode(Sha256::digest(certificate));
        let is_same_as_before = *self.seen.get_or_init(|| fingerprint.clone()) == fingerprint;
        if is_same_as_before && !self.has_refused() {
            Ok(ServerCertVerified::assertion())
        } else {
            Err(CertificateError::ApplicationVerificationFailure.into())
        }
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Err(rustls::PeerIncompatible::Tls12NotOffered.into())
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        crypto::verify_tls13_signature(
            message,
            certificate,
            signature,
            &self.provider.signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_was_edited_on_windows_still_knows_its_servers_and_takes_more() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("known_servers");
        fs::write(&file, "\u{feff}One.example  AB12 \r\n\r\n two.example:9\tcd34").unwrap();
        remember(&file, &"::1".parse().unwrap(), "ef56").unwrap();
        let known = ["one.example:7777", "two.example:9", "[::1]", "two.example"];
        let known = known.map(|host| recall(&file, &host.parse().unwrap()).unwrap());
        assert_eq!(known.each_ref().map(Option::as_deref), [Some("ab12"), Some("cd34"), Some("ef56"), None]);
    }
}
