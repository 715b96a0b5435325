import {
  bool,
  computedOnly,
  fromWire,
  int,
  map,
  type Report,
  string,
  toWire,
  type Values,
} from "../../../sdk/index.ts";
import { atLeast, between } from "../checks.ts";
import type { Cloud, Fields } from "../client/index.ts";
import {
  type OpenStackDataSource,
  type OpenStackResource,
  openstackDataSource,
  openstackResource,
} from "../declare.ts";
import { isRefusal } from "../errors.ts";
import { id } from "../search.ts";
import { patch, type Template, templates } from "./api.ts";
import { type Flavors, flavorsFrom, nameToFind, owners, stamps, stampsOf } from "./fields.ts";

const text = (description: string) => string(description).optional();
const flag = (description: string) => bool(description).optional();

const schema = {
  name: string("A name, which need not be unique.").required(),
  coe: string("The orchestration engine: `kubernetes`.").required(),
  image: string("The nodes' image, by name or id. It must have the property `os_distro`.").required().wire("image_id"),
  cluster_distro: text(
    "The operating system, which selects the driver. By default the image's `os_distro`.",
  ).computed(),
  server_type: text("`vm`, as by default, or `bm` for bare metal.").computed(),
  flavor: text("The workers' flavor, by name or id; `OS_MAGNUM_FLAVOR` if not set.").wire("flavor_id"),
  master_flavor: text("The control plane's flavor; `OS_MAGNUM_MASTER_FLAVOR` if not set.").wire("master_flavor_id"),
  keypair_id: text("The name of the nodes' key pair."),
  labels: map(string(), "Settings for the driver, such as `kube_tag`.").optional(),

  external_network_id: text("The external network, by name or id. Removing it replaces the template."),
  fixed_network: text("The nodes' network, by name or id. By default each cluster gets its own."),
  fixed_subnet: text("Their subnet, by name or id."),
  network_driver: text("The pods' network, such as `calico`.").computed(),
  dns_nameserver: text("The nodes' name servers, separated by commas."),
  apiserver_port: int("The port of the Kubernetes API.")
    .optional()
    .check((port) => (port ? between(1024, 65535)(port) : undefined)),
  floating_ip_enabled: flag("Whether nodes get floating IPs."),
  master_lb_enabled: flag("Whether the control plane gets a load balancer, which more than one master needs."),
  tls_disabled: flag("Whether the Kubernetes API goes without TLS."),
  http_proxy: text("The nodes' proxy for HTTP."),
  https_proxy: text("Their proxy for HTTPS."),
  no_proxy: text("The hosts that they reach directly, separated by commas."),

  volume_driver: text("What provides persistent volumes: `cinder`."),
  docker_storage_driver: text("The container runtime's storage driver, such as `overlay2`."),
  docker_volume_size: int("The size in GiB of each node's volume for containers.").optional().check(atLeast(0)),
  registry_enabled: flag("Whether each cluster runs an image registry."),
  insecure_registry: text("A registry that nodes may use without TLS."),

  public: flag("Whether every project may use it. Only an administrator can set this."),
  hidden: flag("Whether lists leave it out. Only an administrator can set this."),
  ...owners,
  ...stamps,
};

type TemplateValues = Values<typeof schema>;

/** A template that clusters use takes a change to one of these, if it comes alone, and to nothing else. */
const ALONE = ["name", "public", "hidden"];

export const template: OpenStackResource = openstackResource({
  type: "openstack_containerinfra_clustertemplate_v1",
  description:
    "The settings from which Magnum builds clusters. While a cluster uses it, only `name`, `hidden` and setting `public` can change.",
  schema: schema,
  derived: { updated_at: "always" },

  plan({ prior, config, planned, memory, replace }) {
    // A plan cannot see the environment, so the last read has noted it.
    const fallbacks = (memory.flavors ?? {}) as Flavors;
    for (const name of ["flavor", "master_flavor"] as const) {
      if (prior && !config[name] && fallbacks[name]) planned[name] = fallbacks[name];
    }
    if (!planned.external_network_id) replace("external_network_id");
  },

  async create(cloud, { values, save }) {
    const fields = Object.entries(bodyOf(cloud, values, new Set(Object.keys(values)))).filter(
      ([, value]) => value !== null,
    );
    const send = ({ id, ...rest }: Fields): Promise<Template> =>
      cloud.call(templates.service, { method: "POST", path: templates.path, body: { ...rest, uuid: id } });
    const { uuid, cluster_distro } = await cloud.create(templates, Object.fromEntries(fields), { send });
    save({ id: uuid });
    // A create always takes the image's.
    if (values.cluster_distro && values.cluster_distro !== cluster_distro) {
      await patch(cloud, templates, uuid, { cluster_distro: values.cluster_distro });
    }
  },

  async read(cloud, { state, memory }) {
    const found = await cloud.find(templates, state.id);
    memory.flavors = flavorsFrom(cloud);
    return found ? reportOf(found) : null;
  },

  async update(cloud, { prior, values, changed }) {
    const changes = Object.entries(bodyOf(cloud, values, changed));
    const together = changes.filter(([name]) => !ALONE.includes(name));
    const alone = changes.filter(([name]) => ALONE.includes(name)).map((change) => [change]);
    for (const fields of [together, ...alone]) {
      await patch(cloud, templates, prior.id, Object.fromEntries(fields)).catch(explainUse);
    }
  },

  delete: (cloud, { state }) => cloud.remove(templates, state.id).catch(explainUse),
});

export const templateData: OpenStackDataSource = openstackDataSource({
  type: "openstack_containerinfra_clustertemplate_v1",
  description: "Finds a cluster template.",
  schema: { ...computedOnly(schema), id, name: nameToFind },
  read: async (cloud, { config }) => ({
    ...reportOf(await cloud.get(templates, config.name)),
    name: config.name,
  }),
});

function reportOf(found: Template): Report<TemplateValues & { id: string }> {
  return { ...fromWire(schema, found), ...stampsOf(found), id: found.uuid };
}

/** The named fields. Magnum refuses an empty text or a zero, so those are null. A flag that is not set is false. */
function bodyOf(cloud: Cloud, values: TemplateValues, names: ReadonlySet<string>): Fields {
  const fields = Object.entries(toWire(schema, { ...values, ...flavorsFrom(cloud, values) }, names));
  return Object.fromEntries(fields.map(([name, value]) => [name, value === "" || value === 0 ? null : value]));
}

function explainUse(error: unknown): never {
  if (!isRefusal(error, 400) || !error.reason.includes("is referenced by")) throw error;
  throw new Error(
    `${error.message}\nAdd a second template, and upgrade the clusters to it through cluster_template_id.`,
  );
}
