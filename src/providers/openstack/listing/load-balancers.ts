import type { Kind } from "../client/index.ts";
import {
  isLive,
  type Listener,
  type LoadBalancer,
  l7Policies,
  listeners,
  loadBalancers,
  membersOf,
  monitors,
  type OctaviaObject,
  pools,
  rulesOf,
} from "../loadbalancer/api.ts";
import { securityGroups } from "../networking/api.ts";
import { type Found, found, type Key, type Listing } from "./listing.ts";
import { userPorts } from "./ports.ts";
import { isOctavias } from "./security-groups.ts";
import { groupBy, partsOf, type Survey } from "./survey.ts";

const service = "load-balancer";

/** Octavia's own settings, which operators seldom change. */
const USUAL_TLS = {
  tls_versions: [["TLSv1.2", "TLSv1.3"]],
  alpn_protocols: [["h2", "http/1.1", "http/1.0"]],
  tls_ciphers: [
    "TLS_AES_256_GCM_SHA384:TLS_CHACHA20_POLY1305_SHA256:TLS_AES_128_GCM_SHA256:DHE-RSA-AES256-GCM-SHA384:" +
      "DHE-RSA-AES128-GCM-SHA256:ECDHE-RSA-AES256-GCM-SHA384:ECDHE-RSA-AES128-GCM-SHA256:DHE-RSA-AES256-SHA256:" +
      "DHE-RSA-AES128-SHA256:ECDHE-RSA-AES256-SHA384:ECDHE-RSA-AES128-SHA256",
  ],
};

async function live<T extends OctaviaObject>(survey: Survey, kind: Kind<T>): Promise<T[]> {
  return (await survey.own(kind)).filter(isLive);
}

const loadBalancer: Listing = {
  type: "openstack_lb_loadbalancer_v2",
  service,
  target: "load balancer",
  references: {
    vip_subnet_id: "subnet",
    vip_port_id: "port",
    vip_qos_policy_id: "QoS policy",
    security_group_ids: "security group",
    flavor_id: "load balancer flavor",
  },
  chosen: ["vip_network_id", "vip_address"],
  usual: { loadbalancer_provider: ["amphora", "octavia"] },
  async find(survey) {
    const given = await survey.once(userPorts);
    const groups = await survey.own(securityGroups);
    const chosenGroups = new Set(groups.filter((it) => !isOctavias(it) && it.name !== "default").map(({ id }) => id));
    return (await live(survey, loadBalancers)).map((object) =>
      foundLoadBalancer(object, given.has(object.vip_port_id ?? ""), chosenGroups),
    );
  },
};

function foundLoadBalancer(object: LoadBalancer, isPortGiven: boolean, chosenGroups: ReadonlySet<string>): Found {
  return {
    ...found(object),
    handles: isPortGiven
      ? []
      : [
          ["port", object.vip_port_id, "vip_port_id"],
          ["address", object.vip_address, "vip_address"],
        ],
    arrange({ security_group_ids }) {
      const hasChosenGroups =
        Array.isArray(security_group_ids) && security_group_ids.some((id) => chosenGroups.has(id));
      if (isPortGiven) return { vip_subnet_id: null, security_group_ids: null };
      return { vip_port_id: null, ...(!hasChosenGroups && { security_group_ids: null }) };
    },
  };
}

/** By a pool's id, the one listener that it serves. Such a pool names its listener, and any other is named by them. */
async function soleListeners(survey: Survey): Promise<ReadonlyMap<unknown, Listener | undefined>> {
  const users = groupBy(await live(survey, listeners), ({ default_pool_id }) => default_pool_id);
  const sole = (await live(survey, pools)).filter(({ id, listeners }) => users.has(id) && listeners?.length === 1);
  return new Map(sole.map(({ id }) => [id, users.get(id)?.[0]]));
}

const listener: Listing = {
  type: "openstack_lb_listener_v2",
  service,
  target: "listener",
  references: { loadbalancer_id: "load balancer", default_pool_id: "pool" },
  usual: {
    ...USUAL_TLS,
    connection_limit: [-1],
    timeout_client_data: [50_000],
    timeout_member_connect: [5000],
    timeout_member_data: [50_000],
  },
  async find(survey) {
    const sole = await survey.once(soleListeners);
    return (await live(survey, listeners)).map((object) => {
      const parent: Key = ["load balancer", object.loadbalancers?.[0]?.id];
      return {
        ...found(object),
        parent,
        words: [parent, object.protocol, object.protocol_port],
        arrange: () => (sole.has(object.default_pool_id) ? { default_pool_id: null } : {}),
      };
    });
  },
};

const pool: Listing = {
  type: "openstack_lb_pool_v2",
  service,
  target: "pool",
  references: { loadbalancer_id: "load balancer", listener_id: "listener" },
  usual: USUAL_TLS,
  async find(survey) {
    const sole = await survey.once(soleListeners);
    return (await live(survey, pools)).map((object) => {
      const listenerId = sole.get(object.id)?.id;
      const parent: Key = listenerId ? ["listener", listenerId] : ["load balancer", object.loadbalancers?.[0]?.id];
      const arrange = () => (listenerId ? { loadbalancer_id: null } : { listener_id: null });
      return { ...found(object), parent, words: [parent], arrange };
    });
  },
};

const member: Listing = {
  type: "openstack_lb_member_v2",
  service,
  references: { pool_id: "pool", subnet_id: "subnet", address: "address", monitor_address: "address" },
  usual: { weight: [1] },
  find: async (survey) =>
    partsOf(await live(survey, pools), async ({ id }) =>
      (await live(survey, membersOf(id))).map(
        (object): Found => ({
          ...found(object),
          id: `${id}/${object.id}`,
          parent: ["pool", id],
          words: [["pool", id], object.address, object.protocol_port],
        }),
      ),
    ),
};

const monitor: Listing = {
  type: "openstack_lb_monitor_v2",
  service,
  references: { pool_id: "pool" },
  usual: { max_retries_down: [3], url_path: ["/"], http_method: ["GET"], expected_codes: ["200"] },
  find: async (survey) =>
    (await live(survey, monitors)).map((object) => {
      const parent: Key = ["pool", object.pools?.[0]?.id];
      return { ...found(object), parent, words: [parent] };
    }),
};

const l7Policy: Listing = {
  type: "openstack_lb_l7policy_v2",
  service,
  target: "L7 policy",
  references: { listener_id: "listener", redirect_pool_id: "pool" },
  usual: { redirect_http_code: [0, 302] },
  find: async (survey) =>
    (await live(survey, l7Policies)).map((object) => {
      const parent: Key = ["listener", object.listener_id];
      return { ...found(object), parent, words: [parent, object.action] };
    }),
};

const l7Rule: Listing = {
  type: "openstack_lb_l7rule_v2",
  service,
  references: { l7policy_id: "L7 policy" },
  find: async (survey) =>
    partsOf(await live(survey, l7Policies), async ({ id }) =>
      (await live(survey, rulesOf(id))).map(
        (object): Found => ({
          ...found(object),
          id: `${id}/${object.id}`,
          parent: ["L7 policy", id],
          words: [["L7 policy", id], object.type],
        }),
      ),
    ),
};

export const loadBalancerListings: readonly Listing[] = [
  loadBalancer,
  listener,
  pool,
  member,
  monitor,
  l7Policy,
  l7Rule,
];
