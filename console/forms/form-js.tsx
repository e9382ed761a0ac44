import '@bpmn-io/form-js-viewer/dist/assets/form-js.css';
import './form-js.css';
import { FeelersTemplating, Form as Viewer } from '@bpmn-io/form-js-viewer';
import type { Form, JsonObject } from 'caseline/client';
import { type Ref, useEffect, useEffectEvent, useImperativeHandle, useRef } from 'react';
import { isSame } from '../data/json.js';
import { enteredIn } from './entered.js';

export interface FormHandle {
  /** Nothing if the form has faults, which it then shows. */
  submit(): Promise<JsonObject | undefined>;
}

interface Props {
  form: Form;
  seen: JsonObject;
  /** Read only when the form opens, and when `seen` changes. */
  draft: JsonObject;
  isReadOnly: boolean;
  onChange(entered: JsonObject): void;
  /** With the cause, if it cannot be shown. */
  onOpened(failure?: Error): void;
  ref: Ref<FormHandle>;
}

const [settlingMs, mostRounds] = [60, 10];

/** A text view is Markdown, and form-js would take the data in it for Markdown and HTML too. Only it passes `strict`. */
class DataAsText extends FeelersTemplating {
  override evaluate(template: string, context = {}, options: Parameters<FeelersTemplating['evaluate']>[2] = {}) {
    const sanitizer = (value: unknown) =>
      `${value ?? ''}`.replace(/[!-/:-@[-`{-~]/g, (mark) => `&#${mark.charCodeAt(0)};`);
    return super.evaluate(template, context, 'strict' in options ? { ...options, sanitizer } : options);
  }
}

export default function FormJs({ form, seen, draft, isReadOnly, onChange, onOpened, ref }: Props) {
  const container = useRef<HTMLDivElement>(null);
  const open = useRef<{ viewer: Viewer; entered(): JsonObject }>(undefined);
  const tellOpened = useEffectEvent(onOpened);
  const latestDraft = useEffectEvent(() => draft);
  const changed = useEffectEvent(onChange);

  useEffect(() => {
    const viewer = new Viewer({
      container: container.current,
      // Else nothing would be kept of a text until its writer pauses. The option is missing from its types.
      ...{ debounce: false },
      properties: { textLinkTarget: '_blank' },
      additionalModules: [{ templating: ['type', DataAsText] }],
    });
    const opened = { ...seen, ...latestDraft() };
    function entered(): JsonObject {
      const { data: current, initialData: initial } = viewer._getState();
      return enteredIn({ seen, opened, initial, current, submitted: viewer._getSubmitData() }, form);
    }
    // Only a person's own doing counts. Defaults and computed fields must not start the task for whoever looks at it.
    let last: JsonObject | undefined;
    const touch = () => (last ??= entered());
    const element = container.current;
    for (const type of ['pointerdown', 'keydown', 'beforeinput']) element?.addEventListener(type, touch, true);
    viewer.on('changed', () => {
      const now = last && entered();
      if (!now || isSame(last, now)) return;
      last = now;
      changed(last);
    });
    open.current = { viewer, entered };
    viewer.importSchema(structuredClone(form.form), opened).then(() => tellOpened(), tellOpened);
    return () => {
      for (const type of ['pointerdown', 'keydown', 'beforeinput']) element?.removeEventListener(type, touch, true);
      viewer.destroy();
    };
  }, [form, seen]);

  useEffect(() => {
    const viewer = open.current?.viewer;
    if (viewer && !!viewer._getState().properties.readOnly !== isReadOnly) viewer.setProperty('readOnly', isReadOnly);
  });

  useImperativeHandle(ref, () => ({
    async submit() {
      // A computed field follows the one that it reads a frame later, and may itself be read by another.
      let last: JsonObject | undefined;
      for (let round = 0; round < mostRounds && open.current && !isSame(last, open.current.entered()); round++) {
        last = open.current.entered();
        await new Promise((resolve) => setTimeout(resolve, settlingMs));
      }
      if (!open.current) return undefined;
      if (Object.keys(open.current.viewer.submit().errors).length === 0) return open.current.entered();
      requestAnimationFrame(() =>
        container.current?.querySelector<HTMLElement>('.fjs-has-errors :is(input, textarea, select)')?.focus(),
      );
      return undefined;
    },
  }));

  return <div ref={container} className="form-js" />;
}
