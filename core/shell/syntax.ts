import { type ParsedScript, parse } from 'unbash';
import { fromZsh } from './zsh';

/** The only file that names the parser, whose tree changes between major versions. */
export type {
  AndOr,
  ArithmeticExpression,
  Assignment,
  Case,
  Command,
  CompoundList,
  For,
  Function as FunctionNode,
  HereDoc,
  If,
  ParameterExpansionPart,
  ParameterOperation,
  ParsedScript,
  Pipeline,
  PipelineNode,
  Redirection,
  Select,
  Statement,
  TestExpression,
  While,
  Word,
  WordPart,
} from 'unbash';

/**
 * Gives a partial tree with `errors` for broken text. Each substitution carries its own errors.
 * The tree's offsets refer to `source`, which differs from the text if that is zsh.
 */
export function parseScript(text: string): { script: ParsedScript; source: string } {
  // Bash would take zsh's `>!` as a redirection to a file named `!`.
  const source = text.includes('>! ') ? text.replaceAll(' >! ', ' >| ').replaceAll(' >>! ', ' >>  ') : text;
  const script = parse(source);
  if (!script.errors?.length) return { script, source };
  const rewritten = fromZsh(source);
  const retried = rewritten === source ? script : parse(rewritten);
  return retried.errors?.length ? { script, source } : { script: retried, source: rewritten };
}

export const parses = (text: string): boolean => !parseScript(text).script.errors?.length;
