"""Stands in for the MySQL agent in Trove's guests. Each instance's databases and users are kept in a file.

Trove's own client decides what is a call and what a cast, and the agent's own models refuse bad names and passwords.
"""

import contextlib
import json
from pathlib import Path

import eventlet
from trove.common import clients, exception, pagination, utils
from trove.common.db.mysql.models import MySQLSchema, MySQLUser
from trove.guestagent import api
from trove.instance.models import DBInstance, InstanceServiceStatus
from trove.instance.service_status import ServiceStatuses

GUESTS = Path("/srv/lab/trove/guests")


class LabGuestClient(api.API):
    def __init__(self, context, id, manager=None):
        super().__init__(context, id)

    def stop_db(self, do_not_start_on_reboot=False):
        """Trove's own client does not always pass the flag on."""
        Agent(self.context, self.id).stop_db(do_not_start_on_reboot)

    def _create_guest_queue(self):
        pass

    def _call(self, method_name, timeout_sec, version, **kwargs):
        method = getattr(Agent(self.context, self.id), method_name, None)
        try:
            return method(**kwargs) if method else None
        except ValueError as error:
            raise exception.GuestError(original_message=str(error)) from error

    def _cast(self, method_name, version, **kwargs):
        """As with a real guest, the work is done after the reply, and nobody hears of a failure."""
        eventlet.spawn_after(0.2, self._call, method_name, None, version, **kwargs)


class Agent:
    def __init__(self, context, instance_id):
        self.context = context
        self.id = instance_id
        self.file = GUESTS / f"{instance_id}.json"

    def _load(self):
        return json.loads(self.file.read_text()) if self.file.exists() else {"databases": {}, "users": {}}

    @contextlib.contextmanager
    def _edit(self, table):
        contents = self._load()
        yield contents[table]
        GUESTS.mkdir(parents=True, exist_ok=True)
        draft = self.file.with_suffix(".new")
        draft.write_text(json.dumps(contents))
        draft.replace(self.file)

    def _status(self):
        return InstanceServiceStatus.find_by(instance_id=self.id)

    def restart(self):
        status = self._status()
        status.set_status(ServiceStatuses.HEALTHY)
        status.save()

    def prepare(self, databases, users, **_):
        servers = clients.create_nova_client(self.context).servers
        server_id = DBInstance.find_by(id=self.id).compute_instance_id
        utils.poll_until(lambda: servers.get(server_id).status != "BUILD", sleep_time=2, time_out=300)
        self.create_database(databases or [])
        self.create_user(users or [])
        self.restart()

    def stop_db(self, do_not_start_on_reboot):
        """After a resize, Trove marks the instance as paused, and waits for a heartbeat to say otherwise."""

        def wake():
            utils.poll_until(lambda: self._status().status == ServiceStatuses.PAUSED, sleep_time=1, time_out=300)
            self.restart()

        if do_not_start_on_reboot:
            eventlet.spawn(wake)

    def upgrade(self, **_):
        self.restart()

    def get_filesystem_stats(self, **_):
        return {"used": 0.1, "total": 1.0}

    def create_database(self, databases):
        with self._edit("databases") as known:
            for database in databases:
                known.setdefault(database["_name"], MySQLSchema.deserialize(database).serialize())

    def delete_database(self, database):
        with self._edit("databases") as known:
            known.pop(database["_name"], None)

    def list_databases(self, **page):
        return pagination.paginate_dict_list(self._load()["databases"].values(), "_name", **page)

    def create_user(self, users):
        with self._edit("users") as known:
            for user in users:
                known[key_of(user)] = MySQLUser.deserialize(user).serialize()

    def delete_user(self, user):
        with self._edit("users") as known:
            known.pop(key_of(user), None)

    def get_user(self, username, hostname):
        return self._load()["users"].get(f"{username}@{hostname}")

    def list_users(self, **page):
        return pagination.paginate_list(self._load()["users"].values(), key=key_of, **page)

    def change_passwords(self, users):
        with self._edit("users") as known:
            for user in users:
                known[f"{user['name']}@{user['host']}"]["_password"] = MySQLUser(**user).password

    def update_attributes(self, username, hostname, user_attrs):
        with self._edit("users") as known:
            user = known.pop(f"{username}@{hostname}") | {f"_{name}": value for name, value in user_attrs.items()}
            known[key_of(user)] = user

    def list_access(self, username, hostname):
        return self.get_user(username, hostname)["_databases"]

    def grant_access(self, username, hostname, databases):
        with self._edit("users") as known:
            user = known[f"{username}@{hostname}"]
            kept = [database for database in user["_databases"] if database["_name"] not in databases]
            user["_databases"] = kept + [MySQLSchema(name).serialize() for name in databases]

    def revoke_access(self, username, hostname, database):
        with self._edit("users") as known:
            user = known[f"{username}@{hostname}"]
            user["_databases"] = [granted for granted in user["_databases"] if granted["_name"] != database]


def key_of(user):
    return f"{user['_name']}@{user['_host']}"
