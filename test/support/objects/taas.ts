import { under } from "./under.ts";

export const taas = {
  openstack_taas_tap_mirror_v2: under("network/taas/tap_mirrors"),
};
