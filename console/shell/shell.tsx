import { AppShell, Burger, Button, Group, NavLink, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { Activity, FolderOpen, Inbox, LayoutDashboard, PencilRuler, Workflow, Wrench } from 'lucide-react';
import { useRef } from 'react';
import { Link, Outlet, useLocation } from 'react-router';
import { keptWork, mayDrop } from '../modeller/kept-work.js';
import { Boundary } from '../parts/boundary.js';
import { signOut } from '../session/credentials.js';
import { useMe } from '../session/session.js';
import logo from './logo.svg';

/** A place with rights is shown to whoever has one of them. */
const places = [
  { path: '/', label: 'Dashboards', Icon: LayoutDashboard },
  { path: '/work', label: 'Work', Icon: Inbox },
  { path: '/cases', label: 'Cases', Icon: FolderOpen },
  { path: '/maintenance', label: 'Maintenance', Icon: Wrench, rights: ['inspect'] },
  { path: '/pipeline', label: 'Pipeline', Icon: Activity, rights: ['monitor'] },
  { path: '/models', label: 'Models', Icon: Workflow, rights: ['inspect', 'deploy'] },
  { path: '/modeller', label: 'Modeller', Icon: PencilRuler, rights: ['deploy'] },
];

export function Shell() {
  const me = useMe();
  const [isOpen, { toggle, close }] = useDisclosure();
  const [, area = '', subject] = useLocation().pathname.split('/');
  const main = useRef<HTMLElement>(null);
  const here = area === 'dashboards' ? '/' : `/${area}`;

  return (
    <AppShell
      header={{ height: 48 }}
      navbar={{ width: 176, breakpoint: 'sm', collapsed: { mobile: !isOpen } }}
      padding="md"
    >
      <AppShell.Header>
        <Group h="100%" px="md" gap="sm" wrap="nowrap">
          <Button className="skip" size="xs" onClick={() => main.current?.focus()}>
            Skip to the page
          </Button>
          <Burger opened={isOpen} onClick={toggle} hiddenFrom="sm" size="sm" aria-label="Menu" aria-expanded={isOpen} />
          <img src={logo} alt="" width={24} />
          <Text fw={650}>Caseline</Text>
          <Text size="sm" c="dimmed" ml="auto" truncate>
            {me.tenant === 'caseline' ? me.user : `${me.user} · ${me.tenant}`}
          </Text>
          <Button variant="subtle" size="compact-sm" flex="none" onClick={() => mayDrop(keptWork(me)) && signOut()}>
            Sign out
          </Button>
        </Group>
      </AppShell.Header>
      <AppShell.Navbar p="xs" aria-label="Main">
        {/* Off the screen, its links must not take the keyboard's focus. */}
        <Stack gap={2} visibleFrom={isOpen ? undefined : 'sm'}>
          {places
            .filter(({ rights }) => rights?.some((right) => me.rights.includes(right)) ?? true)
            .map(({ path, label, Icon }) => (
              <NavLink
                key={path}
                component={Link}
                to={path}
                label={label}
                leftSection={<Icon size={17} />}
                aria-current={path === here ? 'page' : undefined}
                onClick={close}
                bdrs="md"
              />
            ))}
        </Stack>
      </AppShell.Navbar>
      <AppShell.Main ref={main} tabIndex={-1}>
        <Boundary key={`${area}/${subject}`}>
          <Outlet />
        </Boundary>
      </AppShell.Main>
    </AppShell>
  );
}
