import type { FastifyPluginAsyncTypebox } from '@fastify/type-provider-typebox';
import { type Dashboards, DashboardView, dashboardsFor } from '../dashboards.js';
import { needs } from '../needs.js';
import { problems } from '../problems.js';
import { onlyPage, PageOf } from '../route-parts.js';

const schema = {
  operationId: 'listDashboards',
  summary: "List the project's dashboards that are for the caller",
  response: { 200: PageOf(DashboardView), ...problems },
};

export const dashboardRoutes: FastifyPluginAsyncTypebox<{ dashboards: Dashboards }> = async (app, { dashboards }) => {
  app.get('/v1/dashboards', { schema, config: needs('signed-in') }, async ({ caller }) =>
    onlyPage(dashboardsFor(caller, dashboards)),
  );
};
