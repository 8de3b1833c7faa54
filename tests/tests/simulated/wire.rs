//! Checks the games' payloads against the golden samples in `tests/wire`. A change that fails here needs a
//! new version of the protocol.

use std::collections::BTreeMap;
use std::fmt::Debug;

use serde::Deserialize;
use sortie_core::{Game, Message, Record};
use sortie_crypt::Crypt;
use sortie_flight::{EffectKind, Flight, Goal};
use sortie_protocol::{decode, encode};
use sortie_shooter::{
    BotSkill, Callout, Cause, Difficulty, EntityKind, Explosive, Flag, FlagChange, Gait, GuardState, Gun,
    HandAction, MapChoice, Objective, Rules, Shooter, Stance, Upgrade,
};

#[derive(Deserialize)]
struct Sample {
    bytes: Option<String>,
    numbers: Option<Vec<i32>>,
    means: String,
}

/// The samples that have yet to be checked, by kind.
struct Samples(BTreeMap<String, Vec<Sample>>);

impl Sample {
    fn bytes(&self) -> Vec<u8> {
        let digits: String = self.bytes.as_ref().unwrap().split_whitespace().collect();
        hex::decode(digits).unwrap()
    }

    fn assert_means(&self, value: &impl Debug) {
        assert_eq!(format!("{value:?}"), self.means.replace('\n', " "));
    }
}

impl Samples {
    fn of<G: Game>() -> Self {
        let file = format!("{}/wire/{}.toml", env!("CARGO_MANIFEST_DIR"), G::NAME);
        Self(toml::from_str(&std::fs::read_to_string(file).unwrap()).unwrap())
    }

    fn message<T: Message>(mut self, kind: &str) -> Self {
        for sample in self.0.remove(kind).unwrap() {
            let message: T = decode(&sample.bytes()).expect(&sample.means);
            sample.assert_means(&message);
            assert_eq!(hex::encode(encode(&message)), hex::encode(sample.bytes()));
        }
        self
    }

    fn record<T: Record>(mut self, kind: &str) -> Self {
        for sample in self.0.remove(kind).unwrap() {
            let numbers = sample.numbers.as_deref().unwrap();
            let record = T::load(&mut numbers.iter().copied());
            sample.assert_means(&record);
            assert_eq!(record.fields().as_slice(), numbers);
        }
        self
    }

    fn records_of<G: Game>(self) -> Self {
        self.record::<G::Input>("input").record::<G::Own>("own").record::<G::Entity>("entity")
    }

    fn assert_no_more(self) {
        assert_eq!(self.0.into_keys().next(), None);
    }
}

/// The first of a game's sample set-up documents.
pub(crate) fn sample_setup<G: Game>() -> G::Setup {
    decode(&Samples::of::<G>().0["setup"][0].bytes()).unwrap()
}

/// The bytes of each of a game's sample messages of one kind.
pub(crate) fn sample_messages<G: Game>(kind: &str) -> Vec<Vec<u8>> {
    Samples::of::<G>().0[kind].iter().map(Sample::bytes).collect()
}

#[test]
fn the_shooter_keeps_its_payloads() {
    Samples::of::<Shooter>()
        .message::<<Shooter as Game>::Setup>("setup")
        .message::<MapChoice>("map")
        .message::<Rules>("rules")
        .message::<Difficulty>("difficulty")
        .message::<<Shooter as Game>::Effect>("effect")
        .message::<BotSkill>("bot_skill")
        .message::<Gun>("gun")
        .message::<Cause>("cause")
        .message::<Explosive>("explosive")
        .message::<FlagChange>("flag_change")
        .message::<Flag>("flag")
        .message::<<Shooter as Game>::Command>("command")
        .message::<<Shooter as Game>::Event>("event")
        .message::<GuardState>("guard_state")
        .message::<Objective>("objective")
        .message::<Callout>("callout")
        .message::<[Upgrade; Upgrade::ALL.len()]>("upgrades")
        .records_of::<Shooter>()
        .record::<EntityKind>("entity_kind")
        .record::<Stance>("stance")
        .record::<Gait>("gait")
        .record::<HandAction>("hand_action")
        .assert_no_more();
}

#[test]
fn flight_keeps_its_payloads() {
    Samples::of::<Flight>()
        .message::<<Flight as Game>::Setup>("setup")
        .message::<Goal>("goal")
        .message::<<Flight as Game>::Effect>("effect")
        .message::<EffectKind>("effect_kind")
        .records_of::<Flight>()
        .assert_no_more();
}

#[test]
fn the_crypt_keeps_its_payloads() {
    Samples::of::<Crypt>()
        .message::<<Crypt as Game>::Setup>("setup")
        .message::<<Crypt as Game>::Command>("command")
        .message::<<Crypt as Game>::Event>("event")
        .assert_no_more();
}
