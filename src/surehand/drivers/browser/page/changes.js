// What has changed since an action began, leaving out what the background and the pointer do.

import { alertsNow } from "./alerts.js";
import {
  actionOfEpoch,
  describeTimer,
  heldMessage,
  inBackground,
  inFlight,
  isListening,
  routeOf,
  scheduled,
  timersDue,
  workerScripts,
} from "./causes.js";
import {
  all,
  allRendered,
  classOf,
  closedRoots,
  closest,
  CREATED_AT,
  focused,
  frameIsShown,
  holds,
  listen,
  nextFrame,
  noteSubtree,
  shown,
  textOf,
  unique,
  wrap,
} from "./dom.js";
import { audit } from "./fields.js";
import { fieldBox } from "./forms.js";
import { kitPattern, kitSelector } from "./kits.js";
import { outdateMemos } from "./memos.js";
import { hasLetters, nameOf } from "./names.js";
import { isMoving } from "./options.js";
import { GUARDED, guardInput } from "./pointer.js";
import { isReady, untilDrawn } from "./readiness.js";
import { isField, topModal } from "./roles.js";
import { actsIn } from "./rows.js";
import { DIALOG } from "./selectors.js";
import { askedFields, baselineOf, formState, looksLikeSignIn, signsOf } from "./signs.js";
import { state } from "./state.js";
import { noteTyped } from "./typing.js";
import { forgetActivity, noteActivity } from "./wakeup.js";

export const COSMETIC = new RegExp(
  `focus|hover|ripple|wave|pressed|animat|${kitPattern("cosmeticClass")}|clicked|transition`,
  "i",
);
export const MEANINGFUL =
  /^(hidden|open|disabled|checked|selected|value|src|href|inert|aria-(?!describedby|activedescendant).*|data-(state|theme|status))$/;
const HIDING_CLASS = new RegExp(`(^|[\\s-])(hidden|hide|${kitPattern("hidingClass")}|invisible)(\\s|$)`);
const SHOWING_CLASS = /(^|[\s-])(show|shown|visible|open|active|in|on)(\s|$)/;

// How often a text has been rewritten, or an element shown again.
export const versions = new WeakMap();
const bump = (node) => versions.set(node, (versions.get(node) ?? 0) + 1);

export function reappeared({ target, attributeName: name, oldValue: old }) {
  if (name === "hidden") return old !== null;
  if (name === "style") return /display:\s*none|visibility:\s*hidden|opacity:\s*0(;|$)/.test(old ?? "");
  return (
    name === "class" &&
    (HIDING_CLASS.test(old ?? "") || (SHOWING_CLASS.test(classOf(target)) && !SHOWING_CLASS.test(old ?? "")))
  );
}
export function matters({ type, target, attributeName: name, oldValue: old, addedNodes, removedNodes }) {
  if (type === "characterData") return old !== target.data;
  if (closest(target, "head")) return target.localName === "title";
  if (type === "childList") {
    const substance = (node) =>
      node.nodeType === 3
        ? !!node.data.trim()
        : node.nodeType === 1 &&
          !node.matches("script,style,link,[role=tooltip]") &&
          !COSMETIC.test(classOf(node)) &&
          (!!node.textContent.trim() ||
            !state.action.el ||
            !holds(state.action.el, target) ||
            node.matches("svg,img,input"));
    return [...addedNodes, ...removedNodes].some(substance);
  }
  const now = target.getAttribute(name);
  if (now === old || COSMETIC.test(name)) return false;
  if (name === "style")
    return !(state.action.el && holds(state.action.el, target)) && !COSMETIC.test(classOf(target));
  if (name !== "class") return MEANINGFUL.test(name);
  const [before, after] = [old, now].map((list) =>
    (list ?? "")
      .split(/\s+/)
      .filter((one) => one && !COSMETIC.test(one))
      .sort()
      .join(),
  );
  return before !== after;
}
// Called with every batch of mutations.
export const changeListeners = [];
const noteAdded = (record) => record.addedNodes.forEach((node) => node.nodeType === 1 && noteSubtree(node));
function noteChanges(records) {
  noteActivity();
  if (records.length) outdateMemos();
  for (const hear of changeListeners) hear(records);
  const background = inBackground();
  let rewrote = false;
  for (const record of records) {
    noteAdded(record);
    if (record.type === "characterData") bump(record.target);
    if (background) continue;
    const shows = record.type === "attributes" && reappeared(record);
    rewrote ||= (shows || record.type !== "attributes") && matters(record);
    if (!state.action.number) continue;
    if (shows) bump(record.target);
    state.action.changed ||= matters(record);
    if (state.touched.size > 3000) continue;
    for (const node of record.type === "childList" ? record.addedNodes : [record.target]) {
      const el = node.nodeType === 1 ? node : node.parentElement;
      if (el) state.touched.add(el);
      if (el && (record.type !== "attributes" || reappeared(record))) state.action.written.add(el);
    }
  }
  state.action.rewrites += +rewrote;
}
const observer = new MutationObserver(noteChanges);
const watchRoot = (root) =>
  observer.observe(root, {
    subtree: true,
    childList: true,
    attributes: true,
    attributeOldValue: true,
    characterData: true,
    characterDataOldValue: true,
  });
watchRoot(document);
export function registerShadowRoot(root) {
  closedRoots.set(root.host, root);
  noteSubtree(root.host);
  outdateMemos();
  watchRoot(root);
  return root;
}
wrap(Element.prototype, "attachShadow", (call, host, args) => registerShadowRoot(call(...args)));

const fieldState = () =>
  all("input,select,textarea")
    .slice(0, 3000)
    .map((el) => (el.type === "checkbox" || el.type === "radio" ? el.checked : el.value))
    .join("\n");
export const openDialogs = () =>
  unique([
    topModal(),
    ...allRendered(`${DIALOG},[role=tooltip]:has(button),${kitSelector("dialog")}`).filter(shown),
  ]).filter(Boolean);

/** Starts counting changes and requests as effects of the current action. */
export function openEpoch() {
  for (const record of observer.takeRecords()) (noteAdded(record), outdateMemos());
  actionOfEpoch.set(++state.epoch, state.action.number).delete(state.epoch - 50);
  state.cause = null;
  state.touched = new Set();
  state.requests = { caused: new Set(), background: new Set(), count: 0 };
  state.usedSocket = false;
  Object.assign(state.action, { changed: false, rewrites: 0, written: new Set() });
}

/** Starts an action and records the page's state. `light` records less, for a fill, which its field verifies. */
export function begin(number, el, light) {
  listenToWindow();
  state.action = { number, el, alerts: new Set(alertsNow().map((alert) => alert.mark)), invalid: [] };
  if (!light)
    Object.assign(state.action, {
      fields: fieldState(),
      dialogs: openDialogs(),
      href: location.href,
      route: routeOf(location),
      asked: askedFields(),
      focus: focused(),
      signIn: looksLikeSignIn(),
    });
  openEpoch();
  const errors = alertsNow().filter((alert) => alert.tone === "error");
  return { errors: errors.map((alert) => alert.text), ...(!light && baselineOf(el)) };
}

const WINDOW_LISTENERS = {
  submit(event) {
    // A form must not go off because a field was filled.
    if (state.action.filling && event.isTrusted)
      return (event.preventDefault(), event.stopImmediatePropagation());
    state.action.submit = event;
    state.action.submitAt = performance.now();
  },
  input: (event) => noteTyped(event),
  invalid: (event) => state.action.invalid?.push(event.target),
  scroll: () => state.action.pressed && !inBackground() && (state.action.scrolled = true),
  animationend: noteActivity,
  transitionend: noteActivity,
  copy: () => (state.action.changed = true),
  play: () => (state.action.changed = true),
  click(event) {
    const link = closest(event.composedPath()[0], "a[href]");
    if (link && (link.target === "_blank" || link.hasAttribute("download") || event.ctrlKey))
      Object.assign(state.action, { link: event, linkAt: performance.now() });
  },
};
/** `document.open()` drops every listener, so they are added again at each action. */
export function listenToWindow() {
  for (const type of GUARDED) listen(window, type, guardInput);
  for (const [type, listener] of Object.entries(WINDOW_LISTENERS)) listen(window, type, listener);
}
wrap(window, "open", (call, _, args) => ((state.action.openAt = performance.now()), call(...args)));
wrap(
  HTMLFormElement.prototype,
  "submit",
  (call) => (Object.assign(state.action, { submit: {}, submitAt: performance.now() }), call()),
);
wrap(window, "print", (call) => ((state.action.changed = true), call()));
wrap(
  window.Clipboard?.prototype,
  "writeText",
  (call, _, args) => ((state.action.changed = true), call(...args)),
);
if (window.navigation)
  listen(
    window.navigation,
    "navigate",
    (event) => event.destination.sameDocument || (state.action.leaveAt = performance.now()),
  );

// The browser reports a new page or tab a moment after the page has asked for it.
const ANNOUNCED_MS = 1500;
const recent = (at) => performance.now() - at < ANNOUNCED_MS;
const goes = (event, at) =>
  !!event && !event.defaultPrevented && recent(at) && event.target?.getAttribute?.("method") !== "dialog";

/** Whether the last action has submitted a form, so that the page is about to be replaced. */
export const isSubmitting = () => goes(state.action.submit, state.action.submitAt);

export function aboutToLeave() {
  return (
    recent(state.action.leaveAt) ||
    recent(state.action.openAt) ||
    goes(state.action.submit, state.action.submitAt) ||
    goes(state.action.link, state.action.linkAt)
  );
}

// Stands for an animation among the timers, as in `core/timers.py`.
const ANIMATION = { id: 0, delay: -1 };
let fieldsSeen = "";
/** A count that rises whenever the action makes a request, or changes the content or what a field holds. */
export function progress() {
  const fields = fieldState();
  state.action.rewrites += +(fields !== fieldsSeen);
  fieldsSeen = fields;
  return state.action.rewrites + state.requests.count;
}

/** A message that zooms in has no size at first. */
const stillArriving = () =>
  Date.now() - state.action.number < 3000 &&
  [...state.action.written].slice(0, 30).some((el) => el.isConnected && isMoving(el));

function changeSeen() {
  if (state.action.href === undefined) return "";
  if (location.href !== state.action.href) return "the address changed";
  if (state.action.changed) return "the page changed";
  if (fieldState() !== state.action.fields) return "a field changed";
  if (state.action.scrolled) return "the page scrolled";
  const now = focused();
  return now &&
    now !== state.action.focus &&
    (!state.action.el || (isField(now) && !holds(now, state.action.el)))
    ? "the focus moved"
    : "";
}

/**
 * The effects of an action so far. Its number is the time at which it began.
 * @type {Calls["effects"]}
 */
export async function effects(number, fills, before) {
  await untilDrawn();
  noteChanges(observer.takeRecords());
  // Kits mark a field invalid a moment before they say why.
  const unexplained = () =>
    alertsNow(true).some((alert) => alert.field && !state.action.alerts.has(alert.mark));
  for (
    let tries = 0;
    state.action.number === number && !state.action.explained && unexplained();
    state.action.explained = ++tries > 10
  )
    await nextFrame();
  forgetActivity();
  const fresh = state.action.number !== number && CREATED_AT >= number;
  const base = {
    fresh,
    ready: isReady(),
    background: [...state.requests.background],
    held: audit(fills),
    workers: [...workerScripts],
  };

  if (state.action.number !== number && !fresh)
    return { ...base, ...(before && { form: formState(before) }) };
  const alerts = frameIsShown() ? alertsNow(!fresh) : [];
  const isNew = (alert) => fresh || !state.action.alerts.has(alert.mark);
  const texts = (list) => unique(list.map((alert) => alert.text));
  const dialog =
    !fresh && state.action.dialogs ? openDialogs().find((el) => !state.action.dialogs.includes(el)) : null;
  // "This cannot be undone" in a dialog that offers a choice is a question, not a refusal.
  const asks = (alert) =>
    dialog && holds(dialog, alert.el) && actsIn(dialog).filter((el) => hasLetters(textOf(el))).length > 1;
  const said = alerts.filter((alert) => isNew(alert) && !asks(alert));
  const refused =
    state.action.submit || fresh
      ? []
      : unique(state.action.invalid)
          .filter((el) => el.isConnected)
          .map((el) => `${nameOf(el) || el.name}: ${el.validationMessage}`);
  const box = !fresh && state.action.el?.isConnected ? fieldBox(state.action.el) : null;
  const report = {
    ...base,
    errors: [...texts(said.filter((alert) => alert.tone === "error")), ...refused],
    remarks: texts(said.filter((alert) => alert.tone === "unknown")),
    complaints: texts(
      alerts.filter((alert) => alert.tone === "error" && !isNew(alert) && box && holds(box, alert.el)),
    ),
    signIn: state.action.signIn !== true && looksLikeSignIn(),
    ...(before && frameIsShown() && signsOf(before, said, refused, fresh)),
  };
  if (fresh) return report;
  const arriving = stillArriving();
  return {
    ...report,
    changed: changeSeen(),
    caused: [...state.requests.caused],
    flying: inFlight().map((flight) => flight.key),
    scheduled: scheduled(10_000) || +arriving,
    timers: [...timersDue(10_000), ...(arriving ? [ANIMATION] : [])].map(describeTimer),
    progress: progress(),
    listening: isListening(),
    leaving: aboutToLeave(),
    submitted: !!state.action.submit,
    dialog: !!dialog,
    socket: state.usedSocket,
    message: heldMessage(),
    asksMore: !!state.action.asked && askedFields().some((el) => !state.action.asked.includes(el)),
  };
}
