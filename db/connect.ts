import postgres from 'postgres';
import { HandrailError, messageOf } from '@/core/errors';
import type { Connection } from './client';
import { startEmbedded } from './embedded/start';

const OLDEST_POSTGRES = 15;
const COMMON = { onnotice: (): void => {}, connection: { application_name: 'handrail', TimeZone: 'UTC' } };

export interface DatabaseOptions {
  databaseUrl: string | undefined;
  dataDir: string;
  poolSize: number;
}

export function connect({ databaseUrl, dataDir, poolSize }: DatabaseOptions): Promise<Connection> {
  return databaseUrl ? connectServer(databaseUrl, poolSize) : connectEmbedded(dataDir);
}

async function connectEmbedded(dataDir: string): Promise<Connection> {
  const database = await startEmbedded(dataDir);
  // All connections to PGlite share one session, so a second one, or a renewed one, would mix up results.
  const sql = postgres({
    ...COMMON,
    path: database.socketPath,
    user: 'postgres',
    database: 'postgres',
    ssl: false,
    max: 1,
    max_lifetime: null,
    idle_timeout: 0,
  });
  await sql`set time zone 'UTC'`;
  return {
    sql,
    embedded: true,
    async close(): Promise<void> {
      await sql.end({ timeout: 5 });
      await database.stop();
    },
  };
}

async function connectServer(url: string, poolSize: number): Promise<Connection> {
  const sql = postgres(url, { ...COMMON, max: poolSize, connect_timeout: 10 });
  try {
    const [row] = await sql<{ major: number }[]>`select current_setting('server_version_num')::int / 10000 as major`;
    if (!row || row.major < OLDEST_POSTGRES) {
      throw new Error(`it is Postgres ${row?.major}, and Handrail needs ${OLDEST_POSTGRES} or later`);
    }
  } catch (error) {
    await sql.end({ timeout: 0 });
    const reason = messageOf(error instanceof AggregateError ? error.errors[0] : error);
    const where = `${sql.options.host[0]}:${sql.options.port[0]}/${sql.options.database}`;
    throw new HandrailError('unavailable', `Cannot use the database at ${where} (DATABASE_URL): ${reason}`, {
      cause: error,
    });
  }
  return { sql, embedded: false, close: () => sql.end({ timeout: 5 }) };
}
