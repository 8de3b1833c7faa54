//! Parsing and validating the tuning that a host sets.

use sortie_core::{PlayerId, Replica};
use sortie_flight::{FlightReplica, Goal, Setup, Tuning};

#[test]
fn an_override_keeps_the_other_defaults_and_needs_no_decimal_point() {
    let tuning: Tuning = toml::from_str("lives = 5\ntop_speed_mps = 20").unwrap();
    assert_eq!(tuning, Tuning { lives: 5, top_speed_mps: 20.0, ..Tuning::default() });
    assert_eq!(tuning.validate(), Ok(()));
}

#[test]
fn a_misspelt_key_is_named() {
    assert!(toml::from_str::<Tuning>("livs = 5").unwrap_err().to_string().contains("`livs`"));
}

#[test]
fn every_key_has_limits_and_is_named_when_outside_them() {
    for (key, default) in toml::Table::try_from(Tuning::default()).unwrap() {
        let values: &[&str] = match key.as_str() {
            _ if default.is_float() => &["nan", "inf", "-1.0", "1e9"],
            "lives" | "full_step_column" | "goal_column" | "stars_per_bonus" => &["0"],
            "bombs_per_side" => &["200"],
            _ => &["60000"],
        };
        for value in values {
            let error =
                toml::from_str::<Tuning>(&format!("{key} = {value}")).unwrap().validate().unwrap_err();
            assert!(error.starts_with(&format!("{key} is ")), "{key} = {value}: {error}");
        }
    }
}

#[test]
fn a_client_refuses_unplayable_tuning_and_says_why() {
    let setup = Setup {
        tuning: Tuning { top_speed_mps: 2.0, ..Tuning::default() },
        seed: 1,
        goal: Goal::HighScore,
        destination: None,
        recorded: None,
    };
    assert_eq!(
        FlightReplica::open(setup, PlayerId(0)).unwrap_err().0,
        "in the server's flight tuning, top_speed_mps is 2, but must be from 6 to 1000 \
         (no less than start_speed_mps)"
    );
}
