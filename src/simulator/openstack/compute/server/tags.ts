import { type Call, noContent, ok, type Routes, since } from "../../api/call.ts";
import { notFound } from "../../api/errors.ts";
import { unwrap } from "../../api/schema.ts";
import { tags } from "../schemas.ts";
import type { Nova } from "../state.ts";
import { requireVmState } from "./tasks.ts";

/** The routes under a server's `/tags`. */
export function tagRoutes(nova: Nova): Routes {
  const held = (call: Call): readonly string[] => nova.findServer(call).tags;

  function store(call: Call, verb: string, next: readonly string[]): readonly string[] {
    const server = nova.findServer(call);
    requireVmState(server, verb, ["active", "paused", "suspended", "stopped"]);
    return nova.servers.update(server, { tags: next.toSorted() }).tags;
  }

  function heldTag(call: Call): string {
    if (!held(call).includes(call.param("tag")))
      throw notFound(`Server ${call.param("id")} has no tag '${call.param("tag")}'`);
    return call.param("tag");
  }

  return since("2.26", {
    "GET ": (call) => ok({ tags: held(call) }),
    "PUT ": (call) => ok({ tags: store(call, "update tags", unwrap(call.body, "tags", tags)) }),
    "DELETE ": (call) => {
      store(call, "delete tags", []);
      return noContent();
    },
    "GET /:tag": (call) => {
      heldTag(call);
      return noContent();
    },
    "PUT /:tag": (call) => {
      const isNew = !held(call).includes(call.param("tag"));
      store(call, "update tag", tags([...new Set([...held(call), call.param("tag")])], "tags"));
      return { status: isNew ? 201 : 204 };
    },
    "DELETE /:tag": (call) => {
      store(call, "delete tag", held(call).toSpliced(held(call).indexOf(heldTag(call)), 1));
      return noContent();
    },
  });
}
