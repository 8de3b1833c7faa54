//! The limit on open files, which each browser's WebSocket counts against.

/// Enough for both TCP ports, the half-open tunnels, the watchers and a server full of browsers to be at their limits at
/// once.
#[cfg(unix)]
const WANTED: u64 = 4096;

/// Raises the soft limit, which is often 1,024, as far as is needed and allowed.
#[cfg(unix)]
pub(super) fn raise_limit() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    let Rlimit { current: Some(current), maximum } = getrlimit(Resource::Nofile) else { return };
    let wanted = maximum.map_or(WANTED, |maximum| maximum.min(WANTED));
    let is_raised =
        current < wanted && setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum }).is_ok();
    let limit = if is_raised { wanted } else { current };
    if limit < WANTED {
        tracing::warn!(
            limit,
            wanted = WANTED,
            "few open files are allowed; a crowd may keep new players out"
        );
    }
}

#[cfg(not(unix))]
pub(super) fn raise_limit() {}
