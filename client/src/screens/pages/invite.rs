//! The screen with the link that invites friends, and the parts of it that the lobby shows too.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::screens::ScreenSystems;
use crate::screens::menu::{Menu, PageLayout, PanelView};
use crate::screens::qr_code::QrCode;
use crate::screens::stack::{Screen, ScreenStack, is_showing};
use crate::session::{Invitation, InviteLink};
use crate::theme::{BODY, GOLD, SILVER, SMALL};
use crate::ui::{Element, UiViewport, column};

/// How long the button says that it has copied the link.
const COPIED_FOR: Duration = Duration::from_secs(2);
const QR_CODE_PX: f32 = 270.0;
const COMPACT_QR_CODE_PX: f32 = 200.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<LinkChoice>();
    app.add_systems(Update, show.in_set(ScreenSystems::BuildMenu).run_if(is_showing(Screen::Invite)));
}

#[derive(Resource, Default)]
struct LinkChoice {
    /// The link that the host has picked. If it is not among the links, the best one is shown.
    text: String,
    copied_until: Duration,
}

/// The invitation, as the menus show it.
#[derive(SystemParam)]
pub(super) struct Inviter<'w> {
    invitation: Res<'w, Invitation>,
    choice: ResMut<'w, LinkChoice>,
    time: Res<'w, Time<Real>>,
}

impl Inviter<'_> {
    pub(super) fn has_other_links(&self) -> bool {
        self.invitation.links.len() > 1
    }

    /// Shows the link beside the items, under its QR code.
    pub(super) fn show_link(&self, menu: &mut Menu, qr_code_px: f32) {
        if let Some(link) = self.link() {
            let lacks_browser_client = self.invitation.lacks_browser_client;
            menu.aside(LinkPanel { link: link.clone(), lacks_browser_client, qr_code_px });
        }
    }

    pub(super) fn copy_button(&mut self, menu: &mut Menu) {
        let label = match self.invitation.lacks_browser_client {
            _ if self.time.elapsed() < self.choice.copied_until => "Copied",
            true => "Copy",
            false => "Copy link",
        };
        if menu.button(label)
            && let Some(link) = self.link()
        {
            menu.copy(&link.text);
            self.choice.copied_until = self.time.elapsed() + COPIED_FOR;
        }
    }

    fn link(&self) -> Option<&InviteLink> {
        self.invitation.links.get(self.link_index())
    }

    fn link_index(&self) -> usize {
        self.invitation.links.iter().position(|link| link.text == self.choice.text).unwrap_or(0)
    }

    fn link_choice(&mut self, menu: &mut Menu) {
        let links = &self.invitation.links;
        let options: Vec<_> =
            (0..links.len()).map(|index| (index, format!("{} of {}", index + 1, links.len()))).collect();
        let mut index = self.link_index();
        menu.choice("Address", &mut index, &options);
        if index != self.link_index() {
            *self.choice = LinkChoice { text: links[index].text.clone(), ..default() };
        }
    }
}

fn show(
    viewport: Res<UiViewport>,
    mut inviter: Inviter,
    mut menu: ResMut<Menu>,
    mut screens: ResMut<ScreenStack>,
) {
    menu.begin(PageLayout::Split, "Invite friends");
    menu.text(if inviter.invitation.lacks_browser_client {
        "Friends who have the game type this address under “Join a game”.\n\nFor browsers, build the browser client \
         with “make web”, put its “web” folder beside this program, and host again."
    } else {
        "Send the link, or let friends scan the code. It opens the game in a browser, with nothing to install.\n\n\
         Friends who have the game can paste it under “Join a game”."
    });
    inviter.copy_button(&mut menu);
    if inviter.has_other_links() {
        inviter.link_choice(&mut menu);
        menu.note("If one address does not work, try the next. Friends beyond your router need its public address, with this port forwarded for TCP and UDP.");
    }
    if menu.back_button("Back") {
        screens.back();
    }
    inviter.show_link(&mut menu, if viewport.is_compact() { COMPACT_QR_CODE_PX } else { QR_CODE_PX });
}

#[derive(Debug, PartialEq)]
struct LinkPanel {
    link: InviteLink,
    lacks_browser_client: bool,
    qr_code_px: f32,
}

impl PanelView for LinkPanel {
    fn render(&self) -> Element {
        let centred = |text: &str, size, colour| {
            Element::label(text, size, colour)
                .with(Node { max_width: percent(100), ..default() })
                .with_built((), |()| TextLayout::new(Justify::Center, LineBreak::WordOrCharacter))
        };
        let qr_code = (!self.lacks_browser_client)
            .then(|| Element::new(QrCode { text: self.link.text.clone(), max_px: self.qr_code_px }));
        let warning = self.lacks_browser_client.then(|| {
            centred(
                "Browsers cannot join, as there is no “web” folder beside this program.",
                SMALL - 1.0,
                SILVER,
            )
        });
        Element::new(Node { align_items: AlignItems::Center, ..column(4.0) })
            .children(qr_code)
            .child(centred(&self.link.text, BODY - 1.0, GOLD))
            .child(centred(self.link.audience, SMALL - 1.0, SILVER))
            .children(warning)
    }
}
