// Recording a person's actions. A field is recorded by its final value, not by the keys and clicks that set it.

import { alertsNow, toneOfWords } from "./alerts.js";
import { reactProps } from "./causes.js";
import {
  all,
  boxOf,
  classOf,
  closest,
  DOC,
  frameIsShown,
  holds,
  listen,
  nativeTimeout,
  parentOf,
  seen,
  shown,
  stringify,
  textOf,
  unique,
  wrap,
} from "./dom.js";
import {
  contentOf,
  credentialOf,
  displayed,
  formFacts,
  formValues,
  leadsAway,
  submitsForm,
  widgetOf,
} from "./forms.js";
import { clearMemos } from "./memos.js";
import { groupNames, membersOf, nameOf } from "./names.js";
import { targetsOf } from "./naming.js";
import {
  faceOf,
  fieldsIn,
  floats,
  isControl,
  isDisabled,
  isField,
  isUsable,
  roleOf,
  selectBehind,
  shellOf,
  takesClicks,
  topModal,
} from "./roles.js";
import { rowOf } from "./rows.js";
import { CELL, ROW } from "./selectors.js";
import { state } from "./state.js";
import { fieldRoles, surroundingsOf } from "./surroundings.js";

const POPUP =
  /dropdown|picker|calendar|clock|cascader|select|suggest|autocomplete|typeahead|popper|popup|options|listbox/i;
const NOTICES = "[role=status],[class*=success],[class*=message],[class*=flash],[class*=notice]";
const MODIFIERS = { ctrlKey: "Ctrl", metaKey: "Meta", altKey: "Alt" };

let reportPending = () => {};
/** Reports what the person has entered and not been recorded yet. */
export const flushRecording = () => reportPending();

export function startRecording(send) {
  // Each field that was touched since the last real click, with what it held before.
  const fields = new Map();
  let current = null;
  // Clicks and keys that may turn out to have only operated the current field, such as its calendar's icon.
  let provisional = [];
  let pressed = null;
  let last = null;
  let count = 0;
  let known = new Set();
  let reportTimer = 0;
  // Whether the person has gone on to a field. What appears from then on is no answer to their last click.
  let movedOn = false;

  const tell = (kind, facts = {}) =>
    send(stringify({ kind, place: location.href, top: window === top, ...facts }));
  const named = (match, purpose) => ({
    targets: targetsOf(match, purpose, window === top && !frames.length ? 1 : 4),
    purpose,
    facts: factsOf(match),
    around: purpose === "click" ? surroundingsOf(match.el) : null,
  });
  const factsOf = ({ el, group }) => ({
    role: group ? "group" : roleOf(el) || "text",
    name: (group && groupNames(el)[0]) || nameOf(el) || (isField(el) ? "" : textOf(el)),
    credential: credentialOf(el),
    form: formFacts(el, submitsForm(el)),
    values: formValues(el),
    roles: fieldRoles(el),
    leadsAway: leadsAway(el),
  });

  function fieldAt(node) {
    const near = closest(node, (up) => fieldsIn(up).length > 0, 7);
    const part = (el) =>
      [shellOf(el), faceOf(el), ...(el.labels ?? [])].some((one) => one && holds(one, node));
    // What a label merely contains, such as a link to the terms, is a control of its own.
    if (closest(node, "a[href]", 2) && leadsAway(closest(node, "a[href]", 2))) return null;
    const el =
      closest(node, (up) => isField(up) && isUsable(up), 8) ??
      selectBehind(node) ??
      (near && fieldsIn(near).find(part));
    return el ? (selectBehind(el) ?? el) : null;
  }
  function touch(field, byThePerson = true) {
    if (byThePerson && !movedOn && !provisional.length) tell("editing");
    movedOn ||= byThePerson;
    const group = roleOf(field) === "radio" && groupNames(membersOf(field)[0]).length > 0;
    const el = group ? membersOf(field)[0] : field;
    if (current !== el) (flush(), (provisional = []));
    if (!fields.has(el))
      fields.set(el, {
        group,
        since: ++count,
        held: stringify(contentOf(el, group)),
        old: displayed(el, group),
      });
    current = el;
    return fields.get(el);
  }
  function flush() {
    for (const [el, entry] of fields) {
      const content = el.isConnected ? contentOf(el, entry.group) : entry.content;
      if (content === undefined || (stringify(content) === entry.held && !entry.typed)) continue;
      const operated = el === current && provisional.length > 0;
      // A box that empties itself has sent what was in it.
      if ((operated || el.type === "file") && !content.length) continue;
      if (operated) tell("retract", { ids: provisional.splice(0) });
      // Its name is taken once: a label may show the value that was chosen.
      entry.named ??= named({ el, group: entry.group }, "field");
      tell("fill", {
        ...entry.named,
        content,
        old: entry.old,
        since: entry.since,
        widget: widgetOf(el, entry.group),
      });
      Object.assign(entry, { held: stringify(content), typed: false, content: undefined });
    }
  }
  function record(kind, facts, mayOperate) {
    flush();
    last = { id: `${DOC}:${++count}`, kind, at: performance.now() };
    tell(kind, { id: last.id, ...facts });
    if (mayOperate) (touch(mayOperate, false), provisional.push(last.id));
    else (fields.clear(), (current = null), (provisional = []));
    movedOn = false;
    known = new Set(alertsNow().map((alert) => alert.mark));
    state.action = { number: 0, written: new Set() };
  }

  // Kits lay a drop-down's own input over its box.
  const isAnInput = (el) => boxOf(el).height < 48 && (isField(el) || fieldsIn(el).length > 0);
  const inPopup = (node) =>
    closest(
      node,
      (up) =>
        floats(up) &&
        up !== topModal() &&
        !isAnInput(up) &&
        !(current && holds(up, current)) &&
        (POPUP.test(`${classOf(up)} ${up.id} ${up.getAttribute("role")}`) ||
          !!closest(node, "[role=option],[role=listbox]", 5) ||
          (holds(parentOf(current), up) && !isControl(up))),
    );
  /** The field that a control stands beside and may only serve. */
  function servedField(el) {
    const box =
      submitsForm(el) || leadsAway(el) || rowOf(el) ? null : closest(el, (up) => fieldsIn(up).length > 0, 4);
    return box && fieldsIn(box).length === 1 && !box.matches("form,body") ? fieldsIn(box)[0] : null;
  }
  function clickOn(node) {
    const control = closest(node, (up) => isControl(up) && isUsable(up), 8);
    const reacts = (up) =>
      !up.matches("html,body") && textOf(up).length < 300 && (takesClicks(up) || reactProps(up).onClick);
    const el = control ?? (closest(node, reacts, 4) && closest(node, (up) => !!textOf(up) || reacts(up)));
    return el && !isDisabled(el) ? { el, facts: named({ el, group: false }, "click") } : null;
  }

  const LISTENERS = {
    pointerdown(event, node) {
      pressed = null;
      if (current?.isConnected && inPopup(node)) return;
      const field = fieldAt(node);
      if (field) return void touch(field);
      // Now, as the page may redraw it before the button comes up.
      pressed = clickOn(node);
      flush();
    },
    pointerup(event) {
      if (!pressed || event.button === 1) return;
      record(
        "click",
        { ...pressed.facts, button: event.button === 2 ? "right" : "left" },
        pressed.el.isConnected && servedField(pressed.el),
      );
      pressed = null;
    },
    dblclick(event, node) {
      if (fieldAt(node) || (current && inPopup(node))) return;
      if (last?.kind === "click" && performance.now() - last.at < 200) return tell("double");
      const cell = closest(node, CELL, 3);
      if (cell) record("click", { ...named({ el: cell, group: false }, "click"), count: 2 });
    },
    // With no pointer, it comes from Enter or Space.
    click(event, node) {
      if (event.detail || event.pointerType || fieldAt(node)) return;
      const click = clickOn(node);
      if (last?.kind === "press" && performance.now() - last.at < 200) tell("retract", { ids: [last.id] });
      if (click) ((provisional = []), record("click", click.facts));
    },
    keydown(event, node) {
      const held = Object.keys(MODIFIERS)
        .filter((name) => event[name])
        .map((name) => MODIFIERS[name]);
      const field = fieldAt(node) ?? (current && inPopup(node) ? current : null);
      if (field) touch(field);
      // An input method takes Enter and Escape for itself.
      if (event.isComposing || event.keyCode === 229 || event.repeat) return;
      const typing = field && ["text", "native"].includes(widgetOf(field)) && field.localName === "input";
      const saves = held.length > 0 && /^(s|enter)$/i.test(event.key);
      const keys = [...held, event.key.length === 1 ? event.key.toUpperCase() : event.key].join("+");
      const facts = { keys, facts: factsOf({ el: node, group: false }) };
      if (
        saves ||
        /^F([2-4]|[6-9]|10)$/.test(event.key) ||
        (event.key === "Escape" && topModal() && !current)
      )
        record("press", facts);
      else if (event.key === "Enter" && typing) record("press", facts, field);
    },
    focusin: (event, node) =>
      fieldAt(node) && !(current?.isConnected && inPopup(node)) && touch(fieldAt(node), false),
    input(event, node) {
      const field = current?.isConnected && inPopup(node) ? null : fieldAt(node);
      if (!field) return;
      const entry = touch(field);
      entry.typed ||= ["text", "check", "file", "select"].includes(widgetOf(field));
      // A cell's editor is gone by the next click.
      entry.named ??= named({ el: current, group: entry.group }, "field");
      entry.content = contentOf(current, entry.group);
      if (field.type === "file" || field.localName === "select") flush();
    },
    invalid: () => last && tell("said", { errors: ["invalid"], messages: [] }),
  };
  for (const [type, listener] of Object.entries(LISTENERS))
    listen(window, type, (event) => {
      const node = closest(event.composedPath()[0], () => true);
      if (node && (event.isTrusted || (node.type === "file" && type === "input")))
        (clearMemos(), listener(event, node), clearMemos());
    });

  function report() {
    reportTimer = 0;
    clearMemos();
    if (!document.body || !frameIsShown()) return;
    const alerts = alertsNow(true).filter((alert) => !known.has(alert.mark));
    const written = [...(state.action.written ?? [])].filter(
      (el) => el.isConnected && !closest(el, ROW) && !fieldsIn(el).length && seen(el),
    );
    const onPage = (selector) => all(selector).filter(shown).slice(0, 10);
    const short = (els) => els.map(textOf).filter((text) => text && text.length < 200);
    const landing = last ? [] : short(onPage("h1,h2,main>p,body>p"));
    const texts = (bad) =>
      alerts.filter((alert) => (alert.tone === "error") === bad).map((alert) => alert.text);
    const messages = unique([...texts(false), ...short(last ? written : onPage(NOTICES))]);
    if (!movedOn && messages.length + landing.length + texts(true).length)
      tell("said", { messages, landing, errors: texts(true) });
  }
  new MutationObserver((records) => {
    for (const { type, target, addedNodes } of last && !movedOn ? records : [])
      for (const node of type === "childList" ? addedNodes : [target])
        if (state.action.written?.size < 200)
          state.action.written.add(
            node.nodeType === 1 ? /** @type {PageElement} */ (node) : (node.parentElement ?? document.body),
          );
    if (last && !movedOn) reportTimer ||= nativeTimeout(report, 50);
  }).observe(document, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ["class", "style", "hidden"],
  });

  const arrived = () => tell("arrived", { how: performance.getEntriesByType("navigation")[0]?.type });
  listen(document, "DOMContentLoaded", () => (arrived(), report()));
  listen(window, "pageshow", (event) => event.persisted && tell("arrived", { how: "back_forward" }));
  listen(window, "beforeunload", () => (clearMemos(), flush()));
  // Only the page's own departures come here; an address that the person types does not.
  if (window.navigation)
    listen(
      window.navigation,
      "navigate",
      (event) => event.destination.sameDocument || event.navigationType === "traverse" || tell("leaving"),
    );
  wrap(window, "close", (call) => (tell("closing"), call()));
  wrap(
    window,
    "alert",
    (call, _, [text]) => (
      tell(
        "said",
        toneOfWords(`${text}`) === "error"
          ? { errors: [`${text}`], messages: [] }
          : { errors: [], messages: [`${text}`] },
      ),
      call(text)
    ),
  );
  wrap(window, "confirm", (call, _, args) => {
    const accepted = call(...args);
    return (tell("confirmed", { accepted }), accepted);
  });
  // A button that only opens the file chooser is a part of that field.
  wrap(HTMLElement.prototype, "click", (call, el) => {
    if (el.type === "file" && last?.kind === "click" && performance.now() - last.at < 500)
      tell("retract", { ids: [last.id] });
    return call();
  });
  reportPending = () => (report(), flush());
}
