// Rests after each frame, for half as long as the frame took.
//
// An unoptimised game on a busy machine takes seconds over a frame, and a browser starts the next one at once. The
// steps of a join would then each wait for a frame, and outlast the server's timeouts.

{
  const { requestAnimationFrame: request, cancelAnimationFrame: cancel } = window;
  const requests = new Map();
  let restsUntil = 0;

  window.requestAnimationFrame = (callback) => {
    const frame = (time) => {
      const began = performance.now();
      requests.delete(id);
      callback(time);
      restsUntil = performance.now() + (performance.now() - began) / 2;
    };
    const ask = () => {
      const rest = restsUntil - performance.now();
      requests.set(id, rest > 0 ? { timer: setTimeout(ask, rest) } : { frame: request(frame) });
    };
    const id = setTimeout(ask);
    return id;
  };

  window.cancelAnimationFrame = (id) => {
    const { timer = id, frame = 0 } = requests.get(id) ?? {};
    clearTimeout(timer);
    cancel(frame);
    requests.delete(id);
  };
}
