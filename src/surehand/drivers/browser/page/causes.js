// Tracks which action caused each timer, request and message, to tell its effects from background work.
//
// Each inherits the cause of the code that made it. Any other code is attributed to the current action,
// so only what provably began earlier counts as background.

import { listen, wrap } from "./dom.js";
import { state } from "./state.js";
import { noteActivity } from "./wakeup.js";

const REPEATING = 99;
// Libraries such as jQuery take each step of a promise through a timer with no delay, which makes no poll.
const PROMISE_STEP = 1 / 64;
const causeNow = () => state.cause ?? { epoch: state.epoch, depth: 0 };
export const inBackground = () => causeNow().epoch !== state.epoch;

// A cause holds through the microtasks of its callback, and ends with the next task.
const ending = new MessageChannel();
const postEnd = ending.port2.postMessage.bind(ending.port2);
ending.port1.onmessage = () => (state.cause = null);
function enterCause(given) {
  if (!state.cause) postEnd(0);
  state.cause = given;
}
function withCause(callback, given, before) {
  return function (...args) {
    before?.();
    enterCause(given);
    return callback.apply(this, args);
  };
}
function afterwards(promise, given, then) {
  return promise.finally(() => (then?.(), enterCause(given)));
}

export const timers = new Map();
wrap(window, "setTimeout", (call, _, [callback, delay, ...rest]) => {
  const given = { epoch: causeNow().epoch, depth: causeNow().depth + (delay > 0 ? 1 : PROMISE_STEP) };
  const ended = () => (timers.delete(id), noteActivity());
  const isCode = typeof callback !== "function";
  const id = call(isCode ? callback : withCause(callback, given, ended), delay, ...rest);
  // Code that is given as text, as by ASP.NET, cannot be wrapped. The next timer tells that it has run.
  if (isCode) call(ended, delay);
  timers.set(id, { ...given, id, delay: +delay || 0, due: performance.now() + (+delay || 0) });
  return id;
});
for (const name of ["clearTimeout", "clearInterval"])
  wrap(window, name, (call, _, [id]) => (timers.delete(id), call(id)));
let intervalEpoch = -1;
wrap(window, "setInterval", (call, _, [callback, ...rest]) => {
  if (!inBackground()) intervalEpoch = state.epoch;
  const given = { ...causeNow(), depth: REPEATING };
  return call(typeof callback === "function" ? withCause(callback, given) : callback, ...rest);
});
wrap(window, "requestIdleCallback", (call, _, [callback, ...rest]) =>
  call(withCause(callback, causeNow()), ...rest),
);
// The epoch of each frame callback that has yet to run.
const frameCallbacks = new Map();
wrap(window, "requestAnimationFrame", (call, _, [callback]) => {
  const id = call(withCause(callback, causeNow(), () => frameCallbacks.delete(id)));
  frameCallbacks.set(id, causeNow().epoch);
  return id;
});
wrap(window, "cancelAnimationFrame", (call, _, [id]) => (frameCallbacks.delete(id), call(id)));
/** Whether the action's code goes on in the next frame, as it does to start a transition. */
export const awaitsFrame = () => [...frameCallbacks.values()].includes(state.epoch);

// The number of the action that each recent epoch belongs to.
export const actionOfEpoch = new Map();
export const pendingRequests = new Set();
function startRequest(method, address) {
  const url = URL.parse?.(address, document.baseURI)?.href ?? String(address);
  const routed =
    state.action.href !== undefined && !inBackground() && routeOf(location) !== state.action.route;
  const pending = { ...causeNow(), key: `${String(method).toUpperCase()} ${url.split("#")[0]}`, routed };
  const list = state.requests[state.epoch && !inBackground() ? "caused" : "background"];
  if (list.size < 500) list.add(pending.key);
  state.requests.count += +!inBackground();
  pendingRequests.add(pending);
  return pending;
}
export const routeOf = ({ pathname, hash }) => pathname + (hash.includes("/") ? hash.split("?")[0] : "");
/** What set a request off: "load", "route" (a new address in this page), "background", or an action's number. */
function causeOfRequest(pending) {
  if (!pending.epoch) return !state.epoch && pending.depth <= LONGEST_CHAIN ? "load" : "background";
  if (pending.routed) return "route";
  const routine = pending.epoch !== state.epoch && pending.depth > LONGEST_CHAIN;
  return String((!routine && actionOfEpoch.get(pending.epoch)) || "background");
}
export function causeOf(key) {
  const alike = [...pendingRequests].filter((pending) => pending.key === key);
  return alike.length
    ? causeOfRequest(alike.findLast((one) => one.epoch === state.epoch) ?? alike.at(-1))
    : "";
}
const endRequest = (pending) => (pendingRequests.delete(pending), noteActivity());

wrap(window, "fetch", (call, _, [input, options]) => {
  const pending = startRequest(options?.method ?? input?.method ?? "GET", input?.url ?? input);
  return afterwards(call(input, options), pending, () => endRequest(pending));
});
for (const name of ["json", "text", "blob", "arrayBuffer", "formData"])
  wrap(Response.prototype, name, (call) => {
    const reading = { ...causeNow(), key: "" };
    pendingRequests.add(reading);
    return afterwards(call(), reading, () => endRequest(reading));
  });

/** Calls `prepare` with each new instance, so that its listeners come before the page's own. */
function onConstruct(name, prepare) {
  if (!globalThis[name]) return;
  globalThis[name] = new Proxy(globalThis[name], {
    construct(type, args, derived) {
      const made = Reflect.construct(type, args, derived);
      prepare(made, args);
      return made;
    },
  });
}
const causeByObject = new WeakMap();
const EARLIER = { epoch: -1, depth: REPEATING };
onConstruct("XMLHttpRequest", (request) => {
  for (const type of ["readystatechange", "load", "error", "timeout", "loadend"])
    listen(
      request,
      type,
      () => causeByObject.get(request)?.pending && enterCause(causeByObject.get(request).pending),
    );
  listen(request, "loadend", () => endRequest(causeByObject.get(request)?.pending));
});
wrap(XMLHttpRequest.prototype, "open", (call, request, args) => {
  endRequest(causeByObject.get(request)?.pending);
  causeByObject.set(request, { args });
  return call(...args);
});
wrap(XMLHttpRequest.prototype, "send", (call, request, args) => {
  const opened = causeByObject.get(request);
  if (opened) opened.pending = startRequest(...opened.args);
  // Until a synchronous request is answered, the page cannot be asked. The guard takes this header off.
  const blocks = opened?.args.length > 2 && !opened.args[2] && !/^GET /.test(opened.pending.key);
  if (blocks && opened.pending.key.includes(` ${location.origin}/`) && request.readyState === 1)
    request.setRequestHeader("surehand-cause", causeOfRequest(opened.pending));
  return call(...args);
});
let hasChannel = false;
for (const name of ["WebSocket", "EventSource", "Worker"])
  onConstruct(name, (source) => {
    hasChannel = true;
    listen(source, "message", () => enterCause(causeByObject.get(source) ?? EARLIER));
  });
wrap(WebSocket.prototype, "send", (call, socket, args) => {
  if (!inBackground()) (causeByObject.set(socket, causeNow()), (state.usedSocket = true));
  // What a click sends after fields were filled may be their save. What follows it waits too, to keep the order.
  const suspect =
    !inBackground() && state.action.pressed && state.action.unsent && socket.readyState === WebSocket.OPEN;
  if (!suspect && !heldMessages.some((held) => held.socket === socket)) return call(...args);
  heldMessages.push({ socket, data: args[0], send: () => call(...args) });
  noteActivity();
});
let heldMessages = [];
export const heldMessage = () =>
  heldMessages.length
    ? { url: heldMessages[0].socket.url, text: heldMessages.map((held) => String(held.data)).join("\n") }
    : null;
/** A connection with a message missing is closed, as its two ends would disagree from then on. */
export function passMessages(allowed) {
  const held = heldMessages;
  heldMessages = [];
  state.action.unsent = !allowed;
  for (const { socket, send } of held) allowed ? send() : socket.close();
}
wrap(
  Worker.prototype,
  "postMessage",
  (call, worker, args) => (causeByObject.set(worker, causeNow()), call(...args)),
);
// The browser reports no end of the request for a shared worker's script, or for a terminated worker's.
export const workerScripts = new Set();
const scriptOfWorker = new WeakMap();
const absolute = (address) => new URL(address, document.baseURI).href;
onConstruct("SharedWorker", (_, [address]) => ((hasChannel = true), workerScripts.add(absolute(address))));
onConstruct("Worker", (worker, [address]) => scriptOfWorker.set(worker, absolute(address)));
wrap(Worker.prototype, "terminate", (call, worker) => {
  // A "blob:" or "data:" address makes no request, and is new for each worker.
  if (scriptOfWorker.get(worker)?.startsWith("http")) workerScripts.add(scriptOfWorker.get(worker));
  return call();
});
// Frameworks schedule their drawing through a message channel.
onConstruct("MessageChannel", ({ port1, port2 }) => {
  for (const [from, to] of [
    [port1, port2],
    [port2, port1],
  ])
    listen(to, "message", () => causeByObject.has(from) && enterCause(causeByObject.get(from)));
});
wrap(
  MessagePort.prototype,
  "postMessage",
  (call, port, args) => (causeByObject.set(port, causeNow()), call(...args)),
);

// What each element listens for: a `div` with a click handler is a control, and a mask needs real keys.
export const listeners = new WeakMap();
wrap(EventTarget.prototype, "addEventListener", (call, target, args) => {
  state.screensInput ||= args[0] === "beforeinput" || args[0] === "textInput";
  if (target instanceof Node)
    listeners.set(target, (listeners.get(target) ?? new Map()).set(args[0], args[1]));
  return call(...args);
});
export const listensFor = (el, ...types) =>
  types.some((type) => listeners.get(el)?.has(type) || el[`on${type}`]);
/** React listens at its root, and keeps each element's handlers among its properties. */
export const reactProps = (el) => el[Object.keys(el).find((key) => key.startsWith("__reactProps"))] ?? {};

// A chain of timers longer than this is an animation or a poll.
export const LONGEST_CHAIN = 4;
export const timersDue = (horizon) =>
  [...timers.values()].filter(
    (one) =>
      one.epoch === state.epoch && one.depth <= LONGEST_CHAIN && one.due - performance.now() <= horizon,
  );
/** Milliseconds until the last timer that the action set, of those due within `horizon`. */
export const scheduled = (horizon) =>
  timersDue(horizon).reduce((last, timer) => Math.max(last, timer.due - performance.now(), 1), 0);
/** @returns {Timer} */
export const describeTimer = ({ id, delay }) => [id, delay];
/** Whether news can reach the page by a way that the action's own timers and requests do not show. */
export const isListening = () =>
  hasChannel ||
  intervalEpoch === state.epoch ||
  pendingRequests.size > 0 ||
  state.requests.background.size > 0;
export const inFlight = () =>
  [...pendingRequests].filter((pending) => pending.epoch === state.epoch && pending.depth <= LONGEST_CHAIN);
