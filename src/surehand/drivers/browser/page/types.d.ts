// The types that the page's modules share.

/** What Python gives the page. Only `lexicon.js` reads it. */
declare const INJECTED: {
  word: Record<string, string>;
  folded: Record<string, string>;
  nextPageNames: string[];
};

/** Any element. What only some kinds have, such as a field's `value`, may be missing. */
type PageElement = HTMLElement & Partial<HTMLInputElement> & Partial<Pick<HTMLSelectElement, "options">>;

/** The action that a piece of the page's code runs for, and through how many timers. */
type Cause = { epoch: number; depth: number };

/** The action under way, the page as it was when it began, and what has been seen since. */
interface Action {
  /** When it began, in milliseconds since 1970. 0 before the first. */
  number: number;
  el?: PageElement | null;
  // As it began.
  alerts?: Set<string>;
  asked?: PageElement[];
  checked?: boolean;
  dialogs?: PageElement[];
  empty?: PageElement[];
  fields?: string;
  focus?: Element | null;
  href?: string;
  route?: string;
  signIn?: boolean;
  texts?: [PageElement, string][];
  /** Fields have been filled and nothing has sent them yet. */
  unsent?: boolean;
  // Since then.
  changed?: boolean;
  document?: Blob;
  explained?: boolean;
  filling?: boolean;
  invalid?: PageElement[];
  pressed?: boolean;
  /** How often content has been added, removed, rewritten or shown. */
  rewrites?: number;
  scrolled?: boolean;
  written?: Set<PageElement>;
  link?: Event;
  submit?: Partial<Event>;
  // By `performance.now()`.
  leaveAt?: number;
  linkAt?: number;
  openAt?: number;
  submitAt?: number;
}

/** The control that real input may reach, and what must still be true of it when the input arrives. */
interface InputGuard {
  el: PageElement;
  identity: string;
  row: string;
  fills: Fill[];
  held: string;
  passed: boolean;
  refused: string;
  done?: boolean;
  typing?: { passesOn: boolean; markup: { id: string; name: string | null; type: string } };
}

interface State {
  action: Action;
  /** What the action has added, rewritten or restyled. */
  touched: Set<PageElement>;
  /** Counts the times at which effects began to be put down to an action. */
  epoch: number;
  /** Of the code that is running. Null stands for the action under way. */
  cause: Cause | null;
  /** As "METHOD address", since the epoch began; and how many it has caused. */
  requests: { caused: Set<string>; background: Set<string>; count: number };
  usedSocket: boolean;
  /** The page listens for the events that come before `input`. */
  screensInput: boolean;
  guard: InputGuard | null;
  /** Where `press` and `type` go, although the field was left so that the page would take its value. */
  lastFilled: PageElement | null;
}

// What TypeScript's own declarations lack.
interface Window {
  __surehand?: { throughFrame(frame: Element, x: number, y: number): WindowPoint };
  __surehandWatcher?: (event: string) => void;
  navigation?: EventTarget;
  jQuery?: { _data?(el: Element, key: "events"): Record<string, { handler: unknown }[]> };
}
interface Performance {
  getEntriesByType(type: "navigation"): PerformanceNavigationTiming[];
}
interface LayoutShift extends PerformanceEntry {
  hadRecentInput: boolean;
  sources: { node: Node | null; previousRect: DOMRect; currentRect: DOMRect }[];
}

/** An entry of `kits.js`. A kit states only what the general rules miss. */
type Kit = Partial<KitPatterns & KitSelectors & KitReaders>;
/** Parts of class names, without flags. */
interface KitPatterns {
  /** Of the box around a drop-down or a picker. */
  widgetClass: RegExp;
  dateClass: RegExp;
  /** Of a calendar's arrow that turns a year. */
  yearArrow: RegExp;
  errorClass: RegExp;
  successClass: RegExp;
  hidingClass: RegExp;
  /** Of what is sliding or fading in or out. */
  movingClass: RegExp;
  /** Whose coming and going is no effect of a click. */
  cosmeticClass: RegExp;
  /** What comes before "-" and an icon's name. */
  iconPrefix: RegExp;
  /** Of an icon that a font draws from a word. */
  iconTextClass: RegExp;
  /** How the ids and classes begin that differ at each load or build. */
  generatedPrefix: RegExp;
}
interface KitSelectors {
  /** A field that has neither a native control nor a role. */
  field: string;
  /** A dialog that has no role. */
  dialog: string;
  /** What a column's header holds besides its name. */
  headerControls: string;
  labelAroundDropdown: string;
  /** What sends a request with no code of its own. */
  sendingLink: string;
  sendingField: string;
}
interface KitReaders {
  tooltipAttribute: string;
  /** As in "YYYY-MM-DD"; "" for a format that cannot be typed, and nothing for another kit's field. */
  dateFormat(el: Element): string | undefined;
  editor(el: Element): Editor | false | undefined;
}
type Editor = { getInputField(): HTMLElement; getValue(): string };

/** A message that the page shows, or with `field` a field that is only marked invalid. */
type Alert = {
  el: PageElement;
  tone: string;
  text: string;
  mark: string;
  field?: boolean;
  about?: PageElement;
};
