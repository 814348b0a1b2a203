import type { DrizzleQueryError } from 'drizzle-orm';
import { pino, stdSerializers, stdTimeFunctions } from 'pino';
import type { Log } from './log';

/** Drizzle's message quotes a failed query's parameters, which may be hashes or event text. */
function serialiseError(error: Error): unknown {
  const isQueryError = 'query' in Object(error) && 'params' in Object(error);
  if (!isQueryError) return stdSerializers.err(error);
  const { query, cause } = error as DrizzleQueryError;
  return { type: 'QueryError', query: query.slice(0, 2000), message: cause?.message, stack: cause?.stack };
}

/** One JSON object a line, on standard output. */
export function createLog(level: string): Log {
  return pino({
    level,
    base: undefined,
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (label) => ({ level: label }) },
    serializers: { err: serialiseError },
  });
}
