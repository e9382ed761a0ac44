import { logEntryOf } from '../process-log.js';
import type { Effect } from './model.js';
import type { Reading } from './reading.js';
import { readSetting } from './setting.js';
import { optional, TEXT } from './setting-types.js';
import { attribute, type XmlElement } from './xml.js';

const IS_PUBLIC = { 'caseline:log': false, 'caseline:publicLog': true };

export const LOG_PARTS = Object.keys(IS_PUBLIC).map((name) => `@${name}`);

/** The lines that an element adds to the timeline when it completes. */
export function readLog(id: string, xml: XmlElement, reading: Reading): Effect[] {
  return Object.entries(IS_PUBLIC).flatMap(([setting, isPublic]): Effect[] => {
    const source = attribute(xml, setting);
    if (source === undefined) return [];
    const textIn = readSetting({ id, setting }, source, optional(TEXT), reading);
    return [
      (environment) => {
        const entry = logEntryOf(textIn(environment) ?? '', isPublic);
        if (entry) environment.run.log(environment.token, [entry]);
      },
    ];
  });
}
