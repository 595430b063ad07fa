// Shares the page's one thread between the frames and each base::Background. All are coroutines: the browser
// sets one aside where it calls give_way(), and takes it up again later. In a browser that cannot, each turn
// runs to its end.

/** In milliseconds. A frame that takes longer lets the browser breathe, though it shows nothing yet. */
const backgroundSlice = 8;
const frameSlice = 60;

const { Suspending } = WebAssembly;

interface Exports {
  phasebox_frame: () => number;
  phasebox_turn: (address: number) => number;
  emscripten_stack_get_current: () => number;
  _emscripten_stack_restore: (pointer: number) => void;
}

class Task {
  dueAt = Infinity;
  closed = false;
  inTurn = false;
  stackPointer = 0;
  /** Hands the thread back to the scheduler. */
  leave?: () => void;
  /** Goes on from where it was set aside. */
  resume?: () => void;

  readonly address: number;
  readonly stackTop: number;

  constructor(address: number, stackTop: number) {
    this.address = address;
    this.stackTop = stackTop;
  }

  get rests(): boolean {
    return !this.inTurn && this.dueAt === Infinity;
  }

  begin(): void {
    this.inTurn = true;
    this.dueAt = Infinity;
  }

  /** A negative pause lasts until it is woken. */
  end(pause: number): void {
    this.inTurn = false;
    if (pause >= 0 && !this.closed) this.dueAt = Math.min(this.dueAt, performance.now() + pause);
  }
}

export class Scheduler {
  private exports!: Exports;
  private frame!: Task;
  private current!: Task;
  /** In the order of their next turns. */
  private readonly tasks = new Map<number, Task>();
  private awaited: { task: Task; until: number } | undefined;
  private sliceEnds = Infinity;
  private state: "loading" | "idle" | "busy" | "stopped" = "loading";
  private frameRequested = false;
  private messagePosted = false;
  private timer = 0;
  // Unlike a timer, a message comes without a least delay.
  private readonly channel = new MessageChannel();
  private readonly fail: (error: unknown) => void;

  constructor(fail: (error: unknown) => void) {
    this.fail = fail;
    this.channel.port1.onmessage = (): void => {
      this.messagePosted = false;
      this.run(() => this.goOn());
    };
  }

  /** The functions that src/base/browser/background.cpp declares. */
  imports(): WebAssembly.ModuleImports {
    if (!Suspending) {
      return { phasebox_slice_is_over: () => 0, phasebox_wait: this.runInPlace.bind(this) };
    }
    return {
      phasebox_slice_is_over: () => performance.now() > this.sliceEnds,
      phasebox_suspend: new Suspending(() => this.suspend()),
      phasebox_wait: new Suspending((address, patience) => {
        const task = this.tasks.get(address);
        this.awaited = task && { task, until: performance.now() + patience };
        return this.suspend();
      }),
    };
  }

  start(instance: WebAssembly.Instance): void {
    this.exports = instance.exports as unknown as Exports;
    this.frame = new Task(0, this.exports.emscripten_stack_get_current());
    this.state = "idle";
    this.wakeFrame();
  }

  stop(): void {
    this.state = "stopped";
  }

  wakeFrame(): void {
    if (this.state === "loading" || this.state === "stopped") return;
    this.frame.dueAt = 0;
    this.plan();
  }

  wake(address: number, stackTop: number): void {
    const task = this.tasks.get(address) ?? new Task(address, stackTop);
    this.tasks.set(address, task);
    if (!task.closed) task.dueAt = 0;
  }

  rests(address: number): boolean {
    return this.tasks.get(address)?.rests ?? true;
  }

  /** It gets no further turn, but may finish one. */
  close(address: number): void {
    const task = this.tasks.get(address);
    if (task) Object.assign(task, { closed: true, dueAt: Infinity });
  }

  forget(address: number): void {
    this.tasks.delete(address);
  }

  private plan(): void {
    if (this.state !== "idle") return;
    const now = performance.now();
    const all = [this.frame, ...this.tasks.values()];
    if (this.frame.dueAt <= now && !this.frame.inTurn && !this.frameRequested) {
      this.frameRequested = true;
      requestAnimationFrame(() => {
        this.frameRequested = false;
        this.run(() => this.runFrame());
      });
    }
    if (!this.messagePosted && (this.frame.inTurn || this.nextTask())) {
      this.messagePosted = true;
      this.channel.port2.postMessage(null);
    }
    clearTimeout(this.timer);
    const next = Math.min(...all.map((task) => task.dueAt).filter((time) => time > now));
    if (next < Infinity) this.timer = window.setTimeout(this.plan.bind(this), next - now);
  }

  private run(work: () => Promise<void>): void {
    if (this.state !== "idle") return;
    this.state = "busy";
    work().then(() => {
      if (this.state === "busy") this.state = "idle";
      this.plan();
    }, this.fail);
  }

  private nextTask(): Task | undefined {
    return [...this.tasks.values()].find((task) => task.inTurn || task.dueAt <= performance.now());
  }

  private async goOn(): Promise<void> {
    if (this.frame.inTurn) return this.runFrame();
    const task = this.nextTask();
    if (!task) return;
    this.tasks.delete(task.address);
    this.tasks.set(task.address, task);
    await this.enter(task, backgroundSlice);
  }

  /** While the frame waits for a task, that task has the thread. */
  private async runFrame(): Promise<void> {
    const end = performance.now() + frameSlice;
    do {
      const patience = this.awaited ? this.awaited.until - performance.now() : 0;
      if (this.awaited && !this.awaited.task.rests && patience > 0) {
        await this.enter(this.awaited.task, Math.min(patience, backgroundSlice));
      } else {
        this.awaited = undefined;
        await this.enter(this.frame, frameSlice);
      }
    } while (this.frame.inTurn && performance.now() < end);
  }

  /** Resolves when the task has ended its turn, or been set aside. */
  private enter(task: Task, slice: number): Promise<void> {
    const call = task === this.frame ? this.exports.phasebox_frame : this.exports.phasebox_turn;
    this.current = task;
    this.sliceEnds = performance.now() + slice;
    return new Promise((leave) => {
      task.leave = leave;
      // The browser switches its own stack, but not the one in the program's memory.
      this.exports._emscripten_stack_restore(task.inTurn ? task.stackPointer : task.stackTop);
      if (task.inTurn) {
        task.resume?.();
        return;
      }
      task.begin();
      const turn = Suspending
        ? WebAssembly.promising(call)(task.address)
        : Promise.resolve(call(task.address));
      turn.then((pause) => {
        task.end(pause);
        task.leave?.();
      }, this.fail);
    });
  }

  private suspend(): Promise<void> {
    const task = this.current;
    task.stackPointer = this.exports.emscripten_stack_get_current();
    return new Promise((resume) => {
      task.resume = resume;
      task.leave?.();
    });
  }

  private runInPlace(address: number, patience: number): void {
    const task = this.tasks.get(address);
    const until = performance.now() + patience;
    while (task && !task.rests && performance.now() < until) {
      task.begin();
      task.end(this.exports.phasebox_turn(address));
    }
  }
}
