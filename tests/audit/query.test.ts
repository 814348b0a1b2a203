import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { complete, typingAt } from '@/core/audit/complete';
import { formatQuery, parseQuery, queryFor, toggleFilter } from '@/core/audit/query';
import { parseRange } from '@/core/audit/time-range';
import { isHandrailError } from '@/core/errors';

const text = (value: string, negated = false) => ({ negated, text: value });
const field = (name: string, values: string[], negated = false) => ({
  field: name,
  negated,
  values: values.map((value) => ({ text: value, wildcard: value.includes('*') })),
});

describe('the search language', () => {
  it.each([
    ['rm -rf', [text('rm'), text('-rf')]],
    ['"git push" !force -"dry run"', [text('git push'), text('force', true), text('dry run', true)]],
    ['"echo ""hi"""', [text('echo "hi"')]],
    ['C:\\Users 100% a_b "x\\"', [text('C:\\Users'), text('100%'), text('a_b'), text('x\\')]],
    [
      'https://example.com localhost:3000 HEAD:main',
      [text('https://example.com'), text('localhost:3000'), text('HEAD:main')],
    ],
    ['Verdict:DENY,ask', [field('verdict', ['deny', 'ask'])]],
    [
      '!team:[web, "data eng"] -repository:git.example.com/*',
      [field('team', ['web', 'data eng'], true), field('repo', ['git.example.com/*'], true)],
    ],
    ['  ', []],
  ])('reads %s', (query, terms) => expect(parseQuery(query)).toEqual(terms));

  it.each([
    ['verdct:deny', 'There is no field "verdct"'],
    ['verdict:blocked', 'takes deny, ask, warn, log, pass'],
    ['rule: x', 'needs a value'],
    ['rule:a,', 'after each comma'],
    ['rule:[a b]', 'closing bracket'],
    ['"open', 'quote is not closed'],
    ['rule:a OR rule:b', 'use a list'],
    ['helm OR rule:b', 'use a list'],
    ['NOT agent:codex', 'Put ! before'],
    ['a\0', 'NUL'],
    ['a '.repeat(21), 'at most 20 terms'],
  ])('refuses %j and says why', (query, message) => expect(() => parseQuery(query)).toThrow(message));

  const pieces = fc.constantFrom(
    'rule:',
    'verdict:',
    'deny',
    ' ',
    '"',
    '!',
    '-',
    ',',
    '[',
    ']',
    '*',
    'a',
    ':',
    '\\',
    'OR',
  );

  it('either refuses a query or reads it back the same from its own writing', () => {
    fc.assert(
      fc.property(fc.string({ unit: pieces, maxLength: 12 }), (query) => {
        let terms;
        try {
          terms = parseQuery(query);
        } catch (error) {
          return void expect(isHandrailError(error)).toBe(true);
        }
        expect(parseQuery(formatQuery(terms))).toEqual(terms);
      }),
      { seed: 1, numRuns: 3000 },
    );
  });

  it('keeps any value as text in a query that is built for it', () => {
    fc.assert(
      fc.property(fc.string({ unit: pieces, minLength: 1 }), (branch) => {
        expect(parseQuery(queryFor({ branch }))).toEqual([
          { field: 'branch', negated: false, values: [{ text: branch, wildcard: false }] },
        ]);
      }),
      { seed: 1, numRuns: 500 },
    );
  });

  it.each([
    ['helm', 'deny', false, 'helm verdict:deny'],
    ['verdict:deny helm', 'ask', false, 'verdict:deny,ask helm'],
    ['verdict:deny,ask', 'deny', false, 'verdict:ask'],
    ['verdict:deny', 'deny', true, '!verdict:deny'],
  ])('toggles a facet in %s', (query, value, negated, result) => {
    expect(formatQuery(toggleFilter(parseQuery(query), 'verdict', value, negated))).toBe(result);
  });
});

describe('a time range', () => {
  const now = Date.UTC(2027, 0, 10);

  it('takes ages, dates and zoned times', () => {
    expect(parseRange({ from: '2d', to: '2027-01-09T02:00:00+02:00' }, now)).toEqual({
      from: Date.UTC(2027, 0, 8),
      to: Date.UTC(2027, 0, 9),
    });
  });

  it.each(['yesterday', '2027-02-30', '2027-01-09T02:00', '01/02/2027'])('refuses %s', (from) => {
    expect(() => parseRange({ from }, now)).toThrow('is not a time');
  });
});

describe('a suggestion', () => {
  it.each([
    ['helm !ver|', 'verdict', 'helm !verdict:|'],
    ['repo:sh|', 'git.example.com/shop', 'repo:git.example.com/shop |'],
    ['-team:web,d|a helm', 'data eng', '-team:web,"data eng"| helm'],
  ])('completes %s', (before, choice, after) => {
    const query = before.replace('|', '');
    const done = complete(query, typingAt(query, before.indexOf('|'))!, choice);
    expect(done).toEqual({ query: after.replace('|', ''), caret: after.indexOf('|') });
  });

  it('is not offered inside a phrase', () => expect(typingAt('"git ru', 7)).toBeUndefined());
});
