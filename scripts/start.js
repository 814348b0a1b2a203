import './prepare.js';

await import('../dist/server/main.js');
