/** Octavia's stored objects. Each also holds the other attributes of its kind, which no rule looks at. */

export type Standard = Readonly<{
  id: string;
  project_id: string;
  /** A load balancer's is its own id. */
  loadbalancer_id: string;
  provisioning_status: string;
  admin_state_up: boolean;
  tags: readonly string[];
  created_at: string;
  updated_at: string | null;
}>;

type Stored<Fields> = Standard & Readonly<Fields>;

export type LoadBalancer = Stored<{
  provider: string;
  flavor_id: string | null;
  availability_zone: string | null;
  vip_address: string | null;
  vip_port_id: string | null;
  vip_subnet_id: string | null;
  vip_network_id: string | null;
  vip_qos_policy_id: string | null;
}>;

export type TlsSettings = Readonly<{
  tls_ciphers: string | null;
  tls_versions: readonly string[] | null;
  alpn_protocols: readonly string[] | null;
}>;

export type Listener = TlsSettings &
  Stored<{
    protocol: string;
    protocol_port: number;
    default_pool_id: string | null;
    allowed_cidrs: readonly string[] | null;
    insert_headers: Readonly<Record<string, string>>;
    default_tls_container_ref: string | null;
    sni_container_refs: readonly string[];
    client_authentication: string;
    client_ca_tls_container_ref: string | null;
    client_crl_container_ref: string | null;
    hsts_max_age: number | null;
    hsts_include_subdomains: boolean;
    hsts_preload: boolean;
  }>;

export type Pool = TlsSettings &
  Stored<{
    listener_id: string | null;
    protocol: string;
    session_persistence: Readonly<Record<string, unknown>> | null;
    tls_enabled: boolean;
    tls_container_ref: string | null;
    ca_tls_container_ref: string | null;
    crl_container_ref: string | null;
  }>;

export type Member = Stored<{ pool_id: string; address: string; protocol_port: number; subnet_id: string | null }>;

export type Monitor = Stored<{
  pool_id: string;
  type: string;
  delay: number;
  http_method: string | null;
  url_path: string | null;
  expected_codes: string | null;
  http_version: number | null;
  domain_name: string | null;
}>;

export type L7Policy = Stored<{
  listener_id: string;
  action: string;
  position: number;
  redirect_pool_id: string | null;
  redirect_url: string | null;
  redirect_prefix: string | null;
  redirect_http_code: number | null;
}>;

export type L7Rule = Stored<{
  l7policy_id: string;
  type: string;
  compare_type: string;
  key: string | null;
  value: string;
}>;

export type FlavorProfile = Readonly<{ id: string; name: string; provider_name: string; flavor_data: string }>;

export type Flavor = Readonly<{
  id: string;
  name: string;
  description: string | null;
  enabled: boolean;
  flavor_profile_id: string;
}>;
