import { type Check, type Field, type Report, string } from "../../sdk/index.ts";

// Fields that most Oxide objects have.

const UUID = /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i;

export function isName(text: string): string | undefined {
  if (text.length === 0 || text.length > 63) return "must have 1 to 63 characters";
  if (!/^[a-z]/.test(text)) return "must begin with a lower-case letter";
  if (/[^a-zA-Z\d-]/.test(text)) return "may hold only letters, digits and hyphens";
  if (text.endsWith("-")) return "cannot end with a hyphen";
  return UUID.test(text) ? "cannot be a UUID" : undefined;
}

export function isUuid(text: string): string | undefined {
  return UUID.test(text) ? undefined : "must be an id (a UUID), not a name";
}

/** A field that holds an object's name. */
export function nameOf(description = ""): Field<string | null> {
  return string(description).check(isName);
}

/** A field that holds another object's id. */
export function idOf(description = ""): Field<string | null> {
  return string(description)
    .check(isUuid)
    .comparedAs((id) => id.toLowerCase());
}

export const name: Field<string> = nameOf("A name that is unique in its parent.").required();

export const description: Field<string> = string("Free text.").required();

export const times: { time_created: Field<string | null>; time_modified: Field<string | null> } = {
  time_created: string("When it was created.").computed().local(),
  time_modified: string("When it was last changed.").computed().local(),
};

/** A field that only the rack fills in. */
export function output(description: string): Field<string | null> {
  return string(description).computed();
}

export const projectId: Field<string> = idOf("The project that holds it.").required().replaces();

/** What a data source shows of every object with a name. */
export const identity: Readonly<Record<"id" | "name" | "description" | keyof typeof times, Field<string | null>>> = {
  id: output("Its id."),
  name: output("Its name."),
  description: output("Its description."),
  ...times,
};

/** A data source's argument that names a parent. */
export function parentName(noun: string): Field<string> {
  return string(`The name of its ${noun}.`).required().local();
}

export function isBetween(least: number, most: number): Check<number> {
  return (value) => (value >= least && value <= most ? undefined : `must be from ${least} to ${most}`);
}

export function isNotEmpty(value: string | readonly unknown[]): string | undefined {
  return value.length > 0 ? undefined : "cannot be empty";
}

/** The two parts of an import id such as `POOL/SILO`, which is its `form`. */
export function splitId(id: string, form: string): [string, string] {
  const [first, second, ...rest] = id.split("/");
  if (!first || !second || rest.length > 0) throw new Error(`The import id must have the form ${form}.`);
  return [first, second];
}

export interface Timed {
  readonly time_created?: string;
  readonly time_modified?: string;
}

export function reportTimes({ time_created, time_modified }: Timed): Report<Record<keyof typeof times, string>> {
  return { time_created: goTime(time_created), time_modified: goTime(time_modified) };
}

/** The incumbent stores times as Go prints them, and outputs built on them must not change. */
export function goTime(time: string | undefined): string | undefined {
  const [, date, clock, fraction = ""] = /^(.+)T([\d:]+)(\.\d+)?Z$/.exec(time ?? "") ?? [];
  return date ? `${date} ${clock}${fraction.replace(/\.?0*$/, "")} +0000 UTC` : time;
}
