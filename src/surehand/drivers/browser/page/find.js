// Resolving a target to elements. `purpose` is what the step wants: click, field, read, scope, table or any.

import { guessedName } from "./appearance.js";
import { timeBoxAfter } from "./clock.js";
import {
  all,
  allRendered,
  boxOf,
  closest,
  descendants,
  DOC,
  fold,
  holds,
  idOf,
  innermost,
  mentioning,
  nodeOf,
  shown,
  squeeze,
  textOf,
  unique,
} from "./dom.js";
import { fieldBox, leadsAway } from "./forms.js";
import { SAVE_WORDS } from "./lexicon.js";
import { hasEdges, hasParts, textAround } from "./matching.js";
import { memoized } from "./memos.js";
import {
  controlOf,
  groupNames,
  labelledBy,
  membersOf,
  nameOf,
  namesOf,
  textBefore,
  titlesOf,
} from "./names.js";
import { isCopy, mainPane } from "./panes.js";
import { onTop } from "./pointer.js";
import {
  CHECKS,
  controlsIn,
  dialogOf,
  faceOf,
  fieldsIn,
  isButton,
  isControl,
  isDisabled,
  isField,
  roleOf,
  selectBehind,
  shellOf,
  topModal,
} from "./roles.js";
import {
  headersAbove,
  headersOf,
  isFragment,
  piecesOfRow,
  placesOf,
  preferExact,
  rowOf,
  rowsAt,
  rowsWithCell,
  rowText,
  tableOf,
  withText,
} from "./rows.js";
import { CELL, DIALOG, ROW, TABLE } from "./selectors.js";
import { bodyTable } from "./tables.js";

const SIMILAR_ROLES = {
  button: ["clickable", "file"],
  link: ["clickable"],
  textbox: ["searchbox", "spinbutton"],
  checkbox: ["switch"],
  dialog: ["alertdialog"],
  table: ["grid", "treegrid"],
  cell: ["gridcell"],
  combobox: ["listbox"],
};
export const TEST_IDS = ["data-testid", "data-test-id", "data-test", "data-qa", "data-cy"];
export const SECTIONS = `${DIALOG},${TABLE},form,fieldset,section,article,nav,details,[role],[aria-label],[aria-labelledby]`;
// A match by a control's own name beats one by the words near it, and either beats plain text.
const [OWN, NEAR, OTHER_KIND, PLAIN] = [0, 1, 2, 4];

export class Refusal extends Error {}

function hasRole(el, role) {
  const own = el === topModal() ? "dialog" : roleOf(el);
  return own === role || roleOf(el) === role || !!SIMILAR_ROLES[role]?.includes(own);
}
export function bySelector(selector, scope) {
  try {
    return [...(scope.matches(selector) ? [scope] : []), ...all(selector, scope)];
  } catch {
    throw new Refusal(`"${selector}" is not a CSS selector.`);
  }
}

/** @param {Target} target */
export function scopesOf(target) {
  let scopes = target.within
    ? chosen(target.within, "scope").map((match) => match.el)
    : [document.documentElement];
  if (target.row !== undefined) {
    const rows = scopes.flatMap((scope) =>
      typeof target.row === "number" ? rowsAt(target.row, scope) : rowsWithCell(target.row, scope),
    );
    scopes = unique(rows).flatMap(piecesOfRow);
  }
  if (target.column) {
    const under = (cell) =>
      [...headersAbove(cell), headersAbove(cell).join(" ")].some(
        (name) => fold(name) === fold(target.column),
      );
    const cellsAcross = (row) => placesOf(tableOf(row)).get(row) ?? [];
    scopes = unique(
      scopes.flatMap((scope) => (scope.matches(ROW) ? cellsAcross(scope) : all(CELL, scope))),
    ).filter((cell) => cell && under(cell));
  }
  return scopes;
}

/** The sections that a name can mean: those with that title, else the box around a heading with that text. */
function sectionsNamed(text, scope, fits, isData) {
  const titled = [topModal(), ...all(SECTIONS, scope)].filter(
    (el) => el && holds(scope, el) && !isControl(el) && shown(el) && titlesOf(el).some(fits),
  );
  if (titled.length || text === undefined) return innermost(unique(titled));
  const around = (el) => closest(el, (up) => textOf(up) !== textOf(el) || fieldsIn(up).length > 0);
  return unique(
    withText(text, scope)
      .filter((el) => !isData || fits(textAround(el)))
      .map(
        (el) =>
          (el.hasAttribute("aria-controls") && document.getElementById(el.getAttribute("aria-controls"))) ||
          around(el),
      )
      .filter(Boolean),
  );
}

function byName(target, purpose, scope) {
  const text = target.name ?? target.text ?? target.contains;
  const whole = target.name !== undefined || target.text !== undefined;
  const wanted = fold(text ?? "") || squeeze(text ?? "");
  const fits = (name) => (whole ? (fold(name) || squeeze(name)) === wanted : hasParts(target, name));
  if (purpose === "scope" || purpose === "table") {
    const sections = sectionsNamed(text, scope, fits, !whole && !!target.edges);
    const headed =
      purpose === "table" ? all(TABLE, scope).filter((table) => headersOf(table).flat().some(fits)) : [];
    return [
      ...sections.map((el) => ({ el, rank: headed.length && !el.matches(TABLE) ? PLAIN : OWN })),
      ...headed.map((el) => ({ el, rank: NEAR })),
    ];
  }
  const found = [];
  const pool =
    purpose === "field" ? fieldsIn(scope) : [...(isControl(scope) ? [scope] : []), ...controlsIn(scope)];
  for (const el of pool) {
    const { own, near, shortened = [] } = namesOf(el);
    const kind =
      (purpose === "click" && isField(el) && !CHECKS.has(roleOf(el))) || (purpose === "read" && !isField(el))
        ? OTHER_KIND
        : 0;
    if (own.some(fits)) found.push({ el, rank: OWN + kind });
    // "Password (again)" answers to "Password" only where no field is called just that.
    else if (near.some(fits))
      found.push({ el, rank: NEAR + kind + (whole && shortened.some(fits) ? 0.5 : 0) });
    else if (
      purpose !== "click" &&
      CHECKS.has(roleOf(el)) &&
      membersOf(el)[0] === el &&
      groupNames(el).some(fits)
    )
      found.push({ el, rank: NEAR, group: membersOf(el).length > 1 || roleOf(el) === "radio" });
  }
  if (purpose === "field" || (found.length && !target.role && !target.css && !target.test_id && !topModal()))
    return found;
  const texts = whole
    ? withText(text, scope)
    : innermost(mentioning(wanted, scope).filter((el) => shown(el) && fits(textOf(el)))).filter((el) =>
        hasEdges(textAround(el), target.edges),
      );
  const labelled = allRendered("[aria-label],[title],[alt],[aria-labelledby]", scope).filter(
    (el) =>
      shown(el) &&
      [labelledBy(el), ...["aria-label", "title", "alt"].map((name) => el.getAttribute(name))].some(
        (name) => name && fits(name),
      ),
  );
  const titled = target.role
    ? allRendered("*", scope).filter(
        (el) => hasRole(el, target.role) && !isControl(el) && shown(el) && titlesOf(el).some(fits),
      )
    : [];
  const known = new Set(found.map((match) => match.el));
  const rest = [...texts.filter((el) => purpose === "any" || !isFragment(el) || !whole), ...titled]
    .map((el) => ({ el, rank: PLAIN }))
    .concat(labelled.map((el) => ({ el, rank: PLAIN + 1 })));
  // A snapshot shows such a name, so it must find its control.
  if (whole && !found.length && !rest.length)
    return pool.filter((el) => fits(guessedName(el))).map((el) => ({ el, rank: PLAIN + 2 }));
  return [...found, ...rest.filter(({ el }) => !closest(el, (up) => known.has(up), 6))];
}

function matchesIn(target, purpose, scope) {
  const tests = [];
  if (target.css) tests.push((el) => el.matches(target.css));
  if (target.test_id) tests.push((el) => TEST_IDS.some((name) => el.getAttribute(name) === target.test_id));
  if (target.role) tests.push((el) => hasRole(el, target.role.toLowerCase()));
  const passes = (el) => tests.every((test) => test(el));
  const pool = target.css ? bySelector(target.css, scope) : null;
  if ((target.name ?? target.text ?? target.contains ?? target.matches) === undefined) {
    const found = tests.length
      ? (pool ?? [scope, ...descendants(scope)]).filter((el) => passes(el) && faceOf(el))
      : [scope];
    return found.map((el) => ({ el, rank: OWN }));
  }
  // Text often sits in a child of the element that the other keys describe.
  const partly = (target.contains ?? target.matches) !== undefined;
  const owner = (el) => closest(el, (up) => passes(up) && (partly || up === el || textOf(up) === textOf(el)));
  const found = byName(target, purpose, scope)
    .map((match) => ({ ...match, el: tests.length ? owner(match.el) : match.el }))
    .filter((match) => match.el);
  const alsoContains = partly && (target.name ?? target.text) !== undefined;
  const textsOf = (el) => [nameOf(el), textOf(el), `${nameOf(el)} ${textOf(el)}`];
  return found.filter(({ el }) => !alsoContains || textsOf(el).some((text) => hasParts(target, text)));
}

/** What the step should act on, given the element that the target names. */
export function actedOn(match, purpose) {
  const { el } = match;
  if (purpose === "table")
    return unique(
      [el.matches(TABLE) ? [el] : all(TABLE, el).filter(shown)].flat().map(bodyTable).map(mainPane),
    ).map((one) => ({ ...match, el: one }));
  if (purpose === "field") {
    const field = selectBehind(el) ?? (isField(el) ? el : controlOf(el));
    if (field) return [{ ...match, el: field }];
    const inside = fieldsIn(el).filter(
      (one) => !el.matches(ROW) || !CHECKS.has(roleOf(one)) || fieldsIn(el).length === 1,
    );
    if (inside.length > 1 && membersOf(inside[0]).length === inside.length)
      return [{ ...match, el: inside[0], group: true }];
    return inside.length ? inside.map((one) => ({ ...match, el: one })) : el.matches(CELL) ? [match] : [];
  }
  if (purpose !== "click" || isControl(el)) return [match];
  // Policy judges the control that the click will reach, not the words on it.
  const only = el.matches(CELL) && controlsIn(el).length === 1 ? controlsIn(el)[0] : null;
  const around = closest(
    el,
    (up) =>
      (isControl(up) && roleOf(up) !== "clickable") ||
      (up.localName === "label" && !!up.control && !!faceOf(up.control)),
  );
  return [{ ...match, el: only ?? (around && controlOf(around)) ?? around ?? el }];
}

/** Two controls that do the same thing, such as Save above and below a form, have the same key. */
export function effectKey(el) {
  if (roleOf(el) === "link" && leadsAway(el)) return `link ${el.href}`;
  if (!isButton(el) || rowOf(el)) return idOf(el);
  const handler = el.getAttribute("onclick") ?? "";
  if (el.form && el.type === "submit")
    return `submit ${idOf(el.form)} ${el.name} ${el.value} ${el.formAction} ${handler}`;
  const saves = SAVE_WORDS.test(fold(nameOf(el)));
  return saves && fieldBox(el) ? `save ${idOf(fieldBox(el))} ${handler}` : idOf(el);
}

function distance(one, other) {
  const [a, b] = [boxOf(faceOf(one) ?? one), boxOf(faceOf(other) ?? other)];
  const gap = (start, end, from, to) => Math.max(0, from - end, start - to);
  // The same line counts for more than the same column.
  return Math.hypot(gap(a.left, a.right, b.left, b.right) / 4, gap(a.top, a.bottom, b.top, b.bottom) * 2);
}
function nearest(matches, anchors) {
  if (anchors.length !== 1) return anchors.length ? matches : [];
  const anchor = anchors[0].el;
  // The page's own grouping decides before its geometry does.
  const box = closest(anchor, (up) => matches.some(({ el }) => holds(up, el)));
  const close = matches.filter(
    ({ el }) => holds(box, el) && (!rowOf(anchor) || !rowOf(el) || rowOf(el) === rowOf(anchor)),
  );
  const least = Math.min(...close.map(({ el }) => distance(el, anchor)));
  return close.filter(({ el }) => distance(el, anchor) < least + 1);
}

/** The best matches in page order, each with a `rank` that can be compared between frames. */
export function candidates(target, purpose) {
  let matches = scopesOf(target).flatMap((scope) => {
    const found = matchesIn(target, purpose, scope)
      .flatMap((match) => actedOn(match, purpose))
      .filter(({ el }) => !isCopy(el));
    // A row's controls are its own, not those of a record inside it.
    return target.row === undefined
      ? found
      : found.filter(
          ({ el }) =>
            !rowOf(el) || !holds(scope, rowOf(el)) || rowOf(el) === scope || !rowsBeside(el, target.row),
        );
  });
  const modal = topModal();
  const layer = ({ el }) => (!modal ? 10 : holds(modal, el) || holds(el, modal) ? 0 : onTop(el) ? 10 : 20);
  matches = matches.map((match) => ({ ...match, rank: match.rank + layer(match) }));
  const best = matches.reduce((least, match) => Math.min(least, match.rank), Infinity);
  matches = [
    ...new Map(matches.filter((match) => match.rank === best).map((match) => [match.el, match])).values(),
  ];
  if (target.near) matches = nearest(matches, chosen(target.near, "any"));
  if (target.nth) return matches;
  const ofThatRole = matches.filter(({ el }) => roleOf(el) === target.role?.toLowerCase());
  const othersAreGuessed = matches.every((one) => ofThatRole.includes(one) || roleOf(one.el) === "clickable");
  if (ofThatRole.length && othersAreGuessed) matches = ofThatRole;
  const text = target.name ?? target.text;
  if (text !== undefined && target.row === undefined && matches.every(({ el }) => !isField(el)))
    matches = preferExact(matches, text, ({ el }) => [nameOf(el)]);
  if (matches.length < 2) return matches;
  if (purpose === "field" && matches.length === 2 && timeBoxAfter(matches[0].el) === matches[1].el)
    return [matches[0]];
  const twins = Map.groupBy(matches, ({ el }) => (el.matches(ROW) ? piecesOfRow(el)[0] : effectKey(el)));
  return [...twins.values()].map((same) => same.find(({ el }) => !isDisabled(el)) ?? same[0]);
}
const rowsBeside = (el, row) => typeof row === "number" || !withText(row, rowOf(el)).length;

/** @type {(target: Target, purpose: Purpose) => { el: PageElement, rank: number, group?: boolean }[]} */
export function chosen(target, purpose) {
  const matches = target.ref
    ? resolveRef(target.ref).map((el) => ({ el, rank: 0 }))
    : candidates(target, purpose);
  return target.nth ? [matches.at(target.nth > 0 ? target.nth - 1 : target.nth)].filter(Boolean) : matches;
}

/** A control's role, name, row and dialog or heading. It changes when a node is reused for another record. */
export function identityOf(el) {
  const dialog = dialogOf(el);
  const about = dialog
    ? fieldsIn(dialog).length
      ? titlesOf(dialog)[0]
      : textOf(dialog).slice(0, 300)
    : pageHeading();
  const name = !isField(el) ? nameOf(el).slice(0, 300) : (namesOf(el).own[0] ?? textBefore(shellOf(el)));
  return [roleOf(el), name, rowText(rowOf(el)), about ?? ""].join("\n");
}
export const pageHeading = memoized(() => all("h1").filter(shown).map(textOf).join(" "));

/** The element of a ref: the same node if it is still the same control, else the only one with its identity. */
export function resolveRef({ doc, node, identity, alone }) {
  const el = doc === DOC ? nodeOf(node) : null;
  if (el && faceOf(el) && identityOf(el) === identity) return [el];
  const [role] = identity.split("\n");
  const alike = alone
    ? controlsIn(document.documentElement).filter(
        (one) => roleOf(one) === role && identityOf(one) === identity,
      )
    : [];
  return alike.length === 1 ? alike : [];
}

/** For a target that matches nothing: the names that are there, and whether it is there but hidden. */
export function misses(target, purpose) {
  const root = document.documentElement;
  if (target.within && !chosen(target.within, "scope").length) return { lacks: "within", names: [] };
  if (target.row !== undefined && !scopesOf({ ...target, column: undefined }).length)
    return { lacks: "row", names: [] };
  if (target.column && !scopesOf(target).length)
    return { lacks: "column", names: all(TABLE).flatMap((table) => headersOf(table).flat()) };
  const text = target.name ?? target.text;
  const pool = (purpose === "field" ? fieldsIn(root) : controlsIn(root)).slice(0, 400);
  const groups = pool.filter((el) => CHECKS.has(roleOf(el)) && membersOf(el)[0] === el).flatMap(groupNames);
  const hidden =
    !!text && all("label,button,a,[role]").some((el) => !shown(el) && fold(el.textContent) === fold(text));
  return { names: unique([...pool.map(nameOf), ...groups]).filter(Boolean), hidden };
}
