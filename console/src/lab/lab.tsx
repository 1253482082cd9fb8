import type { CheckPackResponse, PackProblem } from "arbiter-client";
import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { downloadPack, type PackFile, textOf } from "../files";
import { useLoad } from "../load";
import { AskButton, Opener } from "../parts/dialog";
import { Input, Select } from "../parts/fields";
import { Heading, Tag } from "../parts/layout";
import { Problems } from "../parts/problems";
import { Empty, Failure, Loaded, Spinner } from "../parts/states";
import { amend, go, type Params, type Route } from "../route";
import { Publish } from "../screens/review";
import { useSession } from "../session";
import { Arena } from "./arena";
import { type Draft, useDraft } from "./draft";
import { Editor } from "./editor";
import { Start } from "./start";

function FileBar(props: {
  files: PackFile[];
  name: string;
  onFiles: (files: PackFile[]) => void;
}): VNode {
  const { files, name, onFiles } = props;
  const add = (added: string) => {
    if (files.some((file) => file.name === added))
      throw new Error("The draft has a file of that name.");
    onFiles([...files, { name: added, content: new Uint8Array() }]);
    amend({ params: { file: added } });
  };
  return (
    <div class="filebar">
      <Select
        label="File"
        value={name}
        choices={files.map((file) => file.name).sort()}
        onPick={(file) => amend({ params: { file } })}
      />
      <AskButton
        small
        title="Add a file"
        verb="Add"
        act={(field) => Promise.resolve(add(field("name").trim()))}
      >
        <Input
          label="Name, ending in .yaml, .csv, .lua or .cases"
          name="name"
          required
          pattern=".+\.(ya?ml|json|[ct]sv|lua|cases)"
        />
      </AskButton>
      {files.length > 1 && (
        <AskButton
          small
          grave
          title={`Delete ${name}`}
          verb="Delete"
          act={() => Promise.resolve(onFiles(files.filter((file) => file.name !== name)))}
        >
          <p>It is gone from the draft for good.</p>
        </AskButton>
      )}
    </div>
  );
}

function Bench({
  draft,
  params,
  save,
}: {
  draft: Draft;
  params: Params;
  save: (draft: Draft | null) => void;
}): VNode {
  const { arbiter, realm, may } = useSession();
  const { files } = draft;
  const checked = useLoad(
    (options) => arbiter.lab.checkPack({ pack: { files } }, options),
    [files],
    { delayMs: 100 },
  );
  const sound = useRef<CheckPackResponse>();
  if (checked.value?.digest) sound.current = checked.value;
  const broken = checked.value?.digest === "";

  const named = (test: (name: string) => boolean) => files.find(({ name }) => test(name));
  const file =
    named((name) => name === params.file) ?? named((name) => name === "pack.yaml") ?? files[0];
  const text = file && textOf(file);
  const edit = (edited: string) => {
    const content = new TextEncoder().encode(edited);
    save({
      ...draft,
      files: files.map((each) => (each === file ? { name: each.name, content } : each)),
    });
  };
  const [pointAt, setPointAt] = useState<PackProblem>();
  const pick = (problem: PackProblem) => {
    amend({ params: { file: problem.file } });
    setPointAt({ ...problem });
  };

  const actions = (
    <>
      <AskButton
        grave
        title="Discard the draft"
        verb="Discard"
        act={() => {
          go({ screen: "lab" });
          return Promise.resolve(save(null));
        }}
      >
        <p>Your edits are lost, unless you have downloaded or published them.</p>
      </AskButton>
      <button onClick={() => downloadPack(sound.current?.name ?? "", files)}>Download</button>
      <Opener label={may("PushPack") ? "Publish…" : "Compare…"} class="primary" disabled={broken}>
        {(close) => (
          <Publish
            files={files}
            baseDigest={draft.baseDigest}
            onPublished={(baseDigest) => save({ ...draft, baseDigest })}
            onClose={close}
          />
        )}
      </Opener>
    </>
  );
  return (
    <>
      <Heading title={["Lab ", broken && <Tag tone="bad">has errors</Tag>]} actions={actions}>
        A draft of {draft.origin}, kept in this browser
      </Heading>
      {draft.baseDigest && draft.baseDigest !== realm.packDigest && (
        <p class="banner warn">
          The realm has switched packs since this draft began. To build on that change, download the
          draft, discard it, and copy the active pack again.
        </p>
      )}
      <div class="bench">
        <section class="panel source" aria-label="Files">
          <FileBar
            files={files}
            name={file?.name ?? ""}
            onFiles={(files) => save({ ...draft, files })}
          />
          {file && text !== undefined ? (
            <Editor
              key={file.name}
              name={file.name}
              text={text}
              problems={checked.value?.problems}
              pointAt={pointAt}
              onEdit={edit}
            />
          ) : (
            <Empty>
              This file is not UTF-8, so edit it in the program that saved it. It still counts.
            </Empty>
          )}
          {checked.error && <Failure error={checked.error} retry={checked.retry} />}
          {checked.value?.problems[0] && (
            <Problems problems={checked.value.problems} onPick={pick} />
          )}
        </section>
        <section class="panel" aria-label="Results">
          {sound.current ? (
            <Arena files={files} outline={sound.current} params={params} onPick={pick} />
          ) : checked.busy ? (
            <Spinner />
          ) : (
            <Empty>Mend the errors, and the odds will show here.</Empty>
          )}
        </section>
      </div>
    </>
  );
}

export function Lab({ route }: { route: Route }): VNode {
  const { draft, save, unsaved } = useDraft();
  return (
    <>
      {unsaved && (
        <p class="banner bad">This browser cannot keep the draft. Download it before you leave.</p>
      )}
      <Loaded from={draft}>
        {(value) =>
          value ? (
            <Bench draft={value} params={route.params} save={save} />
          ) : (
            <Start onDraft={save} />
          )
        }
      </Loaded>
    </>
  );
}
