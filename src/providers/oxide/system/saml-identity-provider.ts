import { ArgumentError, type Name, object, string, UNKNOWN } from "../../../sdk/index.ts";
import { hasFields } from "../client/index.ts";
import { namedResource, type OxideResource } from "../declare.ts";
import { description, isNotEmpty, name } from "../fields.ts";
import { samlProviders } from "./api.ts";

const schema = {
  silo: string("The name or id of a silo whose users log in with SAML.")
    .required()
    .replaces()
    .unreadable()
    .local()
    .check(isNotEmpty),
  name: name.replaces(),
  description,
  acs_url: string("Where the identity provider sends its responses.").required(),
  slo_url: string("Where it sends requests to log out.").required(),
  idp_entity_id: string("The identity provider's entity id.").required(),
  sp_client_id: string("The id by which it knows the silo.").required(),
  technical_contact_email: string("Whom to write to about the SAML setup.").required(),
  group_attribute_name: string("The SAML attribute that lists a user's groups.").optional(),
  idp_metadata_source: object(
    {
      type: string("Whether `url` or `data` is given.").required().oneOf("url", "base64_encoded_xml"),
      url: string("Where the rack fetches the metadata.").optional(),
      data: string("The metadata, as XML in base64.").optional(),
    },
    "The identity provider's metadata.",
  )
    .required()
    .unreadable()
    .check(({ type, url, data }) => {
      if (type === "url") return url && !data ? undefined : 'needs url, and no data, with the type "url"';
      return data && !url ? undefined : `needs data, and no url, with the type "${type}"`;
    }),
  signing_keypair: object(
    {
      private_key: string("The RSA key, as PKCS#1 DER in base64.").required().sensitive(),
      public_cert: string("Its certificate, as DER in base64.").required(),
    },
    "A key with which the rack signs its requests.",
  )
    .optional()
    .unreadable(),
};

export const samlIdentityProvider: OxideResource = namedResource({
  type: "oxide_silo_saml_identity_provider",
  description: "A way to log in to a silo. The API can neither change nor delete one: it lasts as long as its silo.",
  kind: samlProviders,
  schema,
  plan({ prior, planned, changes, isReplaced }) {
    if (!prior || isReplaced()) return;
    const names = Object.keys(schema) as Name<typeof schema>[];
    const edited = names.find((field) => changes(field) && !hasUnknown(planned[field]));
    if (edited) {
      throw new ArgumentError(
        edited,
        `${edited} cannot change. Undo the edit, or change name too, to add another provider.`,
      );
    }
  },
  order: ({ silo, idp_metadata_source: _, signing_keypair, ...values }) => ({
    parent: { silo },
    isAsSent(found) {
      const returned = Object.entries(values).filter(([field]) => Object.hasOwn(schema, field));
      return hasFields(found, { ...Object.fromEntries(returned), public_cert: signing_keypair?.public_cert ?? null });
    },
  }),
  update: undefined,
  async delete(rack, { state, warn }) {
    if (!(await rack.find(samlProviders, state.id))) return;
    warn(
      "The identity provider stays in its silo",
      `The API cannot delete ${JSON.stringify(state.name)}, so users can log in through it until the silo is deleted. ` +
        `To manage it again, import ${state.id}.`,
    );
  },
});

function hasUnknown(value: unknown): boolean {
  return value === UNKNOWN || (typeof value === "object" && value !== null && Object.values(value).includes(UNKNOWN));
}
