import type * as z from 'zod';

export interface QueryProps {
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

/** A page's filters. A value that makes no sense, from an old or mistyped link, is left out. */
export async function pageQuery<T>(schema: z.ZodType<T>, { searchParams }: QueryProps): Promise<T> {
  const given = Object.entries(await searchParams).filter(([, value]) => value && !value.includes('\0'));
  const faulty = schema.safeParse(Object.fromEntries(given)).error?.issues.map(({ path }) => path[0]) ?? [];
  return schema.parse(Object.fromEntries(given.filter(([name]) => !faulty.includes(name))));
}
