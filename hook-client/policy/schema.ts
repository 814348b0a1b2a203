import { policyJsonSchema } from '@/core/policy/json-schema';
import { printJson } from '../cli/output';

export function schema(): void {
  printJson(policyJsonSchema());
}
