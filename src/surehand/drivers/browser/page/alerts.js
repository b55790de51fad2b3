// Messages that a page shows, and whether each is an error.

import { versions } from "./changes.js";
import {
  allRendered,
  childrenOf,
  classOf,
  closest,
  descendants,
  DOC,
  faded,
  holds,
  idOf,
  isCollapsed,
  linesOf,
  parentOf,
  shown,
  styleOf,
  textOf,
  unique,
  WORDLESS,
} from "./dom.js";
import { kitPattern } from "./kits.js";
import { GOOD_WORDS, NO_TROUBLE, STRONG_WORDS, WEAK_WORDS } from "./lexicon.js";
import { memoized } from "./memos.js";
import { hasLetters, nameOf } from "./names.js";
import { DECLARED, faceOf, fieldsIn, floats, isField } from "./roles.js";
import { isAction, isDataRow } from "./rows.js";
import { CELL, ROW } from "./selectors.js";
import { state } from "./state.js";

export const MESSAGES =
  "[role=alert],[role=alertdialog],[role=status],[aria-live],[aria-invalid=true],[class*=rror],[class*=danger]," +
  "[class*=invalid],[class*=fail],[class*=alert],[class*=toast],[class*=message],[class*=notif],[id*=rror],[id^=err],[class~=err],font[color]";
export const ERROR_CLASS = new RegExp(
  `(^|[^a-z])(err|errors?|errormsg|invalid|fail|failed|failure|critical|${kitPattern("errorClass")})([^a-z]|$)`,
);
const SUCCESS_CLASS = new RegExp(`(^|[^a-z])(success|ok|${kitPattern("successClass")}|info)([^a-z]|$)`);

export const says = (words, text) => words.test(text.replace(NO_TROUBLE, ""));
export function isRed(el) {
  const red = (colour) => {
    const [r, g, b, alpha = 1] = colour.match(/[\d.]+/g)?.map(Number) ?? [];
    return alpha > 0.3 && r > 130 && r > g * 1.9 && r > b * 1.5 && g < 120;
  };
  const inner = closest(textNodesOf(el)[0] ?? el, () => true);
  return red(styleOf(inner).color) || red(styleOf(el).backgroundColor);
}
export function textNodesOf(el) {
  return [...childrenOf(el)].flatMap((node) =>
    node.nodeType === 3
      ? node.data.trim()
        ? [node]
        : []
      : node.nodeType === 1 && !WORDLESS.has(node.localName) && !isCollapsed(node)
        ? textNodesOf(node)
        : [],
  );
}
/** Tells one appearance of an element's text from the next. */
export function markOf(el, nodes = textNodesOf(el)) {
  let shows = 0;
  closest(el, (up) => void (shows += versions.get(up) ?? 0));
  return `${DOC}:${nodes.map((node) => `${idOf(node)}.${versions.get(node) ?? 0}`)}:${idOf(el)}.${shows}`;
}

/** The tone of words alone, as in a native alert. */
export function toneOfWords(text) {
  return says(STRONG_WORDS, text)
    ? "error"
    : GOOD_WORDS.test(text)
      ? "good"
      : says(WEAK_WORDS, text)
        ? "error"
        : "unknown";
}
function toneOf(el, text, written) {
  const marks = (one) =>
    `${classOf(one)} ${one.id} ${one.getAttribute("data-type") ?? ""}`
      .replace(/([a-z])([A-Z])/g, "$1-$2")
      .toLowerCase()
      .replace(/\S*:\S*|(no|without)-errors?/g, "");
  const own = marks(el);
  const announced = closest(el, "[role=alert],[role=alertdialog],[aria-live=assertive]", 3);
  const message =
    announced ||
    /alert|toast|message|msg|notif|feedback|help|status|flash/.test(own) ||
    el.matches("[role=status],[aria-live]");
  if (/badge|tag|chip|pill|icon|count/.test(own) && !announced) return "";
  // In a table of records, "Failed" is data.
  if (
    closest(el, ROW) &&
    isDataRow(closest(el, ROW)) &&
    !announced &&
    !fieldsIn(closest(el, CELL) ?? el).length
  )
    return "";
  if (SUCCESS_CLASS.test(own) && !ERROR_CLASS.test(own)) return message ? "good" : "";
  const words = toneOfWords(text);
  if (ERROR_CLASS.test(own)) return words === "good" && !isRed(el) ? "unknown" : "error";
  if (/danger/.test(own) || isRed(el)) {
    const flagged = written && closest(el, (up) => ERROR_CLASS.test(marks(up)), 2);
    return words === "good" ? "" : message || flagged || words === "error" ? "error" : "";
  }
  if (/warn/.test(own)) return says(STRONG_WORDS, text) || (written && words === "error") ? "error" : "";
  if (announced) return words;
  if (message && written) return words === "unknown" ? "" : words;
  return (written || /alert|toast|flash/.test(own)) && says(STRONG_WORDS, text) ? "error" : "";
}

/** The message of which an element is the error icon, in a toast or a dialog. */
function messageByIcon(icon) {
  if (!/icon/i.test(classOf(icon)) || !ERROR_CLASS.test(classOf(icon).toLowerCase()) || !shown(icon))
    return null;
  if (hasLetters(textOf(icon)) || closest(icon, `${DECLARED},${ROW}`) || !closest(parentOf(icon), floats, 4))
    return null;
  const words = (up) => linesOf(up, (one) => isAction(one) || one.matches(DECLARED)).join(" ");
  const box = closest(icon, (up) => hasLetters(words(up)), 3);
  const text = box && !fieldsIn(box).some(shown) ? words(box) : "";
  // "Delete it?" may have the same icon.
  if (!text || text.length > 600 || /[?？]/.test(text) || toneOfWords(text) === "good") return null;
  return { el: box, tone: "error", text, mark: markOf(box) };
}

export const alertsNow = memoized((withWritten) => {
  const written = new Set(
    withWritten ? [...(state.action.written ?? [])].filter((el) => el.isConnected).slice(0, 200) : [],
  );
  /** @type {Alert[]} */
  const found = [];
  for (const el of unique([...allRendered(MESSAGES).slice(0, 1000), ...written])) {
    if (el.matches("[aria-invalid=true]") && isField(el)) {
      if (faceOf(el))
        found.push({
          el,
          field: true,
          tone: "error",
          text: `${nameOf(el)}: marked invalid.`,
          mark: `${DOC}:${idOf(el)}`,
        });
      continue;
    }
    if (el.textContent.length > 3000 || el.matches("body,html,label,option") || !shown(el) || !textOf(el))
      continue;
    if (closest(el, DECLARED) || fieldsIn(el).length || el.matches("table,tbody,tr,:has(table)")) continue;
    // A message that fades in is there already; one that has faded out is not.
    if (
      faded(el) &&
      !closest(el, (up) => up.getAnimations().length > 0, 4) &&
      !closest(el, (up) => written.has(up), 4)
    )
      continue;
    const text = linesOf(el, isAction)
      .join(" ")
      .replace(/\s*[×✕]\s*/g, " ")
      .trim();
    const isWritten = !!closest(el, (up) => written.has(up), 2) && text.length < 200;
    const tone = hasLetters(text) && text.length < 600 ? toneOf(el, text, isWritten) : "";
    if (tone) found.push({ el, tone, text, mark: markOf(el) });
  }
  for (const message of allRendered("[class*=rror][class*=icon]").slice(0, 50).map(messageByIcon))
    if (message && !found.some((one) => one.tone === "error" && holds(message.el, one.el)))
      found.push(message);
  // A wrapper and its content are one message, and a class that states the tone knows better than words.
  const plain = found.filter((one) => !one.field);
  const within = (one) =>
    plain.filter((other) => other !== one && (holds(one.el, other.el) || holds(other.el, one.el)));
  const good = (one) =>
    [one.el, ...descendants(one.el)].some((el) => /success/.test(classOf(el))) &&
    !within(one).some((other) => ERROR_CLASS.test(classOf(other.el)));
  const kept = plain
    .filter(
      (one) =>
        !within(one).some(
          (other) => holds(one.el, other.el) && (other.tone === one.tone || one.tone !== "error"),
        ),
    )
    .map((one) => (good(one) && !ERROR_CLASS.test(classOf(one.el)) ? { ...one, tone: "good" } : one));
  const besideField = (one) => closest(one.el, (up) => fieldsIn(up).length > 0, 5);
  const named = kept.map((one) => {
    const fields =
      one.tone === "error" && besideField(one) && !besideField(one).matches("form,body")
        ? fieldsIn(besideField(one))
        : [];
    return fields.length === 1 && nameOf(fields[0])
      ? { ...one, about: fields[0], text: `${nameOf(fields[0])}: ${one.text}` }
      : one;
  });
  return [...named, ...found.filter((one) => one.field && !named.some((other) => other.about === one.el))];
});
