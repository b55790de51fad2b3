// The steps of a fill that run in the page. Keys and clicks are real input, sent from outside.

import { inFlight, listensFor, reactProps, scheduled } from "./causes.js";
import { begin, isSubmitting } from "./changes.js";
import { classOf, closest, DOC, focused, holds, idOf, nodeOf, parentOf, seen, textOf, tidy } from "./dom.js";
import { chosen } from "./find.js";
import {
  contentOf,
  datePattern,
  isSearch,
  isTypeAhead,
  leadsAway,
  maySuggest,
  needsKeys,
  submitsForm,
  widgetOf,
} from "./forms.js";
import { clearMemos } from "./memos.js";
import { editorFor, membersOf, nameOf, pickerCaption } from "./names.js";
import { disarm } from "./pointer.js";
import { isStepping } from "./readiness.js";
import {
  editorBody,
  fieldsIn,
  isButton,
  isChecked,
  isDisabled,
  isInvalid,
  isReadonly,
  roleOf,
  shellOf,
} from "./roles.js";
import { state } from "./state.js";
import { textFields } from "./typing.js";
import { nextActivity } from "./wakeup.js";

/**
 * What the fields that were filled hold now; null for one that is no longer there.
 * @type {(fills: Fill[]) => Held[]}
 */
export function audit(fills) {
  return (fills ?? []).map(({ doc, node, group, target }) => {
    const same = doc === DOC ? nodeOf(node) : null;
    // A form that was drawn again has new nodes, and perhaps lost values.
    const again = same || !target ? [] : chosen(target, "field");
    const el = same ?? (again.length === 1 ? again[0].el : null);
    // An editor that came after the fill sends its own text in the field's name.
    return el ? { content: contentOf(editorFor(el) ?? el, group) } : null;
  });
}

export function startFilling(number, el) {
  begin(number, el, true);
  if (!firstValues.has(el)) firstValues.set(el, el.value ?? "");
  const followers = [el, parentOf(el)].flatMap((one) => [
    one.nextElementSibling,
    one.nextElementSibling?.nextElementSibling,
  ]);
  Object.assign(state.action, { filling: true, empty: followers.filter((one) => one && !textOf(one)) });
  state.action.texts = textFields().map((one) => [one, one.value]);
}

/** Focuses a field and selects its content. Says whether typing will now go into it. */
export function takeFocus(el) {
  const body = editorBody(el) ?? el;
  body.focus({ preventScroll: true });
  if (body.select) body.select();
  else body.ownerDocument.getSelection().selectAllChildren(body);
  return holds(el, focused() ?? document.body);
}

/**
 * Puts text into the focused field with the browser's own editing command, which saves two calls from outside.
 * It differs from real input only in the events that come before `input`, so it is not used where the page
 * listens for those, or is still answering the focus.
 */
export function insertAtOnce(el, text) {
  if (state.screensInput || window.onbeforeinput || document.onbeforeinput) return false;
  for (let one = el; one; one = parentOf(one)) if (one.onbeforeinput) return false;
  if (!el.matches("input") || focused() !== el || scheduled(1000) || inFlight().length) return false;
  return document.execCommand("insertText", false, text);
}

/** Waits for what the action has set off: its requests, and its timers that are due within `patience`. */
export async function settle(patience, limit) {
  const end = performance.now() + limit;
  while ((inFlight().length || scheduled(patience)) && performance.now() < end) await nextActivity(50);
  clearMemos();
}

/** Leaves a field, as a person would, so that the page checks, formats and stores its value. */
export async function leave(el, group) {
  disarm();
  const before = contentOf(el, group);
  if (focused() && (holds(shellOf(el), focused()) || holds(el, focused())))
    (editorBody(el) ?? focused()).blur();
  state.lastFilled = el;
  await null;
  await settle(20, 100);
  state.action.filling = false;
  return el.isConnected ? contentOf(el, group) : before;
}

export function setValue(el, value) {
  el.focus({ preventScroll: true });
  // The prototype's setter, as React replaces the element's own to tell its writes from a person's.
  Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(el, value);
  announce(el);
}
function announce(el) {
  for (const type of ["input", "change"])
    el.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
}
export function selectOptions(el, indexes) {
  el.focus({ preventScroll: true });
  if (el.multiple) [...el.options].forEach((option, index) => (option.selected = indexes.includes(index)));
  else el.selectedIndex = indexes[0] ?? -1;
  announce(el);
}

function choicesOf(el, group) {
  if (group)
    return membersOf(el).map((one) => ({
      node: idOf(one),
      label: nameOf(one),
      value: one.value ?? "",
      disabled: isDisabled(one),
      checked: isChecked(one),
    }));
  return [...(el.options ?? [])].map((option) => ({
    label: tidy(option.label),
    value: option.value,
    disabled: option.matches(":disabled") || option.hidden,
    checked: option.selected,
  }));
}

// What each field held before it was first filled. Only what the page wrote tells the page's format.
const firstValues = new WeakMap();
const MASKS = ["data-mask", "data-inputmask", "data-inputmask-mask", "data-format", "mask", "placeholder"];
const samplesOf = (el) =>
  [...MASKS.map((name) => el.getAttribute(name)), firstValues.get(el) ?? el.value].filter(
    (text) => text && text.length < 60 && /[-/.,]/.test(text),
  );
/** The browser's own date picker, where a text field has one inside its box that nobody can tab to. */
export function nativePickerOf(el) {
  const inputs = el.type === "text" ? [...(el.parentElement?.querySelectorAll("input") ?? [])] : [];
  const picker = inputs.length === 2 && inputs.find((one) => /^date(time-local)?$/.test(one.type));
  return picker && !picker.labels.length && (picker.tabIndex < 0 || !seen(picker)) ? picker : null;
}
/** The texts from which the format of a number or a date can be learned. */
function formatClues(el) {
  if (el.type === "password") return {};
  const others = [...(el.form ?? el.getRootNode()).querySelectorAll("input")]
    .slice(0, 200)
    .filter((one) => one !== el && one.type === "text" && samplesOf(one).length && one.checkVisibility());
  return {
    samples: samplesOf(el),
    samplesBeside: others.flatMap(samplesOf),
    picker: !!nativePickerOf(el),
    numeric: el.inputMode === "decimal" || roleOf(el) === "spinbutton",
  };
}

/** The requests that the last action still waits for; "" for a step that its code is about to take. */
export const unfinished = () => [
  ...inFlight().map((flight) => flight.key.split("?")[0]),
  ...(isSubmitting() || isStepping() ? [""] : []),
];

/** @type {(el: PageElement, group: boolean) => FieldFacts} */
export function fieldFacts(el, group) {
  const widget = widgetOf(el, group);
  const typed = el.matches("input,textarea");
  return {
    widget,
    unfinished: unfinished(),
    type: el.type ?? "",
    content: contentOf(el, group),
    choices: widget === "select" || group ? choicesOf(el, group) : [],
    multiple: !!el.multiple || (group && roleOf(el) !== "radio") || /multi/i.test(classOf(shellOf(el))),
    readonly: isReadonly(el) || (!typed && widget === "date"),
    invalid: isInvalid(el),
    keyed: typed && needsKeys(el),
    suggests: typed && maySuggest(el),
    typeAhead: typed && isTypeAhead(el),
    search: typed && widget === "text" && isSearch(el) && !el.form?.matches("[method=post i]"),
    captioned: !!pickerCaption(el),
    pattern: widget === "date" ? datePattern(el) : "",
    limit: el.maxLength > 0 ? el.maxLength : 0,
    name: el.getAttribute("name") ?? "",
    id: el.getAttribute("id") ?? "",
    language: closest(el, "[lang]")?.getAttribute("lang").trim() ?? "",
    ...(el.matches("input") && formatClues(el)),
  };
}

/** The button that these words are on, or the drop zone that they are in or before. */
export function uploaderOf(el) {
  const takesDrops = (one) =>
    !one.matches("body,html") && (listensFor(one, "drop") || reactProps(one).onDrop);
  const next = closest(
    el,
    (up) => !!up.nextElementSibling && textOf(up) === textOf(el),
    2,
  )?.nextElementSibling;
  const zone = closest(el, takesDrops, 2) ?? (next && [next, ...next.children].find(takesDrops));
  const control = isButton(el) ? el : zone;
  return control && !leadsAway(control) && !submitsForm(control) ? control : null;
}

/** What the form sends for a drawn widget, where that is in one hidden input in it or beside it. */
export function sentValueOf(el) {
  const shell = shellOf(el);
  const inputs = [shell.previousElementSibling, ...shell.querySelectorAll("input"), shell.nextElementSibling];
  const hidden = inputs.filter((one) => one !== el && one?.matches("input[name]") && !one.checkVisibility());
  return hidden.length === 1 ? hidden[0].value : "";
}

/** Whether a type-ahead keeps its choice in a hidden input that is still empty. */
export function lacksChoice(el) {
  const beside = [
    el.nextElementSibling,
    el.previousElementSibling,
    ...(fieldsIn(parentOf(el)).length === 1 ? parentOf(el).children : []),
  ];
  return beside.some((one) => one?.matches("input[type=hidden]") && !one.value);
}
