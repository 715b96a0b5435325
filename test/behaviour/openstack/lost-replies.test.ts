// Every write of every type's create, update and delete meets one fault.
import { describe, expect, test, vi } from "vitest";
import { openstack } from "../../../src/providers/openstack/provider.ts";
import { onLab } from "../../support/target.ts";
import { failure, MARKER, ownCloud } from "./lost-replies-bench.ts";
import { stage, TYPES } from "./lost-replies-types.ts";

vi.setConfig({ maxConcurrency: 24 });

const FAULTS = {
  "fails before it takes effect": () => failure(),
  "loses its reply": async ({ forward }) => (await forward()) && failure(),
};

/** These do harm, or fail for good, if Nova or Cinder carries them out twice. */
const NEVER_TWICE = /"(rebuild|resize|createImage|os-extend|os-retype|os-attach)"/;

test("the table has every type but a load balancer's", () => {
  const types = openstack.definition.resources.map(({ definition }) => definition.type.replace("openstack_", ""));
  // A temporary URL exists only in state.
  const expected = types.filter((type) => /_v\d$/.test(type) && !/^lb_(?!flavor|quota).*_v2$|tempurl/.test(type));
  expect(new Set(TYPES.map(({ type }) => type))).toEqual(new Set(expected));
});

describe.runIf(!onLab).concurrent.each(Object.entries(FAULTS))("if each write %s", (name, fault) => {
  test.for(TYPES.map((entry) => [entry.title, entry]))("%s", async ([, entry], context) => {
    const cloud = await ownCloud(context);
    const { resource, config, edits, list } = await stage(cloud, entry);
    const others = (await list?.())?.length;

    /** The first sending of each distinct write fails. */
    async function underFaults(work: () => Promise<unknown>) {
      const failed = new Set();
      const resent: string[] = [];
      const stop = cloud.intercept(/^(POST|PUT|PATCH|DELETE)|\/(dis)?associate$/, (request) => {
        const write = `${request.line} ${request.body}`;
        if (!failed.has(write)) return failed.add(write) && fault(request);
        resent.push(request.body);
      });
      await work().finally(stop);
      if (name === "loses its reply") expect(resent.join()).not.toMatch(NEVER_TWICE);
      return failed.size;
    }

    async function expectSettled() {
      expect(resource.warnings.join()).not.toMatch(MARKER);
      expect((await resource.plan()).action).toBe("none");
      if (!list) return;
      const objects = await list();
      expect(objects).toHaveLength(others + 1);
      expect(JSON.stringify(objects)).not.toMatch(MARKER);
    }

    if (entry.isProvable === false && name === "loses its reply") {
      const { message } = await underFaults(() => resource.apply(config)).catch((error) => error);
      expect(message).toContain("cannot be shown");
      expect(resource.state).toBeNull();
      await resource.import(/tofu import ADDRESS (\S+)/.exec(message)[1]);
    } else {
      expect(await underFaults(() => resource.apply(config))).toBeGreaterThan(0);
    }
    await expectSettled();
    if (entry.variant === "generated") expect(resource.state.private_key).toContain("PRIVATE KEY");

    for (const edit of edits) {
      expect(await underFaults(() => resource.apply({ ...resource.config, ...edit }))).toBeGreaterThan(0);
      await expectSettled();
    }

    await underFaults(() => resource.destroy());
    expect(resource.state).toBeNull();
    expect((await list?.())?.length).toBe(others);
  });
});
