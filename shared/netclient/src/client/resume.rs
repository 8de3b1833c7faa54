//! Coming back to a seat after the connection has been lost.

use std::time::Duration;

use sortie_core::clean_text;
use sortie_protocol::{JoinRequest, MAX_NOTICE_CHARS, RESUME_WITHIN_S, Refusal, RefusalCode, VERSION};

use super::Client;
use crate::connection::Connection;
use crate::{Ended, Fingerprint, Ticket};

/// From the start of one attempt to that of the next, so that one which is slow to fail costs no more.
const RETRY_AFTER: Duration = Duration::from_millis(500);
const GIVE_UP_AFTER: Duration = Duration::from_secs(RESUME_WITHIN_S as u64);

/// From the loss of a connection until the server's welcome on a new one.
pub(super) struct Outage {
    began: Duration,
    /// What the player is told if the time runs out.
    cause: Ended,
    stage: Stage,
    may_ask_at: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Waiting,
    Asked,
    Connecting,
}

impl Client {
    /// Has it try to come back to its seat when the connection is lost. The caller must then carry each
    /// [`take_resume_request`](Self::take_resume_request) to the server, and the answer to [`resume`](Self::resume).
    pub fn with_resume(self) -> Self {
        Self { can_resume: true, ..self }
    }

    /// Whether it has lost the connection, and has not given up.
    pub fn is_resuming(&self) -> bool {
        self.outage.is_some() && self.ended.is_none()
    }

    /// The join to ask for now, if one is due.
    pub fn take_resume_request(&mut self) -> Option<JoinRequest> {
        self.outage
            .as_mut()
            .filter(|_| self.ended.is_none())?
            .take_request(self.now, &self.connection.resume_key)
    }

    /// Takes the answer to that: a ticket, to be used from a new socket, or a refusal, or neither.
    pub fn resume(&mut self, answer: Result<Ticket, Option<Refusal>>) {
        let Some(outage) = &mut self.outage else { return };
        match answer {
            Ok(ticket) => {
                outage.stage = Stage::Connecting;
                self.connection = Connection::new(ticket);
            }
            Err(refusal) => self.failure = outage.on_failure(refusal).err(),
        }
    }

    /// Of the certificate that gave the resume key, and so the only one that may be shown it.
    pub(crate) fn fingerprint(&self) -> Option<Fingerprint> {
        self.connection.fingerprint
    }

    /// Begins an outage or goes on with it, if there is hope.
    pub(super) fn ride_out(&mut self, ended: Ended) -> Result<(), Ended> {
        if let (Some(outage), Ended::Refused(refusal)) = (&mut self.outage, &ended) {
            return outage.on_failure(Some(refusal.clone()));
        }
        if !(self.can_resume && ended.may_pass() && self.openings > 0) {
            return Err(ended);
        }
        match &mut self.outage {
            Some(outage) => outage.check_time(self.now).and_then(|()| outage.on_failure(None)),
            None => {
                self.outage = Some(Outage::new(self.now, ended));
                Ok(())
            }
        }
    }
}

impl Ended {
    /// Whether the network may be to blame. The server's own disconnect comes with no goodbye when it is
    /// the server that has heard nothing.
    pub(super) fn may_pass(&self) -> bool {
        matches!(self, Self::TimedOut | Self::Closed | Self::UdpBlocked(_))
    }
}

impl Outage {
    fn new(now: Duration, cause: Ended) -> Self {
        Self { began: now, cause, stage: Stage::Waiting, may_ask_at: now }
    }

    pub(super) fn is_connecting(&self) -> bool {
        self.stage == Stage::Connecting
    }

    pub(super) fn check_time(&self, now: Duration) -> Result<(), Ended> {
        if now.saturating_sub(self.began) < GIVE_UP_AFTER { Ok(()) } else { Err(self.cause.clone()) }
    }

    fn take_request(&mut self, now: Duration, key: &str) -> Option<JoinRequest> {
        (self.stage == Stage::Waiting && self.may_ask_at <= now).then(|| {
            (self.stage, self.may_ask_at) = (Stage::Asked, now + RETRY_AFTER);
            JoinRequest { version: VERSION, resume: Some(key.into()), ..JoinRequest::default() }
        })
    }

    /// An attempt has come to nothing. A refusal ends the outage, unless waiting may cure it.
    fn on_failure(&mut self, refusal: Option<Refusal>) -> Result<(), Ended> {
        self.stage = Stage::Waiting;
        let Some(Refusal { code, message }) = refusal else { return Ok(()) };
        self.cause = Ended::Goodbye(clean_text(&message, MAX_NOTICE_CHARS));
        if matches!(code, RefusalCode::Full | RefusalCode::TooMany) {
            Ok(())
        } else {
            Err(self.cause.clone())
        }
    }
}
