// Matching a part of a text. The driver makes the patterns for data, and runs those that a flow wrote.

import { closest, fold, squeeze, textOf, tidy } from "./dom.js";
import { memoized } from "./memos.js";
import { isFragment } from "./rows.js";

const compiled = memoized((pattern) => new RegExp(pattern, "u"));
export const hasEdges = (text, edges) =>
  !edges || compiled(edges).test(tidy(text.normalize("NFKC").toLowerCase()));

const MOST_TESTED = 50_000;
const tested = new Map();
const untested = new Map();
/** Whether the driver has found a pattern in a text. A text that it has not seen is listed for it. */
function isMatch(pattern, text) {
  const key = `${pattern}\0${text}`;
  if (!tested.has(key)) untested.set(key, [pattern, text]);
  return !!tested.get(key);
}
export function takeUntested() {
  const pairs = [...untested.values()];
  untested.clear();
  return pairs;
}
export function noteMatches(results) {
  if (tested.size > MOST_TESTED) tested.clear();
  for (const [pattern, text, found] of results) tested.set(`${pattern}\0${text}`, found);
}

/** Whether a text passes a target's `contains` and `matches`. */
export const hasParts = ({ contains, edges, matches }, text) =>
  (contains === undefined ||
    (squeeze(text).includes(fold(contains) || squeeze(contains)) && hasEdges(text, edges))) &&
  (matches === undefined || isMatch(matches, text));

/** An element's text, with the rest of the line where it is only a stressed or highlighted part of one. */
export const textAround = (el) => textOf(closest(el, (up) => !isFragment(up)));
