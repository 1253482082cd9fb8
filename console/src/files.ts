// Files, on their way between the user's disk and the console.

import { unzipSync, zipSync } from "fflate";

export interface PackFile {
  name: string;
  content: Uint8Array;
}

const mostBytes = 32 * 2 ** 20;
const mostFiles = 10_000;

// A game's folder may also hold its art and its history. The server tells the rest apart.
function mayMatter(name: string): boolean {
  const hidden = name.split("/").some((part) => /^([.~#]|__MACOSX$)/.test(part));
  return !hidden && /\.(ya?ml|json|[ct]sv|txt|rtf|lua|cases|md|xlsx?|ods)$/i.test(name);
}

/** Counts files before they are read, and throws once they pass a pack's limits. */
function budget(): (name: string, size: number) => boolean {
  let [files, bytes] = [0, 0];
  return (name, size) => {
    if (!mayMatter(name)) return false;
    if (++files > mostFiles) throw new Error("a pack may have 10,000 files, and this has more");
    if ((bytes += size) > mostBytes) throw new Error("a pack may have 32 MiB, and this has more");
    return true;
  };
}

function withoutCommonFolder(files: PackFile[]): PackFile[] {
  const top = /^[^/]*\//.exec(files[0]?.name ?? "")?.[0];
  if (!top || !files.every(({ name }) => name.startsWith(top))) return files;
  return files.map((file) => ({ ...file, name: file.name.slice(top.length) }));
}

const bytesOf = async (file: File): Promise<Uint8Array> => new Uint8Array(await file.arrayBuffer());

/** From the files of a folder, or from one zip. */
export async function readPack(chosen: File[]): Promise<PackFile[]> {
  const takes = budget();
  const [first] = chosen;
  let files: PackFile[];
  if (first && chosen.length === 1 && /\.zip$/i.test(first.name)) {
    // Some Windows programs write a zip's paths with backslashes.
    const path = (name: string) => name.replaceAll("\\", "/");
    const unzipped = unzipSync(await bytesOf(first), {
      filter: ({ name, originalSize }) => takes(path(name), originalSize),
    });
    files = Object.entries(unzipped).map(([name, content]) => ({ name: path(name), content }));
  } else {
    const nameOf = (file: File) => file.webkitRelativePath || file.name;
    const taken = chosen.filter((file) => takes(nameOf(file), file.size));
    files = await Promise.all(
      taken.map(async (file) => ({ name: nameOf(file), content: await bytesOf(file) })),
    );
  }
  if (files.length === 0) throw new Error("there is no YAML, JSON, CSV or Lua file in it");
  return withoutCommonFolder(files);
}

/** Nothing for a file that is not UTF-8, such as a sheet that Excel saved. */
export function textOf({ content }: PackFile): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(content);
  } catch {
    return undefined;
  }
}

export function download(name: string, content: string | Uint8Array): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content as BlobPart]));
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

export function downloadPack(name: string, files: PackFile[]): void {
  const entries = Object.fromEntries(files.map((file) => [file.name, file.content]));
  download(`${name || "pack"}.zip`, zipSync(entries));
}
