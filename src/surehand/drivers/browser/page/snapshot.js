// The page as a list of facts, in reading order.

import { alertsNow } from "./alerts.js";
import {
  drawnStates,
  guessedName,
  handlePosition,
  isDraggable,
  isStruckOut,
  suggestions,
} from "./appearance.js";
import {
  all,
  boxOf,
  childrenOf,
  classOf,
  closest,
  descendants,
  elementAt,
  focused,
  fold,
  holds,
  idOf,
  isCollapsed,
  isInline,
  parentOf,
  shown,
  styleOf,
  textOf,
  tidy,
  unique,
  WORDLESS,
} from "./dom.js";
import { identityOf } from "./find.js";
import { displayed, widgetOf } from "./forms.js";
import { groupNames, ICON_TEXT, membersOf, nameOf, titlesOf } from "./names.js";
import { LISTS } from "./options.js";
import { splitRow } from "./panes.js";
import {
  CHECKS,
  controlsIn,
  DECLARED,
  fieldsIn,
  floats,
  isField,
  roleOf,
  shellOf,
  statesOf,
  topModal,
} from "./roles.js";
import {
  alignedRowText,
  bodyOf,
  isCard,
  isDataRow,
  isHeaderRow,
  lengthOf,
  piecesOfRow,
  rowText,
  scrollerOf,
} from "./rows.js";
import { ROW } from "./selectors.js";
import { dataTables } from "./tables.js";

function controlFacts(el, row) {
  const role = roleOf(el);
  if (role === "clickable" && handlePosition(el) !== null) return [itemFacts(el, row, new Set())];
  const field = isField(el) && !CHECKS.has(role);
  const first = CHECKS.has(role) && !row && membersOf(el).length > 1 && membersOf(el)[0] === el;
  const facts = {
    role,
    name: nameOf(el) || guessedName(el),
    node: idOf(el),
    identity: identityOf(el),
    states: unique([...statesOf(el), ...drawnStates(el)]),
    row,
  };
  if (field) facts.value = displayed(el);
  if (field && el.localName === "select")
    facts.options = [...el.options]
      .filter((option) => option.value !== "")
      .slice(0, 200)
      .map((option) => tidy(option.label));
  if (field && el.list) facts.options = [...el.list.options].slice(0, 200).map((option) => option.value);
  return first && groupNames(el)[0] ? [{ role: "group", name: groupNames(el)[0] }, facts] : [facts];
}

/** The facts of what can be dragged or chosen, though nothing declares it a control. */
function itemFacts(el, row, suggested) {
  const position = handlePosition(el);
  const isItem = suggested.has(el) || (isDraggable(el) && shown(el));
  if (position === null && !isItem) return null;
  const facts = { node: idOf(el), identity: identityOf(el), states: drawnStates(el), row };
  if (!isItem) return { ...facts, role: "handle", name: "", value: `${position}%` };
  return { ...facts, role: suggested.has(el) ? "option" : "item", name: textOf(el).slice(0, 120) };
}

const struck = (text, el) => (isStruckOut(el) && text.trim() ? text.replace(/\S(.*\S)?/s, "~~$&~~") : text);
/** A row's text, in which what is struck out stands between two pairs of tildes. */
function markedRowText(row) {
  const parts = [row, ...descendants(row)].filter(
    (el) => isStruckOut(el) && (el === row || !isStruckOut(parentOf(el))),
  );
  if (parts[0] === row) return `~~${alignedRowText(row)}~~`;
  return unique(parts.map(textOf).filter(Boolean)).reduce(
    (text, part) => text.replace(part, () => `~~${part}~~`),
    alignedRowText(row),
  );
}

export function observe() {
  const modal = topModal();
  const root = document.body ?? document.documentElement;
  const controls = new Set(controlsIn(root));
  const shells = new Map(
    fieldsIn(root)
      .filter((el) => shellOf(el) !== el && ["combo", "date"].includes(widgetOf(el)))
      .map((el) => [shellOf(el), el]),
  );
  const suggested = new Set(suggestions());
  const found = [];
  let words = "";
  const flush = (role = "text") => {
    if (/[\p{L}\d]/u.test(words)) found.push({ role, name: tidy(words) });
    words = "";
  };
  const visit = (node, row) => {
    if (node.nodeType === 3)
      return void (
        row ||
        styleOf(parentOf(node)).visibility !== "visible" ||
        (words += struck(node.data, parentOf(node)))
      );
    if (node.nodeType !== 1) return;
    const control = shells.get(node) ?? (controls.has(node) && !shells.has(shellOf(node)) ? node : null);
    if (control) {
      flush();
      found.push(...controlFacts(control, row));
      const inner = descendants(node).filter(
        (el) =>
          el !== control &&
          controls.has(el) &&
          (el.matches(DECLARED) || ["treeitem", "clickable"].includes(roleOf(control))),
      );
      // A slider or a list that sorts may listen as a whole.
      const parts = roleOf(control) === "clickable" ? descendants(node) : inner;
      for (const el of parts)
        found.push(
          ...(inner.includes(el) ? controlFacts(el, row) : [itemFacts(el, row, suggested) ?? []].flat()),
        );
      return;
    }
    if (WORDLESS.has(node.localName) || isCollapsed(node) || ICON_TEXT.test(classOf(node))) return;
    const item = itemFacts(node, row, suggested);
    if (item) {
      flush();
      found.push(item);
      if (
        textOf(node).length <= 120 &&
        !node.matches(ROW) &&
        !descendants(node).some((el) => controls.has(el))
      )
        return;
    }
    if (node.localName === "iframe")
      return (flush(), void found.push({ role: "frame", name: "", node: idOf(node) }));
    const record =
      !row &&
      (node.matches(ROW)
        ? isDataRow(node)
        : !node.closest(ROW) && isCard(node) && !descendants(node).some(isCard));
    const block = !isInline(node) || node.localName === "br";
    if (block) flush();
    if (record && piecesOfRow(node)[0] === node && rowText(node))
      found.push({
        role: node.matches(ROW) && isHeaderRow(node) ? "header" : "row",
        name: markedRowText(node),
        row: rowText(node),
      });
    const split = splitRow(node);
    const parts = !split ? childrenOf(node) : split.pieces[0] === node ? split.cells : [];
    if (styleOf(node).opacity !== "0" || node.firstElementChild)
      for (const child of parts) visit(child, record ? rowText(node) : row);
    if (block) flush(roleOf(node) === "heading" ? "heading" : "text");
  };
  // A list that a field in the dialog has opened lies outside the dialog, and on top of it.
  const above = modal
    ? all(LISTS)
        .map((el) => closest(el, floats) ?? el)
        .filter(
          (el) =>
            !holds(modal, el) &&
            !holds(el, modal) &&
            shown(el) &&
            holds(el, elementAt(boxOf(el).left + 9, boxOf(el).top + 9) ?? root),
        )
    : [];
  for (const part of [modal ?? root, ...unique(above)]) visit(part, "");
  flush();
  // A label says nothing that its field does not.
  const named = (index) =>
    [found[index + 1], found[index - 1]].some(
      (other) => other && other.role !== "text" && fold(other.name) === fold(found[index].name),
    );
  const virtual = dataTables()
    .filter(scrollerOf)
    .map(
      (table) =>
        `A table draws ${bodyOf(table).length} of about ${lengthOf(table)} rows; "read_table" and "row" reach them all.`,
    );
  return {
    title: document.title,
    elements: found.filter((one, index) => one.role !== "text" || !named(index)),
    modal: modal ? (titlesOf(modal)[0] ?? "") : null,
    focus: focused() ? idOf(focused()) : 0,
    alerts: unique(alertsNow().map((alert) => alert.text)),
    notes: virtual,
    small: descendants(root).length < 3000,
  };
}
