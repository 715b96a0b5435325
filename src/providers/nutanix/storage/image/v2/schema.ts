import { bool, computedOnly, type Field, int, list, object, string } from "../../../../../sdk/index.ts";
import type { Shape } from "../../../declare.ts";
import { one, variant } from "../../../wire.ts";
import { identity } from "../../fields.ts";
import { type Checksum, type Image, images } from "../api.ts";

export const CHECKSUM_TYPES: Readonly<Record<Checksum["algorithm"], string>> = {
  sha1: "vmm.v4.content.ImageSha1Checksum",
  sha256: "vmm.v4.content.ImageSha256Checksum",
};

const ids = (description: string): Field<string[] | null> =>
  list(string(), description)
    .optional()
    .computed()
    .comparedAs((all) => all.toSorted());

const placement = computedOnly({
  placement_policy_ext_id: string("The policy's id."),
  compliance_status: string("`COMPLIANT` or `NON_COMPLIANT`."),
  enforcement_mode: string("`ENFORCING` or `ENFORCEMENT_FAILED`."),
  policy_cluster_ext_ids: list(string(), "The clusters that the policy names."),
  enforced_cluster_ext_ids: list(string(), "The clusters on which it has placed the image."),
  conflicting_policy_ext_ids: list(string(), "The policies that contradict it."),
});

export const v2Fields = {
  ...identity,
  name: string("A name, which need not be unique.").required(),
  description: string("What the image is for.").optional(),
  type: string("Whether it is a disk or a CD.").required().oneOf("DISK_IMAGE", "ISO_IMAGE"),
  checksum: one("What the contents must hash to. Another digest replaces the image.", {
    hex_digest: string("The digest.")
      .required()
      .comparedAs((digest) => digest.toLowerCase()),
    object_type: string("The algorithm.").required().oneOf("sha1", "sha256"),
  }).local(),
  source: one("Where Prism gets the contents. Another URL, disk or key replaces the image.", {
    url_source: variant("vmm.v4.content.UrlSource", "A download.", {
      url: string("The URL.").required(),
      should_allow_insecure_url: bool("Whether to accept any certificate, when the image is made.").default(false),
      basic_auth: one("The login with which the image is fetched, when it is made.", {
        username: string("The user's name.").required(),
        password: string("The password.").required().sensitive().unreadable(),
      }),
    }),
    vm_disk_source: variant("vmm.v4.content.VmDiskSource", "A copy of a VM's disk.", {
      ext_id: string("The disk's id.").required(),
    }),
    object_lite_source: variant("vmm.v4.content.ObjectsLiteSource", "An object in Prism Central's own store.", {
      key: string("The object's key.").required(),
    }),
  }),
  category_ext_ids: ids("The image's categories, in any order."),
  cluster_location_ext_ids: ids("The clusters that hold the image, in any order."),
  size_bytes: int("The size of the contents.").computed(),
  create_time: string("When it was made.").computed(),
  last_update_time: string("When it last changed.").computed(),
  owner_ext_id: string("The user who owns it.").computed(),
  placement_policy_status: list(object(placement), "How it stands with each placement policy.").computed(),
};

export const imageShape: Shape<typeof v2Fields, Image> = {
  kind: images,
  schema: v2Fields,
  decode({ checksum }) {
    const [object_type] = Object.entries(CHECKSUM_TYPES).find(([, type]) => type === checksum?.$objectType) ?? [];
    return { checksum: checksum?.hexDigest ? [{ hex_digest: checksum.hexDigest, object_type }] : [] };
  },
};
