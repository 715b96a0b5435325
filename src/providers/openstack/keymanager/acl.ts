import { blockList, bool, type Draft, type Field, list, object, set, string, UNKNOWN } from "../../../sdk/index.ts";
import type { Cloud, Kind } from "../client/index.ts";
import { reportedTime } from "../times.ts";

interface Rule {
  project_access: boolean | null;
  users: string[] | null;
  created_at: string | null;
  updated_at: string | null;
}

export type Acl = { read: Rule[] }[];

const WHO = "Who may read it.";
const rule = {
  project_access: bool("Whether the project's members may. Its creator and the project's administrators always may."),
  users: set(string(), "The ids of more users who may, of any project."),
  created_at: string("When the rule was first set.").computed(),
  updated_at: string("When it was last set.").computed(),
};

export const acl: Field<Acl> = blockList("Who has access. Removing the block leaves that as it is.", {
  read: blockList(WHO, { ...rule, project_access: rule.project_access.default(true), users: rule.users.optional() })
    .atMost(1)
    .computed(),
})
  .atMost(1)
  .computed()
  .local();

export const shownAcl: Field<{ read: Rule[] | null }[] | null> = list(
  object({
    read: list(
      object({ ...rule, project_access: rule.project_access.computed(), users: rule.users.computed() }),
      WHO,
    ).computed(),
  }),
  "Who has access. Empty if the user may not see that.",
)
  .computed()
  .local();

/** The rule's times change with it. */
export function planAclChange(planned: Draft<{ acl: Acl }>): void {
  const [block] = planned.acl === UNKNOWN ? [] : planned.acl;
  const [read] = block && block !== UNKNOWN && block.read !== UNKNOWN ? block.read : [];
  if (read && read !== UNKNOWN) Object.assign(read, { created_at: UNKNOWN, updated_at: UNKNOWN });
}

interface AclReply {
  readonly read?: {
    readonly "project-access"?: boolean;
    readonly users?: string[];
    readonly created?: string;
    readonly updated?: string;
  };
}

export async function readAcl(cloud: Cloud, { service, path }: Kind<unknown>, id: string): Promise<Acl> {
  const { read = {} } = await cloud.call<AclReply>(service, { method: "GET", path: [...path, id, "acl"] });
  const times = { created_at: reportedTime(read.created), updated_at: reportedTime(read.updated) };
  return [{ read: [{ project_access: read["project-access"] ?? true, users: read.users ?? [], ...times }] }];
}

export async function writeAcl(cloud: Cloud, kind: Kind<unknown>, id: string, wanted: Acl | null): Promise<void> {
  const read = wanted?.[0]?.read?.[0];
  if (!read) return;
  const body = { read: { "project-access": read.project_access ?? true, users: read.users ?? [] } };
  await cloud.call(kind.service, { method: "PUT", path: [...kind.path, id, "acl"], body });
}
