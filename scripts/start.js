import './prepare.js';

// npm passes a signal only to the shell between it and this process, and some shells die without passing it on.
if (process.env.npm_lifecycle_script?.includes('start.js')) {
  const parent = process.ppid;
  setInterval(() => process.ppid === parent || process.kill(process.pid, 'SIGTERM'), 200).unref();
}

await import('../dist/server/main.js');
