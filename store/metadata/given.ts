import { derivedPartOf, limitPassedBy, type Metadata, type Model } from '../../engine/index.js';
import { Refusal } from '../refusal.js';

// Checks of the metadata that callers give. Each throws a `Refusal`.

export function checkLimits(metadata: Metadata): void {
  const limit = limitPassedBy(metadata);
  if (!limit) return;
  throw new Refusal(
    'DATA_TOO_LARGE',
    `The case would have ${limit}.`,
    'Metadata travels with every case event. Keep in it only what lists show, and the rest in the dossier.',
  );
}

/** It would be overwritten in silence. */
export function checkNotDerived(model: Model, given: Metadata): void {
  const part = derivedPartOf(model.metadata, given);
  if (!part) return;
  throw new Refusal(
    'METADATA_DERIVED',
    `Case type "${model.id}" derives ${part} from the dossier.`,
    'Leave it out, and set the fields of the dossier that it comes from.',
  );
}
