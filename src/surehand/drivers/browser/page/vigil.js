// Telling a watch that the page's content has changed. Styles, a caret and clocks are no content.

const TIME_OF_DAY = /\d{1,2}:\d\d(:\d\d(\.\d+)?)?/g;
let vigil = null;

function isNews(record) {
  const { type, target, oldValue, addedNodes, removedNodes } = record;
  if (closest(target, "script,style") || vigil.ignore.some((css) => closest(target, css))) return false;
  if (type === "attributes")
    return reappeared(record) || (MEANINGFUL.test(record.attributeName) && matters(record));
  const text = (nodes) => [...nodes].map((node) => node.textContent).join("");
  const [before, after] =
    type === "childList" ? [removedNodes, addedNodes].map(text) : [oldValue, target.data];
  const drawn = type === "childList" && [...addedNodes, ...removedNodes].some((node) => node.nodeType === 1);
  // In a row, a new time may be all that tells of a new message.
  const clock = !closest(target, ROW) && before.replace(TIME_OF_DAY, "") === after.replace(TIME_OF_DAY, "");
  return before === after ? drawn && addedNodes.length !== removedNodes.length : !clock;
}

CALLS.changed = async (ms, ignore) => {
  if (!vigil) {
    ignore.forEach((css) => bySelector(css, document.documentElement));
    // What came before this document was first asked is not known.
    vigil = { ignore, news: true };
    hearers.push((records) => (vigil.news ||= records.some(isNews)) && vigil.wake?.());
  }
  if (!vigil.news) await Promise.race([new Promise((resolve) => (vigil.wake = resolve)), nap(ms)]);
  return vigil.news;
};
CALLS.takeNews = () => void (vigil && (vigil.news = false));
