//! Environment variables, as scripts, `.env` files and Kubernetes really set them.

use std::ffi::{OsStr, OsString};

/// A variable's value without the line ending that a `.env` file from Windows leaves on it, or `None` if it
/// counts as unset.
///
/// A script or a compose file passes an empty variable for one that is not set. As a value, it would override
/// the config file, and so take away its password.
pub(crate) fn get(name: impl AsRef<OsStr>) -> Option<OsString> {
    let value = std::env::var_os(&name)?;
    let Some(text) = value.to_str() else { return Some(value) };
    let text = text.trim_end_matches(['\r', '\n']);
    let is_unset = text.is_empty() || is_service_link(name.as_ref(), text);
    (!is_unset).then(|| text.into())
}

/// Makes each flag of a command and its subcommands read its variable as [`get`] does.
pub(crate) fn apply(command: clap::Command) -> clap::Command {
    command.mut_args(apply_to_flag).mut_subcommands(apply)
}

fn apply_to_flag(flag: clap::Arg) -> clap::Arg {
    let Some(name) = flag.get_env() else { return flag };
    match get(name) {
        value if value == std::env::var_os(name) => flag,
        // Clap reads a variable itself, so the cleaned value goes in as a default, which must be static.
        Some(value) => flag.env(None).default_value(&*value.leak()).hide_default_value(true),
        None => flag.env(None),
    }
}

/// For each Service, Kubernetes sets `NAME_PORT` to its address, as in `SORTIE_PORT=tcp://10.0.0.1:7777`.
fn is_service_link(name: &OsStr, value: &str) -> bool {
    name.as_encoded_bytes().ends_with(b"_PORT")
        && ["tcp://", "udp://", "sctp://"].iter().any(|scheme| value.starts_with(scheme))
}
