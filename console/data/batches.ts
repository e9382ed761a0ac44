import type { Operations } from 'caseline/client';
import { useNavigate } from 'react-router';
import { api } from './api.js';

export type BatchOrder = Operations['startBatch']['input'];

/** Starts a batch, and goes to its page. */
export function useStartBatch(): (order: BatchOrder) => Promise<void> {
  const navigate = useNavigate();
  return async (order) => {
    const batch = await api.startBatch(order);
    if ('id' in batch) await navigate(`/maintenance/batches/${batch.id}`);
  };
}
