import { type Field, string } from "../../../sdk/index.ts";
import { isTime, normalTime, reportedTime } from "../times.ts";
import type { Container, Secret } from "./api.ts";

type Standard = "status" | "creator_id" | "created_at" | "updated_at";

/** What secrets and containers both show. */
export const standard: Record<Standard, Field<string | null>> = {
  status: string("Barbican's status, normally `ACTIVE`.").computed(),
  creator_id: string("The user who made it.").computed(),
  created_at: string("When it was made.").computed().local(),
  updated_at: string("When it last changed.").computed().local(),
};

export function timesOf({ created, updated }: Secret | Container): { created_at: string; updated_at: string } {
  return { created_at: reportedTime(created), updated_at: reportedTime(updated) };
}

export function expiry(description: string): Field<string | null> {
  return string(description).optional().check(isTime).comparedAs(normalTime);
}

export function expirationOf({ expiration }: Pick<Secret, "expiration">): string | null | undefined {
  return expiration && normalTime(expiration);
}
