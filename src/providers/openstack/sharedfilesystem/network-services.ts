// A share network has at most one security service of each type, and each comes and goes through an action.
import type { Call, Cloud, Need } from "../client/index.ts";
import { isRefusal } from "../errors.ts";
import { without } from "../managed.ts";
import { reasonFor, securityServices, securityServicesOf, service, shareNetworks } from "./api.ts";

/** From it on, a network that has share servers can gain a service, or swap one for another of its type. */
const WHILE_IN_USE: Need = { microversion: "2.63", feature: "changing the security services of a network in use" };

/** Applies the change from `before` to `after`, as far as the network does not have it already. */
export async function changeServices(
  cloud: Cloud,
  networkId: string,
  before: readonly string[] | null,
  after: readonly string[] | null,
): Promise<void> {
  const present = await securityServicesOf(cloud, networkId);
  const presentIds = present.map(({ id }) => id);
  const leaving = present.filter(({ id }) => without(before, after).includes(id));
  const coming = await Promise.all(without(after, presentIds).map((id) => cloud.get(securityServices, id)));
  const canSwap = await cloud.supports(service, WHILE_IN_USE.microversion);

  for (const { id, type } of leaving) {
    if (!canSwap || !coming.some((other) => other.type === type)) await removeService(cloud, networkId, id);
  }
  for (const { id, type } of coming) {
    const tookEffect = (looking: Cloud): Promise<boolean> => hasService(looking, networkId, id);
    const replaced = leaving.find((other) => other.type === type);
    const [action, fields] =
      canSwap && replaced
        ? ["update_security_service", { current_service_id: replaced.id, new_service_id: id }]
        : ["add_security_service", { security_service_id: id }];

    if (canSwap) await awaitConsent(cloud, networkId, action, fields);
    await act(cloud, networkId, { body: { [action]: fields }, needs: canSwap ? [WHILE_IN_USE] : [], tookEffect });
    if (canSwap) await awaitActive(cloud, networkId);
  }
}

export async function removeService(cloud: Cloud, networkId: string, id: string): Promise<void> {
  const tookEffect = async (looking: Cloud): Promise<boolean> => !(await hasService(looking, networkId, id));
  try {
    await act(cloud, networkId, { body: { remove_security_service: { security_service_id: id } }, tookEffect });
  } catch (error) {
    if (!isRefusal(error, 403) || !error.reason.includes("Share network is used")) throw error;
    throw new Error(
      `Security service ${id} cannot leave share network ${networkId} while that has share servers, which can outlast ` +
        "its shares. It can only be swapped for another of its type, before it is destroyed.",
    );
  }
}

/** Manila makes no change until it has been asked to check it with the back end of each share server. */
async function awaitConsent(cloud: Cloud, networkId: string, action: string, fields: object): Promise<void> {
  let checks = 0;
  const isCompatible = await cloud.waitFor(`the back ends of share network ${networkId} to answer`, async () => {
    // Manila would otherwise repeat the verdict of an earlier run.
    const body = { [`${action}_check`]: { ...fields, reset_operation: checks++ === 0 } };
    const call = { body, needs: [WHILE_IN_USE], repeatable: true };
    return (await act<{ compatible?: boolean | null }>(cloud, networkId, call)).compatible ?? undefined;
  });
  if (!isCompatible) throw new Error(`A back end of share network ${networkId} cannot take this security service.`);
}

async function awaitActive(cloud: Cloud, id: string): Promise<void> {
  const { status } = await cloud.waitFor(`share network ${id} to be active`, async () => {
    const network = await cloud.get(shareNetworks, id, { needs: [WHILE_IN_USE] });
    return network.status === "network_change" ? undefined : network;
  });
  if (status === "error") throw new Error(`Share network ${id} is in error. ${await reasonFor(cloud, id)}`);
}

async function hasService(cloud: Cloud, networkId: string, serviceId: string): Promise<boolean> {
  return (await securityServicesOf(cloud, networkId)).some(({ id }) => id === serviceId);
}

function act<T>(cloud: Cloud, networkId: string, call: Omit<Call, "method" | "path">): Promise<T> {
  return cloud.call<T>(service, { ...call, method: "POST", path: [...shareNetworks.path, networkId, "action"] });
}
