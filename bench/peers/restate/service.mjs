import { createServer } from 'node:http2';
import { createEndpointHandler, service, workflow } from '@restatedev/restate-sdk';

// The SDK needs this, and Node 20 lacks it.
Promise.withResolvers ??= () => {
  const settlers = {};
  const promise = new Promise((resolve, reject) => Object.assign(settlers, { resolve, reject }));
  return { promise, ...settlers };
};

const nothing = () => {};

// A plain service is faster than a workflow. Its journal is kept for a day by default, so its calls can be counted.
const steps = service({
  name: 'steps',
  handlers: {
    async run(ctx) {
      await ctx.run('a', nothing);
      await ctx.run('b', nothing);
      await ctx.run('c', nothing);
    },
  },
});

const order = workflow({
  name: 'order',
  handlers: {
    async run(ctx, { lines }) {
      const total = await ctx.run('price', () => lines.reduce((sum, line) => sum + line.quantity * line.price, 0));
      const approval = await ctx.promise('approval');
      const payment = await ctx.promise('payment');
      await ctx.sleep({ seconds: 1 });
      await ctx.run('ship', nothing);
      return { total, ...approval, ...payment };
    },
    approve: (ctx, approval) => ctx.promise('approval').resolve(approval),
    pay: (ctx, payment) => ctx.promise('payment').resolve(payment),
  },
});

createServer(createEndpointHandler({ services: [steps, order] })).listen(process.env.PORT, '127.0.0.1');
