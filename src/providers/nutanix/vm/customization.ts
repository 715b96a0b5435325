// Guest customization acts at the first boot, and Prism never returns it.
import { blockList, bool, type Field, int, list, map, type Schema, string } from "../../../sdk/index.ts";
import { type Body, many, one, text, v4, variant } from "../wire.ts";
import { typeName } from "./api.ts";
import { type Block, blockAt, blocksOf, satisfies } from "./blocks.ts";

const typedValue = one("The value, as one of these types.", {
  string: string("A text.").optional(),
  integer: int("A whole number.").optional(),
  boolean: bool("True or false.").optional(),
  string_list: list(string(), "Texts.").optional(),
  integer_list: list(int(), "Whole numbers.").optional(),
  object: map(string(), "Texts by name.").optional(),
  map_of_strings: blockList("Maps of texts.", { map: map(string(), "One map.").optional() }),
});

/** The data sources name cloud-init's pairs differently, and have a plain text for a value. */
export function customizationFields(cloudInitPairs: string, value: Schema[string]): Schema {
  const pairs = variant(typeName("CustomKeyValues"), "Values for the guest's own script.", {
    key_value_pairs: many("One value.", { name: text("Its name."), value }),
  });
  return {
    config: one("Cloud-init or Sysprep.", {
      cloud_init: variant(typeName("CloudInit"), "For Linux.", {
        datasource_type: string("How the guest gets the data.").default("CONFIG_DRIVE_V2").oneOf("CONFIG_DRIVE_V2"),
        metadata: text("The meta data, in base64."),
        cloud_init_script: one("User data or values.", {
          user_data: variant(typeName("Userdata"), "The user data.", { value: text("Its text, in base64.") }),
          [cloudInitPairs]: pairs,
        }),
      }),
      sysprep: variant(typeName("Sysprep"), "For Windows.", {
        install_type: text("Whether Windows is installed afresh or was prepared.").oneOf("FRESH", "PREPARED"),
        sysprep_script: one("An answer file or values.", {
          unattend_xml: variant(typeName("Unattendxml"), "The answer file.", { value: text("Its text, in base64.") }),
          custom_key_values: pairs,
        }),
      }),
    }),
  };
}

const fields = customizationFields("custom_key_values", typedValue);

export const guestCustomization: Field<Block[]> = one(
  "What the guest is given at its first boot. A change replaces the VM.",
  fields,
).unreadable();

function pairsIn(customization: unknown): Block | undefined {
  const scripts = ["config.cloud_init.cloud_init_script", "config.sysprep.sysprep_script"];
  return scripts.map((script) => blockAt(customization, `${script}.custom_key_values`)).find(Boolean);
}

export function customizationBody(wanted: Block): Body {
  const body = v4.encode(fields, wanted);
  const script = blockAt([{ config: [body.config] }], "config");
  const holder = (script?.cloudInitScript ?? script?.sysprepScript) as Body | undefined;
  const pairs = blocksOf(pairsIn(wanted)?.key_value_pairs);
  if (holder && pairs.length > 0) {
    // On the wire a value is bare.
    holder.keyValuePairs = pairs.map(({ name, value }) => ({
      name,
      value: Object.values(blocksOf(value)[0] ?? {})[0],
    }));
  }
  return body;
}

/** The order of custom values means nothing, and a v3 VM has them in a map. */
export function isSameCustomization(wanted: unknown, prior: unknown): boolean {
  const order = blocksOf(pairsIn(wanted)?.key_value_pairs).map(({ name }) => name);
  const reordered = structuredClone(prior);
  const pairs = pairsIn(reordered)?.key_value_pairs;
  if (Array.isArray(pairs)) pairs.sort((a, b) => order.indexOf(a.name) - order.indexOf(b.name));
  return satisfies(guestCustomization.spec, wanted, reordered);
}
