// A link holds the work after its `#`, which a browser sends to no server.

import { inflated } from "../../viewer/data";
import { decoded, encoded, toBase64, type Work } from "./work";

const PREFIX = "#p=";
const LONGEST_LINK = 60_000;
/** A short link can inflate to far more than any problem. */
const LARGEST_WORK = 2 << 20;

export const hasWork = (hash: string) => hash.startsWith(PREFIX);

/** What follows the address of the playground; nothing if the work is too large for a link. */
export async function hashOf(work: Work): Promise<string | undefined> {
  const size = Object.values(work.files).reduce((sum, bytes) => sum + bytes.length, work.text.length);
  const json = size <= LARGEST_WORK ? new Blob([encoded(work)]) : undefined;
  if (!json || json.size > LARGEST_WORK) return undefined;
  const bytes = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const text = toBase64(new Uint8Array(bytes)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return text.length <= LONGEST_LINK ? PREFIX + text : undefined;
}

/** Nothing if the link is damaged or too large. */
export async function workIn(hash: string): Promise<Work | undefined> {
  if (hash.length > PREFIX.length + LONGEST_LINK) return undefined;
  try {
    const base64 = hash.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
    return decoded(await boundedText(inflated(base64)));
  } catch {
    return undefined;
  }
}

async function boundedText(bytes: ReadableStream<BufferSource>): Promise<string> {
  const reader = bytes.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    text += chunk.value;
    if (text.length > LARGEST_WORK) throw new RangeError("The link is too large.");
  }
  return text;
}
