export interface LoggedRequest {
  /** An OpenStack service such as `identity` or `network`, or else `nutanix`, `oxide`, `freehold` or `unknown`. */
  readonly service: string;
  readonly method: string;
  /** From the simulator's root, with the query string. */
  readonly path: string;
  readonly status: number;
  /** The microversion, or Oxide's `api-version`, that the client asked for, if any. */
  readonly microversion?: string;
}

const CAPACITY = 100_000;

/** Remembers requests in bounded memory: when full, it forgets the older half. */
export class RequestLog {
  readonly entries: LoggedRequest[] = [];

  add(entry: LoggedRequest): void {
    if (this.entries.length >= CAPACITY) this.entries.splice(0, CAPACITY / 2);
    this.entries.push(entry);
  }
}
