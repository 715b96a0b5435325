import { createHash } from "node:crypto";
import type { Image } from "./state.ts";

export type Measurements = Pick<Image, "size" | "virtual_size" | "checksum" | "os_hash_algo" | "os_hash_value">;

/** Where each format that Glance inspects has its signature, and what that may be. */
const SIGNATURES: Readonly<Record<string, { offset: number; marks: readonly string[] }>> = {
  qcow2: { offset: 0, marks: ["QFI\xfb"] },
  vmdk: { offset: 0, marks: ["KDMV", "# Disk DescriptorFile"] },
  vhd: { offset: 0, marks: ["conectix"] },
  vhdx: { offset: 0, marks: ["vhdxfile"] },
  vdi: { offset: 64, marks: ["\x7f\x10\xda\xbe"] },
  iso: { offset: 32_769, marks: ["CD001", "NSR02", "NSR03", "BEA01"] },
};
const HEAD_BYTES = 33_000;
const QCOW2_SIZE_OFFSET = 24;

/** Measures image data as it passes, keeping only its first bytes. */
export class Digest {
  readonly #md5 = createHash("md5");
  readonly #sha512 = createHash("sha512");
  readonly #head = Buffer.alloc(HEAD_BYTES);
  #size = 0;

  add(chunk: Uint8Array): this {
    this.#md5.update(chunk);
    this.#sha512.update(chunk);
    if (this.#size < HEAD_BYTES) this.#head.set(chunk.subarray(0, HEAD_BYTES - this.#size), this.#size);
    this.#size += chunk.length;
    return this;
  }

  /** Whether the data can be of the format that the image declares. */
  suits({ disk_format, container_format }: Image): boolean {
    const signature = container_format === "bare" ? SIGNATURES[disk_format ?? ""] : undefined;
    return signature?.marks.some((mark) => this.#head.toString("latin1").startsWith(mark, signature.offset)) ?? true;
  }

  finish({ disk_format, container_format }: Image): Measurements {
    const isQcow2 = disk_format === "qcow2" && container_format === "bare";
    return {
      size: this.#size,
      virtual_size: isQcow2 ? Number(this.#head.readBigUInt64BE(QCOW2_SIZE_OFFSET)) : this.#size,
      checksum: this.#md5.digest("hex"),
      os_hash_algo: "sha512",
      os_hash_value: this.#sha512.digest("hex"),
    };
  }
}
