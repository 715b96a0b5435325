import type { Types } from "../declare.ts";
import { imageAccess } from "./access.ts";
import { imageAccessAccept } from "./access-accept.ts";
import { imageData, imageIds } from "./data/image.ts";
import { image } from "./image/resource.ts";

export const images: Types = {
  resources: [image, imageAccess, imageAccessAccept],
  dataSources: [imageData, imageIds],
};
