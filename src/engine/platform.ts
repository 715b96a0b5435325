const GO_ARCHITECTURES: Record<string, string> = { x64: "amd64", ia32: "386", ppc64: "ppc64le" };

/** This machine as the engines name it, such as `linux_amd64`. */
export function platform(): string {
  if (process.platform === "win32") throw new Error("Freehold needs a Unix system. On Windows, run it under WSL.");
  return `${process.platform}_${GO_ARCHITECTURES[process.arch] ?? process.arch}`;
}
