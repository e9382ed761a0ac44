import '@mantine/core/styles.css';
import '@mantine/notifications/styles.css';
import './styles.css';
import { MantineProvider } from '@mantine/core';
import { Notifications } from '@mantine/notifications';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { HashRouter } from 'react-router';
import { queries } from './data/api.js';
import { Pages } from './pages.js';
import { arrive } from './session/credentials.js';
import { Session } from './session/session.js';
import { contrasts, theme } from './theme.js';

// First, since it takes a token or a code out of the address that the router reads.
const failure = await arrive().then(
  () => undefined,
  (error: Error) => error,
);

createRoot(document.getElementById('console') as HTMLElement).render(
  <MantineProvider theme={theme} cssVariablesResolver={contrasts} forceColorScheme="light">
    <Notifications position="bottom-center" limit={3} />
    <QueryClientProvider client={queries}>
      <Session failure={failure}>
        <HashRouter>
          <Pages />
        </HashRouter>
      </Session>
    </QueryClientProvider>
  </MantineProvider>,
);
