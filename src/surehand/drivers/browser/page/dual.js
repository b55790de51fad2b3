// A pair of lists with buttons that move items from the first, which offers them, to the second.

import {
  all,
  allRendered,
  boxOf,
  classOf,
  closest,
  descendants,
  holds,
  idOf,
  innermost,
  parentOf,
  shown,
  textOf,
  tidy,
} from "./dom.js";
import { memoized } from "./memos.js";
import { isDisabled } from "./roles.js";

const NATIVE_LIST = "select[multiple],select[size]:not([size='1'])";
const DUAL_CLASS = /transfer|dual-?list|pick-?list|shuttle/i;
const DUAL_CANDIDATES = `${NATIVE_LIST},[class*=ransfer],[class*=icklist],[class*=ick-list],[class*=huttle]`;
const MOVER = "button,input[type=button],[role=button],a[href='#'],a[href^=javascript]";
const MOVES_ALL = /all\b|double|^(»|«|>>|<<)$/i;
const [ADDS, REMOVES] = [/right|add|^[›>▶→]$/i, /left|remove|^[‹<◀←]$/i];

const listsIn = (box) => (box.matches(NATIVE_LIST) ? [box] : all(NATIVE_LIST, box)).filter(shown);
const drawnItems = (panel) =>
  innermost(all("li,[role=option],label[class*=item]", panel).filter((one) => shown(one) && textOf(one)));

/** The two panels of a box and the buttons that move items, if it is a dual list. */
const partsOf = memoized((box) => {
  const native = listsIn(box).length === 2;
  const panels = [...box.children].filter((one) =>
    native ? listsIn(one).length === 1 : boxOf(one).height > 80 && boxOf(one).width > 120,
  );
  const asksMore = (panel) =>
    all("input:not([type=hidden],[type=checkbox]),textarea,select", panel).filter(shown).length > 1 + +native;
  if (panels.length !== 2 || panels.some(asksMore)) return null;
  const buttons = all(MOVER, box).filter((one) => shown(one) && !(one.form && one.type === "submit"));
  const [first, second] = panels;
  const between = buttons.filter(
    (one) =>
      !panels.some((panel) => holds(panel, one)) &&
      first.compareDocumentPosition(one) & Node.DOCUMENT_POSITION_FOLLOWING &&
      second.compareDocumentPosition(one) & Node.DOCUMENT_POSITION_PRECEDING,
  );
  if (between.length > 1) return { panels, movers: between };
  return native && DUAL_CLASS.test(classOf(box)) ? { panels, movers: buttons } : null;
});

export const dualLists = memoized(() => {
  const boxOfList = (el) => closest(parentOf(el), (up) => listsIn(up).length > 1, 4);
  const boxes = allRendered(DUAL_CANDIDATES).map((el) => (el.localName === "select" ? boxOfList(el) : el));
  return new Set(boxes.filter((box) => box && !box.matches("form,body") && shown(box) && partsOf(box)));
});

/** @returns {Side} */
function sideOf(panel) {
  const [list] = listsIn(panel);
  const plain = { value: "", checked: false };
  const items = list
    ? [...list.options].map((one) => ({ ...plain, label: tidy(one.label), disabled: one.disabled }))
    : drawnItems(panel).map((one) => ({
        ...plain,
        node: idOf(one),
        label: textOf(one),
        disabled: isDisabled(one),
      }));
  return { native: list ? idOf(list) : 0, items };
}
export const sidesOf = (box) => ({ sides: partsOf(box)?.panels.map(sideOf) ?? [] });

/** The button that moves the selected items into the second list, or back. */
export function moverOf(box, adds) {
  const clues = (el) =>
    [el, ...descendants(el)].flatMap((one) => [
      classOf(one),
      one.getAttribute("aria-label") ?? "",
      one.value || textOf(one),
    ]);
  const says = (pattern) => (el) => clues(el).some((clue) => pattern.test(clue.replace(/small/gi, "")));
  const single = (partsOf(box)?.movers ?? []).filter((el) => !says(MOVES_ALL)(el) && !isDisabled(el));
  const fitting = single.filter((el) => !says(adds ? REMOVES : ADDS)(el));
  const mover = single.length === 1 ? single[0] : fitting.at(adds ? 0 : -1);
  return { node: mover ? idOf(mover) : 0 };
}
