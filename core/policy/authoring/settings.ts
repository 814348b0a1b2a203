import * as z from 'zod';
import type { Guard } from '../catalogue/guard';
import type { SettingMeta } from '../check/guard';

/** The part of JSON Schema that guards' settings use. */
export interface Setting extends SettingMeta {
  type?: 'string' | 'number' | 'integer' | 'boolean' | 'array' | 'object';
  default?: unknown;
  enum?: string[];
  items?: Setting;
  properties?: Record<string, Setting>;
}

/** A guard's settings as plain data, for the dashboard's forms and the manual. */
export function settingsOf(guard: Guard): Record<string, Setting> {
  return (z.toJSONSchema(guard.settings, { io: 'input' }) as Setting).properties ?? {};
}

/** Of what a guard stops or allows, the phrases start with a capital and the rest are commands. */
export function isCommand(sample: string): boolean {
  return !/^[A-Z][^A-Z_=]/.test(sample);
}
