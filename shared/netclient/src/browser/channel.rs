//! A tunnel's WebRTC data channel. Whatever goes wrong here, play goes on over the WebSocket.

use sortie_protocol::tunnel::{CHANNEL_ID, CHANNEL_LABEL, ChannelAnswer, ChannelOffer};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{
    EventTarget, RtcDataChannel, RtcDataChannelInit, RtcDataChannelState, RtcDataChannelType,
    RtcPeerConnection, RtcSdpType, RtcSessionDescriptionInit,
};

/// Dropping it closes the connection.
pub(super) struct DataChannel {
    peer: RtcPeerConnection,
    channel: RtcDataChannel,
    offer_sdp: String,
}

impl DataChannel {
    /// Returns `None` in a browser that has WebRTC turned off.
    pub(super) async fn offer() -> Option<(Self, ChannelOffer)> {
        let peer = RtcPeerConnection::new().ok()?;
        // Privacy extensions put an object with none of the methods in its place.
        js_sys::Reflect::get(&peer, &"createDataChannel".into()).ok().filter(|it| it.is_function())?;
        let options = RtcDataChannelInit::new();
        options.set_negotiated(true);
        options.set_id(CHANNEL_ID);
        options.set_ordered(false);
        options.set_max_retransmits(0);
        let channel = peer.create_data_channel_with_data_channel_dict(CHANNEL_LABEL, &options);
        channel.set_binary_type(RtcDataChannelType::Arraybuffer);
        let mut this = Self { peer, channel, offer_sdp: String::new() };

        let description: RtcSessionDescriptionInit =
            JsFuture::from(this.peer.create_offer()).await.ok()?.unchecked_into();
        JsFuture::from(this.peer.set_local_description(&description)).await.ok()?;
        this.offer_sdp = description.get_sdp()?;
        let offer = ChannelOffer::from_sdp(&this.offer_sdp).ok()?;
        Some((this, offer))
    }

    /// Begins to connect to the server's addresses.
    pub(super) fn connect(self, answer: &ChannelAnswer) -> Option<Self> {
        let description = RtcSessionDescriptionInit::new(RtcSdpType::Answer);
        description.set_sdp(&answer.to_sdp(&self.offer_sdp).ok()?);
        let accepted = JsFuture::from(self.peer.set_remote_description(&description));
        spawn_local(async move {
            if let Err(cause) = accepted.await {
                web_sys::console::warn_2(
                    &"WebRTC cannot be used, so play stays on the WebSocket:".into(),
                    &cause,
                );
            }
        });
        Some(self)
    }

    /// The source of its `message` events.
    pub(super) fn events(&self) -> &EventTarget {
        &self.channel
    }

    /// The bytes that wait to be sent, or `None` while the channel is not open.
    pub(super) fn backlog(&self) -> Option<usize> {
        let is_open = self.channel.ready_state() == RtcDataChannelState::Open;
        is_open.then(|| self.channel.buffered_amount() as usize)
    }

    /// A message that cannot be sent counts as lost.
    pub(super) fn send(&self, message: &[u8]) {
        _ = self.channel.send_with_u8_array(message);
    }
}

impl Drop for DataChannel {
    fn drop(&mut self) {
        self.peer.close();
    }
}
