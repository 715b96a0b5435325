import { onTestFinished } from "vitest";
import { drive } from "../../support/driver.ts";
import { uniqueName } from "../../support/target.ts";
import { hastyOxide } from "./rack.ts";

export const GIB = 2 ** 30;

const FORWARDED = "x-test-forwarded";

function lastWordOf(path: string) {
  return path
    .split("?")[0]
    .split("/")
    .findLast((segment) => !/^[\da-f-]{36}$/.test(segment));
}

/** The provider in this process, and shorthands for instances and disks in the seeded project. */
export async function sceneOf(target) {
  const { api, simulator } = target;
  const provider = await drive(hastyOxide, target.env);
  const project_id = api.projectId;
  const subnet = await api.get("vpc-subnets/default?project=demo&vpc=default");
  const named = () => ({ name: uniqueName(), description: "for a test" });
  const diskConfig = (more = {}) => ({ project_id, ...named(), size: GIB, block_size: 512, ...more });
  const instanceConfig = (more = {}) => ({ project_id, ...named(), ncpus: 1, memory: GIB, ...more });
  const labelOf = (request: Request) => `${request.method} ${new URL(request.url).pathname}`;

  async function make(type: string, config) {
    const driven = provider.resource(type);
    await driven.apply(config);
    return Object.assign(driven, { id: driven.state.id, edit: (more) => driven.apply({ ...driven.config, ...more }) });
  }

  /** Returns a function that ends the fault early. */
  function intercept(pattern: RegExp, handler: (request: Request) => unknown) {
    const stop = simulator.intercept((request) =>
      pattern.test(labelOf(request)) && !request.headers.has(FORWARDED) ? handler(request) : undefined,
    );
    onTestFinished(stop);
    return stop;
  }

  return {
    api,
    provider,
    project_id,
    diskConfig,
    instanceConfig,
    intercept,
    disk: (more = {}) => make("oxide_disk", diskConfig(more)),
    instance: (more = {}) => make("oxide_instance", instanceConfig(more)),
    diskIds: (count: number) =>
      Promise.all(Array.from({ length: count }, async () => (await make("oxide_disk", diskConfig())).id)),
    nic: (name: string, { id, vpc_id } = subnet, more = {}) => ({
      ...{ name, description: name, vpc_id, subnet_id: id, ip_config: { v4: { ip: "auto" } } },
      ...more,
    }),
    subnet: (ipv4_block: string) => api.post("vpc-subnets?project=demo&vpc=default", { ...named(), ipv4_block }),
    group: () => api.post("anti-affinity-groups?project=demo", { ...named(), policy: "allow", failure_domain: "sled" }),
    floatingIp: () =>
      api.post("floating-ips?project=demo", {
        ...named(),
        address_allocator: { type: "auto", pool_selector: { type: "auto", ip_version: "v4" } },
      }),
    stateOf: async (id: string) => (await api.get(`instances/${id}`)).run_state,

    /** The requests other than reads that `work` causes, as the method and the path's last word. */
    async writesOf(work: () => Promise<unknown>) {
      const start = simulator.requests.length;
      await work();
      return simulator.requests
        .slice(start)
        .filter(({ method }) => method !== "GET")
        .map(({ method, path }) => `${method} ${lastWordOf(path)}`);
    },

    refuse: (pattern: RegExp) =>
      intercept(pattern, () =>
        Response.json(
          { error_code: "InvalidRequest", message: "refused by the test", request_id: "r" },
          { status: 400 },
        ),
      ),

    /** The rack carries out the next such request, as `edit` leaves it, and a gateway loses the reply. */
    loseReply(pattern: RegExp, edit = (body) => body) {
      const stop = intercept(pattern, async (request) => {
        stop();
        const { pathname, search } = new URL(request.url);
        await api.post(pathname.replace("/v1/", "") + search, edit(await request.json()));
        return new Response("Gateway Timeout", { status: 504 });
      });
    },
  };
}
