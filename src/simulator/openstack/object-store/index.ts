import { STATUS_CODES } from "node:http";
import type { Call, Reply } from "../api/call.ts";
import { ApiError, unsupported } from "../api/errors.ts";
import type { Service } from "../api/service.ts";
import type { Region } from "../region.ts";
import { admit, type Target } from "./access.ts";
import { serveAccount } from "./account.ts";
import { serveContainer } from "./container.ts";
import { serveObject } from "./object.ts";
import { Swift } from "./state.ts";
import { PAGES, textReply } from "./wire.ts";

export function objectStoreServices(region: Region): Service[] {
  const swift = new Swift(region);
  async function answer(call: Call): Promise<Reply> {
    const reply = await route(swift, call).catch((error: unknown) => {
      if (error instanceof ApiError && error.status !== 501) return errorReply(error);
      throw error;
    });
    const id = `tx${call.requestId.replace(/^req|-/g, "")}`;
    return { ...reply, headers: { ...reply.headers, "x-trans-id": id, "x-openstack-request-id": id } };
  }
  return [
    {
      name: "object-store",
      catalog: { type: "object-store", name: "swift", path: "/v1/AUTH_{project_id}" },
      isRaw: true,
      openRoutes: {},
      routes: { "ALL /v1/*": answer },
      errorReply,
    },
  ];
}

async function route(swift: Swift, call: Call): Promise<Reply> {
  if (!["GET", "HEAD", "PUT", "POST", "DELETE"].includes(call.request.method)) throw unsupported("this method");
  if (call.query.has("bulk-delete") || call.query.has("extract-archive")) throw unsupported("bulk operations");
  const target = targetOf(call.url);
  const access = admit(call, target, swift.findAccount(target.account));
  const visit = { ...call, ...access, swift, account: swift.account(target.account) };
  if (target.object) return serveObject(visit, target.container, target.object);
  return target.container ? serveContainer(visit, target.container) : serveAccount(visit);
}

/** Swift unescapes a path before it splits it. */
function targetOf({ pathname }: URL): Target {
  const below = pathname.replace(/^.*?\/object-store\/v1/, "");
  try {
    const [, account = "", container = "", ...object] = decodeURIComponent(below).split("/");
    return { account, container, object: object.join("/") };
  } catch {
    throw new ApiError(412, "Invalid UTF8 or contains NULL");
  }
}

function errorReply({ status, message }: ApiError): Reply {
  if (message) return textReply(status, message, { "content-type": "text/plain" });
  const page = `<html><h1>${STATUS_CODES[status]}</h1><p>${PAGES[status]}</p></html>`;
  return textReply(status, page, { "content-type": "text/html; charset=UTF-8" });
}
