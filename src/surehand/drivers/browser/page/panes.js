// A table with frozen columns, which many kits draw as several tables over or beside each other.

import { all, boxOf, classOf, closest, holds, parentOf, styleOf, tidy, unique } from "./dom.js";
import { memoized } from "./memos.js";
import { bodyOf, gridOf, headOf } from "./rows.js";
import { bodyTable } from "./tables.js";

const ROW_KEY = /index|uid|key|rowid/;

/** The part of a table's width that the boxes between it and `wrapper` leave in view. */
function spanOf(table, wrapper) {
  let { left, right } = boxOf(table);
  for (let up = parentOf(table); up !== wrapper; up = parentOf(up))
    if (styleOf(up).overflowX !== "visible")
      [left, right] = [Math.max(left, boxOf(up).left), Math.min(right, boxOf(up).right)];
  return { left, right };
}
const overlap = (one, other) => Math.min(one.right, other.right) - Math.max(one.left, other.left);
const keyedAlike = (row, other) =>
  row
    .getAttributeNames()
    .some((name) => ROW_KEY.test(name) && row.getAttribute(name) === other.getAttribute(name));

/**
 * The tables that draw the same records as this one, in page order. Two lists that only stand side by side
 * must never be joined, so a table counts where it lies over another, or touches it and keys its rows alike.
 */
const panesOf = memoized((table) => {
  const alone = [{ table }];
  const gridLike = (up) => up.localName === "div" && /grid|table/i.test(classOf(up));
  const lists = (up) => all("table", up).filter((one) => bodyOf(one).length);
  const rows = table.rows ? bodyOf(table) : [];
  const wrapper = rows.length && closest(parentOf(table), (up) => gridLike(up) && lists(up).length > 1, 4);
  if (!wrapper) return alone;
  const level = (one) =>
    bodyOf(one).length === rows.length && Math.abs(boxOf(bodyOf(one)[0]).top - boxOf(rows[0]).top) < 3;
  const panes = lists(wrapper)
    .filter((one) => one === table || (level(one) && !holds(one, table) && !holds(table, one)))
    .map((one) => ({ table: one, ...spanOf(one, wrapper) }));
  const keyed = (one, other) => bodyOf(one.table).every((row, y) => keyedAlike(row, bodyOf(other.table)[y]));
  const joins = (one, other) => overlap(one, other) > 8 || (overlap(one, other) > -2 && keyed(one, other));
  return panes.every((one) => panes.some((other) => other !== one && joins(one, other))) ? panes : alone;
});
export const mainPane = (table) => panesOf(table)[0].table;
const isSplit = (table) => !!table && panesOf(table).length > 1;

/** For each column that a person sees: the table that draws it, and its place there. */
const columnsOf = memoized((main) => {
  const columns = [];
  panesOf(main).forEach((pane, index) => {
    const over = panesOf(main)
      .slice(0, index)
      .some((other) => overlap(pane, other) > 8);
    const head = gridOf(headOf(pane.table));
    gridOf(bodyOf(pane.table).slice(0, 1))[0].forEach((cell, x) => {
      // The copy underneath is hidden, so its words are not read as drawn text is.
      const key = tidy(head.map((row) => row[x]?.textContent).join(" ")) || tidy(cell.textContent);
      const column = { table: pane.table, x, key };
      if (!over) return columns.push(column);
      if (overlap(boxOf(cell), pane) < boxOf(cell).width / 2) return;
      const under = columns.findIndex((one) => one.key === key && one.table === main);
      columns.splice(under < 0 ? columns.length : under, 1, column);
    });
  });
  return columns;
});

/** A table's header or body, as `rowsOf` picks, with each cell taken from the table that shows it. */
export function joinedGrid(table, rowsOf) {
  if (!isSplit(table)) return gridOf(rowsOf(table));
  const grids = new Map(panesOf(table).map((pane) => [pane.table, gridOf(rowsOf(pane.table))]));
  const columns = columnsOf(mainPane(table));
  return rowsOf(table).map((_, y) => {
    const cells = [];
    columns.forEach((column, x) => {
      const cell = grids.get(column.table)[y]?.[column.x];
      if (cell) cells[x] = cell;
    });
    return cells;
  });
}

/** For each row of a split table, its header's too: the rows that draw it, and the cells that show. */
const splitRows = memoized((table) => {
  const body = table.rows && (isSplit(table) ? table : !bodyOf(table).length && bodyTable(table));
  if (!isSplit(body)) return new Map();
  return new Map(
    [headOf, bodyOf].flatMap((rowsOf) =>
      joinedGrid(body, rowsOf).map((cells, y) => [
        rowsOf(body)[y],
        {
          pieces: panesOf(body)
            .map((pane) => rowsOf(pane.table)[y])
            .filter(Boolean),
          cells: unique(cells.filter((cell) => cell && (rowsOf === bodyOf || cell.rowSpan < 2 || !y))),
        },
      ]),
    ),
  );
});
export const splitRow = (row) => row?.cells && splitRows(closest(row, "table")).get(row);

/** Whether an element is in a cell of which another table shows a copy. */
export function isCopy(el) {
  const cell = closest(el, "td,th");
  const split = cell && splitRow(cell.parentElement);
  return !!split && !split.cells.includes(cell);
}
