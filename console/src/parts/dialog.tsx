import { newRequestId } from "arbiter-client";
import type { ComponentChildren, VNode } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useAction } from "../load";
import { Input, submitted } from "./fields";
import { Failure } from "./states";

export function Dialog(props: {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing it gives the focus back to the button that opened it.
    return () => element?.close();
  }, []);
  return (
    <dialog
      ref={dialog}
      class={props.wide ? "wide" : undefined}
      aria-labelledby={id}
      onClose={props.onClose}
    >
      <h2 id={id}>{props.title}</h2>
      {props.children}
    </dialog>
  );
}

export interface AskProps {
  title: string;
  /** On the button that does it. */
  verb: string;
  /** It cannot be undone. */
  grave?: boolean;
  wide?: boolean;
  disabled?: boolean;
  /** `field` reads the form. The id is the same again after an answer that was lost. */
  act: (field: (name: string) => string, requestId: string) => Promise<void>;
  children?: ComponentChildren;
}

/** Asks before a change, and stays open with the cause if that fails. */
export function Ask(props: AskProps & { onClose: () => void }): VNode {
  const { busy, error, run } = useAction();
  const requestId = useRef("");
  const act = async (field: (name: string) => string) => {
    if (!error?.unanswered) requestId.current = newRequestId();
    await props.act(field, requestId.current);
    props.onClose();
  };
  return (
    <Dialog title={props.title} wide={props.wide} onClose={props.onClose}>
      <form
        class="stack"
        onSubmit={(event) => {
          const field = submitted(event);
          run(() => act(field));
        }}
      >
        {props.children}
        {error && <Failure error={error} />}
        <div class="actions">
          <button type="button" onClick={props.onClose}>
            Cancel
          </button>
          <button
            class={props.grave ? "danger" : "primary"}
            disabled={props.disabled}
            aria-busy={busy}
          >
            {busy ? "Working…" : props.verb}
          </button>
        </div>
      </form>
    </Dialog>
  );
}

/** A button that opens a dialog. */
export function Opener(props: {
  label: string;
  /** For a screen reader, where the label alone would not tell it from its neighbours. */
  fullLabel?: string;
  class?: string;
  disabled?: boolean;
  children: (close: () => void) => ComponentChildren;
}): VNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button
        class={props.class}
        aria-label={props.fullLabel}
        disabled={props.disabled}
        onClick={() => setOpen(true)}
      >
        {props.label}
      </button>
      {open && props.children(() => setOpen(false))}
    </>
  );
}

/** A button that opens an `Ask`. In a table's row it is `small`. */
export function AskButton({ small, ...ask }: AskProps & { small?: boolean }): VNode {
  return (
    <Opener
      label={`${ask.verb}…`}
      fullLabel={small ? ask.title : undefined}
      class={small ? "link" : undefined}
    >
      {(close) => <Ask {...ask} onClose={close} />}
    </Opener>
  );
}

export function Reason(): VNode {
  return (
    <Input
      label="Reason"
      name="reason"
      required
      pattern=".*\S.*"
      maxLength={512}
      placeholder="For the staff log"
    />
  );
}
