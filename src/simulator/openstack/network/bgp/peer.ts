import { badRequest, notFound } from "../../api/errors.ts";
import { editable, OPTIONAL_ATTRIBUTES, required } from "../attributes.ts";
import * as check from "../checks.ts";
import { defineKind, type Resource } from "../kind.ts";
import { addressAsGiven } from "../plugin-attributes.ts";
import { asNumber, DynamicRouting } from "./state.ts";

export const bgpPeers: Resource = defineKind({
  singular: "bgp_peer",
  plural: "bgp_peers",
  extension: "bgp",
  admin: "see",
  lacks: OPTIONAL_ATTRIBUTES,
  attributes: {
    name: editable(check.text),
    peer_ip: required(addressAsGiven),
    remote_as: required(asNumber),
    auth_type: required(check.oneOf("none", "md5")),
    password: editable(check.nullable(check.text)),
  },
  collection: (neutron) => neutron.plugin(DynamicRouting).peers,
  create({ neutron }, input, standard) {
    if (input.auth_type === "md5" && !input.password) {
      throw badRequest("A password must be supplied when using auth_type md5.", "InvalidBgpPeerMd5Authentication");
    }
    return neutron.plugin(DynamicRouting).peers.add({ ...standard, name: "", password: null, ...input });
  },
  update(_, peer, input) {
    if (typeof input.password !== "string" || peer.auth_type !== "none") return input;
    throw notFound(`BGP peer ${peer.id} not authenticated.`, "BgpPeerNotAuthenticated");
  },
  view: () => ({ password: undefined }),
});
