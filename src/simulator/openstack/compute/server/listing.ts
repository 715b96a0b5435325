import { type Call, listsProject, requireAdmin } from "../../api/call.ts";
import { badRequest } from "../../api/errors.ts";
import { linkedList, matchesTags, paginate, readSortKeys, sortBy } from "../../api/listing.ts";
import { isTrue } from "../../api/values.ts";
import type { Server } from "../model.ts";
import type { Nova } from "../state.ts";
import { portsOf } from "./ports.ts";
import { statusOf } from "./view.ts";

const SORT_FIELDS: Readonly<Record<string, keyof Server>> = {
  created_at: "number",
  updated_at: "updated",
  launched_at: "launchedAt",
  uuid: "id",
  display_name: "name",
  hostname: "hostname",
  key_name: "keyName",
  vm_state: "vmState",
  project_id: "projectId",
  user_id: "userId",
};

type Filter = (server: Server) => boolean;

/** Newest first. Nova drops a filter that the caller may not use without a word, and so does this. */
export function listServers(nova: Nova, call: Call, view: (server: Server) => object): object {
  const { query, caller, version } = call;
  if (query.get("all_tenants") === "" || isTrue(query.get("all_tenants"))) {
    requireAdmin(caller, "os_compute_api:servers:detail:get_all_tenants");
  }
  const filters = [...new Set(query.keys())].flatMap((name) => filterOf(nova, call, name, query.get(name) ?? "") ?? []);
  if (version.atLeast("2.26")) filters.push((server) => matchesTags(query, server.tags));
  const newestFirst = nova.servers
    .all()
    .filter((server) => listsProject(call, server.projectId))
    .reverse();
  const page = paginate(call, {
    sorted: sortBy(
      newestFirst,
      readSortKeys(query, Object.keys(SORT_FIELDS)),
      (server, key) => server[SORT_FIELDS[key] ?? "id"],
    ),
    matches: (server) => filters.every((filter) => filter(server)),
    pageSize: nova.region.settings.pageSize,
  });
  return linkedList("servers", page, view);
}

function filterOf(nova: Nova, { query, caller, version }: Call, name: string, value: string): Filter | undefined {
  switch (name) {
    case "name":
      return patternFilter(value, (server) => [server.name]);
    case "ip":
    case "ip6":
      return patternFilter(value, (server) =>
        portsOf(nova, server).flatMap((port) => port.fixed_ips.map((ip) => ip.ip_address)),
      );
    case "status":
      return (server) => query.getAll(name).some((status) => status.toUpperCase() === statusOf(server));
    case "image":
      return (server) => server.image?.id === value;
    case "flavor":
      return (server) => server.flavor.id === value;
    case "changes-since":
      if (Number.isNaN(Date.parse(value))) throw badRequest("Invalid changes-since value");
      return (server) => Date.parse(server.updated) >= Date.parse(value);
    case "key_name":
      return caller.isAdmin || version.atLeast("2.83") ? (server) => server.keyName === value : undefined;
    case "task_state":
      return caller.isAdmin || version.atLeast("2.83") ? (server) => server.taskState === value : undefined;
    case "uuid":
      return caller.isAdmin ? (server) => server.id === value : undefined;
    case "host":
      return caller.isAdmin ? (server) => server.host === value : undefined;
    default:
      return undefined;
  }
}

/** Names and addresses are filtered by regular expression. */
function patternFilter(source: string, texts: (server: Server) => readonly string[]): Filter {
  let pattern: RegExp;
  try {
    pattern = new RegExp(source, "i");
  } catch {
    throw badRequest(`Invalid input for query parameters. Value: ${source}. '${source}' is not a 'regex'`);
  }
  return (server) => texts(server).some((text) => pattern.test(text));
}
