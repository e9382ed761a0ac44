import type { CaseState, Subscription, TokenId } from './contract.js';
import type { Model } from './model/model.js';

export const subscriptionsOf = (_state: CaseState): Subscription[] => [];

export const catchesError = (_model: Model, _state: CaseState, _tokenId: TokenId, _code: string): boolean => false;
