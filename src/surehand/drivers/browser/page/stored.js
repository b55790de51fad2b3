// What a page shows of a record that was just saved: values under labels, lines of lists, and links to it.

import { MESSAGES } from "./alerts.js";
import {
  all,
  allRendered,
  childrenOf,
  closest,
  CREATED_AT,
  fold,
  frameIsShown,
  isCollapsed,
  isInline,
  linesOf,
  parentOf,
  shown,
  textOf,
  tidy,
  unique,
  unlabel,
  WORDLESS,
} from "./dom.js";
import { displayed, isSearch, leadsAway } from "./forms.js";
import { memoized } from "./memos.js";
import { groupNames, hasField, membersOf, nameOf } from "./names.js";
import { fieldsIn, roleOf } from "./roles.js";
import {
  actsIn,
  bodyOf,
  cellsAlong,
  cellsOf,
  cellText,
  headersAbove,
  headersOf,
  isAction,
  isDataRow,
  isHeaderRow,
  scrollerOf,
  tableOf,
} from "./rows.js";
import { ROW } from "./selectors.js";
import { state } from "./state.js";

const MOST_TEXTS = 5000;
const MOST_LINES = 50;
const LIST_ITEM = "li,[role=listitem]";
const HEADING = "h1,h2,h3,h4,[role=heading]";
/** The counterpart of `letters` in `core/labels.py`. */
const onlyLetters = (text) =>
  text
    .normalize("NFKD")
    .toUpperCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

/** Every text node that has more than spaces, shown or not. */
function everyText(el, found = []) {
  for (const node of childrenOf(el))
    if (found.length >= MOST_TEXTS) break;
    else if (node.nodeType === 3) node.data.trim() && found.push(node);
    else if (node.nodeType === 1 && !WORDLESS.has(node.localName) && !node.isContentEditable)
      everyText(node, found);
  return found;
}
const messageAround = memoized((el) =>
  closest(
    el,
    (up) => up.matches(MESSAGES) && up.textContent.length < 600 && !up.matches("body,:has(table)"),
    4,
  ),
);
/** The line of a list that an element is in. A table of labels and values is no list. */
const lineAround = memoized((el) => {
  const row = closest(el, ROW);
  if (!row) return closest(el, "nav,[role=navigation]") ? null : closest(el, LIST_ITEM, 4);
  const table = tableOf(row);
  return table && isDataRow(row) && !isHeaderRow(row) ? row : null;
});
const isInHeadedTable = (el) => !!closest(el, ROW) && !!tableOf(el) && headersOf(tableOf(el)).length > 1;
const linksIn = (el) =>
  all("a[href]", el)
    .filter((link) => leadsAway(link) && shown(link) && !link.matches("[onclick],[download],[data-confirm]"))
    .map((link) => ({ text: textOf(link), address: String(link.href) }));

const isPicture = (el) => el.matches("img,svg,canvas,iframe,i");
/** The value that stands after a label's text, in the same text or in the next element. */
function valueAfter(node) {
  const label = parentOf(node);
  if (closest(label, (up) => up.control || up.matches("a,button,option,nav"), 2)) return null;
  const inline = /[:：]\s*(\S.*)/s.exec(node.data);
  if (inline) return { el: label, text: tidy(inline[1]) };
  let whole = node;
  const onlyLabels = (el) => !!el && unlabel(textOf(el)) === unlabel(node.data);
  while (onlyLabels(parentOf(whole)) && !whole.matches?.("dt,td,th")) {
    if (whole.nextElementSibling && !isInline(whole.nextElementSibling)) break;
    whole = parentOf(whole);
  }
  let slot = whole.nextSibling;
  while (slot && !slot.matches?.("dd,td") && !/[^:：*]/.test(textOf(slot))) slot = slot.nextSibling;
  const paired = parentOf(whole)?.children.length === 2 && !whole.matches?.(HEADING);
  const announces = /[:：]$/.test(textOf(whole));
  slot ??= paired ? whole.nextElementSibling : null;
  if (!slot && announces && !all("*", parentOf(whole)).some(isPicture)) return { el: label, text: "" };
  if (!slot || hasField(slot) || (slot.nodeType === 1 && isCollapsed(slot))) return null;
  const drawn = !textOf(slot) && !!slot.firstElementChild;
  const guessed = drawn || !(slot.matches?.("dd,td") || paired || announces);
  const text = slot.nodeType === 1 ? linesOf(slot, isAction).join(" ") : textOf(slot);
  return { el: slot.nodeType === 1 ? slot : parentOf(slot), text: text.replace(/^[:：]\s*/, ""), guessed };
}

function valueOfField(field, fresh) {
  const group = roleOf(field) === "radio";
  const label = (group && groupNames(membersOf(field)[0])[0]) || nameOf(field);
  return { label, text: displayed(field, group), editable: true, name: field.name ?? "", new: fresh };
}
function cellsOfLine(line, fresh) {
  if (!line.matches(ROW))
    return linesOf(line, isAction)
      .flatMap((text) => unique([text, ...text.split(/\s[-–—|·]\s|[,:;]\s/)]))
      .map((text) => ({ label: "", text }));
  return cellsAlong(line).map((cell) => {
    const fields = cell.firstElementChild ? fieldsIn(cell) : [];
    const label = headersAbove(cell).at(-1) ?? "";
    if (fields.length === 1 && !textOf(cell)) return { ...valueOfField(fields[0], fresh), label };
    return { label, text: cellText(cell), guessed: !cellText(cell) && !!cell.firstElementChild };
  });
}
function describeLine(line, fresh, isNew) {
  const table = line.matches(ROW) ? tableOf(line) : null;
  const body = table ? bodyOf(table) : [];
  const written = (row) => isNew(row) || cellsOf(row).some(isNew);
  const alone = !fresh && body.filter(written).length === 1;
  const atEdge = [body[0], body.at(-1)].includes(line);
  return {
    cells: cellsOfLine(line, fresh),
    links: linksIn(line),
    new: written(line),
    likely_added: alone || (atEdge && !scrollerOf(table) && !hasMorePages()),
  };
}
/** Whether a list may go on elsewhere: there is a pager, or a link to this page with another query. */
const hasMorePages = () =>
  all("[rel=next],[class*=pagin],[class*=pager]").some((el) => el.matches("a") || actsIn(el).length) ||
  all("a[href*='?']").some((link) => link.pathname === location.pathname && /=\d+(&|$)/.test(link.search));

export function shownRecord({ labels, names, starts, since }) {
  if (!document.body || !frameIsShown()) return null;
  const fresh = CREATED_AT >= since * 1000;
  const page = {
    address: location.href,
    new: fresh,
    fetched: performance.getEntriesByType("navigation")[0]?.redirectCount > 0,
  };
  const [wantedLabels, wantedStarts] = [new Set(labels.map(fold)), starts.map(onlyLetters)];
  const mentions = (text) =>
    ((letters) => wantedStarts.some((one) => letters.includes(one)))(onlyLetters(text));
  const nodes = everyText(document.body);
  const hits = nodes.filter((node) => mentions(node.data));
  const inMessage = (node) => !!messageAround(parentOf(node));
  const said = allRendered(MESSAGES).filter((el) => el.querySelector("a[href]") && messageAround(el) === el);
  const isNew = (el) => fresh || !!closest(el, (up) => state.action.written?.has(up));
  page.message_links = said.filter(isNew).flatMap(linksIn);
  const typedHit = () => all("input,textarea").some((el) => el.type !== "password" && mentions(el.value));
  // Most pages after a save show nothing of the record, and are left at this.
  if (starts.length && hits.every(inMessage) && !typedHit()) return page;

  const shownNodes = (list) => list.filter((node) => !inMessage(node) && shown(parentOf(node)));
  /** @type {{ label: string, text: string, new: boolean, guessed?: boolean }[]} */
  const values = fieldsIn(document.body)
    .filter((el) => names.includes(el.name) || (!isInHeadedTable(el) && wantedLabels.has(fold(nameOf(el)))))
    .filter((el) => el.type !== "password" && !isSearch(el))
    .map((el) => valueOfField(el, fresh));
  for (const node of shownNodes(nodes.filter((one) => wantedLabels.has(fold(one.data.split(/[:：]/)[0]))))) {
    const found = isInHeadedTable(parentOf(node)) ? null : valueAfter(node);
    const label = unlabel(node.data.split(/[:：]/)[0]);
    if (found) values.push({ label, text: found.text, new: isNew(found.el), guessed: !!found.guessed });
  }
  const lines = unique(shownNodes(hits).map((node) => lineAround(parentOf(node)))).filter(Boolean);
  const drawn = shownNodes(
    nodes.filter((node) => !closest(parentOf(node), `tbody tr:has(td~td~td),${LIST_ITEM}`)),
  ).filter((node) => isNew(parentOf(node)) && !isInHeadedTable(parentOf(node)));
  const joined = (list) => list.map((node) => node.data).join("\n");
  return {
    ...page,
    values,
    lines: lines.slice(0, MOST_LINES).map((line) => describeLine(line, fresh, isNew)),
    texts: unique(drawn.map((node) => tidy(node.data))),
    headings: drawn.filter((node) => closest(parentOf(node), HEADING, 3)).map((node) => tidy(node.data)),
    content: joined(nodes.filter((node) => !inMessage(node))),
    messages: joined(nodes.filter(inMessage)),
  };
}
