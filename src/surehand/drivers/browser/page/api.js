// The calls that the driver makes. Memoized answers pass from one to the next only while the page is still.

import { alertsNow, markOf, toneOfWords } from "./alerts.js";
import { animationsEnd } from "./appearance.js";
import { calendarStep, rangeBoxes } from "./calendar.js";
import { causeOf, passMessages } from "./causes.js";
import { begin, effects, openDialogs } from "./changes.js";
import { clockSteps, pickerButton, timeBoxAfter } from "./clock.js";
import { madeDocument } from "./documents.js";
import {
  all,
  boxOf,
  closest,
  DOC,
  elementAt,
  faded,
  focused,
  frameIsShown,
  holds,
  idOf,
  nodeOf,
  parentOf,
  parse,
  shown,
  stringify,
  textOf,
  tidy,
} from "./dom.js";
import { moverOf, sidesOf } from "./dual.js";
import {
  audit,
  fieldFacts,
  insertAtOnce,
  lacksChoice,
  leave,
  nativePickerOf,
  selectOptions,
  settle,
  sentValueOf,
  setValue,
  startFilling,
  takeFocus,
  unfinished,
  uploaderOf,
} from "./fields.js";
import { actedOn, candidates, chosen, identityOf, misses, Refusal, resolveRef, SECTIONS } from "./find.js";
import { fingerprints } from "./fingerprint.js";
import {
  asksForSignIn,
  contentOf,
  credentialOf,
  formFacts,
  formValues,
  leadsAway,
  methodOf,
  submitsForm,
} from "./forms.js";
import { inspect } from "./inspect.js";
import { noteMatches, takeUntested } from "./matching.js";
import { clearMemos, resumeMemos, suspendMemos } from "./memos.js";
import { groupNames, nameOf, titlesOf } from "./names.js";
import { targetsOf } from "./naming.js";
import {
  closeCalendarOverPage,
  closePopups,
  itemLines,
  optionsOf,
  removerOf,
  scrollList,
  untilListOpens,
} from "./options.js";
import { neighbourOf, pointBeside } from "./order.js";
import { listPage, scrollToListEnd, structureOf } from "./outline.js";
import { morePages, nextPageControl } from "./pager.js";
import { arm, disarm, inWindow, pointOn, reach, scrollContent, stateAfterClick } from "./pointer.js";
import { activity, untilDrawn, untilReady } from "./readiness.js";
import { extract, findText, readOut, summary, textBoxes } from "./reading.js";
import { flushRecording } from "./record.js";
import {
  faceOf,
  isButton,
  isChecked,
  isControl,
  isDisabled,
  isField,
  isInvalid,
  roleOf,
  shellOf,
  statesOf,
  topModal,
} from "./roles.js";
import { rowOf, rowText } from "./rows.js";
import { saysSuccess, screenState } from "./signs.js";
import { observe } from "./snapshot.js";
import { state } from "./state.js";
import { surroundingsOf } from "./surroundings.js";
import { shownRecord } from "./stored.js";
import { dataTables, readTable, seek } from "./tables.js";
import {
  armTyping,
  codeBoxes,
  editorInstead,
  markupOf,
  strayText,
  takesText,
  typingRefusal,
} from "./typing.js";
import { nextActivity } from "./wakeup.js";
import { contentChanged, resetChanged } from "./watch.js";

/** @type {{ gone: true }} */
const GONE = { gone: true };

/** @returns {Facts} */
function describe({ el, group = false, rank = 0 }, purpose) {
  const name = (group && groupNames(el)[0]) || nameOf(el) || (isField(el) ? "" : textOf(el));
  const facts = {
    node: idOf(el),
    group,
    rank,
    name,
    role: group ? "group" : roleOf(el) || "text",
    row: rowText(rowOf(el)),
    states: statesOf(el),
    identity: identityOf(el),
  };
  if (purpose !== "click" && purpose !== "field") return facts;
  Object.assign(facts, el.type === "file" && purpose === "field" && !topModal() ? {} : reach(el), {
    credential: credentialOf(el),
  });
  if (purpose === "field") return { ...facts, field: fieldFacts(el, group) };
  return {
    ...facts,
    form: formFacts(el, submitsForm(el)),
    values: formValues(el),
    inDialog: openDialogs().some((one) => holds(one, el)),
    leadsAway: leadsAway(el),
  };
}

/**
 * Runs `act` on an element if it is still the control that was resolved.
 * @type {<Reply>(node: number, identity: string | null, act: (el: PageElement) => Reply) => Reply | typeof GONE}
 */
function ifSame(node, identity, act) {
  const el = nodeOf(node);
  return el && (identity === null || identityOf(el) === identity) ? act(el) : GONE;
}
/** @type {<A extends unknown[], R>(act: (el: PageElement, ...rest: A) => R) => (node: number, ...rest: A) => R | typeof GONE} */
const on =
  (act) =>
  (node, ...rest) =>
    ifSame(node, null, (el) => act(el, ...rest));
const edgesOf = (el) => ["left", "top", "right", "bottom"].map((side) => boxOf(el)[side]);
const typingTarget = () =>
  focused() ?? (state.lastFilled?.isConnected && shown(state.lastFilled) ? state.lastFilled : null);

/** @type {Calls} */
const CALLS = {
  find(target, purpose, fills) {
    const held = audit(fills);
    if (!document.documentElement || !frameIsShown()) return { count: 0, held };
    const everyTable = () => dataTables().map((el) => ({ el, rank: 0 }));
    const recall = () => resolveRef(target.ref).flatMap((el) => actedOn({ el, rank: 0 }, purpose));
    const matches = !target ? everyTable() : target.ref ? recall() : candidates(target, purpose);
    const pick = target?.nth
      ? matches.at(target.nth > 0 ? target.nth - 1 : target.nth)
      : matches.length === 1 && matches[0];
    const others = pick
      ? []
      : matches.slice(0, 6).map((match) => ({
          ...describe(match),
          about: titlesOf(closest(parentOf(match.el), SECTIONS) ?? match.el)[0] ?? "",
        }));
    return {
      count: matches.length,
      rank: matches[0]?.rank,
      others,
      held,
      parsed: document.readyState !== "loading",
      found: pick ? describe(pick, purpose) : null,
    };
  },
  misses: (target, purpose) =>
    document.documentElement && frameIsShown() ? misses(target, purpose) : { names: [] },
  framesWithin: (target) =>
    chosen(target, "scope")
      .flatMap(({ el }) => (el.localName === "iframe" ? [el] : all("iframe", el)))
      .map(idOf),
  seek,
  noteMatches,
  /** What is at a point that was found in a picture: the control there, or else whatever it is. */
  under(x, y, purpose) {
    const hit = document.documentElement && frameIsShown() ? elementAt(x, y) : null;
    if (!hit || hit.matches("iframe,frame")) return null;
    const control = hit.localName === "canvas" ? null : closest(hit, isControl);
    return { ...describe({ el: control ?? hit }, purpose), control: !!control };
  },
  edges: on(
    (el, reveal) => (
      reveal && el.scrollIntoView({ block: "nearest", behavior: "instant" }),
      clearMemos(),
      edgesOf(el)
    ),
  ),
  canvases: () =>
    document.documentElement && frameIsShown()
      ? all("canvas")
          .filter((el) => shown(el) && boxOf(el).height >= 40)
          .map(edgesOf)
      : [],
  /** The control that a key would set off: the focus, or the button that Enter in a field stands for. */
  focus(enter, fills) {
    const el = typingTarget();
    if (!el || el.matches("iframe,frame")) return { held: audit(fills) };
    const implicit = enter && el.localName === "input" && !isButton(el) && el.form;
    const button = implicit ? [...el.form.elements].find(submitsForm) : null;
    const facts = {
      ...describe({ el: button ?? el }, "click"),
      node: idOf(el),
      identity: identityOf(el),
      credential: credentialOf(el),
      lines: el.localName !== "input",
      blocker: "",
    };
    if (implicit) facts.form = { ...formFacts(el, true), submits: methodOf(el.form, button) };
    return {
      found: facts,
      held: audit(fills),
      active: document.hasFocus() && !!focused(),
      content: isField(el) ? contentOf(el) : null,
    };
  },
  begin: (number) => ({ standing: begin(number, null, false) }),
  startClick: (node, identity, number, fills) =>
    ifSame(node, identity, (el) => {
      const point = isDisabled(el) ? { blocker: "is disabled" } : reach(el);
      const standing = begin(number, el, false);
      Object.assign(state.action, { checked: isChecked(el), unsent: fills.length > 0 });
      if (!point.blocker) (arm(el, fills), (state.lastFilled = null));
      return { ...point, standing, held: audit(fills) };
    }),
  endClick: () => ({ refused: disarm(), state: stateAfterClick(state.action.el, state.action.checked) }),
  startKeys: (node, identity, number, fills) =>
    ifSame(node, identity, (el) => {
      if (focused() !== el)
        (el.focus(),
          el.setSelectionRange &&
            el.selectionStart !== null &&
            el.setSelectionRange(el.value.length, el.value.length));
      const standing = begin(number, null, false);
      state.action.unsent = fills.length > 0;
      arm(el, fills);
      return { standing, held: audit(fills) };
    }),
  startTyping(node, identity, number, fills) {
    const started = CALLS.startKeys(node, identity, number, fills);
    // A cell or a canvas answers the first key by opening an editor, which takes the rest.
    if (!("gone" in started) && takesText(nodeOf(node))) armTyping(nodeOf(node), fills, true);
    return started;
  },
  typingStopped: () => ({ stopped: !!state.guard?.typing && !!(state.guard.refused ||= typingRefusal()) }),
  strayText,
  /** A click that is a part of a fill or a read, on an element that must still have this text. */
  aimAt: (node, label) =>
    ifSame(node, null, (el) => {
      if (label !== null && itemLines(el).join(" ") !== label) return GONE;
      const point = reach(el);
      if (!point.blocker) arm(el, []);
      return point;
    }),
  point: on((el, centre) => {
    if (centre)
      ((faceOf(el) ?? el).scrollIntoView({ block: "center", inline: "center", behavior: "instant" }),
        clearMemos());
    return reach(el);
  }),
  dropPoint: (node, identity) =>
    ifSame(node, identity, (el) => {
      // What is being dragged may lie over its goal.
      const [point, box] = [pointOn(el), boxOf(el)];
      const inView = box.bottom > 0 && box.top < innerHeight;
      return point.x !== undefined
        ? point
        : inView
          ? { x: box.left + box.width / 2, y: box.top + box.height / 2 }
          : reach(el);
    }),
  beside: on((el, goal, side) => (nodeOf(goal) ? pointBeside(el, nodeOf(goal), side) : { gone: true })),
  neighbour: on((el, goal, side) => (nodeOf(goal) ? neighbourOf(el, nodeOf(goal), side) : { gone: true })),
  holdSubmit: () => void (state.action.filling = true),
  address: () => location.href,
  disarm,
  startFill: (node, identity, number, typing) =>
    ifSame(node, identity, async (el) => {
      startFilling(number, el);
      if (!typing) return {};
      const markup = markupOf(el);
      takeFocus(el);
      await null;
      clearMemos();
      const editor = await editorInstead(el, identity, markup);
      if (editor) return { editor: describe({ el: editor }, "field") };
      if (!holds(el, focused() ?? document.body)) return { blocker: "does not take the focus" };
      return (armTyping(el, []), {});
    }),
  /** `startFill`, the text and `typed` in one call; or only the first, where the text must come from outside. */
  async fillText(node, identity, number, text, ...after) {
    const started = await CALLS.startFill(node, identity, number, true);
    const el = nodeOf(node);
    if ("gone" in started || started.blocker || started.editor || !el || identityOf(el) !== identity)
      return started;
    return insertAtOnce(el, text) ? (await null, CALLS.typed(node, ...after)) : started;
  },
  /** `startFill` and the one call that is the rest of the fill. */
  startAnd: (node, identity, number, name, ...rest) =>
    ifSame(node, identity, (el) => (startFilling(number, el), CALLS[name](node, ...rest))),
  takeFocus: on((el) =>
    takeFocus(el) ? (clearMemos(), armTyping(el, []), {}) : { blocker: "does not take the focus" },
  ),
  /** After typing: waits for suggestions if any may come, and leaves the field if none has. */
  async typed(node, patience, limit, stay) {
    const [refused, el] = [disarm(), nodeOf(node)];
    if (refused || !el) return refused ? { refused } : GONE;
    if (patience) (await settle(patience, limit), await untilListOpens(el, limit));
    const list = patience && state.touched.size && el.isConnected ? optionsOf(el) : null;
    const offers = !!list?.options.some((option) => option.plain);
    const asked = state.requests.caused.size > 0;
    if (stay) clearMemos();
    if (offers || stay) return ((state.action.filling = false), { content: contentOf(el), offers, asked });
    return { content: await leave(el), asked, lacks: asked && el.isConnected && lacksChoice(el) };
  },
  leave: on(async (el, group, popups) => {
    const content = await leave(el, group);
    if (!popups) return { content };
    await closePopups(el);
    return { content: el.isConnected ? contentOf(el, group) : content };
  }),
  content: on((el, group) => ({
    content: contentOf(el, group),
    lacks: el.matches("input") && lacksChoice(el),
    invalid: isInvalid(el),
    sent: sentValueOf(el),
  })),
  codeBoxes: on((el, count) => ({
    found: codeBoxes(el, count).map((box) => describe({ el: box }, "field")),
  })),
  contentInView: (node) => (nodeOf(node) && shown(nodeOf(node)) ? contentOf(nodeOf(node)) : null),
  closeCalendarOverPage,
  unfinished,
  field: (node, identity, group) => ifSame(node, identity, (el) => fieldFacts(el, group)),
  settle,
  setValue: on(async (el, value) => (setValue(el, value), { content: await leave(el) })),
  pickDate: on(async (el, moment) => {
    const picker = nativePickerOf(el);
    if (!picker) return GONE;
    setValue(picker, picker.type === "date" ? moment.slice(0, 10) : moment);
    return { content: await leave(el) };
  }),
  select: on(async (el, indexes, labels) => {
    if (indexes.some((index, at) => tidy(el.options[index]?.label) !== labels[at])) return GONE;
    selectOptions(el, indexes);
    return { content: await leave(el) };
  }),
  editor: () => (focused() && isField(focused()) ? { found: describe({ el: focused() }, "field") } : {}),
  options: on(optionsOf),
  scrollList: on(scrollList),
  clearButton: on((el) => ({
    node:
      all("[class*=clear],[aria-label*=lear],[class*=close]", shellOf(el)).filter(shown).map(idOf)[0] ?? 0,
  })),
  remover: on((el, label) => {
    const remover = removerOf(el, label);
    return { node: remover ? idOf(remover) : 0 };
  }),
  calendar: on(calendarStep),
  clock: on(clockSteps),
  pickerButton: on(pickerButton),
  rangeEnd: on((el) =>
    rangeBoxes(el)[0] === el ? { found: describe({ el: rangeBoxes(el)[1] }, "field") } : {},
  ),
  timeBox: on((el) => (timeBoxAfter(el) ? { found: describe({ el: timeBoxAfter(el) }, "field") } : {})),
  sides: on(sidesOf),
  mover: on(moverOf),
  uploader: on((el) => {
    const found = uploaderOf(el) && describe({ el: uploaderOf(el) }, "field");
    return found ? { found: { ...found, field: { ...found.field, widget: "uploader" } } } : {};
  }),
  scroll: (node, direction, amount) => scrollContent(nodeOf(node), direction, amount),
  read: on((el, group, attribute, labelled) => ({ value: readOut(el, group, attribute, labelled) })),
  table: on(readTable),
  morePages: on(morePages),
  listPage: () => (frameIsShown() && document.body ? listPage() : null),
  scrollToListEnd: () => frameIsShown() && !!document.body && scrollToListEnd(),
  nextPage() {
    const el = frameIsShown() && document.body && nextPageControl();
    return el ? { node: idOf(el), identity: identityOf(el) } : null;
  },
  traits: structureOf,
  madeDocument,
  extract,
  summary: () => (frameIsShown() ? summary() : null),
  async observe() {
    await animationsEnd();
    clearMemos();
    return frameIsShown() && document.documentElement ? observe() : null;
  },
  boxes: (seen) =>
    Object.entries(seen).flatMap(([ref, { doc, node }]) => {
      const el = doc === DOC && nodeOf(node);
      const box = el && pointOn(el).x !== undefined && boxOf(faceOf(el) ?? el);
      return box ? [[ref, box.left, box.top, box.right, box.bottom]] : [];
    }),
  textBoxes: (whole) => ({ boxes: frameIsShown() ? textBoxes(whole) : [], scroll: [scrollX, scrollY] }),
  async text(...sought) {
    await untilDrawn();
    return frameIsShown() ? findText(...sought) : { marks: [], seen: "" };
  },
  visible(target) {
    const matches = !frameIsShown() || !document.documentElement ? [] : chosen(target, "any");
    const found = matches.filter(({ el }) => isField(el) || !faded(el)).slice(0, 200);
    return { marks: found.map(({ el }) => markOf(el)), enabled: found.some(({ el }) => !isDisabled(el)) };
  },
  effects,
  causeOf,
  passMessages,
  screenState,
  activity,
  signIn: () => frameIsShown() && asksForSignIn(),
  tone: (text) => (saysSuccess(text, []) ? "success" : toneOfWords(text)),
  fieldAlerts: () =>
    alertsNow(true)
      .filter((alert) => alert.field || alert.about)
      .map((alert) => alert.text),
  nextActivity,
  loaded: untilReady,
  inWindow,
  inspect,
  fingerprints,
  shownRecord,
  targets: on((el, group, purpose, most) => ({ targets: targetsOf({ el, group }, purpose, most) })),
  surroundings: on(surroundingsOf),
  changed: contentChanged,
  resetChanged,
  flush: flushRecording,
  storage: () => ({ ...sessionStorage }),
  store: (items) => Object.entries(items).forEach(([key, value]) => sessionStorage.setItem(key, value)),
};

// The calls that may be repeated once the driver has tested texts against a target's `matches`.
const SEARCHES = ["find", "misses", "framesWithin", "visible"];
// The calls that only look, and those that clear the memos after the last thing that they do to the page.
const LEAVE_MEMOS_VALID = ["find", "text", "visible", "effects", "leave", "startAnd", "fillText"];
/** Old libraries give arrays a `toJSON` that encodes them twice. */
const encode = (value) =>
  stringify(value, function (key, item) {
    return Array.isArray(this[key]) ? this[key] : item;
  });

export async function call(request) {
  const [name, ...args] = parse(request);
  const unparsed = !document.documentElement;
  resumeMemos();
  try {
    const reply = { doc: DOC, value: (await CALLS[name](...args)) ?? null };
    const untested = takeUntested();
    if (untested.length && SEARCHES.includes(name)) reply.untested = untested;
    return Reflect.get(Array.prototype, "toJSON") ? encode(reply) : stringify(reply);
  } catch (error) {
    // A document can be asked before its first byte has been parsed.
    if (unparsed || !document.documentElement) throw new Error("navigating");
    if (error instanceof Refusal) return stringify({ refusal: error.message });
    throw error;
  } finally {
    (LEAVE_MEMOS_VALID.includes(name) ? suspendMemos : clearMemos)();
  }
}
