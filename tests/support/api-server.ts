import { startServerProcess } from './server-process';

/** The real API, jobs and database without the pages, in a process of its own. */
export function startApiServer(env: Record<string, string> = {}) {
  return startServerProcess(['--import', 'tsx', 'tests/support/api-main.ts'], env);
}
