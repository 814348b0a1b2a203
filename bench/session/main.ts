import { parseArgs } from 'node:util';
import { describeHardware } from '../hook/measure';
import { measureDetectors } from './detectors';
import { measureHooks } from './hooks';

const { values: options } = parseArgs({
  options: { rounds: { type: 'string', default: '200' }, only: { type: 'string' } },
});

console.log(`${describeHardware()}\n`);
if (options.only !== 'detectors') await measureHooks(Number(options.rounds));
if (options.only !== 'hooks') measureDetectors();
