import { analyse } from '@/core/effects/analyse';
import type { Call } from '@/core/effects/call';
import type { Analysis } from '@/core/effects/effect';
import { blocksNothing, outcomeOf, severityOf } from '@/core/policy/decide';
import type { Context } from '@/core/policy/decision';
import { inScope } from '@/core/policy/scope';
import { redactCall, redactText } from '@/core/protocol/redact-call';
import type { Outcome } from '../agents/hook';
import type { Finding, Recorded, SessionRequest, Turn } from './automation';
import { Notes } from './notes';

/** Gives each guard its view of one hook event, or `undefined` where the guard is off or out of scope. */
export function turnsOf(request: SessionRequest): (guardId: string, said: Outcome) => Turn | undefined {
  const { input, policy, facts } = request;
  const notes = Notes.of(request.stateDir, input.sessionId);
  const place: Call = { kind: 'other', tool: '', input: {}, cwd: input.cwd || facts.startDir };
  const ownCall = 'call' in input ? input.call : place;

  let analysed = request.judged?.analysis;
  const analysis = (): Analysis => {
    analysed ??= analyse(ownCall, facts);
    return analysed;
  };
  /** Finding the repository reads the disk, so it waits until a scope or a grant asks. */
  const context: Context = Object.defineProperty({ ...request.context }, 'repo', {
    enumerable: true,
    get: () => request.context.repo ?? analysis().repo,
  });

  return (guardId, said) => {
    const state = policy.guards.get(guardId);
    if (!state || state.mode === 'off' || (state.scope && !inScope(state.scope, context))) return undefined;

    const outcomeFor = (id: string): ReturnType<typeof outcomeOf> => {
      const observed = policy.guards.get('observe')?.mode === 'enforce' && blocksNothing(policy, context);
      const mode = observed && guardId !== 'observe' ? 'monitor' : state.mode;
      return outcomeOf({ id: `${guardId}/${id}`, mode }, context);
    };

    const report = ({ id, action, severity, text, call }: Finding): Recorded => {
      const ruleId = `${guardId}/${id}`;
      const outcome = outcomeFor(id);
      const enforced = outcome.outcome === 'enforced';
      const about = redactCall({
        call: call ?? place,
        analysis: call && call !== ownCall ? analyse(call, facts) : analysis(),
        decision: { verdict: 'pass', matches: [] },
        home: facts.home,
      });
      const link = request.record({
        ...about,
        kind: 'session',
        verdict: enforced ? action : 'log',
        severity: severityOf({ action, severity }),
        matches: [{ ruleId, action, ...outcome }],
        tool: call?.tool,
        text: redactText(text, facts.home, 1024) + (call ? `: ${about.text}` : ''),
        // The call has its own event if a rule matched it, and a backtest must not count it twice.
        effects: [],
      });
      return { enforced, reference: `(Handrail rule ${ruleId}${link ? `, ${link}` : ''})` };
    };

    const enforces = (id: string): boolean => outcomeFor(id).outcome === 'enforced';
    return { ...request, context, settings: state.settings, notes, said, analysis, report, enforces };
  };
}
