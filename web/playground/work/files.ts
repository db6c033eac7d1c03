// Files on their way in and out.

import { isDomain } from "./examples";
import { newWork, type Work } from "./work";

export const LARGEST_FILE_MIB = 32;

/** The work with these files added as its data; or, if one of them is a problem, a new work with the others. */
export async function withFiles(work: Work, dropped: File[]): Promise<Work> {
  const files: Work["files"] = {};
  let problem: Work | undefined;
  for (const file of dropped) {
    const text = /\.(space|pddl)$/i.test(file.name) ? await textOf(file) : undefined;
    if (text !== undefined && !isDomain(text) && !problem) problem = newWork({ name: file.name, text });
    else files[file.name] = new Uint8Array(await file.arrayBuffer());
  }
  return problem ? { ...problem, files } : { ...work, files: { ...work.files, ...files } };
}

/** Unlike `File.text`, a reader heeds the byte order mark of UTF-16. */
function textOf(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

export function download(name: string, text: string) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
