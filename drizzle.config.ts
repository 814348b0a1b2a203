import { defineConfig } from 'drizzle-kit';

// The partitioned event table lives outside `schema`: drizzle-kit cannot express partitions.
export default defineConfig({
  dialect: 'postgresql',
  casing: 'snake_case',
  schema: './db/schema/*.ts',
  out: './db/migrations',
});
