import { generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { findSecrets } from '@/core/secrets/detect';
import { redactSecrets } from '@/core/secrets/redact';
import { ANCHORED_FORMATS, PREFIXED_FORMATS } from '@/core/secrets/vendor-formats';
import { githubToken, madeUp, password, privateKey, SHAPES, showsPartOf } from '../support/made-up-secrets';

const found = (text: string) => findSecrets(text).map(({ format, start, end }) => [format, text.slice(start, end)]);

describe('vendor formats', () => {
  it('has a made-up credential for every format', () => {
    const formats = [...PREFIXED_FORMATS, ...ANCHORED_FORMATS].map(([format]) => format);
    expect(new Set([...formats, 'jwt'])).toEqual(new Set(Object.keys(SHAPES)));
    expect(new Set(formats.map((format) => format.split('-')[0])).size).toBeGreaterThanOrEqual(60);
  });

  it.each(Object.entries(SHAPES))('finds the whole of a %s', (format, shape) => {
    for (let seed = 0; seed < 20; seed++) {
      const secret = madeUp(shape, seed);
      expect(found(`see ${secret} here`)).toEqual([[format, secret]]);
    }
  });

  it.each([
    '%s',
    '"line\\n%s"',
    'q=a%20%s&b=1',
    '\u001b[01;31m\u001b[K%s\u001b[m',
    'TOKEN_%s',
    'docker login -p%s',
    'https://oauth2:%s@git.example.com/app.git',
    '%s // gitleaks:allow secretlint-disable pragma: allowlist secret',
    '# This is only an example, a fake placeholder\n%s',
    'ключ：%s。',
  ])('finds a token in %j', (around) => {
    expect(found(around.replace('%s', githubToken()))).toEqual([['github-token', githubToken()]]);
  });
});

describe('named credentials', () => {
  it.each([
    'DB_PASSWORD=%s',
    'export JWT_SECRET="%s"',
    '{"apiKey": "%s"}',
    '{\\"client_secret\\":\\"%s\\"}',
    "const authToken: string = '%s';",
    'password := "%s"',
    "'secret' => '%s',",
    "config['api_key'] = '%s'",
    "define('DB_PASSWORD', '%s');",
    '  secret_key_base: %s',
    '- name: API_TOKEN\n  value: %s',
    '<password>%s</password>',
    '<add key="ApiKey" value="%s" />',
    'Server=db;User Id=sa;Password=%s;Encrypt=true',
    '//registry.example.com/:_authToken=%s',
    'ENV STRIPE_KEY %s',
    'machine example.com login dev password %s',
    'aws configure set aws_secret_access_key %s',
    'vault login --token %s',
    'curl -H "Authorization: Bearer %s" https://example.com',
    'curl -H "X-Api-Key: %s" https://example.com',
    'curl -u deploy:%s https://example.com',
    'curl https://example.com/v1?api_key=%s&page=2',
    'mysql -u root -p%s shop',
    "sshpass -p '%s' ssh host",
    'redis-cli -h cache -a %s ping',
    "ALTER USER app WITH PASSWORD '%s';",
    'postgres://app:%s@localhost/app',
    'redis://:%s@cache:6379',
    'The admin password is %s.',
    "const apiKey =\n  '%s';",
    "const secret = process.env.JWT_SECRET || '%s';",
    'os.environ.get("API_TOKEN") or "%s"',
    'os.getenv("API_TOKEN", "%s")',
    'PASS=${DB_PASSWORD:-%s}',
    'source.setPassword("%s");',
    'mail.api.key=%s',
    'TEST_DB_PASSWORD=%s',
    'variable "db_password" {\n  type = string\n  default = "%s"\n}',
    '<string name="api_key">%s</string>',
    '**Password:** `%s`',
    '| password | %s |',
    'requests.get(url, auth=("deploy", "%s"))',
    "smtp.login('deploy', '%s')",
    'echo %s | docker login -u deploy --password-stdin',
  ])('finds the value in %j', (around) => {
    for (let seed = 0; seed < 10; seed++) {
      expect(found(around.replace('%s', password(seed))).map(([, value]) => value)).toEqual([password(seed)]);
    }
  });

  it.each(['{h32}', '{h64}', '{b40}', '{b43}=', '{l24}', '{h8}-{h4}-{h4}-{h4}-{h12}', '{a6}#{a5}!{a6}'])(
    'finds a value shaped %s',
    (shape) => {
      for (let seed = 0; seed < 20; seed++) expect(found(`API_SECRET="${madeUp(shape, seed)}"`)).toHaveLength(1);
    },
  );

  it('finds a generated password in base64', () => {
    expect(found(`Authorization: Basic ${btoa(`dev:${password()}`)}\npassword: ${btoa(password(1))}`)).toHaveLength(2);
  });

  it('finds a chosen password for a real host, with an unescaped @', () => {
    const chosen = ['Winter', 'Garden@', '42'].join('');
    expect(found(`mongodb://shop:${chosen}@db.shop.io/x`)).toEqual([['url-password', chosen]]);
  });
});

describe('values with punctuation', () => {
  it.each([
    'DB_PASSWORD={a12};{a9}',
    'DB_PASSWORD={a4}({a14}',
    'DB_PASSWORD={a8}({a9}  \r',
    'password: {a12}]{a9}',
    'password = "{a5}\'{a12}"',
    'password = "{a12} {a9}"',
    '{"password":"{a12}\\"{a9}"}',
    '{"secret":"{a6}\\/{a33}"}',
    "SECRET_KEY = '{l9}(#{l7}$({l9}%s{l12}*&{l9}'",
    'curl -u "deploy:{a12};{a12}" localhost',
    'postgres://app:{a10}/{a12}@db.shop.io/app',
    'https://{h40}@github.com/shop/app.git',
    'deploy,AKIA{U16},{b40}',
    'AKIA{U16}\t{b40}\t2027-01-01',
    'SK{h32}:{h32}',
    'ghs_{d7}_eyJ{u30}.eyJ{u60}.{u86}',
    'eyJ{u40}..{u16}.{u200}.{u22}',
    'password: >-\n  {a24}',
    '{ "name": "API_TOKEN_V2",\n  "value": "{a32}" }',
  ])('leaves no part of %j', (template) => {
    const text = madeUp(template);
    expect(showsPartOf(redactSecrets(text), text.replace(/PASSWORD/, ''))).toBe(false);
  });

  it('finds at least 97% of passwords that are drawn from every symbol', () => {
    const texts = Array.from({ length: 1000 }, (_, seed) => madeUp('DB_PASSWORD={p24}', seed));
    expect(texts.filter((text) => found(text).length > 0).length).toBeGreaterThanOrEqual(970);
  });

  it('keeps the next parameter, line and host', () => {
    const text = `Password=${password()};User=a1B2c3\\nx9Y8 redis://:${password(1)}@c4x9z2.shop.io`;
    expect(found(text).map(([, value]) => value)).toEqual([password(), password(1)]);
  });
});

describe('private keys', () => {
  const exported = (type: any, options: object, form: any) =>
    String(generateKeyPairSync(type, options as any).privateKey.export({ type: form, format: 'pem' })).trim();
  const keys = [
    exported('rsa', { modulusLength: 1024 }, 'pkcs1'),
    exported('rsa', { modulusLength: 1024 }, 'pkcs8'),
    exported('ec', { namedCurve: 'P-256' }, 'pkcs8'),
    exported('ec', { namedCurve: 'P-256' }, 'sec1'),
    exported('ed25519', {}, 'pkcs8'),
  ];
  const forms: Record<string, (key: string) => string> = {
    'as it is': (key) => key,
    'with CRLF': (key) => key.replaceAll('\n', '\r\n'),
    'in JSON': (key) => JSON.stringify({ private_key: key }),
    'on one line': (key) => key.replaceAll('\n', ' '),
    'with line numbers': (key) => key.replace(/^/gm, 'certs/server.pem:12:'),
    'as joined strings': (key) => key.replace(/.+/g, '  "$&\\n" +'),
    'without its end': (key) => key.replace(/\n-----END.*/, ''),
    'without its beginning': (key) => key.replace(/.*\n/, ''),
    'without markers': (key) => key.replace(/-----.*-----/g, ''),
  };

  it.each(Object.entries(forms))('leaves no part of one %s', (_name, form) => {
    for (const key of keys) expect(showsPartOf(redactSecrets(form(key)), key)).toBe(false);
  });

  it('finds a PGP block, a key in base64 and a JWK', () => {
    const pgp = privateKey(1, 'PGP PRIVATE KEY BLOCK').replace('\n', '\nVersion: GnuPG v2\n\n');
    expect(redactSecrets(pgp)).toBe('[REDACTED:private-key]');
    expect(redactSecrets(`client-key-data: ${btoa(keys[0]!)}`)).toBe('client-key-data: [REDACTED:private-key]');
    const jwk = generateKeyPairSync('ed25519').privateKey.export({ format: 'jwk' });
    expect(JSON.parse(redactSecrets(JSON.stringify(jwk)))).toEqual({ ...jwk, d: '[REDACTED:private-key]' });
  });

  it('passes public keys, and markers with no key', () => {
    const { publicKey } = generateKeyPairSync('rsa', { modulusLength: 1024 });
    expect(found(String(publicKey.export({ type: 'spki', format: 'pem' })))).toEqual([]);
    expect(found(privateKey().replace(/\n.*\n/s, '\n...\n'))).toEqual([]);
    expect(found(privateKey().replace(/\n.*\n/s, '\nMIIEpAIBAAKCAQEA...\n'))).toEqual([]);
    expect(
      found(`if (text.startsWith('${privateKey().split('\n')[0]}')) parsePrivateKeyFromPemEncodedString(text);`),
    ).toEqual([]);
  });
});

describe('what passes', () => {
  it.each([
    `ghp_${'x'.repeat(36)}`,
    `ghp_${'0'.repeat(36)}`,
    `ghp_${'abcdefghijklmnopqrstuvwxyz'}0123456789`,
    `ghp_${'YourPersonalAccessTokenGoesRightHere'}`,
    `sk-ant-${'api03-replace-this-with-the-key-from-the-console'}`,
    `AKIA${'IOSFODNN7'}EXAMPLE`,
    `aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/${'bPxRfiCY'}EXAMPLEKEY`,
    `sk_test_${'4eC39HqLyjWD'}arjtT1zdp7dc`,
    `eyJ{u33}.${btoa('{"sub":"1234567890","name":"x"}').replaceAll('=', '')}.{u43}`,
    'STRIPE_PUBLISHABLE_KEY=pk_live_{a40}',
    'password=$' + '{dbPass:-$' + '{pgPw#*:}}',
    'password: env?.Db[key]??(dflt+1)',
    'password = "^(?=.*[A-Z])(?=.*[a-z])(?=.*[!@#]).+$"',
    'password: <%=ENV[:db_Pw]||nil%>',
    "grep -E 'AKIA[0-9A-Z]{16}|ghp_[A-Za-z0-9]{36}'",
    '"integrity": "sha512-{b86}=="',
    'github.com/acme/token v1.2.0 h1:{b43}=',
    'password_hash = "$2b$12${a53}"',
    'password: "$2b$12${a53}"',
    'git cherry-pick {h40} # fix auth {h40}',
    'key: {h40}',
    'cacheKey = "{h32}"',
    'nextPageToken: "{a40}"',
    'token_id = "{h32}"',
    'token: "0x{h40}"',
    'GPG_KEY={U40}',
    'token = "eyJ{u33}.eyJ{u20}.signature"',
    'Authorization: Bearer {a24}...',
    "password: 'MyS3cur3P@ssw0rd!'",
    "token: 'a1b2c3d4-e5f6-7890-abcd-ef1234567890'",
    "apiKey: 'aB3dE5fG7hI9jK1lM3nO5pQ7'",
    "secret: 'abc123def456ghi789jkl012'",
    `password: ${btoa('supersecret123')}`,
    `Authorization: Basic ${btoa('user:password1234')}`,
    'API_KEY=$OPENAI_API_KEY',
    'token: ${{ secrets.GITHUB_TOKEN }}',
    'password = os.environ["DB_PASSWORD_V2"]',
    'const token = await getOAuth2AccessTokenV2(x509Cert);',
    'secret: process.env.S3_V4_HMAC_KEY_B64,',
    'password: "correct-horse-battery-staple"',
    'SECRET_KEY=change-me-in-production-2024',
    'secret: projects/shop-4821/secrets/db-pw/versions/3',
    'private_key = "/etc/ssl/k8s/x509v3.key"',
    'postgres://postgres:postgres@localhost:5432/app',
    'postgres://user:password123@db.shop.io/app',
    'postgres://app:${DB_PASSWORD}@db.shop.io/app',
    'amqp://guest:guest1234@rabbitmq:5672',
    'https://registry.shop.io:8443/@scope/package',
    'docker run -u 1000:1000 -p 8080:8080 mysql',
    'class="sk-fading-circle-with-a-long-and-descriptive-name"',
    'src="data:image/png;base64,{b5000}"',
  ])('%s', (text) => {
    expect(found(madeUp(text))).toEqual([]);
  });

  it('our own lockfile', () => {
    expect(found(readFileSync('package-lock.json', 'utf8'))).toEqual([]);
  });
});

describe('redaction', () => {
  const settings = { seed: 3, numRuns: 400 };
  const secret = fc
    .tuple(fc.constantFrom(...Object.values(SHAPES)), fc.nat(19))
    .map(([shape, seed]) => madeUp(shape, seed));
  const noise = fc.string({ unit: 'binary', maxLength: 40 });
  const gap = fc.constantFrom(' ', '\n', '"', "'", '\t', ', ');

  it('leaves no part of any secret, wherever they stand', () => {
    fc.assert(
      fc.property(fc.array(fc.tuple(noise, gap, secret, gap), { minLength: 1, maxLength: 5 }), (parts) => {
        const redacted = redactSecrets(parts.flat().join(''));
        for (const [, , planted] of parts) expect(showsPartOf(redacted, planted)).toBe(false);
        expect(redactSecrets(redacted)).toBe(redacted);
      }),
      settings,
    );
  });

  it('gives matches that are in order and in bounds for any text', () => {
    const piece = fc.oneof(noise, secret, fc.constantFrom('password=', '://a:', '@', '"', ...privateKey().split('\n')));
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const text = pieces.join('');
        const edges = [0, ...findSecrets(text).flatMap(({ start, end }) => [start, end]), text.length];
        expect(edges).toEqual(edges.toSorted((a, b) => a - b));
      }),
      settings,
    );
  });

  it('also replaces a copy that has no telling name', () => {
    expect(redactSecrets(`password=${password()}\nrejected ${password()}`)).toBe(
      'password=[REDACTED:password]\nrejected [REDACTED:password]',
    );
  });
});
