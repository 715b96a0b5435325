import { type Credentials, isSystem } from "./credentials.ts";
import { type Federation, federationOf } from "./federation.ts";
import { badSetting, type Setting, SettingError, tokenIn } from "./settings.ts";
import { passcodeOf } from "./totp.ts";

/** What to ask of Keystone. `who` completes "could not log in …", without secrets. */
export type Login = { readonly who: string } & (
  | { readonly auth: object }
  | { readonly givenToken: string }
  | { readonly federation: Federation; readonly scope: object | undefined }
);

const AUTH_TYPES = /^((v[23])?(password|token|applicationcredential)|v3(totp|multifactor))$/;

type Reference = { readonly id: string } | { readonly name: string };

/** An id beats a name, unless only the name was written down and the id comes from a variable. */
function reference(id: Setting | undefined, name: Setting | undefined): Reference | undefined {
  if (name && (!id || (id.origin === "variable" && name.origin !== "variable"))) return { name: name.value };
  return id && { id: id.value };
}

function show(noun: string, target: Reference): string {
  return "id" in target ? `${noun} with id ${JSON.stringify(target.id)}` : `${noun} ${JSON.stringify(target.name)}`;
}

function domainFor(credentials: Credentials, owner: "user" | "project"): Reference {
  return (
    reference(credentials[`${owner}_domain_id`], credentials[`${owner}_domain_name`]) ??
    reference(credentials.domain_id, credentials.domain_name) ?? { id: credentials.default_domain?.value ?? "default" }
  );
}

function userOf(credentials: Credentials, needed: string): { user: object; who: string } {
  const user = reference(credentials.user_id, credentials.user_name);
  if (!user) throw new SettingError(`${needed} needs a user: set user_name or user_id, or OS_USERNAME.`, "user_name");
  if ("id" in user) return { user, who: show("user", user) };
  const domain = domainFor(credentials, "user");
  return { user: { ...user, domain }, who: `${show("user", user)} of the ${show("domain", domain)}` };
}

function scopeOf(credentials: Credentials): { scope: object; where: string } | undefined {
  const { tenant_id, tenant_name } = credentials;
  if (tenant_id) {
    const project = { id: tenant_id.value };
    return { scope: { project }, where: show("project", project) };
  }
  if (tenant_name) {
    const domain = domainFor(credentials, "project");
    const project = { name: tenant_name.value, domain };
    return { scope: { project }, where: `${show("project", project)} of the ${show("domain", domain)}` };
  }
  if (isSystem(credentials.system_scope)) return { scope: { system: { all: true } }, where: "system" };
  const domain = reference(credentials.domain_id, credentials.domain_name);
  return domain && { scope: { domain }, where: show("domain", domain) };
}

/** A token beats an application credential, which beats OpenID Connect and a password. */
export function loginFor(credentials: Credentials): Login {
  const { token, auth_type } = credentials;
  const scoped = scopeOf(credentials);
  const inScope = (who: string): string => (scoped ? `${who}, for the ${scoped.where}` : who);
  const withScope = (identity: object, who: string): Login => ({
    auth: { identity, scope: scoped?.scope },
    who: inScope(who),
  });

  if (token) {
    const id = tokenIn(token);
    const who = `with the token that ${token.origin === "argument" ? "the provider block" : token.source} gives`;
    return scoped ? withScope({ methods: ["token"], token: { id } }, who) : { givenToken: id, who };
  }
  const application = applicationLogin(credentials);
  if (application) return application;

  const federation = federationOf(credentials);
  if (federation) return { federation, scope: scoped?.scope, who: inScope(`through ${federation.who}`) };
  // An RC file for a login that we lack may still hold a password that works, as it does with the incumbent.
  if (auth_type && !AUTH_TYPES.test(auth_type.value) && !(auth_type.origin === "variable" && credentials.password)) {
    throw badSetting(
      auth_type,
      `is ${auth_type.value}, which is not supported. Use an application credential, or set OS_TOKEN to a token ` +
        "from `openstack token issue`.",
    );
  }
  const { identity, who } = userLogin(credentials);
  return withScope(identity, who);
}

/** By password, passcode, or both. */
function userLogin(credentials: Credentials): { identity: object; who: string } {
  const password = credentials.auth_type?.value === "v3totp" ? undefined : credentials.password?.value;
  const passcode = passcodeOf(credentials, Date.now());
  if (!password && !passcode) {
    throw new SettingError(
      credentials.auth_type?.value === "v3totp"
        ? "v3totp needs passcode or totp_secret, or OS_PASSCODE."
        : "There is nothing to log in with. Set password, token or an application credential: in the provider block, " +
            "in OS_* variables or, with cloud, in clouds.yaml.",
    );
  }
  const { user, who } = userOf(credentials, password ? "A password" : "A passcode");
  const proofs = {
    ...(password && { password: { user: { ...user, password } } }),
    ...(passcode && { totp: { user: { ...user, passcode } } }),
  };
  const source = (credentials.totp_secret ?? credentials.passcode)?.source;
  return {
    identity: { methods: Object.keys(proofs), ...proofs },
    who: `as the ${who}${source ? `, with a passcode from ${source}` : ""}`,
  };
}

/** An application credential carries its own scope, and Keystone refuses another. */
function applicationLogin(credentials: Credentials): Login | undefined {
  const target = reference(credentials.application_credential_id, credentials.application_credential_name);
  const secret = credentials.application_credential_secret;
  if (!target) {
    if (secret) throw badSetting(secret, "needs application_credential_id or application_credential_name.");
    return undefined;
  }
  if (!secret) {
    const argument = "application_credential_secret";
    throw new SettingError(`An application credential needs ${argument}, or OS_${argument.toUpperCase()}.`, argument);
  }
  const owner = "name" in target ? userOf(credentials, "An application credential given by name") : undefined;
  const application_credential = { ...target, secret: secret.value, user: owner?.user };
  return {
    auth: { identity: { methods: ["application_credential"], application_credential } },
    who: `with the ${show("application credential", target)}${owner ? ` of the ${owner.who}` : ""}`,
  };
}
