//! Tests of the limits on what one address may ask of a server.

use std::num::NonZeroU32;

use sortie_protocol::RefusalCode;
use sortie_server::{Config, Limits};
use sortie_tests::{Guest, Sim};

use crate::tally::Tally;

fn limited(change: impl FnOnce(&mut Limits)) -> Sim {
    let mut config = Config { password: Some("sesame".into()), ..Config::new(vec![Tally::room("a")], 1) };
    change(&mut config.limits);
    Sim::new(config)
}

fn guest_at(address: &str, password: &str) -> Guest {
    let mut guest = Guest { address: address.parse().unwrap(), ..Tally::guest("") };
    guest.request.password = Some(password.into());
    guest
}

fn refusal(sim: &mut Sim, address: &str, password: &str) -> Option<RefusalCode> {
    sim.dial(guest_at(address, password)).err().map(|refusal| refusal.code)
}

#[test]
fn a_guesser_gets_ten_tries_and_then_ten_a_minute_and_holds_up_nobody_elsewhere() {
    let mut sim = limited(|limits| limits.joins = NonZeroU32::new(2048));
    let mut guesses = 0;
    sim.play(59.0, |sim| {
        guesses += usize::from(refusal(sim, "192.0.2.1", "no") == Some(RefusalCode::Password));
    });
    assert!((17..=19).contains(&guesses), "{guesses}");
    assert_eq!(refusal(&mut sim, "192.0.2.1", "sesame"), Some(RefusalCode::TooMany));
    assert_eq!(refusal(&mut sim, "192.0.2.2", "sesame"), None);
    sim.run(6.0);
    assert_eq!(refusal(&mut sim, "192.0.2.1", "sesame"), None);
}

#[test]
fn a_missing_or_right_password_is_no_guess() {
    let mut sim = limited(|limits| {
        limits.guesses = NonZeroU32::new(1);
        limits.joins = NonZeroU32::new(32);
    });
    for _ in 0..16 {
        assert_eq!(refusal(&mut sim, "192.0.2.1", ""), Some(RefusalCode::Password));
        assert_eq!(refusal(&mut sim, "192.0.2.1", "sesame"), None);
    }
}

#[test]
fn joins_are_earned_back_and_the_refusal_says_when() {
    let mut sim = limited(|limits| limits.joins = NonZeroU32::new(3));
    for _ in 0..3 {
        _ = sim.dial(guest_at("192.0.2.1", "sesame")).unwrap();
    }
    let refusal = sim.dial(guest_at("192.0.2.1", "sesame")).unwrap_err();
    assert_eq!(refusal.message, "Too many joins have come from your address; wait 20 s.");
    sim.run(20.1);
    sim.join(guest_at("192.0.2.1", "sesame"));
}

#[test]
fn an_address_has_its_share_of_seats_however_it_is_written() {
    for (first, same, other) in
        [("192.0.2.1", "::ffff:192.0.2.1", "192.0.2.2"), ("2001:db8::1", "2001:db8::2:3", "2001:db8:0:1::1")]
    {
        let mut sim = limited(|limits| limits.clients = NonZeroU32::new(2));
        let seated = sim.join(guest_at(first, "sesame"));
        sim.join(guest_at(first, "sesame"));
        assert_eq!(refusal(&mut sim, same, "sesame"), Some(RefusalCode::TooMany));
        assert_eq!(refusal(&mut sim, other, "sesame"), None);
        sim.leave(seated);
        sim.run(0.1);
        assert_eq!(refusal(&mut sim, same, "sesame"), None);
    }
}
