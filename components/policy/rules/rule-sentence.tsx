'use client';

import { Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Select } from '@/components/ui/inputs';
import { oneOrList, withEffect } from '@/core/policy/authoring/condition-rows';
import { type Problem, within } from '@/core/policy/check/problem';
import { listOf } from '@/core/policy/condition';
import { ACTIONS, type Action, type Condition, type Rule } from '@/core/policy/schema';
import { ACTION_PHRASES } from '@/core/policy/sentence';
import { ScopeRows } from '../parts/scope-rows';
import { SentenceRow } from '../parts/sentence-row';
import { ConditionRows, EffectSelect } from './condition-rows';

type Part = 'when' | 'unless';

export interface RuleFormProps {
  rule: Rule;
  problems: Problem[];
  onChange(rule: Rule): void;
}

/** A rule as one sentence: do this, when an agent does that, unless…, for whom. */
export function RuleSentence({ rule, problems, onChange }: RuleFormProps): ReactNode {
  const setPart = (part: Part, conditions: Condition[]): void =>
    onChange({ ...rule, [part]: conditions.length > 0 ? oneOrList(conditions) : undefined });
  const blocks = (['when', 'unless'] as const).flatMap((part) =>
    listOf(rule[part]).map((condition, at) => ({ part, at, condition })),
  );
  const blank = withEffect({}, blocks[0]?.condition.effect);

  const more = (['when', 'unless'] as const).map((part) => (
    <Button key={part} variant="ghost" size="sm" onClick={() => setPart(part, [...listOf(rule[part]), blank])}>
      <Plus aria-hidden />
      {part === 'when' ? 'Or when' : 'Unless'}
    </Button>
  ));

  return (
    <div className="grid grid-cols-1 gap-2">
      {blocks.map(({ part, at, condition }, place) => {
        const own = within(Array.isArray(rule[part]) ? [part, at] : [part], problems);
        const change = (changed: Condition): void => setPart(part, listOf(rule[part]).with(at, changed));
        const lead = part === 'unless' ? 'unless' : 'or';
        return (
          <fieldset key={`${part} ${at}`} aria-label={`${part} ${at + 1}`} className="grid min-w-0 grid-cols-1 gap-2">
            <SentenceRow lead={place === 0 ? undefined : lead} problems={own.filter(({ path }) => path.length === 0)}>
              {place === 0 && (
                <Select
                  aria-label="Action"
                  value={rule.action}
                  onChange={(event) => onChange({ ...rule, action: event.target.value as Action })}
                >
                  {ACTIONS.map((action) => (
                    <option key={action} value={action}>
                      {ACTION_PHRASES[action]}
                    </option>
                  ))}
                </Select>
              )}
              <span className="text-muted leading-8">{part === 'when' ? 'when an agent' : 'it'}</span>
              <EffectSelect condition={condition} onChange={change} />
              {(part === 'unless' || listOf(rule.when).length > 1) && (
                <Button
                  variant="ghost"
                  size="icon"
                  className="mt-0.5 ml-auto"
                  aria-label={`Remove ${part} ${at + 1}`}
                  onClick={() => setPart(part, listOf(rule[part]).toSpliced(at, 1))}
                >
                  <Trash2 />
                </Button>
              )}
            </SentenceRow>
            <ConditionRows condition={condition} problems={own} onChange={change}>
              {place === blocks.length - 1 && more}
            </ConditionRows>
          </fieldset>
        );
      })}
      <ScopeRows
        scope={rule.scope}
        problems={within(['scope'], problems)}
        onChange={(scope) => onChange({ ...rule, scope })}
      />
    </div>
  );
}
