//! Reconnecting to the same seat after the connection has been lost.

use std::time::Duration;

use sortie_core::clean_text;
use sortie_protocol::{JoinRequest, MAX_NOTICE_CHARS, RESUME_WITHIN_S, Refusal, RefusalCode, VERSION};

use super::Client;
use crate::{Ended, Ticket};

/// The time from the start of one attempt to the start of the next, so that an attempt which is slow to fail
/// adds no further wait.
const RETRY_INTERVAL: Duration = Duration::from_millis(500);
const GIVE_UP_AFTER: Duration = Duration::from_secs(RESUME_WITHIN_S as u64);

/// The attempts to resume, from the loss of a connection until the server's welcome on a new one.
pub(super) struct Reconnection {
    began_at: Duration,
    /// What the player is told if the time runs out.
    cause: Ended,
    /// The code with which the server last refused an attempt.
    refused_with: Option<RefusalCode>,
    attempt: AttemptState,
    next_attempt_at: Duration,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum AttemptState {
    NotStarted,
    /// The caller has the resume request, and has not yet given the answer.
    AwaitingTicket,
    /// The new transport is waiting for the server's welcome.
    Connecting,
}

impl Client {
    /// Has a client that was [made from a ticket](Self::new) try to come back to its seat when the connection
    /// is lost. The caller must then carry each [`take_resume_request`](Self::take_resume_request) to the
    /// server, and the answer to [`resume`](Self::resume).
    pub fn with_resume(self) -> Self {
        Self { can_resume: self.credentials.is_some(), ..self }
    }

    /// Whether the client has lost the connection, and is trying to get it back.
    pub fn is_resuming(&self) -> bool {
        self.reconnection.is_some() && self.ended.is_none()
    }

    /// Whether the client has ended because it could not resume in time, and not because the server sent it away.
    /// A new join may then succeed.
    pub fn has_lost_seat(&self) -> bool {
        let has_run_out = |it: &Reconnection| matches!(it.refused_with, None | Some(RefusalCode::Expired));
        self.ended.is_some() && self.reconnection.as_ref().is_some_and(has_run_out)
    }

    /// Notes that whatever carries the datagrams has closed, so that the next update resumes without waiting for
    /// a timeout.
    pub fn on_carrier_closed(&mut self) {
        self.pending_failure.get_or_insert(Ended::Closed);
    }

    /// The join request to send now, if an attempt is due.
    pub fn take_resume_request(&mut self) -> Option<JoinRequest> {
        let reconnection = self.reconnection.as_mut().filter(|_| self.ended.is_none())?;
        let key = &self.credentials.as_ref()?.key;
        reconnection.start_attempt(self.now).then(|| JoinRequest {
            version: VERSION,
            resume: Some(key.clone()),
            ..JoinRequest::default()
        })
    }

    /// Takes the answer to a resume request: a ticket, which must be used from a new socket, or the server's
    /// refusal, or `Err(None)` if the server was not reached.
    pub fn resume(&mut self, answer: Result<Ticket, Option<Refusal>>) {
        let Some(reconnection) = &mut self.reconnection else { return };
        match answer {
            Ok(ticket) => {
                reconnection.attempt = AttemptState::Connecting;
                self.credentials = Some(ticket.credentials.clone());
                self.transport = ticket.into_transport();
            }
            Err(refusal) => self.pending_failure = reconnection.on_attempt_failed(refusal).err(),
        }
    }

    /// The fingerprint of the only certificate that may be shown the resume key.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn server_fingerprint(&self) -> Option<crate::Fingerprint> {
        self.credentials.as_ref()?.fingerprint
    }

    /// Begins to reconnect after the connection has `ended`, or schedules another attempt. An error is the
    /// reason to stop for good.
    pub(super) fn try_to_reconnect(&mut self, ended: Ended) -> Result<(), Ended> {
        if let (Some(reconnection), Ended::Refused(refusal)) = (&mut self.reconnection, &ended) {
            return reconnection.on_attempt_failed(Some(refusal.clone()));
        }
        if !(self.can_resume && ended.is_network_failure() && self.state.has_seen_a_round()) {
            return Err(ended);
        }
        match &mut self.reconnection {
            Some(reconnection) => {
                reconnection.check_deadline(self.now)?;
                reconnection.on_attempt_failed(None)
            }
            None => {
                self.reconnection = Some(Reconnection::new(self.now, ended));
                Ok(())
            }
        }
    }
}

impl Reconnection {
    fn new(now: Duration, cause: Ended) -> Self {
        Self {
            began_at: now,
            cause,
            refused_with: None,
            attempt: AttemptState::NotStarted,
            next_attempt_at: now,
        }
    }

    pub(super) fn is_connecting(&self) -> bool {
        self.attempt == AttemptState::Connecting
    }

    /// Fails once the server no longer keeps the seat.
    pub(super) fn check_deadline(&self, now: Duration) -> Result<(), Ended> {
        if now.saturating_sub(self.began_at) < GIVE_UP_AFTER { Ok(()) } else { Err(self.cause.clone()) }
    }

    /// Starts an attempt if one is due, and returns whether it did.
    fn start_attempt(&mut self, now: Duration) -> bool {
        let is_due = self.attempt == AttemptState::NotStarted && self.next_attempt_at <= now;
        if is_due {
            self.attempt = AttemptState::AwaitingTicket;
            self.next_attempt_at = now + RETRY_INTERVAL;
        }
        is_due
    }

    /// Allows another attempt. A refusal is final, unless it is of a kind that may pass with time.
    fn on_attempt_failed(&mut self, refusal: Option<Refusal>) -> Result<(), Ended> {
        self.attempt = AttemptState::NotStarted;
        let Some(Refusal { code, message, .. }) = refusal else { return Ok(()) };
        self.refused_with = Some(code);
        self.cause = Ended::Goodbye(clean_text(&message, MAX_NOTICE_CHARS));
        if matches!(code, RefusalCode::Full | RefusalCode::TooMany) {
            Ok(())
        } else {
            Err(self.cause.clone())
        }
    }
}
