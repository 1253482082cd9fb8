// A pack beside the active one, before it takes that one's place.

import type { CheckPackResponse, PackChange } from "arbiter-client";
import type { VNode } from "preact";
import type { PackFile } from "../files";
import { useLoad } from "../load";
import type { Source } from "../matchup";
import { Ask } from "../parts/dialog";
import { Problems } from "../parts/problems";
import { Empty, Loaded } from "../parts/states";
import { useSession } from "../session";
import { counted, shortDigest } from "../words";
import { Balance } from "./balance";

function Change({ change: { path, before, after, lines } }: { change: PackChange }): VNode {
  const toneOf = (line: string) => ({ "+": "added", "-": "removed" })[line.charAt(0)];
  return (
    <li>
      <code>{path}</code> {before && <del>{before}</del>} {after && <ins>{after}</ins>}
      {lines.length > 0 && (
        <pre>
          {lines.map((line) => (
            <div class={toneOf(line)}>{line}</div>
          ))}
        </pre>
      )}
    </li>
  );
}

export function Comparison({ pack, outline }: { pack: Source; outline: CheckPackResponse }): VNode {
  const { arbiter, realm } = useSession();
  const againstDigest = realm.packDigest;
  const diff = useLoad(
    (options) => arbiter.lab.diffPacks({ pack, againstDigest }, options),
    [outline.digest, againstDigest],
  );
  return (
    <Loaded from={diff}>
      {({ changes, changesLeftOut }) =>
        changes.length === 0 ? (
          <Empty>This is the pack that the realm runs.</Empty>
        ) : (
          <>
            <h3>{counted(changes.length + changesLeftOut, "change")} from the active pack</h3>
            <ul class="changes scroll" tabIndex={0}>
              {changes.map((change) => (
                <Change change={change} />
              ))}
              {changesLeftOut > 0 && <li>And {counted(changesLeftOut, "more change")}.</li>}
            </ul>
            <h3>Effect on balance</h3>
            <Balance pack={pack} outline={outline} changes={changes} />
          </>
        )
      }
    </Loaded>
  );
}

/** What a switch to the pack would do to what players have. */
export function Harm({ checked }: { checked: CheckPackResponse }): VNode {
  const { arbiter } = useSession();
  const trial = useLoad(
    (options) => arbiter.realms.pushPack({ pack: checked.pack, validateOnly: true }, options),
    [checked.digest],
  );
  return (
    <Loaded from={trial}>
      {({ warnings }) =>
        warnings
          .filter((warning) => !/(^|: )warning: /.test(warning))
          .map((warning) => <p class="banner warn">{warning}</p>)
      }
    </Loaded>
  );
}

export function Publish(props: {
  files: PackFile[];
  baseDigest?: string;
  onPublished?: (digest: string) => void;
  onClose: () => void;
}): VNode {
  const { arbiter, realm, may, done } = useSession();
  const pack = { files: props.files };
  // The switch is refused if another has come between the review and the click.
  const loading = useLoad(
    async (options) => ({
      expectedDigest: realm.packDigest,
      checked: await arbiter.lab.checkPack({ pack, withPack: true }, options),
    }),
    [],
  );
  const { checked, expectedDigest } = loading.value ?? {};
  return (
    <Ask
      wide
      title={`Publish to ${realm.realmId}`}
      verb="Publish"
      disabled={!may("PushPack") || !checked?.pack || checked.digest === realm.packDigest}
      onClose={props.onClose}
      act={async () => {
        const { digest } = await arbiter.realms.pushPack({ pack: checked?.pack, expectedDigest });
        props.onPublished?.(digest);
        done(`The realm now runs ${shortDigest(digest)}.`);
      }}
    >
      <Loaded from={loading}>
        {({ checked }) => (
          <>
            {!checked.pack && (
              <p class="banner bad">The pack has errors. Mend them, and try again.</p>
            )}
            {props.baseDigest && props.baseDigest !== realm.packDigest && (
              <p class="banner warn">
                The realm has switched packs since this draft began. Publishing it takes those
                changes back.
              </p>
            )}
            <Problems problems={checked.problems} files={props.files} />
            {checked.pack && <Comparison pack={pack} outline={checked} />}
            {checked.pack && may("PushPack") && <Harm checked={checked} />}
          </>
        )}
      </Loaded>
      <p class="quiet">
        {may("PushPack")
          ? "Players get it within 2 seconds. You can roll back under Packs."
          : "Only an admin can publish."}
      </p>
    </Ask>
  );
}
