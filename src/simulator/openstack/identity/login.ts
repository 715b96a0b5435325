import { randomBytes } from "node:crypto";
import type { Call, Reply } from "../api/call.ts";
import { ApiError, badRequest, fail, notFound, unauthorized } from "../api/errors.ts";
import { anything, array, openObject, type Schema, string, unwrap } from "../api/schema.ts";
import { lookUp, type Named } from "./directory.ts";
import { acceptsPasscode, meetsRules, receiptReply } from "./factors.ts";
import { mappedUser } from "./federation.ts";
import type { Scope, Token, User } from "./rows.ts";
import type { Keystone } from "./state.ts";
import { tokenReply } from "./tokens.ts";

const TOKEN_LIFE_MS = 4 * 60 * 60 * 1000;

/** Unlike `string`, it never quotes the value. */
const secret: Schema<string> = (value, field) =>
  typeof value === "string" ? value : fail(badRequest(`Invalid input for field ${field}: it is not of type 'string'`));

const named = { id: string(), name: string() };
const inDomain = { ...named, domain: openObject(named) };
const identitySchema = openObject(
  {
    methods: array(string(), { min: 1 }),
    password: openObject({ user: openObject({ ...inDomain, password: secret }) }, "user"),
    totp: openObject({ user: openObject({ ...inDomain, passcode: secret }) }, "user"),
    token: openObject({ id: secret }, "id"),
    application_credential: openObject({ ...named, secret, user: openObject(inDomain) }),
  },
  "methods",
);
const scopeSchema = openObject({ project: openObject(inDomain), domain: openObject(named), system: anything });

type Identity = ReturnType<typeof identitySchema>;
type Proof = Pick<Token, "user" | "methods" | "credential"> & { expiresAt: Date | undefined };

const UNSUPPORTED_METHOD = "Attempted to authenticate with an unsupported method.";

/** Answers `POST /auth/tokens`. Every method that it names must succeed, and for the same user. */
export function logIn(keystone: Keystone, call: Call): Reply {
  const auth = unwrap(call.body, "auth", openObject({ identity: identitySchema, scope: anything }, "identity"));
  const proofs = auth.identity.methods.map((method) => prove(keystone, auth.identity, method));
  return issue(keystone, call, proofs.reduce(combine), auth.scope);
}

export function logInFederated(keystone: Keystone, call: Call): Reply {
  const method = call.param("protocol");
  if (method !== "openid") throw new ApiError(401, UNSUPPORTED_METHOD);
  const user = resolve(keystone, keystone.users.all(), mappedUser(keystone, call), "user");
  return issue(keystone, call, { user, methods: [method], credential: undefined, expiresAt: undefined }, undefined);
}

function combine(first: Proof, second: Proof): Proof {
  if (first.user !== second.user) throw unauthorized();
  return {
    user: first.user,
    methods: [...new Set([...first.methods, ...second.methods])],
    credential: first.credential ?? second.credential,
    expiresAt: first.expiresAt ?? second.expiresAt,
  };
}

function issue(keystone: Keystone, call: Call, proof: Proof, wantedScope: unknown): Reply {
  const { user, methods, credential, expiresAt } = proof;
  if (credential && wantedScope) {
    throw new ApiError(
      401,
      "Error authenticating with application credential: Application credentials cannot request a scope.",
    );
  }
  const scope: Scope = credential
    ? { kind: "project", project: credential.project }
    : readScope(keystone, user, wantedScope);
  if (!meetsRules(user, methods)) return receiptReply(keystone, user, methods);
  if (!keystone.admits({ user, scope, credential })) throw unauthorized();
  const issuedAt = new Date();
  const token = keystone.tokens.add({
    id: `gAAAAA${randomBytes(48).toString("base64url")}`,
    auditId: randomBytes(16).toString("base64url"),
    methods,
    user,
    scope,
    credential,
    issuedAt,
    expiresAt: new Date(Math.min(issuedAt.getTime() + TOKEN_LIFE_MS, expiresAt?.getTime() ?? Infinity)),
  });
  return tokenReply(keystone, call, token, 201);
}

function prove(keystone: Keystone, identity: Identity, method: string): Proof {
  const missing = badRequest(`Expecting to find ${method} in identity.`);
  switch (method) {
    case "password": {
      const claim = identity.password?.user ?? fail(missing);
      const user = resolve(keystone, keystone.users.all(), claim, "user");
      if (!user.password || claim.password !== user.password) throw unauthorized();
      return { user, methods: [method], credential: undefined, expiresAt: undefined };
    }
    case "totp": {
      const claim = identity.totp?.user ?? fail(missing);
      const user = resolve(keystone, keystone.users.all(), claim, "user");
      if (!acceptsPasscode(keystone, user, claim.passcode)) throw unauthorized();
      return { user, methods: [method], credential: undefined, expiresAt: undefined };
    }
    case "token": {
      const token =
        keystone.validToken(identity.token?.id ?? fail(missing)) ?? fail(notFound("Failed to validate token"));
      return { ...token, methods: [...new Set([method, ...token.methods])] };
    }
    case "application_credential": {
      const claim = identity.application_credential ?? fail(missing);
      const owner = (): User => resolve(keystone, keystone.users.all(), claim.user ?? {}, "user");
      const credential = claim.id
        ? (keystone.credentials.get(claim.id) ?? fail(notFound(`Could not find Application Credential: ${claim.id}.`)))
        : lookUp(keystone.credentials.where("user", owner()), claim);
      if (!credential || credential.secret !== claim.secret) throw unauthorized();
      if (credential.expiresAt && credential.expiresAt <= new Date()) throw unauthorized();
      return { user: credential.user, methods: [method], credential, expiresAt: credential.expiresAt };
    }
    default:
      throw new ApiError(401, UNSUPPORTED_METHOD);
  }
}

function readScope(keystone: Keystone, user: User, value: unknown): Scope {
  if (value === "unscoped") return { kind: "none" };
  if (!value) return defaultScope(keystone, user);
  const { project, domain, system } = scopeSchema(value, "scope");
  if ([project, domain, system].filter(Boolean).length !== 1) {
    throw badRequest("Expecting to find project, domain, OS-TRUST:trust or unscoped in scope.");
  }
  if (project) {
    return { kind: "project", project: resolve(keystone, keystone.projects.all(), project, "project") };
  }
  if (!domain) return { kind: "system" };
  return { kind: "domain", domain: lookUp(keystone.domains(), domain) ?? fail(unauthorized()) };
}

/** The user's default project, if the user may work there. */
function defaultScope(keystone: Keystone, user: User): Scope {
  const project = keystone.projects.get(user.default_project_id);
  const scope: Scope = project ? { kind: "project", project } : { kind: "none" };
  return keystone.admits({ user, scope, credential: undefined }) ? scope : { kind: "none" };
}

function resolve<T extends Named & { readonly domain_id: string | null }>(
  keystone: Keystone,
  among: readonly T[],
  claim: Partial<Named> & { domain?: Partial<Named> },
  kind: string,
): T {
  if (claim.id) return lookUp(among, claim) ?? fail(unauthorized());
  if (!claim.name) throw badRequest(`Expecting to find id or name in ${kind}.`);
  if (!claim.domain) throw badRequest(`Expecting to find domain in ${kind}.`);
  const domain = lookUp(keystone.domains(), claim.domain) ?? fail(unauthorized());
  const inhabitants = among.filter((entry) => entry.domain_id === domain.id);
  return lookUp(inhabitants, claim) ?? fail(unauthorized());
}
