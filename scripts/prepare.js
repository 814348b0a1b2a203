// Brings a checkout to where it can run: installs what is missing and builds what is stale.
import { spawnSync } from 'node:child_process';
import { installIfNeeded, ROOT, unlinkTemporaryClone } from './install.js';

unlinkTemporaryClone();
installIfNeeded();
const { status } = spawnSync(process.execPath, ['--import', 'tsx', 'scripts/build.ts'], {
  cwd: ROOT,
  stdio: 'inherit',
});
if (status !== 0) process.exit(status ?? 1);
