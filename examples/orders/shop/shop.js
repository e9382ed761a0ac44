// An order service that knows nothing of Caseline. It writes only to its own tables, and its own connector does the rest.
import { readFileSync } from 'node:fs';
import pg from 'pg';

const { SHOP_NAME = 'shop', SHOP_DATABASE_URL, SHOP_CONNECT_URL } = process.env;
const db = new pg.Client({ connectionString: SHOP_DATABASE_URL, options: `-c search_path=${SHOP_NAME}` });
const read = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');

async function install() {
  await db.query(`create schema ${pg.escapeIdentifier(SHOP_NAME)}; ${read('schema.sql')}`);
  const config = {
    ...JSON.parse(read('connector.json').replaceAll('SHOP_NAME', SHOP_NAME)),
    'database.hostname': db.host,
    'database.port': db.port,
    'database.user': db.user,
    'database.password': db.password,
    'database.dbname': db.database,
  };
  const response = await fetch(`${SHOP_CONNECT_URL}/connectors/${SHOP_NAME}/config`, {
    method: 'PUT',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(config),
  });
  if (!response.ok) throw new Error(`Connect answered ${response.status}: ${await response.text()}`);
}

/** The change and its event commit together, or neither does. */
async function changeOrder(sql, parameters, type, event) {
  await db.query('begin');
  const { rowCount } = await db.query(sql, parameters);
  if (rowCount === 0) throw new Error(`Order ${event.orderId} is not open.`);
  await db.query(`insert into outbox (aggregatetype, aggregateid, type, payload) values ('order', $1, $2, $3)`, [
    event.orderId,
    type,
    event,
  ]);
  await db.query('commit');
}

function place(orderId, item, cents) {
  const sql = `insert into orders values ($1, $2, $3, 'open')`;
  return changeOrder(sql, [orderId, item, cents], 'OrderPlaced', { orderId, item, cents: Number(cents) });
}

function cancel(orderId) {
  const sql = `update orders set status = 'cancelled' where id = $1 and status = 'open'`;
  return changeOrder(sql, [orderId], 'OrderCancelled', { orderId });
}

function pay(orderId, cents) {
  return db.query('insert into payments (order_id, cents) values ($1, $2)', [orderId, cents]);
}

const [verb, ...words] = process.argv.slice(2);
const command = new Map(Object.entries({ install, place, pay, cancel })).get(verb);
try {
  if (!command) throw new Error('Usage: shop.js install | place ORDER ITEM CENTS | pay ORDER CENTS | cancel ORDER');
  if (!SHOP_DATABASE_URL || !SHOP_CONNECT_URL) throw new Error('Set SHOP_DATABASE_URL and SHOP_CONNECT_URL.');
  await db.connect();
  await command(...words);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  await db.end();
}
