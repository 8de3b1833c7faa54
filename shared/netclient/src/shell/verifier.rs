//! Checks a server's certificate by its fingerprint, as servers sign their own.

use std::sync::{Arc, OnceLock};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, CryptoProvider};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, Error, SignatureScheme};
use sortie_protocol::PINNING_ALPN;

use crate::Fingerprint;

/// Notes the fingerprint of the server's certificate. If that is not the required one, it ends the handshake
/// before any request is sent.
#[derive(Debug)]
pub(super) struct FingerprintVerifier {
    required: Option<Fingerprint>,
    pub(super) seen: OnceLock<Fingerprint>,
    provider: Arc<CryptoProvider>,
}

impl FingerprintVerifier {
    #[expect(
        deprecated,
        reason = "ring lacks post-quantum key exchange, as netcode does; aws-lc takes minutes to build"
    )]
    pub(super) fn new(required: Option<Fingerprint>) -> Arc<Self> {
        Arc::new(Self {
            required,
            seen: OnceLock::new(),
            provider: Arc::new(crypto::ring::default_provider()),
        })
    }

    /// Whether a server has shown a certificate other than the required one.
    pub(super) fn saw_mismatch(&self) -> bool {
        self.required.as_ref().zip(self.seen.get()).is_some_and(|(required, seen)| required != seen)
    }

    pub(super) fn tls_config(self: &Arc<Self>) -> ClientConfig {
        let mut config = ClientConfig::builder_with_provider(self.provider.clone())
            .with_protocol_versions(&[&rustls::version::TLS13])
            .expect("ring supports TLS 1.3")
            .dangerous()
            .with_custom_certificate_verifier(self.clone())
            .with_no_client_auth();
        config.alpn_protocols = vec![b"http/1.1".into(), PINNING_ALPN.into()];
        config
    }
}

impl ServerCertVerifier for FingerprintVerifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let fingerprint = Fingerprint::of(certificate);
        let is_same_as_before = *self.seen.get_or_init(|| fingerprint) == fingerprint;
        if is_same_as_before && !self.saw_mismatch() {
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
