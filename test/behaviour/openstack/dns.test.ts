import { describe, expect, onTestFinished, test } from "vitest";
import { openstack } from "../../../src/providers/openstack/provider.ts";
import { drive } from "../../support/driver.ts";
import { useCloud } from "../../support/fine-points.ts";
import { onLab, uniqueName } from "../../support/target.ts";
import { logged } from "./logged.ts";

const { target, admin, blank, resource, make, data, intercept, rewrite, writesOf } = useCloud();
const [ZONE, SET, SHARE] = ["dns_zone_v2", "dns_recordset_v2", "dns_zone_share_v2"];
const [OFFER, ACCEPT] = ["dns_transfer_request_v2", "dns_transfer_accept_v2"];

const newZone = (more = {}) => ({ name: `${uniqueName()}.test.`, email: "dns@example.test", ...more });
const www = ({ state }, more = {}) => ({
  zone_id: state.id,
  name: `www.${state.name}`,
  type: "A",
  records: ["192.0.2.1"],
  ...more,
});

describe("a zone", () => {
  test("needs the final dot", async () => {
    await expect((await blank(ZONE)).plan({ name: "example.test" })).rejects.toThrow("must end with a dot");
  });

  test("is replaced only for another name, and with a warning", async () => {
    const zone = await make(ZONE, newZone());
    const planFor = (edit) => zone.plan({ ...zone.config, ...edit });
    expect((await planFor({ name: zone.state.name.toUpperCase(), type: "PRIMARY" })).action).toBe("none");
    expect(await planFor({ attributes: { tier: "gold" } })).toMatchObject({ action: "update", warnings: [] });
    const warnings = [expect.stringContaining("Replacing the zone deletes its records")];
    expect(await planFor({ name: "other.test." })).toMatchObject({ action: "replace", warnings });
  });

  test("that exists is not taken over", async () => {
    const { state, config } = await make(ZONE, newZone());
    const second = await blank(ZONE);
    await expect(second.apply({ ...config, name: state.name.toUpperCase() })).rejects.toThrow(`ADDRESS ${state.id}`);
    expect(second.state).toBeNull();
  });

  test("that is secondary keeps the contact that Designate gives it, and changes its masters in place", async () => {
    const config = { ...newZone(), email: null, type: "SECONDARY", disable_status_check: true };
    const zone = await make(ZONE, { ...config, masters: ["LOCALHOST:5354"] });
    expect((await zone.plan()).action).toBe("none");
    const { id } = zone.state;
    await zone.apply({ ...config, masters: ["127.0.0.1:5354"] });
    expect(await target.api.get(`dns/zones/${id}`)).toMatchObject({ masters: ["127.0.0.1:5354"] });
  });

  test("waits for a subzone that is deleted at the same time", async () => {
    const parent = await make(ZONE, newZone());
    const child = await make(ZONE, newZone({ name: `sub.${parent.state.name}` }));
    const { id } = parent.state;
    await Promise.all([parent.destroy(), child.destroy()]);
    expect(await target.api.exists(`dns/zones/${id}`)).toBe(false);
  });

  test("is found by a pattern, in which only the star is special", async () => {
    const { state } = await make(ZONE, newZone({ description: "100% (ours)" }));
    const name = state.name.replace(".test.", ".*");
    expect((await data(ZONE, { name, description: "100% (*)" })).id).toBe(state.id);
    for (const wrong of [{ description: "1%" }, { name: "!none.test." }, { ttl: 1 }, { attributes: { a: "b" } }]) {
      await expect(data(ZONE, { name, ...wrong })).rejects.toThrow("No zone matches");
    }
  });
});

describe.runIf(!onLab)("the status", () => {
  const always = (fields: object) =>
    rewrite(/^GET .*\/zones\/[^/]+$/, { reply: (zone) => Object.assign(zone, fields) });

  test("ERROR fails a create with the id in state, and is readable", async () => {
    always({ status: "ERROR" });
    const zone = await resource(ZONE);
    await expect(zone.apply(newZone())).rejects.toThrow("status ERROR");
    expect((await zone.refresh()).id).toBeTruthy();
  });

  test("is not waited for with disable_status_check, which itself sends nothing", async () => {
    const stop = always({ status: "PENDING" });
    const zone = await make(ZONE, newZone({ disable_status_check: true }));
    await zone.apply({ ...zone.config, ttl: 60 });
    expect(await writesOf(() => zone.apply({ ...zone.config, disable_status_check: false }))).toEqual([]);
    stop();
  });

  test("of a namesake on its way out is waited for", async () => {
    const old = await make(ZONE, newZone());
    const path = `dns/zones/${old.state.id}`;
    const stop = rewrite(/^GET .*\/zones$/, { reply: ({ zones }) => zones.map((zone) => (zone.action = "DELETE")) });
    const stopPolls = intercept(/^GET .*\/zones\/[^/]+$/, async () => {
      stopPolls();
      stop();
      await target.api.remove(path);
    });
    expect((await make(ZONE, old.config)).state.id).not.toBe(old.state.id);
  });
});

describe("a record set", () => {
  test.runIf(!onLab).for([
    ["AAAA", "2001:db8::1", "2001:DB8:0:0::1", "none"],
    ["MX", "10 mail.example.test.", "10 Mail.Example.test.", "none"],
    ["TXT", "token=abc", '"token=abc"', "none"],
    ["TXT", "token=abc", "token=ABC", "update"],
    ["TXT", "v=DMARC1;p=none", '"v=DMARC1;p=none"', "update"],
  ])("of type %s, from %s to %s, plans %s", async ([type, before, after, action]) => {
    const set = await make(SET, www(await make(ZONE, newZone()), { type, records: [before] }));
    expect((await set.plan({ ...set.config, records: [after] })).action).toBe(action);
    await target.api.put(`dns/zones/${set.state.id.replace("/", "/recordsets/")}`, { records: [after] });
    expect((await set.refresh()).records).toEqual([action === "none" ? before : after]);
  });

  test.for([
    ["A", "192.0.2.1"],
    ["CNAME", "example.test."],
  ])("of type %s that exists is named for import", async ([type, record]) => {
    const { state, config } = await make(SET, www(await make(ZONE, newZone()), { type, records: [record] }));
    await expect((await blank(SET)).apply(config)).rejects.toThrow(`tofu import ADDRESS ${state.id}`);
  });

  test("that is the zone's own is neither made, imported nor deleted", async () => {
    const zone = await make(ZONE, newZone());
    const config = www(zone, { name: zone.state.name, type: "NS", records: ["ns.example.test."] });
    const set = await blank(SET);
    await expect(set.apply(config)).rejects.toThrow("is the zone's own");
    for (const type of ["NS", "SOA"]) {
      const { id, zone_id, name, records } = await data(SET, { zone_id: zone.state.id, name: zone.state.name, type });
      await expect(set.import(id)).rejects.toThrow("is the zone's own");
      await set.inherit({ id, zone_id, name, type, records });
      await set.destroy();
      expect(set.warnings.join()).toContain("left in place");
      expect(await target.api.exists(`dns/zones/${id.replace("/", "/recordsets/")}`)).toBe(true);
    }
  });

  test("with a wildcard's name is told from the names that it covers", async () => {
    const zone = await make(ZONE, newZone());
    await make(SET, www(zone));
    const { state } = await make(SET, www(zone, { name: `*.${zone.state.name}`, records: ["192.0.2.9"], ttl: 60 }));
    const found = await data(SET, { zone_id: zone.state.id, name: state.name.toUpperCase() });
    expect(found).toMatchObject({ id: state.id, type: "A", records: ["192.0.2.9"], ttl: 60 });
  });

  test("goes from state with its zone", async () => {
    const zone = await make(ZONE, newZone());
    const set = await make(SET, www(zone));
    await zone.destroy();
    expect(await set.refresh()).toBeNull();
  });

  test.runIf(!onLab)("among many is refreshed from a list", async () => {
    const zone = await make(ZONE, newZone());
    const configs = Array.from({ length: 30 }, (_, index) => www(zone, { name: `h${index}.${zone.state.name}` }));
    const provider = await drive(openstack, { ...target.env, FREEHOLD_SHARING: "on" });
    const sets = await Promise.all(
      configs.map(async ({ zone_id, ...fields }) => {
        const { id } = await target.api.post(`dns/zones/${zone_id}/recordsets`, fields);
        const set = provider.resource(`openstack_${SET}`);
        await set.inherit({ id: `${zone_id}/${id}` });
        return set;
      }),
    );
    const start = target.simulator.requests.length;
    const states = await Promise.all(sets.map((set) => set.refresh()));
    expect(states).toMatchObject(configs);
    expect(target.simulator.requests.slice(start).filter(({ service }) => service === "dns").length).toBeLessThan(8);
  });
});

describe("another project", () => {
  test("gets a zone, a record set and a share from an administrator, which import", async () => {
    const project_id = target.api.projectId;
    const zone = await admin.make(ZONE, newZone({ project_id }));
    const set = await admin.make(SET, www(zone, { project_id }));
    const share = await admin.make(SHARE, {
      zone_id: zone.state.id,
      target_project_id: target.admin.projectId,
      project_id,
    });
    await zone.apply({ ...zone.config, ttl: 60 });
    expect(await target.api.get(`dns/zones/${zone.state.id}`)).toMatchObject({ project_id, ttl: 60 });

    for (const [type, { state, config }, id] of [
      [ZONE, zone, `${zone.state.id}:${project_id}`],
      [ZONE, zone, `${zone.state.id}/${project_id}`],
      [SET, set, `${project_id}/${set.state.id}`],
      [SHARE, share, `${zone.state.id}/${share.state.id}/${project_id}`],
    ]) {
      const imported = await admin.blank(type);
      expect((await imported.import(id)).id).toBe(state.id);
      expect((await imported.plan(config)).action).toBe("none");
    }
  });

  test("is searched only on request, and only by an administrator", async () => {
    const { id, name, project_id } = (await make(ZONE, newZone())).state;
    await expect(admin.data(ZONE, { name })).rejects.toThrow("No zone matches");
    expect((await admin.data(ZONE, { name, project_id })).id).toBe(id);
    expect((await admin.data(ZONE, { name, all_projects: "true" })).id).toBe(id);
    await expect(data(ZONE, { name, project_id: target.admin.projectId })).rejects.toThrow("403");
  });

  test("keeps record sets in a shared zone, which its owner can manage and must outlast", async () => {
    const zone = await make(ZONE, newZone());
    const share = await make(SHARE, { zone_id: zone.state.id, target_project_id: target.admin.projectId });
    await expect((await blank(SHARE)).apply(share.config)).rejects.toThrow(`${zone.state.id}/${share.state.id}`);
    const theirs = await admin.make(SET, www(zone));
    await expect(share.destroy()).rejects.toThrow("delete all recordsets");

    const ours = await blank(SET);
    expect((await ours.import(theirs.state.id)).project_id).toBe(target.admin.projectId);
    expect((await ours.apply({ ...theirs.config, ttl: 60 })).ttl).toBe(60);
  });

  test("takes a zone that is offered, and keeps it when the transfer is destroyed", async () => {
    const theirs = await admin.make(ZONE, newZone());
    const path = `dns/zones/${theirs.state.id}`;
    const offer = await admin.make(OFFER, { zone_id: theirs.state.id });
    await expect(offer.plan({ ...offer.config, key: "CHOSEN" })).rejects.toThrow("Designate chooses the key");
    await expect((await admin.blank(OFFER)).apply(offer.config)).rejects.toThrow(`ADDRESS ${offer.state.id}`);
    const { id, key } = offer.state;
    expect((await offer.apply({ ...offer.config, target_project_id: target.api.projectId })).id).toBe(id);
    expect((await offer.plan({ ...offer.config, target_project_id: "third" })).action).toBe("replace");

    const config = { zone_transfer_request_id: id, key };
    const accept = await make(ACCEPT, config);
    onTestFinished(() => target.api.remove(path));
    expect(await theirs.refresh()).toBeNull();
    await expect((await blank(ACCEPT)).apply(config)).rejects.toThrow("can be accepted once");
    await accept.destroy();
    expect(await target.api.get(path)).toMatchObject({ project_id: target.api.projectId });
    expect(await offer.refresh()).not.toBeNull();
  });
});

describe("the client", () => {
  test("logs no transfer key", async () => {
    const zone_id = (await make(ZONE, newZone())).state.id;
    const { provider, log } = await logged(target.env);
    const offer = provider.resource(`openstack_${OFFER}`);
    onTestFinished(() => offer.destroy());
    const { id, key } = await offer.apply({ zone_id });
    await provider.resource(`openstack_${ACCEPT}`).apply({ zone_transfer_request_id: id, key });
    expect(log()).toContain('"key":"***"');
    expect(log()).not.toContain(key);
  });

  test.runIf(!onLab)("does not take Designate's 404 for an unknown path to mean that a zone is gone", async () => {
    const zone = await make(ZONE, newZone());
    const unrouted = { code: 404, type: "not_found", message: "resource not found", request_id: "req-1" };
    intercept(/^GET .*\/zones\//, () => Response.json(unrouted, { status: 404 }));
    await expect(zone.refresh()).rejects.toThrow("does not offer this path");
    expect(zone.state).not.toBeNull();
  });
});
