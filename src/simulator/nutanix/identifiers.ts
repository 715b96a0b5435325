import { z } from "zod";
import type { Router } from "./api/router.ts";
import type { Prism } from "./prism.ts";

const LONGEST_MINUTES = 527_040;

const reservation = z.strictObject({
  client_identifier: z.string().optional(),
  count: z.int().min(1).max(4096),
  valid_duration_in_minutes: z.int().min(1).max(LONGEST_MINUTES).default(LONGEST_MINUTES),
});

/** Issues the only ids that a v3 create may bring along. */
export function serveIdentifiers(api: Router, prism: Prism): void {
  api.v3("POST", "idempotence_identifiers", (call) => {
    const { client_identifier, count, valid_duration_in_minutes } = call.body(reservation);
    const expiry = Date.now() + valid_duration_in_minutes * 60_000;
    const uuid_list = Array.from({ length: count }, () => prism.store.newId());
    for (const id of uuid_list) prism.reservedIds.set(id, expiry);
    return { body: { client_identifier, count, uuid_list, expiration_time: new Date(expiry).toISOString() } };
  });
}
