// What the objects in `writes/` stand on.
import { uniqueName } from "../../support/target.ts";

export async function subnet({ idOf }) {
  const network_id = await idOf("networking_network_v2", { name: uniqueName() });
  return { network_id, subnet_id: await idOf("networking_subnet_v2", { network_id, cidr: "10.0.0.0/24" }) };
}

export async function routed(cloud) {
  const ids = await subnet(cloud);
  const [outside] = await cloud.api.get("network/networks?name=public");
  const router_id = await cloud.idOf("networking_router_v2", { external_network_id: outside.id });
  const port_id = await cloud.idOf("networking_router_interface_v2", { router_id, subnet_id: ids.subnet_id });
  return { ...ids, router_id, port_id };
}

export const serverOn = (uuid: string) => ({
  name: "web",
  flavor_name: "m1.tiny",
  image_name: "tiny",
  network: [{ uuid }],
});

export async function server(cloud) {
  const { network_id } = await routed(cloud);
  return { network_id, instance_id: await cloud.idOf("compute_instance_v2", serverOn(network_id)) };
}
