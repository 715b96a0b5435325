import { expect } from "vitest";
import type { Case } from "../support/case.ts";

const [INSTANCE, GROUP, USER] = ["db_instance_v1.main", "db_configuration_v1.main", "db_user_v1.report"];

const frame = (isEdited: boolean) => `
resource "openstack_networking_network_v2" "main" {
  name = var.name
}

resource "openstack_networking_subnet_v2" "main" {
  network_id = openstack_networking_network_v2.main.id
  cidr       = "10.0.0.0/24"

  allocation_pool {
    start = "10.0.0.10"
    end   = "10.0.0.99"
  }
}

resource "openstack_db_configuration_v1" "main" {
  name        = "\${var.name}${isEdited ? "-edited" : ""}"
  description = "${isEdited ? "Edited" : "First"}"

  datastore {
    type    = "mysql"
    version = "8.0"
  }
  configuration {
    name  = "max_connections"
    value = ${isEdited ? 300 : 200}
  }
  configuration {
    name        = "innodb_page_size"
    value       = "16384"
    string_type = true
  }
  configuration {
    name  = "${isEdited ? "long_query_time" : "innodb_deadlock_detect"}"
    value = ${isEdited ? 0.5 : false}
  }
}

resource "openstack_db_database_v1" "reports" {
  instance_id = openstack_db_instance_v1.main.id
  name        = "reports"
}
`;

const first = `${frame(false)}
resource "openstack_db_instance_v1" "main" {
  name             = var.name
  flavor_id        = "1"
  size             = 1
  volume_type      = "__DEFAULT__"
  configuration_id = openstack_db_configuration_v1.main.id

  datastore {
    type    = "mysql"
    version = "8.0"
  }
  network {
    uuid = openstack_networking_subnet_v2.main.network_id
  }
  database {
    name    = "shop"
    charset = "utf8mb4"
    collate = "utf8mb4_bin"
  }
  user {
    name      = "shop"
    password  = "first-secret"
    host      = "10.0.0.%"
    databases = ["shop"]
  }
  user {
    name     = "leaver"
    password = "first-secret"
  }
}

resource "openstack_db_user_v1" "report" {
  instance_id = openstack_db_instance_v1.main.id
  name        = "report"
  password    = "first-secret"
  host        = "10.0.0.%"
  databases   = ["shop", openstack_db_database_v1.reports.name]
}
`;

const edited = `${frame(true)}
resource "openstack_db_instance_v1" "main" {
  name             = "\${var.name}-edited"
  flavor_id        = "2"
  size             = 2
  volume_type      = "__DEFAULT__"
  configuration_id = openstack_db_configuration_v1.main.id

  datastore {
    type    = "mysql"
    version = "8.0"
  }
  network {
    uuid = openstack_networking_subnet_v2.main.network_id
  }
  database {
    name = "audit"
  }
  database {
    name    = "shop"
    charset = "utf8mb4"
    collate = "utf8mb4_bin"
  }
  user {
    name      = "joiner"
    password  = "first-secret"
    databases = ["audit"]
  }
  user {
    name                = "shop"
    password_wo         = "second-secret"
    password_wo_version = 1
    host                = "10.0.0.%"
    databases           = ["audit"]
  }
}

resource "openstack_db_user_v1" "report" {
  instance_id         = openstack_db_instance_v1.main.id
  name                = "report"
  password_wo         = "second-secret"
  password_wo_version = 1
  host                = "10.0.1.%"
  databases           = ["audit", openstack_db_database_v1.reports.name]
}

resource "openstack_db_instance_v1" "fixed" {
  name      = "\${var.name}-fixed"
  flavor_id = "1"
  size      = 1

  datastore {
    type    = "mysql"
    version = "8.4"
  }
  network {
    uuid        = openstack_networking_subnet_v2.main.network_id
    fixed_ip_v4 = cidrhost(openstack_networking_subnet_v2.main.cidr, 200)
  }
}
`;

/** By user and host, the databases that each may use. */
async function grants({ api, state }) {
  const users = await api.get(`trove/instances/${state(INSTANCE).id}/users`);
  return Object.fromEntries(
    users.map(({ name, host, databases }) => [`${name}@${host}`, databases.map((granted) => granted.name).sort()]),
  );
}

export const database: Case = {
  name: "Trove",
  labParts: ["trove"],
  recordsOnImport: [INSTANCE, "db_instance_v1.fixed", USER],
  leavesOut: {
    "db_instance_v1.network.port": "Current versions of Trove refuse it.",
    "db_instance_v1.network.fixed_ip_v6": "Current versions of Trove refuse it.",
  },
  steps: [
    {
      name: "builds an instance with settings, databases and users",
      hcl: first,
      async check(scene) {
        const { api, cloud, state } = scene;
        expect((await cloud(GROUP)).values).toEqual({
          max_connections: 200,
          innodb_page_size: "16384",
          innodb_deadlock_detect: false,
        });
        expect(await cloud(INSTANCE)).toMatchObject({
          status: "ACTIVE",
          flavor: { id: "1" },
          volume: { size: 1 },
          configuration: { id: state(GROUP).id },
          ip: state(INSTANCE).addresses,
          addresses: [{ network: state("networking_network_v2.main").id }],
        });
        expect(await api.get(`trove/instances/${state(INSTANCE).id}/databases`)).toEqual([
          { name: "reports" },
          { name: "shop" },
        ]);
        expect(await grants(scene)).toEqual({
          "leaver@%": [],
          "report@10.0.0.%": ["reports", "shop"],
          "shop@10.0.0.%": ["shop"],
        });
      },
    },
    {
      name: "renames, resizes and edits everything in place",
      hcl: edited,
      plans: { [GROUP]: "updated", [INSTANCE]: "updated", [USER]: "updated", "db_instance_v1.fixed": "created" },
      warns: /The database may restart/,
      async check(scene) {
        const { cloud, state, vars } = scene;
        const group = await cloud(GROUP);
        expect(group).toMatchObject({ name: `${vars.name}-edited`, description: "Edited" });
        expect(group.values).toEqual({ max_connections: 300, innodb_page_size: "16384", long_query_time: 0.5 });
        expect(await cloud(INSTANCE)).toMatchObject({
          name: `${vars.name}-edited`,
          flavor: { id: "2" },
          volume: { size: 2 },
          configuration: { id: group.id },
        });
        expect(await grants(scene)).toEqual({
          "joiner@%": ["audit"],
          "report@10.0.1.%": ["audit", "reports"],
          "shop@10.0.0.%": ["audit"],
        });
        expect(JSON.stringify([state(INSTANCE), state(USER)])).not.toContain("second-secret");
        expect(await cloud("db_instance_v1.fixed")).toMatchObject({
          ip: ["10.0.0.200"],
          datastore: { version: "8.4" },
        });
      },
    },
  ],
};
