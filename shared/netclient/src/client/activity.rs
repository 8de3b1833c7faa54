//! Telling the server that the player is still at the controls.

use std::time::Duration;

use sortie_protocol::{Activity, ClientMessage, encode};

use super::Client;

/// The least time between two reports. It is short once the player has been warned, so that the warning goes
/// as soon as they stir.
const REPORT_INTERVAL: Duration = Duration::from_secs(5);
const WARNED_REPORT_INTERVAL: Duration = Duration::from_millis(250);

impl Client {
    /// Notes that the player has touched a key, a button or the pointer. Call it as often as that happens.
    pub fn mark_active(&mut self) {
        let interval = match self.lobby.activity {
            Activity::Active => REPORT_INTERVAL,
            Activity::Warned | Activity::Idle => WARNED_REPORT_INTERVAL,
        };
        if self.now.saturating_sub(self.reported_active_at) >= interval {
            self.reported_active_at = self.now;
            self.connection.link.send_reliable(&encode(&ClientMessage::Active));
        }
    }
}
