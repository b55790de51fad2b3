// Answers about the page are kept until `clearMemos`, which must be called whenever it may have changed.

let turn = 0;
const newGeneration = () => ({ number: ++turn, at: performance.now(), outdated: false });
let generation = newGeneration();
export const clearMemos = () => void (generation = newGeneration());

/** @type {(stamp: () => number) => <Key, Answer>(compute: (key?: Key) => Answer) => (key?: Key) => Answer} */
const memoizedFor = (stamp) => (compute) => {
  let [known, number] = [new Map(), 0];
  return (key) => {
    if (number !== stamp()) ((known = new Map()), (number = stamp()));
    const answers = known;
    let answer = answers.get(key);
    if (answer === undefined) answers.set(key, (answer = compute(key)));
    return answer;
  };
};
export const memoized = memoizedFor(() => generation.number);
/** For what no later call may use, as the place of something that slides or scrolls. */
export const memoizedInCall = memoizedFor(() => turn);

// A style can change with no mutation, so a call uses the answers of those before it for no longer than this.
const REUSED_FOR_MS = 50;
let suspended = null;
/** Clears the memos, but lets `resumeMemos` take them up. */
export const suspendMemos = () => ((suspended = generation), clearMemos());
/** Takes up the memos of the last call, if they are recent and the page has done nothing since. */
export function resumeMemos() {
  clearMemos();
  if (suspended && !suspended.outdated && performance.now() - suspended.at < REUSED_FOR_MS)
    generation = suspended;
  suspended = null;
}
/** The page has changed or had input. The call under way keeps its memos, but no later one gets them. */
export function outdateMemos() {
  generation.outdated = true;
  suspended = null;
}
