/** An instance's databases and users. The guest writes after the reply, and tells nobody what it refuses. */
import { accepted, type Call, ok, type Reply, type Routes } from "../api/call.ts";
import { badRequest, fail, notFound } from "../api/errors.ts";
import { array, openObject, type Schema, string, unwrap } from "../api/schema.ts";
import type { Trove } from "./state.ts";
import { listOf, unprocessable, word } from "./wire.ts";

interface User {
  readonly name: string;
  readonly host: string;
  readonly databases: Set<string>;
}

type Named = { name: string };
export type NewUser = Named & { password: string; host?: string; databases?: Named[] };

const host = string({ min: 1, pattern: /^%?[\w().]*%?$/ });
export const databaseList: Schema<Named[]> = array(
  openObject({ name: word, character_set: word, collate: word }, "name"),
);
export const userList: Schema<NewUser[]> = array(
  openObject({ name: word, password: word, host, databases: databaseList }, "name", "password"),
);

const DATABASE_NAME = /^[\w-]+[\s?#@]*[\w-]+$/;
const NOT_FOR_MYSQL = /^\s|\s$|['";`,/\\]/;

const keyOf = ({ name, host = "%" }: Named & { host?: string }): string => `${name}@${host}`;

export class Guest {
  readonly databases: Set<string> = new Set();
  readonly users: Map<string, User> = new Map();

  addDatabases(databases: readonly Named[]): void {
    for (const { name } of databases) if (DATABASE_NAME.test(name) && name.length <= 64) this.databases.add(name);
  }

  addUsers(users: readonly NewUser[]): void {
    for (const { name, password, host = "%", databases = [] } of users) {
      if (name.length > 16 || NOT_FOR_MYSQL.test(name) || NOT_FOR_MYSQL.test(password)) continue;
      this.users.set(keyOf({ name, host }), {
        name,
        host,
        databases: new Set(databases.map((database) => database.name)),
      });
    }
  }
}

export function guestRoutes(trove: Trove): Routes {
  function guestOf(call: Call): Guest {
    const { id, status, fault, guest } = trove.findInstance(call);
    if (status === "BUILD" || status === "REBOOT" || fault) throw unprocessable(`Instance ${id} is not ready.`);
    return guest;
  }

  function userOf(call: Call, segment = call.param("user")): User {
    const text = segment.replace(/%([0-7][\da-f])/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
    const user = guestOf(call).users.get(text.includes("@") ? text : keyOf({ name: text }));
    return user ?? fail(notFound(`User ${segment} cannot be found on the instance.`));
  }

  function cast(work: () => void): Reply {
    trove.region.clock.later(work);
    return accepted();
  }

  function refuseTaken(guest: Guest, user: Named & { host?: string }): void {
    if (guest.users.has(keyOf(user))) throw badRequest(`A user with the name "${user.name}" already exists.`);
  }

  return {
    "GET /instances/:id/databases": (call) =>
      listOf(call, "databases", [...guestOf(call).databases], String, (name) => ({ name })),
    "POST /instances/:id/databases": (call) => {
      const databases = unwrap(call.body, "databases", databaseList);
      const guest = guestOf(call);
      const taken = databases.find(({ name }) => guest.databases.has(name));
      if (taken) throw badRequest(`A database with the name "${taken.name}" already exists.`);
      return cast(() => guest.addDatabases(databases));
    },
    "DELETE /instances/:id/databases/:database": (call) => {
      const { databases } = guestOf(call);
      const name = databaseIn(call, databases);
      return cast(() => databases.delete(name));
    },

    "GET /instances/:id/users": (call) => listOf(call, "users", [...guestOf(call).users.values()], keyOf, view),
    "GET /instances/:id/users/:user": (call) => ok({ user: view(userOf(call)) }),
    "POST /instances/:id/users": (call) => {
      const users = unwrap(call.body, "users", userList);
      const guest = guestOf(call);
      for (const user of users) refuseTaken(guest, user);
      return cast(() => guest.addUsers(users));
    },
    // This sets passwords, which nothing can show.
    "PUT /instances/:id/users": (call) => {
      for (const user of unwrap(call.body, "users", userList)) userOf(call, keyOf(user));
      return accepted();
    },
    "PUT /instances/:id/users/:user": (call) => {
      const changes = unwrap(call.body, "user", openObject({ name: word, host }));
      const [guest, user] = [guestOf(call), userOf(call)];
      const moved = { ...user, ...changes };
      if (changes.name || changes.host) refuseTaken(guest, moved);
      return cast(() => guest.users.delete(keyOf(user)) && guest.users.set(keyOf(moved), moved));
    },
    "DELETE /instances/:id/users/:user": (call) => {
      const [guest, user] = [guestOf(call), userOf(call)];
      return cast(() => guest.users.delete(keyOf(user)));
    },

    "PUT /instances/:id/users/:user/databases": (call) => {
      const { databases } = userOf(call);
      for (const { name } of unwrap(call.body, "databases", databaseList)) databases.add(name);
      return accepted();
    },
    "DELETE /instances/:id/users/:user/databases/:database": (call) => {
      const { databases } = userOf(call);
      databases.delete(databaseIn(call, databases));
      return accepted();
    },
  };
}

/** Trove's router takes what follows the last dot for a format. */
function databaseIn({ param }: Call, databases: ReadonlySet<string>): string {
  const name = param("database").replace(/\.[^.]+$/, "");
  return databases.has(name) ? name : fail(notFound(`Database ${name} cannot be found on the instance.`));
}

function view({ name, host, databases }: User): object {
  return { name, host, databases: [...databases].map((database) => ({ name: database })) };
}
