import { HandrailError } from '@/core/errors';

export interface EnrollmentToken {
  /** Lets the client pin the root key without trusting the network. */
  rootFingerprint: string;
  secret: string;
}

export function formatEnrollmentToken({ rootFingerprint, secret }: EnrollmentToken): string {
  return `hre_${rootFingerprint}_${secret}`;
}

export function parseEnrollmentToken(token: string): EnrollmentToken {
  const [, rootFingerprint, secret] = /^hre_([0-9a-f]{32})_([\w-]{20,})$/.exec(token.trim()) ?? [];
  if (!rootFingerprint || !secret) {
    throw new HandrailError('invalid', 'That is not a whole enrolment token. Copy it again: it starts with "hre_".');
  }
  return { rootFingerprint, secret };
}
