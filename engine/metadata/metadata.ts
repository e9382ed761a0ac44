export type CaseLink = { relation: string; caseId: string };
export type OutsideLink = { relation: string; url: string; title?: string };
export type Link = CaseLink | OutsideLink;

/** What every case type has alike. It is published with each event, unlike the dossier. */
export interface Metadata {
  title?: string;
  labels?: Record<string, string>;
  /** User ids by their part in the case, such as applicant. */
  people?: Record<string, string[]>;
  links?: Link[];
}

export const METADATA_LIMITS = {
  /** Of a label, a part or a relation. */
  nameLength: 100,
  /** Of a title, or a label's value. */
  textLength: 500,
  userLength: 255,
  urlLength: 2000,
  labels: 50,
  parts: 20,
  usersInPart: 100,
  links: 100,
  /** All of it, as JSON. That leaves room in a case event for its 100 steps. */
  bytes: 64 * 1024,
} as const;

/** Any other scheme could run as code in the browser of someone who follows the link. */
export const isWebAddress = (url: string): boolean => /^https?:\/\/[^\s\p{Cc}]+$/iu.test(url) && URL.canParse(url);
