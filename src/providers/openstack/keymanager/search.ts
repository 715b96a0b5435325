import type { Cloud, Query } from "../client/index.ts";
import { onlyMatch } from "../errors.ts";
import { criteriaOf } from "../search.ts";
import { type Container, containers, idOf, like, listAll, type Secret, secrets } from "./api.ts";

/** Barbican's filters ignore case. */
function isText(actual: string | null | undefined, wanted: string | null | undefined): boolean {
  return !wanted || actual?.toLowerCase() === wanted.trim().toLowerCase();
}

interface Wanted extends Pick<Secret, "name" | "algorithm" | "mode" | "bit_length"> {
  readonly secret_type?: string | null;
}

/** `more` has the filters that only Barbican applies. */
export async function findSecret(cloud: Cloud, wanted: Wanted, more: Query = {}): Promise<Secret & { id: string }> {
  const { name, algorithm, mode, bit_length, secret_type } = wanted;
  const query = { name: like(name), alg: like(algorithm), mode: like(mode), bits: bit_length || undefined };
  // Without an order, the pages of a list may overlap.
  const listed = await listAll(cloud, secrets, { ...query, ...more, sort: "created" });
  const found = listed
    .filter((one) => isText(one.name, name) && isText(one.algorithm, algorithm) && isText(one.mode, mode))
    .filter((one) => isText(one.secret_type, secret_type) && (!bit_length || one.bit_length === bit_length));
  return onlyMatch(
    found.map((one) => ({ ...one, id: idOf(one.secret_ref) })),
    "secret",
    criteriaOf(wanted),
  );
}

export async function findContainer(cloud: Cloud, name: string | null): Promise<Container & { id: string }> {
  const found = (await listAll(cloud, containers, { name: like(name) })).filter((one) => isText(one.name, name));
  return onlyMatch(
    found.map((one) => ({ ...one, id: idOf(one.container_ref) })),
    "container",
    criteriaOf({ name }),
  );
}
