// Keeping typed text in its field, on pages that move the focus or draw the field again meanwhile.

import { all, boxOf, DOC, focused, holds, idOf, ids, nodeOf, nodes, shown } from "./dom.js";
import { settle } from "./fields.js";
import { identityOf } from "./find.js";
import { SET_BY_VALUE } from "./forms.js";
import { clearMemos } from "./memos.js";
import { nameOf } from "./names.js";
import { arm } from "./pointer.js";
import { fieldsIn, roleOf, TYPED } from "./roles.js";
import { state } from "./state.js";

const LOST_FOCUS = "lost the focus while it was being typed into";
export const TYPING_EVENTS = new Set(["keydown", "keypress", "beforeinput"]);
export const takesText = (el) =>
  !!el && (TYPED.has(roleOf(el)) || (el.matches("input") && SET_BY_VALUE.has(el.type)));
export const markupOf = (el) => ({ id: el.id, name: el.getAttribute("name"), type: el.type });

/** As `arm`, but every key is checked. `passesOn` lets a full box hand the focus to the next. */
export function armTyping(el, fills, passesOn) {
  arm(el, fills);
  state.guard.typing = { passesOn, markup: markupOf(el) };
}

/** Whether another element is the same field, drawn again: its id alone does not make it so. */
const isRedrawn = (other, identity, markup) =>
  takesText(other) && identityOf(other) === identity && other.getAttribute("name") === markup.name;

/** Lets the driver's number for a field that the page has drawn again stand for the new element. */
export function followRedrawn() {
  const { el, identity, typing } = state.guard ?? {};
  if (!typing || el.isConnected) return;
  clearMemos();
  const again = fieldsIn(document.documentElement).filter((one) => isRedrawn(one, identity, typing.markup));
  if (again.length !== 1) return;
  ids.set(again[0], idOf(el));
  nodes.set(idOf(el), new WeakRef(again[0]));
  state.guard.el = again[0];
}

/** Why the next key must not be typed, if it would not go into the field. */
export function typingRefusal() {
  followRedrawn();
  const [{ el, typing }, now] = [state.guard, focused()];
  if (now && holds(el, now)) return "";
  clearMemos();
  // A box for one digit may cut its content by script, and state no limit.
  const full = el.value?.length >= (el.maxLength > 0 ? el.maxLength : boxOf(el).width < 80 ? 1 : Infinity);
  if (!typing.passesOn || !full || !takesText(now)) return LOST_FOCUS;
  state.guard.el = now;
  return "";
}

/** The row of exactly `count` boxes for one character each that begins with this one, if there is one. */
export function codeBoxes(el, count) {
  const isSmall = (one) => one.maxLength === 1 || boxOf(one).width < 80;
  if (!el.matches("input") || !isSmall(el)) return [];
  for (let around = el.parentElement; around; around = around.parentElement) {
    const boxes = [...around.querySelectorAll("input")].filter((one) => takesTyping(one) && shown(one));
    if (boxes.length < count) continue;
    const inLine = (one) => isSmall(one) && Math.abs(boxOf(one).top - boxOf(el).top) < boxOf(el).height / 2;
    const row = boxes.filter(inLine);
    return row.length === count && row[0] === el ? row : [];
  }
  return [];
}

// The fields that real input has reached since typing last began, in any frame.
let typedInto = [];
export function noteTyped(event) {
  if (event.isTrusted) typedInto = [...typedInto.slice(-20), { el: event.composedPath()[0], at: Date.now() }];
}
export const textFields = () => all("input,textarea").filter((el) => el.type !== "hidden" && takesTyping(el));
const takesTyping = (el) => el.selectionStart !== null || el.type === "number" || el.type === "email";

/**
 * The name of another field that has got a part of the text. A page may rightly copy what the field itself
 * holds, as into a short name, so only real input and what the field lacks count.
 */
export function strayText(doc, node, text, since) {
  const el = doc === DOC ? nodeOf(node) : null;
  const other = (one) =>
    one.isConnected && !(doc === DOC && ids.get(one) === node) && !(el && holds(el, one));
  const reached = typedInto.find((input) => input.at >= since && other(input.el))?.el;
  const gained = ([one, before]) => {
    const added = one.value.startsWith(before) ? one.value.slice(before.length) : one.value;
    return one.value !== before && added.trim() && text.includes(added) && !el?.value?.includes(added);
  };
  const given =
    doc === DOC && el ? state.action.texts?.find((pair) => other(pair[0]) && gained(pair))?.[0] : null;
  const stray = reached ?? (given && shown(given) ? given : null);
  return stray ? nameOf(stray) || stray.name || roleOf(stray) : "";
}

/** The editor that a field puts in its own place when it gets the focus, as many do for numbers and dates. */
export async function editorInstead(el, identity, markup) {
  if (el.isConnected && el.type !== markup.type && SET_BY_VALUE.has(el.type)) return el;
  const gaveWay = () => !el.isConnected || !el.checkVisibility();
  if (!gaveWay()) return null;
  await settle(50, 1000);
  const now = focused();
  if (!gaveWay() || !takesText(now)) return null;
  const sameName = !!markup.name && now.getAttribute("name") === markup.name;
  return identityOf(now) === identity || (sameName && now.id === markup.id) ? now : null;
}
