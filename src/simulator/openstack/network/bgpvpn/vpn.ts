import type { Schema } from "../../api/schema.ts";
import { computed, editable, fixed, OPTIONAL_ATTRIBUTES } from "../attributes.ts";
import * as check from "../checks.ts";
import { disallowed } from "../errors.ts";
import { defineKind, type Resource } from "../kind.ts";
import { BgpVpnPlugin } from "./state.ts";

export const ROUTES_CONTROL: string = "bgpvpn-routes-control";
export const localPreference: Schema<number> = check.range(0, 2 ** 32 - 1);

/** Six bytes, of which an AS number takes two or four, or an IPv4 address four. */
const community: Schema<string> = (value, attribute) => {
  const text = check.text(value, attribute);
  const [, left = "", right] = /^(\d+|\d+(?:\.\d+){3}):(\d+)$/.exec(text) ?? [];
  const isAddress = left.includes(".") && left.split(".").every((byte) => Number(byte) < 256);
  const leftBits = Number(left) < 2 ** 16 ? 16 : isAddress || Number(left) < 2 ** 32 ? 32 : undefined;
  if (leftBits && Number(right) < 2 ** (48 - leftBits)) return text;
  throw check.invalid(attribute, `'${text}' is not a valid input`);
};

const communities = editable(check.uniqueList(community), { admin: "see" });

export const bgpVpns: Resource = defineKind({
  singular: "bgpvpn",
  plural: "bgpvpns",
  path: "bgpvpn/bgpvpns",
  extension: "bgpvpn",
  lacks: OPTIONAL_ATTRIBUTES,
  attributes: {
    tenant_id: fixed(check.text, { admin: "see" }),
    project_id: fixed(check.text, { admin: "see" }),
    name: editable(check.text),
    type: fixed(check.oneOf("l3", "l2")),
    route_targets: communities,
    import_targets: communities,
    export_targets: communities,
    route_distinguishers: communities,
    local_pref: editable(check.nullable(localPreference), { extension: ROUTES_CONTROL }),
    vni: fixed(check.nullable(check.range(1, 2 ** 24 - 1)), { extension: "bgpvpn-vni", admin: "see" }),
    networks: computed(),
    routers: computed(),
    ports: computed({ extension: ROUTES_CONTROL }),
  },
  collection: (neutron) => neutron.plugin(BgpVpnPlugin).vpns,
  create({ neutron, caller }, input, standard) {
    if (!caller.isAdmin) throw disallowed("create_bgpvpn");
    return neutron.plugin(BgpVpnPlugin).vpns.add({
      ...standard,
      name: "",
      type: "l3",
      route_targets: [],
      import_targets: [],
      export_targets: [],
      route_distinguishers: [],
      local_pref: null,
      vni: null,
      ...input,
    });
  },
  remove({ caller }) {
    if (!caller.isAdmin) throw disallowed("delete_bgpvpn");
  },
  view({ neutron }, { id }) {
    const { networks, routers, ports } = neutron.plugin(BgpVpnPlugin);
    return {
      networks: networks.where("bgpvpn_id", id).map((association) => association.network_id),
      routers: routers.where("bgpvpn_id", id).map((association) => association.router_id),
      ports: ports.where("bgpvpn_id", id).map((association) => association.port_id),
    };
  },
});
