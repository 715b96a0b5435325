import type { Types } from "./declare.ts";
import { withUnversionedNames } from "./unversioned.ts";

interface Folder {
  /** Matches at least the names of its types, less `openstack_`. */
  readonly names: RegExp;
  load(): Promise<Types>;
}

function current(names: RegExp, load: () => Promise<Types>): Folder {
  return { names, load: async () => withUnversionedNames(await load()) };
}

/** A run loads only the folders whose types it uses, so that a new service slows nobody's start. */
const folders: readonly Folder[] = [
  current(/^networking_bgp_/, async () => (await import("./bgp/index.ts")).bgp),
  current(/^bgpvpn/, async () => (await import("./bgpvpn/index.ts")).bgpVpn),
  current(/^blockstorage_/, async () => (await import("./blockstorage/index.ts")).blockStorage),
  current(/^compute_/, async () => (await import("./compute/index.ts")).compute),
  current(/^containerinfra_/, async () => (await import("./containerinfra/index.ts")).containerInfra),
  current(/^db_/, async () => (await import("./database/index.ts")).database),
  current(/^dns_/, async () => (await import("./dns/index.ts")).dns),
  current(/^fw_/, async () => (await import("./firewall/index.ts")).firewalls),
  current(/^identity_/, async () => (await import("./identity/index.ts")).identity),
  current(/^images_/, async () => (await import("./images/index.ts")).images),
  current(/^keymanager_/, async () => (await import("./keymanager/index.ts")).keyManager),
  current(/^(lb|loadbalancer)_/, async () => (await import("./loadbalancer/index.ts")).loadBalancing),
  current(/^networking_/, async () => (await import("./networking/index.ts")).networking),
  current(/^objectstorage_/, async () => (await import("./objectstorage/index.ts")).objectStorage),
  current(/^orchestration_/, async () => (await import("./orchestration/index.ts")).orchestration),
  current(/^networking_qos_/, async () => (await import("./qos/index.ts")).qos),
  current(/^sharedfilesystem_/, async () => (await import("./sharedfilesystem/index.ts")).sharedFileSystem),
  current(/^taas_/, async () => (await import("./taas/index.ts")).tapAsAService),
  current(/^vpnaas_/, async () => (await import("./vpn/index.ts")).vpn),
  current(/^workflow_/, async () => (await import("./workflow/index.ts")).workflow),
  {
    names: /^(blockstorage_.*_v[12]|compute_(secgroup|floatingip).*)$/,
    load: async () => (await import("./revived/index.ts")).revived,
  },
  { names: /^(fw|lb)_.*_v1$/, load: async () => (await import("./legacy/index.ts")).legacy },
];

export function allTypes(): Promise<Types> {
  return typesIn(folders);
}

/** The types of the folders that may have this one. */
export function typesAround(typeName: string): Promise<Types> {
  return typesIn(folders.filter(({ names }) => names.test(typeName.replace(/^openstack_/, ""))));
}

async function typesIn(some: readonly Folder[]): Promise<Types> {
  const loaded: Types[] = [];
  for (const { load } of some) loaded.push(await load());
  return {
    resources: loaded.flatMap(({ resources }) => resources),
    dataSources: loaded.flatMap(({ dataSources }) => dataSources),
    ephemeralResources: loaded.flatMap(({ ephemeralResources = [] }) => ephemeralResources),
  };
}
