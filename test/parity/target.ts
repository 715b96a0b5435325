/** The cloud that the probes run on: a fresh simulator, or the lab when FREEHOLD_TARGET is `lab`. */
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { fileURLToPath } from "node:url";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { type Simulator, startSimulator } from "../../src/simulator/index.ts";
import { type Answer, type Api, logIn, type Session } from "./session.ts";

const LAB = fileURLToPath(new URL("../../lab/openstack-lab", import.meta.url));

export const NO_SUCH_ID = "11111111-1111-4111-8111-111111111111";

/** The sessions of `demo` and `admin`, ready when the file's tests start. */
export function useTarget(): { demo: Session; admin: Session } {
  const sessions = { demo: {} as Session, admin: {} as Session };
  let simulator: Simulator | undefined;
  beforeAll(async () => {
    simulator = process.env.FREEHOLD_TARGET === "lab" ? undefined : await startSimulator();
    Object.assign(sessions.demo, await logIn(simulator?.env ?? labEnv()));
    Object.assign(sessions.admin, await logIn(simulator?.adminEnv ?? labEnv("admin")));
  });
  afterAll(() => simulator?.close());
  return sessions;
}

function labEnv(...user: string[]): Record<string, string> {
  const exports = execFileSync(LAB, ["env", ...user], { encoding: "utf8" });
  return Object.fromEntries([...exports.matchAll(/^export (\w+)=(.*)$/gm)].map(([, name, value]) => [name, value]));
}

export function uniqueName(): string {
  return `parity-${randomBytes(5).toString("hex")}`;
}

/** Expects a refusal. `type` is Neutron's exception, the key of Nova's or Cinder's body, or another's title. */
export async function refused(
  request: Promise<Answer>,
  status: number,
  type: string,
  message: string | RegExp = "",
): Promise<void> {
  const answer = await request;
  const [key = "", inner] = Object.entries<Answer["body"]>(answer.body ?? {})[0] ?? [];
  const error = answer.body?.title ? answer.body : inner;
  expect({ status: answer.status, type: error?.type ?? error?.title ?? key, message: error?.message }).toEqual({
    status,
    type,
    message: typeof message === "string" ? expect.stringContaining(message) : expect.stringMatching(message),
  });
  expect(answer.headers.get("X-OpenStack-Request-Id")).toMatch(/^req-/);
}

/** Expects success, and returns the object inside the body. */
export async function succeeds(request: Promise<Answer>, status = 200): Promise<Answer["body"]> {
  const { body, status: actual } = await request;
  expect(actual, JSON.stringify(body)).toBe(status);
  const values = Object.values(body ?? {});
  return values.length === 1 ? values[0] : body;
}

const POLLING = { timeout: 90_000, interval: 100 };

/** Waits until the object has the fields, and returns it. */
export async function settles(api: Api, path: string, fields: object): Promise<Answer["body"]> {
  await expect.poll(() => succeeds(api.get(path)), POLLING).toMatchObject(fields);
  return succeeds(api.get(path));
}

export async function disappears(api: Api, path: string): Promise<void> {
  await expect.poll(async () => (await api.get(path)).status, POLLING).toBe(404);
}

/** Deletes the object when the test ends, latest first, waiting out whatever still holds it. */
export function cleanUp(api: Api, path: string): void {
  onTestFinished(async () => {
    await expect
      .poll(async () => (await api.delete(path)).status, POLLING)
      .toSatisfy((status: number) => status < 300 || status === 404);
    await disappears(api, path);
  });
}

/** Creates an object for the length of the test. */
export async function make(api: Api, path: string, key: string, fields: object, status = 201): Promise<Answer["body"]> {
  const object = await succeeds(api.post(path, { [key]: fields }), status);
  cleanUp(api, `${path}/${object.id}`);
  return object;
}

export async function makeSubnet(network: Api, cidr = "10.1.0.0/24"): Promise<Answer["body"]> {
  const { id } = await make(network, "/networks", "network", { name: uniqueName() });
  return succeeds(network.post("/subnets", { subnet: { network_id: id, ip_version: 4, cidr } }), 201);
}

export async function tinyImageId({ image }: Session): Promise<string> {
  return (await image.get("/images?name=tiny&visibility=public")).body.images[0].id;
}
