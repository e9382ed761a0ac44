import { defineConfig, defineInboundBinding } from 'caseline';

interface Order {
  orderId: string;
  item: string;
  cents: number;
  paidCents?: number;
  parcel?: string;
}

/** A row of the shop's payments table. */
interface Payment {
  id: number;
  order_id: string;
  cents: number;
}

const shop = process.env.SHOP_NAME ?? 'shop';

export default defineConfig<Order>({
  models: ['models'],
  inbound: {
    // The event's type is the message's name, the order's id its key, and the outbox row's id tells a repeat.
    orders: { topic: `${shop}.events.order`, format: 'outbox' },

    // The shop sends no event for a payment, so its table is followed.
    payments: defineInboundBinding<Payment>({
      topic: `${shop}.${shop}.payments`,
      format: 'debezium',
      filter: ({ type }) => type === 'payments.created' || type === 'payments.read',
      name: 'OrderPaid',
      correlationKey: ({ value }) => value.order_id,
      id: ({ value }) => value.id,
      payload: ({ value }) => ({ paidCents: value.cents }),
    }),
  },
  tasks: {
    'ship-order': ({ dossier }) => ({ parcel: `P-${dossier.orderId}` }),
  },
});
