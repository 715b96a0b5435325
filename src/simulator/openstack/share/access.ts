import { randomUUID } from "node:crypto";
import { ADDRESS_BITS, formatCidr, isAddress, isCidr, parseAddress, parseCidr } from "../../core/ip.ts";
import { omit } from "../../core/json.ts";
import type { Actions } from "../api/actions.ts";
import { accepted, type Call, ok, owns, type Reply, type Routes, since } from "../api/call.ts";
import { badRequest, fail, notFound } from "../api/errors.ts";
import { oneOf, openObject, string } from "../api/schema.ts";
import type { AccessRule, Manila, Share } from "./state.ts";
import { bodyOf } from "./wire.ts";

const level = oneOf("rw", "ro");
const allowSchema = openObject(
  { access_type: string(), access_to: string(), access_level: level },
  "access_type",
  "access_to",
);

/** The one type of rule that the back end applies for each protocol. Any other ends in error. */
const APPLIED: Readonly<Record<string, string>> = { NFS: "ip", CIFS: "user" };

export function accessActions(manila: Manila): Actions<Share> {
  const { rules, region } = manila;

  function allow_access(call: Call, share: Share): Reply {
    const { access_type, access_to, access_level = "rw" } = bodyOf(call, "allow_access", allowSchema);
    const client = clientOf(call, access_type, access_to);
    const isSame = (rule: AccessRule): boolean =>
      rule.access_type === access_type &&
      (access_type === "ip" ? networkOf(rule.access_to) : rule.access_to) === client;
    if (rules.where("share_id", share.id).some(isSame)) {
      throw badRequest(`Share access ${access_type}:${access_to} exists.`);
    }
    checkReady(share, "New access rules cannot be applied");
    const state = "queued_to_apply";
    const rule = rules.add({ id: randomUUID(), share_id: share.id, access_type, access_to, access_level, state });
    applyLater(manila, share, rule);
    return ok({ access: view(call, rule) });
  }

  function deny_access(call: Call, share: Share): Reply {
    const rule = rules.get(bodyOf(call, "deny_access", openObject({ access_id: string() }, "access_id")).access_id);
    if (rule?.share_id !== share.id) throw notFound("Resource could not be found.");
    checkReady(share, "Access rules cannot be denied");
    rules.update(rule, { state: "queued_to_deny" });
    region.clock.later(() => rules.delete(rule));
    return accepted();
  }

  function access_list(call: Call, share: Share): Reply {
    if (call.version.atLeast("2.45")) throw badRequest("There is no such action: access_list");
    return listRules(manila, call, share);
  }

  return { allow_access, deny_access, access_list };
}

export function accessRoutes(manila: Manila): Routes {
  const { rules, shares } = manila;

  function find({ param, caller }: Call): [AccessRule, Share] {
    const rule = rules.get(param("id"));
    const share = shares.get(rule?.share_id);
    if (rule && share && owns(caller, share.project_id)) return [rule, share];
    throw notFound(`Share access rule ${param("id")} not found.`);
  }

  return {
    ...since("2.45", {
      "GET /share-access-rules": (call) => {
        const id = call.query.get("share_id") ?? fail(badRequest("The field 'share_id' has to be specified."));
        const share = shares.get(id);
        if (!share || !owns(call.caller, share.project_id)) throw badRequest(`Share ${id} not found.`);
        return listRules(manila, call, share);
      },
      "GET /share-access-rules/:id": (call) => ok({ access: view(call, find(call)[0]) }),
    }),
    ...since("2.88", {
      "PUT /share-access-rules/:id": (call) => {
        const { access_level } = bodyOf(call, "update_access", openObject({ access_level: level }, "access_level"));
        const [rule, share] = find(call);
        if (access_level !== rule.access_level) {
          checkReady(share, "Access rules cannot be updated");
          applyLater(manila, share, rules.update(rule, { access_level, state: "queued_to_update" }));
        }
        return ok({ access: view(call, rule) });
      },
    }),
  };
}

function listRules({ rules }: Manila, call: Call, share: Share): Reply {
  return ok({ access_list: rules.where("share_id", share.id).map((rule) => omit(view(call, rule), "share_id")) });
}

function applyLater({ rules, region }: Manila, share: Share, rule: AccessRule): void {
  region.clock.later(() => {
    if (rule.state === "queued_to_deny") return;
    rules.update(rule, { state: APPLIED[share.share_proto] === rule.access_type ? "active" : "error" });
  });
}

function checkReady(share: Share, refusal: string): void {
  if (share.status === "available") return;
  throw badRequest(
    `${refusal} while the share or any of its replicas or migration copies lacks a valid host or is in an invalid state.`,
  );
}

/** Checks whom a rule is for, and returns that in the spelling by which rules are compared. */
function clientOf({ version }: Call, type: string, client: string): string {
  if (type === "ip") {
    const network = networkOf(client);
    if (client.includes(":") && !version.atLeast("2.38")) throw badRequest(`Expected 4 octets in '${client}'`);
    return network;
  }
  if (type === "user" && !/^.[^"/\\[\]:;|=,+*?<>]{3,254}$/.test(client)) {
    throw badRequest("Invalid user or group name. Must be 4-255 characters and consist of alphanumeric characters");
  }
  if (type === "user" || type === "cert" || (type === "cephx" && version.atLeast("2.13"))) return client;
  throw badRequest("Only 'ip', 'user', 'cert' or 'cephx' access types are supported.");
}

function networkOf(text: string): string {
  const cidr = isAddress(text) ? `${text}/${ADDRESS_BITS[parseAddress(text).version]}` : text;
  if (!isCidr(cidr)) throw badRequest(`'${text}' does not appear to be an IPv4 or IPv6 network`);
  const network = formatCidr(parseCidr(cidr));
  const [given, first] = [cidr, network].map((block) => parseAddress(block.replace(/\/.*/, "")).value);
  if (given !== first) throw badRequest(`${text} has host bits set`);
  return network;
}

function view({ version }: Call, rule: AccessRule): AccessRule {
  return { ...rule, ...version.since("2.21", { access_key: null }), ...version.since("2.45", { metadata: {} }) };
}
