import { runAction } from "../api/actions.ts";
import { type Call, ok, type Reply, type Routes, requireAdmin, under } from "../api/call.ts";
import { conflict, notFound } from "../api/errors.ts";
import { object, string, unwrap } from "../api/schema.ts";
import type { Flavor } from "./model.ts";
import type { Nova } from "./state.ts";

const grant = object({ tenant: string({ min: 1 }) }, "tenant");

export function flavorAccessRoutes(nova: Nova): Routes {
  function find({ caller, param }: Call, rule = ""): Flavor {
    requireAdmin(caller, `os_compute_api:os-flavor-access${rule}`);
    return nova.findFlavor(param("id"), caller);
  }

  const actions = {
    addTenantAccess(call: Call): Reply {
      const [{ tenant }, flavor] = [unwrap(call.body, "addTenantAccess", grant), find(call, ":add_tenant_access")];
      nova.requireProject(tenant);
      if (flavor.isPublic && call.version.atLeast("2.7")) throw conflict("Can not add access to a public flavor.");
      if (flavor.projects.includes(tenant)) {
        throw conflict(`Flavor access already exists for flavor ${flavor.id} and project ${tenant} combination.`);
      }
      return list(nova.flavors.update(flavor, { projects: [...flavor.projects, tenant] }));
    },
    removeTenantAccess(call: Call): Reply {
      const { tenant } = unwrap(call.body, "removeTenantAccess", grant);
      const flavor = find(call, ":remove_tenant_access");
      if (!flavor.projects.includes(tenant)) {
        throw notFound(`Flavor access not found for ${flavor.id} / ${tenant} combination.`);
      }
      return list(nova.flavors.update(flavor, { projects: flavor.projects.filter((other) => other !== tenant) }));
    },
  };

  return under("/flavors/:id", {
    "GET /os-flavor-access": (call) => {
      const flavor = find(call);
      if (flavor.isPublic) throw notFound("Access list not available for public flavors.");
      return list(flavor);
    },
    "POST /action": (call) => runAction(call, undefined, actions, []),
  });
}

function list({ id, projects }: Flavor): Reply {
  return ok({ flavor_access: projects.map((tenant_id) => ({ flavor_id: id, tenant_id })) });
}
