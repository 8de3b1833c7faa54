// Runs before the page's own scripts, and notes what the tests ask about. It changes nothing that the page does.

window.observed = {
  status: {},
  joins: [],
  watches: [],
  keys: [],
  maps: {},
  sounds: [],
  tracks: {},
  violations: [],
  visibility: [],
  channel: null,
};

addEventListener("sortie:status", (event) => (observed.status = JSON.parse(event.detail)));
addEventListener("sortie:join", (event) => observed.joins.push(JSON.parse(event.detail)));
addEventListener("sortie:watch", ({ detail, bytes }) => {
  observed.watches.push({ ...JSON.parse(detail), ...(bytes && { bytes: bytes.length }) });
});
addEventListener("securitypolicyviolation", (event) => observed.violations.push(event.violatedDirective));
addEventListener("visibilitychange", () => observed.visibility.push(document.visibilityState));

// A key has a browser's own effect unless the page prevents its default.
addEventListener(
  "keydown",
  (event) => setTimeout(() => observed.keys.push([event.code, event.defaultPrevented])),
  { capture: true },
);

new PerformanceObserver((list) => {
  for (const { name, responseStatus } of list.getEntries()) {
    const [, file] = name.split("/tracks/");
    if (file) observed.tracks[file] = responseStatus;
    const [, map] = name.split("/maps/");
    if (map) observed.maps[map] = responseStatus;
  }
}).observe({ type: "resource" });

window.AudioContext = new Proxy(AudioContext, {
  construct(target, parameters, newTarget) {
    const context = Reflect.construct(target, parameters, newTarget);
    const index = observed.sounds.push(context.state) - 1;
    context.addEventListener("statechange", () => (observed.sounds[index] = context.state));
    return context;
  },
});

RTCPeerConnection.prototype.createDataChannel = new Proxy(RTCPeerConnection.prototype.createDataChannel, {
  apply: (...call) => (observed.channel = Reflect.apply(...call)),
});
