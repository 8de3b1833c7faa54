//! The client's end of a tunnel: the sealed join, and then datagrams on the better of its two paths.
//! [`sortie_protocol::tunnel`] describes the steps.

use std::time::Duration;

use futures_channel::mpsc::{self, Receiver, Sender};
use futures_util::StreamExt;
use gloo_events::EventListener;
use js_sys::{ArrayBuffer, Uint8Array};
use serde::Serialize;
use sortie_protocol::tunnel::{
    Backlog, Handshake, MAX_MESSAGE_BYTES, Path, PathChooser, ROUTE, Seal, TunnelAnswer, TunnelRequest,
};
use sortie_protocol::{JoinRequest, Malformed, Reason};
use url::Url;
use wasm_bindgen::JsCast;
use web_sys::{BinaryType, EventTarget, MessageEvent, WebSocket};

use super::channel::DataChannel;
use super::timeout::within;
use super::{NO_ADDRESS, describe, page_address, unreachable, window};
use crate::ended::clean_refusal;
use crate::{DialError, Ticket};

/// The time allowed for a browser to make its WebRTC offer, after which the join goes ahead with none.
const OFFER_TIMEOUT: Duration = Duration::from_secs(2);
/// The time allowed for each of a join's three waits: for the WebSocket, the handshake and the answer.
const STEP_TIMEOUT: Duration = Duration::from_secs(5);
/// Each event is normally read before the next arrives. Any beyond this many are lost, as datagrams may be.
const MAX_QUEUED_EVENTS: usize = 256;

pub(super) enum TunnelEvent {
    Opened,
    Message(Path, Vec<u8>),
    Closed,
}

/// Dropping it closes both paths, and ends its stream of events.
pub(super) struct Tunnel {
    socket: WebSocket,
    channel: Option<DataChannel>,
    chooser: PathChooser,
    listeners: Vec<EventListener>,
}

/// A tunnel through which the server has granted a seat.
pub(super) struct Admission {
    pub(super) tunnel: Tunnel,
    pub(super) events: Receiver<TunnelEvent>,
    pub(super) ticket: Ticket,
}

/// A tunnel that has sent its sealed request, and has yet to read the answer.
pub(super) struct SealedTunnel {
    pub(super) tunnel: Tunnel,
    pub(super) events: Receiver<TunnelEvent>,
    pub(super) seal: Seal,
    sender: Sender<TunnelEvent>,
}

impl SealedTunnel {
    /// Opens a WebSocket to the page's server, shakes hands, and sends the request.
    pub(super) async fn open(request: &impl Serialize) -> Result<Self, DialError> {
        let (sender, mut events) = mpsc::channel(MAX_QUEUED_EVENTS);
        let tunnel = Tunnel::open(&sender)?;
        if !matches!(within(STEP_TIMEOUT, events.next()).await, Some(Some(TunnelEvent::Opened))) {
            return Err(unreachable("no WebSocket opens"));
        }

        let (handshake, hello) = Handshake::start();
        tunnel.send_on_socket(&hello);
        let mut seal = handshake.finish(&next_reply(&mut events).await?).map_err(not_sortie)?;
        let too_long = Reason::RequestTooLong { max_bytes: MAX_MESSAGE_BYTES as u32 };
        tunnel.send_on_socket(&seal.seal(request).map_err(|_| DialError::Refused(too_long.into()))?);
        Ok(Self { tunnel, events, seal, sender })
    }
}

impl Tunnel {
    /// Opens a tunnel to the page's server, and asks through it for a seat.
    pub(super) async fn join(join: JoinRequest) -> Result<Admission, DialError> {
        let (channel, offer) = within(OFFER_TIMEOUT, DataChannel::offer()).await.flatten().unzip();
        let SealedTunnel { mut tunnel, mut events, mut seal, sender } =
            SealedTunnel::open(&TunnelRequest { join, offer }).await?;
        match seal.open(&next_reply(&mut events).await?).map_err(not_sortie)? {
            TunnelAnswer::Refused(refusal) => Err(DialError::Refused(clean_refusal(refusal))),
            TunnelAnswer::Admitted { join, channel: answer } => {
                let ticket = Ticket::new(&join, NO_ADDRESS).map_err(not_sortie)?;
                if let Some(channel) =
                    channel.zip(answer).and_then(|(channel, answer)| channel.connect(&answer))
                {
                    tunnel.listeners.push(forward_messages(channel.events(), Path::Channel, &sender));
                    tunnel.channel = Some(channel);
                }
                Ok(Admission { tunnel, events, ticket })
            }
        }
    }

    fn open(sender: &Sender<TunnelEvent>) -> Result<Self, DialError> {
        let page = window().location().href().unwrap_or_default();
        let url =
            Url::parse(&page).and_then(|page| page.join(ROUTE)).map_err(|it| unreachable(it.to_string()))?;
        // This turns http into ws, and https into wss.
        let url = url.as_str().replacen("http", "ws", 1);
        let socket = WebSocket::new(&url).map_err(|error| unreachable(describe(error)))?;
        socket.set_binary_type(BinaryType::Arraybuffer);
        // Each sender has a place of its own in the queue, so a flood of messages cannot crowd out the close.
        let forward = |name: &'static str, event: TunnelEvent| {
            let mut sender = sender.clone();
            EventListener::once(&socket, name, move |_| _ = sender.try_send(event))
        };
        let listeners = vec![
            forward("open", TunnelEvent::Opened),
            forward("close", TunnelEvent::Closed),
            forward_messages(&socket, Path::Socket, sender),
        ];
        Ok(Self { socket, channel: None, chooser: PathChooser::default(), listeners })
    }

    /// Notes a message that has come. Returns whether it is a datagram for the client.
    pub(super) fn receive(&mut self, now: Duration, path: Path, message: &[u8]) -> bool {
        self.chooser.receive(now, path, message)
    }

    pub(super) fn send(&mut self, now: Duration, datagram: &[u8]) {
        let Self { socket, channel, chooser, .. } = self;
        let backlog = Backlog {
            socket: socket.buffered_amount() as usize,
            channel: channel.as_ref().and_then(DataChannel::backlog),
        };
        chooser.send(now, backlog, datagram, |path, message| match (path, &channel) {
            (Path::Channel, Some(channel)) => channel.send(message),
            _ => send_if_open(socket, message),
        });
    }

    /// Sends on the WebSocket, which delivers the message even if the tunnel is dropped straight after.
    pub(super) fn send_on_socket(&self, message: &[u8]) {
        send_if_open(&self.socket, message);
    }
}

impl Drop for Tunnel {
    fn drop(&mut self) {
        _ = self.socket.close();
    }
}

fn not_sortie(_: Malformed) -> DialError {
    DialError::NotSortie(page_address())
}

fn send_if_open(socket: &WebSocket, message: &[u8]) {
    if socket.ready_state() == WebSocket::OPEN {
        _ = socket.send_with_u8_array(message);
    }
}

fn forward_messages(source: &EventTarget, path: Path, sender: &Sender<TunnelEvent>) -> EventListener {
    let mut sender = sender.clone();
    EventListener::new(source, "message", move |event| {
        let data = event.unchecked_ref::<MessageEvent>().data();
        if let Some(buffer) = data.dyn_ref::<ArrayBuffer>()
            && buffer.byte_length() as usize <= MAX_MESSAGE_BYTES
        {
            _ = sender.try_send(TunnelEvent::Message(path, Uint8Array::new(buffer).to_vec()));
        }
    })
}

async fn next_reply(events: &mut Receiver<TunnelEvent>) -> Result<Vec<u8>, DialError> {
    match within(STEP_TIMEOUT, events.next()).await {
        Some(Some(TunnelEvent::Message(_, reply))) => Ok(reply),
        Some(_) => Err(DialError::HungUp(page_address())),
        None => Err(unreachable("it does not answer")),
    }
}
