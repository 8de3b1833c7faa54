//! A token bucket for each key, on whatever clock the caller keeps.

use std::collections::BTreeMap;
use std::time::Duration;

/// How often something may happen.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    /// How many can be saved up.
    pub burst: u32,
    /// The time in which one is earned back.
    pub interval: Duration,
}

impl Rate {
    /// That many at once, earned back over a minute. The count must not be 0.
    pub const fn per_minute(count: u32) -> Self {
        Self { burst: count, interval: Duration::from_nanos(60_000_000_000 / count as u64) }
    }
}

/// Token buckets, each stored as the time at which it will be full again.
///
/// A server must look at a bucket without spending from it, give a token back, and spend from several buckets or
/// none. The `governor` crate can do none of those.
pub struct RateLimiter<K> {
    full_at: BTreeMap<K, Duration>,
}

impl<K> Default for RateLimiter<K> {
    fn default() -> Self {
        Self { full_at: BTreeMap::new() }
    }
}

impl<K: Ord + Copy> RateLimiter<K> {
    /// How long the key must wait before it can spend a token, if at all.
    pub fn wait(&self, key: K, rate: Rate, now: Duration) -> Option<Duration> {
        let full_after_spending = *self.full_at.get(&key)? + rate.interval;
        full_after_spending.checked_sub(now + rate.interval * rate.burst).filter(|wait| !wait.is_zero())
    }

    /// Takes a token.
    pub fn spend(&mut self, key: K, rate: Rate, now: Duration) {
        let full_at = self.full_at.entry(key).or_default();
        *full_at = now.max(*full_at) + rate.interval;
    }

    /// Takes a token from each of the buckets, or from none if any is empty.
    pub fn try_spend_all(&mut self, buckets: &[(K, Rate)], now: Duration) -> bool {
        let is_allowed = buckets.iter().all(|&(key, rate)| self.wait(key, rate, now).is_none());
        if is_allowed {
            for &(key, rate) in buckets {
                self.spend(key, rate, now);
            }
        }
        is_allowed
    }

    /// Gives a token back.
    pub fn refund(&mut self, key: K, rate: Rate) {
        self.full_at.entry(key).and_modify(|full_at| *full_at = full_at.saturating_sub(rate.interval));
    }

    /// Frees the memory of the buckets that are full again.
    pub fn forget(&mut self, now: Duration) {
        self.full_at.retain(|_, full_at| *full_at > now);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn however_requests_are_timed_no_stretch_of_time_gets_more_than_the_burst_and_its_earnings() {
        for seed in 0..50 {
            let mut rng = Rng::new(seed);
            let rate = Rate { burst: 1 + rng.below(9), interval: Duration::from_millis(100) };
            let (mut limiter, mut now, mut granted) = (RateLimiter::default(), Duration::ZERO, Vec::new());
            for _ in 0..300 {
                let longest_pause_ms = if rng.chance(0.05) { 2000 } else { 60 };
                now += Duration::from_millis(rng.below(longest_pause_ms).into());
                limiter.forget(now);
                granted.extend(limiter.try_spend_all(&[((), rate)], now).then_some(now));
            }
            assert!(granted.len() > 50, "seed {seed}");
            for (first, start) in granted.iter().enumerate() {
                for (count, end) in (1..).zip(&granted[first..]) {
                    let earned = (*end - *start).div_duration_f64(rate.interval);
                    assert!(f64::from(count) <= f64::from(rate.burst) + earned + 1e-6, "seed {seed}");
                }
            }
        }
    }

    #[test]
    fn a_refused_request_costs_no_bucket_anything() {
        let rate = |burst| Rate { burst, interval: Duration::from_secs(1) };
        let mut limiter = RateLimiter::default();
        let mut ask = |who| limiter.try_spend_all(&[("all", rate(2)), (who, rate(1))], Duration::ZERO);
        assert_eq!(["eve", "eve", "eve", "ada", "bob"].map(&mut ask), [true, false, false, true, false]);
    }
}
