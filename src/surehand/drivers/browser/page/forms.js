// Facts about fields and forms: what a field holds, what it takes, and what a control would submit.

import { rangeBoxes } from "./calendar.js";
import { listensFor, reactProps } from "./causes.js";
import { all, boxOf, classOf, closest, faded, holds, linesOf, parentOf, shown, textOf, tidy } from "./dom.js";
import { dualLists, sidesOf } from "./dual.js";
import { nativePickerOf } from "./fields.js";
import { kitPattern, kitSelector, ofKits } from "./kits.js";
import {
  CREDENTIAL_WORDS,
  MENTION_WORDS,
  NEW_WORDS,
  SEARCH_WORDS,
  SIGN_IN_WORDS,
  USER_WORDS,
} from "./lexicon.js";
import { memoized } from "./memos.js";
import { groupNames, isDecoration, membersOf, nameOf, namesOf, pickerCaption } from "./names.js";
import {
  CHECKS,
  editorBody,
  faceOf,
  fieldsIn,
  floats,
  hasCross,
  inLabelledSelect,
  isChecked,
  isDisabled,
  isEditor,
  isField,
  isReadonly,
  kitEditorOf,
  roleOf,
  shellOf,
  topModal,
  TYPED,
} from "./roles.js";
import { actsIn, isAction, rowOf, rowText } from "./rows.js";
import { DIALOG } from "./selectors.js";
import { browses, recordTitle, takesCredentials } from "./signs.js";

export const SET_BY_VALUE = new Set(["date", "time", "month", "week", "datetime-local", "range", "color"]);
// Parts of names and ids, which run their words together.
const SEARCH_NAME = /search|filter|keyword|query|^q$/i;
const USER_NAME = /user|login|account|e-?mail|phone|mobile/i;

const cluesOf = (el) =>
  [nameOf(el), el.name, el.id, el.getAttribute("autocomplete")].filter(
    (clue) => clue && typeof clue === "string",
  );
export function credentialOf(el) {
  if (!TYPED.has(roleOf(el))) return "";
  if (el.type === "password") return "password";
  if (MENTION_WORDS.test(nameOf(el)) || el.autocomplete?.includes("postal-code")) return "";
  // In markup, "pin" is as often a map's or a pinned note's.
  const inMarkup = cluesOf(el)
    .filter((clue) => clue !== "new-password")
    .map((clue) => clue.replace(/([a-z])([A-Z])/g, "$1 $2").replace(/pin/gi, ""));
  const clues = [nameOf(el), ...inMarkup];
  return CREDENTIAL_WORDS.findLast(([, words]) => clues.some((clue) => words.test(clue)))?.[0] ?? "";
}
export const isSearch = (el) =>
  roleOf(el) === "searchbox" ||
  !!closest(el, "[role=search],search") ||
  cluesOf(el).some((clue) => SEARCH_NAME.test(clue) || SEARCH_WORDS.test(clue));
function purposeOfField(el) {
  if (!TYPED.has(roleOf(el)) && el.type !== "file") return "choice";
  if (el.type === "password")
    return cluesOf(el).some((clue) => /new/i.test(clue) || NEW_WORDS.test(clue)) &&
      el.autocomplete !== "new-password"
      ? "new-password"
      : "password";
  if (credentialOf(el) === "one-time code" || cluesOf(el).some((clue) => /captcha/i.test(clue)))
    return "code";
  if (isSearch(el)) return "search";
  return el.type === "email" || cluesOf(el).some((clue) => USER_NAME.test(clue) || USER_WORDS.test(clue))
    ? "user"
    : "other";
}

const DATE_CLASS = new RegExp(`date|calendar|(^|[\\s-])picker|${kitPattern("dateClass")}`, "i");
export function widgetOf(el, group) {
  const role = roleOf(el);
  if (group) return "group";
  if (CHECKS.has(role)) return "check";
  if (role === "file") return "file";
  if (dualLists().has(el)) return "dual";
  if (el.localName === "select") return faceOf(el) === el ? "select" : "combo";
  if (SET_BY_VALUE.has(el.type)) return "native";
  if (isEditor(el)) return "rich";
  if (role === "slider") return "slider";
  if (!isField(el)) return "cell";
  const typed = el.matches("input,textarea");
  const drawn = `${classOf(el)} ${classOf(shellOf(el))}`;
  if (
    DATE_CLASS.test(drawn.replace(/validate|update|candidate/gi, "")) ||
    datePattern(el) ||
    nativePickerOf(el) ||
    rangeBoxes(el).length
  )
    return "date";
  const lists = /select|cascader/i.test(drawn) || inLabelledSelect(el);
  if (role === "combobox" && typed && !isReadonly(el) && !lists) return "text";
  if (role === "combobox" || !typed) return "combo";
  const opens = el.hasAttribute("aria-haspopup") || listensFor(el, "click", "focus", "mousedown");
  if (shellOf(el) !== el && /select(?!ed|ion|-)|cascader/i.test(classOf(shellOf(el)))) return "combo";
  // It opens something, which only the value can tell to be a calendar or a list.
  return isReadonly(el) && (opens || shellOf(el) !== el) ? "picker" : "text";
}

/** The date format that a field states, as in `YYYY-MM-DD`. */
export function datePattern(el) {
  const own = ofKits("dateFormat")
    .map((read) => read(el))
    .find((format) => format !== undefined);
  if (own !== undefined) return own;
  const hints = [
    el.getAttribute("data-date-format"),
    el.getAttribute("placeholder"),
    el.getAttribute("title"),
    ...(isField(el) ? namesOf(el).own : []),
  ];
  const found = hints
    .map((hint) =>
      /(?:y{4}|m{1,2}|d{1,2})[-/.年](?:m{1,2}|d{1,2})[-/.月](?:y{4}|d{1,2})日?/i.exec(hint ?? ""),
    )
    .find(Boolean);
  return found ? found[0].toUpperCase() : "";
}

export const isPopupPart = (el) =>
  el.matches("[role=listbox],[role=menu],[role=option]") ||
  (floats(el) && (el.offsetHeight > 60 || /menu(\s|$)/.test(classOf(el))));
/** Chips that do not fit are drawn as their number, whose tooltip names them. */
function countedChips(shell, line, lines) {
  const count = /^\+? ?\d+$/.test(line) && Number(line.replace(/\D/g, ""));
  const counter =
    (count > 1 || (count && lines > 1)) && all("[title]", shell).find((one) => textOf(one) === line);
  const names = counter ? counter.getAttribute("title").split(", ") : [];
  return counter && names.length === count ? names : [line];
}
/** The texts of a drop-down's choices. */
export function chipsOf(el) {
  if (el.localName !== "select") return drawnChips(el);
  const labels = [...el.selectedOptions].filter((one) => one.value !== "").map((one) => tidy(one.label));
  // A kit that draws its options from a template leaves their labels empty, or puts the markup there.
  const unwritten = labels.length > 0 && labels.every((label) => /^(<.*>)?$/.test(label));
  const drawn = unwritten && shellOf(el) !== el ? drawnChips(el) : [];
  return drawn.length === labels.length ? drawn : labels;
}
function drawnChips(el) {
  const shell = pickerCaption(el)?.chosen ?? shellOf(el);
  const prompt = (one) =>
    /placeholder/i.test(classOf(one)) &&
    (!/selected/i.test(classOf(one)) || /transparent/.test(classOf(one)));
  const outside = (one) =>
    !pickerCaption(el) &&
    boxOf(one).top >= boxOf(faceOf(el) ?? el).bottom &&
    one.matches("ul,ol,[class*=option],[class*=menu],[class*=list]");
  const opensChooser = (one) => one.matches("button") && el.matches("input") && !holds(parentOf(el), one);
  const skip = (one) =>
    one !== shell &&
    (one.matches("label,legend,[role=alert],[aria-live]") ||
      isPopupPart(one) ||
      prompt(one) ||
      faded(one) ||
      outside(one) ||
      opensChooser(one) ||
      isDecoration(one));
  const lines = linesOf(shell, skip)
    .map((line) => line.replace(/^[×✕]\s*|\s*[×✕▾▼⌄▲]$/g, ""))
    .filter((line) => /[\p{L}\d]/u.test(line))
    .flatMap((line, _, every) => countedChips(shell, line, every.length));
  return lines.length || !el.value || typeof el.value !== "string" ? lines : [el.value];
}
/** An editor's text, a line for each paragraph. */
function editorText(el) {
  if (kitEditorOf(el)) return kitEditorOf(el).getValue();
  const body = editorBody(el) ?? el;
  const blocks = [...body.childNodes].every(
    (node) => node.nodeType === 1 && node.matches("p,div,h1,h2,h3,ul,ol,blockquote,pre"),
  );
  const text = blocks
    ? [...body.children].map((block) => block.innerText.replace(/\n$/, "")).join("\n")
    : body.innerText;
  return text.replace(/[\u200b\ufeff]/g, "").replace(/\n$/, "");
}
const holdsHiddenValue = (box) => [...box.querySelectorAll("input[type=hidden]")].some((one) => one.value);
/** Whether an empty input stands for a choice that is drawn beside it. A hidden value or a chip's cross tells. */
const drawsChoice = (el) =>
  widgetOf(el) === (roleOf(el) === "combobox" ? "text" : "picker") ||
  (maySuggest(el) && shellOf(el) !== el && widgetOf(el) === "text" && holdsHiddenValue(shellOf(el))) ||
  (widgetOf(el) === "date" && !rangeBoxes(el).length && hasCross(shellOf(el)));
/** What a field holds: a text, a list of choices, or a yes or no. */
export function contentOf(el, group) {
  switch (widgetOf(el, group)) {
    case "group":
      return membersOf(el).filter(isChecked).map(nameOf);
    case "check":
      return isChecked(el);
    case "file":
      return [...el.files].map((file) => file.name);
    case "select":
    case "combo":
      return chipsOf(el);
    case "dual":
      return sidesOf(el).sides[1].items.map((item) => item.label);
    case "rich":
      return editorText(el);
    case "slider":
      return el.getAttribute("aria-valuenow") ?? "";
    default:
      // Some type-aheads and pickers empty their input, and draw the choice beside it.
      if (el.value === "" && drawsChoice(el)) return chipsOf(el).join(", ");
      return typeof el.value === "string" ? el.value : textOf(el);
  }
}
export function displayed(el, group) {
  const content = contentOf(el, group);
  if (el.type === "password") return content && "••••";
  return typeof content === "boolean" ? (content ? "yes" : "no") : [content].flat().join(", ");
}

/** Whether a field's state may depend on key events, as a mask's does. */
export function needsKeys(el) {
  const keys = ["keydown", "keypress", "keyup"];
  const props = reactProps(el);
  if (
    listensFor(el, ...keys) ||
    ((props.onKeyDown || props.onKeyPress || props.onKeyUp) && !props.onInput && !props.onChange)
  )
    return true;
  const masked =
    el.type === "tel" ||
    /mask|phone/i.test(`${el.getAttributeNames()} ${classOf(el)} ${el.name} ${el.id}`) ||
    /__|##/.test(el.placeholder ?? "");
  const above = closest(el, (up) => listensFor(up, ...keys) && !listensFor(up, "input"));
  return (!!above && (masked || !above.matches("body,html"))) || (masked && listensFor(document, ...keys));
}
export const isTypeAhead = (el) =>
  roleOf(el) === "combobox" ||
  el.hasAttribute("aria-autocomplete") ||
  /autocomplete|typeahead|suggest|lookup/i.test(`${classOf(el)} ${classOf(parentOf(el))}`);
export const maySuggest = (el) => isTypeAhead(el) || el.getAttribute("autocomplete") === "off";

/** The form that a control belongs to, or else the smallest box around it that has fields. */
export const fieldBox = memoized(
  (el) =>
    el.form ??
    closest(
      el,
      (up) =>
        up.matches(`form,${DIALOG}`) ||
        up === topModal() ||
        up === rowOf(el) ||
        fieldsIn(up).some((one) => one !== el),
    ),
);
export const submitsForm = (el) =>
  !!el.form && el.matches("button,input") && ["submit", "image"].includes(el.type);
export function methodOf(form, button) {
  const stated = (button?.getAttribute("formmethod") ?? form.getAttribute("method") ?? "").toLowerCase();
  if (stated === "post" || stated === "get") return stated;
  const scripted =
    listensFor(form, "submit") ||
    reactProps(form).onSubmit ||
    /^(#|javascript:|$)/.test(form.getAttribute("action") ?? "");
  return scripted || stated ? "script" : "get";
}
/** @returns {FormFacts} */
export function formFacts(el, submitting) {
  const box = fieldBox(el);
  const fields = box
    ? fieldsIn(box)
        .filter((one) => !isDisabled(one))
        .slice(0, 200)
    : [];
  const kinds = fields.map(purposeOfField);
  const tight = box && (box.localName === "form" || closest(el, (up) => up === box, 2));
  return {
    submits: submitting && el.form ? methodOf(el.form, el) : "",
    fields: kinds,
    credentials: takesCredentials(fields),
    browses: browses(el),
    title: recordTitle(el),
    identified: /[/=]\d+(\/|&|$)|[\da-f]{8}-[\da-f]{4}/.test(location.pathname + location.hash),
    search:
      !!closest(el, "[role=search],search") ||
      (!!tight && kinds.includes("search") && kinds.every((kind) => kind === "search")),
  };
}
/** What a person must see before approving a control: the values of its form. */
export function formValues(el) {
  /** @type {Record<string, string>} */
  const values = {};
  const box = fieldBox(el);
  for (const field of box ? fieldsIn(box) : []) {
    const group = roleOf(field) === "radio";
    const listed = CHECKS.has(roleOf(field)) && !!rowOf(field);
    if ((group && membersOf(field)[0] !== field) || (listed && !isChecked(field))) continue;
    const name =
      (listed && rowText(rowOf(field)).slice(0, 80)) ||
      (group && groupNames(field)[0]) ||
      nameOf(field) ||
      field.name ||
      roleOf(field);
    const value = displayed(field, group);
    let key = name;
    for (let count = 2; key in values; count++) key = `${name} (${count})`;
    if (value) values[key] = value;
  }
  return values;
}

export function leadsAway(el) {
  const href = el.getAttribute("href") ?? "";
  const plain = roleOf(el) === "link" && !el.matches(kitSelector("sendingLink"));
  return plain && (/^#[/!]./.test(href) || !/^(#|javascript:|$)/i.test(href.trim()));
}
export function asksForSignIn() {
  const passwords = all("input[type=password]").filter(shown);
  if (passwords.length !== 1) return false;
  const box =
    passwords[0].form ??
    closest(
      passwords[0],
      (up) => actsIn(up).some((one) => isAction(one) || one.type === "submit") && fieldsIn(up).length > 1,
    ) ??
    document.body;
  const words = [location.pathname, location.hash, document.title, ...actsIn(box).map(nameOf)];
  const typed = fieldsIn(box).filter((el) => TYPED.has(roleOf(el)));
  // In any language: a name and a password that is yet to be typed, and nothing else.
  const bare = typed.length === 2 && !passwords[0].value && passwords[0].autocomplete !== "new-password";
  return bare || (typed.length <= 4 && words.some((text) => SIGN_IN_WORDS.test(text)));
}
