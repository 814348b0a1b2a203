import { findCommandCredentials } from '@/core/secrets/command-line';
import { redactionMarker } from '@/core/secrets/redact';
import { applyReplacements, occurrences, type Replacement } from './replacements';

const MAX_REMEMBERED = 64;
/** An ordinary word that served as a password, such as `postgres`, is hidden only where it served as one. */
const ORDINARY = /^(?:.{0,5}|[a-z]+|\d+)$/s;

/** Postgres stores neither a NUL nor half a surrogate pair. The length stays, so spans do too. */
export function storable(text: string): string {
  return text.replace(/[\0\p{Surrogate}]/gu, '\uFFFD');
}

/** Finds what must not leave the machine in the strings of one event. A value seen in one is hidden in all. */
export class Scrubber {
  private readonly hidden = new Map<string, string>();

  constructor(private readonly home: string) {}

  hide(value: string, replacement: string): void {
    if (this.hidden.size < MAX_REMEMBERED && !this.hidden.has(value)) this.hidden.set(value, replacement);
  }

  /** The credentials in a text, which are remembered. */
  learn(text: string): Replacement[] {
    return findCommandCredentials(text).map(({ format, start, end }) => {
      const value = text.slice(start, end);
      if (!ORDINARY.test(value)) this.hide(value, redactionMarker(format));
      return { start, end, text: redactionMarker(format) };
    });
  }

  /** Remembered values and the home folder. */
  known(text: string): Replacement[] {
    const homes = this.home.length > 1 ? [this.home, this.home.replaceAll('/', '\\')] : [];
    return [
      ...[...this.hidden].flatMap(([value, replacement]) => occurrences(text, value, replacement)),
      ...homes.flatMap((home) => occurrences(text, home, '~')).filter(({ end }) => !/[\w-]/.test(text.charAt(end))),
    ];
  }

  scrub(text: string, limit: number): string {
    const clean = applyReplacements(text, [...this.learn(text), ...this.known(text)]).text;
    return storable(clean.length > limit ? `${clean.slice(0, limit - 1)}…` : clean);
  }
}
