// npm run bench -- studio [matcher|backtest|editor]. The last two need `npm run build` first.
import { describeHardware } from '../hook/measure';

const PARTS: Record<string, () => Promise<{ run(): Promise<void> }>> = {
  matcher: () => import('./matcher'),
  backtest: () => import('./backtest'),
  editor: () => import('./editor'),
};

console.log(`${describeHardware()}\n`);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
  if (!PARTS[name]) throw new Error(`There is no part "${name}". Choose from: ${Object.keys(PARTS).join(', ')}.`);
  await (await PARTS[name]()).run();
}
