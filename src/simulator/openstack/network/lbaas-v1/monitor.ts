import { badRequest, conflict } from "../../api/errors.ts";
import type { Schema } from "../../api/schema.ts";
import { editable, required } from "../attributes.ts";
import * as check from "../checks.ts";
import { defineKind, type Resource } from "../kind.ts";
import type { Neutron } from "../state.ts";
import { lbaasCollection, mandatory } from "./common.ts";
import type { Monitor, Pool } from "./state.ts";

const statusCodes: Schema<string> = (value, attribute) => {
  const codes = check.text(value, attribute);
  if (/^(\d{3}(\s*,\s*\d{3})*|\d{3}-\d{3})$/.test(codes)) return codes;
  throw check.invalid(attribute, `'${codes}' is not a valid input`);
};

function checkTimes({ delay, timeout }: Monitor): void {
  if (delay < timeout) throw badRequest("Delay must be greater than or equal to timeout", "DelayOrTimeoutInvalid");
}

function poolsWith({ lbaas }: Neutron, id: string): Pool[] {
  return lbaas.pools.all().filter(({ health_monitors }) => health_monitors.includes(id));
}

export const monitors: Resource = defineKind({
  ...lbaasCollection("health_monitor", "description"),
  attributes: {
    type: required(check.oneOf("PING", "TCP", "HTTP", "HTTPS")),
    delay: editable(check.count),
    timeout: editable(check.count),
    max_retries: editable(check.range(1, 10)),
    http_method: editable(check.text),
    url_path: editable(check.text),
    expected_codes: editable(statusCodes),
    admin_state_up: editable(check.boolean),
  },
  collection: ({ lbaas }) => lbaas.monitors,
  create({ neutron }, input, standard) {
    const defaults = { http_method: "GET", url_path: "/", expected_codes: "200", admin_state_up: true };
    const monitor: Monitor = {
      ...standard,
      ...defaults,
      ...input,
      ...mandatory(input, "delay", "timeout", "max_retries"),
    };
    checkTimes(monitor);
    return neutron.lbaas.monitors.add(monitor);
  },
  update(_, monitor, input) {
    checkTimes({ ...monitor, ...input });
    return input;
  },
  remove({ neutron }, { id }) {
    if (poolsWith(neutron, id).length === 0) return;
    throw conflict(`Health monitor ${id} still has associations with pools`, "HealthMonitorInUse");
  },
  view: ({ neutron }, { id, type }) => ({
    ...(!type.startsWith("HTTP") && { http_method: undefined, url_path: undefined, expected_codes: undefined }),
    pools: poolsWith(neutron, id).map((pool) => ({ pool_id: pool.id, status: "ACTIVE", status_description: null })),
  }),
});
