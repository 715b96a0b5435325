import { computedOnly, type Report, type Values } from "../../../sdk/index.ts";
import type { Intent, V3Kind } from "../client/index.ts";
import { type NutanixDataSource, nutanixDataSource } from "../declare.ts";
import { decodeIntent, findOne, intentFields, nameOf } from "../intent.ts";
import { type Body, count, flag, many, text, v3 } from "../wire.ts";
import { asTexts, textMap, texts } from "./fields.ts";
import { v3Inventory } from "./inventory.ts";

interface Server {
  readonly address?: Body;
  readonly credentials?: Body;
  readonly proxy_type_list?: readonly string[];
}

interface Resources {
  readonly nodes?: { readonly hypervisor_server_list?: readonly Body[] };
  readonly analysis?: { readonly vm_efficiency_map?: Body };
  readonly config?: Body & { readonly software_map?: Body; readonly ssl_key?: Body };
  readonly network?: {
    readonly http_proxy_list?: readonly Server[];
    readonly smtp_server?: { readonly type?: string; readonly email_address?: string; readonly server?: Server };
    readonly domain_server?: {
      readonly name?: string;
      readonly nameserver?: string;
      readonly domain_credentials?: Body;
    };
  };
}

type Cluster = Intent<object, { readonly resources?: Resources }>;

const kind: V3Kind<Cluster> = { noun: "cluster", kind: "cluster", path: "clusters" };

const configFields = {
  is_available: flag("Whether Prism Central can reach it."),
  timezone: text("Its time zone."),
  cluster_arch: text("Its hosts' processor architecture."),
  operation_mode: text("Whether it runs normally or is, say, read-only."),
  encryption_status: text("Whether stored data is encrypted."),
  gpu_driver_version: text("The version of its GPU driver."),
  supported_information_verbosity: text("How much it tells the vendor's support."),
  service_list: texts("What it is for: `AOS` runs VMs, and `PRISM_CENTRAL` does not."),
  enabled_feature_list: texts("The optional features that are on."),
  authorized_public_key_list: many("The SSH keys that may log in.", { name: text("A label."), key: text("The key.") }),
  ca_certificate_list: many("The CAs that it trusts.", {
    ca_name: text("A label."),
    certificate: text("The PEM text."),
  }),
  management_server_list: many("Its vCenters.", {
    ip: text("The address."),
    type: text("The product."),
    drs_enabled: flag("Whether that balances VMs."),
    status_list: texts("Whether it is registered, and in use."),
  }),
};

const networkFields = {
  external_ip: text("Its virtual address."),
  external_data_services_ip: text("The address of its iSCSI targets."),
  external_subnet: text("The range of its outward addresses."),
  internal_subnet: text("The range between hypervisors and controller VMs."),
  masquerading_ip: text("The address by which it is reached through NAT."),
  masquerading_port: count("The port that goes with that."),
  name_server_ip_list: texts("Its name servers."),
  ntp_server_ip_list: texts("Its time servers."),
  nfs_subnet_whitelist: texts("The ranges that may mount its storage."),
  http_proxy_whitelist: many("What it reaches without a proxy.", {
    target: text("An address, range or name."),
    target_type: text("Which of those it is."),
  }),
};

const sslKeyFields = {
  ssl_key_name: text("The name of its TLS key.").wire("key_name"),
  ssl_key_type: text("That key's algorithm.").wire("key_type"),
  ssl_key_expire_datetime: text("When its certificate expires.").wire("expire_datetime"),
};

const nodeFields = { ip: text("The address."), type: text("The product."), version: text("Its version.") };

const schema = {
  ...intentFields,
  name: text("Its name."),
  nodes: many("Its hypervisors.", nodeFields),
  ...configFields,
  ...networkFields,
  ...sslKeyFields,
  ssl_key_signing_info: textMap("The subject of its certificate."),
  certification_signing_info: textMap("The subject for its signing requests."),
  client_auth: textMap("Whether, and by which chain, it checks clients' certificates."),
  build: textMap("The build that it runs, with its `version`."),
  software_map_nos: textMap("The `version` and `status` of AOS."),
  software_map_ncc: textMap("The same for its health checks."),
  analysis_vm_efficiency_map: textMap("How many VMs are badly sized, by kind."),
  http_proxy_list: many("Its proxies.", {
    address: textMap("The `ip` or `fqdn`, and the `port`."),
    credentials: textMap("The login.").sensitive(),
    proxy_type_list: texts("The protocols that it serves."),
  }),
  smtp_server_type: text("The kind of connection for mail."),
  smtp_server_email_address: text("The sender of its mail."),
  smtp_server_address: textMap("The mail server's `ip` or `fqdn`, and its `port`."),
  smtp_server_credentials: textMap("The login there.").sensitive(),
  smtp_server_proxy_type_list: texts("The protocols of that server's proxy."),
  domain_server_name: text("The Windows domain that it has joined."),
  domain_server_nameserver: text("That domain's name server."),
  domain_server_credentials: textMap("The login there.").sensitive(),
};

function report(cluster: Cluster): Report<Values<typeof schema>> {
  const { nodes, analysis, config = {}, network = {} } = cluster.status?.resources ?? {};
  const { smtp_server: smtp, domain_server: domain, http_proxy_list = [] } = network;
  return {
    ...decodeIntent(cluster),
    ...v3.decode(configFields, config),
    ...v3.decode(networkFields, network),
    ...v3.decode(sslKeyFields, config.ssl_key ?? {}),
    name: nameOf(cluster),
    nodes: nodes?.hypervisor_server_list?.map((node) => v3.decode(nodeFields, node)),
    ssl_key_signing_info: asTexts(config.ssl_key?.signing_info),
    certification_signing_info: asTexts(config.certification_signing_info),
    client_auth: asTexts(config.client_auth),
    build: asTexts(config.build),
    software_map_nos: asTexts(config.software_map?.NOS),
    software_map_ncc: asTexts(config.software_map?.NCC),
    analysis_vm_efficiency_map: asTexts(analysis?.vm_efficiency_map),
    http_proxy_list: http_proxy_list.map(({ address, credentials, proxy_type_list = [] }) => ({
      address: asTexts(address),
      credentials: asTexts(credentials),
      proxy_type_list,
    })),
    smtp_server_type: smtp?.type,
    smtp_server_email_address: smtp?.email_address,
    smtp_server_address: asTexts(smtp?.server?.address),
    smtp_server_credentials: asTexts(smtp?.server?.credentials),
    smtp_server_proxy_type_list: smtp?.server?.proxy_type_list,
    domain_server_name: domain?.name,
    domain_server_nameserver: domain?.nameserver,
    domain_server_credentials: asTexts(domain?.domain_credentials),
  };
}

export const cluster: NutanixDataSource = nutanixDataSource({
  type: "nutanix_cluster",
  description: "Finds one cluster by its id or its name.",
  schema: {
    ...computedOnly(schema),
    cluster_id: text("The cluster's id."),
    name: text("Its name, in place of the id."),
  },
  conflicts: [["cluster_id", "name"]],
  async read(prism, { config: { cluster_id, name } }) {
    const found = await findOne(prism, kind, { id: cluster_id, name, arguments: ["cluster_id", "name"] });
    return { ...report(found), id: found.metadata?.uuid, cluster_id: found.metadata?.uuid };
  },
});

export const allClusters: NutanixDataSource = v3Inventory("nutanix_clusters", kind, schema, report);
