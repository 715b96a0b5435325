import { map, object, type ProviderFunction, providerFunction, string } from "../../../sdk/index.ts";
import { credentialsPath, readProfiles } from "./credentials-file.ts";

const profile = object({
  host: string("The silo's URL.").computed(),
  token: string("The API token.").computed(),
  token_id: string("The token's id.").computed(),
  user: string("The user's id.").computed(),
});

export const credentials: ProviderFunction = providerFunction({
  name: "credentials",
  description:
    "Reads a `credentials.toml` into a map from each profile's name to its `host`, `token`, `token_id` and `user`. " +
    "A function cannot mark its result as sensitive, so wrap a token in `sensitive()`.",
  parameters: { path: string('The file. Null or `""` means `~/.config/oxide/credentials.toml`.').optional() },
  returns: map(profile),
  call: ({ path }) => Object.fromEntries(readProfiles(path || credentialsPath(process.env))),
});
