import { type ParsedScript, parse } from 'unbash';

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

const blank = (text: string): string => ' '.repeat(text.length);

/** zsh forms that bash rejects, each rewritten to bash of the same length so that offsets still hold. */
const FROM_ZSH: [RegExp, (found: string) => string][] = [
  // Glob qualifiers that only filter or sort, as in `*.ts(N)` and `*(.om[1])`. Those that run code are left to fail.
  [/(?<=[*?][\w./-]{0,64})\([./@*^NDLMUacmhdwko\d,[\]+-]{1,16}\)(?=[\s;|&)]|$)/g, blank],
  [/(?<=\s)=\(/g, () => '<('],
  [/&[!|](?=\s|$)/g, () => '& '],
  [/\} always \{/g, () => '};       {'],
];

/** Gives a partial tree with `errors` for broken text. Each substitution carries its own errors. */
export function parseScript(text: string): ParsedScript {
  const script = parse(text);
  if (!script.errors?.length) return script;
  const rewritten = FROM_ZSH.reduce((each, [pattern, rewrite]) => each.replace(pattern, rewrite), text);
  const retried = rewritten === text ? script : parse(rewritten);
  return retried.errors?.length ? script : retried;
}

export const parses = (text: string): boolean => !parseScript(text).errors?.length;
