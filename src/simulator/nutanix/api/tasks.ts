import { randomUUID } from "node:crypto";
import type { Clock } from "../../core/clock.ts";
import type { Affected } from "./collection.ts";
import { asPrismError, notFound, type PrismError } from "./errors.ts";

export interface Task {
  readonly id: string;
  readonly operation: string;
  readonly createTime: string;
  /** The subject comes last, so that a client which takes the first entity gets the wrong one. */
  readonly affected: Affected[];
  status: "RUNNING" | "SUCCEEDED" | "FAILED";
  completeTime?: string;
  error?: PrismError;
}

/** Runs after the reply. It fails its task by throwing, so it checks first and changes things last. */
export type Work = (task: Task) => unknown;

const V4_PREFIX = "ZXJnb24=:";

export function v4TaskId(task: Task): string {
  return V4_PREFIX + task.id;
}

export class Tasks {
  readonly #tasks = new Map<string, Task>();
  readonly #running = new Set<Task>();
  readonly #clock: Clock;
  readonly #bystander: Affected;

  constructor(clock: Clock, bystander: Affected) {
    this.#clock = clock;
    this.#bystander = bystander;
  }

  start(operation: string, subjects: readonly Affected[], work: Work): Task {
    const task: Task = {
      id: randomUUID(),
      operation,
      createTime: new Date().toISOString(),
      affected: [this.#bystander, ...subjects],
      status: "RUNNING",
    };
    this.#tasks.set(task.id, task);
    this.#running.add(task);
    this.#clock.later(() => void this.#run(task, work));
    return task;
  }

  find(id: string): Task {
    const task = this.#tasks.get(id);
    if (!task) throw notFound(`The task ${id}`);
    return task;
  }

  findV4(extId: string): Task {
    if (!extId.startsWith(V4_PREFIX)) throw notFound(`The task ${extId}`);
    return this.find(extId.slice(V4_PREFIX.length));
  }

  /** Whether an unfinished task has the object as its subject. */
  isBusy(id: string): boolean {
    return [...this.#running].some(({ affected }) => affected.slice(1).some((subject) => subject.id === id));
  }

  async #run(task: Task, work: Work): Promise<void> {
    try {
      await work(task);
    } catch (error) {
      task.error = asPrismError(error);
    }
    task.status = task.error ? "FAILED" : "SUCCEEDED";
    task.completeTime = new Date().toISOString();
    this.#running.delete(task);
  }
}
