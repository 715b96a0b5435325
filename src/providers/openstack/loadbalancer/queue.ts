// Octavia takes one change at a time for a whole load balancer, and only while it is ACTIVE. So operations stand in
// line, and only the one at the front polls. It does so under its own deadline, which therefore binds nobody else.
import { Locks } from "../../../http/locks.ts";
import { lingering } from "../../../http/wait.ts";
import type { ApiFailure, Busy, Cloud } from "../client/index.ts";
import { findLive, type LoadBalancer, loadBalancers } from "./api.ts";

interface Line {
  /** What the last poll found, if that was ACTIVE and nothing has been sent since. It saves the next turn a read. */
  active?: LoadBalancer;
}

/** How long a marker's removal keeps its place in line after Ctrl-C or a timeout. */
const TIDYING_MS = 10_000;

const locks = new Locks();
/** By the load balancer's id, which is unique across regions and clouds. */
const lines = new Map<string, Line>();

/** The load balancer is in ERROR, where Octavia allows nothing but deleting all of it. */
export class BrokenLoadBalancer extends Error {
  constructor(id: string) {
    super(
      `Load balancer ${id} is in status ERROR, and Octavia gives no reason. It accepts no change until the cloud's ` +
        "operator repairs it with a failover. It can still be destroyed or replaced as a whole.",
    );
  }
}

export class MissingLoadBalancer extends Error {
  constructor(id: string) {
    super(`Load balancer ${id} does not exist.`);
  }
}

/** Runs `work` once those who came earlier have finished with the load balancer, however they ended. */
export function inTurn<T>(cloud: Cloud, signal: AbortSignal, id: string, work: (turn: Turn) => Promise<T>): Promise<T> {
  const key = `load balancer ${id}`;
  const line = lines.get(id) ?? {};
  lines.set(id, line);
  return locks
    .inTurn(key, signal, () => work(new Turn(cloud, id, line)))
    .finally(() => {
      if (locks.count(key) === 0) lines.delete(id);
    });
}

/** Takes a turn for the update that removes a marker. Resolves to the load balancer as that left it. */
export function unmarkInTurn(
  cloud: Cloud,
  signal: AbortSignal,
  id: string,
  update: () => Promise<void>,
): Promise<LoadBalancer> {
  return inTurn(cloud, lingering(signal, TIDYING_MS), id, (turn) => turn.write(update));
}

/** One operation's sole use of a load balancer, as far as this process goes. */
export class Turn {
  readonly #cloud: Cloud;
  readonly #id: string;
  readonly #line: Line;

  constructor(cloud: Cloud, id: string, line: Line) {
    this.#cloud = cloud;
    this.#id = id;
    this.#line = line;
  }

  /** Sends one write when Octavia will take it. Resolves to the load balancer once that has been carried out. */
  async write(send: (loadBalancer: LoadBalancer) => Promise<void>): Promise<LoadBalancer> {
    await this.send(send);
    return this.active();
  }

  /**
   * The same, without the wait afterwards. `send` is called again if Octavia is busy, which it also is when the transport
   * repeats a PUT or DELETE that has taken effect.
   */
  send<T>(send: (loadBalancer: LoadBalancer) => Promise<T>): Promise<T> {
    return this.whileContested(async () => send(await this.#claim()));
  }

  /** Repeats `action` while another process gets in first. */
  whileContested<T>(action: () => Promise<T>): Promise<T> {
    return this.#cloud.whileBusy(action, isImmutable);
  }

  /** Waits until the load balancer is ACTIVE, and throws if it ends up otherwise. */
  async active(busy?: Busy): Promise<LoadBalancer> {
    const loadBalancer = await this.settled(busy);
    if (!loadBalancer) throw new MissingLoadBalancer(this.#id);
    if (loadBalancer.provisioning_status === "ERROR") throw new BrokenLoadBalancer(this.#id);
    this.#line.active = loadBalancer;
    return loadBalancer;
  }

  /** Waits until nothing is pending. Resolves to null if the load balancer is gone. */
  settled(busy?: Busy): Promise<LoadBalancer | null> {
    this.#line.active = undefined;
    const probe = async (): Promise<LoadBalancer | null | undefined> => {
      const loadBalancer = await findLive(this.#cloud, loadBalancers, this.#id);
      return loadBalancer?.provisioning_status?.startsWith("PENDING_") ? undefined : (loadBalancer ?? null);
    };
    return this.#cloud.waitFor(`load balancer ${this.#id} to finish a pending change`, probe, busy);
  }

  async #claim(): Promise<LoadBalancer> {
    const loadBalancer = this.#line.active ?? (await this.active());
    this.#line.active = undefined;
    return loadBalancer;
  }
}

/** Octavia's other conflicts are duplicates and objects in use, which no wait ends. */
function isImmutable({ status, reason }: ApiFailure): boolean {
  return status === 409 && /is immutable|Invalid state/.test(reason);
}
