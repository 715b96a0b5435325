/** Bare HTTP to an OpenStack, sharing nothing with the providers' client. */

export interface Answer {
  readonly status: number;
  readonly headers: Headers;
  readonly body: ReturnType<typeof JSON.parse>;
}

type Fetch = (request: Request) => Promise<Response>;

export class Api {
  readonly url: string;
  readonly #headers: Readonly<Record<string, string>>;
  readonly #fetch: Fetch;

  constructor(url: string, headers: Record<string, string> = {}, send: Fetch = fetch) {
    this.url = url;
    this.#headers = headers;
    this.#fetch = send;
  }

  with(headers: Record<string, string>): Api {
    return new Api(this.url, { ...this.#headers, ...headers }, this.#fetch);
  }

  /** Speaks a microversion of Nova (2.x) or Cinder (3.x). */
  at(version: string): Api {
    return this.with({ "OpenStack-API-Version": `${version.startsWith("3") ? "volume" : "compute"} ${version}` });
  }

  get = (path: string): Promise<Answer> => this.send("GET", path);
  delete = (path: string): Promise<Answer> => this.send("DELETE", path);
  post = (path: string, body: unknown): Promise<Answer> => this.send("POST", path, body);
  put = (path: string, body?: unknown): Promise<Answer> => this.send("PUT", path, body);

  /** Bytes are sent as they are, and anything else as JSON. */
  async send(method: string, path: string, body?: unknown): Promise<Answer> {
    const response = await this.#fetch(
      new Request(this.url + path, {
        method,
        headers: { Accept: "application/json", "Content-Type": "application/json", ...this.#headers },
        body: body instanceof Uint8Array ? body : JSON.stringify(body),
      }),
    );
    const text = await response.text();
    const isJson = text !== "" && response.headers.get("Content-Type")?.includes("json");
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }
}

export interface Session {
  readonly env: Readonly<Record<string, string>>;
  readonly token: string;
  readonly userId: string;
  readonly projectId: string;
  readonly identity: Api;
  readonly network: Api;
  readonly compute: Api;
  readonly volume: Api;
  readonly image: Api;
}

export function passwordIdentity(env: Session["env"], password: string | undefined = env.OS_PASSWORD): object {
  return {
    methods: ["password"],
    password: { user: { name: env.OS_USERNAME, domain: { name: "Default" }, password } },
  };
}

export async function logIn(env: Session["env"], send: Fetch = fetch): Promise<Session> {
  const scope = { project: { name: env.OS_PROJECT_NAME, domain: { id: "default" } } };
  const keystone = new Api(env.OS_AUTH_URL ?? "", {}, send);
  const { headers, body } = await keystone.post("/auth/tokens", { auth: { identity: passwordIdentity(env), scope } });
  const token = headers.get("X-Subject-Token") ?? "";
  const catalog: { type: string; endpoints: { interface: string; region: string; url: string }[] }[] =
    body.token.catalog;
  function api(type: string, version = ""): Api {
    const endpoints = catalog.find((service) => service.type === type)?.endpoints;
    const endpoint = endpoints?.find((entry) => entry.interface === "public" && entry.region === env.OS_REGION_NAME);
    return new Api(endpoint?.url + version, { "X-Auth-Token": token }, send);
  }
  return {
    env,
    token,
    userId: body.token.user.id,
    projectId: body.token.project.id,
    identity: keystone.with({ "X-Auth-Token": token }),
    network: api("network", "/v2.0"),
    compute: api("compute"),
    volume: api("volumev3"),
    image: api("image", "/v2"),
  };
}
