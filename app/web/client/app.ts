// The page's side of the engine: it sends commands, has jobs done, and tells the panels what has changed.
import { ask, InputError, type Message, type Reply, start, WorkerChannel } from "./channel.ts";
import { runScript } from "./dom.ts";
import { LoadError, Parts } from "./parts.ts";
import type { Command, Section, State } from "./state.ts";
import * as storage from "./storage.ts";

type Frame = [width: number, height: number];
interface Request {
  message: Message;
  attachment: Blob | undefined;
  resolve: (reply: Reply) => void;
  reject: (error: unknown) => void;
}

/** Of these only the latest matters. */
function replaces(next: Command, last: Command | undefined): boolean {
  if (last?.do !== next.do) return false;
  if (next.do === "picture") return next.action === "point" && last.action === "point" && !last.byKey;
  if (next.do === "type") return String(next.key) === String(last.key) && next.before === last.text;
  return ["seek", "guess", "slider"].includes(next.do) && next.name === last.name;
}

const patienceMs = 400;

export class App extends EventTarget {
  readonly state: State = {};
  readonly parts = new Parts(runScript);
  /** Sends what a new engine needs to be where the page is. */
  restore: () => void = () => undefined;
  /** How many have been started. */
  engines = 0;

  #channel: WorkerChannel | undefined;
  #commands: Command[] = [];
  #requests: Request[] = [];
  #wantsTurn = false;
  #isRestored = false;
  #hasWork = false;
  #isRunning = false;
  #exchanges = 0;
  #sentFrames = "";
  readonly #frames = new Map<string, () => Frame | undefined>();
  readonly #watchers: [Section[], () => void][] = [];
  readonly #resizes = new ResizeObserver(() => {
    if (JSON.stringify(this.#measure()) !== this.#sentFrames) this.send();
  });

  watch(sections: Section[], update: () => void): void {
    this.#watchers.push([sections, update]);
    update();
  }

  /** The engine lays out that picture for the room that `measure` gives. */
  offerFrame(section: string, element: HTMLElement, measure: () => Frame): void {
    this.#frames.set(section, () => (element.clientWidth > 0 ? measure() : undefined));
    this.#resizes.observe(element);
  }

  send(...commands: Command[]): void {
    this.#restoreOnce();
    for (const command of commands) {
      const replaced = replaces(command, this.#commands.at(-1)) ? this.#commands.pop() : undefined;
      this.#commands.push(replaced?.do === "type" ? { ...command, before: replaced.before } : command);
    }
    this.#wantsTurn = true;
    this.#run();
  }

  /** It goes before any command that waits. */
  ask(message: Message, attachment?: Blob): Promise<Reply> {
    this.#restoreOnce();
    return new Promise((resolve, reject) => {
      this.#requests.push({ message, attachment, resolve, reject });
      this.#run();
    });
  }

  tell(text: string): void {
    this.dispatchEvent(new CustomEvent("trouble", { detail: text }));
  }

  /** For when what the engine is doing no longer matters: a long job is ended. */
  interrupt(): void {
    const exchange = this.#exchanges;
    if (!this.#isRunning || !this.#hasWork) return;
    setTimeout(() => {
      if (this.#isRunning && exchange === this.#exchanges) this.#restart();
    }, patienceMs);
  }

  stop(): void {
    this.#restart();
    this.send({ do: "cancel" });
  }

  #restart(): void {
    this.#close();
    this.send();
  }

  #restoreOnce(): void {
    if (this.#isRestored) return;
    this.#isRestored = true;
    ++this.engines;
    this.restore();
  }

  #close(): void {
    this.#channel?.close();
    this.#channel = undefined;
    this.#commands = [];
    this.#hasWork = this.#isRunning = this.#isRestored = false;
  }

  #measure(): Record<string, Frame | undefined> {
    return Object.fromEntries([...this.#frames].map(([section, measure]) => [section, measure()]));
  }

  #run(): void {
    if (this.#isRunning) return;
    this.#isRunning = true;
    const isNew = !this.#channel;
    const channel = (this.#channel ??= new WorkerChannel());
    // After the caller's other commands.
    Promise.resolve()
      .then(() => this.#serve(channel, isNew))
      .catch((error: unknown) => {
        if (channel !== this.#channel) return;
        const wasWorking = this.#hasWork;
        this.#close();
        this.dispatchEvent(new Event("idle"));
        if (wasWorking) this.stop();
        const cause = error instanceof Error ? error.message : String(error);
        this.tell(
          error instanceof LoadError
            ? cause
            : `warpwalk stopped unexpectedly: ${cause}. Your work is kept.${wasWorking ? "" : " Reload the page to go on."}`,
        );
      });
  }

  async #serve(channel: WorkerChannel, isNew: boolean): Promise<void> {
    this.dispatchEvent(new Event("busy"));
    if (isNew) await start(channel, this.parts);
    for (let isFirstTurn = isNew; ; ++this.#exchanges) {
      // It stays in the queue meanwhile, for the next engine if this one is stopped.
      const [request] = this.#requests;
      if (request) {
        await ask(channel, this.parts, request.message, request.attachment)
          .finally(() => this.#requests.shift())
          .then(request.resolve, (error: unknown) => {
            request.reject(error);
            if (!(error instanceof InputError)) throw error;
          });
      } else if (this.#wantsTurn) {
        await this.#turn(channel, isFirstTurn);
        isFirstTurn = false;
      } else if (this.#hasWork) {
        await ask(channel, this.parts, { type: "work" });
        this.#wantsTurn = true;
      } else {
        break;
      }
    }
    this.#isRunning = false;
    this.dispatchEvent(new Event("idle"));
  }

  async #turn(channel: WorkerChannel, isFirst: boolean): Promise<void> {
    const frames = this.#measure();
    const commands = this.#commands.splice(0);
    this.#sentFrames = JSON.stringify(frames);
    this.#wantsTurn = false;
    const progress = storage.read(storage.progressKey);
    const reply = await ask(channel, this.parts, {
      type: "turn",
      commands,
      frames,
      now: performance.now() / 1000,
      progress,
      isDark: document.documentElement.classList.contains("dark"),
      hasMotion: !matchMedia("(prefers-reduced-motion: reduce)").matches,
    });
    this.#store(progress, reply);
    this.#hasWork = reply.hasWork ?? false;
    this.dispatchEvent(new CustomEvent("done", { detail: commands }));

    // A new engine does not know what the last one showed.
    const changes: State = {
      ...(isFirst ? Object.fromEntries(Object.keys(this.state).map((name) => [name, null])) : {}),
      ...reply.changes,
    };
    Object.assign(this.state, changes);
    for (const [sections, update] of this.#watchers) {
      if (sections.some((name) => name in changes)) update();
    }
    if (reply.refusal !== undefined) this.tell(reply.refusal);
    if (JSON.stringify(this.#measure()) !== this.#sentFrames) this.send();
    else if (this.state.transport?.isPlaying) this.#playOn();
  }

  #store(sent: string | null, { progress, damagedProgress }: Reply): void {
    if (damagedProgress !== undefined) storage.setAside(storage.progressKey, damagedProgress);
    else if (progress === undefined) return;
    // Another tab has stored its own during the turn.
    if (progress !== undefined && storage.read(storage.progressKey) !== sent)
      this.send({ do: "import", text: progress });
    else storage.write(storage.progressKey, progress ?? null);
  }

  #frame = 0;

  #playOn(): void {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame(() => {
      this.send();
    });
  }
}
