// Records on a page: table rows, list items and cards, their cells and their columns.

import {
  all,
  boxOf,
  childrenOf,
  classOf,
  closest,
  descendants,
  fold,
  holds,
  innermost,
  isCollapsed,
  isInline,
  linesOf,
  mentioning,
  parentOf,
  shown,
  styleOf,
  textOf,
  unique,
  unlabel,
} from "./dom.js";
import { kitSelector } from "./kits.js";
import { memoized } from "./memos.js";
import { isDecoration } from "./names.js";
import { joinedGrid, mainPane, splitRow } from "./panes.js";
import { CHECKS, fieldsIn, roleOf, TYPED } from "./roles.js";
import { CELL, ROW, TABLE } from "./selectors.js";

const ACTS =
  "a[href],button,input[type=button],input[type=submit],input[type=checkbox],[role=button],[onclick]";

export const tableOf = (el) => closest(el, "[role=grid],[role=treegrid]", 12) ?? closest(el, TABLE);
export const cellsOf = memoized((row) =>
  (row.cells ? [...row.cells] : all(CELL, row).filter((cell) => closest(cell, ROW) === row)).filter(
    (cell) => !isCollapsed(cell),
  ),
);
export function isHeaderRow(row) {
  const cells = cellsOf(row);
  const heads = (cell) => cell.matches("th:not([scope=row]),[role=columnheader]");
  return (
    row.parentElement?.localName === "thead" ||
    (cells.some(heads) && cells.every((cell) => heads(cell) || !textOf(cell))) ||
    (!!row.cells && calledHeader(row) && [...row.parentElement.children].every(calledHeader))
  );
}
const calledHeader = (row) => /head(er)?[-_]?row/i.test(classOf(row));
export const ownRows = memoized((table) => (table.rows ? [...table.rows] : all(ROW, table)));
export const isDrawn = (row) => shown(row) && cellsOf(row).length > 0;

/** A table's header rows. Kits with a fixed header draw them as a table of their own, before the body's. */
export const headOf = memoized((table) => {
  const rows = ownRows(table);
  const first = rows.findIndex((row) => isDrawn(row) && !isHeaderRow(row));
  const head = (first < 0 ? rows : rows.slice(0, first)).filter(isDrawn);
  const wrapper =
    !head.length && table.rows && closest(parentOf(table), (up) => all("table", up).length > 1, 5);
  const tables = wrapper ? all("table", wrapper) : [];
  const before = tables[tables.indexOf(table) - 1];
  return before && !bodyOf(before).length ? ownRows(before).filter(isDrawn) : head;
});
export const bodyOf = memoized((table) =>
  ownRows(table).filter(
    (row) => isDrawn(row) && !isHeaderRow(row) && row.parentElement?.localName !== "tfoot",
  ),
);

/** Rows as lists of cells by column, with a merged cell in each place that it covers. */
export function gridOf(rows) {
  const grid = rows.map(() => []);
  rows.forEach((row, y) => {
    let x = 0;
    for (const cell of cellsOf(row)) {
      x = cell.hasAttribute("aria-colindex") ? cell.getAttribute("aria-colindex") - 1 : x;
      while (grid[y][x] && !cell.hasAttribute("aria-colindex")) x++;
      const [wide, high] = ["col", "row"].map(
        (way) => +(cell.getAttribute(`${way}span`) ?? cell.getAttribute(`aria-${way}span`)) || 1,
      );
      for (let down = 0; down < high && grid[y + down]; down++)
        for (let across = 0; across < Math.min(wide, 1000); across++) grid[y + down][x + across] = cell;
      x += wide;
    }
  });
  return grid;
}
const headerText = (cell) =>
  linesOf(cell, (el) => isDecoration(el) || el.matches(kitSelector("headerControls"))).join(" ");
/** For each column, its headers from the top down. */
export const headersOf = memoized((table) => {
  const columns = [];
  for (const row of joinedGrid(table, headOf))
    row.forEach((cell, x) => (columns[x] = [...(columns[x] ?? []), cell]));
  return columns.map((cells) => unique(cells).map(headerText).filter(Boolean));
});
export const placesOf = memoized((table) => {
  const body = bodyOf(table);
  return new Map(joinedGrid(table, bodyOf).map((cells, y) => [body[y], cells]));
});
export function headersAbove(cell) {
  const table = tableOf(cell);
  const x = table && headersOf(table).length ? placesOf(table).get(closest(cell, ROW))?.indexOf(cell) : -1;
  return (x >= 0 && headersOf(table)[x]) || [];
}
export const columnOf = (el) => (closest(el, CELL) ? (headersAbove(closest(el, CELL)).at(-1) ?? "") : "");

export const actsIn = (el) =>
  descendants(el).filter((one) => (one.matches(ACTS) || roleOf(one) === "clickable") && shown(one));
export const isAction = (el) => el.matches("button,[role=button]");
const plainLines = (el) =>
  linesOf(el, (one) => one !== el && (one.matches(ACTS) || roleOf(one) === "clickable"));
const looksAlike = (one, other) =>
  other?.localName === one.localName &&
  other.classList[0] === one.classList[0] &&
  (!!one.classList[0] || (one.children.length > 1 && one.children.length === other.children.length));
/** Whether an element says what it is about and has something to click, and is not a whole section. */
function isRecord(el) {
  if (
    el.textContent.length > 2000 ||
    el.querySelector("table,h1,label[for],label:not(:has(input))") ||
    textOf(el).length > 500
  )
    return false;
  const acts = actsIn(el);
  return (
    acts.length > 0 &&
    (plainLines(el).some((line) => /[\p{L}\d]/u.test(line)) ||
      (acts.some(isAction) && acts.some((one) => !isAction(one) && textOf(one))))
  );
}
export const isCard = memoized((el) => {
  if (el.matches("body,html,form,main,nav,p,label,td,th") || isInline(el)) return false;
  // Some tables put each row into a body of its own.
  if (el.localName === "tbody" && tableOf(el) && headOf(tableOf(el)).length) return false;
  const listed =
    el.matches("li,article,[role=listitem],[role=article]") ||
    /(^|[\s_-])(card|item)(\s|$)/i.test(classOf(el));
  return (
    (listed || looksAlike(el, el.nextElementSibling) || looksAlike(el, el.previousElementSibling)) &&
    isRecord(el)
  );
});
/** Whether a `tr` holds a record, and is not the layout of a page or a form. */
export const isDataRow = memoized((row) => {
  const table = tableOf(row);
  if (!row.cells || (table && headOf(table).length)) return true;
  return (
    !row.querySelector("table,form ul,h1,h2") &&
    fieldsIn(row).every((field) => CHECKS.has(roleOf(field)) && !field.labels?.length) &&
    cellsOf(row).length > 1
  );
});
export const rowOf = memoized((el) => {
  const row = closest(el, ROW);
  return row && isDataRow(row) ? row : closest(el, isCard, 8);
});
/** A grid with pinned columns draws one row as several. */
export function piecesOfRow(row) {
  if (splitRow(row)) return splitRow(row).pieces;
  const index = row.getAttribute("aria-rowindex");
  return index && tableOf(row)
    ? all(`[aria-rowindex="${CSS.escape(index)}"]`, tableOf(row)).filter((el) => el.matches(ROW))
    : [row];
}
export const cellsAlong = (row) => splitRow(row)?.cells ?? piecesOfRow(row).flatMap(cellsOf);
export const cellText = (cell) => linesOf(cell, isAction).join(" ");
export const rowText = memoized((row) => {
  if (!row) return "";
  return (row.matches(ROW) ? cellsAlong(row).map(cellText) : partsOfCard(row)).filter(Boolean).join(" | ");
});
/** As `rowText`, with a gap for an empty cell under a header, so that the later ones stay under theirs. */
export function alignedRowText(row) {
  if (!row.matches(ROW) || isHeaderRow(row)) return rowText(row);
  const cells = cellsAlong(row);
  const texts = cells.map(cellText);
  const last = texts.findLastIndex(Boolean);
  return texts.filter((text, at) => text || (at < last && headersAbove(cells[at]).length)).join(" | ");
}
function partsOfCard(card) {
  const split = (el) =>
    el !== card && isAction(el)
      ? []
      : hasOwnText(el)
        ? linesOf(el, isAction)
        : [...childrenOf(el)].filter((one) => one.nodeType === 1 && !isCollapsed(one)).flatMap(split);
  return split(card);
}
const hasOwnText = (el) =>
  [...childrenOf(el)].some((node) => node.nodeType === 3 && /[\p{L}\d]/u.test(node.data));

/** Whether an element is only a stressed part of a longer text, as "Acme" is in "<b>Acme</b> Holdings". */
export function isFragment(el) {
  const parent = parentOf(el);
  if (!isInline(el) || !parent || el.matches("a")) return false;
  if (textOf(parent) === textOf(el)) return isFragment(parent);
  const stressed = el.matches("mark,em,b,strong,i,u,font") || /highlight|match|keyword/i.test(classOf(el));
  const runsOn = [el.previousElementSibling, el.nextElementSibling].some(
    (one) => one && isInline(one) && !one.matches(ACTS) && textOf(one),
  );
  return (
    hasOwnText(parent) || (stressed && runsOn) || abut(el.previousSibling, el) || abut(el, el.nextSibling)
  );
}
/** Whether two elements are drawn as one word, with no gap between their letters. */
function abut(left, right) {
  if (![left, right].every((one) => one?.nodeType === 1 && isInline(one) && !one.matches(ACTS))) return false;
  if (!/[\p{L}\d]$/u.test(left.textContent) || !/^[\p{L}\d.,-]/u.test(right.textContent)) return false;
  const padding = parseFloat(styleOf(left).paddingRight) + parseFloat(styleOf(right).paddingLeft);
  return shown(left) && shown(right) && Math.abs(boxOf(right).left - boxOf(left).right + padding) < 1;
}
/** The innermost visible elements whose whole text this is. */
export function withText(text, scope) {
  const wanted = fold(text);
  const whole = (el) =>
    fold(textOf(el)) === wanted || (hasOwnText(el) && fold(plainLines(el).join(" ")) === wanted);
  return innermost(
    mentioning(wanted, scope).filter(
      (el) => el.textContent.length < text.length + 2000 && shown(el) && whole(el),
    ),
  );
}
/** Of several matches, those spelled just as asked, if any are. */
export function preferExact(list, text, spell) {
  const exact =
    list.length > 1 ? list.filter((one) => spell(one).some((name) => unlabel(name) === unlabel(text))) : [];
  return exact.length ? exact : list;
}

export function rowsWithCell(text, scope) {
  const typed = all("input", scope).filter(
    (el) => TYPED.has(roleOf(el)) && fold(el.value) === fold(text) && shown(el) && closest(el, ROW),
  );
  const cells = [...withText(text, scope).filter((el) => !isFragment(el)), ...typed];
  // A list of one has no neighbour to tell its card by: it is the smallest box with both words and a control.
  const alone = (el) => {
    const box = closest(el, (up) => !up.matches("body,html") && isRecord(up), 3);
    return box && ![...box.children].some(isRecord) ? box : closest(el, "li,[role=listitem],article");
  };
  const rows = preferExact(cells, text, (el) => [el.value ?? textOf(el)]).map(
    (el) => rowOf(el) ?? closest(el, ROW, 3) ?? alone(el),
  );
  return unique(rows.filter(Boolean).map((row) => piecesOfRow(row)[0]));
}

export function rowsAt(position, scope) {
  const tables = [scope, ...all(TABLE, scope)].filter((el) => el.matches(TABLE) && shown(el));
  const headed = unique(tables.filter((table) => headOf(table).length && bodyOf(table).length).map(mainPane));
  const lists = headed.length
    ? []
    : Map.groupBy(unique(actsIn(scope).map(rowOf).filter(Boolean)), parentOf).values();
  const inTables = headed.map((table) => {
    const body = bodyOf(table);
    if (!scrollerOf(table)) return body.at(position > 0 ? position - 1 : position);
    return body.find((row) => positionOf(row) === (position > 0 ? position : lengthOf(table) + 1 + position));
  });
  return [...inTables, ...[...lists].map((cards) => cards.at(position > 0 ? position - 1 : position))].filter(
    Boolean,
  );
}

/** The scrolling box of a table that draws only the rows in view. */
export const scrollerOf = memoized((table) => {
  const scrolls = (el) =>
    el.scrollHeight > el.clientHeight + 4 && el.clientHeight > 0 && styleOf(el).overflowY !== "visible";
  const box = closest(
    ownRows(table).findLast(textOf),
    (el) => !el.matches(`${ROW},html,body`) && scrolls(el),
    9,
  );
  const rows = box ? bodyOf(table).filter(textOf) : [];
  if (!rows.length) return null;
  const drawn =
    Math.max(...rows.map((row) => boxOf(row).bottom)) - Math.min(...rows.map((row) => boxOf(row).top));
  const rest = [...box.children]
    .filter((el) => !holds(el, rows[0]) && textOf(el))
    .reduce((sum, el) => sum + boxOf(el).height, 0);
  return box.scrollHeight - drawn - rest > 4 * boxOf(rows[0]).height + 100 ? box : null;
});
const headRowCount = (table) =>
  new Set(headOf(table).map((row) => row.getAttribute("aria-rowindex") ?? row)).size;
/** A row's place in a virtual table, from 1. */
export function positionOf(row) {
  const table = tableOf(row);
  if (row.hasAttribute("aria-rowindex")) return row.getAttribute("aria-rowindex") - headRowCount(table);
  const box = scrollerOf(table);
  const head = headOf(table)
    .filter((one) => holds(box, one))
    .reduce((sum, one) => sum + boxOf(one).height, 0);
  return (
    Math.round((boxOf(row).top - boxOf(box).top - box.clientTop + box.scrollTop - head) / boxOf(row).height) +
    1
  );
}
export function lengthOf(table) {
  const stated = +table.getAttribute("aria-rowcount");
  return stated > 0
    ? stated - headRowCount(table)
    : Math.round(scrollerOf(table).scrollHeight / boxOf(bodyOf(table)[0]).height);
}
