import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll } from "vitest";
import { openstack } from "../../src/providers/openstack/provider.ts";
import { startSimulator } from "../../src/simulator/index.ts";

export const SOURCE = "registry.terraform.io/terraform-provider-openstack/openstack";

const LAB = fileURLToPath(new URL("../../lab/openstack-lab", import.meta.url));

export const onLab = process.env.FREEHOLD_TARGET === "lab";

/** The lab is shared by all tests, so each marks its objects with a name of its own. */
export function uniqueName() {
  return `case-${randomBytes(4).toString("hex")}`;
}

/** The cloud under test for one file: a simulator of its own, or the lab. It is filled in before the first test. */
export function useTarget(options = {}) {
  const target = {
    provider: openstack,
    source: SOURCE,
    simulator: undefined,
    env: {},
    adminEnv: {},
    api: undefined,
    admin: undefined,
  };
  beforeAll(async () => {
    const simulator = onLab ? undefined : await startSimulator({ openstack: options });
    const env = simulator?.env ?? labEnv("demo");
    const adminEnv = simulator?.adminEnv ?? labEnv("admin");
    Object.assign(target, { simulator, env, adminEnv, api: await login(env), admin: await login(adminEnv) });
  });
  afterAll(() => target.simulator?.close());
  return target;
}

/** Whether the cloud under test has these optional parts of the lab. The simulator has all. */
export function hasParts(parts: string[] = []) {
  if (!onLab || parts.length === 0) return true;
  const installed = execFileSync(LAB, ["parts"], { encoding: "utf8" }).split("\n");
  return parts.every((part) => installed.includes(part));
}

export function labEnv(user: string) {
  const exports = execFileSync(LAB, ["env", user], { encoding: "utf8" });
  return Object.fromEntries([...exports.matchAll(/^export (\w+)=(.*)$/gm)].map(([, name, value]) => [name, value]));
}

const ROOTS = {
  network: ["network", "/v2.0"],
  compute: ["compute", ""],
  volume: ["volumev3", ""],
  image: ["image", "/v2"],
  lbaas: ["load-balancer", "/v2/lbaas"],
  swift: ["object-store", ""],
  identity: ["identity", ""],
  secrets: ["key-manager", "/v1"],
  octavia: ["load-balancer", "/v2/octavia"],
  dns: ["dns", "/v2"],
  share: ["sharev2", ""],
  heat: ["orchestration", ""],
  magnum: ["container-infra", ""],
  trove: ["database", ""],
  mistral: ["workflowv2", ""],
};

const MICROVERSIONS = {
  compute: { "openstack-api-version": "compute 2.90" },
  share: { "x-openstack-manila-api-version": "2.65" },
  magnum: { "openstack-api-version": "container-infra 1.10" },
};

/** A client that shares nothing with the provider's. A path starts with its service: "network/ports/ID". */
export async function login(env) {
  const domain = { name: "Default" };
  const auth = {
    identity: {
      methods: ["password"],
      password: { user: { name: env.OS_USERNAME, password: env.OS_PASSWORD, domain } },
    },
    scope: { project: { name: env.OS_PROJECT_NAME, domain } },
  };
  const json = { "content-type": "application/json" };
  const answer = await fetch(`${env.OS_AUTH_URL}/auth/tokens`, {
    method: "POST",
    headers: json,
    body: JSON.stringify({ auth }),
  });
  const { token } = await answer.json();

  async function send(method: string, path: string, body?: unknown, headers = {}) {
    const [, service, rest] = /^(\w+)(.*)$/.exec(path);
    const [type, version] = ROOTS[service];
    const { endpoints } = token.catalog.find((entry) => entry.type === type);
    const { url } = endpoints.find((endpoint) => endpoint.interface === "public");
    const reply = await fetch(url.replace(/\/$/, "") + version + rest, {
      method,
      body: body instanceof Uint8Array ? body : JSON.stringify(body),
      headers: {
        ...json,
        connection: "close",
        "x-auth-token": answer.headers.get("x-subject-token"),
        ...MICROVERSIONS[service],
        ...headers,
      },
    });
    return { status: reply.status, headers: reply.headers, text: await reply.text() };
  }

  /** Resolves to the reply without its wrapper: the port, or the list of ports. */
  async function call(method: string, path: string, body?: unknown, headers?: object) {
    const { status, text } = await send(method, path, body, headers);
    if (status >= 300) throw new Error(`${method} ${path} answered ${status}: ${text}`);
    const reply = text.startsWith("{") ? JSON.parse(text) : undefined;
    return !reply || reply.id || reply.uuid ? reply : Object.values(reply)[0];
  }

  async function until(what: string, isDone: () => Promise<unknown>) {
    for (let tries = 0; !(await isDone()); tries++) {
      if (tries > 600) throw new Error(`Gave up waiting for ${what}.`);
      await new Promise((resolve) => setTimeout(resolve, onLab ? 250 : 25));
    }
  }

  async function exists(path: string) {
    const { status, text } = await send("GET", path);
    if (status >= 300 && status !== 404) throw new Error(`GET ${path} answered ${status}: ${text}`);
    return status !== 404;
  }

  return {
    projectId: token.project.id,
    userId: token.user.id,
    catalog: token.catalog,
    send,
    call,
    until,
    exists,
    get: (path: string) => call("GET", path),
    post: (path: string, body: unknown) => call("POST", path, body),
    put: (path: string, body: unknown) => call("PUT", path, body),
    /** Deletes an object and waits until it is gone. */
    async remove(path: string) {
      if (!(await exists(path))) return;
      await call("DELETE", path);
      await until(`${path} to go`, async () => !(await exists(path)));
    },
    /** Runs an action on a server and waits for a status. */
    async act(id: string, action: object, status: string) {
      await call("POST", `compute/servers/${id}/action`, action);
      await until(`server ${id} to be ${status}`, async () => {
        const server = await call("GET", `compute/servers/${id}`);
        return server.status === status && !server["OS-EXT-STS:task_state"];
      });
    },
  };
}
