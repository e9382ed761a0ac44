import kafkajs from 'kafkajs';
import { maxBatchBytes, registerCodecs } from '../../streams/kafka/compression.js';
import type { Dice } from '../../test/engine/random/dice.js';
import { mutateBytes, randomBytes, several } from './mutate.js';
import { demand, demandNamed } from './oracles.js';
import { packers, zstdSample } from './packers.js';

registerCodecs();
const codecs = kafkajs.CompressionCodecs as unknown as Record<
  number,
  () => { decompress(packed: Buffer): Promise<Buffer> }
>;

async function unpack(type: number, packed: Buffer): Promise<Buffer | undefined> {
  try {
    return await codecs[type]?.().decompress(packed);
  } catch (error) {
    demandNamed(`${error}`);
    return undefined;
  }
}

/** With repeats near and far, and runs of one byte. */
function compressible(dice: Dice): Buffer {
  const pieces = [...several(dice, 5, () => randomBytes(dice, 90)), Buffer.alloc(1 + dice.below(600), 7)];
  return Buffer.concat([dice.pick(pieces), Buffer.of(1), ...several(dice, 20, () => dice.pick(pieces))]);
}

export async function fuzzCompression(dice: Dice): Promise<string> {
  const type = 1 + dice.below(4);
  const name = ['gzip', 'snappy', 'lz4', 'zstd'][type - 1];
  const own = compressible(dice);
  const { plain, packed } =
    type === 4 && dice.oneIn(2) ? zstdSample : { plain: own, packed: packers[type]?.(dice, own) as Buffer };
  if (dice.oneIn(4)) {
    demand((await unpack(type, packed))?.equals(plain), `What ${name} has packed does not come back.`, packed);
    return 'round trips';
  }
  const isCut = dice.oneIn(4);
  const damaged = isCut ? packed.subarray(0, dice.below(packed.length)) : mutateBytes(dice, packed);
  const unpacked = await unpack(type, damaged);
  if (!unpacked) return 'refused';
  // gzip's members and Java's blocks may end anywhere, so a cut can pass. It must add nothing.
  if (isCut) demand(unpacked.equals(plain.subarray(0, unpacked.length)), `${name} makes up what was cut off.`, damaged);
  demand(unpacked.length <= maxBatchBytes, `${name} unpacks more than the limit.`);
  await unpack(type, packed);
  demand((await unpack(type, damaged))?.equals(unpacked), `What ${name} gives depends on the batch before.`, damaged);
  return 'read';
}
