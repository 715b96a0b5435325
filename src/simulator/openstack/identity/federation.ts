/**
 * Logins through an identity provider. A web server in front of Keystone checks the provider's token and passes on
 * its claims. Here they are the request's headers. A mapping can only name a user who exists.
 */
import type { Table } from "../../core/table.ts";
import { type Call, created, noContent, ok, type Routes, under } from "../api/call.ts";
import { badRequest, fail, forbidden, notFound, unauthorized, unsupported } from "../api/errors.ts";
import { array, object, openObject, type Schema, strictBoolean, string, unwrap } from "../api/schema.ts";
import { authorize, deleteWhere, duplicate, get, getDomain } from "./collection.ts";
import type { Named } from "./directory.ts";
import type { MappingRule, Protocol } from "./rows.ts";
import type { Keystone } from "./state.ts";

const PROVIDER = "/OS-FEDERATION/identity_providers/:provider";
export const FEDERATED_LOGIN: string = `${PROVIDER}/protocols/:protocol/auth`;

/** For what Keystone accepts and the simulator does not. */
function simulated<T>(schema: Schema<T>, what: string): Schema<T> {
  return (value, field) => {
    try {
      return schema(value, field);
    } catch {
      throw unsupported(what);
    }
  };
}

const named = { id: string(), name: string() };
const localUser = object({ ...named, domain: object(named), type: string({ pattern: /^local$/ }) }, "type");
const rule: Schema<MappingRule> = object(
  {
    local: array(simulated(object({ user: localUser }, "user"), "a mapping to anything but a local user"), { min: 1 }),
    remote: array(simulated(object({ type: string() }, "type"), "a mapping with conditions"), { min: 1 }),
  },
  "local",
  "remote",
);

const protocolKey = ({ param }: Call): string => `${param("provider")}/${param("protocol")}`;

export function federationRoutes(keystone: Keystone): Routes {
  const { mappings, identityProviders, protocols } = keystone;

  /** These are made by PUT, under an id of the client's choice. */
  function routesOf<R extends { readonly id: string }>(
    noun: string,
    table: Table<R>,
    steps: { find(call: Call): R; make(call: Call): R; view?(row: R): object; removed?(row: R): void },
  ): Routes {
    const { find, make, view = (row) => row, removed } = steps;
    return {
      "PUT ": (call) => {
        authorize(call, `create_${noun}`);
        const row = make(call);
        if (table.get(row.id)) throw duplicate(noun, "Duplicate entry");
        return created({ [noun]: view(table.add(row)) });
      },
      "GET ": (call) => {
        authorize(call, `get_${noun}`);
        return ok({ [noun]: view(find(call)) });
      },
      "DELETE ": (call) => {
        authorize(call, `delete_${noun}`);
        const row = find(call);
        table.delete(row);
        removed?.(row);
        return noContent();
      },
    };
  }

  const mappingRoutes = routesOf("mapping", mappings, {
    find: ({ param }) => get(mappings, "mapping", param("id")),
    make: ({ param, body }) => ({
      id: param("id"),
      ...unwrap(body, "mapping", openObject({ rules: array(rule, { min: 1 }) }, "rules")),
    }),
  });

  const providerRoutes = routesOf("identity_provider", identityProviders, {
    find: ({ param }) => get(identityProviders, "Identity Provider", param("provider")),
    make({ param, body }) {
      const input = unwrap(body, "identity_provider", openObject({ enabled: strictBoolean, domain_id: string() }));
      const domain = getDomain(keystone, input.domain_id ?? fail(unsupported("an identity provider without a domain")));
      return { id: param("provider"), enabled: input.enabled ?? false, domain_id: domain.id };
    },
    removed: ({ id }) => deleteWhere(protocols, "providerId", id),
  });

  const protocolRoutes = routesOf("protocol", protocols, {
    find: (call) => protocolOf(keystone, call),
    make(call) {
      const { mapping_id } = unwrap(call.body, "protocol", openObject({ mapping_id: string() }, "mapping_id"));
      if (!mappings.get(mapping_id)) throw badRequest(`Invalid mapping id: ${mapping_id}`);
      const provider = get(identityProviders, "Identity Provider", call.param("provider"));
      return { id: protocolKey(call), name: call.param("protocol"), providerId: provider.id, mapping_id };
    },
    view: ({ name, mapping_id }) => ({ id: name, mapping_id }),
  });

  return {
    ...under("/OS-FEDERATION/mappings/:id", mappingRoutes),
    ...under(PROVIDER, providerRoutes),
    ...under(`${PROVIDER}/protocols/:protocol`, protocolRoutes),
  };
}

function protocolOf({ protocols }: Keystone, call: Call): Protocol {
  const { param } = call;
  const missing = `Could not find federated protocol ${param("protocol")} for Identity Provider: ${param("provider")}.`;
  return protocols.get(protocolKey(call)) ?? fail(notFound(missing));
}

/** The user named by the first rule whose claims are all there. `{0}` stands for the first of them. */
export function mappedUser(keystone: Keystone, call: Call): Partial<Named> & { domain?: Partial<Named> } {
  const provider = get(keystone.identityProviders, "Identity Provider", call.param("provider"));
  if (!provider.enabled) throw forbidden(`Identity Provider ${provider.id} is disabled`);
  const claims = new Map(
    [...call.request.headers].map(([name, value]) => [`HTTP_${name.toUpperCase().replaceAll("-", "_")}`, value]),
  );
  const { rules } = get(keystone.mappings, "mapping", protocolOf(keystone, call).mapping_id);
  const { local, remote } =
    rules.find(({ remote }) => remote.every(({ type }) => claims.has(type))) ?? fail(unauthorized());
  const filled = (text?: string) => text?.replace(/\{(\d+)\}/g, (_, at) => claims.get(remote[at]?.type ?? "") ?? "");
  const { id, name, domain } = local[0]?.user ?? {};
  return { id: filled(id), name: filled(name), domain: domain && { id: filled(domain.id), name: filled(domain.name) } };
}
