import { chromium, type Locator, type Page } from '@playwright/test';
import config from '../../playwright.config';
import { manyRules } from '../../tests/policy/rules';
import { startServer } from '../../tests/support/server';
import { median, percentile, printTable } from '../hook/measure';

const KEY_GAP_MS = 120;

/** From each key's press to the first task after the next frame, which includes any wait for a busy page. */
const WATCH_KEYS = `
  window.keyTimes = [];
  addEventListener('keydown', ({ timeStamp }) => {
    requestAnimationFrame(() => setTimeout(() => keyTimes.push(performance.now() - timeStamp)));
  }, true);`;

async function typing(page: Page, target: Locator | undefined, text: string) {
  await target?.click();
  await page.evaluate('keyTimes.length = 0');
  await page.keyboard.type(text, { delay: KEY_GAP_MS });
  const times: number[] = await page.evaluate('keyTimes');
  return [median(times), percentile(times, 0.95)];
}

async function measure(page: Page) {
  const start = performance.now();
  await page.goto('/policy/rules');
  await page.getByText('No unpublished changes').waitFor();
  const load = performance.now() - start;
  const filter = await typing(page, page.getByLabel('Filter rules'), 'runs kubectl cluster-2');
  await page.getByRole('link', { name: 'rule-2', exact: true }).click();
  await page.getByLabel('Message').waitFor();
  const playground = await typing(
    page,
    page.getByLabel('Command to try'),
    'cd ops && sudo kubectl --context cluster-2 apply',
  );
  const builder = await typing(
    page,
    page.getByLabel('an argument is', { exact: true }),
    '*production-europe-west-primary*',
  );
  await page.getByRole('link', { name: 'YAML' }).click();
  await page.getByText('No problems.').waitFor();
  await page.getByRole('textbox', { name: 'Policy as YAML' }).press('ControlOrMeta+End');
  const yaml = await typing(page, undefined, '# A comment that is typed at the very end');
  await page.getByRole('button', { name: 'Discard' }).click();
  const discarded = page.waitForResponse(
    (response) => response.request().postData()?.includes('"draft":null') ?? false,
  );
  await page.getByRole('button', { name: 'Discard draft' }).click();
  await discarded;
  return { load, keys: { 'Rule filter': filter, Playground: playground, 'Rule builder': builder, YAML: yaml } };
}

export async function run() {
  const server = await startServer();
  const browser = await chromium.launch(config.use?.launchOptions);
  try {
    const [name, value] = (await server.firstAdmin()).cookie.split('=') as [string, string];
    const context = await browser.newContext({ baseURL: server.url, viewport: { width: 1440, height: 900 } });
    await context.addCookies([{ name, value, url: server.url }]);
    await context.addInitScript(WATCH_KEYS);
    const page = await context.newPage();
    await page.goto('/policy/rules');
    const results = [];
    // The first round warms up the server and the browser.
    for (const count of [10, 10, 1000]) {
      const { version, policy } = (await server.api.get('/policy')).body;
      await server.api.put('/policy', { baseVersion: version, policy: { ...policy, rules: manyRules(count) } });
      results.push(await measure(page));
    }
    const [few, many] = results.slice(1) as [(typeof results)[0], (typeof results)[0]];
    printTable([
      ['Editor, ms', '10 rules: median', '95%', '1,000 rules: median', '95%', 'Ratio of medians'],
      ['Load until live', few.load, '', many.load, '', many.load / few.load],
      ...(Object.keys(few.keys) as (keyof typeof few.keys)[]).map((key) => [
        `${key}, key to frame`,
        ...few.keys[key],
        ...many.keys[key],
        many.keys[key][0]! / few.keys[key][0]!,
      ]),
    ]);
  } finally {
    await browser.close();
    await server.stop();
  }
}
