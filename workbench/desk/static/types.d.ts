// What the page keeps, and what it and Python say to each other. desk/requests.py is the other side.
type Desk = import("./desk.js").Desk;
/** An element as Preact describes it. */
type Drawn = { type: unknown; props: unknown };
type Child = Drawn | string | number | boolean | null | undefined | Child[];
type FieldEvent = Event & { currentTarget: HTMLInputElement };
type Answer<T> = T & { error?: string };
type ByCondition = Record<string, string>;
/** What a key does, given the time at which it was pressed. */
type Shortcut = (time: number) => unknown;
type Kind = "gap" | "rule" | "product" | "decision" | "conflict" | "traces";

interface View {
  weight: number;
  condition: string;
  curator: string;
  /** One of those that desk/tabs.py names. */
  list: string;
  search: string;
  page: number;
  budget: number;
  round: number;
}

/** Something that can be selected. A row that can be ticked has a queue. */
interface Place {
  key: string;
  kind: Kind;
  tag: string;
  name: string;
  condition?: string;
  queue?: string;
  scope?: string;
}

interface Memory {
  view: View;
  /** What this tab can undo, oldest first. */
  mine: string[];
  selected: Place | null;
  /** The key of the row at which work goes on, even while something else is selected. */
  anchor: string;
  /** The way back from what was opened aside. */
  trail: Place[];
  ticked: Place[];
  /** The version of the list when its first row was ticked. */
  tickedAt?: string;
  /** The spelling variants that a decision on a word is not to cover. */
  leftOut: string[];
  drafts: Record<string, Draft>;
  /** For each proposal, the reason that a reviewer has typed. */
  reviews: Record<string, string>;
  /** The text in "Find an ingredient". */
  sought: string;
}

interface NewDraft {
  asked: Asked;
  /** What its sentence begins with, unless it has a whole title. */
  subject: string;
  title?: string;
  /** The keys of the rows that it finishes, after which work goes on. */
  rows: string[];
  /** Of the state that the curator saw. */
  version: string;
}

interface Draft extends NewDraft {
  note: string;
  /** Until it is typed, a verdict keeps the source of the one that it replaces. So it is with a reason and a portion. */
  source?: string;
  everyMember?: boolean;
}

interface Status {
  text: string;
  failed?: boolean;
  /** Keys have come that a hold did not let act. */
  held?: boolean;
  further?: Further | null;
}

interface Start {
  desk: string;
  view: View;
  mine: string[];
  signed_in: boolean;
  steps: number[];
  until: string;
}

interface Row extends Place {
  status?: string;
  remark?: string;
  why?: string;
  /** Why an ingredient is a suspect. */
  suspect?: string | null;
  /** Of a step of the plan: the conditions for which it still needs a verdict. */
  lacking?: string[];
  /** Of a product in a spot check: how often it was picked. */
  times?: number;
  seed_part?: number;
  live_part?: number;
  [column: string]: Child;
}

interface Tab {
  title: string;
  /** Each list's name and title. */
  lists: [string, string][];
}

interface List {
  version: string;
  name: string;
  banners: string[];
  /** What has become of this curator's proposals. */
  news: string[];
  warnings: string[];
  sources: string;
  demo: string;
  tabs: Tab[];
  conditions: string[];
  undo: { key: string; said: string; size: number } | null;
  rows: Row[];
  /** The ticked rows that are on none of its pages. */
  unlisted: string[];
  downloads: ("sheet" | "queue")[];
  total: number;
  page: number;
  pages: number;
  about: string;
}

interface Summary {
  headline: string;
  bars: { condition: string; answered: string; parts: { answer: string; share: number; percent: string }[] }[];
  /** Of the rows of each list. */
  counts: Record<string, number>;
}

interface Named {
  id: string;
  name: string;
}

/** An ingredient that was found, or a suggestion. */
interface Entry extends Partial<Named> {
  parents?: string[];
  verdicts?: ByCondition;
  action?: string;
  parts?: Named[];
  traces?: boolean;
  confidence?: number;
  /** Only a likely suggestion has a number key. */
  likely?: boolean;
  reason?: string;
  warnings?: string[];
}

interface Found {
  found: Entry[];
  /** By their barcodes. */
  products: Named[];
}

interface Logged {
  id: string;
  said: string;
  who: string;
  date: string;
  status: string;
  note: string;
  source: string;
  /** Who has approved, rejected or undone it, and why. */
  since: string[];
  /** The label of the button that takes it back, if this curator can. */
  undo: string | null;
}

/** A verdict, and where it comes from. */
interface Why {
  condition: string;
  verdict: string | null;
  origin?: string;
  ancestor?: Named | null;
  scope?: string;
  source?: string;
  reason?: string;
  portion?: string;
}

interface Shown {
  tag: string;
  name: string;
  version: string;
  decisions: Logged[];
}

interface Word extends Shown {
  kind: "word";
  suspect: string[];
  suggestions: Entry[];
  variants: Named[];
  reading?: string | null;
}

interface Ingredient extends Shown {
  kind: "ingredient";
  ingredient: string;
  state: string;
  suspect: string[];
  verdicts: Why[];
  relatives: { relation: string; ingredient: string; name: string; condition: string | null; verdict: string | null }[];
}

/** The verdict with a `when` that would settle every product like one that is avoid. */
interface LikeProducts {
  when: string;
  choices: Named[];
  ruled: Named[];
  ticks: Record<string, boolean>;
  is_doubted: boolean;
}

interface Product extends Shown {
  kind: "product";
  brands: string | null;
  advice: string;
  decidable: boolean;
  fingerprint: string;
  text: { words: string; doubted: boolean; role: string | null; meaning: string | null }[];
  facts: [string, string[]][];
  doubts: { condition: string; detail: string; missing: Named | null }[];
  answers: { condition: string; answer: string; causes: string[]; why: string; like: LikeProducts | null }[];
  correction: Pick<Asked, "added" | "removed" | "incomplete">;
  tags: {
    tag: string;
    name: string;
    state: string;
    parts: string[];
    verdicts: ByCondition;
    why: Record<string, Why>;
    suspect: ByCondition;
    reading: string | null;
  }[];
}

interface Traces extends Shown {
  kind: "traces";
  verdicts: Why[];
}

interface Decision extends Shown {
  kind: "decision";
  batch: { key: string; size: number } | null;
}

interface Proposal extends Shown {
  kind: "proposal";
  effect: Answer<Effect>;
  /** How many of its decisions are not among those shown. */
  unlisted: number;
  barred: string | null;
  barcode: string | null;
}

interface Conflict extends Shown {
  kind: "conflict";
  about: string;
  rule: { said: string; asked: Asked } | null;
}

type Detail = Word | Ingredient | Product | Traces | Decision | Proposal | Conflict;

interface Evidence {
  error?: string;
  warnings: string[];
  blockers: (Named & { said: string })[];
  /** Once it has been asked for. */
  beside?: Answer<{ neighbours: { name: string; shared: number; labels: number }[] }>;
  products: {
    barcode: string;
    product_name: string | null;
    brands: string | null;
    seed: number;
    live: number;
    before: string;
    word: string;
    after: string;
    guessed: boolean;
  }[];
}

interface DraftedVerdict {
  verdict: string;
  reason?: string;
  portion?: string;
}

/** Something to be saved. */
interface Asked {
  action: string;
  tags?: string[];
  /** Whether it covers its words' other spellings, but for those left out. */
  withVariants?: boolean;
  leftOut?: string[];
  /** Of a decision, a batch, a proposal or an uploaded sheet. */
  key?: string;
  id?: string;
  name?: string;
  local?: boolean;
  /** The choice that this one has taken the place of, in case both were meant. */
  replaced?: Named;
  parts?: Named[];
  traces?: boolean;
  until?: string;
  verdicts?: Record<string, DraftedVerdict>;
  /** The conditions to which the keys O, L and A go. */
  keyed?: string[];
  /** Its condition is new, however like a known one it looks. */
  newCondition?: boolean;
  scope?: string;
  /** The claim or the category that a product must have, and those that could take its place. */
  when?: string;
  whens?: Named[];
  /** The tags that get the verdict without their kinds, whatever the scope. */
  alone?: string[];
  /** For each condition, the kinds that the curator has ticked or unticked. */
  ticks?: Record<string, Record<string, boolean>>;
  condition?: string;
  barcode?: string;
  fingerprint?: string;
  added?: Named[];
  removed?: Named[];
  incomplete?: boolean;
  /** The correction that stood when the draft was opened. */
  began?: Product["correction"];
  answer?: string;
  reason?: string;
  portion?: string;
}

interface Member extends Named {
  score: string;
  suspect: string | null;
  before: string | null;
  after: string | null;
  /** It stays less cautious than its family. */
  missed: boolean;
  /** It is listed first. */
  notable: boolean;
}

interface Family {
  name: string;
  condition: string;
  verdict: string;
  members: Member[];
}

interface Effect {
  effects: string[];
  warnings: string[];
  lines: { said: string; proposed: boolean }[];
  count: number;
  applied: number;
  proposed: number;
  eases: {
    name: string;
    condition: string;
    before: string | null;
    after: string | null;
    lookups: number | null;
    reason: string;
  }[];
  easings: number;
  /** Of these, only the first few are listed. A product can ease for several conditions. */
  eased_products: number;
  eased_answers: number;
  has_a_when: boolean;
  variants?: Named[];
  products: { barcode: string; name: string; condition: string; before: string; after: string; lookups: number }[];
  mark: string;
  families?: Family[];
  /** What a verdict's boxes show until they are typed in. */
  kept?: { source: string; verdicts: Record<string, { reason: string; portion: string }> };
}

interface Further {
  tag: string;
  name: string;
  lacking: string[];
}

type Refusal = "stale" | "unconfirmed" | "failed";

interface Saved {
  refused?: Refusal;
  message: string;
  subject?: string;
  saved?: string;
  further?: Further | null;
}

interface Message {
  key: string;
  request: string;
  view: Partial<View>;
  arguments: object;
}

/** Sends a message, and gives its answer. It fails, or never answers, while the connection is lost. */
type Transport = (message: Message) => Promise<object>;

interface WidgetModel {
  on(event: string, listener: (answer: { key: string }) => void): void;
  off(event: string, listener: (answer: { key: string }) => void): void;
  send(message: Message): void;
}
