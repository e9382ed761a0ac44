import '@bpmn-io/form-js-viewer/dist/assets/form-js.css';
import '@bpmn-io/form-js-editor/dist/assets/form-js-editor.css';
import { FormEditor as Editor } from '@bpmn-io/form-js-editor';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { pretty } from '../data/json.js';
import { Failure } from '../parts/answer.js';

/** `text` is read once. */
export default function FormEditor({ text, onChange }: { text: string; onChange(text: string): void }) {
  const container = useRef<HTMLDivElement>(null);
  const [first] = useState(text);
  const [failure, setFailure] = useState<Error>();
  const changed = useEffectEvent(onChange);

  useEffect(() => {
    // Without a delay, so that closing it right after a change does not lose that.
    const editor = new Editor({ container: container.current, debounce: false });
    async function open(): Promise<void> {
      await editor.importSchema(JSON.parse(first));
      editor.on('commandStack.changed', () => changed(pretty(editor.saveSchema())));
    }
    open().catch(setFailure);
    return () => editor.destroy();
  }, [first]);

  if (failure) return <Failure error={new Error(`The form cannot be opened: ${failure.message}`)} />;
  return (
    <div className="form-editor">
      <div ref={container} />
    </div>
  );
}
