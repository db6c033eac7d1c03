// What `build/site.ts` puts into the bundles.

/** The worker's script. Held as text, it can be started again and again without a network. */
declare const WORKER_SCRIPT: string;
/** The text of each file in `examples/`, by its path there. */
declare const EXAMPLE_FILES: Record<string, string>;
/** The files of the site, and a digest of them all. */
declare const SITE: { files: string[]; version: string };
