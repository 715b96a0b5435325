import { Quotas } from "../api/quotas.ts";

const PER_TYPE = ["volumes", "gigabytes", "snapshots"];

/** Cinder's limits, among which each volume type has three of its own for as long as it exists. */
export class VolumeQuotas extends Quotas<string> {
  readonly #limits: Record<string, number>;

  constructor() {
    const limits = {
      volumes: 10_000,
      snapshots: 10_000,
      gigabytes: 1_000_000,
      per_volume_gigabytes: -1,
      backups: 10,
      backup_gigabytes: 1000,
      groups: 10,
    };
    super(limits);
    this.#limits = limits;
  }

  override of(projectId: string): Record<string, number> {
    return Object.fromEntries(Object.entries(super.of(projectId)).filter(([name]) => name in this.#limits));
  }

  addType(name: string): void {
    for (const kind of PER_TYPE) this.#limits[`${kind}_${name}`] = -1;
  }

  renameType(from: string, to: string): void {
    this.removeType(from);
    this.addType(to);
    for (const kind of PER_TYPE) this.rename(`${kind}_${from}`, `${kind}_${to}`);
  }

  removeType(name: string): void {
    for (const kind of PER_TYPE) delete this.#limits[`${kind}_${name}`];
  }
}
