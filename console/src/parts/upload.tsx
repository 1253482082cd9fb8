import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { type PackFile, readPack } from "../files";
import { useAction } from "../load";

/** Two buttons: for a pack's folder, and for a zip of one. */
export function Upload({ onFiles }: { onFiles: (files: PackFile[]) => void }): VNode {
  const { error, run } = useAction();
  const folder = useRef<HTMLInputElement>(null);
  const zip = useRef<HTMLInputElement>(null);
  const read = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    const chosen = [...(input.files ?? [])];
    // Or the same folder could not be chosen again, once it is mended.
    input.value = "";
    if (chosen.length > 0) run(async () => onFiles(await readPack(chosen)));
  };
  return (
    <>
      <button onClick={() => folder.current?.click()}>Upload a folder…</button>
      <button onClick={() => zip.current?.click()}>Upload a zip…</button>
      <input ref={folder} type="file" hidden onChange={read} {...{ webkitdirectory: true }} />
      <input ref={zip} type="file" hidden accept=".zip" onChange={read} />
      {error && (
        <p class="banner bad" role="alert">
          That cannot be read as a pack: {error.message}.
        </p>
      )}
    </>
  );
}
