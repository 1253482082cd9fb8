import { del, get, set } from "idb-keyval";
import { useState } from "preact/hooks";
import type { PackFile } from "../files";
import { type Loading, useLoad } from "../load";
import { useSession } from "../session";

export interface Draft {
  /** What it began as, in words. */
  origin: string;
  /** The realm's pack that it began as, if it did. */
  baseDigest?: string;
  files: PackFile[];
}

/** The realm's one draft, which lives in this browser. Null stands for none. */
export function useDraft(): {
  draft: Loading<Draft | null>;
  save: (draft: Draft | null) => void;
  unsaved: boolean;
} {
  const key = `draft of ${useSession().realm.realmId}`;
  const stored = useLoad(async () => (await get<Draft>(key)) ?? null, []);
  const [edited, setEdited] = useState<Draft | null>();
  const [unsaved, setUnsaved] = useState(false);
  const save = (draft: Draft | null) => {
    setEdited(draft);
    (draft ? set(key, draft) : del(key)).then(
      () => setUnsaved(false),
      () => setUnsaved(true),
    );
  };
  return {
    draft:
      edited === undefined ? stored : { ...stored, error: undefined, busy: false, value: edited },
    save,
    unsaved,
  };
}
