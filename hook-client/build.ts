import { execSync } from 'node:child_process';
import { mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { bundleClient, PACKAGE_FOLDER } from './bundle';

await bundleClient();

const [{ filename }] = JSON.parse(execSync('npm pack --json', { cwd: PACKAGE_FOLDER, encoding: 'utf8' }));
const output = join(PACKAGE_FOLDER, '../dist');
mkdirSync(output, { recursive: true });
renameSync(join(PACKAGE_FOLDER, filename), join(output, 'client.tgz'));
