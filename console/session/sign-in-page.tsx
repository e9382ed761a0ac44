import { Button, Center, Checkbox, Divider, Group, Paper, PasswordInput, Stack, Title } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { SubmitEvent } from 'react';
import { Failure } from '../parts/answer.js';
import logo from '../shell/logo.svg';
import { keepToken, providers, signInAt } from './credentials.js';

export function SignInPage({ failure }: { failure?: Error | null }) {
  const redirect = useMutation({ mutationFn: signInAt });
  const shown = redirect.error ?? failure;

  function withToken(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    keepToken(`${form.get('token')}`.trim(), form.has('stay') ? 'on this device' : 'in this tab');
    location.reload();
  }

  return (
    <Center component="main" mih="100vh" p="md">
      <Paper withBorder p="xl" w={420}>
        <Stack>
          <Group gap="sm">
            <img src={logo} alt="" width={32} />
            <Title>Sign in to Caseline</Title>
          </Group>
          {shown && <Failure error={shown} />}
          {providers.map((provider) => (
            <Button
              key={provider.issuer + provider.clientId}
              loading={redirect.isPending}
              onClick={() => redirect.mutate(provider)}
            >
              Sign in at{' '}
              {providers.length > 1 ? provider.issuer.replace(/^\w+:\/\//, '') : new URL(provider.issuer).host}
            </Button>
          ))}
          {providers.length > 0 && <Divider label="or" />}
          <form onSubmit={withToken}>
            <Stack>
              <PasswordInput
                name="token"
                label="Token"
                description="An API key, or the token that caseline dev prints."
                required
                withAsterisk={false}
                pattern="\s*[!-~]+\s*"
              />
              <Checkbox name="stay" label="Stay signed in on this device" />
              <Button type="submit" variant={providers.length > 0 ? 'default' : 'filled'}>
                Sign in with the token
              </Button>
            </Stack>
          </form>
        </Stack>
      </Paper>
    </Center>
  );
}
