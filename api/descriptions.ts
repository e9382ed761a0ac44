import swagger from '@fastify/swagger';
import type { FastifyInstance } from 'fastify';
import { asyncApiOf, type BoundTopic } from '../schemas/asyncapi.js';
import type { Store } from '../store/store.js';
import { needs } from './needs.js';

/** Serves the OpenAPI document of the routes that are added from here on, and the AsyncAPI document of the topics. */
export async function describeRoutes(
  app: FastifyInstance,
  { db, topology }: Store,
  bound: BoundTopic[],
): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Caseline', version: '1' },
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
      security: [{ token: [] }],
    },
  });
  const hidden = () => ({ schema: { hide: true }, config: needs('signed-in') });
  app.get('/openapi.json', hidden(), async () => app.swagger());
  app.get('/asyncapi.json', hidden(), async () => asyncApiOf(db.namespace, topology, bound));
}
