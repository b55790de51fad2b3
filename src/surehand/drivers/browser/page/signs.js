// Evidence of whether a commit succeeded: the state of its form, and the page's new messages.

import { ERROR_CLASS, isRed, MESSAGES, says, textNodesOf } from "./alerts.js";
import { routeOf } from "./causes.js";
import { openDialogs } from "./changes.js";
import {
  all,
  allRendered,
  classOf,
  closest,
  descendants,
  DOC,
  fold,
  frameIsShown,
  holds,
  isInline,
  linesOf,
  nodeOf,
  seen,
  shown,
  squeeze,
  styleOf,
  textOf,
  tidy,
  unique,
} from "./dom.js";
import { chosen, pageHeading } from "./find.js";
import { asksForSignIn, contentOf, displayed, isSearch } from "./forms.js";
import { kitPattern } from "./kits.js";
import { DENIAL, PLAIN_SUCCESS, SIGN_IN_WORDS, STRONG_WORDS, WEAK_WORDS } from "./lexicon.js";
import { memoized } from "./memos.js";
import { hasLetters, nameOf } from "./names.js";
import { CHECKS, controlsIn, faceOf, fieldsIn, isControl, roleOf, TYPED } from "./roles.js";
import { isDataRow, rowOf, rowText } from "./rows.js";
import { DIALOG, ROW } from "./selectors.js";
import { state } from "./state.js";

const SUCCESS_MARK = new RegExp(`(^|[^a-z])(success|succeeded|${kitPattern("successClass")})([^a-z]|$)`);
const MOST_TEXT = 30_000;

const typedFields = (scope) => fieldsIn(scope).filter((el) => TYPED.has(roleOf(el)) && !isSearch(el));
export const askedFields = () => (document.body ? typedFields(document.body).slice(0, 50) : []);
const isPassword = (el) => el.type === "password" && el.autocomplete !== "new-password";

/** Whether the markup says that these fields sign in, in whatever language they are labelled. */
export function takesCredentials(fields) {
  const typed = fields.filter((el) => TYPED.has(roleOf(el)));
  const stated = (el) => /username|current-password|one-time-code/.test(el.autocomplete ?? "");
  return typed.length > 0 && typed.every((el) => stated(el) || (typed.length === 1 && isPassword(el)));
}

/** As `asksForSignIn`, but by the fields alone, and also for a first page that asks only who it is. */
export function looksLikeSignIn() {
  const typed = askedFields();
  if (!typed.length || typed.length > 4) return asksForSignIn();
  if (typed.filter(isPassword).length === 1) return typed.length <= 3 || asksForSignIn();
  const words = [location.pathname, location.hash, document.title, pageHeading()];
  return typed.length === 1 && (takesCredentials(typed) || words.some((text) => SIGN_IN_WORDS.test(text)));
}

/** Whether a control only turns a page, sorts, opens a tab, or opens a list of choices. */
export function browses(el) {
  const role = roleOf(el);
  if (TYPED.has(role) || ["tab", "columnheader", "combobox", "treeitem"].includes(role)) return true;
  if (closest(el, "[role=tab],[aria-sort]", 2) || el.matches("[rel=next],[rel=prev],summary")) return true;
  const header = closest(el, "th,[role=columnheader]", 3);
  if (header && !CHECKS.has(role) && textOf(header) === textOf(el) && hasLetters(textOf(el))) return true;
  const name = fold(nameOf(el));
  const pager = closest(el, (up) => /pagin|pager/i.test(`${classOf(up)} ${up.ariaLabel ?? ""}`), 5);
  // A wizard's Back and Next are often styled as a pager, and a rating is a line of numbers too.
  const lists = allRendered("table,[role=grid],[role=table]").some(shown);
  if (pager && (lists || /\d/.test(textOf(pager))) && textOf(pager).length < 200) return true;
  // A page's number stands among others.
  const row =
    lists && /^\d{1,4}$/.test(name) && closest(el, (up) => up !== el && /\d\D+\d/.test(textOf(up)), 3);
  return (
    !!row &&
    !closest(el, (up) => up.matches(ROW) && isDataRow(up)) &&
    !/\p{L}{12}/u.test(squeeze(textOf(row)))
  );
}

export function recordTitle(el) {
  const box = closest(el, DIALOG);
  const heading = all("h1,h2", box ?? document.querySelector("main") ?? undefined).find(shown);
  return (rowText(rowOf(el)) || (heading && textOf(heading)) || document.title).slice(0, 200);
}

/** The control and the page's text before an action, to compare with afterwards. */
export function baselineOf(el) {
  const posts = !!document.querySelector("form[method=post i]");
  return {
    text: posts ? document.body.innerText.slice(0, MOST_TEXT) : "",
    control: { name: el ? nameOf(el) : "", row: el ? rowText(rowOf(el)) : "" },
  };
}

export function formState({ fills, control }) {
  if (!fills.length) return control?.name && !controlIsThere(control) ? "closed" : "";
  const states = fills.map(({ doc, node, group, target, label, content, old }) => {
    const same = doc === DOC ? nodeOf(node) : null;
    // A ref or a position does not outlast the page, and a label may stand on several lines.
    const again = same ? [same] : chosen(target ?? { name: label }, "field").map((match) => match.el);
    const there = frameIsShown() ? again.filter((one) => shown(faceOf(one) ?? one)) : [];
    const el = there.find((one) => String(contentOf(one, group)) === String(content)) ?? there[0];
    if (!el) return "closed";
    const [now, filled, first] = [contentOf(el, group), content, old].map((one) => squeeze(String(one)));
    // A field that was given what it held tells nothing by holding it.
    if (now === filled) return filled === first ? "" : "kept";
    return !now || now === first ? "cleared" : "kept";
  });
  const count = (wanted) => states.filter((one) => one === wanted).length;
  if (count("closed") && !count("kept") && !count("cleared")) return "closed";
  // A form that comes back with an error may have lost a few values, but one that starts afresh keeps few.
  return count("cleared") > count("kept") ? "cleared" : "kept";
}
function controlIsThere({ name, row }) {
  if (state.action.el?.isConnected && shown(state.action.el) && nameOf(state.action.el) === name) return true;
  const controls = document.body && frameIsShown() ? controlsIn(document.body).slice(0, 3000) : [];
  return controls.some((el) => nameOf(el) === name && rowText(rowOf(el)) === row);
}

const withoutValues = (text, values) =>
  values.reduce((rest, value) => (value.length > 1 ? rest.replaceAll(value, " ") : rest), text);
export function saysSuccess(text, values) {
  const bare = withoutValues(text, values);
  const [first] = bare.split(/[.!:。！：,，]\s*/).filter(hasLetters);
  const words = tidy((first ?? "").replace(/\S*\d\S*|[^\p{L}\s']/gu, " "));
  const harmless = !DENIAL.test(bare) && !says(STRONG_WORDS, bare) && !says(WEAK_WORDS, bare);
  return harmless && PLAIN_SUCCESS.test(words);
}
function isGreen(el) {
  const green = (colour) => {
    const [r, g, b, alpha = 1] = colour.match(/[\d.]+/g)?.map(Number) ?? [];
    return alpha > 0.3 && g - r > 20 && g - b > 12;
  };
  const inner = closest(textNodesOf(el)[0] ?? el, () => true);
  return green(styleOf(inner).color) || green(styleOf(el).backgroundColor);
}
const markedSuccess = (el) =>
  isGreen(el) ||
  !!closest(el, (up) => SUCCESS_MARK.test(`${classOf(up)} ${up.dataset?.type ?? ""}`.toLowerCase()), 2) ||
  all("[class*=success]", el).some(shown);

/** Whether more than its words says that a message is an error. */
function markedError({ el, field, text }, control) {
  const marks = (one) =>
    ERROR_CLASS.test(`${classOf(one)} ${one.id}`.replace(/([a-z])([A-Z])/g, "$1-$2").toLowerCase());
  if (field || isRed(el) || closest(el, (up) => marks(up) || /danger/.test(classOf(up)), 2)) return true;
  if (descendants(el).some(marks)) return true;
  // An alert with a word of failure is marked too, unless that word is the control's own, as after "Reject".
  const word = (STRONG_WORDS.exec(text) ?? WEAK_WORDS.exec(text))?.[0].toLowerCase() ?? "";
  const own = !!word && (control?.name ?? "").toLowerCase().includes(word.slice(0, 3));
  return !own && !!closest(el, "[role=alert],[role=alertdialog],[aria-live=assertive]", 3);
}

/** The innermost elements with a short text of their own that is new, and is neither a control nor a table's. */
function newTexts(before, fresh) {
  const old = new Set(before.text.split(/[\n\t]/).map(tidy));
  // Of a new page, only one that a form has led to can be compared with the last.
  if (fresh && !before.text)
    return allRendered(MESSAGES)
      .slice(0, 200)
      .filter((el) => seen(el) && textOf(el).length < 300);
  const roots = fresh
    ? [document.body]
    : [...state.action.written].filter((el) => el.isConnected).slice(0, 200);
  const nodes = roots.flatMap((root) =>
    root && (fresh || root.textContent.length < 3000) ? textNodesOf(root) : [],
  );
  const blocks = nodes
    .slice(0, 1500)
    .map((node) => closest(node, (el) => !isInline(el) || el.matches(MESSAGES)));
  const apart = (el) => isControl(el) || el.matches("label,legend,nav,header,footer,th,dt,option,a");
  return unique(blocks).filter((el) => {
    if (!el || !shown(el) || closest(el, apart, 6) || (closest(el, ROW) && isDataRow(closest(el, ROW))))
      return false;
    return ownText(el).length < 300 && hasLetters(ownText(el)) && !(fresh && old.has(ownText(el)));
  });
}
const ownText = memoized((el) =>
  linesOf(el, (one) => one !== el && (isControl(one) || one.matches("label") || !isInline(one))).join(" "),
);

export function signsOf(before, said, refused, fresh) {
  const errors = said.filter((alert) => alert.tone === "error");
  const texts = newTexts(before, fresh).filter((el) => !errors.some((one) => holds(one.el, el)));
  const succeeds = (el) =>
    (markedSuccess(el) && !fieldsIn(el).length) || saysSuccess(ownText(el), before.values);
  const successes = texts.filter((el) => ownText(el) && succeeds(el));
  // A badge or a price may be green too, so on a new page only a message counts by its colour.
  const announced = (el) =>
    !fresh ||
    !isGreen(el) ||
    closest(el, MESSAGES, 2) ||
    texts.length < 4 ||
    saysSuccess(ownText(el), before.values);
  // The first is quoted, and a mark is better evidence than words.
  const good = successes.filter(announced).sort((a, b) => +markedSuccess(b) - +markedSuccess(a));
  const isGood = (alert) => good.some((el) => holds(alert.el, el) || holds(el, alert.el));
  // Words cannot prove a refusal, but where they are all that is new, they cast doubt on a form that closed.
  const doubts = (texts.length < 4 ? texts.filter((el) => !good.includes(el)).map(ownText) : []).filter(
    (text) => says(STRONG_WORDS, withoutValues(text, before.values)),
  );
  const unclear = said.filter((one) => one.tone === "unknown" && !isGood(one)).map((one) => one.text);
  return {
    form: formState(before),
    successes: unique(good.map(ownText)),
    marked: [...errors.filter((one) => markedError(one, before.control)).map((one) => one.text), ...refused],
    remarks: unique([...unclear, ...doubts]),
    text: unique(
      texts
        .filter((el) => !good.includes(el))
        .map(ownText)
        .filter(Boolean),
    ).slice(0, 20),
  };
}

/** The open dialogs, and the fields with what they hold. Numbers are left out, as a page may make them anew. */
export function screenState() {
  if (!document.body || !frameIsShown()) return null;
  const held = (el) => displayed(el, false).replace(/\d+/g, "0");
  const fields = fieldsIn(document.body).filter((el) => !rowOf(el) || !CHECKS.has(roleOf(el)));
  return [
    openDialogs().length,
    routeOf(location),
    ...unique(fields.slice(0, 300).map((el) => `${nameOf(el)}=${held(el)}`)),
  ];
}
