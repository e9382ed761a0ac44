import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { chromium, type Page } from 'playwright-core';
import { until } from './until.js';

export const screens = { laptop: { width: 1366, height: 850 }, phone: { width: 390, height: 800 } };

export function findChromium(): string | undefined {
  // The first is the same engine without a browser around it, and is a quarter quicker.
  const names = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];
  const search = [...names.map((name) => `command -v ${name}`), 'true'].join(' || ');
  return process.env.CHROMIUM ?? (`${execFileSync('sh', ['-c', search])}`.trim() || undefined);
}

export function launchBrowser() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error('Chromium is not on the PATH. Install it, or name it in CHROMIUM.');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

/** A tab with a storage of its own. `faults` gathers what no page may do: fail, break its policy, or ask another host. */
export async function newTab(browser, origins: string[], screen = screens.laptop) {
  const context = await browser.newContext({
    viewport: screen,
    locale: 'en-GB',
    timezoneId: 'UTC',
    reducedMotion: 'reduce',
  });
  const page: Page = await context.newPage();
  page.setDefaultTimeout(45_000);
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
  page.on('request', (request) => {
    const url = request.url();
    if (/^http/.test(url) && !origins.some((origin) => url.startsWith(`${origin}/`))) faults.push(`Asked for ${url}`);
  });
  return Object.assign(page, { faults });
}

/** Waits until nothing on the page is loading. */
export async function settled(page: Page): Promise<void> {
  await page.locator('h1').waitFor();
  await until(() =>
    page.evaluate(async () => {
      // One thing that has loaded may only then begin to load another.
      for (let frame = 0; frame < 6; frame++) {
        if (document.querySelector('[aria-busy=true]')) return false;
        await new Promise(requestAnimationFrame);
      }
      return true;
    }),
  );
}

const axe = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

/** What axe finds serious or critical, and whether the page is wider than its screen. */
export async function barriersOn(page: Page): Promise<string[]> {
  if (!(await page.evaluate('!!window.axe'))) await page.evaluate(axe);
  return page.evaluate(async () => {
    const { violations } = await window.axe.run({ resultTypes: ['violations'] });
    const { scrollWidth, clientWidth } = document.documentElement;
    return [
      ...violations
        .filter(({ impact }) => impact === 'serious' || impact === 'critical')
        .flatMap(({ id, nodes }) => nodes.slice(0, 3).map(({ html }) => `${id}: ${html.slice(0, 200)}`)),
      ...(scrollWidth > clientWidth ? [`It is ${scrollWidth} pixels wide.`] : []),
    ];
  });
}
