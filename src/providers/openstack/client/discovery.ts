import { Shared } from "../../../http/shared.ts";
import { catalogUrl, type Overrides } from "./catalog.ts";
import type { Identity, Service } from "./cloud.ts";
import { addressOf, Endpoint, listsVersions, versioned } from "./endpoint.ts";
import { services } from "./services.ts";
import type { Session } from "./session.ts";

/** Finds each service's endpoint in each region, once. */
export class Discovery {
  readonly #session: Session;
  readonly #interface: string;
  readonly #overrides: Overrides;
  readonly #endpoints = new Map<string, Shared<Endpoint>>();

  constructor(session: Session, endpointInterface: string, overrides: Overrides) {
    this.#session = session;
    this.#interface = endpointInterface;
    this.#overrides = overrides;
  }

  endpoint(service: Service, region: string, signal: AbortSignal): Promise<Endpoint> {
    const key = `${service} ${region}`;
    const endpoint =
      this.#endpoints.get(key) ??
      new Shared(`the login and the ${service} endpoint`, (shared) => this.#find(service, region, shared));
    this.#endpoints.set(key, endpoint);
    return endpoint.get(signal);
  }

  async #find(service: Service, region: string, signal: AbortSignal): Promise<Endpoint> {
    const facts = services[service];
    const identity = await this.#session.identity(signal);
    const override = this.#overrides.get(service);
    if (override instanceof Error) throw override;
    const isUrl = override instanceof URL;
    const url = isUrl ? override : this.#fromCatalog(identity, service, region, override);
    const address = addressOf(url, facts);
    if (facts.isAccount) return new Endpoint(address, facts, this.#session);

    // An override is the service's versioned root, whatever it looks like, unless it proves to be the bare one.
    const asGiven = isUrl && (address.version || !(await listsVersions(this.#session, address.base, signal)));
    return new Endpoint(asGiven ? address : versioned(address, facts, identity.project?.id), facts, this.#session);
  }

  #fromCatalog(identity: Identity, service: Service, region: string, type: string | undefined): URL {
    const types = type ? [type] : services[service].types;
    try {
      return catalogUrl(identity, { types, interface: this.#interface, region });
    } catch (error) {
      // All regions share one Keystone, which a catalogue may list in only one of them.
      if (service === "identity" && !type) return new URL(this.#session.keystone);
      throw error;
    }
  }
}
