// What only a page's drawing tells: an icon's meaning, and states that no attribute declares. For snapshots.

import { ERROR_CLASS } from "./alerts.js";
import {
  boxOf,
  classOf,
  closest,
  descendants,
  focused,
  parentOf,
  shown,
  sleep,
  styleOf,
  textOf,
} from "./dom.js";
import { memoized } from "./memos.js";
import { nameOf } from "./names.js";
import { itemsOf, popupsOf } from "./options.js";
import { floats, isButton, isField, roleOf, shellOf, TYPED } from "./roles.js";

const LONGEST_ANIMATION = 700;
const CHOSEN_CLASS = /(^|\s|[a-z][-_]+)(active|selected|current)(\s|$)/i;
const DRAG_CURSORS = ["move", "grab", "-webkit-grab", "all-scroll"];

/** The words of an identifier; nothing where it looks generated. */
function wordsIn(identifier) {
  const words = (identifier ?? "").replace(/([a-z])([A-Z])/g, "$1 $2").split(/[-_\s.]+/);
  const telling = words.filter((word) => /^\p{L}{2,}$/u.test(word));
  return telling.length * 2 >= words.length && telling.join("").length > 2
    ? telling.join(" ").toLowerCase()
    : "";
}
function pictureFileOf(el) {
  const drawn = [styleOf(el).content, styleOf(el).backgroundImage].map(
    (css) => /url\("(.*?)"/.exec(css)?.[1],
  );
  const address = el.matches("img,use,input")
    ? (el.getAttribute("src") ?? el.getAttribute("href") ?? el.getAttribute("xlink:href"))
    : drawn.find(Boolean);
  return address && !address.startsWith("data:") ? /([^/#]*?)(\.\w+)?(\?.*)?$/.exec(address)[1] : "";
}
const usesOf = memoized((name) => document.getElementsByClassName(name).length);
/** What the markup calls a button that has no name: by its picture's file, its id, or its rarest class. */
export function guessedName(el) {
  if (!isButton(el) || nameOf(el)) return "";
  const parts = [el, ...descendants(el).slice(0, 4)];
  const classes = parts
    .flatMap((one) => [...one.classList])
    .filter((name) => !CHOSEN_CLASS.test(name))
    .reverse()
    .sort((one, other) => usesOf(one) - usesOf(other));
  return [...parts.map(pictureFileOf), el.id, ...classes].map(wordsIn).find(Boolean) ?? "";
}

const siblingsOf = (el) =>
  [...(parentOf(el)?.children ?? [])].filter((one) => one.localName === el.localName && shown(one));
const lookOf = (el) => `${styleOf(el).backgroundColor} ${styleOf(el).fontWeight}`;
/** Whether one of several alike items is drawn as the chosen one. */
function looksSelected(el) {
  // In a sentence, "active" says something of the person or thing that a link names.
  if ([...parentOf(el).childNodes].some((node) => node.nodeType === 3 && /\p{L}/u.test(node.data)))
    return false;
  const items = [el, ...(parentOf(el)?.matches("li") ? [parentOf(el)] : [])];
  const marked = (one) => CHOSEN_CLASS.test(classOf(one));
  if (items.some((one) => marked(one) && !siblingsOf(one).every(marked))) return true;
  // A form's main button differs from its neighbours too, and so does whatever the pointer rests on.
  const others = roleOf(el) === "clickable" && !el.matches(":hover") ? siblingsOf(el) : [];
  const looks = new Set(others.filter((one) => one !== el).map(lookOf));
  return others.length > 2 && looks.size === 1 && !looks.has(lookOf(el));
}
function looksInvalid(el) {
  const hasRedBorder = (one) => {
    const [red, green, blue] =
      styleOf(one)
        .borderBottomColor.match(/[\d.]+/g)
        ?.map(Number) ?? [];
    return parseFloat(styleOf(one).borderBottomWidth) > 0 && red > 150 && red > 1.9 * Math.max(green, blue);
  };
  // Some themes are red, and draw the focus in their colour.
  const red = el !== focused() && hasRedBorder(shellOf(el));
  return red || ERROR_CLASS.test(classOf(el).toLowerCase());
}

export const isStruckOut = memoized(
  (el) => !!el && (styleOf(el).textDecorationLine.includes("line-through") || isStruckOut(parentOf(el))),
);
const hasDragCursor = (el) => !!el && DRAG_CURSORS.includes(styleOf(el).cursor);
export const isDraggable = (el) =>
  el.getAttribute("draggable") === "true" ||
  el.matches(".ui-draggable,.ui-sortable>*") ||
  (hasDragCursor(el) && !hasDragCursor(parentOf(el)) && textOf(el).length < 120);

/** For the handle of a slider that declares no role: how far along its track it is, in percent. */
export function handlePosition(el) {
  if (!el.hasAttribute("tabindex") || el.tabIndex < 0 || !floats(el) || textOf(el)) return null;
  const [handle, track] = [boxOf(el), boxOf(parentOf(el))];
  if (Math.max(handle.width, handle.height) > 40) return null;
  const along = (middle, start, length) => Math.round((100 * (middle - start)) / length);
  if (track.width > 4 * track.height && track.height < 40)
    return along(handle.left + handle.width / 2, track.left, track.width);
  if (track.height > 4 * track.width && track.width < 40)
    return 100 - along(handle.top + handle.height / 2, track.top, track.height);
  return null;
}

/** How many list items an item lies in, itself among them. */
function levelOf(el) {
  let level = 0;
  closest(el, (up) => void (level += +up.matches("li,[role=treeitem]")));
  return +el.getAttribute("aria-level") || level;
}

/** States beside those that a control declares. */
export function drawnStates(el) {
  const level = isButton(el) && roleOf(el) !== "link" ? levelOf(el) : 0;
  const [least, most] = ["min", "max"].map((end) => el.getAttribute(`aria-value${end}`) ?? el[end]);
  return [
    isButton(el) && looksSelected(el) && "selected",
    isField(el) && looksInvalid(el) && "invalid",
    isDraggable(el) && "draggable",
    isStruckOut(el) && "struck out",
    level > 1 && `level ${level}`,
    roleOf(el) === "slider" && `${least || 0} to ${most || 100}`,
  ].filter(Boolean);
}

/** The items of the list that has opened under the field that is being typed in. */
export function suggestions() {
  const field = focused();
  return field && TYPED.has(roleOf(field)) && field.value ? popupsOf(field).flatMap(itemsOf) : [];
}

/** Waits for what is sliding or fading and about to come to rest. */
export async function animationsEnd() {
  const left = (one) => +one.effect.getComputedTiming().endTime - +one.currentTime;
  const moves = (one) =>
    one.playState === "running" &&
    left(one) <= LONGEST_ANIMATION &&
    !/color|shadow/.test(Reflect.get(one, "transitionProperty") ?? "");
  // jQuery animates with timers of its own.
  const isMoving = () =>
    document.getAnimations().some(moves) || Reflect.get(window.jQuery ?? {}, "timers")?.length;
  for (const end = performance.now() + LONGEST_ANIMATION; isMoving() && performance.now() < end;)
    await sleep(30);
}
