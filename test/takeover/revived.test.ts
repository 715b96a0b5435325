import { once } from "node:events";
import { createServer } from "node:http";
import { describe } from "vitest";
import { allSeven, BY_TYPE, successors } from "../cases/revived.case.ts";
import { runTakeover } from "../support/takeover.ts";
import { useTarget } from "../support/target.ts";

const target = useTarget();

/**
 * The incumbent 1.31.0 wants Cinder v1 and v2 in the catalogue before it looks at `endpoint_overrides`.
 * This stands before Keystone, and lists the v3 endpoint under their types too.
 */
async function keystoneWithOldCinder(undo) {
  const server = createServer(async (request, response) => {
    const reply = await fetch(`${target.adminEnv.OS_AUTH_URL}/auth/tokens`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: Buffer.concat(await request.toArray()),
    });
    const body = await reply.json();
    const cinder = body.token.catalog.find(({ type }) => type === "volumev3");
    body.token.catalog.push({ ...cinder, type: "volume" }, { ...cinder, type: "volumev2" });
    const headers = { "content-type": "application/json", "x-subject-token": reply.headers.get("x-subject-token") };
    response.writeHead(reply.status, headers).end(JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  undo(() => server.close());
  return `http://127.0.0.1:${server.address().port}/v3`;
}

/** Release 1.31.0 has no limits for single volume types, and 3.4.0 never settles on some of them without the rest. */
const firstStepOf = ({ steps }) => steps[0].hcl.replace(BY_TYPE, "");

// The old incumbent spends most of its time in fixed sleeps.
describe.concurrent("takeover", () => {
  runTakeover(
    target,
    {
      ...allSeven,
      setUp: async (tools) => ({ ...(await allSeven.setUp(tools)), keystone: await keystoneWithOldCinder(tools.undo) }),
      steps: [
        { name: "creates", hcl: `provider "openstack" {\n  auth_url = var.keystone\n}\n${firstStepOf(allSeven)}` },
      ],
    },
    { incumbent: process.env.FREEHOLD_OLD_INCUMBENT },
  );

  runTakeover(target, { ...successors, steps: [{ name: "creates", hcl: firstStepOf(successors) }] });
});
