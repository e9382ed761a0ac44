import type { Grantees } from '../store/rights/rights.types.js';
import type { Widget } from './client/operations.generated.js';

/** A page of the console. With neither `roles` nor `groups` it is for everybody. */
export interface DashboardConfig extends Pick<Grantees, 'roles' | 'groups'> {
  title: string;
  /** Makes it the overview on the page of each case of this type. Only then can it show parts of a case. */
  caseType?: string;
  widgets: Widget[];
}
