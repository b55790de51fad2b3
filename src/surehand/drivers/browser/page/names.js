// What a person would call a control: its own label, or else the words beside it.

import {
  all,
  classOf,
  closest,
  descendants,
  holds,
  isInCollapsed,
  linesOf,
  parentOf,
  shown,
  styleOf,
  textOf,
  unique,
  unlabel,
} from "./dom.js";
import { dualLists } from "./dual.js";
import { isPopupPart, leadsAway } from "./forms.js";
import { kitPattern, ofKits } from "./kits.js";
import { NEXT_NAMES } from "./lexicon.js";
import { memoized } from "./memos.js";
import { leadsToNextPage } from "./pager.js";
import {
  CHECKS,
  drawnSelects,
  faceOf,
  fieldsIn,
  floats,
  inLabelledSelect,
  isButton,
  isEditor,
  isField,
  isUsable,
  NATIVE_FIELD,
  roleOf,
  shellOf,
} from "./roles.js";
import { columnOf } from "./rows.js";
import { DIALOG } from "./selectors.js";

export const ICON_TEXT = new RegExp(kitPattern("iconTextClass"));
export const isDecoration = (el) => el.getAttribute("aria-hidden") === "true" || ICON_TEXT.test(classOf(el));
const ICON_CLASS = new RegExp(
  `(?:^|\\s)(?:icon|${kitPattern("iconPrefix")})-(?!solid|regular|fw|lg|sm|xs|only|btn|button)([a-z][a-z-]+)`,
);

/** A label's words, without those of the widget that it wraps. */
function labelText(label) {
  const widget = (el) =>
    el !== label &&
    (el.matches("button,ul,[role=listbox],[role=combobox]") ||
      ICON_TEXT.test(classOf(el)) ||
      isEditor(el) ||
      drawnSelects().some((one) => faceOf(one) === el));
  return unlabel(isInCollapsed(label) ? label.textContent : linesOf(label, widget).join(" "));
}
/** The words of a label that holds a link such as "Clear", without it. Nothing for any other label. */
function withoutCommands(label) {
  const links = all("a", label).filter((one) => !leadsAway(one) && textOf(one));
  return links.length ? linesOf(label, (one) => links.includes(one)).join(" ") : "";
}
const fieldsById = memoized((root) =>
  Map.groupBy(root.querySelectorAll("input,select,textarea"), (el) => el.id),
);
/** The fields that have an element's id. Repeated parts of a form often have the same. */
const sharing = (el) => (el.id && fieldsById(el.getRootNode()).get(el.id)) || [];
const labelsFor = (root, id) => [...root.querySelectorAll(`label[for="${CSS.escape(id)}"]`)];
/** The field of a label. Of several with its id, the browser would take the first, wherever the label stands. */
export function controlOf(label) {
  const twins = (label.htmlFor && fieldsById(label.getRootNode()).get(label.htmlFor)) || [];
  if (twins.length < 2) return label.control;
  const box = closest(label, (up) => twins.some((one) => up.contains(one))) ?? label.getRootNode();
  const [near, labels] = [twins.filter((one) => box.contains(one)), labelsFor(box, label.htmlFor)];
  if (near.length === labels.length) return near[labels.indexOf(label)];
  const follows = (one) => label.compareDocumentPosition(one) & Node.DOCUMENT_POSITION_FOLLOWING;
  const usable = near.some(shown) ? near.filter(shown) : near;
  return usable.find(follows) ?? usable.at(-1);
}
export function labelledBy(el) {
  const sources = (el.getAttribute("aria-labelledby") ?? "")
    .split(/\s+/)
    .map((id) => id && el.getRootNode().getElementById(id));
  return sources
    .filter((one) => one && !(isField(el) && holds(el, one)))
    .map(labelText)
    .join(" ");
}
export function pictureName(el) {
  for (const one of [el, ...descendants(el)]) {
    const name =
      one.getAttribute("alt") ||
      one.getAttribute("aria-label") ||
      (one.localName === "title" && one.textContent) ||
      one.getAttribute("title");
    if (name) return name;
  }
  return "";
}
export const iconName = (el) =>
  [el, ...descendants(el)]
    .map((one) => ICON_CLASS.exec(classOf(one))?.[1])
    .find(Boolean)
    ?.replace(/-/g, " ");
export const hasLetters = (text) => /\p{L}/u.test(text);
export const hasField = (node) =>
  node.nodeType === 1 && ((isField(node) && isUsable(node)) || fieldsIn(node).length > 0);

const TOOLBAR = "[role=toolbar],[class*=toolbar]";
const LONGEST_LABEL = 80;
const NOTHING = { text: "", node: null };
/** Whether an element is a row of controls, as an editor's tabs and menus are. */
function isControlRow(el) {
  if (textOf(el).length > LONGEST_LABEL * 2) return false;
  const controls = descendants(el).filter((one) => isButton(one) && shown(one) && textOf(one));
  return controls.length > 1 && !hasLetters(linesOf(el, (one) => controls.includes(one)).join(""));
}
/** The text that comes before a field, in its own line, cell or form item. */
export const textBefore = (start) => wordsBefore(start).text;
function wordsBefore(start) {
  for (let node = start, levels = 0; node && levels < 12; node = parentOf(node), levels++) {
    if (node !== start && node.matches(`form,body,fieldset,tbody,table,${DIALOG},${TOOLBAR}`)) break;
    if (node !== start && dualLists().has(node)) break;
    for (let before = node.previousSibling; before; before = before.previousSibling) {
      if (before.matches?.(NATIVE_FIELD) && faceOf(before) === start) continue;
      const owner = before.localName === "label" && controlOf(before);
      if (
        owner &&
        faceOf(owner) &&
        !holds(start, faceOf(owner)) &&
        !(CHECKS.has(roleOf(start)) && membersOf(start).includes(owner))
      )
        return NOTHING;
      if (before.nodeType === 1 && (isButton(before) || before.matches(TOOLBAR))) continue;
      if (hasField(before)) return NOTHING;
      if (before.nodeType === 1 && isControlRow(before)) continue;
      const text = unlabel(
        before.nodeType === 1
          ? linesOf(before, isDecoration).join(" ")
          : before.nodeType === 3
            ? before.data
            : "",
      );
      if (hasLetters(text)) return text.length <= LONGEST_LABEL ? { text, node: before } : NOTHING;
    }
  }
  return NOTHING;
}
const OUTLINE = "h1,h2,h3,h4,h5,h6,[role=heading]";
const isSentence = (text) => /(\S+ ){4}.*[.!]$|.{10}[。！]$/.test(text);
/** Whether words before a field are about more than the field: a heading, or a sentence. */
const isAboutMore = ({ text, node }) =>
  isSentence(text) || (node?.nodeType === 1 && (node.matches(OUTLINE) || all(OUTLINE, node).length > 0));

/** The legend of a fieldset that holds only this field, or only the boxes of one code. */
function legendOf(el) {
  const set = closest(el, "fieldset");
  const fields = set ? fieldsIn(set).filter((one) => one === el || one.type !== "file") : [];
  const alone = fields[0] === el && (fields.length === 1 || fields.every((one) => one.maxLength === 1));
  const legend = alone && set.querySelector(":scope > legend");
  return legend ? textOf(legend) : "";
}

/** The hidden text area that an editor stands for. It keeps the label, and the name that is sent. */
const areaBehind = memoized((el) => {
  if (!isEditor(el)) return null;
  const hidden = (one) => !!one?.matches("textarea") && !shown(one);
  const around = closest(el, (up) => [up.previousElementSibling, up.nextElementSibling].some(hidden), 7);
  const alone = around && !fieldsIn(around).some((one) => one !== el && isEditor(one));
  return (alone && [around.previousElementSibling, around.nextElementSibling].find(hidden)) || null;
});
/** The editor that has taken the place of a text area. */
export const editorFor = (el) =>
  el.localName === "textarea" && !shown(el)
    ? fieldsIn(parentOf(el)).find((one) => areaBehind(one) === el)
    : null;

/** For a picker that shows its own name in bold, as in a sidebar: that name, and the box below with its choices. */
export const pickerCaption = memoized((el) => {
  if (el.matches(NATIVE_FIELD) || roleOf(el) !== "combobox" || dualLists().has(el)) return null;
  const lines = linesOf(el, (one) => one !== el && (isPopupPart(one) || isDecoration(one)));
  const words = lines.length === 1 && [el, ...descendants(el)].findLast((one) => textOf(one) === lines[0]);
  if (!words || +styleOf(words).fontWeight < 600 || labelledBy(el) || el.labels?.length) return null;
  const before = wordsBefore(el);
  if (before.text && !isAboutMore(before) && before.node.parentNode === el.parentNode) return null;
  let chosen = el.nextElementSibling;
  while (chosen && (chosen.matches("[role=listbox],[role=menu],input,script") || floats(chosen)))
    chosen = chosen.nextElementSibling;
  return chosen && !hasField(chosen) && !chosen.matches("label") ? { name: lines[0], chosen } : null;
});
function textAfter(el) {
  for (
    let node = el, levels = 0;
    node && levels < 2 && !node.matches("td,th");
    node = parentOf(node), levels++
  )
    for (let after = node.nextSibling; after; after = after.nextSibling) {
      if (hasField(after) || after.localName === "br") return "";
      if (textOf(after)) return textOf(after).length <= 80 ? unlabel(textOf(after)) : "";
    }
  return "";
}

const TOOLTIPS = ["title", ...ofKits("tooltipAttribute")];
const distinct = (names) => unique(names.map((name) => name && unlabel(name)).filter(Boolean));
/** An element's names: those that it has as its own, then those that only stand near it. */
export const namesOf = memoized((el) => {
  const stated = [labelledBy(el), el.getAttribute("aria-label")];
  const title = TOOLTIPS.map((name) => el.getAttribute(name)).find((text) => text !== null);
  if (!isField(el)) {
    const words =
      el.localName === "input"
        ? el.value || el.alt || (el.type === "submit" ? "Submit" : "")
        : linesOf(el, (one) => one !== el && isDecoration(one)).join(" ");
    const own = distinct(
      hasLetters(words) || !stated.some(Boolean) ? [words, ...stated] : [...stated, words],
    );
    const lines = el.firstElementChild ? linesOf(el) : [];
    return {
      own,
      near: distinct([
        title,
        lines.join(" "),
        lines[0],
        ...(hasLetters(words)
          ? []
          : [pictureName(el), ...(leadsToNextPage(el) ? NEXT_NAMES : []), iconName(el)]),
        // "Next »" and "+ New" answer to their words.
        hasLetters(words) && words.replace(/^[\s«‹←+＋]+|[\s»›>→▸▾▼…]+$/g, ""),
      ]),
    };
  }
  const labels = [
    ...(el.labels ?? [closest(el, "label")]),
    ...(areaBehind(el)?.labels ?? []),
    ...(el.id && (!el.labels || sharing(el).length > 1) ? labelsFor(el.getRootNode(), el.id) : []),
  ].filter(
    (label) => label && (label.htmlFor !== el.id || sharing(el).length < 2 || controlOf(label) === el),
  );
  const check = CHECKS.has(roleOf(el));
  const content = check && !el.matches("input") && roleOf(el) !== "switch" ? textOf(el) : "";
  const labelled = distinct([
    inLabelledSelect(el) && stated[1],
    ...(check ? [] : labels.map(withoutCommands)),
    ...labels.map(labelText),
    stated[0],
    content,
  ]);
  const host = el.getRootNode().host;
  const shell = shellOf(el);
  const after = check && !labelled.length && (textAfter(shell) || (shell !== el && textOf(shell)));
  const before = labelled.length || after ? NOTHING : wordsBefore(shell);
  const vague = isAboutMore(before);
  const beside = labelled.length
    ? []
    : [
        pickerCaption(el)?.name,
        after,
        columnOf(el),
        !vague && before.text,
        host?.getAttribute("label"),
        legendOf(el),
      ];
  const hints = [
    el.getAttribute("placeholder"),
    el.getAttribute("data-placeholder"),
    areaBehind(el)?.placeholder,
    vague && before.text,
    title,
    el.type === "file" && shell !== el && textOf(shell),
  ];
  // "Email (optional)" answers to "Email".
  const bare = [...labelled, ...beside, before.text].map(
    (name) => name && name.replace(/\s*[(（][^()（）]*[)）]$/, ""),
  );
  const firstLines = labels.map((label) => linesOf(label)[0]);
  return {
    own: distinct([...labelled, stated[1]]),
    near: distinct([...beside, ...hints, ...bare, ...firstLines]),
    shortened: distinct(bare).filter((name) => ![...beside, ...hints].includes(name)),
  };
});
export function nameOf(el) {
  const { own, near } = namesOf(el);
  // A consent box is rightly called by its whole sentence, and a survey's field by its question.
  if (!isField(el) || CHECKS.has(roleOf(el))) return own[0] ?? near[0] ?? "";
  const fits = (most) => (name) => name.length <= most;
  return own.find(fits(LONGEST_LABEL * 2)) ?? near.find(fits(LONGEST_LABEL)) ?? "";
}

/** The radio buttons or checkboxes that answer one question together with this one. */
export const membersOf = memoized((el) => {
  const role = roleOf(el);
  const alike = (scope) => fieldsIn(scope).filter((one) => roleOf(one) === role);
  if (role === "switch") return [el];
  const named = el.name
    ? (namedChecks(el.form ?? document.documentElement).get(`${role} ${el.name}`) ?? [])
    : [];
  if (named.length > 1) return named;
  const group = closest(
    el,
    (up) =>
      up.matches("[role=radiogroup],[role=group],fieldset") ||
      /(radio|checkbox)-?group(\s|$)/i.test(classOf(up)),
    6,
  );
  if (group && alike(group).length === fieldsIn(group).length) return alike(group);
  if (role === "radio") return alike(closest(el, (up) => alike(up).length > 1, 3) ?? parentOf(el));
  const line = parentOf(closest(el, "label") ?? el);
  return line && !line.matches("form,body") && alike(line).length === fieldsIn(line).length
    ? alike(line)
    : [el];
});
const namedChecks = memoized((scope) =>
  Map.groupBy(
    fieldsIn(scope).filter((el) => CHECKS.has(roleOf(el))),
    (el) => `${roleOf(el)} ${el.name}`,
  ),
);

/** The question that a group answers. The group is known by its first member. */
export const groupNames = memoized((first) => {
  const members = membersOf(first);
  const group = closest(first, "[role=radiogroup],[role=group],fieldset", 8);
  const whole = group && fieldsIn(group).length === members.length;
  const stated = whole
    ? [labelledBy(group), group.getAttribute("aria-label"), group.querySelector("legend")?.textContent]
    : [];
  const ownLabel = [...(first.labels ?? [])].find(
    (label) => label.contains(first) || label.nextElementSibling === first,
  );
  return distinct([
    ...stated,
    textBefore(ownLabel && labelText(ownLabel) === nameOf(first) ? ownLabel : shellOf(first)),
  ]);
});

const HEADINGS = "h1,h2,h3,h4,h5,h6,legend,caption,summary,[role=heading],[class*=title],[class*=header]";
/** The names of a dialog, form, table or section. */
export function titlesOf(el) {
  const before = el.previousElementSibling;
  const heading = all(HEADINGS, el).find((one) => shown(one) && textOf(one));
  const above =
    before?.matches(HEADINGS) && el.matches("table,form,ul,ol,[role=grid],[role=table]")
      ? textOf(before)
      : "";
  return distinct([
    labelledBy(el),
    el.getAttribute("aria-label"),
    heading && linesOf(heading, (one) => one.matches("button"))[0],
    above,
  ]);
}
