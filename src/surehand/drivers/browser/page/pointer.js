// Where to click, and the last check that the click lands on the control that was meant.

import { openEpoch } from "./changes.js";
import {
  boxOf,
  classOf,
  closest,
  descendants,
  elementAt,
  focused,
  holds,
  nextFrame,
  shown,
  styleOf,
  textOf,
} from "./dom.js";
import { audit } from "./fields.js";
import { identityOf } from "./find.js";
import { leadsAway, submitsForm, widgetOf } from "./forms.js";
import { clearMemos, outdateMemos } from "./memos.js";
import { titlesOf } from "./names.js";
import {
  backdrop,
  CHECKS,
  DECLARED,
  dialogOf,
  faceOf,
  fieldsIn,
  floats,
  isChecked,
  isField,
  isSelected,
  roleOf,
  shellOf,
  topModal,
  TYPED,
} from "./roles.js";
import { rowOf, rowText } from "./rows.js";
import { state } from "./state.js";
import { followRedrawn, TYPING_EVENTS, typingRefusal } from "./typing.js";

const SPOTS = [
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.04, 0.5],
  [0.96, 0.5],
  [0.04, 0.1],
];

/** Whether a click on `hit` goes to `el`, and not to something over it or to another control inside it. */
function reaches(hit, el) {
  if (!hit) return false;
  if (isField(el)) {
    // The box as a whole may be called "clearable".
    const isPart = (up) => holds(shellOf(el), up) && boxOf(up).width < boxOf(shellOf(el)).width / 2;
    const clears = closest(hit, (up) => /clear|remove|close|delete/i.test(classOf(up)) && isPart(up), 3);
    const link = closest(hit, "a[href],button");
    if (clears || (link && link !== el && !holds(link, el) && CHECKS.has(roleOf(el)))) return false;
    if (
      holds(el, hit) ||
      closest(hit, (up) => up === faceOf(el)) ||
      holds(shellOf(el), hit) ||
      closest(hit, "label")?.control === el
    )
      return true;
    // A placeholder, a floating label or a drawn box lies over its own field.
    return (
      !closest(hit, DECLARED) &&
      !!closest(
        el,
        (up) => holds(up, hit) && fieldsIn(up).length === 1 && boxOf(up).height < boxOf(el).height + 40,
        2,
      )
    );
  }
  return closest(hit, (up) => up === el || (up.matches(DECLARED) && textOf(up) !== textOf(el))) === el;
}

export function pointOn(el) {
  const face = isField(el) && widgetOf(el) === "combo" ? shellOf(el) : (faceOf(el) ?? el);
  const boxes = [
    ...(face === el ? [] : [boxOf(el)].filter((box) => box.width > 20)),
    ...face.getClientRects(),
    ...[...face.children].map(boxOf),
  ]
    .filter((box) => box.width && box.height)
    .slice(0, 4);
  let cover = null;
  for (const box of boxes) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    for (const [across, down] of width > 0 && height > 0 ? SPOTS : []) {
      const [x, y] = [left + width * across, top + height * down];
      const hit = elementAt(x, y);
      if (reaches(hit, el)) return { x, y };
      cover ??= hit;
    }
  }
  return { cover };
}
export const onTop = (el) => pointOn(el).x !== undefined;

function coverName(cover, el) {
  if (!cover) return "is outside the window";
  if (holds(cover, el)) return "does not take clicks";
  const layer = dialogOf(cover) ?? (cover === backdrop() && topModal()) ?? null;
  const box = layer || (closest(cover, floats, 4) ?? cover);
  const tag = `<${box.localName}${box.id ? `#${box.id}` : box.classList[0] ? `.${box.classList[0]}` : ""}>`;
  const words = (layer && titlesOf(layer)[0]) || textOf(box);
  return `is covered by ${layer ? "the dialog" : tag}${words ? ` "${words}"` : ""}`;
}

/** A point at which the element takes a click, after scrolling if need be; else why there is none. */
export function reach(el) {
  let point = pointOn(el);
  for (const block of ["center", "end", "start"]) {
    if (point.x !== undefined) return point;
    (faceOf(el) ?? el).scrollIntoView({ block, inline: "center", behavior: "instant" });
    clearMemos();
    point = pointOn(el);
  }
  return point.x !== undefined ? point : { blocker: coverName(point.cover, el) };
}

/** A point inside a frame, as a point in the document that holds the frame. */
export function throughFrame(frame, x, y) {
  const place = () => {
    const [box, style] = [boxOf(frame), styleOf(frame)];
    const scale = box.width / frame.offsetWidth || 1;
    const inset = (border, padding) => border + parseFloat(padding);
    return {
      x: box.left + (inset(frame.clientLeft, style.paddingLeft) + x) * scale,
      y: box.top + (inset(frame.clientTop, style.paddingTop) + y) * scale,
    };
  };
  const point = place();
  const hit = elementAt(point.x, point.y);
  const layer = !topModal() ? 0 : holds(topModal(), frame) ? -10 : 10;
  return { ...point, layer, shown: shown(frame), blocker: hit === frame ? "" : coverName(hit, frame) };
}

/** A point of this frame as a point of the window. Null where a frame on the way is of another origin. */
export function inWindow(x, y) {
  let point = { x, y, layer: 0, shown: true, blocker: "" };
  for (let view = /** @type {Window} */ (window); view !== top; view = view.parent) {
    const outer =
      view.frameElement && view.parent.__surehand?.throughFrame(view.frameElement, point.x, point.y);
    if (!outer) return null;
    point = { ...outer, shown: point.shown && outer.shown, blocker: point.blocker || outer.blocker };
  }
  return point;
}

export const GUARDED = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
  "keydown",
  "keypress",
  "keyup",
  "beforeinput",
];

/** Until `disarm`, input that would reach anything but this very control is swallowed. */
export function arm(el, fills) {
  state.guard = {
    el,
    identity: identityOf(el),
    row: rowText(rowOf(el)),
    fills,
    held: JSON.stringify(audit(fills)),
    passed: false,
    refused: "",
  };
}
function refusalOf(event) {
  clearMemos();
  const { el } = state.guard;
  if (!state.guard.passed) {
    const lands =
      event instanceof MouseEvent
        ? reaches(elementAt(event.clientX, event.clientY), el)
        : holds(el, focused() ?? document.body);
    if (!el.isConnected || !lands) return "moved or was covered";
    if (identityOf(el) !== state.guard.identity) return "changed";
  } else if (el.isConnected && rowText(rowOf(el)) !== state.guard.row) return "changed";
  return JSON.stringify(audit(state.guard.fills)) === state.guard.held
    ? ""
    : "had a field of its form change";
}
export function guardInput(event) {
  if (!event.isTrusted) return;
  state.cause = null;
  outdateMemos();
  if (state.guard?.done && state.guard.typing && TYPING_EVENTS.has(event.type)) {
    state.guard.refused ||= typingRefusal();
    if (state.guard.refused) (event.preventDefault(), event.stopImmediatePropagation());
  }
  if (!state.guard || state.guard.done) return;
  // A list can re-sort between the press and the release, so the click itself is checked again.
  if (!state.guard.refused && (!state.guard.passed || event.type === "click")) {
    state.guard.refused = refusalOf(event);
    // What the pointer's arrival set off, such as a tooltip, is no effect of the click.
    if (!state.guard.passed && !state.action.filling) (openEpoch(), (state.action.pressed = true));
    state.guard.passed = true;
    state.guard.done = !state.guard.refused && (event.type === "click" || !(event instanceof MouseEvent));
  }
  if (state.guard.refused) (event.preventDefault(), event.stopImmediatePropagation());
}
export function disarm() {
  followRedrawn();
  const refused = state.guard?.refused ?? "";
  state.guard = null;
  return refused;
}

/** The state of a control that is a click's whole purpose. */
export function stateAfterClick(el, before) {
  if (!el?.isConnected) return "";
  const role = roleOf(el);
  if (CHECKS.has(role) && (isChecked(el) !== before || (role === "radio" && before)))
    return `it is ${isChecked(el) ? "checked" : "unchecked"}`;
  const current =
    isSelected(el) ||
    (role !== "button" &&
      !!closest(
        el,
        (up) => /(^|[\s_-])(active|selected|current)(\s|$)/.test(classOf(up)) && textOf(up) === textOf(el),
        1,
      ));
  if (current && !submitsForm(el) && !leadsAway(el)) return "it is selected";
  return (TYPED.has(role) || role === "combobox") && focused() && holds(el, focused())
    ? "it has the focus"
    : "";
}

function scrollBoxOf(el) {
  const scrolls = (one) =>
    /auto|scroll/.test(styleOf(one).overflowY + styleOf(one).overflowX) &&
    (one.scrollHeight > one.clientHeight + 1 || one.scrollWidth > one.clientWidth + 1);
  const largest = (list) =>
    list
      .filter((one) => shown(one) && scrolls(one))
      .sort((a, b) => b.clientHeight * b.clientWidth - a.clientHeight * a.clientWidth)[0];
  const page = document.scrollingElement ?? document.documentElement;
  if (el) return largest([el, ...descendants(el)]) ?? closest(el, scrolls) ?? page;
  return (
    (topModal() && largest([topModal(), ...descendants(topModal())])) ||
    (page.scrollHeight > innerHeight + 1 ? page : (largest(descendants(page)) ?? page))
  );
}
export async function scrollContent(el, direction, amount) {
  const box = scrollBoxOf(el);
  const sideways = direction === "left" || direction === "right";
  const far =
    direction === "top" || direction === "bottom"
      ? 1e9
      : (amount ?? 0.85 * (sideways ? box.clientWidth : Math.min(box.clientHeight, innerHeight)));
  const before = box.scrollLeft + box.scrollTop;
  box.scrollBy({
    [sideways ? "left" : "top"]: ["up", "top", "left"].includes(direction) ? -far : far,
    behavior: "instant",
  });
  await nextFrame();
  return Math.round(Math.abs(box.scrollLeft + box.scrollTop - before));
}
