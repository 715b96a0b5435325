import type { LoggedRequest } from "./request-log.ts";

/** One of the clouds that share the simulator's port. */
export interface SimulatedCloud {
  /** The variables that log in as an ordinary user, and as the administrator. */
  readonly env: Readonly<Record<string, string>>;
  readonly adminEnv: Readonly<Record<string, string>>;
  /** The request's line in the log, whoever answers it. */
  describe(request: Request): Omit<LoggedRequest, "status">;
  fetch(request: Request): Response | Promise<Response>;
}
