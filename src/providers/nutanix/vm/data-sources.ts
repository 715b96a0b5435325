import type { Schema } from "../../../sdk/index.ts";
import { type NutanixDataSource, type Shape, v4DataSource, v4ListDataSource } from "../declare.ts";
import { many, one, text } from "../wire.ts";
import { type Vm, vms } from "./api.ts";
import { customizationFields } from "./customization.ts";
import { nicFields } from "./nics.ts";
import { decodeVm } from "./read.ts";
import { apiLinks, vmFields } from "./schema.ts";

const nics = many("A network interface.", { ...nicFields, ...apiLinks });

const shape: Shape<Schema, Vm> = {
  kind: vms,
  schema: {
    ...vmFields,
    nics,
    guest_customization: one(
      "Always empty: Prism does not return it.",
      customizationFields("custom_keys", text("The value.")),
    ).local(),
  },
  decode: (vm) => ({ ...decodeVm(vm, { nics }), guest_customization: [] }),
};

export const oneVm: NutanixDataSource = v4DataSource({
  type: "nutanix_virtual_machine_v2",
  description: "A VM, by its id.",
  ...shape,
});

export const allVms: NutanixDataSource = v4ListDataSource({
  type: "nutanix_virtual_machines_v2",
  description: "The VMs that match a filter.",
  attribute: "vms",
  options: ["select"],
  ...shape,
});
