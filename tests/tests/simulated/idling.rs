//! Tests of players who are connected and do nothing.

use sortie_core::Outcome;
use sortie_crypt::{Crypt, Move};
use sortie_games::ModeName;
use sortie_netclient::{Ended, Faults};
use sortie_protocol::{Activity, Phase, RefusalCode};
use sortie_server::{Config, RoomConfig};
use sortie_tests::{Guest, Peer, Sim};

use crate::tally::Tally;
use crate::{names, room};

fn with_seats(max_players: u8) -> Config {
    Config::new(vec![RoomConfig { max_players, ..Tally::room("a") }], 1)
}

fn bot() -> Guest {
    Guest { games: Tally::guest("").games, ..Guest::bot() }
}

fn keep_active(sim: &mut Sim, peer: Peer, seconds: f64) {
    sim.play(seconds, |sim| sim[peer].mark_active());
}

#[test]
fn a_player_is_warned_after_a_minute_and_idle_after_90_s_and_any_sign_of_life_ends_both() {
    let signs: [fn(&mut Sim, Peer); 3] = [
        |sim, ada| sim[ada].mark_active(),
        |sim, ada| sim[ada].say("back"),
        |sim, ada| sim[ada].command::<Tally>(Some(Outcome::Won)),
    ];
    let mut sim = Sim::new(with_seats(2));
    let ada = sim.join(Tally::guest("Ada"));
    for sign in signs {
        let until = |sim: &mut Sim, activity| sim.until(62.0, |sim| sim[ada].room().activity == activity);
        assert!(until(&mut sim, Activity::Warned) > 59.0 && !sim.server.coordinator.players()[0].idle);
        assert_eq!(until(&mut sim, Activity::Idle).round(), 30.0);
        assert!(sim.server.coordinator.players()[0].idle);
        sign(&mut sim, ada);
        assert!(until(&mut sim, Activity::Active) < 0.2);
    }
}

#[test]
fn the_longest_idle_player_gives_way_before_a_bot_or_a_player_in_a_blip_and_never_to_a_bot() {
    let mut sim = Sim::new(with_seats(4));
    let [ada, first, second] = ["Ada", "First", "Second"].map(|name| sim.join(Tally::guest(name)));
    sim.join(bot());
    keep_active(&mut sim, second, 6.0);
    keep_active(&mut sim, ada, 95.0);
    assert_eq!(sim.dial(bot()).unwrap_err().code, RefusalCode::Full);

    sim.set_faults(ada, Faults { loss: 1.0, ..Faults::default() });
    sim.run(1.5);
    let cy = sim.join(Tally::guest("Cy"));
    assert_eq!(names(&sim, cy), ["Ada", "Cy", "Second", "Sprocket"]);
    let goodbye = "You were idle, and a newcomer has taken your seat.";
    assert_eq!(sim[first].ended(), Some(&Ended::Goodbye(goodbye.into())));
}

#[test]
fn an_idle_player_keeps_the_seat_until_it_is_needed_and_a_host_always() {
    let mut sim = Sim::new(Config { host_plays: true, ..with_seats(2) });
    let guest = |name, host| Guest { address: [10, 0, 0, host].into(), ..Tally::guest(name) };
    let host = sim.join(Tally::guest("Host"));
    sim.join(guest("Idle", 1));
    sim.run(200.0);
    assert_eq!(names(&sim, host), ["Host", "Idle"]);
    let cy = sim.join(guest("Cy", 2));
    assert_eq!(names(&sim, cy), ["Cy", "Host"]);
    assert_eq!(sim.dial(guest("Dee", 3)).unwrap_err().code, RefusalCode::Full);
}

#[test]
fn no_round_waits_for_an_idle_player_to_load() {
    let mut sim = Sim::new(with_seats(2));
    sim.join(Guest { loads_at_once: false, ..Tally::guest("Idle") });
    let ada = sim.join(Tally::guest("Ada"));
    keep_active(&mut sim, ada, 92.0);
    sim.server.coordinator.skip_round(None).unwrap();
    sim.until(0.5, |sim| matches!(sim.inspect().phase, Phase::Countdown { .. }));
}

#[test]
fn a_crypt_race_does_not_wait_for_a_racer_who_moved_once_and_went_idle() {
    let mut sim = Sim::of(room(ModeName::Crypt, None), 1);
    let idle = sim.join(Guest::person("Idle"));
    sim.until_playing();
    let turn = Move::read("L").unwrap()[0];
    let command = sim[idle].replica::<Crypt>().unwrap().command_for(turn.hero, turn.action).unwrap();
    sim[idle].command::<Crypt>(command);
    sim.run(95.0);
    let ada = sim.join(Guest::person("Ada").on_autopilot());
    sim.until(30.0, |sim| sim[ada].replica::<Crypt>().unwrap().board().status() == sortie_crypt::Status::Won);
    sim.until(0.5, |sim| matches!(sim.inspect().phase, Phase::Results { .. }));
}

#[test]
fn an_idle_players_hero_comes_back_with_them_and_an_idle_party_does_not_hold_up_a_bot() {
    let level = sortie_crypt::builtin().iter().find(|it| it.level.hero_count() == 2).unwrap();
    let mut sim = Sim::of(room(ModeName::Crypt, Some(level.id)), 1);
    let [ada, bob] = ["Ada", "Bob"].map(|name| sim.join(Guest::person(name)));
    let holders = |sim: &Sim| [0, 1].map(|hero| Some(sim[ada].replica::<Crypt>()?.holder(hero)?.player));
    let seats = [ada, bob].map(|peer| Some(sim[peer].room().me));
    keep_active(&mut sim, ada, 92.0);
    assert_eq!(holders(&sim), [seats[0]; 2]);
    keep_active(&mut sim, bob, 0.5);
    assert_eq!(holders(&sim), seats);

    sim.join(Guest::bot());
    sim.until(180.0, |sim| matches!(sim.inspect().phase, Phase::Results { outcome: Outcome::Won, .. }));
}
