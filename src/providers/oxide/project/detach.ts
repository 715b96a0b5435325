import { type Kind, type Rack, unlessGone } from "../client/index.ts";
import type { ExternalSubnet, FloatingIp } from "./api.ts";

/** The request does not name the instance, so a blind repeat could take the address from its next holder. */
export async function detachFrom(
  rack: Rack,
  kind: Kind<FloatingIp | ExternalSubnet>,
  id: string,
  instanceId: string,
): Promise<void> {
  const isReleased = async (from: Rack): Promise<boolean> =>
    (await from.find(kind, id))?.instance_id !== instanceId.toLowerCase();
  if (await isReleased(rack)) return;
  await rack.change({ method: "POST", path: [...kind.path, id, "detach"] }, isReleased).catch(unlessGone);
}
