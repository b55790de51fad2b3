// Facts for the inspector. Nothing here clicks, types, scrolls or moves the focus.

import { alertsNow } from "./alerts.js";
import { listeners, reactProps } from "./causes.js";
import {
  all,
  boxOf,
  classOf,
  closest,
  faded,
  focused,
  frameIsShown,
  holds,
  idOf,
  innermost,
  parentOf,
  seen,
  shown,
  styleOf,
  textOf,
  unique,
} from "./dom.js";
import { asksForSignIn, isSearch, leadsAway, methodOf, submitsForm } from "./forms.js";
import { kitSelector } from "./kits.js";
import { ARE_YOU_SURE, LOADING_WORDS, SAFEGUARD_WORDS } from "./lexicon.js";
import { memoized } from "./memos.js";
import { groupNames, membersOf, nameOf, namesOf, pictureName, titlesOf } from "./names.js";
import { SPINNER } from "./readiness.js";
import {
  CHECKS,
  controlsIn,
  DECLARED,
  dialogOf,
  faceOf,
  fieldsIn,
  isControl,
  isDisabled,
  isField,
  isReadonly,
  isSelected,
  roleOf,
  statesOf,
  topModal,
  TYPED,
} from "./roles.js";
import { rowOf, rowText } from "./rows.js";
import { DIALOG } from "./selectors.js";

const SENDS =
  /\bfetch\s*\(|XMLHttpRequest|sendBeacon|\.(ajax|post|put|patch|submit|requestSubmit)\s*\(|\baxios\b/;
const WRITES = /\b(post|put|patch|delete)\b|sendBeacon/i;
const ASKS = /confirm|modal|dialog|swal|prompt|undo/i;
const LIVE = "[role=status],[role=alert],[role=log],[aria-live]:not([aria-live=off]),output";
const CONSTRAINED =
  "[required],[aria-required=true],[pattern],[min],[max],[minlength],[maxlength],[type=email],[type=url],[type=number],[type=date]";
const CURRENT_CLASS = /(^|[\s_-])(active|selected|current)(\s|$)/;
let shiftsTold = false;

/** The source of what an element does on these events, and of the page's own functions that it calls. */
function codeFor(el, ...types) {
  const handlers = types.flatMap((type) => {
    const added = listeners.get(el)?.get(type);
    const bound = window.jQuery?._data?.(el, "events")?.[type]?.map((one) => one.handler);
    // Vue's listener keeps the real one as its value.
    return [
      el[`on${type}`],
      reactProps(el)[`on${type[0].toUpperCase()}${type.slice(1)}`],
      ...(bound ?? [added?.value ?? added]),
    ];
  });
  const source = (handler) =>
    typeof handler === "function" && !/\[native code]/.test(handler) ? String(handler).slice(0, 4000) : "";
  const called = (code) =>
    unique([...code.matchAll(/(?<![.\w$])([\w$]+)\s*\(/g)].map((found) => found[1]))
      .filter(
        (name) =>
          !(
            name in window &&
            /^(fetch|set(Timeout|Interval)|clear(Timeout|Interval)|\$|jQuery|on[a-z]+)$/.test(name)
          ),
      )
      .map((name) => source(Object.getOwnPropertyDescriptor(window, name)?.value))
      .join("\n");
  const own = handlers.map(source).join("\n").trim();
  return own && [own, called(own), called(called(own))].join("\n");
}
const attributesOf = (el) =>
  [...el.attributes]
    .filter(({ name }) => name !== "value")
    .map(({ name, value }) => `${name}=${value}`)
    .join(" ");
const idOfElement = (el) => el.getAttribute("id") ?? "";
const sharedIds = memoized((root) => {
  const counts = Map.groupBy(root.querySelectorAll("[id]"), idOfElement);
  return (id) => !!id && counts.get(id)?.length > 1;
});

function inspectedPart(el, role, name, traits, more = {}) {
  const box = boxOf((isControl(el) && faceOf(el)) || el);
  const classes = [...el.classList]
    .slice(0, 2)
    .map((one) => `.${CSS.escape(one)}`)
    .join("");
  const named = el.getAttribute("name") ? `[name=${JSON.stringify(el.getAttribute("name"))}]` : "";
  return {
    role,
    name,
    id: idOfElement(el),
    box: [box.left, box.top, box.width, box.height],
    selector: el.localName + (idOfElement(el) ? `#${CSS.escape(idOfElement(el))}` : named || classes),
    traits: Object.keys(traits).filter((trait) => traits[trait]),
    ...more,
  };
}

function groupOf(el) {
  if (rowOf(el)) return rowText(rowOf(el));
  if (CHECKS.has(roleOf(el)) && membersOf(el).length > 1) return groupNames(membersOf(el)[0])[0] ?? "";
  const section = closest(
    parentOf(el),
    (up) =>
      up.matches(`${DIALOG},fieldset,form,section,article,nav,aside,table,[role=group],[role=region]`) &&
      titlesOf(up).length > 0,
  );
  return section ? titlesOf(section)[0] : "";
}
function destinationOf(el) {
  if (leadsAway(el)) return el.href;
  if (submitsForm(el))
    return `${idOf(el.form)} ${el.getAttribute("formaction")} ${el.name}=${el.name && el.value}`;
  return "";
}

function writesOnInput(el) {
  const code = [el, el.form]
    .filter(Boolean)
    .map((one) => codeFor(one, "input", "change", "blur", "keyup"))
    .join("\n");
  const submits = /\.(submit|requestSubmit)\s*\(/.test(code) && !!el.form && methodOf(el.form) === "post";
  return (
    !isSearch(el) &&
    (submits || (SENDS.test(code) && WRITES.test(code)) || el.matches(kitSelector("sendingField")))
  );
}
function fieldTraits(el) {
  const star = /^\s*[*＊]|[*＊]\s*[:：]?\s*$/;
  const starred = (label) =>
    star.test(label.textContent) ||
    ["::before", "::after"].some((side) => /[*＊]/.test(getComputedStyle(label, side).content));
  return {
    field: true,
    "own-name": namesOf(el).own.length > 0 || !!el.title,
    "looks-required": [...(el.labels ?? [])].some(starred),
    required: statesOf(el).includes("required"),
    "writes-on-input": writesOnInput(el),
  };
}
function buttonTraits(el) {
  const form = submitsForm(el) ? el.form : null;
  const code = `${codeFor(el, "click")}${form ? codeFor(form, "submit") : ""}`;
  const asking = `${code} ${attributesOf(el)} ${form ? attributesOf(form) : ""}`;
  const isAnswer =
    !!dialogOf(el) || ARE_YOU_SURE.test(textOf(form ? parentOf(form) : parentOf(el)).slice(0, 2000));
  const tab = roleOf(el) === "tab" || !!closest(el, "nav,[role=tablist],[class*=tabs]", 3);
  const current = closest(el, (up) => CURRENT_CLASS.test(classOf(up)) && textOf(up) === textOf(el), 1);
  return {
    "own-name": [...namesOf(el).own, pictureName(el)].some((name) => /[\p{L}\d]/u.test(name)),
    "leads-away": leadsAway(el),
    "asks-first":
      isAnswer ||
      ASKS.test(asking) ||
      SAFEGUARD_WORDS.test(asking) ||
      el.matches("[aria-haspopup],[popovertarget],[commandfor]"),
    "sends-by-script": SENDS.test(code) && WRITES.test(code) && !/\.(submit|requestSubmit)\s*\(/.test(code),
    "shows-start": /disabled|busy|loading|spinner|pending/i.test(code),
    "shows-end": /location|alert\s*\(|toast|notif|message\./i.test(code) || !!document.querySelector(LIVE),
    "looks-current": tab && !!current,
    current: isSelected(el) || (!!current && isSelected(current)),
    focusable: el.tabIndex >= 0 || el.hasAttribute("tabindex") || !el.matches("[role=button],[role=link]"),
  };
}
function controlPart(el) {
  const role = roleOf(el);
  const traits = {
    control: true,
    "own-role": el.matches(`${DECLARED},[role],iframe`),
    "looks-disabled":
      isDisabled(el) ||
      (styleOf(el).pointerEvents === "none" && +styleOf(el).opacity < 0.7 && !faded(el)) ||
      styleOf(el).cursor === "not-allowed",
    disabled: el.matches(":disabled") || isReadonly(el) || !!closest(el, "[aria-disabled=true],[inert]"),
    "shared-id": sharedIds(el.getRootNode())(idOfElement(el)),
    ...(isField(el) ? fieldTraits(el) : buttonTraits(el)),
  };
  return inspectedPart(el, role, nameOf(el), traits, { group: groupOf(el), deed: destinationOf(el) });
}

function formPart(form) {
  const typed = fieldsIn(form).filter((el) => TYPED.has(roleOf(el)) && !isSearch(el));
  const code = codeFor(form, "submit");
  const byBrowser = !form.hasAttribute("novalidate") && fieldsIn(form).some((el) => el.matches(CONSTRAINED));
  const byScript =
    /valid|check|error|required/i.test(code) ||
    fieldsIn(form).some((el) => el.matches("[aria-required=true],[aria-invalid]"));
  const entry =
    typed.length > 0 &&
    methodOf(form) !== "get" &&
    !asksForSignIn() &&
    (form.hasAttribute("method") || !!code || typed.length > 1);
  return inspectedPart(form, "form", titlesOf(form)[0] ?? "", {
    "takes-records": entry,
    validates: byBrowser || byScript,
  });
}
function messageParts(scope) {
  const pointedAt = fieldsIn(scope)
    .flatMap((el) =>
      `${el.getAttribute("aria-describedby")} ${el.getAttribute("aria-errormessage")}`
        .split(/\s+/)
        .map((id) => id && el.getRootNode().getElementById(id)),
    )
    .filter(Boolean);
  return alertsNow()
    .filter((alert) => alert.tone === "error" && !alert.field && holds(scope, alert.el))
    .map(({ el, text, about }) =>
      inspectedPart(el, "message", text, {
        error: true,
        "in-form": !!about || !!closest(el, "form"),
        tied: pointedAt.some((one) => holds(one, el) || holds(el, one)) || (!about && !!closest(el, LIVE)),
      }),
    );
}
function spinnerParts() {
  const turning = (el) =>
    seen(el) && (el.getAnimations({ subtree: true }).length > 0 || LOADING_WORDS.test(textOf(el)));
  return innermost(
    all(`${SPINNER},[class*=loader],[id*=spinner],[id*=loading]`).slice(0, 50).filter(turning),
  ).map((el) =>
    inspectedPart(el, "spinner", textOf(el), {
      "looks-busy": true,
      busy: !!closest(el, `[aria-busy=true],[role=progressbar],progress,${LIVE}`),
    }),
  );
}
/** The first control of each thing that the browser saw move. A picture can cause shifts, so only the first call counts. */
function shiftedParts(controls) {
  if (shiftsTold) return [];
  shiftsTold = true;
  const watcher = new PerformanceObserver(() => {});
  watcher.observe({ type: "layout-shift", buffered: true });
  const far = ({ previousRect: from, currentRect: to }) =>
    from.height > 0 && Math.hypot(to.x - from.x, to.y - from.y) >= 10;
  // A control that is drawn before its text has been parsed grows around the place where it was.
  const stillHit = ({ node, previousRect: from, currentRect: to }) => {
    const [x, y] = [from.x + from.width / 2, from.y + from.height / 2];
    return controls.includes(node) && x >= to.left && x <= to.right && y >= to.top && y <= to.bottom;
  };
  const moved = /** @type {LayoutShift[]} */ (watcher.takeRecords())
    .filter((entry) => !entry.hadRecentInput)
    .flatMap((entry) => [...entry.sources].filter((one) => far(one) && !stillHit(one)));
  watcher.disconnect();
  return unique(moved.map(({ node }) => node && controls.find((el) => holds(node, el))).filter(Boolean)).map(
    (el) => inspectedPart(el, roleOf(el), nameOf(el), { moved: true }),
  );
}
function modalPart(modal) {
  return inspectedPart(modal, "dialog", titlesOf(modal)[0] ?? "", {
    "acts-modal": true,
    modal: !!closest(modal, ":modal,[aria-modal=true]", 2) || !!modal.querySelector("[aria-modal=true]"),
    "has-focus":
      !!focused() && (holds(modal, focused()) || (holds(focused(), modal) && focused().matches(DIALOG))),
  });
}

export function inspect(onlySpinners) {
  if (!document.body || !frameIsShown()) return null;
  const view = {
    title: document.title,
    scroll: [scrollX, scrollY],
    height: document.documentElement.scrollHeight,
    modal: !!topModal(),
  };
  if (onlySpinners) return { ...view, parts: spinnerParts() };
  const scope = topModal() ?? document.body;
  // A long table repeats itself.
  const controls = controlsIn(scope).slice(0, 2000);
  const canvases = all("canvas", scope).filter(
    (el) =>
      seen(el) &&
      !el.childElementCount &&
      !el.matches("[role=img],[aria-hidden=true]") &&
      boxOf(el).width * boxOf(el).height > 20_000,
  );
  const parts = [
    ...controls.filter((el) => el.localName !== "canvas").map(controlPart),
    ...all("form", scope).filter(shown).map(formPart),
    ...canvases.map((el) => inspectedPart(el, "canvas", el.ariaLabel ?? "", { pixels: true })),
    ...messageParts(scope),
    ...spinnerParts(),
    ...shiftedParts(controls),
    ...(topModal() ? [modalPart(topModal())] : []),
  ];
  return { ...view, parts };
}
