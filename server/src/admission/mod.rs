//! Who may ask for a seat at all: the password, and how often an address has tried.

mod limits;
mod resume_key;

use std::net::IpAddr;
use std::time::Duration;

pub use limits::{AddressPrefix, Limits};
pub(crate) use limits::{MAX_CLIENTS, PRESUMED_GONE_AFTER, first_of_commonest_prefix};
pub(crate) use resume_key::ResumeKey;
use sortie_core::{Rate, RateLimiter};
use sortie_protocol::{Attempts, Reason};
use subtle::ConstantTimeEq;

use crate::net::ClientId;

/// A player who resumes has a budget of their own, so that nobody who shares their address can use it up.
const RESUME_RATE: Rate = Rate::per_minute(30);

pub(crate) struct Admission {
    password: Option<String>,
    limits: Limits,
    joins: RateLimiter<AddressPrefix>,
    wrong_passwords: RateLimiter<AddressPrefix>,
    /// By the id of each player's first connection.
    resumes: RateLimiter<ClientId>,
}

impl Admission {
    pub(crate) fn new(password: Option<String>, limits: Limits) -> Self {
        Self {
            password: password.filter(|password| !password.is_empty()),
            limits,
            joins: RateLimiter::default(),
            wrong_passwords: RateLimiter::default(),
            resumes: RateLimiter::default(),
        }
    }

    pub(crate) fn has_password(&self) -> bool {
        self.password.is_some()
    }

    pub(crate) fn count_join(&mut self, prefix: AddressPrefix, now: Duration) -> Result<(), Reason> {
        let rate = self.join_rate(prefix);
        refuse_if_limited(Attempts::Joins, self.joins.wait(prefix, rate, now))?;
        self.joins.spend(prefix, rate, now);
        Ok(())
    }

    /// Takes back the count of a join that found no seat or never connected, so that it keeps out nobody at the
    /// same address.
    pub(crate) fn refund_join(&mut self, prefix: AddressPrefix) {
        self.joins.refund(prefix, self.join_rate(prefix));
    }

    pub(crate) fn count_resume(&mut self, player: ClientId, now: Duration) -> Result<(), Reason> {
        refuse_if_limited(Attempts::Resumes, self.resumes.wait(player, RESUME_RATE, now))?;
        self.resumes.spend(player, RESUME_RATE, now);
        Ok(())
    }

    /// An address that is out of guesses is refused the right password too, or it could go on guessing.
    pub(crate) fn check_password(
        &mut self,
        given: Option<&str>,
        address: IpAddr,
        now: Duration,
    ) -> Result<(), Reason> {
        let Some(password) = &self.password else { return Ok(()) };
        let given = given.filter(|given| !given.is_empty()).ok_or(Reason::PasswordNeeded)?;
        let prefix = AddressPrefix::of(address);
        let rate = Rate::per_minute(self.limits.of(prefix).guesses.get());
        refuse_if_limited(Attempts::WrongPasswords, self.wrong_passwords.wait(prefix, rate, now))?;
        if password.as_bytes().ct_eq(given.as_bytes()).into() {
            return Ok(());
        }
        self.wrong_passwords.spend(prefix, rate, now);
        tracing::info!(%address, "wrong password");
        Err(Reason::PasswordWrong)
    }

    /// Frees the memory of the addresses that have earned all their attempts back.
    pub(crate) fn forget_full_buckets(&mut self, now: Duration) {
        self.joins.forget(now);
        self.wrong_passwords.forget(now);
        self.resumes.forget(now);
    }

    fn join_rate(&self, prefix: AddressPrefix) -> Rate {
        Rate::per_minute(self.limits.of(prefix).joins.get())
    }
}

fn refuse_if_limited(attempts: Attempts, wait: Option<Duration>) -> Result<(), Reason> {
    match wait {
        Some(wait) => Err(Reason::RateLimited { attempts, wait_s: wait.as_secs_f32().ceil() as u32 }),
        None => Ok(()),
    }
}
