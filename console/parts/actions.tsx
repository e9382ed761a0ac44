import { Button, type ButtonProps, Group, Modal, Stack, Textarea } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';
import { CaselineError } from 'caseline/client';
import type { ReactNode, SubmitEvent } from 'react';
import { refresh } from '../data/api.js';
import { pretty } from '../data/json.js';
import { Failure } from './answer.js';

export const announce = (message: string): void => void notifications.show({ message, color: 'green', role: 'status' });

export function complain(error: Error): void {
  notifications.show({
    title: error.message,
    message: error instanceof CaselineError && error.fix,
    color: 'red',
    autoClose: 12_000,
  });
}

/** For a repair: its answer comes when it has had its effect, so the page then shows that. */
export const applied = { wait: 5 };

interface Props<Given> {
  label: string;
  run(given: Given): Promise<unknown>;
  /** What to say when it has worked. */
  done?: string;
  isMain?: boolean;
  size?: ButtonProps['size'];
}

function useAction<Given>({ run, done }: Props<Given>, onError?: (error: Error) => void) {
  return useMutation({
    mutationFn: run,
    onError,
    onSuccess: () => void (done && announce(done)),
    onSettled: () => void refresh(),
  });
}

export function Action(props: Props<void>) {
  const action = useAction(props, complain);
  return (
    <Button
      size={props.size ?? 'xs'}
      variant={props.isMain ? 'filled' : 'default'}
      loading={action.isPending}
      onClick={() => action.mutate()}
    >
      {props.label}
    </Button>
  );
}

/** An action that asks first. `run` gets the named fields among its children, which stay as typed if it fails. */
export function DialogAction({
  isDrastic,
  children,
  ...props
}: Props<Record<string, string>> & { isDrastic?: boolean; children: ReactNode }) {
  const action = useAction(props);
  const [isOpen, { open, close }] = useDisclosure(false, { onOpen: action.reset });

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    action.mutate(Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>, {
      onSuccess: close,
    });
  }

  return (
    <>
      <Button size={props.size ?? 'xs'} variant={props.isMain ? 'filled' : 'default'} onClick={open}>
        {props.label}…
      </Button>
      <Modal opened={isOpen} onClose={close} title={props.label} size="lg" closeOnClickOutside={false}>
        <form onSubmit={submit}>
          <Stack>
            {children}
            {action.error && <Failure error={action.error} />}
            <Group justify="flex-end" gap="xs">
              <Button variant="default" onClick={close}>
                Back
              </Button>
              <Button type="submit" color={isDrastic ? 'red.9' : undefined} loading={action.isPending}>
                {props.label}
              </Button>
            </Group>
          </Stack>
        </form>
      </Modal>
    </>
  );
}

export const codeStyles = { input: { fontFamily: 'var(--mantine-font-family-monospace)', fontSize: 13 } };

/** For a dialog. It is called `json`. */
export function JsonField({
  label,
  description,
  initial = {},
}: {
  label: string;
  description?: string;
  initial?: unknown;
}) {
  return (
    <Textarea
      name="json"
      label={label}
      description={description}
      defaultValue={pretty(initial)}
      autosize
      minRows={4}
      maxRows={18}
      spellCheck={false}
      styles={codeStyles}
      data-autofocus
    />
  );
}
