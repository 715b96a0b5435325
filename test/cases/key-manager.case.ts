import { expect } from "vitest";
import type { Case } from "../support/case.ts";
import { pathAt, payloadAt, whole } from "../support/objects/key-manager.ts";

const common = `
resource "openstack_keymanager_secret_v1" "binary" {
  name                     = "\${var.name}-binary"
  payload                  = "/wD+"
  payload_content_type     = "application/octet-stream"
  payload_content_encoding = "base64"
}
resource "openstack_keymanager_order_v1" "key" {
  type = "key"
  meta {
    name                 = "\${var.name}-generated"
    algorithm            = "aes"
    bit_length           = 256
    mode                 = "cbc"
    expiration           = "2090-01-01T00:00:00Z"
    payload_content_type = "application/octet-stream"
  }
}
`;

const password = (rest: string) => `
resource "openstack_keymanager_secret_v1" "password" {
  name        = var.name
  secret_type = "passphrase"
  algorithm   = "aes"
  bit_length  = 128
  mode        = "cbc"
  ${rest}
}`;

const first = `${common}
${password(`
  expiration           = "2090-01-01T00:00:00Z"
  payload              = " pässword\\n"
  payload_content_type = "text/plain"
  metadata             = { owner = "web", stage = "test" }
  acl {
    read {
      project_access = false
      users          = [var.reader]
    }
  }`)}
resource "openstack_keymanager_container_v1" "main" {
  name = var.name
  type = "generic"
  secret_refs {
    name       = "password"
    secret_ref = openstack_keymanager_secret_v1.password.secret_ref
  }
  secret_refs {
    secret_ref = openstack_keymanager_secret_v1.binary.secret_ref
  }
}
data "openstack_keymanager_secret_v1" "password" {
  name              = var.name
  secret_type       = "passphrase"
  algorithm         = "aes"
  bit_length        = 128
  mode              = "cbc"
  acl_only          = false
  expiration_filter = "gt:2089-01-01T00:00:00Z"
  created_at_filter = "gte:2020-01-01T00:00:00Z"
  updated_at_filter = "lt:2089-01-01T00:00:00Z"
  depends_on        = [openstack_keymanager_secret_v1.password]
}
data "openstack_keymanager_secret_v1" "binary" {
  name       = "\${var.name}-binary"
  depends_on = [openstack_keymanager_secret_v1.binary]
}
data "openstack_keymanager_container_v1" "main" {
  name       = var.name
  depends_on = [openstack_keymanager_container_v1.main]
}
`;

const second = `${common}
${password(`
  expiration           = "2090-01-01T02:00:00+02:00"
  payload              = " pässword\\n"
  payload_content_type = "text/plain; charset=utf-8"
  metadata             = { Owner = "db" }
  acl {
    read {}
  }`)}
ephemeral "openstack_keymanager_secret_v1" "by_url" {
  secret_ref = openstack_keymanager_secret_v1.password.secret_ref
}
ephemeral "openstack_keymanager_secret_v1" "by_name" {
  name       = "\${var.name}-binary"
  depends_on = [openstack_keymanager_secret_v1.binary]
}
resource "openstack_keymanager_secret_v1" "copy" {
  payload_wo = join("+", [
    ephemeral.openstack_keymanager_secret_v1.by_url.payload,
    ephemeral.openstack_keymanager_secret_v1.by_name.payload,
  ])
  payload_wo_version   = 1
  payload_content_type = "text/plain"
}
resource "openstack_keymanager_container_v1" "main" {
  name = var.name
  type = "generic"
  secret_refs {
    name       = "copy"
    secret_ref = openstack_keymanager_secret_v1.copy.secret_ref
  }
  secret_refs {
    name       = "password"
    secret_ref = openstack_keymanager_secret_v1.password.secret_ref
  }
  acl {
    read {
      project_access = false
      users          = [var.reader]
    }
  }
}
`;

export const keyManager: Case = {
  name: "secrets",
  async setUp({ api, admin, name, undo }) {
    // Barbican answers 500 to some of a project's first requests if they come together, and the incumbent gives up.
    const secret = { name, payload: "first", payload_content_type: "text/plain" };
    await api.remove(pathAt(await api.post("secrets/secrets", secret)));
    // An order leaves its key behind.
    undo(async () => {
      const { secrets } = await whole(api, `secrets/secrets?name=${name}-generated`);
      for (const { secret_ref } of secrets) await api.remove(pathAt(secret_ref));
    });
    return { reader: admin.userId };
  },
  steps: [
    {
      name: "stores and generates secrets, groups them, and finds them",
      hcl: first,
      async check({ api, state, vars }) {
        const { secret_ref } = state("keymanager_secret_v1.password");
        const notes = { name: vars.name, secret_type: "passphrase", algorithm: "aes", bit_length: 128, mode: "cbc" };
        expect(await whole(api, pathAt(secret_ref))).toMatchObject({ ...notes, expiration: "2090-01-01T00:00:00" });
        expect(await payloadAt(api, secret_ref)).toBe(" pässword\n");
        expect(await api.get(`${pathAt(secret_ref)}/metadata`)).toEqual({ owner: "web", stage: "test" });
        const rule = { "project-access": false, users: [vars.reader] };
        expect(await api.get(`${pathAt(secret_ref)}/acl`)).toMatchObject(rule);

        const { secret_refs } = await whole(api, pathAt(state("keymanager_container_v1.main").container_ref));
        expect(secret_refs).toHaveLength(2);
        expect(secret_refs).toContainEqual({ name: "password", secret_ref });
        expect(await whole(api, pathAt(state("keymanager_order_v1.key").secret_ref))).toMatchObject({
          name: `${vars.name}-generated`,
          secret_type: "symmetric",
          bit_length: 256,
          mode: "cbc",
          expiration: "2090-01-01T00:00:00",
        });

        expect(state("data.keymanager_secret_v1.password")).toMatchObject({
          secret_ref,
          payload: " pässword\n",
          expiration: "2090-01-01T00:00:00Z",
          metadata: { owner: "web", stage: "test" },
          acl: [{ read: [{ project_access: false, users: [vars.reader] }] }],
        });
        const binary = { payload: "/wD+", payload_content_encoding: "base64" };
        expect(state("data.keymanager_secret_v1.binary")).toMatchObject(binary);
        expect(state("data.keymanager_container_v1.main").secret_refs).toContainEqual({ name: "password", secret_ref });
      },
    },
    {
      name: "edits in place, and copies payloads that never reach state",
      hcl: second,
      plans: {
        "keymanager_secret_v1.password": "updated",
        "keymanager_secret_v1.copy": "created",
        "keymanager_container_v1.main": "updated",
      },
      async check({ api, state, vars }) {
        const path = pathAt(state("keymanager_secret_v1.password").secret_ref);
        expect(await api.get(`${path}/metadata`)).toEqual({ owner: "db" });
        expect(await api.get(`${path}/acl`)).toMatchObject({ "project-access": true, users: [] });

        const copy = state("keymanager_secret_v1.copy");
        expect(await payloadAt(api, copy.secret_ref)).toBe(" pässword\n+/wD+");
        expect(JSON.stringify(copy)).not.toContain("pässword");

        const container = pathAt(state("keymanager_container_v1.main").container_ref);
        const { secret_refs } = await whole(api, container);
        expect(secret_refs.map(({ name }) => name).sort()).toEqual(["copy", "password"]);
        expect(await api.get(`${container}/acl`)).toMatchObject({ "project-access": false, users: [vars.reader] });
      },
    },
  ],
  recordsOnImport: ["keymanager_secret_v1.copy"],
};
