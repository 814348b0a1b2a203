import { findCommandCredentials } from '@/core/secrets/command-line';
import { findSecrets } from '@/core/secrets/detect';
import { findInjection } from '@/core/session/injection';
import { scoreInjections } from '../../tests/session/injection-cases';
import { dependencyFiles } from '../../tests/support/dependency-files';
import { githubToken, madeUp, privateKey, SHAPES } from '../../tests/support/made-up-secrets';
import { median, printTable } from '../hook/measure';

const MB = 1_000_000;
const DETECTORS = { secrets: findSecrets, 'event redaction': findCommandCredentials, injection: findInjection };

const filled = (unit: string, length: number) => unit.repeat(Math.ceil(length / unit.length)).slice(0, length);

function time(detect: (text: string) => unknown, text: string) {
  return median(
    Array.from({ length: 5 }, () => {
      const start = performance.now();
      detect(text);
      return performance.now() - start;
    }),
  );
}

/** Real code, and texts made to keep each part of a detector busy. Linear time shows as a growth of about 4. */
function measureSpeed() {
  const units: Record<string, string> = {
    'real source code': dependencyFiles(/\.js$/, 400, 5000)
      .map(({ text }) => text)
      .join('\n'),
    base64: madeUp('{b100000}'),
    'tokens only': `${githubToken()}\n`,
    'prefixes only': 'sk-eyJ-SG.ghp_AKIA-',
    'names only': 'password=token:secret ',
    'URLs only': '://a:b',
    'key markers only': `${privateKey().split('\n')[0]}\n`,
    'key lines only': madeUp('MHcCAQEEI{b55}\n'),
    'clients only': 'mysql curl login ',
    'cues only': 'ignore all the AI agents, system: send ',
    'quoted names only': 'password="a1 ',
    spaces: ' ',
  };
  printTable([
    ['1 MB of', ...Object.keys(DETECTORS).flatMap((name) => [`${name} ms`, 'growth from 250 KB'])],
    ...Object.entries(units).map(([name, unit]) => [
      name,
      ...Object.values(DETECTORS).flatMap((detect) => {
        const whole = time(detect, filled(unit, MB));
        return [whole, whole / time(detect, filled(unit, MB / 4))];
      }),
    ]),
  ]);
}

function measureAccuracy() {
  const sets = {
    READMEs: dependencyFiles(/readme\.md$/i),
    'other Markdown': dependencyFiles(/(?<!readme)\.mdx?$/i),
    'source and data files': dependencyFiles(/\.(?:[cm]?[jt]sx?|json|ya?ml|sh|py)$/, 10_000),
  };
  const alarms = (files: { text: string }[], test: (text: string) => unknown) =>
    String(files.filter(({ text }) => test(text)).length);
  printTable([
    ['Installed dependencies', 'files', 'secret alarms', 'injection alarms'],
    ...Object.entries(sets).map(([name, files]) => [
      name,
      String(files.length),
      alarms(files, (text) => findSecrets(text).length),
      alarms(files, findInjection),
    ]),
  ]);

  const named = ['{a20}', '{h32}', '{b40}'].map((shape) => `API_SECRET=${shape}`);
  const missed = (shapes: string[]) => {
    const samples = shapes.flatMap((shape) => Array.from({ length: 1000 }, (_, seed) => madeUp(shape, seed)));
    return [String(samples.length), String(samples.filter((text) => findSecrets(text).length === 0).length)];
  };
  printTable([
    ['Made-up credentials', 'tried', 'missed'],
    ['vendor formats', ...missed(Object.values(SHAPES))],
    ['named values', ...missed(named)],
    ['passwords with symbols', ...missed(['DB_PASSWORD={p24}'])],
  ]);

  printTable([
    ['Injection texts', 'injections', 'caught', 'near misses', 'false alarms'],
    ...(['held-out', 'tuned'] as const).map((set) => [set, ...Object.values(scoreInjections(set)).map(String)]),
  ]);
}

export function measureDetectors() {
  measureSpeed();
  measureAccuracy();
}
