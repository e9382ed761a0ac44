import { writeFileSync } from 'node:fs';
import { avroTypes } from './avro-types.js';

writeFileSync('schemas/records.generated.ts', avroTypes());
