use sortie_core::{Rng, TICK};

use super::*;

/// Flushes one link into the other, with no loss.
fn deliver(from: &mut Link, to: &mut Link) {
    for payload in from.flush() {
        to.receive(&payload);
    }
}

#[test]
fn long_messages_arrive_whole_and_in_order_through_heavy_loss() {
    let mut rng = Rng::new(5);
    let mut near = Link::new(0);
    let mut far = Link::new(200_000);
    let lengths = [1, FRAGMENT_BYTES, FRAGMENT_BYTES + 1, 200_000, 3];
    let sent = lengths.map(|length| (0..length).map(|_| rng.below(256) as u8).collect::<Vec<_>>());
    for message in &sent {
        near.send_reliable(message);
    }
    let mut arrived = Vec::new();
    let mut carry = |from: &mut Link, to: &mut Link| {
        from.advance(TICK);
        for payload in from.flush() {
            if rng.chance(0.7) {
                to.receive(&payload);
            }
        }
    };
    for _ in 0..600 {
        carry(&mut near, &mut far);
        carry(&mut far, &mut near);
        arrived.extend(far.next_reliable().unwrap());
    }
    assert_eq!(arrived, sent);
}

#[test]
fn no_mix_of_messages_and_resends_packs_into_a_datagram_over_1232_bytes() {
    const NETCODE_BYTES: usize = 1 + 4 + 16;
    let mut rng = Rng::new(6);
    let mut near = Link::new(0);
    let mut far = Link::new(4096);
    let mut longest = 0;
    for _ in 0..1000 {
        for _ in 0..20 {
            let bound = 1 << rng.below(12);
            near.send_reliable(&vec![7; 1 + rng.below(bound) as usize]);
        }
        near.advance(TICK);
        for payload in near.flush() {
            longest = longest.max(payload.len() + NETCODE_BYTES);
            if rng.chance(0.9) {
                far.receive(&payload);
            }
        }
        deliver(&mut far, &mut near);
        while let Some(message) = far.next_reliable().unwrap() {
            assert!(message.iter().all(|&byte| byte == 7));
        }
    }
    assert!((1200..=1232).contains(&longest), "{longest}");
}

#[test]
fn a_message_over_the_limit_ends_the_link() {
    let mut near = Link::new(0);
    let mut far = Link::new(2000);
    near.send_reliable(&[0; 2001]);
    deliver(&mut near, &mut far);
    assert_eq!(far.next_reliable(), Err(LinkError::TooLong));
}

#[test]
fn short_messages_and_acknowledgements_share_the_datagrams_of_snapshots() {
    let mut near = Link::new(9);
    let mut far = Link::new(9);
    let carry = |from: &mut Link, to: &mut Link, number: u8| {
        from.send_unreliable(vec![number; MAX_UNRELIABLE_BYTES]);
        from.send_reliable(&[number; 9]);
        let [payload] = from.flush().try_into().unwrap();
        to.receive(&payload);
        assert_eq!(to.next_unreliable().unwrap(), vec![number; MAX_UNRELIABLE_BYTES]);
        assert_eq!(to.next_reliable(), Ok(Some(vec![number; 9])));
        from.advance(RESEND_AFTER);
    };
    for number in 0..=u8::MAX {
        carry(&mut near, &mut far, number);
        carry(&mut far, &mut near, number);
    }
}

#[test]
fn once_all_is_acknowledged_a_snapshot_costs_one_byte_more_than_itself() {
    let mut near = Link::new(9);
    let mut far = Link::new(9);
    near.send_reliable(&[7]);
    deliver(&mut near, &mut far);
    deliver(&mut far, &mut near);
    deliver(&mut near, &mut far);
    near.advance(10 * RESEND_AFTER);
    near.send_unreliable(vec![8]);
    assert_eq!((near.flush(), far.flush()), (vec![vec![UNRELIABLE_PACKET, 8]], vec![]));
}

#[test]
fn unreliable_messages_that_nobody_reads_do_not_pile_up() {
    let mut link = Link::new(0);
    for _ in 0..2 * MAX_UNREAD {
        link.receive(&[UNRELIABLE_PACKET, 8]);
    }
    assert_eq!(std::iter::from_fn(|| link.next_unreliable()).count(), MAX_UNREAD);
}

#[test]
fn a_bundle_hides_no_slice_and_may_claim_any_length() {
    let slice = [&[2, 60, RELIABLE, 9, 5, 2, 0x44, 0xb0][..], &[0; 1200]].concat();
    let length = (slice.len() as u16).to_be_bytes();
    let mut link = Link::new(0);
    link.receive(&[&[BUNDLE], &length[..], &slice, &slice].concat());
    link.receive(&[BUNDLE, 0, 0, BUNDLE, 0xff, 0xff, UNRELIABLE_PACKET]);
    assert_eq!((link.next_reliable(), link.next_unreliable()), (Ok(None), None));
}
