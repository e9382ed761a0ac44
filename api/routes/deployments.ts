import Type from 'typebox';
import { deploy } from '../../store/deployments/deploy.js';
import { digestOf } from '../../store/digest.js';
import { DeploymentView } from '../../store/shapes/deployments.js';
import { deskHeaders } from '../desk.js';
import { Exactly, Name } from '../field-shapes.js';
import { problems } from '../problems.js';
import type { Routes } from '../route-parts.js';
import { takeUploads, uploadsOf } from '../uploads.js';

const schema = {
  operationId: 'deploy',
  summary:
    'Deploy one BPMN or DMN file as the body, or several with their resources as multipart/form-data: all or none',
  headers: deskHeaders.perform,
  querystring: Exactly({ name: Type.Optional(Name) }),
  response: { 200: DeploymentView, 201: DeploymentView, ...problems },
};

export const deploymentRoutes: Routes = async (app, { store, desk }) => {
  app.post('/v1/deployments', { schema, ...takeUploads(app, store) }, async (request, reply) => {
    const { uploads } = await uploadsOf(request, request.query.name);
    const digests = uploads.map(({ bytes }) => digestOf(bytes));
    const deployment = await desk.perform(request, await deploy(store, uploads, request.caller.user), digests);
    return reply.code(deployment.changed ? 201 : 200).send(deployment);
  });
};
