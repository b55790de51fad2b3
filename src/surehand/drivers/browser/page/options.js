// The list that a drop-down or a type-ahead opens, whichever kit drew it.

import { textNodesOf } from "./alerts.js";
import { calendarOf } from "./calendar.js";
import { awaitsFrame, inFlight, scheduled } from "./causes.js";
import {
  all,
  boxOf,
  classOf,
  closest,
  descendants,
  faded,
  focused,
  fold,
  holds,
  idOf,
  innermost,
  isInline,
  linesOf,
  nextFrame,
  parentOf,
  shown,
  styleOf,
  textOf,
  tidy,
  unique,
} from "./dom.js";
import { chipsOf } from "./forms.js";
import { kitPattern } from "./kits.js";
import { clearMemos } from "./memos.js";
import { isDecoration } from "./names.js";
import { onTop, pointOn } from "./pointer.js";
import {
  backdrop,
  DECLARED,
  faceOf,
  fieldsIn,
  floats,
  INPUT_ROLES,
  isChecked,
  isDisabled,
  isReadonly,
  isSelected,
  shellOf,
  takesClicks,
  topModal,
  TYPED,
} from "./roles.js";
import { isCard } from "./rows.js";
import { DIALOG, ROW, TABLE } from "./selectors.js";
import { state } from "./state.js";

export const LISTS = "[role=listbox],[role=menu],[role=tree]";
export const ITEM = "[role=option],[role^=menuitem],[role=treeitem]";
const ITEM_CLASS = /(option|item|node|suggestion|result|choice)(\s|$)/i;

function adjoins(popup, shell) {
  const [a, b] = [boxOf(popup), boxOf(shell)];
  return a.left < b.right + 30 && a.right > b.left - 30 && a.top < b.bottom + 60 && a.bottom > b.top - 60;
}

/** Whether a layer lies under a field, as the page does under a dialog. */
export function liesUnder(layer, el) {
  const [outer, box] = [boxOf(layer), boxOf(faceOf(el) ?? el)];
  const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
  if (x < outer.left || x > outer.right || y < outer.top || y > outer.bottom) return false;
  if (layer.matches("[inert],[aria-hidden=true]") || (closest(el, ":modal") && !closest(layer, ":modal")))
    return true;
  return document.elementsFromPoint(x, y).includes(layer) && onTop(el);
}

/** What has opened for a field since its fill began. */
export function popupsOf(el) {
  const shell = shellOf(el);
  const stated = [el, shell, ...all("[aria-controls],[aria-owns]", shell)]
    .flatMap((one) =>
      `${one.getAttribute("aria-controls") ?? ""} ${one.getAttribute("aria-owns") ?? ""}`.split(" "),
    )
    .map((id) => id && el.getRootNode().getElementById(id))
    .filter(Boolean);
  const apart = (one) => !holds(one, faceOf(el) === el ? el : shell);
  const layerOf = (one) => {
    let layer = null;
    for (let up = one; up && apart(up); up = parentOf(up))
      if ((floats(up) && boxOf(up).height > 1) || up.matches(LISTS)) layer = up;
    return layer;
  };
  const changed = [...state.touched].filter((one) => one.isConnected).slice(0, 600);
  const inner = (one) =>
    apart(one) || (holds(one, shell) && boxOf(one).height < 200)
      ? descendants(one)
          .slice(0, 60)
          .filter((child) => floats(child) || child.matches(LISTS))
      : [];
  const layers = unique([...changed, ...changed.slice(0, 30).flatMap(inner)].map(layerOf)).filter(
    (one) => one && shown(one) && adjoins(one, shell) && !liesUnder(one, el),
  );
  // A list that a search box filters is the page's content, not a list of options.
  const plain = (state.action.empty ?? []).filter(
    (one) =>
      one.isConnected && shown(one) && !one.querySelector("table,button,input,a[href]:not([href^='#'])"),
  );
  const content = (one) =>
    (closest(parentOf(one), `${TABLE},${ROW}`) && !holds(closest(parentOf(one), `${TABLE},${ROW}`), el)) ||
    one.matches(`${ROW},[role=alert]`);
  const own = stated.map((one) => layerOf(one) ?? one).filter((one) => shown(one) && apart(one));
  const found = own.length
    ? own
    : [...layers.filter((one) => !content(one) && boxOf(one).height > 12), ...plain];
  // The box in which a kit draws the chosen value is no list.
  const popups = unique(found).filter(
    (one) =>
      (textOf(one) || all("input", one).length) &&
      !(
        holds(shell, one) &&
        boxOf(one).bottom <= boxOf(faceOf(el) ?? el).bottom + 8 &&
        boxOf(one).top >= boxOf(shell).top - 2
      ),
  );
  if (popups.length || el.getAttribute("aria-expanded") !== "true") return popups;
  // A list may open in the browser's top layer, with nothing added to the page.
  return all(LISTS).filter((one) => shown(one) && closest(one, ":popover-open") && apart(one));
}

export function itemsOf(popup) {
  const stated = all(ITEM, popup).filter((el) => shown(el) && textOf(el));
  if (stated.length) return stated;
  const itemOf = (node) => {
    const inside = (test) => closest(node, (up) => up === popup || test(up));
    const found = [
      inside((up) => up.matches("li,tr") || ITEM_CLASS.test(classOf(up))),
      inside(takesClicks),
      inside((up) => !isInline(up)),
    ];
    return found.find((one) => one !== popup) ?? null;
  };
  return innermost(unique(textNodesOf(popup).map(itemOf).filter(Boolean))).filter(shown);
}
export const itemLines = (item) =>
  linesOf(item, (one) => one !== item && (one.matches(`${ITEM},[role=group]`) || isDecoration(one)));
const listScroller = (popup) =>
  [popup, ...descendants(popup)].findLast(
    (el) =>
      el.clientHeight > 30 && el.scrollHeight > el.clientHeight + 8 && styleOf(el).overflowY !== "visible",
  );

const MOVING_CLASS = new RegExp(kitPattern("movingClass"));
export const isMoving = (el) =>
  MOVING_CLASS.test(classOf(el)) ||
  el
    .getAnimations({ subtree: true })
    .some(
      (one) =>
        one.playState === "running" &&
        one.effect.getTiming().iterations !== Infinity &&
        !one.transitionProperty?.includes("color"),
    );

/** Where an option stands in a tree, and what opens it if it is a closed branch. */
function placeInTree(item) {
  const node = closest(item, "[role=treeitem]", 3);
  if (!node) return { branch: false, indent: 0, opener: 0 };
  const own = descendants(node).filter((one) => closest(one, "[role=treeitem]") === node && shown(one));
  const arrow = own.find(
    (one) =>
      /switch|expand|toggle|arrow|caret/i.test(classOf(one)) &&
      !/leaf|noop/i.test(classOf(one)) &&
      !/[\p{L}\d]/u.test(textOf(one)),
  );
  const words = document.createRange();
  words.selectNode(textNodesOf(item).find((one) => !arrow?.contains(one)) ?? item);
  const expanded = node.getAttribute("aria-expanded");
  return {
    branch: expanded !== null,
    indent: +node.getAttribute("aria-level") || Math.round(words.getBoundingClientRect().left / 4),
    opener: arrow && expanded === "false" ? idOf(arrow) : 0,
  };
}

/** The open list of a field: its options, its own search box, and whether more is on the way. */
export function optionsOf(el) {
  const popups = popupsOf(el);
  const box = [
    focused(),
    ...popups.flatMap((popup) => all("input:enabled", popup).filter((one) => boxOf(one).width > 1)),
    ...all("input", shellOf(el)),
    el,
  ].find(
    (one) =>
      one?.matches("input") &&
      TYPED.has(INPUT_ROLES[one.type] ?? "textbox") &&
      !isReadonly(one) &&
      one.checkVisibility() &&
      [shellOf(el), ...popups].some((part) => holds(part, one)),
  );
  const options = popups
    .flatMap(itemsOf)
    .filter((item) => itemLines(item).length)
    .slice(0, 5000)
    .map((item) => ({
      node: idOf(item),
      label: itemLines(item).join(" "),
      value: itemLines(item)[0] ?? "",
      left: boxOf(item).left,
      right: boxOf(item).right,
      ...placeInTree(item),
      disabled: isDisabled(item),
      checked: isSelected(item) || isChecked(item) || /selected/.test(classOf(item)),
      // Only what is plainly an option may be clicked for a field that is not plainly a drop-down.
      plain: item.matches(`${ITEM},li`) || !!closest(item, takesClicks, 2) || ITEM_CLASS.test(classOf(item)),
    }));
  return {
    open: popups.length > 0,
    options,
    search: box ? idOf(box) : 0,
    multiple: popups.some((popup) =>
      [popup, ...descendants(popup).slice(0, 20)].some(
        (one) => one.matches("[aria-multiselectable=true]") || /multiple/.test(classOf(one)),
      ),
    ),
    moving: popups.some(isMoving),
    loading: inFlight().length > 0,
    busy: inFlight().length > 0 || scheduled(1200) > 0,
    scrolls: popups.some(listScroller),
  };
}

// Counted in frames, as a busy machine draws them late.
const FRAMES_FOR_A_LIST = 24;
/** Waits while a field's list may be on its way: a kit draws it some frames later, and with no size at first. */
export async function untilListOpens(el, limit) {
  const end = performance.now() + limit;
  const saysOpen = () =>
    [el, closest(el, "[role=combobox]")].some((one) => one?.matches("[aria-expanded=true]"));
  const arrives = (one) => one.isConnected && !holds(one, el) && !holds(shellOf(el), one) && isMoving(one);
  const awaited = () =>
    el.isConnected &&
    (saysOpen() || awaitsFrame() || [...state.action.written].slice(0, 30).some(arrives)) &&
    !popupsOf(el).length;
  for (let frames = 0; frames < FRAMES_FOR_A_LIST && performance.now() < end && awaited(); frames++)
    await nextFrame();
}

/** Turns a long list by one screen, or to its top. Says whether it moved. */
export async function scrollList(el, toTop) {
  const box = popupsOf(el).map(listScroller).findLast(Boolean);
  if (!box) return false;
  const before = box.scrollTop;
  box.scrollTo({ top: toTop ? 0 : before + box.clientHeight * 0.9, behavior: "instant" });
  await nextFrame();
  await nextFrame();
  return box.scrollTop !== before;
}

/** Waits for a field's list to close, and closes one that stays. Escape could close a dialog, so it is not used. */
export async function closePopups(el) {
  const open = () => (
    clearMemos(),
    // One that fades in is clear until its first frame.
    (el.isConnected ? [...popupsOf(el).filter(floats), calendarOf(el)] : []).filter(
      (popup) => popup && (popup.matches(DIALOG) || floats(popup)) && (!faded(popup) || isMoving(popup)),
    )
  );
  const presses = ["pointerdown", "mousedown", "pointerup", "mouseup"];
  const shell = shellOf(el);
  // A list may bring a clear layer of its own, which takes every click outside it.
  const { cover } = pointOn(el);
  const layer = cover && !textOf(cover) && closest(cover, (up) => state.touched.has(up), 2) ? cover : null;
  const outside =
    layer ||
    closest(
      parentOf(shell),
      (up) => up.matches(`form,body,${DIALOG}`) || up === topModal() || fieldsIn(up).length > 1,
    );
  // A click beside the field is only for where it can set nothing off.
  const inert = outside && !closest(outside, (up) => up.matches(`${DECLARED},label,${ROW}`) || isCard(up));
  for (const types of [[], presses, inert ? [...presses, "click"] : []]) {
    if (!open().length) return;
    for (const type of types)
      outside?.dispatchEvent(new MouseEvent(type, { bubbles: true, composed: true, detail: 1 }));
    const [soon, late] = [performance.now() + 50, performance.now() + 1000];
    while (open().length && performance.now() < (open().some(isMoving) ? late : soon)) await nextFrame();
  }
}

/** Closes a calendar that a field in a frame has opened over this whole page, by a click on its backdrop. */
export async function closeCalendarOverPage() {
  const days = new Set(topModal() && backdrop() ? descendants(topModal()).map(textOf) : []);
  if (!Array.from({ length: 28 }, (_, day) => `${day + 1}`).every((day) => days.has(day))) return;
  const layer = backdrop();
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
    layer.dispatchEvent(new MouseEvent(type, { bubbles: true, composed: true, detail: 1 }));
  await nextFrame();
}

/** The control that takes a choice out of a field that holds several. */
export function removerOf(el, label) {
  const shell = shellOf(el);
  const removes = (one) => /remove|close|delete/i.test(`${classOf(one)} ${one.getAttribute("aria-label")}`);
  const words = textNodesOf(shell).find(
    (node) =>
      fold(node.data) === fold(label) &&
      !closest(node, (up) => up !== shell && holds(shell, up) && floats(up)),
  );
  const chip = words && closest(words, (up) => descendants(up).some(removes), 2);
  const others = chipsOf(el).filter((one) => fold(one) !== fold(label));
  const alone = chip && chip !== shell && !textNodesOf(chip).some((node) => others.includes(tidy(node.data)));
  return alone ? descendants(chip).find((one) => removes(one) && shown(one)) : null;
}
