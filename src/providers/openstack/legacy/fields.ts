import { type Field, int, string } from "../../../sdk/index.ts";
import { between } from "../checks.ts";

/** For types whose state never held the owner. Filling it in would make the incumbent replace the object. */
export const writtenTenant: Field<string | null> = string("The owning project. Only an administrator can name another.")
  .optional()
  .replaces()
  .unreadable();

export const protocol: Field<string> = string("The protocol.").required().oneOf("TCP", "HTTP", "HTTPS").replaces();

export function port(description: string): Field<number> {
  return int(description).required().check(between(1, 65535)).wire("protocol_port");
}
