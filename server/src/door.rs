//! Who may ask for a seat at all: the version, the password, and how often an address has tried.

use std::net::IpAddr;
use std::time::Duration;

use sortie_protocol::{Refusal, RefusalCode, VERSION};
use subtle::ConstantTimeEq;

use crate::gateway::ClientId;
use crate::{AddressPrefix, Limits, Rate, RateLimiter};

/// A player who resumes has a budget of their own, so that nobody who shares their address can use it up.
const RESUMES: Rate = Rate::per_minute(30);

pub(crate) struct Door {
    password: Option<String>,
    limits: Limits,
    joins: RateLimiter<AddressPrefix>,
    guesses: RateLimiter<AddressPrefix>,
    /// By each player's first client id.
    resumes: RateLimiter<ClientId>,
}

impl Door {
    pub(crate) fn new(password: Option<String>, limits: Limits) -> Self {
        Self {
            password: password.filter(|password| !password.is_empty()),
            limits,
            joins: RateLimiter::default(),
            guesses: RateLimiter::default(),
            resumes: RateLimiter::default(),
        }
    }

    pub(crate) fn has_password(&self) -> bool {
        self.password.is_some()
    }

    pub(crate) fn count_join(&mut self, site: AddressPrefix, now: Duration) -> Result<(), Refusal> {
        let rate = self.join_rate(site);
        check_wait("joins", self.joins.wait(site, rate, now))?;
        self.joins.spend(site, rate, now);
        Ok(())
    }

    /// For a join that found no seat or never connected, so that it keeps out nobody at the same address.
    pub(crate) fn refund_join(&mut self, site: AddressPrefix) {
        self.joins.refund(site, self.join_rate(site));
    }

    pub(crate) fn count_resume(&mut self, player: ClientId, now: Duration) -> Result<(), Refusal> {
        check_wait("reconnections", self.resumes.wait(player, RESUMES, now))?;
        self.resumes.spend(player, RESUMES, now);
        Ok(())
    }

    /// An address that is out of guesses is refused the right password too, or it could go on guessing.
    pub(crate) fn check_password(
        &mut self,
        given: Option<&str>,
        address: IpAddr,
        now: Duration,
    ) -> Result<(), Refusal> {
        let Some(password) = &self.password else { return Ok(()) };
        let Some(given) = given.filter(|given| !given.is_empty()) else {
            return refuse(RefusalCode::Password, "This server needs a password; ask the host for it.");
        };
        let site = AddressPrefix::of(address);
        let rate = Rate::per_minute(self.limits.of(site).guesses.get());
        check_wait("wrong passwords", self.guesses.wait(site, rate, now))?;
        if password.as_bytes().ct_eq(given.as_bytes()).into() {
            return Ok(());
        }
        self.guesses.spend(site, rate, now);
        tracing::info!(%address, "wrong password");
        refuse(RefusalCode::Password, "The password is wrong; ask the host for it.")
    }

    pub(crate) fn forget(&mut self, now: Duration) {
        self.joins.forget(now);
        self.guesses.forget(now);
        self.resumes.forget(now);
    }

    fn join_rate(&self, site: AddressPrefix) -> Rate {
        Rate::per_minute(self.limits.of(site).joins.get())
    }
}

fn check_wait(of_what: &str, wait: Option<Duration>) -> Result<(), Refusal> {
    let Some(seconds) = wait.map(|wait| wait.as_secs_f32().ceil()) else { return Ok(()) };
    refuse(RefusalCode::TooMany, format!("Too many {of_what} have come from your address; wait {seconds} s."))
}

pub(crate) fn check_version(version: u32) -> Result<(), Refusal> {
    let (how, cure) = match version.cmp(&VERSION) {
        std::cmp::Ordering::Equal => return Ok(()),
        std::cmp::Ordering::Greater => ("newer", "ask the host to update the server"),
        std::cmp::Ordering::Less => ("older", "update your game"),
    };
    refuse(
        RefusalCode::Version,
        format!("Your game's protocol ({version}) is {how} than the server's ({VERSION}); {cure}."),
    )
}

pub(crate) fn refuse<T>(code: RefusalCode, message: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal { code, message: message.into() })
}
