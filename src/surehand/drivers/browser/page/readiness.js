// Whether the page has loaded, is being drawn, or is still at work.

import { describeTimer, LONGEST_CHAIN, pendingRequests, timers, workerScripts } from "./causes.js";
import { aboutToLeave, progress } from "./changes.js";
import { allRendered, listen, seen, sleep } from "./dom.js";
import { clearMemos } from "./memos.js";
import { state } from "./state.js";
import { noteActivity } from "./wakeup.js";

// Pictures and advertisements can hold up `load` for long after the page works.
const FOR_LOAD_MS = 2000;
let parsedAt = document.readyState === "loading" ? Infinity : 0;
listen(document, "DOMContentLoaded", () => ((parsedAt = performance.now()), noteActivity()));
const loading = new Promise((resolve) => listen(window, "load", () => (resolve(), noteActivity())));
export const isReady = () => document.readyState === "complete" || performance.now() - parsedAt > FOR_LOAD_MS;
export async function untilReady(limit) {
  const end = performance.now() + limit;
  // `document.open()` starts the loading anew, and its end is not announced.
  for (let first = true; !isReady() && performance.now() < end; first = false)
    await Promise.race([sleep(first ? Math.min(limit, 500) : 20), ...(first ? [loading] : [])]);
  return isReady();
}

const FOR_DRAWING_MS = 250;
// A look is several calls, of which only the first waits in vain.
const AFTER_A_WAIT_MS = 50;
let waitedAt = -Infinity;
/** Whether the last action's code is about to take its next step, as through a timer with no delay. */
export const isStepping = () =>
  [...timers.values()].some((one) => one.epoch === state.epoch && !one.delay && one.depth <= LONGEST_CHAIN);
/** Waits a little while the page is being parsed or drawn. A look would slow that, and be out of date at once. */
export async function untilDrawn() {
  const end = performance.now() + FOR_DRAWING_MS;
  const drawing = () => document.readyState === "loading" || isStepping();
  if (!drawing() || performance.now() - waitedAt < AFTER_A_WAIT_MS) return;
  while (drawing() && performance.now() < end) await sleep(4);
  if (drawing()) waitedAt = performance.now();
  clearMemos();
}

export const SPINNER =
  "[aria-busy=true],[class*=spinning],[class*=spinner],[class*=loading],[class*=skeleton],[role=progressbar]:not([aria-valuenow])";
function showsBusy() {
  const animated = (el) =>
    el.matches("[aria-busy=true]") ||
    el.getAnimations({ subtree: true }).some((one) => one.playState === "running");
  return allRendered(SPINNER)
    .slice(0, 50)
    .some((el) => seen(el) && animated(el));
}
/** Whether the page is still at work, and the requests and timers that it waits for. */
export function activity() {
  const soon = [...timers.values()].filter(
    (timer) => timer.depth < 2 && timer.delay < 1000 && timer.epoch === state.epoch,
  );
  const flying = [...pendingRequests].filter(
    (flight) => flight.depth <= LONGEST_CHAIN && (flight.key || flight.epoch === state.epoch),
  );
  return {
    busy: !isReady() || showsBusy() || aboutToLeave(),
    timers: soon.map(describeTimer),
    progress: progress(),
    flying: flying.map((flight) => flight.key),
    workers: [...workerScripts],
  };
}
