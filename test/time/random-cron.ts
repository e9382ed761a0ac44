/** A field's text, and its meaning worked out without the parser. */
export interface Field<Value> {
  readonly text: string;
  readonly allows: (value: Value) => boolean;
}

const WEEKDAY_NAMES = ['SUN', 'MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT'];

function monthOf(date: Date): Date[] {
  const days = Array.from({ length: 31 }, (_, index) => Date.UTC(date.getUTCFullYear(), date.getUTCMonth(), index + 1));
  return days.map((day) => new Date(day)).filter((day) => day.getUTCMonth() === date.getUTCMonth());
}

function workdayNearest(dayOfMonth: number, month: Date[]): Date | undefined {
  const distance = (day: Date) => Math.abs(day.getUTCDate() - dayOfMonth);
  const workdays = month.filter((day) => day.getUTCDay() % 6 !== 0);
  return dayOfMonth > month.length ? undefined : workdays.sort((a, b) => distance(a) - distance(b))[0];
}

const oneDay = (text: string, pick: (month: Date[]) => Date | undefined): Field<Date> => ({
  text,
  allows: (date) => pick(monthOf(date))?.getUTCDate() === date.getUTCDate(),
});

export function randomCron(seed: number) {
  let state = seed;
  function between(min: number, max: number): number {
    state = (state * 48_271) % 2_147_483_647;
    return min + (state % (max - min + 1));
  }
  const oneOf = <Choice>(...choices: (() => Choice)[]) => (choices[between(0, choices.length - 1)] as () => Choice)();

  function field(min: number, max: number): Field<number> {
    const all = Array.from({ length: max - min + 1 }, (_, index) => min + index);
    const [a, b, step] = [between(min, max), between(min, max), between(2, 7)];
    const fromA = all.slice(a - min);
    const twice = [...fromA, ...all];
    const range = twice.slice(0, twice.indexOf(b) + 1);
    const stepped = (values: number[]) => values.filter((_, index) => index % step === 0);
    const of = (text: string, values: number[]) => () => ({ text, allows: (value: number) => values.includes(value) });
    return oneOf(
      of('*', all),
      of(`${a}`, [a]),
      of(`${a},${b}`, [a, b]),
      of(`${a}-${b}`, range),
      of(`${a}-${b}/${step}`, stepped(range)),
      of(`${a}/${step}`, stepped(fromA)),
      of(`*/${step}`, stepped(all)),
    );
  }

  /** The text has `MONTH` where that field goes. */
  function days(dialect: 'quartz' | 'spring'): Field<Date> {
    const [day, back, nth, weekday] = [between(1, 31), between(1, 30), between(1, 5), between(0, 6)];
    const numberOf = (weekday: number) => (dialect === 'quartz' ? weekday + 1 : weekday || 7);
    const onWeekday = (month: Date[]) => month.filter((date) => date.getUTCDay() === weekday);
    const [ofMonth, ofWeek] = [field(1, 31), field(1, 7)];
    return oneOf<Field<Date>>(
      () => ({ text: `${ofMonth.text} MONTH ?`, allows: (date) => ofMonth.allows(date.getUTCDate()) }),
      () => ({ text: `? MONTH ${ofWeek.text}`, allows: (date) => ofWeek.allows(numberOf(date.getUTCDay())) }),
      () => oneDay('L MONTH ?', (month) => month.at(-1)),
      () => oneDay(`L-${back} MONTH ?`, (month) => month.at(-1 - back)),
      () => oneDay('LW MONTH ?', (month) => workdayNearest(month.length, month)),
      () => oneDay(`${day}W MONTH ?`, (month) => workdayNearest(day, month)),
      () => oneDay(`? MONTH ${numberOf(weekday)}L`, (month) => onWeekday(month).at(-1)),
      () => oneDay(`? MONTH ${WEEKDAY_NAMES[weekday]}#${nth}`, (month) => onWeekday(month)[nth - 1]),
    );
  }

  return { between, field, days };
}
