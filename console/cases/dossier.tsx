import type { Case, JsonObject } from 'caseline/client';
import { useState } from 'react';
import { api } from '../data/api.js';
import { isSame, parseFields } from '../data/json.js';
import { once, useCaseTypes, useRead } from '../data/reads.js';
import { applied, DialogAction, JsonField } from '../parts/actions.js';
import { Empty, Loading } from '../parts/answer.js';
import { Data } from '../parts/facts.js';

export function Dossier({ found: { type, version, dossier } }: { found: Case }) {
  const { data, isPending } = useRead('getCaseType', { type, version }, once);
  if (isPending) return <Loading />;
  const schema = data?.dossierSchema;
  return Object.keys(dossier).length === 0 ? (
    <Empty>The dossier is empty.</Empty>
  ) : (
    <Data value={dossier} schema={schema} />
  );
}

/** What differs between two dossiers, as an operator's edit or correction says it. */
export const editBetween = (before: JsonObject, after: JsonObject) => ({
  dossier: Object.fromEntries(Object.entries(after).filter(([name, value]) => !isSame(before[name], value))),
  remove: Object.keys(before).filter((name) => !Object.hasOwn(after, name)),
});

/** Only the fields that differ are sent, so that what others have changed meanwhile stays. */
export function EditDossier({ found: { id, type, status, dossier } }: { found: Case }) {
  const types = useCaseTypes();
  const isOperator = types.may('repair', type);
  if (status !== 'active' || !(isOperator || types.may('edit', type))) return null;

  async function save({ json = '', opened = '' }: Record<string, string>) {
    const before = parseFields(opened);
    const edit = editBetween(before, parseFields(json));
    return isOperator
      ? api.editDossier({ id, ...edit }, applied)
      : api.patchDossier({ id, etag: '*', patch: patchFor(before, edit) });
  }
  return (
    <DialogAction label="Edit the dossier" run={save} done="The dossier is changed.">
      <Opened dossier={dossier} />
      <JsonField
        label="Dossier"
        initial={dossier}
        description={isOperator ? 'This passes the lock, and enters the history under your name.' : undefined}
      />
    </DialogAction>
  );
}

/** Remembers the dossier as it was when the dialog opened. */
function Opened({ dossier }: { dossier: JsonObject }) {
  const [opened] = useState(() => JSON.stringify(dossier));
  return <input type="hidden" name="opened" value={opened} />;
}

/** It fails if one of its fields has changed since. */
function patchFor(before: JsonObject, { dossier, remove }: ReturnType<typeof editBetween>): JsonObject[] {
  return [...Object.keys(dossier), ...remove].flatMap((name): JsonObject[] => {
    const path = `/${name.replaceAll('~', '~0').replaceAll('/', '~1')}`;
    const [was, value] = [before[name], dossier[name]];
    return [
      ...(was === undefined ? [] : [{ op: 'test', path, value: was }]),
      value === undefined ? { op: 'remove', path } : { op: 'add', path, value },
    ];
  });
}
