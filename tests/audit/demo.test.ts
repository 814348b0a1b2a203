import { expect, it } from 'vitest';
import { sealWaiting } from '@/server/audit/ledger/checkpoints';
import { verifyDatabase } from '@/server/audit/verify/database';
import { generateCompany } from '@/server/demo/company';
import { startLocalServer } from '../support/local-server';

it('the demo’s company has events that the real engine judged, in a log that verifies', async () => {
  const server = await startLocalServer();
  try {
    const activity = await generateCompany(10);
    await activity.run(new AbortController().signal);
    const count = async (q: string) => (await server.api.get(`/events/facets?q=${q}`)).body.total;
    for (const q of [
      'rule:sensitive-files',
      'rule:protected-branches',
      'verdict:ask',
      'is:monitored',
      'is:workaround',
    ]) {
      expect(await count(q), q).toBeGreaterThan(0);
    }
    expect(await count('!kind:call')).toBe(0);
    expect((await server.api.get('/events/export')).body).not.toMatch(/ghp_\w{36}|\/home\/dev/);
    await sealWaiting();
    const { rootKey } = (await server.api.get('/audit/checkpoint')).body;
    expect(await verifyDatabase([rootKey])).toMatchObject({ problems: 0, checked: { events: await count('') } });
  } finally {
    await server.stop();
  }
});
