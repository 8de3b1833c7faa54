//! Rewords the errors for a bad number in a flag, as the standard library's messages name Rust's types.

use std::error::Error;
use std::num::{IntErrorKind, ParseIntError};

use clap::error::ContextKind;

/// The same error in plain words. One that is not about a number is returned as it is.
pub(crate) fn reworded(error: clap::Error) -> clap::Error {
    let advice = error.source().and_then(advice);
    match (error.get(ContextKind::InvalidValue), error.get(ContextKind::InvalidArg), advice) {
        (Some(value), Some(flag), Some(advice)) => {
            clap::Error::raw(error.kind(), format!("invalid value '{value}' for '{flag}': {advice}\n"))
        }
        _ => error,
    }
}

fn advice(cause: &(dyn Error + 'static)) -> Option<String> {
    if let Some(cause) = cause.downcast_ref::<ParseIntError>() {
        let advice = match cause.kind() {
            IntErrorKind::Zero => "it must be at least 1",
            IntErrorKind::PosOverflow => "it is too large",
            _ => "it must be a whole number, in digits alone",
        };
        return Some(advice.into());
    }
    // An `anyhow` error hides the type of its cause once clap has boxed it, so these are known by their text.
    let text = cause.to_string();
    if text.contains("float") {
        return Some("it must be a number, such as 2 or 0.5, and neither negative nor huge".into());
    }
    let (min, max) = text.split_once(" is not in ")?.1.split_once("..=")?;
    Some(format!("it must be from {min} to {max}"))
}
