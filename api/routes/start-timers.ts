import { listStartTimers } from '../../store/scheduler/start-timers.js';
import { StartTimerView } from '../../store/shapes/case-types.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import { onlyPage, PageOf, type Routes } from '../route-parts.js';

const schema = {
  operationId: 'listStartTimers',
  summary: 'List the timer start events: when each is due, and why it fails if it does',
  response: { 200: PageOf(StartTimerView), ...problems },
};

export const startTimerRoutes: Routes = async (app, { store: { db } }) => {
  app.get('/v1/start-timers', { schema, config: needs('monitor', 'nothing') }, async ({ access }) =>
    onlyPage(await listStartTimers(db, access.sight('monitor'))),
  );
};
