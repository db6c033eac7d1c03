import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { hashOf, workIn } from "../playground/work/link";
import { newWork } from "../playground/work/work";

const linkTo = (content: unknown) => `#p=${deflateSync(JSON.stringify(content)).toString("base64url")}`;

test("a link brings back the text, the settings and the data", async () => {
  const settings = { params: { n: "[1, 2]" }, options: { "--strategy": "bfs", "--one-pass": true }, hidesFuture: true };
  const work = newWork({
    name: "bản đồ.space",
    text: "start Hà_Nội 🙂",
    files: { a: Uint8Array.of(0, 255) },
    ...settings,
  });
  assert.deepEqual({ ...(await workIn((await hashOf(work)) ?? "")), id: work.id }, work);
});

test("what is too large makes no link, and opens from none", async () => {
  assert.equal(await hashOf(newWork({ files: { noise: randomBytes(100_000) } })), undefined);
  assert.equal(await workIn(linkTo({ text: "#".repeat(3 << 20) })), undefined);
});

test("a link that is cut short or holds no problem is refused", async () => {
  const whole = linkTo({ text: "start a; goal b; a -> b" });
  for (const hash of [whole.slice(0, -8), "#p=", "#p=%", linkTo(null), linkTo({ text: 1 })])
    assert.equal(await workIn(hash), undefined);
  assert.equal((await workIn(whole))?.name, "problem.space");
});
