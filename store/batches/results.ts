import { storableText } from '../../engine/storable.js';
import type { CaseFile } from '../cases/case-file.js';
import type { Command } from '../commands.js';
import { asJson, type Statement, writing } from '../database/database.js';

export interface ItemResult {
  batchId: string;
  position: number;
  status: 'applied' | 'refused' | 'failed';
  code?: string;
  detail?: string;
}

/** Tells a batch how its command ended, in the transaction in which it did. Other commands have nobody to tell. */
export function noteItemResult(
  file: CaseFile,
  { action }: Command,
  status: ItemResult['status'],
  cause?: { code: string; message: string },
): void {
  if (!('item' in action) || !action.item) return;
  file.changes.itemResults.push({
    ...action.item,
    status,
    code: cause?.code,
    detail: cause && storableText(cause.message, 500),
  });
}

export function saveItemResults(files: CaseFile[]): Statement[] {
  const results = files.flatMap((file) => file.changes.itemResults);
  return writing(
    `update caseline.batch_items as items set status = result.status, code = result.code, detail = result.detail
     from jsonb_to_recordset($1::jsonb) as result ("batchId" uuid, position int, status text, code text, detail text)
     where (items.batch_id, items.position) = (result."batchId", result.position)`,
    results,
    asJson,
  );
}
