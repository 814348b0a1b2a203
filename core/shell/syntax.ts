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

/** Gives a partial tree with `errors` for broken text. Each substitution carries its own errors. */
export function parseScript(text: string): ParsedScript {
  return parse(text);
}
