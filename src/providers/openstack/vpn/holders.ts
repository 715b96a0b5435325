// Neutron says that a site connection uses an object, but not which.
import { ApiError, type Cloud } from "../client/index.ts";
import { connections } from "./api.ts";

/** Describes the site connections that have the id in one of these fields. */
export async function describeConnections(cloud: Cloud, id: string, ...fields: string[]): Promise<string[]> {
  const found = await cloud.list(connections, { query: { fields: ["id", ...fields] } });
  return found
    .filter((connection) => fields.some((field) => Reflect.get(connection, field) === id))
    .map((connection) => `${connections.noun} ${connection.id}`);
}

/** For a `catch`. Adds the holders and the advice to a refusal that no wait ends. */
export function namingHolders(
  findHolders: () => Promise<string[]>,
  advice: string,
): (error: unknown) => Promise<never> {
  return async (error) => {
    if (!(error instanceof ApiError && error.type?.endsWith("InUse"))) throw error;
    const holders = await findHolders().catch(() => []);
    const held = holders.length > 0 ? `It is held by ${holders.join(", ")}. ` : "";
    throw new Error(`${error.message}\n\n${held}${advice}`);
  };
}
