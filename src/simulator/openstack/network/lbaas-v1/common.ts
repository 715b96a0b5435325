import { badRequest } from "../../api/errors.ts";
import type { Schema } from "../../api/schema.ts";
import { handToAgent, type Provisioned } from "../agent.ts";
import { NEWER_ATTRIBUTES } from "../attributes.ts";
import * as check from "../checks.ts";
import type { Collection } from "../collection.ts";
import type { Neutron } from "../state.ts";

export const protocol: Schema<string> = check.oneOf("TCP", "HTTP", "HTTPS");

export const NEW_OBJECT: Readonly<{ admin_state_up: boolean; status: string; status_description: null }> = {
  admin_state_up: true,
  status: "PENDING_CREATE",
  status_description: null,
};

export function lbaasCollection(
  singular: string,
  ...lacks: string[]
): Record<"singular" | "plural" | "path" | "extension", string> & { lacks: string[] } {
  const plural = `${singular}s`;
  return { singular, plural, path: `lb/${plural}`, extension: "lbaas", lacks: [...NEWER_ATTRIBUTES, ...lacks] };
}

export function deploy<Row extends Provisioned>(neutron: Neutron, collection: Collection<Row>, row: Row): Row {
  return handToAgent(neutron, collection, collection.add(row), "PENDING_CREATE", () => "ACTIVE");
}

export function redeploy<Row extends Provisioned>(neutron: Neutron, collection: Collection<Row>, row: Row): void {
  handToAgent(neutron, collection, row, "PENDING_UPDATE", () => "ACTIVE");
}

/** Attributes that must be given on creation, though they can change later. */
export function mandatory<T, Name extends keyof T & string>(input: T, ...names: Name[]): Required<Pick<T, Name>> {
  const missing = names.find((name) => input[name] === undefined);
  if (missing) throw badRequest(`Failed to parse request. Required attribute '${missing}' not specified`);
  return Object.fromEntries(names.map((name) => [name, input[name]])) as Required<Pick<T, Name>>;
}
