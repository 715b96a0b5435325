// A read-only plan with our providers. Only addresses and actions are taken from it, never values.
import { type Engine, failure, oneLine, shortened } from "./engine.ts";

export interface Plan {
  readonly status: "empty" | "changes" | "failed";
  readonly changes: readonly { address: string; action: string }[];
  readonly errors: readonly string[];
}

/** A line of the engine's machine-readable output. */
interface Message {
  type?: string;
  change?: { resource: { addr: string }; action: string };
  outputs?: Record<string, { action?: string }>;
  diagnostic?: {
    severity: string;
    summary: string;
    detail?: string;
    range?: { filename: string; start: { line: number } };
  };
}

export async function readOnlyPlan(engine: Engine, signal: AbortSignal): Promise<Plan> {
  // Taking the lock is a write, and would hold up the team.
  const reply = await engine.run(["plan", "-json", "-lock=false", "-input=false", "-detailed-exitcode"], { signal });
  signal.throwIfAborted();
  const messages = reply.stdout
    .split("\n")
    .flatMap((line): Message[] => (line.startsWith("{") ? [JSON.parse(line)] : []));

  if (reply.status !== 0 && reply.status !== 2) {
    const errors = messages.flatMap(({ diagnostic }) => {
      if (diagnostic?.severity !== "error") return [];
      const { summary, detail, range } = diagnostic;
      const parts = [range && `${range.filename}:${range.start.line}`, summary, detail];
      return shortened(oneLine(parts.filter(Boolean).join(": ")));
    });
    return { status: "failed", changes: [], errors: errors.length > 0 ? errors : [failure("plan", reply).message] };
  }
  const changes = messages.flatMap(({ type, change, outputs = {} }) => {
    if (type === "planned_change" && change) return { address: change.resource.addr, action: change.action };
    return Object.entries(outputs).flatMap(([name, { action = "noop" }]) =>
      action === "noop" ? [] : { address: `output.${name}`, action },
    );
  });
  return { status: reply.status === 0 ? "empty" : "changes", changes, errors: [] };
}
