import { list, map, object, set, string } from "../../../../sdk/index.ts";
import { type OpenStackDataSource, openstackDataSource } from "../../declare.ts";
import { servers } from "../api.ts";
import { readFlavor, readImage } from "../instance/flavor-and-image.ts";
import {
  accessAddress,
  addressesByNetwork,
  blankInterface,
  describeInterfaces,
  portsOf,
} from "../instance/interfaces.ts";
import { readTimes } from "../instance/read.ts";
import { sha1 } from "../instance/user-data.ts";

export const instanceData: OpenStackDataSource = openstackDataSource({
  type: "openstack_compute_instance_v2",
  description: "Reads a server by its id.",
  schema: {
    id: string("The id.").required(),
    name: string("The name.").computed(),
    flavor_id: string("The flavor's id.").computed(),
    flavor_name: string("The flavor's name.").computed(),
    image_id: string("The image's id, unless it boots from a volume.").computed(),
    image_name: string("The image's name, if the image still exists.").computed(),
    network: list(
      object({
        uuid: string("The network's id.").computed(),
        name: string("The network's name.").computed(),
        port: string("The port.").computed(),
        fixed_ip_v4: string("The IPv4 address.").computed(),
        fixed_ip_v6: string("The IPv6 address.").computed(),
        mac: string("The MAC address.").computed(),
      }),
      "Every interface.",
    ).computed(),
    addresses: map(list(string()), "The fixed addresses, by network name.").computed(),
    access_ip_v4: string("Nova's access address, else that of the first interface.").computed(),
    access_ip_v6: string("The same for IPv6.").computed(),
    security_groups: set(string(), "The names of the groups on any of its ports.").computed(),
    key_pair: string("The key pair's name.").computed(),
    user_data: string("The SHA-1 of its user data, which Nova shows only to administrators.").computed(),
    metadata: map(string(), "Its keys and values.").computed(),
    tags: set(string(), "Its tags.").computed(),
    availability_zone: string("The zone.").computed(),
    power_state: string("Nova's status, in lower case.").computed(),
    created: string("When it was created.").computed(),
    updated: string("When it last changed.").computed(),
  },

  async read(cloud, { config }) {
    const server = await cloud.get(servers, config.id);
    const attached = await portsOf(cloud, server);
    const network = await describeInterfaces(cloud, server, attached.map(blankInterface), attached, {});
    const userData = server["OS-EXT-SRV-ATTR:user_data"];
    return {
      ...(await readFlavor(cloud, server, config)),
      ...(await readImage(cloud, server, config)),
      name: server.name,
      network,
      addresses: addressesByNetwork(network),
      access_ip_v4: server.accessIPv4 || (accessAddress(network, "fixed_ip_v4") as string),
      access_ip_v6: server.accessIPv6 || (accessAddress(network, "fixed_ip_v6") as string),
      security_groups: [...new Set(server.security_groups?.map(({ name }) => name))],
      key_pair: server.key_name,
      user_data: userData && sha1(Buffer.from(userData, "base64")),
      metadata: server.metadata,
      tags: server.tags,
      availability_zone: server["OS-EXT-AZ:availability_zone"],
      power_state: server.status.toLowerCase(),
      ...readTimes(server),
    };
  },
});
