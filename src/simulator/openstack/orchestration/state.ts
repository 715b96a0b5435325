import { randomUUID } from "node:crypto";
import type { JsonObject } from "../../core/json.ts";
import { Table } from "../../core/table.ts";
import { timestamp } from "../api/values.ts";
import type { Region } from "../region.ts";
import type { Deployment } from "./deployment.ts";

export interface StackEvent {
  readonly id: string;
  readonly resource_name: string;
  readonly resource_status: string;
  readonly resource_status_reason: string;
  readonly event_time: string;
}

export interface Settings {
  readonly disable_rollback: boolean;
  readonly timeout_mins: number | null;
  readonly tags: readonly string[];
}

export interface Stack extends Settings {
  readonly id: string;
  readonly stack_name: string;
  readonly project: string;
  readonly stack_status: string;
  readonly stack_status_reason: string;
  readonly creation_time: string;
  readonly updated_time: string | null;
  /** A deleted stack still answers at its own URL. */
  readonly deletion_time: string | null;
  readonly deployment: Deployment;
  readonly events: StackEvent[];
}

export function pseudoParameters(stack: Pick<Stack, "id" | "stack_name" | "project">): JsonObject {
  return { "OS::stack_id": stack.id, "OS::stack_name": stack.stack_name, "OS::project_id": stack.project };
}

/** One region's stacks. */
export class Heat {
  readonly region: Region;
  readonly stacks: Table<Stack> = new Table();

  constructor(region: Region) {
    this.region = region;
  }

  named(project: string, name: string): Stack | undefined {
    return this.stacks.where("stack_name", name).find((stack) => stack.project === project && !stack.deletion_time);
  }

  /** Takes the stack to `wanted`, which it shows from the start. If that fails, it may roll back to `fallback`. */
  converge(stack: Stack, action: "CREATE" | "UPDATE" | "ROLLBACK", wanted: Deployment, fallback?: Deployment): void {
    this.stacks.update(stack, { deployment: wanted, updated_time: action === "CREATE" ? null : timestamp() });
    this.#begin(stack, action, () => {
      if (!wanted.failure) return this.#complete(stack, action);
      this.#enter(stack, `${action}_FAILED`, `Resource ${action} failed: ${wanted.failure}`);
      if (fallback && !stack.disable_rollback) this.converge(stack, "ROLLBACK", fallback);
    });
  }

  delete(stack: Stack): void {
    this.#begin(stack, "DELETE", () => {
      this.#complete(stack, "DELETE");
      this.stacks.update(stack, { deletion_time: timestamp() });
    });
  }

  /** An action that begins meanwhile cancels this one. */
  #begin(stack: Stack, action: string, end: () => void): void {
    this.#enter(stack, `${action}_IN_PROGRESS`, `Stack ${action} started`);
    const { length } = stack.events;
    this.region.clock.later(() => {
      if (stack.events.length === length) end();
    });
  }

  #complete(stack: Stack, action: string): void {
    this.#enter(stack, `${action}_COMPLETE`, `Stack ${action} completed successfully`);
  }

  #enter(stack: Stack, status: string, reason: string): void {
    this.stacks.update(stack, { stack_status: status, stack_status_reason: reason });
    stack.events.push({
      id: randomUUID(),
      resource_name: stack.stack_name,
      resource_status: status,
      resource_status_reason: reason,
      event_time: timestamp(),
    });
  }
}
