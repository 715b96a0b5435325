import { computedOnly, list, object, type Report, type Schema, string, type Values } from "../../../sdk/index.ts";
import type { Intent, V3Kind } from "../client/index.ts";
import { type NutanixDataSource, nutanixDataSource } from "../declare.ts";

/** A data source that lists every v3 object of a kind, each as `report` describes it. */
export function v3Inventory<S extends Schema, T extends Intent>(
  type: string,
  kind: V3Kind<T>,
  schema: S,
  report: (found: T) => Report<Values<S>>,
): NutanixDataSource {
  return nutanixDataSource<Schema>({
    type,
    description: `Lists every ${kind.noun}.`,
    schema: {
      api_version: string("The version of the v3 API that answered.").computed(),
      entities: list(object(computedOnly(schema)), `The ${kind.noun}s.`).computed(),
    },
    async read(prism) {
      const all = await prism.v3.list(kind);
      return { id: type, api_version: all[0]?.api_version ?? null, entities: all.map(report) };
    },
  });
}
