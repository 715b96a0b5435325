import { string } from "../../../sdk/index.ts";
import { namedDataSource, namedResource, type OxideDataSource, type OxideResource } from "../declare.ts";
import { description, isNotEmpty, name, output } from "../fields.ts";
import { sshKeys } from "./api.ts";

const silo_user_id = output("The user who owns it.");

export const sshKey: OxideResource = namedResource({
  type: "oxide_ssh_key",
  description: "A public key of the token's user, for logging in to new instances.",
  kind: sshKeys,
  schema: {
    name: name.replaces(),
    description: description.replaces(),
    public_key: string("The key, as a line of `authorized_keys`.")
      .required()
      .replaces()
      .check(isNotEmpty)
      .check((key) => (/^-+ ?BEGIN .*PRIVATE KEY/m.test(key) ? "must be a public key, not a private one" : undefined))
      .comparedAs((key) => key.trim()),
    silo_user_id,
  },
});

export const sshKeyData: OxideDataSource = namedDataSource({
  type: "oxide_ssh_key",
  description: "Finds one of the user's SSH keys by its name.",
  kind: sshKeys,
  schema: { public_key: output("The key."), silo_user_id },
});
