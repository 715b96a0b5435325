/** The one datastore, MySQL, with two versions and some of its parameters. */
import { ok, type Routes } from "../api/call.ts";
import { badRequest, fail, notFound } from "../api/errors.ts";
import { openObject, type Schema } from "../api/schema.ts";
import { fixedUuid } from "../api/values.ts";
import { word } from "./wire.ts";

export const DATASTORE: string = "mysql";
const VERSIONS = ["8.0", "8.4"];

export interface Parameter {
  readonly type: "integer" | "string" | "boolean" | "float";
  readonly restart_required?: true;
  readonly min?: number;
  readonly max?: number;
}

export const PARAMETERS: ReadonlyMap<string, Parameter> = new Map<string, Parameter>([
  ["autocommit", { type: "integer", min: 0, max: 1 }],
  ["character_set_server", { type: "string" }],
  ["collation_server", { type: "string" }],
  ["connect_timeout", { type: "integer", min: 2, max: 31_536_000 }],
  ["innodb_buffer_pool_size", { type: "integer", restart_required: true, min: 5_242_880 }],
  ["innodb_deadlock_detect", { type: "boolean" }],
  ["innodb_file_per_table", { type: "integer", min: 0, max: 1 }],
  ["innodb_flush_log_at_trx_commit", { type: "integer", min: 0, max: 2 }],
  ["innodb_flush_method", { type: "string", restart_required: true }],
  ["innodb_log_file_size", { type: "integer", restart_required: true, min: 4_194_304, max: 274_877_906_944 }],
  ["innodb_page_size", { type: "string" }],
  ["interactive_timeout", { type: "integer", min: 1, max: 65_535 }],
  ["local_infile", { type: "integer", min: 0, max: 1 }],
  ["long_query_time", { type: "float", min: 0 }],
  ["lower_case_table_names", { type: "integer", restart_required: true, min: 0, max: 2 }],
  ["max_allowed_packet", { type: "integer", min: 1024, max: 1_073_741_824 }],
  ["max_connections", { type: "integer", min: 1, max: 100_000 }],
  ["performance_schema", { type: "boolean", restart_required: true }],
  ["wait_timeout", { type: "integer", min: 1, max: 31_536_000 }],
]);

type Choice = { type?: string; version?: string };

export const datastore: Schema<Choice> = openObject({ type: word, version: word });

export const versionId = (version: string): string => fixedUuid("datastore", DATASTORE, version);

/** The name of the version that is chosen by its name or id. */
export function versionOf({ type, version }: Choice = {}): string {
  if (!type) throw badRequest("Please specify datastore. No default datastore is defined.");
  if (type !== DATASTORE) throw notFound(`Datastore '${type}' cannot be found.`);
  if (!version) throw badRequest(`Default version for datastore '${type}' not found.`);
  return (
    VERSIONS.find((name) => name === version || versionId(name) === version) ??
    fail(badRequest(`Datastore version '${version}' cannot be found.`))
  );
}

export const datastoreRoutes: Routes = {
  "GET /datastores/:type/versions/:version": ({ param }) => {
    const name = versionOf({ type: param("type"), version: param("version") });
    return ok({ version: { id: versionId(name), name, version: name } });
  },
  "GET /datastores/:type/versions/:version/parameters": ({ param }) => {
    const datastore_version_id = versionId(versionOf({ type: param("type"), version: param("version") }));
    const parameters = [...PARAMETERS].map(([name, rule]) => ({
      name,
      datastore_version_id,
      restart_required: false,
      ...rule,
    }));
    return ok({ "configuration-parameters": parameters });
  },
};
