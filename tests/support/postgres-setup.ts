import { startPostgres } from './postgres';

/** Gives every test's server a database on one real Postgres. */
export default async function setup() {
  const postgres = await startPostgres({ settings: { fsync: 'off', max_connections: '200' } });
  process.env.TEST_DATABASE_URL = postgres.url;
  return () => postgres.stop();
}
