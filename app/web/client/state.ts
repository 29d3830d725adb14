// What the engine says that the page shows, by section. app/web/engine makes it. A section that is not there is not shown.

export interface Span {
  text: string;
  code: boolean;
  bold: boolean;
  figure: boolean;
  meaning: string;
}
export type Prose = { bullet: boolean; spans: Span[] }[];
export type Rect = [x: number, y: number, width: number, height: number];
export type Severity = "error" | "warning" | "note";

export interface Listing {
  name: string;
  lines: [kind: number, text: string][][];
}
export interface LineMark {
  threads?: number;
  dots?: { colour: string; waits: boolean }[];
  severity?: Severity;
  finding?: string;
}
export interface Lines {
  current: number;
  file: number | null;
  marks: Record<string, LineMark | undefined>;
}

export interface Picture {
  width: number;
  height: number;
  svg: string;
  zooms: Rect[];
}
export interface Board extends Picture {
  targets: { rect: Rect; name: string; index: number | null; isChosen: boolean }[];
}
export interface Tip {
  text: string;
  picture?: string;
  x?: number;
  y?: number;
  clickable?: boolean;
}

export interface PageLink {
  lesson: string;
  page: number;
  title: string;
}
export interface PageDot {
  title: string;
  isDone: boolean;
  isExercise: boolean;
  isOptional: boolean;
}
export interface MapLesson {
  name: string;
  number: string;
  title: string;
  part: string;
  summary: Prose;
  isCore: boolean;
  isFinished: boolean;
  resume: number;
  pages: PageDot[];
}
export interface Term {
  term: string;
  forms: string[];
  meaning: Prose;
  lesson: PageLink | null;
}

export interface Prediction {
  kind: "number" | "choice" | "threads" | "cells";
  ask: Prose;
  choices: Prose[];
  hasGuess: boolean;
  chosen: number;
  miss: string | null;
  judged: { heading: string; isRight: boolean; reason: Prose } | null;
}
export interface Exercise {
  name: string;
  file: string;
  findsABug: boolean;
  needsInstallation: boolean;
  isPassed: boolean;
  hasOtherText: boolean;
  task: Prose;
  hints: Prose[];
  hintsLeft: number;
  solution: Listing | null;
}
export interface Verdict {
  title: string;
  text: string;
  isPassed: boolean;
  gradedText: string;
  trials: string[];
  reasons: { heading: string; message: string; line: number; step: number | null }[];
}
export interface Version {
  name: string;
  listing: Listing;
  links: Record<string, string | undefined>;
}

export interface Selection {
  block: number;
  thread: number | null;
  blocks: number;
  threads: number;
  isFollowing: boolean;
}
export interface Run {
  title: string;
  hasDiagram: boolean;
  hasVariables: boolean;
  views: string[];
  view: string;
  madeBy: string;
  selection: Selection | null;
}
export interface FindingCard {
  index: number;
  kind: string;
  severity: Severity;
  facts: string;
  message: string;
  advice: string;
  isTested: boolean;
  canApply: boolean;
  isMarked: boolean;
  canFollow: boolean;
  isFirstRace: boolean;
  map: Picture | null;
}
export interface Origin {
  value: string;
  description: string;
  ending: string;
  sources: { role: string; text: string }[];
  more: number;
  hasPrevious: boolean;
}
export interface Orders {
  text: string;
  runs: { name: string; value: string; isShown: boolean }[];
}
export interface Cards {
  findings: FindingCard[];
  unchecked: string;
  asExpected: string;
  origin: Origin | null;
  orders: Orders | null;
  ending: string;
  output: string;
}

export type Side = 0 | 1;
type OnEachSide<Sections> = { [Name in keyof Sections & string as `${Name}${Side}`]: Sections[Name] };
export type PictureName = `${"view" | "variables"}${Side}`;

type Sections = OnEachSide<{
  run: Run;
  view: Picture;
  variables: Picture;
  caption: { summary: string; examples: string[] };
  source: Listing;
  lines: Lines;
  cards: Cards;
}> &
  Record<`${PictureName}Marks`, string> & {
    notice: string;
    map: { lessons: MapLesson[]; hasCore: boolean; isCoreOnly: boolean; next: PageLink | null };
    glossary: Term[];

    position: { here: PageLink; pages: PageDot[]; back: PageLink | null; next: PageLink | null };
    words: { title: string; text: Prose; notes: Prose; problems: string[] };
    shuffle: { order: string; isShuffled: boolean };
    prediction: Prediction;
    board: Board;
    table: Prose[][];
    versions: { versions: Version[]; marked: string };
    isAway: boolean;
    canEdit: boolean;

    exercise: Exercise;
    answer: { text: string; revision: number; key: [string, string]; isNew: boolean };
    verdict: Verdict;
    canRepair: boolean;

    playground: {
      title: string;
      text: string;
      remarks: string[];
      ranText: string;
      canTestFixes: boolean;
      canTryOrders: boolean;
    };
    launch: { kernels: string[]; kernel: string; flags: string; origin: string; isGuess: boolean };
    replacement: { from: string; text: string };

    stage: "none" | "busy" | "stopped" | "problems" | "exercise" | "board" | "versions" | "table" | "run";
    activity: string;
    sliders: { name: string; label: string; value: number; position: number; positions: number }[];
    problems: { file: string; line: number; message: string; source: string }[];
    transport: {
      step: number;
      last: number;
      position: string;
      isPlaying: boolean;
      pace: string;
      status: string;
      severity: string;
    };
    tip: Tip;
  };

export type State = { [Name in keyof Sections]?: Sections[Name] | null };
export type Section = keyof State;

export interface Command {
  do: string;
  [detail: string]: unknown;
}
