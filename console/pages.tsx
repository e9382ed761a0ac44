import { lazy } from 'react';
import { Route, Routes } from 'react-router';
import { CasePage } from './cases/case-page.js';
import { CasesPage } from './cases/cases-page.js';
import { StartPage } from './cases/start-page.js';
import { DashboardPage } from './dashboards/dashboard-page.js';
import { BatchPage } from './maintenance/batch-page.js';
import { DeadLetterPage } from './maintenance/dead-letter-page.js';
import { FailingTaskPage, IncidentPage } from './maintenance/failure-page.js';
import { MaintenancePage } from './maintenance/maintenance-page.js';
import { ModelPage, ModelsPage } from './models/model-pages.js';
import { Empty } from './parts/answer.js';
import { PipelinePage } from './pipeline/pipeline-page.js';
import { Page } from './shell/page.js';
import { Shell } from './shell/shell.js';
import { TaskPage } from './work/task-page.js';
import { WorkPage } from './work/work-page.js';

const ModellerPage = lazy(() => import('./modeller/modeller-page.js'));

export function Pages() {
  return (
    <Routes>
      <Route element={<Shell />}>
        <Route index element={<DashboardPage />} />
        <Route path="dashboards/:id" element={<DashboardPage />} />
        <Route path="work" element={<WorkPage />} />
        <Route path="work/:id" element={<TaskPage />} />
        <Route path="cases" element={<CasesPage />} />
        <Route path="cases/new" element={<StartPage />} />
        <Route path="cases/:id/:section?" element={<CasePage />} />
        <Route path="maintenance/:section?" element={<MaintenancePage />} />
        <Route path="maintenance/incidents/:id" element={<IncidentPage />} />
        <Route path="maintenance/retries/:id" element={<FailingTaskPage />} />
        <Route path="maintenance/dead-letters/:id" element={<DeadLetterPage />} />
        <Route path="maintenance/batches/:id" element={<BatchPage />} />
        <Route path="pipeline" element={<PipelinePage />} />
        <Route path="models" element={<ModelsPage />} />
        <Route path="models/:type" element={<ModelPage />} />
        <Route path="modeller" element={<ModellerPage />} />
        <Route
          path="*"
          element={
            <Page title="Not found">
              <Empty>There is no such page.</Empty>
            </Page>
          }
        />
      </Route>
    </Routes>
  );
}
