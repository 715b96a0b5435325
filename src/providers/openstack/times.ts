/** RFC 3339 in UTC, to the second. Some services leave the zone out, and mean UTC. Other text is returned as it is. */
export function normalTime(text: string): string {
  const time = new Date(/T[\d:.]+$/.test(text) ? `${text}Z` : text);
  return Number.isNaN(time.getTime()) ? text : `${time.toISOString().slice(0, 19)}Z`;
}

/** For a time that has not come about, the incumbent shows the year 1, and expressions may count on a valid time. */
export function reportedTime(text: string | null | undefined): string {
  return text ? normalTime(text) : "0001-01-01T00:00:00Z";
}

export function isTime(text: string): string | undefined {
  const isValid =
    /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/.test(text) && !Number.isNaN(Date.parse(text));
  return isValid || text === "" ? undefined : 'must be a time in RFC 3339 form, such as "2030-01-31T12:00:00Z"';
}
