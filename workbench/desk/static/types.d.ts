// What the page and Python say to each other. desk/requests.py is the other side.
type Child = Node | string | number | boolean | null | undefined | Child[];
type Verdicts = Record<string, string>;
type Kind = "gap" | "product" | "decision";

interface View {
  weight: number;
  condition: string;
  curator: string;
  avoid_settles: boolean;
  tab: string;
  search: string;
  page: number;
  budget: number;
  families: boolean;
  round: number;
}

interface Row {
  tag: string;
  name: string;
  queue?: string;
  status?: string;
  why?: string;
  seed_part?: number;
  live_part?: number;
  [column: string]: Child;
}

interface State {
  version: number;
  tab: string;
  headline: string;
  buckets: [string, string, number][];
  banners: string[];
  warnings: string[];
  sources: string;
  tabs: [string, string, number | null][];
  conditions: string[];
  undo: { key: string; said: string; size: number } | null;
  rows: Row[];
  total: number;
  page: number;
  pages: number;
  about: string;
}

interface Entry {
  id?: string;
  name?: string;
  parents?: string[];
  verdicts?: Verdicts;
  action?: string;
  confidence?: number;
  reason?: string;
  warnings?: string[];
}

interface Logged {
  id: string;
  said: string;
  who: string;
  date: string;
  status: string;
  note: string;
  source: string;
  batch: string;
  size: number;
}

interface Member {
  id: string;
  name: string;
  score: string;
  reason: string | null;
  verdict: string | null;
  covered: boolean;
}

interface Effect {
  error?: string;
  effects: string[];
  lines: string[];
  count: number;
  warnings: string[];
  eases: {
    name: string;
    condition: string;
    before: string | null;
    after: string | null;
    ignored: boolean;
    lookups: number;
    reason: string;
  }[];
  easings: number;
  products: { barcode: string; condition: string; before: string; after: string; lookups: number }[];
  mark: string;
  status: string;
  members: Member[];
}

interface Detail {
  kind: "word" | "ingredient" | "product" | "decision" | "proposal" | "conflict";
  tag: string;
  name: string;
  version: number;
  state: string;
  until: string;
  decisions: Logged[];
  suspect: string[];
  suggestions: Entry[];
  variants: string[];
  ingredient?: string;
  verdicts: Verdicts;
  spellings: string[];
  relatives: { relation: string; ingredient: string; name: string; condition: string | null; verdict: string | null }[];
  problem: string | null;
  brands: string | null;
  ingredients_text: string | null;
  answers: Verdicts;
  tags: { tag: string; name: string; state: string; verdicts: Verdicts; rules: Verdicts; suspect: Verdicts }[];
  effect: Effect;
  barred: string | null;
  subject: string;
  rule?: { said: string; condition: string; verdict: string; scope: string; source: string };
}

interface Evidence {
  error?: string;
  warnings: string[];
  neighbours: { tag: string; name: string; shared: number; labels: number }[];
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

/** Something to be saved. */
interface Asked {
  action: string;
  tags?: string[];
  key?: string;
  id?: string;
  name?: string;
  content?: string;
  variants?: string[];
  local?: boolean;
  verdict?: string;
  condition?: string;
  scope?: string;
  ticks?: Record<string, boolean>;
  until?: string;
  source?: string;
  note?: string;
}

interface Saved {
  error?: string;
  refused?: "stale" | "unconfirmed";
  message: string;
  subject?: string;
  saved?: string;
  further?: { tag: string; lacking: string[] } | null;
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
