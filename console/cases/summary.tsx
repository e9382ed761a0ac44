import { Anchor } from '@mantine/core';
import type { Case } from 'caseline/client';
import type { ReactNode } from 'react';
import { useCaseTypes } from '../data/reads.js';
import { Facts } from '../parts/facts.js';
import { CaseLink, modelPath, To } from '../parts/links.js';
import { dateOf, When } from '../parts/time.js';
import { inWords } from '../parts/words.js';

type Fact = [string, ReactNode];

export function Summary({ found }: { found: Case }) {
  const types = useCaseTypes();
  const {
    id,
    type,
    version,
    businessKey,
    createdAt,
    updatedAt,
    metadata: { labels = {}, people = {}, links = [] },
  } = found;
  const model = `${types.nameOf(type)}, version ${version}`;
  return (
    <Facts
      of={[
        ['Business key', businessKey],
        ...Object.entries(people).map(([part, users]): Fact => [inWords(part), users.join(', ')]),
        ...Object.entries(labels).map(([name, value]): Fact => [inWords(name), value]),
        // The API admits only http and https.
        ...links.map(
          ({ relation, caseId, url, title }): Fact => [
            inWords(relation),
            caseId ? (
              <CaseLink key={caseId} id={caseId} />
            ) : (
              <Anchor key={url} href={url} target="_blank" rel="noreferrer">
                {title ?? url}
              </Anchor>
            ),
          ],
        ),
        ['Started', dateOf(createdAt)],
        ['Changed', <When key="changed" at={updatedAt} />],
        [
          'Model',
          types.may('inspect', type) ? (
            <To key="model" path={`${modelPath(type)}?version=${version}`}>
              {model}
            </To>
          ) : (
            model
          ),
        ],
        ['Id', id],
      ]}
    />
  );
}
