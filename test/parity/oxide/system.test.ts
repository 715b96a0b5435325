import { expect, test } from "vitest";
import { diskOf, GIB, invalid, named, names, ok, refused, useRack } from "./client.ts";

const rack = useRack();

test("an IP pool serves a silo once linked, and is held by what it has given out", async () => {
  const { api } = rack;
  const path = { pool: (await ok(api.systemIpPoolCreate({ body: named("one") }))).id, silo: "demo" };
  const range = { first: "203.0.113.7", last: "203.0.113.7" };
  const addressAllocator = { type: "auto", poolSelector: { type: "explicit", pool: "one" } };
  const lease = (name) => rack.create("floatingIpCreate", named(name, { addressAllocator }));
  await ok(api.systemIpPoolRangeAdd({ path, body: range }));
  await invalid(api.systemIpPoolRangeAdd({ path, body: { ...range, last: "203.0.113.9" } }), "overlaps");
  expect((await ok(api.systemIpPoolRangeList({ path }))).items).toMatchObject([{ range }]);
  await refused(lease("a"), 404, "ObjectNotFound");
  await refused(
    api.systemIpPoolSiloLink({ path, body: { silo: "demo", isDefault: true } }),
    400,
    "ObjectAlreadyExists",
  );
  await ok(api.systemIpPoolSiloLink({ path, body: { silo: "demo", isDefault: false } }));
  const { id } = await ok(lease("a"));
  await refused(lease("b"), 507, "InsufficientCapacity");
  await invalid(api.systemIpPoolSiloUnlink({ path }), "in use");
  await invalid(api.systemIpPoolRangeRemove({ path, body: range }), "allocated");
  await invalid(api.systemIpPoolDelete({ path }), "contains IP ranges");

  await ok(api.systemIpPoolSiloUpdate({ path, body: { isDefault: true } }));
  const { items } = await ok(api.siloIpPoolList({ path }));
  expect(names({ items: items.filter(({ isDefault }) => isDefault) })).toEqual(["default-v6", "one"]);
  await ok(api.systemIpPoolSiloUpdate({ path: { ...path, pool: "default" }, body: { isDefault: true } }));
  expect((await ok(api.systemIpPoolSiloList({ path }))).items).toMatchObject([{ isDefault: false }]);
  await ok(api.floatingIpDelete({ path: { floatingIp: id } }));
  await ok(api.systemIpPoolSiloUnlink({ path }));
  await ok(api.systemIpPoolRangeRemove({ path, body: range }));
  await ok(api.systemIpPoolDelete({ path }));
});

test("a subnet pool's members overlap nothing, and bound what is cut from them", async () => {
  const { api } = rack;
  const path = { pool: (await ok(api.systemSubnetPoolCreate({ body: named("edge", { ipVersion: "v4" }) }))).id };
  const subnet = "192.0.2.0/24";
  await invalid(api.systemSubnetPoolMemberAdd({ path, body: { subnet: "198.18.16.0/24" } }), "IP pool range");
  await ok(api.systemSubnetPoolMemberAdd({ path, body: { subnet, maxPrefixLength: 26 } }));
  expect((await ok(api.systemSubnetPoolMemberList({ path }))).items).toMatchObject([{ subnet, maxPrefixLength: 26 }]);
  await ok(api.systemSubnetPoolSiloLink({ path, body: { silo: "demo", isDefault: false } }));
  const poolSelector = { type: "explicit", pool: "edge" };
  const cut = (prefixLength) =>
    rack.create("externalSubnetCreate", named("s", { allocator: { type: "auto", prefixLength, poolSelector } }));
  await refused(cut(27), 507, "InsufficientCapacity");
  await ok(cut(26));
  await invalid(api.systemSubnetPoolMemberRemove({ path, body: { subnet } }), "external subnets");
  await invalid(api.systemSubnetPoolDelete({ path }), "members");
});

test("a silo has quotas and SAML providers", async () => {
  const { api } = rack;
  const quotas = { cpus: 1, memory: GIB, storage: GIB };
  const body = named("hidden", { discoverable: false, identityMode: "saml_jit", quotas, tlsCertificates: [] });
  const path = { silo: (await ok(api.siloCreate({ body }))).id };
  expect(names(await ok(api.siloList({})))).toEqual(["demo"]);
  expect(await ok(api.siloQuotasUpdate({ path, body: { cpus: 4 } }))).toMatchObject({ ...quotas, cpus: 4 });
  const saml = named("idp", {
    acsUrl: "https://silo.example/acs",
    sloUrl: "https://silo.example/slo",
    idpEntityId: "idp",
    spClientId: "sp",
    technicalContactEmail: "ops@silo.example",
    idpMetadataSource: { type: "base64_encoded_xml", data: btoa("<x/>") },
  });
  await invalid(rack.create("samlIdentityProviderCreate", saml, { silo: "demo" }), "this kind of Silo");
  const { id } = await ok(rack.create("samlIdentityProviderCreate", saml, path));
  expect(names(await ok(api.siloIdentityProviderList({ query: path })))).toEqual(["idp"]);
  await ok(api.samlIdentityProviderView({ path: { provider: id } }));
  await ok(api.siloDelete({ path }));
  await refused(api.samlIdentityProviderView({ path: { provider: id } }), 404, "ObjectNotFound");
});

test("past a quota there is no capacity, and a new instance stays stopped", async () => {
  await ok(rack.api.siloQuotasUpdate({ path: { silo: "demo" }, body: { cpus: 0, storage: 0 } }));
  await refused(rack.create("diskCreate", diskOf("d")), 507, "InsufficientCapacity", "Storage");
  const vm = await rack.instance("vm", { start: true });
  expect(vm.runState).toBe("stopped");
  await refused(rack.api.instanceStart({ path: vm.path }), 507, "InsufficientCapacity", "vCPU");
});

test("creating an address lot under a taken name replaces that lot's blocks", async () => {
  const { api } = rack;
  const block = (host: number) => ({ firstAddress: `192.0.2.${host}`, lastAddress: `192.0.2.${host}` });
  const create = (...blocks) => ok(api.networkingAddressLotCreate({ body: named("lot", { kind: "infra", blocks }) }));
  const { lot } = await create(block(1));
  expect((await create(block(2))).lot).toEqual(lot);
  const path = { addressLot: lot.id };
  expect((await ok(api.networkingAddressLotBlockList({ path }))).items).toMatchObject([block(2)]);
  await ok(api.networkingAddressLotDelete({ path }));
  await refused(api.networkingAddressLotView({ path }), 404, "ObjectNotFound");
});
