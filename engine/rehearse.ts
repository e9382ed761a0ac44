import type { CaseState, InlineCall, StepContext, TaskResult, TokenId } from './contract.js';
import type { Model } from './model/model.js';

export function* rehearse(
  _model: Model,
  _state: CaseState,
  _tokenId: TokenId,
  _context: StepContext,
): Generator<InlineCall, void, TaskResult> {}
