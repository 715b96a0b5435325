import { Api, type Session } from "./session.ts";

/** The public endpoint of a service that not every lab has. */
export async function catalogued({ identity, token }: Session, type: string): Promise<Api> {
  const { catalog } = (await identity.get("/auth/catalog")).body;
  const { endpoints } = catalog.find((service) => service.type === type);
  return new Api(endpoints.find((endpoint) => endpoint.interface === "public").url, { "X-Auth-Token": token });
}
