import { STATUS_CODES } from "node:http";
import { type Reply, under } from "../api/call.ts";
import type { ApiError } from "../api/errors.ts";
import type { Service } from "../api/service.ts";
import { fixedUuid } from "../api/values.ts";
import { ADMIN_PROJECT } from "../identity/directory.ts";
import { dataRoutes } from "./data.ts";
import { Digest } from "./digest.ts";
import { imageRoutes } from "./image.ts";
import { memberRoutes } from "./members.ts";
import { blankImage, type Glance, type Image } from "./state.ts";

export function imageService(glance: Glance): Service {
  seed(glance);
  const links = [{ rel: "self", href: `${glance.region.url}/image/v2/` }];
  const versions = ["v2.17", "v2.15", "v2.9", "v2.7", "v2.6", "v2.5", "v2.0"].map((id, position) => ({
    id,
    status: position === 0 ? "CURRENT" : "SUPPORTED",
    links,
  }));
  return {
    name: "image",
    catalog: { type: "image", name: "glance", path: "" },
    openRoutes: {
      "GET /": () => ({ status: 300, body: { versions } }),
      "GET /versions": () => ({ status: 200, body: { versions } }),
    },
    routes: under("/v2", { ...imageRoutes(glance), ...dataRoutes(glance), ...memberRoutes(glance) }),
    malformedBody: "Malformed JSON in request body.",
    errorReply,
  };
}

/** Glance's errors are a web page, unless the client asks for JSON. */
function errorReply({ status, message }: ApiError, request: Request): Reply {
  const title = STATUS_CODES[status];
  const code = `${status} ${title}`;
  if (request.headers.get("Accept")?.includes("application/json")) {
    return { status, body: { message: `${message}<br /><br />\n\n\n`, code, title } };
  }
  const escaped = message.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  return {
    status,
    headers: { "Content-Type": "text/html; charset=UTF-8" },
    body: `<html>\n <head>\n  <title>${code}</title>\n </head>\n <body>\n  <h1>${code}</h1>\n  ${escaped}<br /><br />\n </body>\n</html>`,
  };
}

function seed(glance: Glance): void {
  const tiny: Image = {
    ...blankImage(fixedUuid(glance.region.name, "tiny"), ADMIN_PROJECT.id),
    name: "tiny",
    status: "active",
    visibility: "public",
    disk_format: "raw",
    container_format: "bare",
  };
  glance.usedIds.add(tiny.id);
  glance.images.add({ ...tiny, ...new Digest().add(new Uint8Array(2 ** 20)).finish(tiny) });
}
