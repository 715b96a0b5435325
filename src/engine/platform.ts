const GO_SYSTEMS: Record<string, string> = { win32: "windows", sunos: "solaris" };
const GO_ARCHITECTURES: Record<string, string> = { x64: "amd64", ia32: "386", ppc64: "ppc64le" };

/** This machine as the engines name it, such as `linux_amd64`. */
export function platform(): string {
  return `${GO_SYSTEMS[process.platform] ?? process.platform}_${GO_ARCHITECTURES[process.arch] ?? process.arch}`;
}

export function isWindows(): boolean {
  return process.platform === "win32";
}
