import { Button, Modal, NativeSelect, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { Message } from 'caseline/client';
import { api } from '../data/api.js';
import { often, usePages, useRead } from '../data/reads.js';
import { useUrlFilter } from '../data/url-filter.js';
import { Action, DialogAction } from '../parts/actions.js';
import { Answer } from '../parts/answer.js';
import { Data } from '../parts/facts.js';
import { Lines, PagedRows } from '../parts/rows.js';
import { When } from '../parts/time.js';
import { caseColumn, type Scope, useRepairs } from './scope.js';

const statuses = [
  { value: 'unmatched', label: 'Unmatched: nothing waited for them' },
  { value: 'buffered', label: 'Buffered: still looking for a case' },
  { value: 'expired', label: 'Expired in the buffer' },
] as const;

export function Messages(scope: Scope) {
  const { params, change } = useUrlFilter();
  const status = statuses.find(({ value }) => value === params.get('status'))?.value ?? 'unmatched';
  const repairs = useRepairs(({ messageId: id, status }: Message) =>
    status === 'buffered' ? (
      <DialogAction label="Discard" isDrastic run={() => api.discardMessage({ id })} done="It is discarded.">
        <Text size="sm">No case will get it.</Text>
      </DialogAction>
    ) : (
      <Action label="Send again" run={() => api.resendMessage({ id })} done="A copy is sent." />
    ),
  );
  return (
    <>
      <NativeSelect
        aria-label="Status of the messages"
        maw={320}
        data={statuses}
        value={status}
        onChange={({ target }) => change({ status: target.value })}
      />
      <PagedRows
        pages={usePages('listMessages', { ...scope, status }, often)}
        keyOf={({ messageId }) => messageId}
        empty={`No message is ${status}.`}
        columns={[
          {
            title: 'Message',
            cell: (message) => (
              <Lines below={[message.kind, `from ${message.sentBy}`, message.reason].filter(Boolean).join(' · ')}>
                <Payload of={message} />
              </Lines>
            ),
          },
          { title: 'Key', cell: ({ correlationKey }) => correlationKey },
          caseColumn(scope, 'wide'),
          { title: 'Received', kind: 'wide', cell: ({ receivedAt }) => <When at={receivedAt} /> },
          repairs,
        ]}
      />
    </>
  );
}

function Payload({ of: { messageId, name } }: { of: Message }) {
  const [isOpen, { open, close }] = useDisclosure();
  const message = useRead('getMessage', { id: messageId }, { enabled: isOpen });
  return (
    <>
      <Button variant="transparent" size="compact-sm" p={0} fw={400} maw={120} onClick={open}>
        {name}
      </Button>
      <Modal opened={isOpen} onClose={close} title={`Payload of “${name}”`} size="lg">
        <Answer to={message}>{({ payload }) => <Data value={payload} />}</Answer>
      </Modal>
    </>
  );
}
