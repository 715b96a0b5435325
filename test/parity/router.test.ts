import { expect, onTestFinished, test } from "vitest";
import { make, makeSubnet, refused, succeeds, uniqueName, useTarget } from "./target.ts";

const { demo } = useTarget();

async function makeRouter() {
  const [external] = await succeeds(demo.network.get("/networks?name=public&router:external=true"));
  const subnet = await makeSubnet(demo.network);
  const router = await make(demo.network, "/routers", "router", {
    name: uniqueName(),
    external_gateway_info: { network_id: external.id },
  });
  const path = `/routers/${router.id}`;
  const disconnect = () => demo.network.put(`${path}/remove_router_interface`, { subnet_id: subnet.id });
  onTestFinished(async () => void (await disconnect()));
  return {
    external,
    subnet,
    router,
    path,
    disconnect,
    connect: () => demo.network.put(`${path}/add_router_interface`, { subnet_id: subnet.id }),
    update: (fields: object) => demo.network.put(path, { router: fields }),
  };
}

test("an interface takes the gateway address, and holds the router and the routes", async () => {
  const { external, subnet, router, path, connect, disconnect, update } = await makeRouter();
  expect(router.external_gateway_info).toMatchObject({
    enable_snat: true,
    external_fixed_ips: [{ ip_address: expect.stringMatching(/^198\.18\./) }],
  });
  await refused(
    update({ external_gateway_info: { network_id: external.id, enable_snat: false } }),
    403,
    "PolicyNotAuthorized",
    "enable_snat",
  );
  const routes = [{ destination: "10.8.0.0/24", nexthop: "10.1.0.9" }];
  await refused(update({ routes }), 400, "InvalidRoutes", "the nexthop is not connected with router");

  const { port_id } = await succeeds(connect());
  expect(await succeeds(demo.network.get(`/ports/${port_id}`))).toMatchObject({
    device_id: router.id,
    device_owner: "network:router_interface",
    port_security_enabled: false,
    fixed_ips: [{ subnet_id: subnet.id, ip_address: "10.1.0.1" }],
  });
  await refused(connect(), 400, "BadRequest", "Router already has a port on subnet");
  await refused(demo.network.delete(`/ports/${port_id}`), 409, "ServicePortInUse");
  await refused(demo.network.delete(path), 409, "RouterInUse");

  await succeeds(update({ routes }));
  const blocked = disconnect();
  await blocked;
  await succeeds(update({ routes: [] }));
  await refused(blocked, 409, "RouterInterfaceInUseByRoute");
  await succeeds(disconnect());
  await refused(disconnect(), 404, "RouterInterfaceNotFoundForSubnet");
});

test("a floating IP needs a router to its port, and then holds that path", async () => {
  const { external, subnet, router, connect, disconnect, update } = await makeRouter();
  const port = await make(demo.network, "/ports", "port", { network_id: subnet.network_id });
  const { id } = await make(demo.network, "/floatingips", "floatingip", { floating_network_id: external.id });
  const associate = () => demo.network.put(`/floatingips/${id}`, { floatingip: { port_id: port.id } });
  await refused(associate(), 404, "ExternalGatewayForFloatingIPNotFound", "is not reachable from subnet");

  await succeeds(connect());
  expect(await succeeds(associate())).toMatchObject({
    router_id: router.id,
    fixed_ip_address: port.fixed_ips[0].ip_address,
  });
  const floatingip = { floating_network_id: external.id, port_id: port.id };
  await refused(demo.network.post("/floatingips", { floatingip }), 409, "FloatingIPPortAlreadyAssociated");
  await refused(disconnect(), 409, "RouterInterfaceInUseByFloatingIP");
  await refused(update({ external_gateway_info: {} }), 409, "RouterExternalGatewayInUseByFloatingIp");

  await succeeds(demo.network.delete(`/ports/${port.id}`), 204);
  expect(await succeeds(demo.network.get(`/floatingips/${id}`))).toMatchObject({
    port_id: null,
    fixed_ip_address: null,
    router_id: null,
  });
});
