// What the three kinds of association share. The id in state is `<bgpvpn_id>/<association id>`.
import { type Field, string } from "../../../sdk/index.ts";
import { ApiError, type Cloud, type Fields, type Kind } from "../client/index.ts";
import { collision } from "../errors.ts";
import { type Association, associationsOf, type Member } from "./api.ts";
import { project_id } from "./fields.ts";

export const associationFields: { bgpvpn_id: Field<string>; project_id: Field<string | null> } = {
  bgpvpn_id: string("The BGP VPN.").required().replaces().local(),
  project_id,
};

export function importAssociation(text: string): { bgpvpn_id: string } {
  return { bgpvpn_id: split(text)[0] };
}

function split(text: string): [vpnId: string, id: string] {
  const [vpnId, id, ...rest] = text.split("/");
  if (!vpnId || !id || rest.length > 0) throw new Error("The id must have the form <bgpvpn_id>/<association id>.");
  return [vpnId, id];
}

/** The collection and the id that a call needs. */
export function locate(member: Member, state: { readonly id: string }): [Kind<Association>, string] {
  const [vpnId, id] = split(state.id);
  return [associationsOf(vpnId, member), id];
}

/**
 * Neutron hides the owner from members, who see only their own project's associations. An import fills it in, or a
 * configured `project_id` would replace what was just imported.
 */
export async function findAssociation(
  cloud: Cloud,
  member: Member,
  { state, imported }: { readonly state: { readonly id: string }; readonly imported: boolean },
): Promise<Association | undefined> {
  const association = await cloud.find(...locate(member, state));
  if (!association || association.project_id || !imported) return association;
  return { ...association, project_id: (await cloud.identity()).project?.id };
}

/** Resolves to the association, under its id in state. */
export async function associate(cloud: Cloud, vpnId: string, member: Member, body: Fields): Promise<Association> {
  const kind = associationsOf(vpnId, member);
  const importIdOf = (id: string): string => `${vpnId}/${id}`;
  try {
    const association = await cloud.create(kind, body, { importIdOf });
    return { ...association, id: importIdOf(association.id) };
  } catch (error) {
    if (!(error instanceof ApiError && error.type?.endsWith("AssocAlreadyExists"))) throw error;
    const field = `${member}_id` as const;
    const existing = (await cloud.list(kind).catch(() => [])).find((other) => other[field] === body[field]);
    throw existing ? collision(`An association of ${member} ${body[field]}`, importIdOf(existing.id)) : error;
  }
}
