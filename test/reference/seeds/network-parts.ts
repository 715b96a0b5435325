export async function seed({ api, admin }) {
  const policy = await admin.post("network/qos/policies", { policy: { name: "standard", shared: true } });
  const rules = {
    bandwidth_limit_rule: { max_kbps: 1_000_000 },
    minimum_bandwidth_rule: { min_kbps: 10_000 },
    dscp_marking_rule: { dscp_mark: 10 },
  };
  for (const [type, rule] of Object.entries(rules)) {
    await admin.post(`network/qos/policies/${policy.id}/${type}s`, { [type]: rule });
  }

  await admin.post("network/address-scopes", { address_scope: { name: "campus", ip_version: 4, shared: true } });
  await admin.post("network/subnetpools", {
    subnetpool: { name: "campus-v4", prefixes: ["10.128.0.0/12"], default_prefixlen: 24, shared: true },
  });

  const { id: network_id } = await api.post("network/networks", { network: { name: "appliances" } });
  const segment = { network_id, name: "rack-1", network_type: "vlan", physical_network: "physnet1" };
  await admin.post("network/segments", { segment });
  const { id: port_id } = await api.post("network/ports", { port: { network_id, name: "appliance" } });
  await api.post("network/trunks", { trunk: { name: "appliance", port_id } });
}
