import { bool, type Field, int, string } from "../../../sdk/index.ts";
import { address, isSameAddress } from "../addresses.ts";
import { between } from "../checks.ts";
import { admin_state_up, name, port } from "./fields.ts";

/** What a member has, as a resource and as a block. */
export const memberFields: {
  address: Field<string>;
  protocol_port: Field<number>;
  subnet_id: Field<string | null>;
  name: Field<string | null>;
  admin_state_up: Field<boolean>;
  weight: Field<number | null>;
  backup: Field<boolean | null>;
  monitor_address: Field<string | null>;
  monitor_port: Field<number | null>;
} = {
  address: address("The address to send traffic to.").required(),
  protocol_port: port("The port to send traffic to."),
  subnet_id: string("The subnet through which it is reached. The load balancer's own, unless set.").optional(),
  name,
  admin_state_up,
  weight: int("Its share of the traffic. With 0 it gets no new connections.").optional().check(between(0, 256)),
  backup: bool("Whether it gets traffic only when all other members are down.").optional(),
  monitor_address: address("The address for health checks, if not `address`.").optional(),
  monitor_port: int("The port for health checks, if not `protocol_port`.").optional().check(between(0, 65535)),
};

interface Endpoint {
  readonly address?: string | null;
  readonly protocol_port?: number | null;
}

/** A pool has at most one member for an address and port. */
export function isSameEndpoint(a: Endpoint, b: Endpoint): boolean {
  return a.protocol_port === b.protocol_port && isSameAddress(a.address, b.address);
}
