type Stored = Record<string, unknown>;

function elementsOf(value: unknown): Stored[] {
  return Array.isArray(value) ? value : [];
}

/** Version 0 has one set of external IPs, in which an ephemeral one's `id` is its pool. */
function splitExternalIps(state: Stored): Stored {
  const ofType = (type: string, convert: (id: unknown) => Stored): Stored[] | null => {
    const ips = elementsOf(state.external_ips).filter((ip) => ip.type === type);
    return ips.length > 0 ? ips.map(({ id }) => convert(id || null)) : null;
  };
  const ephemeral = ofType("ephemeral", (pool_id) => ({ pool_id, ip_version: null }));
  const floating = ofType("floating", (id) => ({ id }));
  return { ...state, external_ips: ephemeral || floating ? { ephemeral, floating } : null };
}

/** Up to version 1 the host name may be under its former name alone, and an interface may have no `ip_config`. */
function fillInRequired(state: Stored): Stored {
  const interfaces = elementsOf(state.network_interfaces).map((each) => ({
    ...each,
    ip_config: each.ip_config ?? { v4: { ip: "auto" }, v6: null },
  }));
  return {
    ...state,
    hostname: state.hostname ?? state.host_name,
    network_interfaces: state.network_interfaces ? interfaces : null,
  };
}

/** The incumbent's schema versions. Its sets are stored as arrays, so they read as our lists. */
export const upgrades: readonly ((state: Stored) => Stored)[] = [splitExternalIps, fillInRequired];
