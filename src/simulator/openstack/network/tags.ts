import { isObject } from "../../core/json.ts";
import { type Call, created, noContent, ok, type Routes } from "../api/call.ts";
import { notFound } from "../api/errors.ts";
import { text, uniqueList } from "./checks.ts";
import type { Collection } from "./collection.ts";
import { invalidInput } from "./errors.ts";
import type { Standard } from "./model.ts";

const MAX_TAGS = 50;

/** The routes under an object's `/tags`. */
export function tagRoutes<Row extends Standard>(
  collection: Collection<Row>,
  find: (call: Call) => Row,
  findToChange: (call: Call, verb: string) => Row,
): Routes {
  function change(call: Call, next: (row: Row) => readonly string[]): string[] {
    const row = findToChange(call, "update");
    const tags = [...new Set(next(row))];
    if (tags.length > MAX_TAGS) throw invalidInput(`The number of tags exceed the per-resource limit of ${MAX_TAGS}`);
    collection.revise(row, { tags: tags.toSorted() } as Partial<Standard> as Partial<Row>);
    return tags;
  }

  function heldTag(row: Row, { param }: Call): string {
    if (row.tags.includes(param("tag"))) return param("tag");
    throw notFound(`Tag ${param("tag")} could not be found.`, "TagNotFound");
  }

  return {
    "GET ": (call) => ok({ tags: find(call).tags }),
    "PUT ": (call) => ok({ tags: change(call, () => readTags(call.body)) }),
    "DELETE ": (call) => {
      change(call, () => []);
      return noContent();
    },
    "GET /:tag": (call) => {
      heldTag(find(call), call);
      return noContent();
    },
    "PUT /:tag": (call) => {
      change(call, (row) => [...row.tags, text(call.param("tag"), "tag")]);
      return created();
    },
    "DELETE /:tag": (call) => {
      change(call, (row) => row.tags.toSpliced(row.tags.indexOf(heldTag(row, call)), 1));
      return noContent();
    },
  };
}

function readTags(body: unknown): readonly string[] {
  if (!isObject(body) || !("tags" in body)) throw invalidInput("Invalid tags body");
  return uniqueList(text)(body.tags, "tags");
}
