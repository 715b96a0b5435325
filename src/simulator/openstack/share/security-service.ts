import { omit } from "../../core/json.ts";
import { accepted, type Call, ok, type Reply, type Routes, under } from "../api/call.ts";
import { forbidden } from "../api/errors.ts";
import { openObject, string } from "../api/schema.ts";
import { findOwn, type Manila, ownedBy, type SecurityService, type ShareNetwork } from "./state.ts";
import { bodyOf, invalidInput, listed, text } from "./wire.ts";

const TYPES = ["active_directory", "ldap", "kerberos"];
const UNSET = { server: null, dns_ip: null, domain: null, ou: null, user: null, password: null };

const schema = openObject({
  type: string(),
  name: text,
  description: text,
  server: text,
  dns_ip: text,
  domain: text,
  ou: text,
  user: text,
  password: text,
});

export function securityServiceRoutes(manila: Manila): Routes {
  const { securityServices, networks } = manila;
  const own = ({ param, caller }: Call): SecurityService => findOwn(securityServices, param("id"), caller);
  const holdersOf = (service: SecurityService): ShareNetwork[] =>
    networks.all().filter(({ services }) => services.includes(service));

  function create(call: Call): Reply {
    const { type = "None", ...input } = bodyOf(call, "security_service", schema);
    if (!TYPES.includes(type)) {
      throw invalidInput(`Invalid type ${type} specified for security service. Valid types are ${TYPES}`);
    }
    const service = securityServices.add({ ...UNSET, ...input, ...ownedBy(call.caller, input), type });
    return ok({ security_service: view(call, service) });
  }

  function update(call: Call): Reply {
    const input = bodyOf(call, "security_service", schema);
    const service = own(call);
    const isInUse = holdersOf(service).some((network) => manila.hasServer(network));
    if (isInUse && Object.keys(omit(input, "name", "description")).length > 0) {
      throw forbidden(
        `Cannot update security service ${service.id}. It is attached to share network with share server associated. ` +
          "Only 'name' and 'description' fields are available for update.",
      );
    }
    return ok({ security_service: view(call, securityServices.update(service, input)) });
  }

  function list(call: Call): Reply {
    const networkId = call.query.get("share_network_id");
    const network = networkId === null ? undefined : manila.findNetwork(networkId, call.caller);
    const security_services = listed(call, {
      rows: network?.services ?? securityServices.all(),
      filters: ["id", "name", "type", "user", "server", "dns_ip", "domain"],
      view: (service) => ({ ...view(call, service), share_networks: holdersOf(service).map(({ id }) => id) }),
      brief: ["id", "name", "type", "status"],
      isShared: () => network !== undefined,
    });
    return ok({ security_services });
  }

  return under("/security-services", {
    "GET ": list,
    "GET /detail": list,
    "POST ": create,
    "GET /:id": (call) => ok({ security_service: view(call, own(call)) }),
    "PUT /:id": update,
    "DELETE /:id": (call) => {
      const service = own(call);
      if (holdersOf(service).length > 0) {
        throw forbidden("Cannot delete security service. It is assigned to share network(s)");
      }
      securityServices.delete(service);
      return accepted();
    },
  });
}

/** The password is shown as it is. */
function view({ version }: Call, service: SecurityService): Record<string, unknown> {
  return { ...omit(service, "ou"), status: "new", ...version.since("2.44", { ou: service.ou }) };
}
