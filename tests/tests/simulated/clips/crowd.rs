//! What clips cost: nothing where nobody wants one, and a bounded amount in a crowd.

use sortie_core::{EntityId, HighlightKind, TICK_HZ};
use sortie_protocol::{ClipKind, MAX_CLIP_BYTES};
use sortie_server::RoomConfig;
use sortie_tests::{Peer, Sim};

use super::scripted::{Cue, Happening, Scripted};
use super::{Inbox, game_tick, play, span, unpack};

/// A round that has gone on for five seconds, with that many people in it.
fn gather(room: RoomConfig, people: usize) -> (Sim, Vec<Peer>) {
    let mut sim = Sim::of(room, 1);
    let peers: Vec<_> = (0..people).map(|_| sim.join(Scripted::guest(""))).collect();
    sim.until_playing();
    sim.run(5.0);
    (sim, peers)
}

#[test]
fn with_no_recording_frames_are_made_only_while_a_person_is_there() {
    let mut sim = Sim::of(Scripted::room(0), 1);
    let mut bot = Scripted::guest("");
    bot.request.bot = true;
    sim.join(bot);
    sim.until_playing();
    let frames_in_a_second = |sim: &mut Sim| {
        sim.run(0.2);
        sim.game::<Scripted>().frames_captured.take();
        for _ in 0..TICK_HZ {
            sim.run_a_tick();
        }
        sim.game::<Scripted>().frames_captured.get()
    };
    assert_eq!(frames_in_a_second(&mut sim), 0);
    let ada = sim.join(Scripted::guest("Ada"));
    assert_eq!(frames_in_a_second(&mut sim), 30);
    sim.leave(ada);
    assert_eq!(frames_in_a_second(&mut sim), 0);
}

#[test]
fn a_full_rooms_best_moment_keeps_its_highlight_and_the_nearest_entities_within_the_limit() {
    let (mut sim, peers) = gather(RoomConfig { bots: 255, ..Scripted::room(EntityId::SLOTS as u16) }, 1);
    assert_eq!(sim.inspect().standings.len(), 255);
    let inbox = Inbox::of(&mut sim, peers[0]);
    sim[peers[0]].command::<Scripted>(Cue::Earn(HighlightKind::Capture));
    sim.run(1.2);
    sim[peers[0]].command::<Scripted>(Cue::End { is_seamless: false });
    sim.run(0.5);

    let [sent] = inbox.take().try_into().unwrap();
    assert!(sent.replay.len() <= MAX_CLIP_BYTES);
    for frame in unpack::<Scripted>(&sent.replay).frames {
        let slots: Vec<_> = frame.entities.iter().map(|(id, _)| usize::from(id.index)).collect();
        assert_eq!(slots, Vec::from_iter(EntityId::SLOTS - 12..EntityId::SLOTS));
        assert_eq!(frame.seats.len(), 1);
    }
    let effects = play::<Scripted>(&mut sim[peers[0]].take_clip().unwrap().viewer);
    assert!(effects.iter().any(|(_, effect)| matches!(effect, Happening::Highlight(..))));
}

#[test]
fn after_a_massacre_one_kill_cam_goes_out_in_each_tick_and_every_one_ends_before_the_respawn() {
    let (mut sim, mut victims) = gather(Scripted::room(0), 31);
    let killer = victims.remove(0);
    let respawn_at = game_tick(&sim).unwrap().0 + 3 * TICK_HZ;
    sim[killer].command::<Scripted>(Cue::KillAll);
    let mut lengths = Vec::new();
    for _ in 0..TICK_HZ {
        sim.run_a_tick();
        let clips: Vec<_> = victims.iter().filter_map(|&peer| sim[peer].take_clip()).collect();
        // A client's messages leave with its snapshots, in every second tick.
        assert!(clips.len() <= 2);
        for clip in clips {
            let [first, last] = span(&clip.viewer);
            assert!(game_tick(&sim).unwrap().0 + last - first < respawn_at);
            lengths.push(last - first);
        }
    }
    assert_eq!(lengths.len(), victims.len());
    assert!(lengths[0] > lengths[29], "those who wait get less: {lengths:?}");
}

#[test]
fn the_best_moment_goes_to_a_few_people_in_each_tick_until_all_who_stay_have_it() {
    let (mut sim, mut peers) = gather(Scripted::room(0), 31);
    sim[peers[0]].command::<Scripted>(Cue::Earn(HighlightKind::Bonus));
    sim[peers[0]].command::<Scripted>(Cue::End { is_seamless: false });
    sim.leave(peers.pop().unwrap());
    let mut counts = Vec::new();
    for _ in 0..TICK_HZ {
        sim.run_a_tick();
        let clips = peers.iter().filter_map(|&peer| sim[peer].take_clip());
        counts.push(clips.filter(|clip| clip.kind == ClipKind::BestMoment).count());
    }
    assert_eq!(counts.iter().sum::<usize>(), peers.len());
    assert!(counts.iter().all(|&count| count <= 8), "{counts:?}");
}
