"""Creates Tap as a Service's tables from its models, since Debian's package leaves the migrations out."""

from neutron.db.migration.models import head
from neutron_lib.db import api as db_api
from neutron_taas.db import taas_db, tap_mirror_db  # noqa: F401 (they declare the tables)
from oslo_config import cfg

if __name__ == "__main__":
    cfg.CONF(project="neutron")
    metadata = head.get_metadata()
    tables = [table for name, table in metadata.tables.items() if name.startswith("tap_")]
    metadata.create_all(db_api.get_context_manager().writer.get_engine(), tables)
