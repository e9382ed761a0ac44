import { useDocumentVisibility } from '@mantine/hooks';
import { useEffect, useState } from 'react';
import { api, briefly, isRefusal, refresh } from './api.js';

/** Under the minute after which proxies give up. When it passes, the page is read again all the same. */
const waitSeconds = 25;
const restMs = { case: 300, lists: 1500, failed: 2000 };

/** Reads the page again whenever this case changes, or without one, any listed case. Tells whether Caseline answers. */
export function useLive(caseId: string | undefined, isWanted: boolean): boolean {
  const isVisible = useDocumentVisibility() === 'visible';
  const [isConnected, setConnected] = useState(true);

  useEffect(() => {
    if (!isWanted || !isVisible) return;
    const ending = new AbortController();
    const options = { ...briefly, wait: waitSeconds, signal: ending.signal };
    const rest = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

    async function follow(): Promise<void> {
      // The first answer counts as a change, since the page may have been read just before it.
      for (let since: string | undefined; !ending.signal.aborted; ) {
        const answer = await (caseId
          ? api.getCaseRevision({ id: caseId, since }, options)
          : api.getListsRevision({ since }, options)
        ).catch((error) => error);
        if (ending.signal.aborted) return;
        const isRefused = isRefusal(answer);
        setConnected(!(answer instanceof Error) || isRefused);
        if (since === undefined && !isRefused) await rest(restMs.case);
        if (!(answer instanceof Error) || isRefused) await refresh();
        if (isRefused) return;
        since = answer.revision;
        await rest(since === undefined ? restMs.failed : restMs[caseId ? 'case' : 'lists']);
      }
    }
    void follow();
    return () => ending.abort();
  }, [caseId, isWanted, isVisible]);

  return isConnected;
}
