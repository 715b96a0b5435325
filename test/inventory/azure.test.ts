import { constants, copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { platform } from "../../src/engine/platform.ts";
import { Workspace } from "../support/workspace.ts";
import { inventoryOf, resource } from "./states.ts";

const machine = (name: string, n: number) => ({
  name,
  virtual_machine_id: `VM-${n}`,
  private_ip_address: `10.0.0.${n}`,
  private_ip_addresses: [`10.0.0.${n}`],
  public_ip_address: "",
  public_ip_addresses: [],
});
const account = { admin_username: "azure", admin_password: "secret" };

const RESOURCES = [
  resource("azurerm_linux_virtual_machine.bastion", {
    ...machine("gate", 1),
    ...account,
    public_ip_address: "203.0.113.1",
  }),
  resource("azurerm_windows_virtual_machine.win", { ...machine("ad", 2), ...account, tags: { ssh_user: "ops" } }),
  resource("azurerm_virtual_machine.old", {
    id: "/virtualMachines/classic",
    name: "classic",
    primary_network_interface_id: "/networkInterfaces/NIC",
    network_interface_ids: ["/networkInterfaces/NIC"],
    os_profile: [account],
  }),
  resource("azurerm_network_interface.old", {
    id: "/networkInterfaces/nic",
    private_ip_address: "10.0.0.3",
    ip_configuration: [{ public_ip_address_id: "/publicIPAddresses/ip" }],
  }),
  resource("azurerm_public_ip.old", { id: "/publicIPAddresses/ip", ip_address: "" }),
  resource("data.azurerm_public_ip.old", { id: "/publicIPAddresses/ip", ip_address: "203.0.113.3" }),
  resource("azurerm_linux_virtual_machine_scale_set.pool", {
    id: "/sets/Pool",
    instances: 3,
    ...account,
    tags: { groups: "kube_node" },
  }),
  resource("data.azurerm_virtual_machine_scale_set.pool", {
    id: "/sets/pool",
    instances: [machine("pool_0", 4), machine("pool_1", 5)],
  }),
  resource("azurerm_windows_virtual_machine_scale_set.none", { id: "/sets/none", instances: 0 }),
  resource("azurerm_virtual_machine_scale_set.none", { id: "/sets/old", sku: [{ capacity: 0 }] }),
  resource("azurerm_orchestrated_virtual_machine_scale_set.flex", {
    id: "/sets/flex",
    instances: 2,
    os_profile: [{ linux_configuration: [account] }],
  }),
];

test("lists Azure's VMs and the members of its scale sets", () => {
  const { hosts, notes } = inventoryOf(...RESOURCES);
  expect(
    Object.values(hosts).map((host) => [host.name, host.address, host.user, host.groups.join(), host.via?.id]),
  ).toEqual([
    ["gate", "203.0.113.1", "azure", "bastion", undefined],
    ["ad", "10.0.0.2", "ops", "win", "vm-1"],
    ["classic", "203.0.113.3", "azure", "old", undefined],
    ["pool_0", "10.0.0.4", "azure", "pool,kube_node", "vm-1"],
    ["pool_1", "10.0.0.5", "azure", "pool,kube_node", "vm-1"],
  ]);
  expect(notes).toEqual([
    expect.stringMatching(/^skipped members of \S+pool: its data source lists 2 of 3/),
    expect.stringMatching(/^skipped \S+flex: its members are not in state/),
  ]);
});

/** A block of a provider's schema as a type, in the engine's notation. */
function typeOf({ attributes = {}, block_types = {} }) {
  const nested = ({ nesting_mode, block }) =>
    nesting_mode === "single" ? typeOf(block) : [nesting_mode, typeOf(block)];
  const entries = [
    ...Object.keys(attributes).map((name) => [name, attributes[name].type]),
    ...Object.keys(block_types).map((name) => [name, nested(block_types[name])]),
  ];
  return ["object", Object.fromEntries(entries)];
}

/** The paths at which a value is not of its type. */
function misfits(value, type, path: string): string[] {
  if (!Array.isArray(type)) return typeof value === (type === "bool" ? "boolean" : type) ? [] : [path];
  const [kind, inner] = type;
  if (typeof value !== "object" || Array.isArray(value) !== ["list", "set"].includes(kind)) return [path];
  return Object.entries(value).flatMap(([key, item]) =>
    misfits(item, kind === "object" ? inner[key] : inner, `${path}.${key}`),
  );
}

test("the fixtures fit the schema of the real azurerm provider", async ({ skip }) => {
  const program = process.env.FREEHOLD_AZURERM;
  if (!program) skip("FREEHOLD_AZURERM is not set");
  const source = "registry.terraform.io/hashicorp/azurerm";
  const workspace = new Workspace({});
  onTestFinished(() => workspace.remove());
  const folder = join(workspace.dir, source, "1.0.0", platform());
  mkdirSync(folder, { recursive: true });
  copyFileSync(program, join(folder, "terraform-provider-azurerm"), constants.COPYFILE_FICLONE);
  workspace.write("main.tf.json", JSON.stringify({ terraform: { required_providers: { azurerm: { source } } } }));
  await workspace.run("init");
  const schemas = JSON.parse((await workspace.run("providers", "schema", "-json")).stdout).provider_schemas[source];

  const check = ({ mode, type, instances }) => {
    const { block } = schemas[mode === "data" ? "data_source_schemas" : "resource_schemas"][type];
    return misfits(instances[0].attributes, typeOf(block), type);
  };
  expect(RESOURCES.flatMap(check)).toEqual([]);
  expect(check(resource("azurerm_public_ip.wrong", { address: "", tags: [] }))).toHaveLength(2);
});
