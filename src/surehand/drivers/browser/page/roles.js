// What kind of control an element is, and what state it is in.

import { listensFor } from "./causes.js";
import {
  all,
  allRendered,
  boxOf,
  classOf,
  closest,
  descendants,
  elementAt,
  holds,
  isInCollapsed,
  isUnrendered,
  parentOf,
  shown,
  styleOf,
  textOf,
} from "./dom.js";
import { dualLists } from "./dual.js";
import { kitPattern, kitSelector, ofKits } from "./kits.js";
import { memoized } from "./memos.js";
import { isMoving } from "./options.js";
import { DIALOG } from "./selectors.js";

export const INPUT_ROLES = {
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  file: "file",
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
  number: "spinbutton",
  search: "searchbox",
  hidden: "",
};
const TAG_ROLES = {
  button: "button",
  summary: "button",
  textarea: "textbox",
  select: "combobox",
  table: "table",
  tr: "row",
  td: "cell",
  th: "columnheader",
  dialog: "dialog",
  form: "form",
  fieldset: "group",
  img: "img",
  ul: "list",
  ol: "list",
  li: "listitem",
  nav: "navigation",
  main: "main",
  section: "region",
  article: "article",
  canvas: "canvas",
  h1: "heading",
  h2: "heading",
  h3: "heading",
  h4: "heading",
  h5: "heading",
  h6: "heading",
};
export const CHECKS = new Set(["checkbox", "radio", "switch"]);
export const TYPED = new Set(["textbox", "searchbox", "spinbutton"]);
const FIELDS = new Set([...CHECKS, ...TYPED, "combobox", "slider", "file"]);
const BUTTONS = new Set([
  "button",
  "link",
  "tab",
  "option",
  "treeitem",
  "menuitem",
  "menuitemcheckbox",
  "menuitemradio",
  "clickable",
]);
export const DECLARED =
  "a[href],button,input,select,textarea,summary,[contenteditable],[role=button],[role=link]," +
  "[role=tab],[role=menuitem],[role=option],[role=checkbox],[role=radio],[role=switch],[role=combobox],[role=textbox]";
export const NATIVE_FIELD = "input:not([type=hidden]),select,textarea";
const ONLY_STORES = "input[aria-hidden=true][tabindex='-1']";
const WIDGET_CLASS = new RegExp(
  `autocomplete|(?<!un)select(?!ed|ion|able|-none)|dropdown|picker|cascader|combo|${kitPattern("widgetClass")}`,
  "i",
);

const EDITOR_READERS = ofKits("editor");
/** The kit's own object for an editor that draws its text. */
export const kitEditorOf = (el) => EDITOR_READERS.map((read) => read(el) || null).find(Boolean);
export const editorBody = (el) =>
  el.contentDocument?.body?.isContentEditable ? el.contentDocument.body : kitEditorOf(el)?.getInputField();
export const isEditor = (el) =>
  !!editorBody(el) || (el.isContentEditable && !el.parentElement?.isContentEditable);

export function takesClicks(el) {
  if (listensFor(el, "click", "mousedown", "pointerdown", "dblclick")) return true;
  const parent = parentOf(el);
  return styleOf(el).cursor === "pointer" && !!parent && styleOf(parent).cursor !== "pointer";
}

/** How far along its track a switch's knob is, from 0 to 1; null where it draws none. */
function knobOf(el) {
  const track = boxOf(el);
  const drawn = ["::after", "::before"]
    .map((part) => getComputedStyle(el, part))
    .filter((style) => style.content !== "none" && style.position === "absolute")
    .map(({ left, width, height, transform }) => ({
      left: track.left + parseFloat(left) + new DOMMatrix(transform).e,
      width: parseFloat(width),
      height: parseFloat(height),
    }));
  const knob = [
    ...drawn,
    ...descendants(el)
      .filter((one) => floats(one) && !textOf(one))
      .map(boxOf),
  ].find(({ width, height }) => height > track.height / 2 && width > height / 2 && width < track.width * 0.7);
  return knob ? (knob.left + knob.width / 2 - track.left) / track.width : null;
}
const isDrawnSwitch = (el) =>
  /(switch|toggle)(\s|$)/i.test(classOf(el)) && !all(NATIVE_FIELD, el).length && knobOf(el) !== null;

/** The role of an element that declares none: many controls are only a `div` with a handler. */
function impliedRole(el) {
  if (el.matches("html,body,label,option") || !takesClicks(el)) return "";
  if (isDrawnSwitch(el)) return "switch";
  const widget = closest(el, (one) => WIDGET_CLASS.test(classOf(one)), 1);
  const hasControls = (box) =>
    all(DECLARED, box).some((one) => shown(one) && !(widget && /close|remove|clear/i.test(classOf(one))));
  if (hasControls(el) || closest(parentOf(el), `${DECLARED},label`, 4)) return "";
  const text = textOf(el);
  if (text.length > 120) return "";
  const item =
    /item|option|menu|list|panel|day|cell|prev|next|arrow|icon|clear|(tag|chip|token)(\s|$)/i.test(
      classOf(el),
    ) ||
    el.matches("li,ul,td") ||
    closest(el, "[role=treeitem]", 3);
  return widget && !item && !hasControls(widget) ? "combobox" : "clickable";
}

export const roleOf = memoized((el) => {
  const stated = el.getAttribute("role")?.trim().split(" ")[0];
  if (el.localName === "input") {
    if (["combobox", "switch", "searchbox"].includes(stated)) return stated;
    return INPUT_ROLES[el.type] ?? "textbox";
  }
  if (dualLists().has(el)) return "combobox";
  // A wrapper that calls itself a combobox leaves that role to the input inside it.
  const inner = (one) => shown(one) && !one.matches(ONLY_STORES);
  if ((stated === "combobox" || CHECKS.has(stated)) && all(NATIVE_FIELD, el).some(inner)) return "";
  if (stated === "textbox" && !el.isContentEditable && el.localName !== "textarea") return "";
  if (el.getAttribute("aria-haspopup") === "listbox" && !all(NATIVE_FIELD, el).some(shown)) return "combobox";
  if (stated && stated !== "presentation" && stated !== "none") return stated;
  if (el.localName === "a" && el.hasAttribute("href")) return "link";
  if (isEditor(el)) return "textbox";
  const byTag = TAG_ROLES[el.localName];
  return byTag && !el.matches("li,img") ? byTag : impliedRole(el) || byTag || "";
});
export const isField = (el) => FIELDS.has(roleOf(el));
export const isButton = (el) => BUTTONS.has(roleOf(el));
export const isControl = (el) => isField(el) || isButton(el);

/** What a person sees of a control. Kits hide the native one, and draw their own beside or around it. */
export const faceOf = memoized((el) => {
  const box = boxOf(el);
  if (shown(el) && (!el.matches("input,select") || (box.width > 2 && box.height > 2))) return el;
  if (!el.matches(NATIVE_FIELD) || !parentOf(el)) return null;
  if (el.type === "file") return [...el.labels].find(shown) ?? closest(parentOf(el), shown, 2);
  if (isInCollapsed(parentOf(el))) return null;
  const beside = [el.nextElementSibling, el.previousElementSibling, parentOf(el)].filter(
    (one) => one && shown(one),
  );
  const track = (one) =>
    /switch/i.test(classOf(one)) && !all("label,input", one).some((other) => other !== el);
  if (el.type === "checkbox" || el.type === "radio")
    return (
      [parentOf(parentOf(el)), parentOf(el)].find((one) => one && track(one)) ??
      beside.find(
        (one) =>
          /check|radio|switch|toggle/i.test(classOf(one)) && !all("input", one).some((other) => other !== el),
      ) ??
      [...el.labels].find(shown) ??
      null
    );
  if (el.localName !== "select") {
    const picks =
      el.getAttribute("role") === "combobox" || (isReadonly(el) && closest(el, "[class*=select]", 3));
    return picks && el.checkVisibility() ? parentOf(el) : null;
  }
  // Some kits keep a list of bare values, only for the form to send.
  if (el.options.length > 1 && ![...el.options].some((option) => option.label)) return null;
  const drawn = (one) =>
    !one.matches("select,label,i,svg") && !all("select", one).some((other) => other !== el);
  const opens = (one) =>
    WIDGET_CLASS.test(classOf(one)) || (one !== parentOf(el) && one.querySelector("[role=combobox]"));
  const around = closest(parentOf(el), "[role=combobox]", 1);
  return around && shown(around) ? around : (beside.find((one) => drawn(one) && opens(one)) ?? null);
});

/** The hidden `select` that this element helps to draw. */
export function selectBehind(el) {
  return drawnSelects().find((select) => select !== el && holds(faceOf(select), el)) ?? null;
}
export const drawnSelects = memoized(() =>
  allRendered("select").filter((el) => faceOf(el) && faceOf(el) !== el),
);
/** Whether an element only draws, or only stores, the state of another control. */
function isProxy(el) {
  if (el.localName === "textarea" && closest(el, kitEditorOf, 2)) return true;
  if (el.matches("input"))
    return el.matches(ONLY_STORES) || !!closest(parentOf(el), (up) => CHECKS.has(roleOf(up)), 1);
  const native = (roleOf(el) === "clickable" || isDrawnSwitch(el)) && el.previousElementSibling;
  return !!native && native.matches("input") && faceOf(native) === el;
}
export const isUsable = (el) => !!faceOf(el) && !selectBehind(el) && !isProxy(el);
/** Quicker to tell than a role, and most of a page with many tabs or menus is hidden. */
const mayHaveFace = (el) => !isUnrendered(el) || el.matches(NATIVE_FIELD);
const FIELD_CANDIDATES = `${NATIVE_FIELD},iframe,${kitSelector("field")},[contenteditable],[role],[aria-haspopup],[class*=elect],[class*=ropdown],[class*=icker],[class*=ombo],[class*=ascader],[class*=witch],[class*=oggle]`;
export const fieldsIn = memoized((scope) => {
  const near = allRendered(FIELD_CANDIDATES, scope).flatMap((el) =>
    WIDGET_CLASS.test(classOf(el)) ? [el, ...el.children] : [el],
  );
  const duals = [...dualLists()].filter((el) => el !== scope && holds(scope, el));
  const known = new Set([...near, ...duals]);
  const found = (duals.length ? descendants(scope).filter((el) => known.has(el)) : [...known]).filter(
    (el) => mayHaveFace(el) && isField(el) && isUsable(el),
  );
  const drawn = new Set(found.filter((el) => !el.matches(NATIVE_FIELD)));
  // A chip that stands in one box with an input, and has a cross to remove it, is that input's value.
  const isChip = (el) =>
    !el.hasAttribute("role") &&
    hasCross(parentOf(el)) &&
    found.some((one) => one.matches("input") && holds(parentOf(one), el) && holds(shellOf(one), el));
  return found.filter(
    (el) => !drawn.has(el) || !(closest(parentOf(el), (up) => drawn.has(up), 4) || isChip(el)),
  );
});
export const controlsIn = memoized((scope) => {
  const fields = new Set(fieldsIn(scope));
  return allRendered("*", scope).filter(
    (el) => fields.has(el) || (mayHaveFace(el) && isButton(el) && isUsable(el)),
  );
});

/** Whether a kit has made the whole of a drop-down its label, with the choices inside. */
export const inLabelledSelect = (el) =>
  el.getAttribute("role") === "combobox" && !!closest(el, kitSelector("labelAroundDropdown"), 6);
/** The whole of a field's widget: the box with its chosen values, its arrow and its placeholder. */
export const shellOf = memoized((el) => {
  let shell = faceOf(el) ?? el;
  if (el.localName === "select" || CHECKS.has(roleOf(el)) || dualLists().has(el)) return shell;
  if (shell === el && inLabelledSelect(el)) shell = parentOf(el);
  for (let up = parentOf(shell), levels = 0; up && levels < 6; up = parentOf(up), levels++) {
    if (up.matches("form,body,td,label,fieldset,[role=gridcell]")) break;
    if (all(NATIVE_FIELD, up).some((other) => other !== el && shown(other) && !isProxy(other))) break;
    // A declared drop-down may have its label floating inside it. Around any other field, that is the form.
    const formItem =
      up.querySelector("label") ||
      (/form-|field|item$/i.test(classOf(up)) && !WIDGET_CLASS.test(classOf(up)));
    if (formItem && !(el.getAttribute("role") === "combobox" && !/form-?(item|row|group)/i.test(classOf(up))))
      break;
    if (WIDGET_CLASS.test(classOf(up)) || up.getAttribute("role") === "combobox") shell = up;
  }
  return shell;
});

const DISABLED_CLASS = /(^|\s|[a-z][-_]+)disabled?(\s|$)/i;
export function isDisabled(el) {
  if (el.matches(":disabled") || closest(el, "[aria-disabled=true],[inert]")) return true;
  if (el.hasAttribute("disabled") && el.getAttribute("disabled") !== "false") return true;
  const marked = (one) =>
    DISABLED_CLASS.test(classOf(one).replace(/\S*(not|non|never|un)-?disabled\S*/gi, ""));
  const wrapper = closest(el, marked, 3);
  return !!wrapper && (wrapper === el || all(DECLARED, wrapper).length <= 2);
}
export const isInvalid = (el) => el.getAttribute("aria-invalid") === "true";
/** Whether an element holds a cross, as a chip that can be removed does. */
export const hasCross = (el) => /[×✕]/.test(el.textContent);
export const isReadonly = (el) => !!el.readOnly || el.getAttribute("aria-readonly") === "true";
export function isChecked(el) {
  if (el.matches("input:not([role=switch][aria-checked])")) return el.checked;
  // A class is set at once and a knob takes its time, but every kit has a knob.
  if (!el.hasAttribute("role") && isDrawnSwitch(el))
    return /(?<!un|not-)checked(\s|$)/i.test(classOf(el)) || (knobOf(el) > 0.5 && !isMoving(el));
  return ["aria-checked", "aria-pressed"].some((name) => el.getAttribute(name) === "true");
}
export const isSelected = (el) =>
  el.getAttribute("aria-selected") === "true" || !["false", null].includes(el.getAttribute("aria-current"));

export function statesOf(el) {
  const expanded =
    el.localName === "summary" ? String(el.parentElement.open) : el.getAttribute("aria-expanded");
  const states = {
    disabled: isDisabled(el),
    readonly: isReadonly(el) && TYPED.has(roleOf(el)),
    required: el.required || el.getAttribute("aria-required") === "true",
    invalid: isInvalid(el),
    checked: isChecked(el),
    selected: isSelected(el),
    expanded: expanded === "true",
    collapsed: expanded === "false" && roleOf(el) !== "combobox",
  };
  return Object.keys(states).filter((name) => states[name]);
}

export const floats = (el) => ["absolute", "fixed"].includes(styleOf(el).position);
/** The layer that dims the page: one element that is on top in all four corners. */
export const backdrop = memoized(() => {
  const { clientWidth: width, clientHeight: height } = document.documentElement;
  const [right, bottom] = [Math.min(width, innerWidth) - 3, Math.min(height, innerHeight) - 3];
  const [first, ...rest] = [
    [2, 2],
    [right, 2],
    [2, bottom],
    [right, bottom],
  ].map(([x, y]) => elementAt(x, y));
  if (!first || rest.some((el) => el !== first) || !closest(first, floats, 1)) return null;
  const under = document
    .elementsFromPoint(innerWidth / 2, innerHeight / 2)
    .concat(document.elementsFromPoint(20, 20));
  return /mask|backdrop|overlay|shade|modal/i.test(classOf(first) + first.id) ||
    (styleOf(first).backgroundColor.startsWith("rgba") &&
      under.some((el) => !holds(el, first) && !holds(first, el)))
    ? first
    : null;
});
/** The dialog that holds the input, whether or not it says that it is one. */
export const topModal = memoized(() => {
  const open = allRendered(DIALOG).filter(shown);
  const modal = open.filter(
    (el) => el.matches(":modal,[aria-modal=true]") || (backdrop() && !el.hasAttribute("aria-modal")),
  );
  const middle =
    modal.length !== 1 && (modal.length || backdrop()) ? elementAt(innerWidth / 2, innerHeight / 3) : null;
  if (modal.length) return modal.findLast((el) => middle && holds(el, middle)) ?? modal.at(-1);
  if (!backdrop()) return null;
  const hits = [middle, elementAt(innerWidth / 2, innerHeight / 2), ...backdrop().children];
  const box = hits
    .filter((el) => el && el !== backdrop())
    .map((el) =>
      closest(
        el,
        (up) =>
          styleOf(up).position === "fixed" || parentOf(up) === backdrop() || parentOf(up) === document.body,
      ),
    );
  return box.find((el) => el && all(`${DECLARED},iframe`, el).some(shown)) ?? null;
});
export const dialogOf = (el) => (topModal() && holds(topModal(), el) ? topModal() : closest(el, DIALOG));
