export const under = (collection: string) => ({ path: ({ id }) => `${collection}/${encodeURIComponent(id)}` });
