// Starts and times the commands that it is sent. It is plain JavaScript in a process of its own,
// because a fork takes longer the larger the parent is, and that time would be counted as the hook's.
import { spawn } from 'node:child_process';

process.on('message', ({ file, args, options, input }) => {
  const start = performance.now();
  const child = spawn(file, args, options);
  child.stdin.on('error', () => {}).end(input);
  child.stdout.resume();
  child.stderr.resume();
  child.on('close', (code) => process.send({ ms: performance.now() - start, code }));
});
