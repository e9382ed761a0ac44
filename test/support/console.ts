import { afterAll, expect, onTestFailed, onTestFinished, test } from 'vitest';
import { findChromium, launchBrowser, newTab, screens } from './browser.js';

const canRun = findChromium() !== undefined || process.env.CI === 'true';
if (!canRun) process.stderr.write('\n*** SKIPPING the tests of the console: Chromium is not installed ***\n\n');

export const browserTest = test.runIf(canRun);

/** One browser for a file's tests. Each tab that it opens fails its test by any fault. */
export function useBrowser() {
  let launching: ReturnType<typeof launchBrowser> | undefined;
  afterAll(async () => (await launching)?.close());

  return async function open({ url, token }, path = '/', { screen = screens.laptop, origins = [] } = {}) {
    launching ??= launchBrowser();
    const page = await newTab(await launching, [url, ...origins], screen);
    let text = '';
    onTestFailed(() => console.log(`The page last showed:\n${text}`));
    onTestFinished(async () => {
      text = await page.locator('body').innerText();
      await page.context().close();
      expect(page.faults).toEqual([]);
    });
    if (token) await page.addInitScript((token) => sessionStorage.setItem('caseline.token', token), token);
    await page.goto(`${url}/console/#${path}`);
    return Object.assign(page, {
      press: (name, role = 'button') => page.getByRole(role, { name, exact: typeof name === 'string' }).click(),
      follow: (name) =>
        page
          .getByRole('link', { name, exact: typeof name === 'string' })
          .first()
          .click(),
      shows: (text) => page.getByText(text).first().waitFor(),
      visit: (next: string) => page.goto(`${url}/console/#${next}`),
    });
  };
}
