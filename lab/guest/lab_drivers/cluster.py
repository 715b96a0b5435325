"""A Magnum driver for images whose os_distro is "ubuntu". Its clusters have addresses, but no servers.

A cluster or node group with the label lab_failure fails to be created, and gives that label's text as the reason.
"""

import contextlib
import uuid

import eventlet
from magnum import objects
from magnum.common import context as contexts
from magnum.common import exception
from magnum.drivers.common import driver
from magnum.service import periodic
from oslo_service import loopingcall


def poll_soon(cluster):
    """Magnum's own poll comes only every ten seconds."""

    def poll():
        context = contexts.make_admin_context(all_tenants=True)
        with contextlib.suppress(loopingcall.LoopingCallDone, exception.ClusterNotFound):
            periodic.ClusterUpdateJob(context, objects.Cluster.get_by_uuid(context, cluster.uuid)).update_status()

    eventlet.spawn_after(1, poll)


def version_of(labels):
    return labels.get("kube_tag", "v1.32.0")


def finish(nodegroup):
    action = nodegroup.status.removesuffix("_IN_PROGRESS")
    if action == "DELETE":
        nodegroup.destroy()
        return
    reason = nodegroup.labels.get("lab_failure") if action == "CREATE" else None
    network = "192.0.2" if nodegroup.role == "master" else "198.51.100"
    nodegroup.node_addresses = [f"{network}.{10 + index}" for index in range(nodegroup.node_count)]
    nodegroup.status = f"{action}_FAILED" if reason else f"{action}_COMPLETE"
    nodegroup.status_reason = reason
    nodegroup.save()


class LabClusterDriver(driver.Driver):
    @property
    def provides(self):
        return [{"server_type": "vm", "os": "ubuntu", "coe": "kubernetes"}]

    def update_cluster_status(self, context, cluster, use_admin_ctx=False):
        action = cluster.status.removesuffix("_IN_PROGRESS")
        # Without a stack id, the conductor is still making the cluster's trust and certificates.
        if action == cluster.status or (action == "CREATE" and not cluster.stack_id):
            return
        if action != "DELETE":
            for nodegroup in cluster.nodegroups:
                if nodegroup.status.endswith("_IN_PROGRESS"):
                    finish(nodegroup)
        failed = [f"{group.name} failed" for group in cluster.nodegroups if group.status.endswith("_FAILED")]
        cluster.status = f"{action}_FAILED" if failed and action != "DELETE" else f"{action}_COMPLETE"
        cluster.status_reason = ", ".join(failed) or None
        if cluster.status == "CREATE_COMPLETE":
            cluster.api_address = "https://192.0.2.10:6443"
        cluster.save()

    def create_cluster(self, context, cluster, cluster_create_timeout):
        cluster.stack_id = str(uuid.uuid4())
        cluster.coe_version = version_of(cluster.labels)
        poll_soon(cluster)

    def upgrade_cluster(self, context, cluster, cluster_template, *args, **kwargs):
        cluster.cluster_template_id = cluster_template.uuid
        cluster.coe_version = version_of(cluster_template.labels)
        cluster.labels = {**cluster.labels, "kube_tag": cluster.coe_version}
        poll_soon(cluster)

    def validate_master_resize(self, node_count):
        self.validate_master_size(node_count)

    def update_cluster(self, context, cluster, *args, **kwargs):
        poll_soon(cluster)

    resize_cluster = delete_cluster = create_nodegroup = update_nodegroup = update_cluster

    def delete_nodegroup(self, context, cluster, nodegroup):
        nodegroup.save()
        poll_soon(cluster)

    def create_federation(self, context, federation):
        raise exception.NotSupported(operation="Federation")

    update_federation = delete_federation = create_federation
