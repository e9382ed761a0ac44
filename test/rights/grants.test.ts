import { readFileSync } from 'node:fs';
import fastify from 'fastify';
import { describe, expect, test } from 'vitest';
import { guardRoutes } from '../../api/guard.js';
import { needs } from '../../api/needs.js';
import { loadProject } from '../../cli/project.js';
import { caseRights, generalRights } from '../../store/rights/rights.js';
import { model } from '../engine/model-builder.js';
import { temporaryFolder } from '../support/folders.js';

describe("a project's rights", () => {
  const load = (rights: string, permit = model('permit').end()) =>
    loadProject(
      temporaryFolder({
        'caseline.config.js': `export default { models: ['permit.bpmn'], rights: ${rights} };`,
        'permit.bpmn': permit.xml(),
      }),
    );

  test('load if all that they name exists', async () => {
    expect((await load(`{ permit: { read: { groups: ['a'] } } }`)).config.rights).toHaveProperty('permit');
  });

  test('load though their model has an error, so that `check` can report it', async () => {
    const broken = model('permit').to('nowhere');

    expect(await broken.findings()).not.toEqual([]);
    expect((await load('{ permit: { read: {} } }', broken)).config.rights).toHaveProperty('permit');
  });

  test.each([
    [`{ permt: { read: {} } }`, /case type "permt".*Did you mean "permit"\?/],
    [`{ claim: { read: {} } }`, /case type "claim".*Add its file to "models"/],
    [`{ permit: { reed: {} } }`, /rights.permit names the right "reed".*Did you mean "read"\?/],
    [`{ permit: { deploy: {} } }`, /the right "deploy".*Choose from read, /],
    [`{ permit: { read: { roles: ['caseworker'] } } }`, /role "caseworker".*Did you mean "case-worker"\?/],
    [`{ permit: { read: { role: ['auditor'] } } }`, /rights.permit.read may not have "role"/],
    [`{ permit: { read: ['auditor'] } }`, /rights.permit.read must be object/],
    [`{ permit: { read: undefined } }`, /rights.permit.read must be object/],
    [`{ permit: undefined }`, /rights.permit must be object/],
    [`{ permit: { read: { roles: ['outsider'] } } }`, /grants "read" to outsiders/],
  ])('are refused as %s', async (rights, cause) => {
    await expect(load(rights)).rejects.toThrow(cause);
  });
});

test.each([
  [undefined, 'GET /new declares no right'],
  [needs('read', 'case'), '/new is about a case, and has no ":id"'],
])('a route with the config %j fails at the start', (config, cause) => {
  const app = fastify();
  guardRoutes(app, {}, () => {});

  expect(() => app.get('/new', { config }, () => ({}))).toThrow(cause);
});

test('docs/reference/access.md shows the rights that each role has', () => {
  const [table] = readFileSync('docs/reference/access.md', 'utf8').match(/^\| Right .*?\|\n$/ms);
  const lines = table.match(/^\| (Right|`).*/gm);
  const [[, , ...roles], ...rows] = lines.map((line) =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );

  const documented = rows.map(([right, , ...marks]) => [right.slice(1, -1), roles.filter((_, index) => marks[index])]);

  expect(Object.fromEntries(documented)).toEqual({ ...caseRights, ...generalRights });
});
