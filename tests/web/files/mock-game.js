// Stands in for the module's `sortie.js`. It is ready at once, and leaves each join or watch for the test to answer.

window.report = (status) => {
  const detail = JSON.stringify({ name: "Player", progress: 1, ...status });
  dispatchEvent(new CustomEvent("sortie:status", { detail }));
};

export default async function start({ module_or_path: module }) {
  await WebAssembly.instantiate(module);
  addEventListener("sortie:join", () => report({ state: "joining" }));
  addEventListener("sortie:watch", () => report({ state: "opening", progress: 0 }));
  addEventListener("sortie:stop", () => setTimeout(() => report({ state: "ready" })));
  report({ state: "ready" });
}
