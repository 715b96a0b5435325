// `npm run docs`: brings docs/reference, docs/coverage.md and the README's figures up to date.
import { root } from "../project.ts";
import { renderPages, updatePages } from "./files.ts";

const pages = await renderPages();
const changed = updatePages(root, pages);
for (const path of changed) console.log(`${pages.has(path) ? "Wrote" : "Removed"} ${path}`);
console.log(`${pages.size} pages are up to date.`);
