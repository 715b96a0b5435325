"""A BGP VPN driver that only keeps the database, and offers the extensions that BaGPipe's does."""

from networking_bgpvpn.neutron.services.service_drivers import driver_api


class LabBgpVpnDriver(driver_api.BGPVPNDriverRC):
    more_supported_extension_aliases = ["bgpvpn-routes-control", "bgpvpn-vni"]
