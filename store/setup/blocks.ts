// Conditions in plain SQL, so that the printed script does just what `caseline setup` does.

export const when = (condition: string, statements: string): string =>
  `do $setup$ begin if ${condition} then\n${statements}\nend if; end $setup$`;

export const unless = (found: string, statements: string): string => when(`not exists (${found})`, statements);

export const refuseIf = (condition: string, message: string): string =>
  when(condition, `raise exception '${message}';`);

/** Gives the condition a quarter of a minute to end. */
export const refuseIfStill = (condition: string, message: string): string =>
  `do $setup$ begin for try in 1..150 loop
if not (${condition}) then return; end if;
perform pg_sleep(0.1);
end loop; raise exception '${message}'; end $setup$`;
