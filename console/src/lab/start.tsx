import type { VNode } from "preact";
import { useAction, useLoad } from "../load";
import { Heading, Panel } from "../parts/layout";
import { Failure, Loaded } from "../parts/states";
import { Upload } from "../parts/upload";
import { useSession } from "../session";
import type { Draft } from "./draft";

export function Start({ onDraft }: { onDraft: (draft: Draft) => void }): VNode {
  const { arbiter, realm } = useSession();
  const { busy, error, run } = useAction();
  const listed = useLoad((options) => arbiter.lab.listTemplates({}, options), []);
  const copyActive = async () => {
    const { digest, files } = await arbiter.lab.exportPack({ digest: realm.packDigest });
    onDraft({ origin: "the active pack", baseDigest: digest, files });
  };
  return (
    <>
      <Heading title="Lab">
        Change rules and numbers, and see the exact odds as you type. Nothing goes live until you
        publish.
      </Heading>
      <Panel title="Start from your game">
        <div class="actions start">
          <button class="primary" aria-busy={busy} onClick={() => run(copyActive)}>
            Copy the active pack
          </button>
          <Upload onFiles={(files) => onDraft({ origin: "an upload", files })} />
        </div>
        {error && <Failure error={error} />}
      </Panel>
      <Panel title="Or from a template">
        <Loaded from={listed}>
          {({ templates }) => (
            <div class="templates">
              {templates.map(({ name, summary, files }) => (
                <button onClick={() => onDraft({ origin: `the template ${name}`, files })}>
                  <b>{name}</b> <span>{summary}</span>
                </button>
              ))}
            </div>
          )}
        </Loaded>
      </Panel>
    </>
  );
}
