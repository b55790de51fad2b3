// The calls that Python makes, and their replies. `replies.py` declares the replies that Python reads by key.

type Purpose = "click" | "field" | "read" | "table" | "scope" | "any";
/** What a field holds: a text, a list of choices, or a yes or no. */
type Content = string | string[] | boolean;
type Held = { content: Content } | null;
type Point = { x?: number; y?: number; blocker?: string };
type WindowPoint = { x: number; y: number; layer: number; shown: boolean; blocker: string };
type Timer = [id: number, delay: number];
type Control = { name: string; row: string };
type Baseline = { errors: string[]; text?: string; control?: Control };
type Fill = { doc: string; node: number; group: boolean; target: Target | null };
type Before = {
  fills: (Fill & { content: Content; old: Content })[];
  control: Control | null;
  text: string;
  values: string[];
};
type Ref = { doc: string; node: number; identity: string; alone: boolean };
type Selectors = Record<string, string>;
type Extracted = Record<string, string | string[] | null>;
type Choice = { node?: number; label: string; value: string; disabled: boolean; checked: boolean };
type Side = { native: number; items: Choice[] };
type ClockStep = { node: number; text?: string };
type Started = Point & { standing?: Baseline; held?: Held[] };
type Typed = {
  content?: Content;
  offers?: boolean;
  asked?: boolean;
  lacks?: boolean;
  sent?: string;
  refused?: string;
};
type FillStarted = { editor?: Facts; blocker?: string };

interface Target extends Partial<Record<"name" | "text" | "role" | "css" | "test_id" | "column", string>> {
  contains?: string;
  edges?: string;
  matches?: string;
  row?: string | number;
  nth?: number;
  within?: Target;
  near?: Target;
  ref?: Ref;
}

interface Facts extends Point {
  node: number;
  group: boolean;
  rank: number;
  name: string;
  role: string;
  row: string;
  states: string[];
  identity: string;
  about?: string;
  credential?: string;
  field?: FieldFacts;
  form?: FormFacts;
  values?: Record<string, string>;
  inDialog?: boolean;
  leadsAway?: boolean;
  lines?: boolean;
  control?: boolean;
}
interface FormFacts extends Record<"credentials" | "browses" | "identified" | "search", boolean> {
  submits: string;
  fields: string[];
  title: string;
}
interface FieldFacts
  extends
    Record<"widget" | "type" | "pattern" | "name" | "id" | "language", string>,
    Record<"multiple" | "readonly" | "keyed" | "invalid" | "suggests" | "typeAhead" | "search", boolean> {
  content: Content;
  choices: Choice[];
  unfinished: string[];
  limit: number;
  samples?: string[];
  samplesBeside?: string[];
  picker?: boolean;
  captioned?: boolean;
  numeric?: boolean;
}
interface Options extends Record<"open" | "multiple" | "moving" | "loading" | "busy" | "scrolls", boolean> {
  options: (Choice &
    Record<"left" | "right" | "indent" | "opener", number> &
    Record<"plain" | "branch", boolean>)[];
  search: number;
}
interface Effects
  extends
    Partial<Record<"errors" | "remarks" | "complaints" | "successes" | "marked" | "text", string[]>>,
    Partial<
      Record<"signIn" | "leaving" | "submitted" | "dialog" | "socket" | "asksMore" | "listening", boolean>
    > {
  fresh: boolean;
  ready: boolean;
  background: string[];
  workers: string[];
  held: Held[];
  caused?: string[];
  flying?: string[];
  form?: string;
  changed?: string;
  scheduled?: number;
  timers?: Timer[];
  progress?: number;
  message?: { url: string; text: string } | null;
}
interface CalendarStep extends Partial<Record<"moving" | "last" | "disabled", boolean>> {
  waits?: string;
  at?: string;
  node?: number;
}

type Later<Reply> = Reply | Promise<Reply>;
/** A call about an element, which may have gone. */
type OnNode<Given extends unknown[], Reply> = (
  node: number,
  ...given: Given
) => Later<Reply | { gone: true }>;
/** The same, where the element must still be the control that was resolved. */
type OnSame<Given extends unknown[], Reply> = OnNode<[identity: string, ...Given], Reply>;
type AfterTyping = [patience: number, limit: number, stay: boolean];

interface Calls {
  // Finding.
  find(
    target: Target | null,
    purpose: Purpose,
    fills: Fill[],
  ): { count: number; held: Held[]; rank?: number; others?: Facts[]; parsed?: boolean; found?: Facts | null };
  misses(target: Target, purpose: Purpose): { names: string[]; lacks?: string; hidden?: boolean };
  framesWithin(target: Target): number[];
  seek(target: Target): Promise<boolean>;
  noteMatches(results: [pattern: string, text: string, found: boolean][]): void;
  under(x: number, y: number, purpose: Purpose): Facts | null;
  edges: OnNode<[reveal: boolean], number[]>;
  canvases(): number[][];
  focus(enter: boolean, fills: Fill[]): { held: Held[]; found?: Facts; active?: boolean; content?: Content };
  targets: OnNode<[group: boolean, purpose: Purpose, most: number], { targets: Target[] }>;
  surroundings: OnNode<[], { name: string; targets: Target[] }>;
  fingerprints(target: Target, purpose: Purpose): { matches: number; controls: { node: number }[] } | null;
  // Clicks and keys.
  begin(number: number): Started;
  startClick: OnSame<[number: number, fills: Fill[]], Started>;
  startKeys: OnSame<[number: number, fills: Fill[]], Started>;
  startTyping: Calls["startKeys"];
  endClick(): { refused: string; state: string };
  typingStopped(): { stopped: boolean };
  strayText(doc: string, node: number, text: string, since: number): string;
  aimAt: OnNode<[label: string | null], Point>;
  point: OnNode<[centre?: boolean], Point>;
  dropPoint: OnSame<[], Point>;
  beside: OnNode<[goal: number, side: string], Point | { gone: boolean }>;
  neighbour: OnNode<[goal: number, side: string], { there: boolean; neighbour: string } | { gone: boolean }>;
  holdSubmit(): void;
  disarm(): string;
  scroll(node: number, direction: string, amount: number | null): Promise<number>;
  // Fields.
  startFill: OnSame<[number: number, typing: boolean], FillStarted>;
  fillText: OnSame<[number: number, text: string, ...AfterTyping], FillStarted | Typed>;
  startAnd: OnSame<[number: number, name: string, ...rest: unknown[]], Held>;
  takeFocus: OnNode<[], { blocker?: string }>;
  typed: OnNode<AfterTyping, Typed>;
  leave: OnNode<[group: boolean, popups: boolean], Held>;
  content: OnNode<[group: boolean], Typed>;
  codeBoxes: OnNode<[count: number], { found: Facts[] }>;
  contentInView(node: number): Content | null;
  field: OnSame<[group: boolean], FieldFacts>;
  setValue: OnNode<[value: string], Held>;
  pickDate: OnNode<[moment: string], Held>;
  select: OnNode<[indexes: number[], labels: string[]], Held>;
  editor(): { found?: Facts };
  options: OnNode<[], Options>;
  scrollList: OnNode<[toTop: boolean], boolean>;
  clearButton: OnNode<[], { node: number }>;
  remover: OnNode<[label: string], { node: number }>;
  calendar: OnNode<[year: number, month: number, day: number], CalendarStep>;
  clock: OnNode<[hour: number, minute: number, second: number], { steps: ClockStep[] }>;
  pickerButton: OnNode<[], { node: number; disabled: boolean }>;
  rangeEnd: OnNode<[], { found?: Facts }>;
  timeBox: OnNode<[], { found?: Facts }>;
  sides: OnNode<[], { sides: Side[] }>;
  mover: OnNode<[adds: boolean], { node: number }>;
  uploader: OnNode<[], { found?: Facts }>;
  // Reading.
  read: OnNode<[group: boolean, attribute: string | null, labelled: boolean], { value: Content | null }>;
  table: OnNode<[limit: number | null], { headers: string[]; rows: string[][]; gap: boolean }>;
  morePages: OnNode<[], string>;
  listPage(): Promise<object> | null;
  scrollToListEnd(): boolean;
  closeCalendarOverPage(): Promise<void>;
  nextPage(): { node: number; identity: string } | null;
  traits(seen: Record<string, { doc: string; node: number }>, fields: string[]): Record<string, object>;
  madeDocument(): Promise<Record<"name" | "type" | "data", string> | null>;
  extract(
    firsts: Selectors,
    lists: Selectors,
    each: string | null,
    limit: number | null,
  ): Extracted | Extracted[];
  summary(): { title: string; text: string; links: object[]; forms: object[]; meta: object } | null;
  observe(): Promise<{
    title: string;
    elements: object[];
    modal: string | null;
    focus: number;
    alerts: string[];
  } | null>;
  inspect(onlySpinners: boolean): { title: string; modal: boolean; parts: object[] } | null;
  shownRecord(wanted: {
    labels: string[];
    names: string[];
    starts: string[];
    since: number;
  }): { address: string; new: boolean; fetched: boolean } | null;
  boxes(refs: Record<string, Ref>): (string | number)[][];
  textBoxes(whole: boolean): { boxes: (string | number)[][]; scroll: number[] };
  text(text: string, inRecord?: string, inProse?: string): Promise<{ marks: string[]; seen: string }>;
  visible(target: Target): { marks: string[]; enabled: boolean };
  address(): string;
  screenState(): (string | number)[] | null;
  signIn(): boolean;
  tone(text: string): string;
  fieldAlerts(): string[];
  // Effects and waiting.
  effects(number: number, fills: Fill[], before?: Before): Promise<Effects>;
  activity(): { busy: boolean; timers: Timer[]; progress: number; flying: string[]; workers: string[] };
  unfinished(): string[];
  causeOf(request: string): string;
  passMessages(allowed: boolean): void;
  settle(patience: number, limit: number): Promise<void>;
  nextActivity(ms: number): Promise<void>;
  inWindow(x: number, y: number): WindowPoint | null;
  loaded(limit: number): Promise<boolean>;
  changed(ms: number, ignore: string[]): Promise<boolean>;
  resetChanged(): void;
  flush(): void;
  storage(): Record<string, unknown>;
  store(items: Record<string, string>): void;
}
