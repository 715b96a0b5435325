import { z } from "zod";
import { omit, pick } from "../../core/json.ts";
import { invalidRequest, unsupported } from "../api/errors.ts";
import type { Router } from "../api/router.ts";
import { byteCount, identity } from "../api/shapes.ts";
import type { Rack } from "../rack.ts";
import type { Silo } from "../rows.ts";

const role = z.enum(["admin", "collaborator", "viewer"]);
const siloCreate = identity.extend({
  discoverable: z.boolean(),
  identity_mode: z.enum(["saml_jit", "local_only", "saml_scim"]),
  admin_group_name: z.string().nullable().default(null),
  mapped_fleet_roles: z.record(z.string().regex(/^(admin|(limited_)?collaborator|viewer)$/), z.array(role)).default({}),
  quotas: z.object({ cpus: z.int().min(0), memory: byteCount, storage: byteCount }),
  tls_certificates: z.array(identity.extend({ cert: z.string(), key: z.string(), service: z.literal("external_api") })),
});
const quotasUpdate = z.object({
  cpus: z.int().min(0).nullish(),
  memory: byteCount.nullish(),
  storage: byteCount.nullish(),
});

const samlCreate = identity.extend({
  acs_url: z.string(),
  idp_entity_id: z.string(),
  slo_url: z.string(),
  sp_client_id: z.string(),
  technical_contact_email: z.string(),
  group_attribute_name: z.string().nullable().default(null),
  signing_keypair: z.object({ private_key: z.base64(), public_cert: z.base64() }).nullish(),
  idp_metadata_source: z.discriminatedUnion("type", [
    z.object({ type: z.literal("url"), url: z.url() }),
    z.object({ type: z.literal("base64_encoded_xml"), data: z.base64() }),
  ]),
});

function quotasOf(silo: Silo): object {
  return { silo_id: silo.id, ...silo.internal.quotas };
}

/** Certificates, keys and SAML metadata are neither parsed, fetched nor kept. */
export function serveSilos(api: Router, rack: Rack): void {
  const { silos, samlProviders } = rack;

  api.get("system/silos", (call) => call.page(silos.where("discoverable", true)));
  api.get("system/silos/:id", (call) => silos.at(call));
  api.post("system/silos", 201, (call) => {
    const { quotas, mapped_fleet_roles: mapped, ...fields } = omit(call.body(siloCreate), "tls_certificates");
    // The server keeps sets, and drops a silo role that maps to nothing.
    const sets = Object.entries(mapped).map(([key, roles]) => [key, [...new Set(roles)].sort()] as const);
    const mapped_fleet_roles = Object.fromEntries(sets.filter(([, roles]) => roles.length > 0));
    return silos.create({ ...fields, mapped_fleet_roles, internal: { quotas } });
  });
  api.delete("system/silos/:id", (call) => {
    const silo = silos.at(call);
    if (silo === rack.silo) {
      if (rack.projects.all().length > 0) throw invalidRequest("silo to be deleted contains a project");
      throw unsupported("deleting the silo of its only user");
    }
    for (const pool of [...rack.ipPools.all(), ...rack.subnetPools.all()]) pool.internal.links.delete(silo.id);
    samlProviders.deleteIn(silo.id);
    silos.delete(silo);
  });

  api.get("system/silos/:id/quotas", (call) => quotasOf(silos.at(call)));
  api.put("system/silos/:id/quotas", (call) => {
    const silo = silos.at(call);
    const request = call.body(quotasUpdate);
    const { quotas } = silo.internal;
    for (const field of ["cpus", "memory", "storage"] as const) quotas[field] = request[field] ?? quotas[field];
    return quotasOf(silo);
  });

  api.get("system/identity-providers", (call) => {
    const page = call.page(samlProviders.in(silos.selected(call).id));
    const items = page.items.map((provider) => ({
      ...pick(provider, "id", "name", "description", "time_created", "time_modified"),
      provider_type: "saml",
    }));
    return { ...page, items };
  });
  api.get("system/identity-providers/saml/:id", (call) => omit(samlProviders.at(call), "silo_id"));
  api.post("system/identity-providers/saml", 201, (call) => {
    const silo = silos.selected(call);
    const { signing_keypair: keys, ...fields } = omit(call.body(samlCreate), "idp_metadata_source");
    if (silo.identity_mode === "local_only")
      throw invalidRequest("cannot create identity providers in this kind of Silo");
    return omit(
      samlProviders.create({ ...fields, silo_id: silo.id, public_cert: keys?.public_cert ?? null }),
      "silo_id",
    );
  });
}
