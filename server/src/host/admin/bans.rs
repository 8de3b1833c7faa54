//! The admin commands that add, list and lift bans.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use ipnet::IpNet;
use jiff::Timestamp;
use sortie_core::{clean_text, is_same_name};
use sortie_protocol::MAX_CHAT_CHARS;

use super::Failure;
use crate::host::Shared;
use crate::host::bans::{enforce, parse_network};
use crate::{AddressPrefix, AdminError, Ban};

const MAX_BAN: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

/// Bans an address, a range or a player. The target is read as an address first, so that nobody can draw a ban on themselves to shield another.
/// Returns what was done, and the names of all who were kicked.
pub(super) fn ban(
    shared: &Shared,
    target: &str,
    reason: String,
    length: Option<Duration>,
) -> Result<(String, Vec<String>), Failure> {
    let is_valid = |length| (Duration::from_secs(1)..=MAX_BAN).contains(&length);
    if !length.is_none_or(is_valid) {
        return Err(Failure::refused("A ban lasts from 1 s to 100 years, or with no time given for ever."));
    }
    let (address, name) = match parse_network(target) {
        Some(address) => (address, String::new()),
        None => {
            let player = shared.coordinator().find_player(target)?;
            let address = player.address.ok_or_else(|| Failure::refused("That player has no address."))?;
            (range_of(address), player.name)
        }
    };
    if covers_host(shared, address) {
        return Err(Failure::refused(format!(
            "A ban on {address} would cover your own address; kick instead."
        )));
    }
    let now = Timestamp::now();
    let whole_seconds = Timestamp::from_second(now.as_second()).map_err(Failure::internal)?;
    let until = length.map(|length| whole_seconds + length);
    let update = shared.bans.add(Ban { address, name, reason, until }, now);
    let names = enforce(shared, &update.added, now);

    let held = shared.bans.list().in_force(now).into_iter().find(|ban| ban.address == address);
    let end = |until: Option<Timestamp>| until.map(|time| format!(" until {time}"));
    let mut message = match held.map(|ban| ban.until).filter(|held| *held != until) {
        Some(longer) => {
            let end = end(longer).unwrap_or(" for ever".into());
            format!("{address} is banned already{end}, and only `unban` shortens a ban")
        }
        None => format!("Banned {address}{}", end(until).unwrap_or_default()),
    };
    if !names.is_empty() {
        message += &format!(", and kicked {names:?}");
    }
    match update.file_error {
        None => Ok((message + ".", names)),
        Some(cause) => {
            tracing::warn!(done = message, "admin");
            let advice = "it holds, but is lost if the server stops before it can be stored";
            Err(Failure::internal(format!("{message}; {advice} ({cause}).")))
        }
    }
}

/// The addresses that a ban on a player covers.
pub(super) fn range_of(address: IpAddr) -> IpNet {
    AddressPrefix::of(address).0
}

/// Whether the server runs inside its host's game, and the range holds an address of that machine.
pub(super) fn covers_host(shared: &Shared, range: IpNet) -> bool {
    if !shared.coordinator().host_plays() {
        return false;
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    covers_machine(range, interfaces.iter().map(if_addrs::Interface::ip))
}

/// A machine shares its IPv6 prefix with its whole network, so only its IPv4 addresses and loopback count.
/// Otherwise no guest on that network could be banned.
fn covers_machine(range: IpNet, addresses: impl Iterator<Item = IpAddr>) -> bool {
    let loopback = [Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()];
    let mut own = addresses.filter(IpAddr::is_ipv4).chain(loopback);
    range.addr().is_loopback() || own.any(|address| range.contains(&address))
}

/// The bans in force, with any that another server or an editor has just added.
pub(super) fn current_bans(shared: &Shared, now: Timestamp) -> Vec<Ban> {
    enforce(shared, &shared.bans.refresh(now).added, now);
    shared.bans.list().in_force(now)
}

pub(super) fn unban(shared: &Shared, target: &str) -> Result<String, Failure> {
    let address = parse_network(target);
    let name = clean_text(target, MAX_CHAT_CHARS);
    let is_meant = |ban: &Ban| {
        address.map_or(!name.is_empty() && is_same_name(&ban.name, &name), |it| it == ban.address)
    };
    let now = Timestamp::now();
    let (lifted, kept): (Vec<_>, Vec<_>) = current_bans(shared, now).into_iter().partition(is_meant);
    let freed = lifted.first().map(|ban| ban.address).or(address);
    let wider = freed.and_then(|freed| kept.iter().find(|ban| ban.address.contains(&freed)));
    let still = wider.map(|ban| format!(" The ban on {} still covers it.", ban.address)).unwrap_or_default();
    if lifted.is_empty() {
        let message = format!("No ban has the address or name {name:?}; `bans` lists them.{still}");
        return Err(AdminError::Missing(message).into());
    }
    if lifted.len() > 1 && address.is_none() {
        return Err(Failure::refused(format!("Several bans have the name {name:?}; give an address.")));
    }
    let update = shared.bans.lift(lifted[0].address, now);
    enforce(shared, &update.added, now);
    if let Some(cause) = update.file_error {
        return Err(Failure::internal(format!("The ban stays, as the change cannot be stored ({cause}).")));
    }
    Ok(format!("Lifted the ban on {}.{still}", lifted[0].address))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_neighbour_can_be_banned_and_the_hosts_machine_cannot() {
        let machine = ["192.168.1.5", "2001:db8::5"].map(|address| address.parse().unwrap());
        for (player, is_covered) in [
            ("192.168.1.6", false),
            ("2001:db8::6", false),
            ("192.168.1.5", true),
            ("127.0.0.2", true),
            ("::1", true),
        ] {
            let range = range_of(player.parse().unwrap());
            assert_eq!(covers_machine(range, machine.into_iter()), is_covered, "{player}");
        }
    }
}
