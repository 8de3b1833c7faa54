//! What a live feed has brought since its viewer last took it. That stays small however long nobody looks, as in a
//! hidden tab.

use std::time::Duration;

use sortie_protocol::feed::{FeedMessage, FeedStatus};
use sortie_replay::Replay;

use super::{FeedError, FeedSink};

/// Once this many parts wait for the viewer, the round is opened afresh at its next keyframe.
const MAX_WAITING_PARTS: usize = 15;
/// Only a server that sends no keyframes can make this much wait.
const MAX_WAITING_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(super) struct Inbox {
    pub(super) status: Option<FeedStatus>,
    pub(super) error: Option<FeedError>,
    /// The newest round, until the viewer goes on to it. Its parts are added here, and it forgets the old ones.
    pub(super) next_round: Option<NextRound>,
    /// The delay and the opening of the newest round.
    opening: Option<(Duration, Vec<u8>)>,
    /// The bytes that continue the viewer's own round.
    waiting: Vec<u8>,
    waiting_parts: usize,
}

pub(super) struct NextRound {
    pub(super) replay: Replay,
    pub(super) delay: Duration,
}

impl Inbox {
    /// Takes the bytes that continue the viewer's own round.
    pub(super) fn take_waiting(&mut self) -> Vec<u8> {
        self.waiting_parts = 0;
        std::mem::take(&mut self.waiting)
    }

    fn open_next_round(&mut self) -> Result<(), FeedError> {
        let (delay, opening) = self.opening.clone().ok_or_else(FeedError::out_of_order)?;
        self.next_round = Some(NextRound { replay: Replay::live(opening)?, delay });
        Ok(())
    }

    fn append(&mut self, bytes: &[u8]) -> Result<(), FeedError> {
        if let Some(next) = &mut self.next_round {
            return Ok(next.replay.append(bytes)?);
        }
        if self.opening.is_none() || self.waiting.len() + bytes.len() > MAX_WAITING_BYTES {
            return Err(FeedError::out_of_order());
        }
        self.waiting.extend_from_slice(bytes);
        self.waiting_parts += 1;
        Ok(())
    }
}

impl FeedSink for Inbox {
    fn receive(&mut self, message: FeedMessage) -> Result<bool, FeedError> {
        match message {
            FeedMessage::Status(status) => self.status = Some(status),
            FeedMessage::Opening { delay_ms, bytes } => {
                self.opening = Some((Duration::from_millis(delay_ms.into()), bytes));
                self.open_next_round()?;
            }
            FeedMessage::Part { has_keyframe, bytes } => {
                if has_keyframe && self.next_round.is_none() && self.waiting_parts >= MAX_WAITING_PARTS {
                    self.take_waiting();
                    self.open_next_round()?;
                }
                self.append(&bytes)?;
            }
            FeedMessage::Ending(bytes) => self.append(&bytes)?,
            FeedMessage::Refused(_) | FeedMessage::FileSize(_) | FeedMessage::FileData(_) => {
                return Err(FeedError::out_of_order());
            }
        }
        Ok(true)
    }

    fn fail(&mut self, error: FeedError) {
        self.error = Some(error);
    }
}
