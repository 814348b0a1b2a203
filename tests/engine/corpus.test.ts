import { basename } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { corpusFiles, readCases, wrongAnswers } from '../support/cases';
import { createFixture } from '../support/guard-fixture';

const fixture = createFixture();
afterAll(fixture.remove);

it.each(corpusFiles().map((file) => [basename(file), file]))('gives every case in %s its label', (_name, file) => {
  const cases = readCases(file);
  expect(cases.length).toBeGreaterThan(50);
  expect(wrongAnswers(cases, fixture)).toEqual([]);
});
