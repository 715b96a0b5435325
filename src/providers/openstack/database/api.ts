import type { Kind } from "../client/index.ts";

export interface Instance {
  readonly id: string;
  readonly name?: string;
  readonly status?: string;
  readonly flavor?: { readonly id?: string };
  readonly volume?: { readonly size?: number | null };
  readonly datastore?: { readonly type?: string | null; readonly version?: string | null };
  readonly configuration?: { readonly id?: string };
  readonly ip?: readonly string[];
  /** The last one ever, which may be long past. */
  readonly fault?: { readonly message?: string; readonly created?: string };
}

export type Setting = string | number | boolean;

export interface Configuration {
  readonly id: string;
  readonly name?: string;
  readonly description?: string | null;
  readonly values?: Readonly<Record<string, Setting>>;
  readonly datastore_name?: string;
  readonly datastore_version_name?: string;
  readonly datastore_version_id?: string;
  readonly instance_count?: number;
}

export interface Parameter {
  readonly name: string;
  readonly type?: string;
}

export interface Database {
  readonly name: string;
}

export interface UserKey {
  readonly name: string;
  readonly host?: string | null;
}

export interface User extends UserKey {
  readonly databases?: readonly Database[];
}

const service = "database";

/** It has no proof: names may repeat, and nothing else is free text. */
export const instances: Kind<Instance> = {
  service,
  noun: "database instance",
  path: ["instances"],
  singular: "instance",
  plural: "instances",
};

export const configurations: Kind<Configuration> = {
  service,
  noun: "configuration group",
  path: ["configurations"],
  singular: "configuration",
  plural: "configurations",
  proof: { by: "marker", field: "description", filter: () => ({}) },
};

export function versionsOf(type: string): Kind<{ readonly name: string }> {
  const path = ["datastores", type, "versions"];
  return { service, noun: "datastore version", path, singular: "version", plural: "versions" };
}

export function parametersOf(type: string, version: string): Kind<Parameter> {
  const path = [...versionsOf(type).path, version, "parameters"];
  return { service, noun: "parameter", path, plural: "configuration-parameters" };
}

/** Trove lists them, but shows none by itself. */
export function databasesOf(instance: string): Kind<Database> {
  const path = [...instances.path, instance, "databases"];
  return { service, noun: "database", path, plural: "databases", idField: "name" };
}

export function usersOf(instance: string): Kind<User> {
  const path = [...instances.path, instance, "users"];
  return { service, noun: "database user", path, singular: "user", plural: "users", idField: "name" };
}

export const ANY_HOST: string = "%";

/** Trove unescapes this segment a second time, and would take what follows a dot for a format. */
export function userSegment({ name, host }: UserKey): string {
  return encodeURIComponent(`${name}@${host || ANY_HOST}`).replaceAll(".", "%2E");
}

/** Trove takes what follows the last dot for a format, so that a delete of `shop.old` would drop `shop`. */
export function databaseSegment(name: string): string {
  return name.includes(".") ? `${name}.json` : name;
}
