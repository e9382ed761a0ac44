/** Guest code: a `Date` whose clock and zone are the environment's, not the machine's. */
export const DATES = String.raw`
const MachineDate = Date;
const { getTime, setTime } = MachineDate.prototype;
const offsetAt = (instant) => (Number.isNaN(instant) ? NaN : ask({ type: 'offset', instant }));
const fromWallClock = (wall) => (Number.isNaN(wall) ? NaN : ask({ type: 'instant', wall }));
const wallClockOf = (date) => new MachineDate(getTime.call(date) + offsetAt(getTime.call(date)));

function parseDate(value) {
  const text = String(value).trim();
  const isZoned = /^\d{4}(-\d\d){0,2}$|\dZ$|\b(GMT|UTC?|Z|[ECMP][SD]T)\b|:\d\d(\.\d+)? ?[+-]\d\d/.test(text);
  return isZoned ? MachineDate.parse(text) : fromWallClock(MachineDate.parse(text + (/\dT\d/.test(text) ? 'Z' : ' GMT')));
}

function instantOf(parts) {
  if (parts.length === 0) return ask({ type: 'now' });
  if (parts.length > 1) return fromWallClock(MachineDate.UTC(...parts));
  const [value] = parts;
  return typeof value === 'string' ? parseDate(value) : Number(value);
}

globalThis.Date = function Date(...parts) {
  return new.target ? Reflect.construct(MachineDate, [instantOf(parts)], new.target) : new Date().toString();
};
Date.prototype = MachineDate.prototype;
hide(Date, { now: () => instantOf([]), parse: parseDate, UTC: MachineDate.UTC });

for (const field of ['FullYear', 'Month', 'Date', 'Day', 'Hours', 'Minutes', 'Seconds', 'Milliseconds']) {
  Date.prototype['get' + field] = function () {
    return wallClockOf(this)['getUTC' + field]();
  };
  if (field === 'Day') continue;
  Date.prototype['set' + field] = function (...parts) {
    return setTime.call(this, fromWallClock(wallClockOf(this)['setUTC' + field](...parts)));
  };
}

const printer = (pattern) =>
  function () {
    const instant = getTime.call(this);
    return Number.isNaN(instant) ? 'Invalid Date' : ask({ type: 'format', instant, pattern });
  };

delete Date.prototype.setYear;
hide(Date.prototype, {
  constructor: Date,
  getYear() {
    return this.getFullYear() - 1900;
  },
  getTimezoneOffset() {
    return 0 - offsetAt(getTime.call(this)) / 60000;
  },
  toString: printer("EEE MMM dd yyyy HH:mm:ss 'GMT'Z"),
  toDateString: printer('EEE MMM dd yyyy'),
  toTimeString: printer("HH:mm:ss 'GMT'Z"),
  toLocaleString: printer('M/d/yyyy, h:mm:ss a'),
  toLocaleDateString: printer('M/d/yyyy'),
  toLocaleTimeString: printer('h:mm:ss a'),
});
`;
