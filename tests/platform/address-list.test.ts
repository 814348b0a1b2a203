import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isHandrailError } from '@/core/errors';
import { parseAddressList } from '@/server/people/address-list';

const emails = (text: string) => parseAddressList(text).map(({ email }) => email);

test.each([
  'a@example.com\nb@example.com',
  '\uFEFFA@Example.com\r\n\r\n b@example.com \r\n',
  'a@example.com, b@example.com; a@example.com',
  'a@example.com\rb@example.com',
  '"a@example.com"\t"b@example.com"\n,,\n',
  'mailto:a@example.com\u00a0b@example.com',
  'Ops, Dev <a@example.com>; "Two; Dev" <b@example.com>',
  'a@example.com, Dev Two <b@example.com>',
  '\uFEFF"E-mail Address"\r\na@example.com\r\nb@example.com',
  'sep=;\nName;Email\n;;\n"One; Dev";a@example.com\nTwo;b@example.com\n',
  '\n\nid\temail\tnotes\n1\ta@example.com\n2\tb@example.com\t"two\nlines"',
  'Staff export\n# 2 rows\n\nemail,name\na@example.com,"One\nDev"\nb@example.com,Two',
  'email,name\na@example.com,One,,\nb@example.com,Two',
])('reads %j', (text) => {
  expect(emails(text)).toEqual(['a@example.com', 'b@example.com']);
});

test('reads names, roles and teams', () => {
  expect(
    parseAddressList('First name,Last name,Email,Role,Teams\nDe\u0301v,Ops,a@example.com,ADMIN,"web, Data"'),
  ).toEqual([{ email: 'a@example.com', name: 'Dév Ops', role: 'admin', teams: ['web', 'data'] }]);
  expect(parseAddressList('"Ops, Dév" <a@example.com>')[0]!.name).toBe('Ops, Dév');
});

test.each([
  ['a@example.com\n\nb.example.com', 'Line 3: "b.example.com" must be an email address'],
  ['a@example.com,admin', 'Columns need a heading row'],
  ['\nemail,role\na@example.com,boss', 'Line 3: "boss" must be one of admin'],
  ['email,name\n,Nobody', 'Line 2'],
  ['email,name\na@example.com,Ops, Dev', 'Line 2'],
  ['email,name\na@example.com,"Open', 'not valid CSV'],
  [Buffer.from('\uFEFFa@example.com', 'utf16le').toString(), 'not UTF-8'],
  [Buffer.from('Dév <a@example.com>', 'latin1').toString(), 'not UTF-8'],
  [' \n,\n', 'no addresses'],
  ['a@example.com '.repeat(5001), 'the limit is 5000'],
])('refuses list %# with its cause', (text, cause) => {
  expect(() => parseAddressList(text)).toThrow(cause);
});

test('no address is lost, whatever separates them', () => {
  const separator = fc.constantFrom('\n', '\r\n', ', ', ';', '\t', ' ', '\n\n');
  fc.assert(
    fc.property(fc.uniqueArray(fc.tuple(fc.nat(), separator), { minLength: 1, selector: ([id]) => id }), (parts) => {
      const text = parts.map(([id, after]) => `dev-${id}@example.com${after}`).join('');
      expect(emails(text)).toEqual(parts.map(([id]) => `dev-${id}@example.com`));
    }),
    { seed: 1 },
  );
});

test('any text is read or refused with a message', () => {
  const piece = fc.constantFrom('email', 'a@example.com', ',', ';', '"', '<', '>', '\n', ' ', 'role', '__proto__');
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      try {
        return parseAddressList(pieces.join('')).length > 0;
      } catch (error) {
        return isHandrailError(error);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
