import { ArgumentError, type Draft, type Planning, UNKNOWN } from "../../../../sdk/index.ts";
import { requireDatastore } from "../datastore.ts";
import type { InstanceSchema, InstanceValues } from "./schema.ts";

const TO_REPLACE = "or, to replace the instance and lose its data, taint it first.";

export function validate(config: Draft<InstanceValues>): void {
  requireDatastore(config);
  for (const [index, user] of known(config.user).entries()) {
    if (user.password && user.password_wo) {
      throw new ArgumentError(["user", index, "password"], "Set only one of password and password_wo.");
    }
  }
}

export function plan(planning: Planning<InstanceSchema>): void {
  const { prior, planned, changes, isReplaced, warn } = planning;
  if (!prior) return;
  if (isReplaced()) {
    warn("The database instance will lose its data", `Replacing ${prior.id} deletes its volume, with every database.`);
    return;
  }
  if (planned.size !== UNKNOWN && planned.size < prior.size) {
    throw new ArgumentError(
      "size",
      `The volume has ${prior.size} GiB and cannot shrink to ${planned.size}. Set size to ${prior.size} or more, ${TO_REPLACE}`,
    );
  }
  refuseDowngrade(prior.datastore[0]?.version, known(planned.datastore)[0]?.version);
  if (changes("database")) planDatabases(prior, planning);

  if (changes("flavor_id") || changes("datastore") || changes("configuration_id")) {
    warn("The database may restart", `${prior.id} keeps its data, but is out of service if it does.`);
  }
}

/** Trove would start the older software on the newer one's files. */
export function refuseDowngrade(from: string | undefined, to: string | typeof UNKNOWN | undefined): void {
  if (from === undefined || typeof to !== "string") return;
  const [old, wanted] = [from, to].map((name) => /^(?:[a-z]+[-_ ]?)?(\d+(?:\.\d+)*)$/i.exec(name)?.[1]);
  if (!old || !wanted || wanted.localeCompare(old, "en", { numeric: true }) >= 0) return;
  throw new ArgumentError(
    "datastore",
    `The instance runs ${from} and cannot go back to ${to}. Set version to ${from}, ${TO_REPLACE}`,
  );
}

function planDatabases(prior: InstanceValues, { planned, warn }: Planning<InstanceSchema>): void {
  const blocks = known(planned.database);
  const isSettled = planned.database !== UNKNOWN && blocks.every(({ name }) => name !== UNKNOWN);
  for (const was of prior.database) {
    const now = blocks.find(({ name }) => name === was.name);
    if (!now && isSettled) {
      warn("A database will be left in place", `${was.name} keeps its data until the instance is deleted.`, "database");
    }
    const differs = (field: "charset" | "collate"): boolean =>
      now?.[field] !== UNKNOWN && Boolean(now?.[field]) && now?.[field] !== was[field];
    if (differs("charset") || differs("collate")) {
      throw new ArgumentError(
        "database",
        `Trove cannot change the character set or collation of ${was.name}. Undo the edit, ${TO_REPLACE}`,
      );
    }
  }
}

function known<Block>(blocks: typeof UNKNOWN | readonly (typeof UNKNOWN | Block)[]): Block[] {
  return blocks === UNKNOWN ? [] : blocks.filter((block): block is Block => block !== UNKNOWN);
}
