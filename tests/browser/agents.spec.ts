import { expect, test } from './fixtures';

test('the policy shows which guards and rules each agent can enforce', async ({ server, pageAs }) => {
  const { version, policy } = (await server.api.get('/policy')).body;
  const rule = { id: 'agents-ask-helm', when: { program: 'agents-helm' }, action: 'ask', message: 'Check first.' };
  await server.api.put('/policy', {
    baseVersion: version,
    policy: { ...policy, rules: [...policy.rules, rule] },
    note: 'Ask',
  });

  const page = await pageAs('admin');
  await page.goto('/policy');
  await page.getByRole('link', { name: 'Agents', exact: true }).click();
  const cellsOf = (name: string) => page.getByRole('row', { name }).getByRole('cell');
  const denies = /^Stricter.*Denies instead of asking/;
  await expect(cellsOf(rule.id)).toHaveText(['Yes', denies, denies, 'Yes']);
  await expect(cellsOf('Secrets on screen')).toHaveText(['Yes', /^No/, /^No/, /^No/]);

  await page.getByRole('link', { name: rule.id }).click();
  await expect(page).toHaveURL(`/policy/rules/${rule.id}`);
});
