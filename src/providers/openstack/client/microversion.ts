export function isMicroversion(value: unknown): value is string {
  return typeof value === "string" && /^\d+\.\d+$/.test(value);
}

/** Orders by number, so that 2.100 comes after 2.99. */
export function compareVersions(a: string, b: string): number {
  const [aMajor = 0, aMinor = 0] = a.split(".").map(Number);
  const [bMajor = 0, bMinor = 0] = b.split(".").map(Number);
  return aMajor - bMajor || aMinor - bMinor;
}

/** Manila, and Nova before 2.27, read only their own headers. */
export function microversionHeaders(word: string, version: string): Record<string, string> {
  return {
    "openstack-api-version": `${word} ${version}`,
    ...(word === "compute" && { "x-openstack-nova-api-version": version }),
    ...(word === "shared-file-system" && { "x-openstack-manila-api-version": version }),
  };
}
