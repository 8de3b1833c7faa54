//! Asks the X server for the whole layout, which winit does not expose, and again whenever it changes.
//! Under Wayland the answer comes from XWayland, which may not hear of a later switch of layout.

use bevy::prelude::*;
use bevy::winit::converters::convert_physical_key_code;
use winit::keyboard::PhysicalKey;
use winit::platform::scancode::PhysicalKeyExtScancode;
use x11rb::connection::Connection;
use x11rb::protocol::xkb::{
    self, ConnectionExt, EventType, KeySymMap, MapPart, SelectEventsAux, SelectEventsAuxStateNotify,
    StatePart,
};
use x11rb::rust_connection::RustConnection;
use xkeysym::Keysym;

use crate::platform::SystemLayout;

/// X11's key codes are Linux's scan codes plus this.
const KEYCODE_OFFSET: u32 = 8;

pub(super) fn plugin(app: &mut App) {
    match XServer::connect().and_then(|server| Ok((server.layout()?, server))) {
        Ok((layout, server)) => {
            app.insert_resource(layout).insert_resource(server);
            app.add_systems(First, follow_changes);
        }
        Err(cause) => debug!("X11 gave no keyboard layout: {cause}"),
    }
}

#[derive(Resource)]
struct XServer(RustConnection);

impl XServer {
    /// Connects, and subscribes to an event for each new layout and for each switch between those that are
    /// loaded.
    fn connect() -> anyhow::Result<Self> {
        let (connection, _screen) = RustConnection::connect(None)?;
        anyhow::ensure!(connection.xkb_use_extension(1, 0)?.reply()?.supported, "the server has no XKB");
        let group = StatePart::GROUP_STATE;
        let details = SelectEventsAux::new()
            .state_notify(SelectEventsAuxStateNotify { affect_state: group, state_details: group });
        let events = EventType::NEW_KEYBOARD_NOTIFY | EventType::MAP_NOTIFY;
        let parts = MapPart::KEY_SYMS;
        connection.xkb_select_events(keyboard(), default(), events, parts, parts, &details)?.check()?;
        Ok(Self(connection))
    }

    fn layout(&self) -> anyhow::Result<SystemLayout> {
        let group = u8::from(self.0.xkb_get_state(keyboard())?.reply()?.group);
        let request = xkb::GetMapRequest { device_spec: keyboard(), full: MapPart::KEY_SYMS, ..default() };
        let reply =
            x11rb::connection::RequestConnection::send_trait_request_with_reply(&self.0, request)?.reply()?;
        let mut layout = SystemLayout::default();
        for (code, symbols) in (u32::from(reply.first_key_sym)..).zip(reply.map.syms_rtrn.unwrap_or_default())
        {
            let key =
                convert_physical_key_code(PhysicalKey::from_scancode(code.saturating_sub(KEYCODE_OFFSET)));
            layout.0.extend(characters(&symbols, group).map(|(plain, shifted)| (key, plain, shifted)));
        }
        Ok(layout)
    }
}

fn keyboard() -> xkb::DeviceSpec {
    xkb::ID::USE_CORE_KBD.into()
}

fn follow_changes(server: Res<XServer>, mut layout: ResMut<SystemLayout>) {
    let changes = std::iter::from_fn(|| server.0.poll_for_event().ok().flatten()).count();
    if changes > 0
        && let Ok(new) = server.layout()
    {
        layout.set_if_neq(new);
    }
}

/// What a key types in the active layout, plain and with Shift. A key has a row of symbols for each loaded layout, which XKB calls a
/// group, or fewer rows if they repeat.
fn characters(symbols: &KeySymMap, group: u8) -> Option<(char, char)> {
    let group = group.checked_rem(symbols.group_info & 0x0F)?;
    let row = symbols.syms.chunks(symbols.width.max(1).into()).nth(group.into())?;
    let plain = character(*row.first()?)?;
    Some((plain, row.get(1).copied().and_then(character).unwrap_or(plain)))
}

fn character(symbol: u32) -> Option<char> {
    match Keysym::new(symbol) {
        Keysym::dead_acute => Some('´'),
        Keysym::dead_caron => Some('ˇ'),
        Keysym::dead_cedilla => Some('¸'),
        Keysym::dead_circumflex => Some('^'),
        Keysym::dead_diaeresis => Some('¨'),
        Keysym::dead_grave => Some('`'),
        Keysym::dead_tilde => Some('~'),
        symbol => symbol.key_char().filter(|it| !it.is_control()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_types_as_in_the_active_layout() {
        let typed = |symbols: &[Keysym], group| {
            let syms = symbols.iter().map(|symbol| symbol.raw()).collect();
            let key = KeySymMap { group_info: symbols.len() as u8 / 2, width: 2, syms, ..default() };
            characters(&key, group)
        };
        let us_then_french = [Keysym::w, Keysym::W, Keysym::z, Keysym::Z];
        assert_eq!(
            [0, 1, 2].map(|group| typed(&us_then_french, group)),
            [('w', 'W'), ('z', 'Z'), ('w', 'W')].map(Some)
        );
        assert_eq!(typed(&[Keysym::dead_circumflex, Keysym::dead_diaeresis], 1), Some(('^', '¨')));
        assert_eq!(typed(&[], 0), None);
    }
}
