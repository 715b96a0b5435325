// Serves one kind of networking object in both generations of the API, over one set of rules.
import type { z } from "zod";
import type { Collection, Row } from "../api/collection.ts";
import { invalid } from "../api/errors.ts";
import { USER } from "../api/login.ts";
import type { Router } from "../api/router.ts";
import { parse } from "../api/shapes.ts";
import { type Intent, serveV3 } from "../api/v3.ts";
import { expansions, serveV4 } from "../api/v4.ts";
import type { Prism } from "../prism.ts";
import type { Metadata } from "./shapes.ts";

/** What a request's metadata asks for. */
export type Placing = Partial<Pick<Row, "id" | "categoryIds" | "projectId">>;

export interface Rules<R extends Row, Body> {
  readonly rows: Collection<R>;
  readonly body: z.ZodType<Body>;
  create(body: Body, placing: Placing): R;
  update(row: R, body: Body, placing: Placing): void;
  /** Throws if the object is in use, and otherwise gives back what it holds. */
  remove(row: R): void;
  readonly v4: {
    readonly path: string;
    readonly filterable: readonly string[];
    readonly expandable: readonly string[];
    show(row: R, expand: readonly string[]): object;
  };
  readonly v3: {
    readonly path: string;
    readonly attributes: Readonly<Record<string, (row: R) => unknown>>;
    /** The v4 body that a spec stands for. What v3 cannot express stays as it is in `row`. */
    translate(intent: Intent, row?: R): object;
    show(row: R): { spec: object; status: object };
  };
}

export function serveBoth<R extends Row, Body extends { metadata?: Metadata }>(
  api: Router,
  prism: Prism,
  { rows, body: schema, create, update, remove, v3, v4 }: Rules<R, Body>,
): void {
  function placingOf({ metadata }: Body): Placing {
    const { categoryIds, projectReferenceId: projectId, ownerReferenceId: owner = USER.id } = metadata ?? {};
    if (owner !== USER.id) throw invalid(`The user ${owner} does not exist.`);
    return {
      categoryIds: prism.categoryIds(categoryIds),
      projectId: projectId && prism.projects.referenced(projectId).id,
    };
  }

  serveV4(api, prism, {
    ...v4,
    rows,
    remove,
    show: (row, call) => v4.show(row, expansions(call, v4.expandable)),
    create(call) {
      const body = call.body(schema);
      return () => create(body, placingOf(body));
    },
    update(call, row) {
      const body = call.body(schema);
      return () => update(row, body, placingOf(body));
    },
  });
  serveV3(api, prism, {
    ...v3,
    rows,
    remove,
    create(intent) {
      const body = parse(schema, v3.translate(intent));
      return () => create(body, intent.row);
    },
    update(intent, row) {
      const body = parse(schema, v3.translate(intent, row));
      return () => update(row, body, intent.row);
    },
  });
}

/** A row's stored body, with its id and metadata as they are now. */
export function showEntity({ projects }: Prism, row: Row & { body: object }): object {
  const metadata = {
    $objectType: "common.v1.config.Metadata",
    ownerReferenceId: USER.id,
    ownerUserName: USER.name,
    projectReferenceId: row.projectId,
    projectName: projects.get(row.projectId)?.name,
    categoryIds: row.categoryIds.length > 0 ? row.categoryIds : undefined,
  };
  return { ...row.body, extId: row.id, metadata };
}

export function refuseChange<Body>(noun: string, old: Body, next: Body, fixed: readonly (keyof Body & string)[]): void {
  const field = fixed.find((name) => old[name] !== next[name]);
  if (field) throw invalid(`The ${field} of a ${noun} cannot be changed.`);
}

export function referenceTo(kind: string, uuid: string | undefined): object | undefined {
  return uuid === undefined ? undefined : { kind, uuid };
}
