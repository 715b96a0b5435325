import { under } from "./under.ts";

/** Waits until the object at `path` has left its pending status. */
function settled(api, path: string) {
  return api.until(`${path} to settle`, async () => !(await api.get(path)).status.startsWith("PENDING"));
}

export const firewall = {
  openstack_fw_group_v2: {
    ...under("network/fwaas/firewall_groups"),
    async remove(api, { id }) {
      const path = `network/fwaas/firewall_groups/${id}`;
      await settled(api, path);
      await api.put(path, { firewall_group: { ports: [] } });
      await api.remove(path);
    },
  },
  openstack_fw_policy_v2: under("network/fwaas/firewall_policies"),
  openstack_fw_rule_v2: under("network/fwaas/firewall_rules"),
};
