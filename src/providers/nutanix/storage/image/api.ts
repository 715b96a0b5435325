import type { Intent, Kind, V3Kind } from "../../client/index.ts";
import type { Reference } from "../../intent.ts";

export interface Checksum {
  readonly algorithm: "sha1" | "sha256";
  readonly digest: string;
}

export const V3_ALGORITHMS: Readonly<Record<Checksum["algorithm"], string>> = { sha1: "SHA_1", sha256: "SHA_256" };

interface Resources {
  readonly image_type?: string;
  readonly architecture?: string;
  readonly source_uri?: string;
  readonly size_bytes?: number;
  readonly checksum?: Readonly<Record<string, string>>;
  readonly version?: Readonly<Record<string, string>>;
  readonly retrieval_uri_list?: readonly string[];
  readonly data_source_reference?: Reference;
  readonly initial_placement_ref_list?: readonly Reference[];
  readonly current_cluster_reference_list?: readonly Reference[];
}

interface Spec {
  readonly name?: string;
  readonly description?: string;
  readonly resources?: Resources;
}

interface Status extends Spec {
  readonly state?: string;
  readonly cluster_reference?: Reference;
  readonly availability_zone_reference?: Reference;
}

export type V3Image = Intent<Spec, Status>;
export const v3Images: V3Kind<V3Image> = { noun: "image", kind: "image", path: "images" };

export interface Image {
  readonly checksum?: { readonly $objectType?: string; readonly hexDigest?: string };
  readonly source?: { readonly basicAuth?: { readonly password?: string } };
  readonly clusterLocationExtIds?: readonly string[];
}

export const images: Kind<Image> = {
  noun: "image",
  namespace: "vmm",
  path: ["content", "images"],
  rel: "vmm:content:image",
};
