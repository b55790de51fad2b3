// Signs that a list does not show all the records that there are.

import { all, classOf, closest, fold, linesOf, parentOf, unique } from "./dom.js";
import { displayed, widgetOf } from "./forms.js";
import { ALL_WORDS } from "./lexicon.js";
import { nameOf } from "./names.js";
import { isInPager } from "./pager.js";
import { CHECKS, controlsIn, isButton, isChecked, isDisabled, isField, isSelected, roleOf } from "./roles.js";
import { bodyOf, cellsOf, tableOf } from "./rows.js";
import { ROW } from "./selectors.js";

// Fewer rows than this are no page's size, and may equal any number by chance.
const SHORTEST_PAGE = 5;

const saysAll = (text) => ALL_WORDS.test(text);
const called = (el, value) => unique([nameOf(el), value].filter(Boolean)).join(": ");

/** Whether a drop-down's choice is a page's size, or a column to sort by or to search in. */
const arranges = (value, headers) =>
  /^\d+(\D|$)/.test(value) && !/^(19|20)\d\d/.test(value)
    ? true
    : headers.some((header) => fold(header) && fold(value).includes(fold(header)));

/** Whether a box heads or closes a table's first column, in which each row has a box to tick it. */
function ticksAllRows(el) {
  const leadingBox = (row) => row && cellsOf(row)[0]?.querySelector("input[type=checkbox]");
  if (!tableOf(el) || leadingBox(closest(el, ROW)) !== el) return false;
  // An empty list has no rows, or one wide cell that says so.
  return bodyOf(tableOf(el)).every((row) => leadingBox(row) || cellsOf(row).length === 1);
}

/** A field that holds a condition. A box may leave records out whether it is ticked or not. */
function conditionIn(el, headers) {
  const value = displayed(el);
  if (roleOf(el) === "radio") return isChecked(el) && !saysAll(nameOf(el)) ? nameOf(el) : "";
  if (CHECKS.has(roleOf(el))) return saysAll(nameOf(el)) && isChecked(el) ? "" : nameOf(el);
  if (!/[\p{L}\d]/u.test(value) || saysAll(value)) return "";
  const chooses = ["select", "combo"].includes(widgetOf(el));
  return (chooses ? arranges(value, headers) : /^\d{1,3}$/.test(value)) ? "" : called(el, value);
}

const viewItem = (el) => (parentOf(el)?.children.length === 1 ? parentOf(el) : el);
const isCurrent = (el) =>
  [el, viewItem(el)].some(
    (one) => isSelected(one) || /(^|[\s_-])(active|current|selected)(\s|$)/i.test(classOf(one)),
  );
const isView = (el) =>
  roleOf(el) === "tab" ||
  (el.localName === "a" && el.pathname === location.pathname && !el.getAttribute("href")?.startsWith("#"));

/** The chosen one of each line of views, such as Open beside Closed, unless it is the view of all. */
function chosenViews(buttons) {
  const lines = Map.groupBy(buttons.filter(isView), (el) => parentOf(viewItem(el))).values();
  return [...lines].flatMap((views) => {
    // Tabs that can be closed, each by a button of its own, hold documents.
    const chosen = views.filter((el) => isCurrent(el) && !all("button,[role=button]", el).length);
    const names = chosen.map(nameOf).filter((name) => /\p{L}/u.test(name));
    return views.length > 1 && !names.some(saysAll) ? names : [];
  });
}

/** The parts of the address's query that every row agrees with, as in `?status=open`. */
function conditionsInAddress(rows) {
  const query = [...new URLSearchParams(location.search || location.hash.replace(/^[^?]*/, ""))];
  return query
    .filter(([, value]) => /\p{L}/u.test(value) && rows.length > 0)
    .filter(([, value]) => rows.every((row) => row.some((cell) => fold(cell ?? "") === fold(value))))
    .map(([name, value]) => ({ name: `${name}=${value}`, value }));
}

/** The filters that are in force. `apart` tells the elements that are in the list, or in the site's frame. */
export function filtersOf(root, listing, apart) {
  const controls = controlsIn(root).filter((el) => !isDisabled(el) && !closest(el, apart) && !isInPager(el));
  const fields = controls
    .filter((el) => isField(el) && !ticksAllRows(el))
    .map((el) => ({ name: conditionIn(el, listing.headers), value: displayed(el) }));
  const views = chosenViews(controls.filter(isButton)).map((name) => ({ name, value: name }));
  return [...fields, ...views, ...conditionsInAddress(listing.rows)].filter((one) => one.name);
}

/** A text such as "1–20 of 135", where it counts the rows that are shown, and says that more follow. */
export function countBeyond(root, count, apart) {
  const saysMore = (line) => {
    const numbers = (line.replace(/(?<=\d)[,.](?=\d{3})/g, "").match(/\d+/g) ?? []).map(Number);
    const [from, to, total] = numbers.length === 2 ? [1, ...numbers] : numbers;
    return numbers.length <= 3 && to - from + 1 === count && total > to && !/\d([-/.:])\d+\1\d/.test(line);
  };
  const lines = count < SHORTEST_PAGE ? [] : linesOf(root, (el) => el !== root && apart(el));
  return lines.find((line) => line.length <= 60 && /[\p{L}/]/u.test(line) && saysMore(line)) ?? "";
}
