import { Button, Group, Stack, Text, Textarea } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { CaselineError, type Form, type JsonObject } from 'caseline/client';
import { lazy, type ReactNode, useRef, useState } from 'react';
import { parseFields, pretty } from '../data/json.js';
import { codeStyles } from '../parts/actions.js';
import { Failure, Notice } from '../parts/answer.js';
import { Boundary } from '../parts/boundary.js';
import { labelAt, namesIn } from './fields.js';
import type { FormHandle } from './form-js.js';

const FormJs = lazy(() => import('./form-js.js'));

interface Props {
  form: Form;
  seen: JsonObject;
  draft?: JsonObject | null;
  isReadOnly?: boolean;
  onChange?(entered: JsonObject): void;
  submitLabel: string;
  onSubmit(entered: JsonObject): Promise<unknown>;
  /** Beside the button. */
  children?: ReactNode;
}

/** A form with its button. Where nobody has designed one, fields can also be given as JSON. */
export function Entry({ form, seen, draft, isReadOnly = false, onChange, submitLabel, onSubmit, children }: Props) {
  const handle = useRef<FormHandle>(null);
  const [drafted] = useState(() => split(draft ?? {}, form));
  const [inForm, setInForm] = useState(drafted.inForm);
  const [others, setOthers] = useState(drafted.others);
  const [opened, setOpened] = useState<{ failure?: Error } | undefined>(form.form ? undefined : {});
  const isShown = form.form !== null && !opened?.failure;
  const takesJson = !isShown || form.source === 'schema';

  const submission = useMutation({
    async mutationFn() {
      const entered = isShown ? await handle.current?.submit() : inForm;
      if (entered) await onSubmit({ ...entered, ...parseFields(others) });
    },
  });

  function change(entered: JsonObject, text: string): void {
    setInForm(entered);
    setOthers(text);
    try {
      onChange?.({ ...entered, ...parseFields(text) });
    } catch {
      // JSON that is being typed is mostly broken. The rest is worth keeping meanwhile.
      onChange?.(entered);
    }
  }

  return (
    <Stack gap="sm">
      {form.instructions && (
        <Text size="sm" c="dimmed" className="prose">
          {form.instructions}
        </Text>
      )}
      {opened?.failure && <Failure error={new Error(`The form cannot be shown: ${opened.failure.message}.`)} />}
      {isShown && (
        <Boundary>
          <FormJs
            ref={handle}
            onOpened={(failure) => setOpened({ failure })}
            form={form}
            seen={seen}
            draft={inForm}
            isReadOnly={isReadOnly}
            onChange={(entered) => change(entered, others)}
          />
        </Boundary>
      )}
      {(takesJson || drafted.others) && (
        <details open={!isShown || drafted.others !== ''}>
          <summary>{isShown ? 'Other fields' : 'Data'}</summary>
          <Textarea
            mt="xs"
            aria-label="Fields as JSON"
            placeholder='{"approved": true}'
            value={others}
            readOnly={isReadOnly}
            autosize
            minRows={3}
            spellCheck={false}
            styles={codeStyles}
            onChange={({ target }) => change(inForm, target.value)}
          />
        </details>
      )}
      {submission.error && <Refusal error={submission.error} form={form} />}
      <Group gap="xs">
        {!isReadOnly && (
          <Button disabled={!opened} loading={submission.isPending} onClick={() => submission.mutate()}>
            {submitLabel}
          </Button>
        )}
        {children}
      </Group>
    </Stack>
  );
}

function split(draft: JsonObject, { form }: Form): { inForm: JsonObject; others: string } {
  const names = namesIn(form);
  const part = (isInForm: boolean) => Object.entries(draft).filter(([name]) => names.has(name) === isInForm);
  return {
    inForm: Object.fromEntries(part(true)),
    others: part(false).length > 0 ? pretty(Object.fromEntries(part(false))) : '',
  };
}

function Refusal({ error, form }: { error: Error; form: Form }) {
  const violations =
    error instanceof CaselineError
      ? (error.details.violations as { path: string; message: string }[] | undefined)
      : undefined;
  if (!violations) return <Failure error={error} />;
  return (
    <Notice tone="bad">
      {violations.map(({ path, message }) => (
        <div key={path + message}>
          <b>{labelAt(form.form, path)}</b> {message}.
        </div>
      ))}
    </Notice>
  );
}
