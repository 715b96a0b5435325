import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { type Caller, created, noContent, ok, owns, type Routes } from "../api/call.ts";
import { type ApiError, badRequest, conflict, forbidden, policyRefusal } from "../api/errors.ts";
import { boolean, integer, nullable, object, oneOf, string, uuid } from "../api/schema.ts";
import { str } from "../api/values.ts";
import { checkReferences, findImage } from "./references.ts";
import { type Magnum, now, revise, type Template } from "./state.ts";
import { labels, listOf, readPatch, text, viewOf } from "./wire.ts";

/** The systems for which there is a driver. */
const DISTROS = ["fedora-coreos", "ubuntu"];

const FIELDS = {
  name: string({ min: 1 }),
  coe: oneOf("kubernetes"),
  image_id: string({ min: 1 }),
  server_type: oneOf("vm", "bm"),
  cluster_distro: text,
  flavor_id: text,
  master_flavor_id: text,
  keypair_id: text,
  dns_nameserver: text,
  external_network_id: text,
  fixed_network: text,
  fixed_subnet: text,
  network_driver: text,
  volume_driver: text,
  docker_storage_driver: text,
  http_proxy: text,
  https_proxy: text,
  no_proxy: text,
  insecure_registry: text,
  tags: text,
  driver: text,
  apiserver_port: nullable(integer(1024, 65535)),
  docker_volume_size: nullable(integer(1)),
  labels,
  floating_ip_enabled: boolean,
  master_lb_enabled: boolean,
  registry_enabled: boolean,
  tls_disabled: boolean,
  public: boolean,
  hidden: boolean,
};

const DEFAULTS = {
  ...Object.fromEntries(Object.keys(FIELDS).map((name) => [name, null])),
  server_type: "vm",
  floating_ip_enabled: true,
  master_lb_enabled: false,
  registry_enabled: false,
  tls_disabled: false,
  public: false,
  hidden: false,
};

const MUST_STAY = ["coe", "image_id", "server_type", "cluster_distro", "network_driver", "external_network_id"];

const readNew = object({ ...FIELDS, uuid }, "coe", "image_id");

export function templateRoutes(magnum: Magnum): Routes {
  const { templates, clusters } = magnum;
  const view = (template: Template): object => viewOf(magnum, "clustertemplates", template);
  const isUsed = ({ id }: Template): boolean => clusters.count("cluster_template_id", id) > 0;

  function findOwn(ident: string, caller: Caller, action: string): Template {
    const template = magnum.findTemplate(ident, caller);
    if (!owns(caller, template.project_id)) throw policyRefusal(`clustertemplate:${action}`);
    return template;
  }

  return {
    "GET /clustertemplates": (call) => {
      const listed = magnum
        .visibleTemplates(call.caller)
        .filter((row) => !row.hidden || owns(call.caller, row.project_id));
      return listOf(magnum, call, "clustertemplates", listed, view);
    },
    "GET /clustertemplates/:id": ({ param, caller }) => ok(view(magnum.findTemplate(param("id"), caller))),

    "POST /clustertemplates": ({ body, caller }) => {
      const { uuid: id = randomUUID(), ...fields } = readNew(body, "cluster_template");
      const template = {
        ...DEFAULTS,
        name: `${id.slice(0, 8)}-template`,
        ...fields,
        id,
        labels: fields.labels ?? {},
        network_driver: fields.network_driver ?? "flannel",
        cluster_distro: findImage(magnum, fields.image_id, caller)?.properties.os_distro ?? null,
        project_id: caller.projectId,
        user_id: caller.userId,
        created_at: now(),
        updated_at: null,
      } as unknown as Template;
      checkDrivers(template);
      checkClusterType(template);
      checkReferences(magnum, template, caller);
      if (template.public || template.hidden) requirePublisher(caller);
      if (templates.get(id)) throw conflict(`A ClusterTemplate with UUID ${id} already exists.`);
      return created({ ...view(templates.add(template)), labels: fields.labels ?? null });
    },

    "PATCH /clustertemplates/:id": ({ param, caller, body }) => {
      const fields = object(FIELDS)(readPatch(body, Object.keys(FIELDS), MUST_STAY), "patch");
      const template = findOwn(param("id"), caller, "update");
      const before = new Map(Object.entries(template));
      const changed = Object.entries(fields).filter(([name, value]) => !isDeepStrictEqual(before.get(name), value));
      const names = changed.map(([name]) => name);
      checkDrivers({ ...template, ...fields });
      checkReferences(magnum, { ...template, ...fields }, caller);
      if (names.includes("public") || names.includes("hidden")) requirePublisher(caller);
      const harmless = ["name", "hidden", "tags", ...(fields.public ? ["public"] : [])];
      if (isUsed(template) && !harmless.includes(names.join())) throw referenced(template);
      return ok(view(revise(templates, template, fields)));
    },

    "DELETE /clustertemplates/:id": ({ param, caller }) => {
      const template = findOwn(param("id"), caller, "delete");
      if (isUsed(template)) throw referenced(template);
      templates.delete(template);
      return noContent();
    },
  };
}

export function checkClusterType({ server_type, cluster_distro, coe }: Template): void {
  if (server_type === "vm" && DISTROS.includes(cluster_distro ?? "")) return;
  throw badRequest(`Cluster type (${server_type}, ${str(cluster_distro)}, ${coe}) not supported.`);
}

function checkDrivers({ network_driver, volume_driver }: Template): void {
  if (!["flannel", "calico", "cilium"].includes(network_driver ?? "")) {
    throw badRequest(
      `Network driver type ${network_driver} is not supported, expecting a flannel/calico/cilium/unspecified network driver.`,
    );
  }
  if (volume_driver && volume_driver !== "cinder") {
    throw badRequest(
      `Volume driver type ${volume_driver} is not supported, expecting a cinder/unspecified volume driver.`,
    );
  }
}

function requirePublisher({ isAdmin }: Caller): void {
  if (!isAdmin) throw forbidden("Not authorized to set public or hidden flag for cluster template.");
}

function referenced({ id }: Template): ApiError {
  return badRequest(`ClusterTemplate ${id} is referenced by one or multiple clusters.`);
}
