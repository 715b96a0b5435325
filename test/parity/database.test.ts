import { describe, expect, onTestFinished, test } from "vitest";
import { hasParts, uniqueName, useTarget } from "../support/target.ts";
import { NO_SUCH_ID } from "./target.ts";

const target = useTarget();
const [INSTANCES, GROUPS] = ["trove/instances", "trove/configurations"];
const datastore = { type: "mysql", version: "8.0" };
const FAULTS = { 400: "badRequest", 404: "itemNotFound", 422: "unprocessableEntity" };

async function refuses(code: number, message: string, ...request) {
  const { text } = await target.api.send(...request);
  expect(JSON.parse(text)).toEqual({ [FAULTS[code]]: { code, message: expect.stringContaining(message) } });
}

async function make(collection: string, body: object) {
  const { id } = await target.api.post(collection, body);
  onTestFinished(() => target.api.remove(`${collection}/${id}`));
  return id;
}

const group = (values: object, version = "8.0") => ({
  configuration: { name: uniqueName(), datastore: { ...datastore, version }, values },
});
const shows = (path: string) => expect.poll(() => target.api.get(path), { timeout: 90_000, interval: 100 });

describe.runIf(hasParts(["trove"]))("Trove", () => {
  test("a configuration group checks its values, and loses those that an update lacks", async () => {
    await refuses(422, "is not supported for this datastore", "POST", GROUPS, group({ none: 1 }));
    await refuses(422, "is not of type integer", "POST", GROUPS, group({ max_connections: "1" }));
    await refuses(422, "is not of type float", "POST", GROUPS, group({ long_query_time: 2 }));
    await refuses(422, "less than the minimum allowed: 1", "POST", GROUPS, group({ max_connections: 0 }));
    await refuses(400, "Datastore version '1.0' cannot be found", "POST", GROUPS, group({}, "1.0"));
    await refuses(404, "could not be found", "GET", `${GROUPS}/${NO_SUCH_ID}`);

    const path = `${GROUPS}/${await make(GROUPS, group({ max_connections: 5 }))}`;
    await refuses(400, "Validation error", "PUT", path, { configuration: { description: "" } });
    await target.api.put(path, { configuration: { description: "Edited" } });
    expect((await target.api.get(path)).values).toEqual({});
  });

  test("an instance refuses what it cannot do, and an update that names no group detaches it", async () => {
    const { api } = target;
    const network_id = await make("network/networks", { network: { name: uniqueName() } });
    await api.post("network/subnets", { subnet: { network_id, ip_version: 4, cidr: "10.0.0.0/24" } });
    const configuration = await make(GROUPS, group({ performance_schema: true }));
    const fields = { name: uniqueName(), flavorRef: "1", volume: { size: 1 }, datastore, nics: [{ network_id }] };
    const refusesNew = (message: string, more: object) =>
      refuses(400, message, "POST", INSTANCES, { instance: { ...fields, ...more } });
    await refusesNew("'port-id' was unexpected", { nics: [{ "port-id": NO_SUCH_ID }] });
    await refusesNew("'v6-fixed-ip' was unexpected", { nics: [{ network_id, "v6-fixed-ip": "fd00::1" }] });
    await refusesNew("is too long", { nics: [{ network_id }, { network_id }] });
    await refusesNew("subnet needs to be specified", { nics: [{ network_id, ip_address: "10.0.0.9" }] });
    await refusesNew("initial databases list", {
      users: [{ name: "app", password: "secret", databases: [{ name: "none" }] }],
    });
    await refuses(404, `Resource ${NO_SUCH_ID} cannot be found.`, "GET", `${INSTANCES}/${NO_SUCH_ID}/databases`);

    const contents = { databases: [{ name: "one" }, { name: "two" }], users: [{ name: "app", password: "secret" }] };
    const path = `${INSTANCES}/${await make(INSTANCES, { instance: { ...fields, ...contents, configuration } })}`;
    await shows(path).toMatchObject({ status: "ACTIVE" });
    await refuses(400, "must be larger", "POST", `${path}/action`, { resize: { volume: { size: 1 } } });
    await refuses(400, "must be different", "POST", `${path}/action`, { resize: { flavorRef: "1" } });
    await refuses(400, "cannot be deleted", "DELETE", `${GROUPS}/${configuration}`);

    await refuses(400, "already exists", "POST", `${path}/databases`, { databases: [{ name: "one" }] });
    await refuses(400, "already exists", "POST", `${path}/users`, { users: contents.users });
    await refuses(404, "Database none cannot", "DELETE", `${path}/databases/none.old`);
    await refuses(404, "Database one.old cannot", "DELETE", `${path}/databases/one.old.json`);
    await refuses(404, "User none cannot", "GET", `${path}/users/none`);
    expect(JSON.parse((await api.send("GET", `${path}/databases?limit=1`)).text)).toEqual({
      databases: [{ name: "one" }],
      links: [{ rel: "next", href: expect.stringContaining("marker=one") }],
    });

    const name = uniqueName();
    await refuses(400, "already has a Configuration Group", "PUT", path, { instance: { name, configuration } });
    expect(await api.get(path)).toMatchObject({ name, status: "ACTIVE", configuration: { id: configuration } });
    await api.put(path, { instance: { name } });
    expect(await api.get(path)).not.toHaveProperty("configuration");
    await refuses(400, "currently: RESTART_REQUIRED", "PUT", path, { instance: { configuration } });
  }, 180_000);
});
