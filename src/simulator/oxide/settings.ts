export interface OxideOptions {
  /** Decides every id and other random value. Two simulators with one seed answer the same calls with the same ids. */
  seed?: number;
  /** The most items in a page, whatever `limit` asks for. */
  pageSize?: number;
}

export type OxideSettings = Readonly<Required<OxideOptions>>;

const MAX_PAGE_SIZE = 10_000;

export function resolveOxideSettings({ seed = 0, pageSize = MAX_PAGE_SIZE }: OxideOptions = {}): OxideSettings {
  if (!Number.isInteger(seed)) throw new Error(`The Oxide seed must be a whole number, not ${seed}.`);
  if (!Number.isInteger(pageSize) || pageSize < 1) {
    throw new Error(`The Oxide page size must be a whole number above zero, not ${pageSize}.`);
  }
  return { seed, pageSize };
}
