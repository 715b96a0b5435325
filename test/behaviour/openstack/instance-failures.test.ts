import { describe, expect, onTestFinished, test, vi } from "vitest";
import { onLab } from "../../support/target.ts";
import { edit, fault, INSTANCE, NOTHING, useBench } from "./compute-bench.ts";

const bench = useBench();
const { target } = bench;
const onSimulator = test.runIf(!onLab);

const TOO_LARGE = { vcpus: 5000 };

describe("a boot", () => {
  test("that ends in ERROR reports Nova's reason and saves the id", async () => {
    const flavor = await bench.flavor(TOO_LARGE);
    const server = bench.resource(INSTANCE);
    await expect(server.apply(bench.config({ flavor_name: flavor.name }))).rejects.toThrow(
      /status is ERROR\. No valid host/,
    );
    const { id } = server.state;
    expect((await server.refresh()).power_state).toBe("error");
    await server.destroy();
    expect(await target.api.exists(`compute/servers/${id}`)).toBe(false);
  });

  onSimulator("that times out saves the id, and finds its interface once it is over", async () => {
    const server = bench.resource(INSTANCE);
    // The deadline is made to pass at the first poll, so that the machine's speed does not matter.
    const timers = vi.spyOn(globalThis, "setTimeout");
    onTestFinished(() => timers.mockRestore());
    const finish = bench.rewrite(/GET servers\/ID$/, (body) => {
      const [expire] = timers.mock.calls.find(([, delay]) => delay === 47 * 60_000);
      expire();
      body.server.status = "BUILD";
    });
    await expect(server.apply(bench.config({ timeouts: { create: "47m" } }))).rejects.toThrow(/timed out after 47m/i);
    const showPorts = bench.rewrite(/GET ports$/, (body) => Object.assign(body, { ports: [] }));
    await server.refresh();
    finish();
    showPorts();
    await target.api.until("the boot", async () => (await bench.show(server)).status === "ACTIVE");
    expect(await server.plan()).toMatchObject(NOTHING);
    expect(server.state.network).toMatchObject([{ port: (await bench.portsOf(server))[0].id }]);
  });

  onSimulator("that is stopped while its request is under way saves the id", async () => {
    const provider = await bench.connect();
    const server = provider.resource(INSTANCE);
    bench.intercept(
      ({ method, url }) => void (method === "POST" && url.endsWith("/servers") && provider.session.stop()),
    );
    await expect(server.apply(bench.config())).rejects.toThrow(/stopped/i);
    expect((await bench.show(server)).name).toBe(server.config.name);
    await target.api.remove(`compute/servers/${server.state.id}`);
  });
});

describe("an update", () => {
  test("that is half done records what was done, and names the resize that Nova rolled back", async () => {
    const flavor = await bench.flavor(TOO_LARGE);
    const server = await bench.boot();
    await expect(edit(server, { name: "renamed", metadata: { a: "1" }, flavor_name: flavor.name })).rejects.toThrow(
      /did not resize.*resize \(req-\S+\) failed: an administrator can look up why/s,
    );
    expect(server.state).toMatchObject({
      name: "renamed",
      metadata: { a: "1" },
      flavor_name: "m1.tiny",
      flavor_id: "1",
    });
    expect((await server.plan()).action).toBe("update");

    const asAdmin = (await bench.connect(target.adminEnv)).resource(INSTANCE);
    await asAdmin.inherit(server.state);
    await expect(asAdmin.apply(server.config)).rejects.toThrow(/did not resize.*No valid host/s);
  });

  onSimulator("that fails between two interfaces keeps the first, and detaches nothing", async () => {
    const other = await bench.network("10.2.0.0/24");
    const taken = await bench.port({ device_id: "another-server" });
    const server = await bench.boot();
    await expect(edit(server, { network: [{ uuid: other.id }, { port: taken.id }] })).rejects.toThrow(/still in use/);
    expect(server.state.network).toMatchObject([{ uuid: other.id }, { uuid: bench.home.id }]);

    const [{ port }] = server.state.network;
    await edit(server, { network: [{ uuid: other.id }] });
    expect(await bench.portsOf(server)).toMatchObject([{ id: port }]);
  });

  onSimulator("that fails after attaching an interface still gives it its groups the next time", async () => {
    const group = await bench.group();
    const server = await bench.boot({ security_groups: [group.name] });
    const mend = bench.refuse(/PUT ports\/ID/, 403, "Not now.");
    await expect(edit(server, { network: [{ uuid: bench.home.id }, { uuid: bench.home.id }] })).rejects.toThrow(/403/);
    mend();
    await server.apply();
    for (const port of await bench.portsOf(server)) expect(port.security_groups).toEqual([group.id]);
  });

  onSimulator("does not record a password that Nova refused, nor show it", async () => {
    const server = await bench.boot({ admin_pass: "first-secret" });
    bench.refuse(/POST servers\/ID\/action/, 400, "Cannot set second-secret.");
    await expect(edit(server, { admin_pass: "second-secret" })).rejects.toThrow("Cannot set ***.");
    expect(server.state.admin_pass).toBe("first-secret");
  });

  onSimulator("confirms a resize that an earlier one began", async () => {
    const server = await bench.boot();
    const mend = bench.intercept(async (request) =>
      (await request.clone().text()).includes("confirmResize") ? fault(403, "Not now.") : undefined,
    );
    await expect(edit(server, { flavor_name: "m1.small" })).rejects.toThrow("Not now.");
    mend();
    await server.apply();
    expect(await bench.show(server)).toMatchObject({ status: "ACTIVE", flavor: { original_name: "m1.small" } });
  });

  onSimulator("never confirms somebody else's resize", async () => {
    const server = await bench.boot({ flavor_name: null, flavor_id: "1" });
    const mend = bench.intercept(async (request) =>
      (await request.clone().text()).includes("confirmResize") ? fault(403, "Not now.") : undefined,
    );
    await expect(edit(server, { flavor_id: "2" })).rejects.toThrow("Not now.");
    mend();
    await target.api.act(server.state.id, { confirmResize: null }, "ACTIVE");
    await server.refresh();
    await target.api.act(server.state.id, { resize: { flavorRef: "3" } }, "VERIFY_RESIZE");
    await edit(server, { flavor_id: "3", name: "renamed" });
    expect(await bench.show(server)).toMatchObject({ name: "renamed", status: "VERIFY_RESIZE" });
  });

  onSimulator("waits while the server is busy", async () => {
    const server = await bench.boot();
    let refusals = 2;
    bench.intercept(({ method }) =>
      method === "POST" && refusals-- > 0
        ? fault(409, "Cannot 'stop' instance while it is in task_state rebooting")
        : undefined,
    );
    expect((await edit(server, { power_state: "shutoff" })).power_state).toBe("shutoff");
  });
});

onSimulator("a delete that is refused is sent once, fails at once and keeps the state", async () => {
  const server = await bench.boot();
  bench.refuse(/DELETE servers\/ID/, 409, "Instance is locked");
  const before = target.simulator.requests.length;
  await expect(server.destroy()).rejects.toThrow("Instance is locked");
  expect(target.simulator.requests.slice(before).filter(({ method }) => method === "DELETE")).toHaveLength(1);
  expect(server.state.id).toBe((await bench.show(server)).id);
});

onSimulator("a proxy's 404, or an empty list of ports, drops nothing from state", async () => {
  const server = await bench.boot();
  const { state } = server;
  bench.rewrite(/GET ports$/, (body) => Object.assign(body, { ports: [] }));
  expect(await server.refresh()).toEqual(state);
  bench.intercept(({ url }) =>
    url.includes("/servers/") ? new Response("<h1>Not Found</h1>", { status: 404 }) : undefined,
  );
  await expect(server.refresh()).rejects.toThrow("404");
});

describe("bad input names its cause and makes nothing", () => {
  const uuid = "00000000-0000-4000-8000-000000000000";
  test.each([
    [{ name: "" }, /\[at name\]/],
    [{ flavor_name: null }, /Set flavor_name or flavor_id/],
    [{ flavor_name: "m1.none" }, /No flavor matches the name "m1.none"/],
    [{ image_name: null }, /Set image_name or image_id/],
    [{ image_name: "in:tiny,other" }, /No image matches the name "in:tiny,other"/],
    [{ key_pair: "none-such" }, /Invalid key_name/],
    [{ security_groups: ["none-such"] }, /none-such/],
    [{ availability_zone: "none-such" }, /availability zone is not available/],
    [{ availability_zone: "a", availability_zone_hints: "b" }, /availability_zone_hints/],
    [{ power_state: "off" }, /must be one of "active"/],
    [{ network_mode: "none" }, /network_mode/],
    [{ network: [{}] }, /needs uuid, name or port/],
    [{ network: [{ name: "none&such" }] }, /No network matches the name "none&such"/],
    [{ network: [{ uuid, fixed_ip_v4: "10.0.0" }] }, /must be an IP address/],
    [{ network: [{ uuid, fixed_ip_v4: "fd00::1" }] }, /must be an IPv4 address/],
    [{ network: [{ port: uuid, fixed_ip_v4: "10.0.0.1" }] }, /set them on the port/],
    [{ block_device: [{ source_type: "volume" }] }, /needs its uuid/],
    [{ block_device: [{ source_type: "disk", uuid }] }, /must be one of/],
    [{ scheduler_hints: [{ build_near_host_ip: "near" }] }, /must be an IP address/],
    [{ hostname: "db", personality: [{ file: "/a", content: "b" }] }, /both personality and hostname/],
  ])("%j", async (change, message) => {
    const server = bench.resource(INSTANCE);
    await expect(server.apply(bench.config(change))).rejects.toThrow(message);
    expect(server.state).toBeNull();
  });
});
