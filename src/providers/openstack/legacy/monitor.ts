import { type Field, fromWire, int, string, toWire, type Values } from "../../../sdk/index.ts";
import { atLeast, between } from "../checks.ts";
import type { Cloud } from "../client/index.ts";
import { type OpenStackResource, openstackResource } from "../declare.ts";
import { unlessGone } from "../errors.ts";
import { describe, notedHolders, noteHolders, refuseUnseen } from "../firewall/holders.ts";
import { tenant_id } from "../networking/fields.ts";
import { whileInUse } from "../networking/in-use.ts";
import { type Monitor, monitors, pools } from "./api.ts";

const HTTP_DEFAULTS = { url_path: "/", http_method: "GET", expected_codes: "200" };

/** Leaving it out means the same as Neutron's default. */
function httpField(name: keyof typeof HTTP_DEFAULTS, description: string): Field<string | null> {
  return string(`${description} Only for HTTP and HTTPS. \`${HTTP_DEFAULTS[name]}\`, unless set.`)
    .optional()
    .comparedAs((text) => (text === HTTP_DEFAULTS[name] ? "" : text));
}

const isTrue = (text: string): boolean => /^(true|t|1)$/i.test(text);

const schema = {
  type: string("How members are checked.").required().oneOf("PING", "TCP", "HTTP", "HTTPS").replaces(),
  delay: int("Seconds between checks.").required().check(atLeast(0)),
  timeout: int("Seconds to wait for an answer. At most `delay`.").required().check(atLeast(0)),
  max_retries: int("How many checks must fail before a member is taken out.").required().check(between(1, 10)),
  url_path: httpField("url_path", "The path to request."),
  http_method: httpField("http_method", "The method to use."),
  expected_codes: httpField("expected_codes", "The healthy statuses: one, a list such as `200,202`, or a range."),
  admin_state_up: string('Whether it is switched on: `"true"` or `"false"`.')
    .optional()
    .computed()
    .local()
    .check((text) => (/^(true|t|1|false|f|0)$/i.test(text) ? undefined : 'must be "true" or "false"'))
    .comparedAs((text) => String(isTrue(text))),
  tenant_id,
};

function encode(values: Values<typeof schema>, changed?: ReadonlySet<string>): object {
  const body = toWire(schema, values, changed);
  for (const [name, standard] of Object.entries(HTTP_DEFAULTS)) if (body[name] === "") body[name] = standard;
  if (values.admin_state_up && (!changed || changed.has("admin_state_up")))
    body.admin_state_up = isTrue(values.admin_state_up);
  return body;
}

function poolsOf(found: Monitor | undefined): string[] {
  return found?.pools?.map(({ pool_id }) => pool_id) ?? [];
}

export async function attachMonitor(cloud: Cloud, poolId: string, id: string): Promise<void> {
  const path = [...pools.path, poolId, "health_monitors"];
  const tookEffect = async (looking: Cloud): Promise<boolean> =>
    (await looking.get(pools, poolId)).health_monitors?.includes(id) ?? false;
  await cloud.call("network", { method: "POST", path, body: { health_monitor: { id } }, tookEffect });
}

export async function releaseMonitor(cloud: Cloud, poolId: string, id: string): Promise<void> {
  const path = [...pools.path, poolId, "health_monitors", id];
  await cloud.call("network", { method: "DELETE", path }).catch(unlessGone);
}

export const monitor: OpenStackResource = openstackResource({
  type: "openstack_lb_monitor_v1",
  description: "A health check, which pools name in `monitor_ids`.",
  schema,

  async create(cloud, { values, save }) {
    save({ id: (await cloud.create(monitors, encode(values))).id });
  },

  async read(cloud, { state, memory }) {
    const found = await cloud.find(monitors, state.id);
    if (!found) return null;
    noteHolders(memory, poolsOf(found));
    return { ...fromWire(schema, found), admin_state_up: found.admin_state_up?.toString() };
  },

  update: (cloud, { prior, values, changed }) => cloud.update(monitors, prior.id, encode(values, changed)),

  async delete(cloud, { state: { id }, memory }) {
    const holders = async (): Promise<string[]> => poolsOf(await cloud.find(monitors, id));
    const current = await holders();
    refuseUnseen(pools.noun, current, notedHolders(memory));
    for (const poolId of current) await releaseMonitor(cloud, poolId, id);
    const remove = (): Promise<void> => cloud.remove(monitors, id);
    await whileInUse(cloud, remove, async () => describe(pools.noun, await holders()));
  },
});
