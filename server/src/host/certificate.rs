//! A certificate that browsers trust, from `--tls-cert` and `--tls-key`. Its files are read again as it is renewed.

use std::fmt::Display;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::Timestamp;
use rustls::ServerConfig;
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::CertifiedKey;
use sortie_protocol::PINNING_ALPN;
use tokio_rustls::TlsAcceptor;
use x509_cert::der::Decode;
use x509_cert::ext::pkix::SubjectAltName;
use x509_cert::ext::pkix::name::GeneralName;

use super::{identity, lock, store};
use crate::HostError;

const RELOAD_INTERVAL: Duration = Duration::from_secs(2);
/// A certificate may name a hundred hosts, and the server prints a link for each of the first few.
const MAX_NAMES: usize = 4;

/// The PEM files of a certificate that browsers trust. Both may be one file.
#[derive(Clone)]
pub struct CertificateFiles {
    /// The certificate, and after it those of its issuers.
    pub chain: PathBuf,
    /// Its private key.
    pub key: PathBuf,
}

/// What the files held when they were last good.
#[derive(Debug)]
struct Loaded {
    key: Arc<CertifiedKey>,
    /// As they are written in a link.
    names: Vec<String>,
    expires: Timestamp,
}

impl CertificateFiles {
    /// Fails as a server that started with them would.
    pub fn check(&self) -> Result<(), HostError> {
        self.parse(&self.read()?).map(drop)
    }

    /// The text of the chain's file, and of the key's.
    fn read(&self) -> Result<[String; 2], HostError> {
        let read = |file: &Path| match store::read(file) {
            Ok(Some(text)) => Ok(text),
            Ok(None) => Err(fault(file, "there is no such file")),
            Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
                Err(fault(file, "the server's user may not read it; give that user a copy"))
            }
            Err(cause) => Err(fault(file, format!("{cause}; it must be a file in PEM"))),
        };
        Ok([read(&self.chain)?, read(&self.key)?])
    }

    fn parse(&self, [chain, key]: &[String; 2]) -> Result<Loaded, HostError> {
        let damaged = |cause: &dyn Display| fault(&self.chain, format!("it is damaged ({cause})"));
        let chain: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(chain.as_bytes()).collect();
        let chain = chain.map_err(|cause| damaged(&cause))?;
        let missing = "it has no BEGIN CERTIFICATE line; --tls-cert takes a file such as fullchain.pem";
        let leaf = chain.first().ok_or_else(|| fault(&self.chain, missing))?;
        let leaf = x509_cert::Certificate::from_der(leaf).map_err(|cause| damaged(&cause))?;

        let key = parse_key(key).map_err(|cause| fault(&self.key, cause))?;
        let key = CertifiedKey::from_der(chain, key, &identity::provider()).map_err(|cause| match cause {
            rustls::Error::InconsistentKeys(_) => fault(
                &self.key,
                format!("it is not the key of the first certificate in {}", self.chain.display()),
            ),
            rustls::Error::InvalidCertificate(cause) => damaged(&cause),
            _ => fault(
                &self.key,
                "the key must be RSA of 2,048 to 4,096 bits, ECDSA on P-256 or P-384, or Ed25519",
            ),
        })?;

        let facts = leaf.tbs_certificate();
        let names = facts.get_extension::<SubjectAltName>().map_err(|cause| damaged(&cause))?;
        let names =
            names.iter().flat_map(|(_, names)| &names.0).filter_map(host_of).take(MAX_NAMES).collect();
        let expires = Timestamp::from_second(facts.validity().not_after.to_unix_duration().as_secs() as i64);
        Ok(Loaded { key: Arc::new(key), names, expires: expires.unwrap_or(Timestamp::MAX) })
    }
}

fn fault(file: &Path, cause: impl Display) -> HostError {
    HostError::Certificate(file.into(), cause.to_string())
}

fn parse_key(text: &str) -> Result<PrivateKeyDer<'static>, String> {
    if text.contains("BEGIN ENCRYPTED") || text.contains("Proc-Type: 4,ENCRYPTED") {
        return Err("the key has a passphrase; `openssl pkey` writes a copy without one".into());
    }
    PrivateKeyDer::from_pem_slice(text.as_bytes()).map_err(|cause| match cause {
        pem::Error::NoItemsFound => {
            "it has no private key; --tls-key takes a file such as privkey.pem".into()
        }
        cause => format!("it is damaged ({cause})"),
    })
}

/// A wildcard stands for no one host.
fn host_of(name: &GeneralName) -> Option<String> {
    match name {
        GeneralName::DnsName(name) => Some(name.to_string()).filter(|name| !name.contains('*')),
        GeneralName::IpAddress(octets) => match <[u8; 4]>::try_from(octets.as_bytes()) {
            Ok(v4) => Some(Ipv4Addr::from(v4).to_string()),
            Err(_) => Some(format!("[{}]", Ipv6Addr::from(<[u8; 16]>::try_from(octets.as_bytes()).ok()?))),
        },
        _ => None,
    }
}

/// Chooses the certificate for each TLS connection.
#[derive(Debug)]
pub(super) struct Certificates {
    identity: Arc<CertifiedKey>,
    for_browsers: Mutex<Option<Loaded>>,
}

impl Certificates {
    pub(super) fn new(identity: CertifiedKey, files: Option<&CertificateFiles>) -> Result<Self, HostError> {
        let for_browsers = files.map(|files| files.parse(&files.read()?)).transpose()?;
        Ok(Self { identity: Arc::new(identity), for_browsers: Mutex::new(for_browsers) })
    }

    pub(super) fn acceptor(self: &Arc<Self>) -> io::Result<TlsAcceptor> {
        let config = ServerConfig::builder_with_provider(Arc::new(identity::provider()))
            .with_protocol_versions(&[&rustls::version::TLS13])
            .map_err(io::Error::other)?
            .with_no_client_auth()
            .with_cert_resolver(self.clone());
        Ok(Arc::new(config).into())
    }

    /// The hosts for which browsers trust this server.
    pub(super) fn certified_names(&self) -> Vec<String> {
        lock(&self.for_browsers).as_ref().map(|loaded| loaded.names.clone()).unwrap_or_default()
    }

    /// Takes up each renewal, for ever. A renewal writes two files, so for a moment they may not match: the last good
    /// pair stays in use, and only a fault that is seen twice is logged.
    pub(super) async fn follow(self: Arc<Self>, files: CertificateFiles) -> io::Result<()> {
        let mut last_texts = None;
        let mut last_fault = None;
        let mut last_warning = None;
        loop {
            tokio::time::sleep(RELOAD_INTERVAL).await;
            let reloaded = files.read().and_then(|texts| {
                if last_texts.as_ref() != Some(&texts) {
                    self.replace(files.parse(&texts)?);
                    last_texts = Some(texts);
                }
                Ok(())
            });
            let fault =
                reloaded.err().map(|fault| format!("{fault} The certificate from before stays in use."));
            let warning =
                fault.clone().filter(|_| fault == last_fault).or_else(|| self.expiry_warning(&files));
            if let Some(warning) = warning.as_ref().filter(|_| warning != last_warning) {
                tracing::warn!("{warning}");
            }
            last_fault = fault;
            last_warning = warning;
        }
    }

    fn replace(&self, new: Loaded) {
        let mut current = lock(&self.for_browsers);
        if current.as_ref().is_none_or(|old| old.key.cert != new.key.cert) {
            tracing::info!(expires = %new.expires, "certificate renewed");
        }
        *current = Some(new);
    }

    fn expiry_warning(&self, files: &CertificateFiles) -> Option<String> {
        let expires = lock(&self.for_browsers).as_ref()?.expires;
        let file = files.chain.display();
        (expires < Timestamp::now()).then(|| {
            format!("The certificate in {file} expired at {expires}, so browsers refuse it; renew it.")
        })
    }
}

impl ResolvesServerCert for Certificates {
    /// The desktop game remembers a server's certificate, so it always gets the one that never changes.
    fn resolve(&self, hello: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let is_pinning = hello.alpn().is_some_and(|mut offered| offered.any(|name| name == PINNING_ALPN));
        let for_browsers = lock(&self.for_browsers).as_ref().map(|loaded| loaded.key.clone());
        Some(for_browsers.filter(|_| !is_pinning).unwrap_or_else(|| self.identity.clone()))
    }
}
