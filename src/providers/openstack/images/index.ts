import type { Types } from "../declare.ts";
import { imageData, imageIds } from "./data/image.ts";
import { image } from "./image/resource.ts";

export const images: Types = {
  resources: [image],
  dataSources: [imageData, imageIds],
};
