import {
  bool,
  type Field,
  list,
  object,
  type Schema,
  set,
  string,
  toWire,
  type Values,
} from "../../../../sdk/index.ts";
import type { Cloud, Kind, Query } from "../../client/index.ts";
import { onlyMatch } from "../../errors.ts";
import { criteriaOf, filter, hasValues, id } from "../../search.ts";
import { type Attached, isLive } from "../api.ts";

type Text = Field<string | null>;

export const text = (description: string): Text => string(description).computed();

export function references(description: string): Field<{ id: string | null }[] | null> {
  return set(object({ id: text("Its id.") }), description).computed();
}

/** What all three data sources have. */
export const common: {
  id: Text;
  name: Text;
  tags: Field<string[] | null>;
  admin_state_up: Field<boolean | null>;
  project_id: Text;
  provisioning_status: Text;
  operating_status: Text;
} = {
  id,
  name: filter(string("The name.")),
  tags: filter(list(string(), "Tags that it must all have. The result holds every tag.")),
  admin_state_up: bool("Whether it is enabled.").computed(),
  project_id: text("The owning project."),
  provisioning_status: text("How its last change went, such as `ACTIVE` or `ERROR`."),
  operating_status: text("How it is working, such as `ONLINE` or `DEGRADED`."),
};

interface Search<S extends Schema, T> {
  readonly kind: Kind<T>;
  readonly schema: S;
  readonly config: Values<S>;
  /** The load balancer that it must be part of. */
  readonly within?: string | null;
  matches?(object: T): boolean;
}

/** Finds the one object for which every plain argument that is set holds. */
export async function findOne<S extends Schema, T extends Attached>(cloud: Cloud, search: Search<S, T>): Promise<T> {
  const { kind, schema, config, within, matches } = search;
  const { tags = [], ...given } = toWire(schema, config) as { readonly tags?: string[] };
  // Modules pass 0 for a port that is not set.
  const plain = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== 0)) as Query;
  const query = { ...plain, tags: tags.join(",") || undefined, loadbalancer_id: within || undefined };
  const found = (await cloud.list(kind, { query })).filter(
    (object) =>
      isLive(object) &&
      hasValues(object, plain) &&
      tags.every((tag) => object.tags?.includes(tag)) &&
      (!within || object.loadbalancers?.some(({ id }) => id === within)) &&
      (matches?.(object) ?? true),
  );
  return onlyMatch(found, kind.noun, criteriaOf(config));
}
