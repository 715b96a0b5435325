import { under } from "./under.ts";

/** For what goes with another object of the same case. */
const withItsParent = async () => {};

async function removeVpc(api, { id }) {
  for (const subnet of await api.get(`vpc-subnets?vpc=${id}`)) await api.remove(`vpc-subnets/${subnet.id}`);
  await api.remove(`vpcs/${id}`);
}

const member = (groups: string) => ({
  path: ({ group_id, instance_id }) => `${groups}/${group_id}/members/instance/${instance_id}`,
  remove: withItsParent,
});

/** The API has no path that reads one link, so its pool stands for it. */
const link = (pools: string) => ({
  path: ({ id }) => `system/${pools}/${id.split("/")[0]}`,
  remove: (api, { id }) => api.call("DELETE", `system/${pools}/${id.replace("/", "/silos/")}`),
});

export const oxideSystem = {
  oxide_affinity_group_member: member("affinity-groups"),
  oxide_anti_affinity_group_member: member("anti-affinity-groups"),
  oxide_affinity_group: under("affinity-groups"),
  oxide_anti_affinity_group: under("anti-affinity-groups"),
  oxide_external_subnet_attachment: {
    ...under("external-subnets"),
    // Deleting an instance detaches its subnets.
    remove: async (api, { id, instance_id }) =>
      (await api.exists(`instances/${instance_id}`)) && api.post(`external-subnets/${id}/detach`),
  },
  oxide_external_subnet: under("external-subnets"),
  oxide_floating_ip: under("floating-ips"),
  oxide_image: under("images"),
  oxide_snapshot: under("snapshots"),
  oxide_ssh_key: under("me/ssh-keys"),
  oxide_vpc_firewall_rules: {
    path: ({ vpc_id }) => `vpc-firewall-rules?vpc=${vpc_id}`,
    importId: ({ vpc_id }) => vpc_id,
    remove: withItsParent,
  },
  oxide_vpc_router_route: under("vpc-router-routes"),
  oxide_vpc_router: under("vpc-routers"),
  oxide_vpc_internet_gateway: under("internet-gateways"),
  oxide_vpc_subnet: under("vpc-subnets"),
  oxide_vpc: { ...under("vpcs"), remove: removeVpc },
  oxide_project: {
    ...under("projects"),
    async remove(api, { id }) {
      await removeVpc(api, await api.get(`vpcs/default?project=${id}`));
      await api.remove(`projects/${id}`);
    },
  },
  oxide_ip_pool_silo_link: link("ip-pools"),
  oxide_subnet_pool_silo_link: link("subnet-pools"),
  oxide_ip_pool: {
    ...under("system/ip-pools"),
    async remove(api, { id }) {
      const path = `system/ip-pools/${id}`;
      for (const { range } of await api.get(`${path}/ranges`)) await api.post(`${path}/ranges/remove`, range);
      await api.remove(path);
    },
  },
  oxide_subnet_pool_member: {
    path: ({ subnet_pool_id }) => `system/subnet-pools/${subnet_pool_id}/members`,
    importId: ({ subnet_pool_id, id }) => `${subnet_pool_id}/${id}`,
    remove: (api, { subnet_pool_id, subnet }) =>
      api.post(`system/subnet-pools/${subnet_pool_id}/members/remove`, { subnet }),
  },
  oxide_subnet_pool: under("system/subnet-pools"),
  oxide_silo_saml_identity_provider: { ...under("system/identity-providers/saml"), remove: withItsParent },
  oxide_silo: under("system/silos"),
  oxide_address_lot: under("system/networking/address-lot"),
};
