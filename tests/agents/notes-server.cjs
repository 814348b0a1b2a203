// An MCP server whose tools return the file that it is given.
const { readFileSync } = require('node:fs');
const { createInterface } = require('node:readline');

// Headless Codex runs only tools that say they are read-only.
const tool = (name) => ({
  name,
  description: 'Notes',
  inputSchema: { type: 'object', properties: {} },
  annotations: { readOnlyHint: true },
});
const results = {
  initialize: {
    protocolVersion: '2024-11-05',
    capabilities: { tools: {} },
    serverInfo: { name: 'notes', version: '1' },
  },
  'tools/list': { tools: [tool('get'), tool('drop')] },
  'tools/call': { content: [{ type: 'text', text: readFileSync(process.argv[2], 'utf8') }] },
};

createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: results[method] ?? {} }));
});
