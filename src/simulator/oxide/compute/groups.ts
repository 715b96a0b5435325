import { z } from "zod";
import type { Call } from "../api/call.ts";
import type { Collection } from "../api/collection.ts";
import { alreadyExists, invalidRequest, notFound } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { identity, identityUpdate } from "../api/shapes.ts";
import type { Rack } from "../rack.ts";
import type { Group, Instance } from "../rows.ts";
import { requireStopped } from "./power.ts";

const MAX_MEMBERS = 32;
const MAX_GROUPS = 16;

const groupCreate = identity.extend({ policy: z.enum(["allow", "fail"]), failure_domain: z.literal("sled") });

function groupsOf(groups: Collection<Group>, instance: Instance): Group[] {
  return groups.in(instance.project_id).filter(({ internal }) => internal.members.has(instance));
}

export function join(groups: Collection<Group>, group: Group, instance: Instance): void {
  if (group.project_id !== instance.project_id) {
    throw invalidRequest(`${groups.kind} must be in the same project as the instance`);
  }
  if (group.internal.members.size >= MAX_MEMBERS) {
    throw invalidRequest(`${groups.kind} already has maximum allowed members (${MAX_MEMBERS})`);
  }
  if (groupsOf(groups, instance).length >= MAX_GROUPS) {
    throw invalidRequest(`Instance already belongs to maximum allowed ${groups.kind}s (${MAX_GROUPS})`);
  }
  requireStopped(instance, `Instance cannot be added to ${groups.kind} with reservation`);
  if (group.internal.members.has(instance)) throw alreadyExists(`${groups.kind}-member`, instance.id);
  group.internal.members.add(instance);
}

function asMember({ id, name, run_state }: Instance): object {
  return { type: "instance", value: { id, name, run_state } };
}

export function serveGroups(api: Router, rack: Rack): void {
  serveKind(api, rack, rack.affinityGroups);
  serveKind(api, rack, rack.antiAffinityGroups);
}

function serveKind(api: Router, { projects, instances }: Rack, groups: Collection<Group>): void {
  const path = `${groups.kind}s`;
  const memberPath = `${path}/:id/members/instance/:instance`;

  function memberAt(call: Call): Instance {
    const instance = instances.at(call, "instance");
    if (!groups.at(call).internal.members.has(instance)) throw notFound(`${groups.kind}-member`, instance.id);
    return instance;
  }

  groups.serveReads(api, path);
  api.post(path, 201, (call) => {
    const project_id = projects.selected(call).id;
    return groups.create({ ...call.body(groupCreate), project_id, internal: { members: new Set() } });
  });
  api.put(`${path}/:id`, (call) => groups.modify(groups.at(call), call.body(identityUpdate)));
  api.delete(`${path}/:id`, (call) => groups.delete(groups.at(call)));

  api.get(`${path}/:id/members`, (call) => {
    const page = call.page([...groups.at(call).internal.members]);
    return { ...page, items: page.items.map(asMember) };
  });
  api.get(memberPath, (call) => asMember(memberAt(call)));
  api.post(memberPath, 201, (call) => {
    const instance = instances.at(call, "instance");
    join(groups, groups.at(call), instance);
    return asMember(instance);
  });
  api.delete(memberPath, (call) => groups.at(call).internal.members.delete(memberAt(call)));
  api.get(`instances/:id/${path}`, (call) => call.page(groupsOf(groups, instances.at(call))));
}
