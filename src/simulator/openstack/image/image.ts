import { randomUUID } from "node:crypto";
import { isObject, omit } from "../../core/json.ts";
import { type Call, created, noContent, ok, type Routes, under } from "../api/call.ts";
import { ApiError, badRequest, conflict, forbidden, notFound } from "../api/errors.ts";
import { string } from "../api/schema.ts";
import { UUID } from "../api/values.ts";
import { checked, patched, withValue } from "./fields.ts";
import { listImages } from "./listing.ts";
import { blankImage, type Glance, type Image, imageView } from "./state.ts";

const MAX_TAGS = 128;
const MAX_PROPERTIES = 128;

export function requireMediaType({ request }: Call, wanted: string): void {
  const given = request.headers.get("Content-Type")?.split(";")[0];
  if (given !== wanted) throw new ApiError(415, `The request media type ${given} is not supported by this server.`);
}

export function imageRoutes(glance: Glance): Routes {
  const findToChange = ({ param, caller }: Call): Image => glance.findToChange(param("id"), caller, "modify_image");
  const store = (image: Image, next: Image): Image => glance.change(image, withinLimits(next));

  function create({ body, caller }: Call): Image {
    if (!isObject(body)) throw badRequest("Body expected in request.");
    const id = checked(string({ pattern: UUID }), body.id ?? randomUUID(), "id");
    let image = blankImage(id, caller.projectId);
    for (const [name, value] of Object.entries(omit(body, "id"))) image = withValue(image, name, value, caller);
    withinLimits(image);
    if (glance.usedIds.has(id)) throw conflict(`Image ID ${id} already exists!`);
    glance.usedIds.add(id);
    return glance.images.add(image);
  }

  return under("/images", {
    "GET ": (call) => ok(listImages(glance, call)),
    "POST ": (call) => {
      const image = create(call);
      const headers = {
        Location: `${call.url.origin}${call.url.pathname}/${image.id}`,
        "OpenStack-image-import-methods": "web-download",
      };
      return { ...created(imageView(image)), headers };
    },
    "GET /:id": ({ param, caller }) => ok(imageView(glance.find(param("id"), caller))),
    "PATCH /:id": (call) => {
      requireMediaType(call, "application/openstack-images-v2.1-json-patch");
      const image = findToChange(call);
      return ok(imageView(store(image, patched(image, call.body, call.caller))));
    },
    "DELETE /:id": ({ param, caller }) => {
      if (!glance.visible(param("id"), caller)) throw notFound(`Failed to find image ${param("id")} to delete`);
      const image = glance.findToChange(param("id"), caller, "delete_image");
      if (image.protected) throw forbidden(`Image ${image.id} is protected and cannot be deleted.`);
      glance.images.delete(image);
      return noContent();
    },
    "PUT /:id/tags/:tag": (call) => {
      const image = findToChange(call);
      store(image, withValue(image, "tags", [...image.tags, call.param("tag")], call.caller));
      return noContent();
    },
    "DELETE /:id/tags/:tag": (call) => {
      const image = findToChange(call);
      if (!image.tags.includes(call.param("tag"))) throw notFound("The resource could not be found.");
      glance.change(image, { tags: image.tags.filter((tag) => tag !== call.param("tag")) });
      return noContent();
    },
  });
}

function withinLimits(image: Image): Image {
  const counts = [
    ["tags", image.tags.length, MAX_TAGS],
    ["properties", Object.keys(image.properties).length, MAX_PROPERTIES],
  ] as const;
  for (const [what, count, most] of counts) {
    if (count <= most) continue;
    throw new ApiError(
      413,
      `The limit has been exceeded on the number of allowed image ${what}. Attempted: ${count}, Maximum: ${most}`,
    );
  }
  return image;
}
