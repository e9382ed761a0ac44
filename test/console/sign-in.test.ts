import { afterAll, expect } from 'vitest';
import { barriersOn } from '../support/browser.js';
import { browserTest, useBrowser } from '../support/console.js';
import { startEmbedded } from '../support/embedded.js';
import { audience, startProvider } from '../support/openid-provider.js';
import { until } from '../support/until.js';

const open = useBrowser();
const provider = await startProvider();
const { api, stop } = await startEmbedded(
  {},
  {
    CASELINE_OIDC_ISSUER: provider.issuer,
    CASELINE_OIDC_AUDIENCE: audience,
    CASELINE_OIDC_CLIENT_ID: 'console',
    CASELINE_OIDC_PARAMETERS: `resource=${audience}`,
  },
);
provider.admitConsole(`${api.url}/console/`, { sub: 'nadia', roles: ['case-worker'] });
afterAll(async () => {
  await stop();
  provider.stop();
});

browserTest(
  'the code flow signs in at a real provider, returns to the page that was asked for, and renews its token',
  async () => {
    const page = await open({ url: api.url }, '/work?view=groups', { origins: [provider.issuer] });
    const tokens = new Set();
    page.on('request', (request) => request.url().includes('/v1/') && tokens.add(request.headers().authorization));
    await page.shows('Sign in to Caseline');
    expect(await barriersOn(page)).toEqual([]);
    await page.press(/Sign in at/);

    await page.getByRole('banner').getByText('nadia').waitFor();
    expect(page.url()).toBe(`${api.url}/console/#/work?view=groups`);
    expect(provider.asked.find((path) => path.startsWith('/auth?'))).toMatch(
      /response_type=code.*code_challenge_method=S256/,
    );
    // Its tokens are so short-lived that each is renewed at once.
    await until(() => tokens.size > 1);
    const fromApi = await fetch(`${api.url}/console/`);
    expect(fromApi.headers.get('set-cookie')).toBeNull();

    const second = await page.context().newPage();
    await second.goto(`${api.url}/console/#/cases`);
    await second.getByRole('heading', { name: 'Cases' }).waitFor();
  },
);

browserTest('the link of caseline dev signs in, and leaves no token in the address', async () => {
  const page = await open({ url: api.url }, `token=${api.token}`);
  await page.getByRole('banner').getByText('admin').waitFor();
  expect(page.url()).not.toContain(api.token);

  await page.press('Sign out');
  await page.shows('Sign in to Caseline');
  expect(await page.evaluate(() => JSON.stringify([localStorage, sessionStorage]))).not.toContain(api.token);
});

browserTest('a wrong token says so, and a key that is revoked leads back to the sign-in', async () => {
  const { id, token } = await api.post('/v1/api-keys', { user: 'leaver', roles: ['case-worker'] });
  const page = await open({ url: api.url }, '/cases');
  await page.getByLabel('Token').fill('guessed');
  await page.press('Sign in with the token');
  await page.getByRole('alert').waitFor();
  await page.getByLabel('Token').fill(` ${token} `);
  await page.press('Sign in with the token');
  await page.shows('There are no cases yet.');

  await api.post(`/v1/api-keys/${id}/revoke`);
  await page.evaluate(() => {
    location.hash = '/work';
  });

  await page.shows('The API key is revoked.');
});
