// Designate shows even an administrator only the login's project, unless a header asks for more.
import type { Memory } from "../../../sdk/index.ts";
import type { CallOptions, Cloud } from "../client/index.ts";

export async function isOtherProject(cloud: Cloud, project: string | null | undefined): Promise<boolean> {
  return Boolean(project) && project !== (await cloud.identity()).project?.id;
}

/** Acts for a project. For any but the login's, that takes an administrator. */
export async function actingFor(cloud: Cloud, project: string | null): Promise<CallOptions> {
  return project && (await isOtherProject(cloud, project)) ? { headers: { "x-auth-sudo-project-id": project } } : {};
}

export function inAllProjects(options: CallOptions = {}): CallOptions {
  return { ...options, headers: { ...options.headers, "x-auth-all-projects": "true" } };
}

interface Stored {
  readonly state: { readonly project_id: string | null };
  readonly memory: Memory;
}

/** How to reach an object that is in state. */
export async function reach(cloud: Cloud, { state, memory }: Stored): Promise<CallOptions> {
  return memory.isShared ? {} : actingFor(cloud, state.project_id);
}

/** In a shared zone a login reaches objects of other projects as itself, and would be refused acting for them. */
export async function noteReach(cloud: Cloud, memory: Memory, used: CallOptions, owner?: string): Promise<void> {
  if (!used.headers && (await isOtherProject(cloud, owner))) memory.isShared = true;
}
