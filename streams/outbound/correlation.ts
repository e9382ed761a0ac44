import type { Logger } from 'pino';
import { idPattern } from '../../store/ids.js';
import type { Delivery } from '../feed.js';

const warnEveryMs = 60_000;
const bareId = /^[\s"']*([^\s"']+)[\s"']*$/;

/**
 * Gives the id of the task that a record answers, if any. Other clients and their tools change the case of a header's
 * name, or leave quotes and line ends around its value.
 */
export function correlatorFor(header: string, log: Logger): (record: Delivery) => string | undefined {
  const wanted = header.toLowerCase();
  let quietUntil = 0;

  return ({ topic, partition, offset, headers }) => {
    const values = Object.entries(headers).flatMap(([name, bytes]) => (name.toLowerCase() === wanted ? [bytes] : []));
    if (values.length === 0 && performance.now() >= quietUntil) {
      quietUntil = performance.now() + warnEveryMs;
      log.warn(
        { topic, partition, offset },
        `A record on a reply topic has no header "${header}", so it was passed over. A reply must repeat that header of its request.`,
      );
    }
    return values
      .map((bytes) => bareId.exec(bytes.toString())?.[1]?.toLowerCase() ?? '')
      .find((id) => idPattern.test(id));
  };
}
