// The document as a person sees it: through shadow roots, and without what is hidden.

import { clearMemos, memoized, memoizedInCall } from "./memos.js";

export const DOC = Math.random().toString(36).slice(2);
export const CREATED_AT = Date.now();
// The built-ins are taken before the page, or another module, can replace them.
export const { stringify, parse } = JSON;
export const { setTimeout: nativeTimeout, requestAnimationFrame: nativeFrame } = window;
const nativeListen = EventTarget.prototype.addEventListener;
export const listen = (target, type, listener) => nativeListen.call(target, type, listener, true);
export const sleep = (ms) => new Promise((resolve) => nativeTimeout(resolve, ms));
// A busy machine draws its frames late. A tab in the background draws none, and is waited for only once.
let drawsFrames = true;
export const nextFrame = () =>
  Promise.race([
    new Promise((resolve) => nativeFrame(() => resolve((drawsFrames = true)))),
    sleep(drawsFrames && !document.hidden ? 1000 : 50),
  ]).then((drawn) => ((drawsFrames = !!drawn), clearMemos()));

/** Puts `around(call, self, args)` in the place of a built-in method. */
export function wrap(owner, name, around) {
  if (typeof owner?.[name] !== "function") return;
  owner[name] = new Proxy(owner[name], {
    apply: (method, self, args) => around((...given) => Reflect.apply(method, self, given), self, args),
  });
}

export const ids = new WeakMap();
export const nodes = new Map();
const collected = new FinalizationRegistry((id) => nodes.delete(id));
let lastId = 0;
export function idOf(node) {
  if (!ids.has(node)) {
    ids.set(node, ++lastId);
    nodes.set(lastId, new WeakRef(node));
    collected.register(node, lastId);
  }
  return ids.get(node);
}
/** @type {(id: number) => PageElement | null} */
export function nodeOf(id) {
  const node = nodes.get(id)?.deref();
  return node?.isConnected ? node : null;
}

export const closedRoots = new WeakMap();
const shadowOf = (el) => el.shadowRoot ?? closedRoots.get(el);

export function parentOf(node) {
  const parent = node.parentNode;
  if (!parent || parent.nodeType !== 1) return parent?.host ?? null;
  if (!closedRoots.has(parent)) return node.assignedSlot ?? parent;
  const slots = closedRoots.get(parent).querySelectorAll("slot");
  return node.assignedSlot ?? [...slots].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}
export function childrenOf(el) {
  const assigned = el.localName === "slot" ? el.assignedNodes() : [];
  return assigned.length ? assigned : (shadowOf(el) ?? el).childNodes;
}
/** The nearest of a node and its ancestors that passes a test or matches a selector. */
export function closest(node, test, levels = Infinity) {
  const passes = typeof test === "string" ? (el) => el.matches(test) : test;
  for (let el = node; el && levels-- >= 0; el = parentOf(el)) if (el.nodeType === 1 && passes(el)) return el;
  return null;
}
const isInShadow = (node) => node.getRootNode() !== document;
export function holds(outer, node) {
  if (outer === node) return true;
  if (outer?.nodeType !== 1 || !node) return false;
  return isInShadow(outer) || isInShadow(node) ? !!closest(node, (el) => el === outer) : outer.contains(node);
}

// The hosts of shadow roots, and the subtrees that are yet to be searched for more. Null stands for all.
const hosts = new Set();
let unsearched = null;
const MOST_UNSEARCHED = 300;
/** An element has been added, or has got a shadow root. */
export function noteSubtree(el) {
  if (unsearched?.add(el).size > MOST_UNSEARCHED) unsearched = null;
}
/** Every shadow root, and the nodes that are or hold their hosts. */
const shadowsNow = memoized(() => {
  const search = (tree) => {
    for (const el of [tree, ...tree.querySelectorAll("*")])
      if (shadowOf(el)) (hosts.add(el), search(shadowOf(el)));
  };
  // Changes are observed only in the roots that a script has made.
  const unobserved = [...hosts].filter((host) => !closedRoots.has(host));
  [...(unsearched ?? [document]), ...unobserved].forEach(search);
  // The parser gives an element its root only after it has added it.
  unsearched = document.readyState === "loading" ? null : new Set();
  const around = new Set();
  for (const host of hosts) {
    if (!host.isConnected) hosts.delete(host);
    else for (let up = host; up && !around.has(up); up = up.parentNode) around.add(up);
  }
  return { roots: [...hosts].map(shadowOf), around };
});
/** Whether what a person sees in an element can differ from its own subtree. */
const involvesShadow = (el) =>
  shadowsNow().roots.length > 0 && (shadowsNow().around.has(el) || isInShadow(el));
export const descendants = memoized((scope) => {
  if (!involvesShadow(scope)) return [...scope.querySelectorAll("*")];
  const found = [];
  const visit = (el) => {
    if (!involvesShadow(el)) return el.querySelectorAll("*").forEach((one) => found.push(one));
    for (const child of childrenOf(el)) if (child.nodeType === 1) (found.push(child), visit(child));
  };
  visit(scope);
  return found;
});
/** Whether no shadow root has a match, or could hide or move one. Many only draw a time or an icon. */
const avoidsShadows = memoized((selector) =>
  shadowsNow().roots.every((root) => !root.host.firstElementChild && !root.querySelector(selector)),
);
export function all(selector, scope = document.documentElement) {
  if (!scope) return [];
  return involvesShadow(scope) && !avoidsShadows(selector)
    ? descendants(scope).filter((el) => el.matches(selector))
    : [...scope.querySelectorAll(selector)];
}

export const styleOf = memoized((el) => getComputedStyle(el));
const displayOf = memoized((el) => styleOf(el).display);
export const boxOf = memoizedInCall((el) => el.getBoundingClientRect());
export const classOf = (el) => el.getAttribute("class") ?? "";
export const isInline = (el) => displayOf(el) === "inline" || displayOf(el) === "contents";

/** Whether neither it nor anything in it has a box. To ask for a style in such a part is slow. */
export const isUnrendered = memoized(
  (el) =>
    !el.checkVisibility() && ((!!parentOf(el) && isUnrendered(parentOf(el))) || displayOf(el) !== "contents"),
);
/** Whether nothing inside an element can be seen: it is not rendered, or clipped to nothing. */
export const isCollapsed = memoized((el) => {
  if (!el.checkVisibility()) return isUnrendered(el);
  if (el === document.body || el === document.documentElement) return false;
  const box = boxOf(el);
  if (box.right + scrollX < -500 && styleOf(el).position !== "static") return true;
  return (box.width <= 1 || box.height <= 1) && styleOf(el).overflow !== "visible";
});

const LARGE_PAGE = 4000;
/**
 * On a large page that is mostly hidden, as one with many tabs is: the rendered elements and the outermost of
 * the others, in order; and the elements that hold those others. Null on any other page.
 */
const renderedPart = memoized(() => {
  const size = document.getElementsByTagName("*").length;
  const [elements, holdHidden] = [[], new Set()];
  const visit = (el) => {
    if (elements.push(el) > size / 3) return false;
    if (!isUnrendered(el)) {
      for (const child of childrenOf(el)) if (child.nodeType === 1 && !visit(child)) return false;
      return true;
    }
    // Its label or its box may be shown.
    elements.push(...el.querySelectorAll("input[type=file]"));
    if (el.firstElementChild) addAncestors(holdHidden, el);
    return true;
  };
  return size > LARGE_PAGE && document.body && visit(document.body) ? { elements, holdHidden } : null;
});
/** As `all`, for a caller that wants only what can be seen. It may leave out what is inside a hidden part. */
export function allRendered(selector, scope = document.documentElement) {
  const part = (scope === document.documentElement || scope === document.body) && renderedPart();
  if (!part) return selector === "*" ? descendants(scope) : all(selector, scope);
  return part.elements.filter((el) => el !== scope && (selector === "*" || el.matches(selector)));
}
export const isInCollapsed = memoized((el) => {
  const parent = parentOf(el);
  // What is fixed escapes an ancestor's clipping.
  return isCollapsed(el) || (!!parent && isInCollapsed(parent) && styleOf(el).position !== "fixed");
});
export const shown = memoized((el) => {
  if (isInCollapsed(el) || styleOf(el).visibility !== "visible") return false;
  const box = boxOf(el);
  return (box.width > 0 && box.height > 0) || [...el.children].some(shown);
});
export const faded = memoized((el) => styleOf(el).opacity === "0" || (!!parentOf(el) && faded(parentOf(el))));
export const seen = (el) => shown(el) && !faded(el);

export function frameIsShown() {
  for (let view = /** @type {Window} */ (window); view !== top; view = view.parent) {
    let element;
    try {
      element = /** @type {HTMLElement} */ (view.frameElement);
    } catch {}
    if (!element) return innerWidth > 1 && innerHeight > 1;
    if (!element.checkVisibility({ visibilityProperty: true }) || element.offsetWidth < 2) return false;
  }
  return true;
}

export const WORDLESS = new Set([
  "script",
  "style",
  "noscript",
  "template",
  "select",
  "textarea",
  "title",
  "datalist",
]);
/** Visible text, with a line end wherever a block or a box ends. */
function rawText(node, skip) {
  if (node.nodeType === 3) return node.data.replace(/\s+/g, " ");
  if (node.nodeType !== 1 || WORDLESS.has(node.localName)) return "";
  if (node.localName === "br" || skip?.(node)) return "\n";
  if (isCollapsed(node)) return "";
  const visible = styleOf(node).visibility === "visible";
  let text = "";
  for (const child of childrenOf(node)) if (visible || child.nodeType === 1) text += rawText(child, skip);
  return isInline(node) ? text : `\n${text}\n`;
}
// Icon fonts draw from the private use area.
export const tidy = (text) =>
  (text ?? "")
    .replace(/[\u200b\ufeff\ue000-\uf8ff]/g, "")
    .replace(/\s+/g, " ")
    .trim();
export const linesOf = (node, skip) => rawText(node, skip).split("\n").map(tidy).filter(Boolean);
export const textOf = memoized((node) => tidy(rawText(node)));
export const squeeze = (text) => tidy(text.normalize("NFKC").toLowerCase()).replace(/ /g, "");
/** Text as names are matched. It mirrors `values.fold`. */
export const fold = (text) => squeeze(text).replace(/^[:*]+|[:*]+$/g, "");
export const unlabel = (text) => tidy(text).replace(/^[*＊\s]+|[:：*＊\s]+$/g, "");

/** An element's text with that of its shadow roots. It may have hidden text too. */
const contentText = memoized((node) => {
  if (node.nodeType !== 1) return node.nodeType === 3 ? node.data : "";
  if (renderedPart() && isUnrendered(node)) return "";
  if (!involvesShadow(node) && !renderedPart()?.holdHidden.has(node)) return node.textContent;
  return shadowOf(node) || isInShadow(node) ? textOf(node) : [...node.childNodes].map(contentText).join("");
});
/** The elements whose content has this folded text in it, outermost first. Hidden ones may be among them. */
export function mentioning(folded, scope) {
  const found = [];
  const visit = (el) => {
    if (WORDLESS.has(el.localName) || !squeeze(contentText(el)).includes(folded)) return;
    found.push(el);
    for (const child of childrenOf(el)) if (child.nodeType === 1) visit(child);
  };
  if (scope) visit(scope);
  return found;
}
/** For a set that only this fills, so that it can stop at the first ancestor that is there. */
export function addAncestors(set, el) {
  for (let up = parentOf(el); up && !set.has(up); up = parentOf(up)) set.add(up);
}
export const innermost = (list) => {
  const outer = new Set();
  for (const el of list) addAncestors(outer, el);
  return list.filter((el) => !outer.has(el));
};
export const unique = (list) => [...new Set(list)];

export function elementAt(x, y) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; hit && (inner = shadowOf(hit)?.elementFromPoint(x, y)) && inner !== hit;) hit = inner;
  return hit;
}
export function focused() {
  let el = /** @type {PageElement} */ (document.activeElement);
  while (el && shadowOf(el)?.activeElement) el = shadowOf(el).activeElement;
  return el === document.body && !el?.isContentEditable ? null : el;
}
