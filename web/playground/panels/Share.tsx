import { useEffect, useState } from "preact/hooks";
import { useLabels } from "../words";
import { hashOf } from "../work/link";
import type { Work } from "../work/work";
import { Dialog } from "./Dialog";

export function Share({ work, onClose }: { work: Work; onClose(): void }) {
  const labels = useLabels();
  const [link, setLink] = useState<string | null>("");
  const [isCopied, setCopied] = useState(false);
  useEffect(() => void hashOf(work).then((hash) => setLink(hash ? new URL(hash, location.href).href : null)), [work]);
  // Where the clipboard is refused, the link is there to be copied by hand.
  const copy = () =>
    navigator.clipboard?.writeText(link ?? "").then(
      () => setCopied(true),
      () => {},
    );
  return (
    <Dialog title={labels.share} onClose={onClose}>
      <p class="remark">{link === null ? labels.tooLargeForLink : labels.linkHolds}</p>
      {link !== null && (
        <div class="row">
          <input
            type="text"
            readOnly
            aria-label={labels.link}
            value={link}
            onFocus={(event) => event.currentTarget.select()}
          />
          <button type="button" class="primary" onClick={copy}>
            {isCopied ? labels.copied : labels.copy}
          </button>
        </div>
      )}
    </Dialog>
  );
}
