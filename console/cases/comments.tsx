import { Checkbox, Group, Stack, Text, Textarea } from '@mantine/core';
import type { Case } from 'caseline/client';
import { useState } from 'react';
import { api } from '../data/api.js';
import { useCaseTypes, usePages } from '../data/reads.js';
import { Action, DialogAction } from '../parts/actions.js';
import { Empty } from '../parts/answer.js';
import { Paged } from '../parts/rows.js';
import { Tag } from '../parts/tag.js';
import { When } from '../parts/time.js';
import { useMe } from '../session/session.js';

export function Comments({ found: { id, type, erasedAt } }: { found: Case }) {
  const me = useMe();
  const mayComment = useCaseTypes().may('comment', type) && !erasedAt;
  const pages = usePages('listComments', { id, limit: 100 });
  return (
    <Stack>
      <Paged pages={pages}>
        {(comments) =>
          comments.length === 0 ? (
            <Empty>Nobody has commented.</Empty>
          ) : (
            comments.map(({ id: commentId, author, text, visibility, createdAt }) => (
              <article key={commentId}>
                <Group gap="xs">
                  <b className="prose">{author}</b>
                  <Text span size="xs" c="dimmed">
                    <When at={createdAt} />
                  </Text>
                  {mayComment && visibility === 'public' && <Tag tone="warn">public</Tag>}
                  {mayComment && author === me.user && (
                    <DialogAction
                      size="compact-xs"
                      label="Remove"
                      isDrastic
                      run={() => api.removeComment({ id, commentId })}
                    >
                      <Text size="sm">Its text goes for good. That there was a comment stays in the timeline.</Text>
                    </DialogAction>
                  )}
                </Group>
                <div className="prose">{text}</div>
              </article>
            ))
          )
        }
      </Paged>
      {mayComment && <NewComment id={id} />}
    </Stack>
  );
}

function NewComment({ id }: { id: string }) {
  const [text, setText] = useState('');
  const [isPublic, setPublic] = useState(false);
  async function add(): Promise<void> {
    if (text.trim() === '') throw new Error('Write a comment first.');
    await api.addComment({ id, text, visibility: isPublic ? 'public' : 'internal' });
    setText('');
    setPublic(false);
  }
  return (
    <Stack gap="xs">
      <Textarea
        label="New comment"
        autosize
        minRows={2}
        maxLength={10_000}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
      <Group justify="space-between">
        <Checkbox
          size="xs"
          label="Show it to the applicant too"
          checked={isPublic}
          onChange={({ target }) => setPublic(target.checked)}
        />
        <Action isMain label="Comment" run={add} />
      </Group>
    </Stack>
  );
}
