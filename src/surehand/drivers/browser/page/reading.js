// Reading a page: one value, conditions, selectors and the summary of a whole page.

import { alertsNow, markOf, textNodesOf } from "./alerts.js";
import {
  addAncestors,
  all,
  boxOf,
  childrenOf,
  closest,
  innermost,
  isInCollapsed,
  isInline,
  linesOf,
  mentioning,
  parentOf,
  seen,
  shown,
  squeeze,
  textOf,
  tidy,
  unique,
} from "./dom.js";
import { bySelector } from "./find.js";
import { chipsOf, contentOf, displayed } from "./forms.js";
import { hasEdges, textAround } from "./matching.js";
import { nameOf, namesOf } from "./names.js";
import { ITEM } from "./options.js";
import { fieldsIn, isButton, isField, roleOf } from "./roles.js";
import { rowOf } from "./rows.js";
import { CELL } from "./selectors.js";
import { cellContent } from "./tables.js";

/** The value that stands beside a label, as in a table of details or a definition list. */
function valueBeside(label) {
  for (let node = label; node && textOf(node) === textOf(label); node = parentOf(node)) {
    for (let after = node.nextSibling; after; after = after.nextSibling)
      if (textOf(after)) return textOf(after).replace(/^[:：]\s*/, "");
    if (node.matches("td,th")) break;
  }
  return null;
}
export function readOut(el, group, attribute, labelled) {
  if (attribute)
    return ["href", "src"].includes(attribute) && typeof el[attribute] === "string"
      ? el[attribute]
      : el.getAttribute(attribute);
  if (isField(el)) return el.type === "password" ? displayed(el) : contentOf(el, group);
  if (el.matches(CELL) && !labelled) return cellContent(el);
  return (
    (labelled && !isButton(el) ? valueBeside(el) : null) ??
    (el.localName === "input" ? el.value : linesOf(el).join("\n"))
  );
}

const normalized = (text) =>
  tidy(text.normalize("NFKC").toLowerCase()).replace(/(?<=\P{ASCII}) | (?=\P{ASCII})/gu, "");
/** Whether a text has another in it. "Unsaved" does not have "saved". */
function hasPart(text, part) {
  const [whole, wanted] = [normalized(text), normalized(part)];
  for (let at = whole.indexOf(wanted); at >= 0; at = whole.indexOf(wanted, at + 1))
    if (!/^[a-z]{2}/.test((whole[at - 1] ?? " ") + wanted)) return true;
  return false;
}
/** For data, the last two are the patterns of its edges: in a record, beside its neighbours, and in prose. */
export function findText(text, inRecord, inProse) {
  const edgesIn = (el) => (rowOf(el) || closest(el, `li,${ITEM}`) ? inRecord : inProse);
  const buttons = all("input[type=submit],input[type=button]").filter(
    (el) => hasPart(el.value, text) && hasEdges(el.value, inProse),
  );
  const saysIt = (el) => [...childrenOf(el)].some((node) => node.nodeType === 3 && hasPart(node.data, text));
  // Innermost first, as the text of what is around a match costs the most to read, and is not needed.
  const [having, around] = [[], new Set()];
  for (const el of mentioning(squeeze(text), document.body).reverse()) {
    if ((around.has(el) && !saysIt(el)) || isInCollapsed(el) || !hasPart(textOf(el), text)) continue;
    having.push(el);
    addAncestors(around, el);
  }
  having.reverse();
  const holders = innermost(
    inRecord
      ? [...innermost(having), ...having.filter(saysIt)].filter((el) => hasEdges(textAround(el), edgesIn(el)))
      : having,
  );
  const found = unique([...holders, ...buttons])
    .filter(seen)
    .slice(0, 200);
  const marks = found.flatMap((el) => {
    const saying = textNodesOf(el).filter((node) => hasPart(node.data, text));
    return saying.length ? saying.map((node) => markOf(el, [node])) : [markOf(el)];
  });
  const shows = found.length
    ? textOf(found[0]) || found[0].value
    : alertsNow()
        .map((alert) => alert.text)
        .join(" ");
  return { marks, seen: shows };
}

export function extract(firsts, lists, each, limit) {
  const read = (selector, scope) => {
    const [, css, attribute] = /^(.*?)(?:@([\w:-]+))?$/s.exec(selector);
    const found = css.trim() ? bySelector(css, scope).filter((el) => el !== scope) : [scope];
    const visible = found.filter(shown);
    return (visible.length && !attribute ? visible : found)
      .slice(0, limit ?? undefined)
      .map((el) =>
        attribute
          ? readOut(el, false, attribute)
          : isField(el)
            ? displayed(el)
            : el.localName === "meta"
              ? el.content
              : textOf(el) || tidy(el.textContent),
      );
  };
  const entries = (named, give) => Object.entries(named).map(([name, selector]) => [name, give(selector)]);
  const row = (scope) =>
    Object.fromEntries([
      ...entries(firsts, (selector) => read(selector, scope)[0] ?? null),
      ...entries(lists, (selector) => read(selector, scope)),
    ]);
  const root = document.documentElement;
  return each
    ? bySelector(each, root)
        .filter(shown)
        .slice(0, limit ?? undefined)
        .map((item) => row(item))
    : row(root);
}

export function summary() {
  // A label may hold a link such as "Clear", which is no part of the field's name.
  const wholeLabel = (el) => namesOf(el).own.find((one) => one !== nameOf(el) && one.includes(nameOf(el)));
  const field = (el) => ({
    label: nameOf(el),
    whole_label: wholeLabel(el),
    name: el.name ?? "",
    type: el.type ?? roleOf(el),
    value: displayed(el),
  });
  return {
    title: document.title,
    text: document.body ? linesOf(document.body).join("\n") : "",
    links: all("a[href]")
      .filter(shown)
      .slice(0, 500)
      .map((el) => ({ text: nameOf(el), href: el.href })),
    forms: all("form")
      .filter(shown)
      .map((form) => ({
        action: URL.parse?.(form.getAttribute("action") ?? "", document.baseURI)?.href ?? "",
        method: (form.getAttribute("method") ?? "get").toLowerCase(),
        fields: fieldsIn(form).slice(0, 200).map(field),
      })),
    meta: Object.fromEntries(
      all("meta[content]")
        .map((el) => [el.name || el.getAttribute("property"), el.content])
        .filter(([name]) => name && !/csrf|token|nonce/i.test(name)),
    ),
  };
}

/** Every text on the page with its box. Secrets are looked for outside, so that the page never learns them. */
export function textBoxes(whole) {
  const blocks = unique(
    textNodesOf(document.documentElement).map((node) => closest(node, (el) => !isInline(el))),
  );
  const texts = blocks.map((el) => [el, linesOf(el, (one) => one !== el && !isInline(one)).join(" ")]);
  const values = all("input:not([type=password]),textarea,select")
    .filter(shown)
    .map((el) => [el, el.localName === "select" ? chipsOf(el).join(" ") : el.value]);
  return [...texts, ...values]
    .filter(([el, text]) => text && (whole || (boxOf(el).bottom > 0 && boxOf(el).top < innerHeight)))
    .map(([el, text]) => [text, boxOf(el).left, boxOf(el).top, boxOf(el).right, boxOf(el).bottom]);
}
